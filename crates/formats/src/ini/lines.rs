//! The filter between Westwood's dialect and `rust-ini`, which is given only lines that it reads as the game does.

use ::ini::{Ini, ParseOption};

use super::file::{Origin, numbered_lines, text};
use super::report::{Quoted, Report};
use crate::error::{ErrorKind, Result};
use crate::kinds;

/// Lines go to `rust-ini` about this many bytes at a time, so that its own copy of a large file stays small.
const BATCH_LEN: usize = 8192;
/// It also makes several copies of each line.
const MAX_LINE_MIB: usize = 1;
/// Each byte that is not UTF-8 takes four once it is spelt out.
const MAX_SPELT_OUT: usize = 1_000_000;

pub(super) enum Line<'a> {
    Header(&'a str),
    Entry(&'a str, &'a str, u32),
}

/// What the next line stands under.
#[derive(Clone, Copy, PartialEq)]
enum Under {
    Nothing,
    Title,
    Header,
    /// One that never closes, or that is not wanted.
    SkippedHeader,
}

/// Hands `accept` the `wanted` headers of a file and their entries, in order and with their line numbers.
pub(super) fn read(
    content: &[u8],
    file: u32,
    wanted: impl Fn(&str) -> bool,
    report: &mut Report,
    mut accept: impl FnMut(Origin, Line),
) -> Result<()> {
    let (mut under, mut batch, mut spelt_out) = (Under::Nothing, Batch::default(), 0);
    for (number, line) in numbered_lines(content) {
        if under == Under::SkippedHeader && !line.contains(&b'[') {
            continue;
        }
        let origin = Origin { file, line: number, column: 1 + (line.len() - line.trim_ascii_start().len()) as u32 };
        let bytes = line.split(|&byte| byte == b';').next().unwrap_or_default();
        if bytes.len() > MAX_LINE_MIB << 20 {
            report.warn(
                kinds::LINE_TOO_LONG,
                origin,
                format_args!("a line may be at most {MAX_LINE_MIB} MiB, and this one is skipped"),
            );
            if bytes.trim_ascii_start().starts_with(b"[") {
                under = Under::SkippedHeader;
            }
            continue;
        }
        let line = text(bytes);
        let Some(clean) = filter(&line, &mut under, origin, report) else { continue };
        if clean.strip_prefix('[').is_some_and(|rest| !wanted(rest[..rest.len() - 1].trim())) {
            under = Under::SkippedHeader;
            continue;
        }
        let more = if clean.contains(r"\x") { (line.len() - bytes.len()) / 3 } else { 0 };
        if spelt_out == 0 && more > 0 {
            let cause = "is not UTF-8: the file is most likely in a Windows code page, whose letters are read as codes";
            report
                .warn(kinds::TRAILING_TEXT, origin, format_args!("{} {cause}", Quoted(clean)))
                .fix("use only A to Z in names, or save the file as UTF-8");
        }
        spelt_out += more;
        if spelt_out > MAX_SPELT_OUT {
            return Err(ErrorKind::TooLarge.because("an INI file may have at most a million bytes that are not UTF-8"));
        }
        batch.push(clean, origin);
        if batch.text.len() >= BATCH_LEN {
            std::mem::take(&mut batch).parse(&mut accept);
        }
    }
    batch.parse(&mut accept);
    Ok(())
}

/// The part of `line` that is a header or an entry, if any.
fn filter<'a>(line: &'a str, under: &mut Under, origin: Origin, report: &mut Report) -> Option<&'a str> {
    let line = line.trim_matches(is_blank);
    if line.starts_with('[') {
        let header = line.find(']').map(|end| &line[..=end]);
        *under = if header.is_some() { Under::Header } else { Under::SkippedHeader };
        if header.is_none() {
            report
                .warn(
                    kinds::UNCLOSED_HEADER,
                    origin,
                    format_args!("{} never closes, so it and the keys under it are skipped", Quoted(line)),
                )
                .fix("add the `]`");
        }
        return header;
    }
    // `//` is no comment to the game, but shipped files use it as one where that does no harm.
    let is_remark = line.is_empty() || line.starts_with("//");
    match (*under, line.split_once('=')) {
        (Under::SkippedHeader, _) | (_, Some((_, ""))) => {}
        (Under::Header, Some(("", _))) => {
            report.warn(
                kinds::MISSING_KEY,
                origin,
                format_args!("{} has no key before its `=` and is skipped", Quoted(line)),
            );
        }
        (Under::Header, Some(_)) => return Some(line),
        _ if is_remark => {}
        (_, Some(_)) => {
            report
                .warn(
                    kinds::OUTSIDE_SECTION,
                    origin,
                    format_args!("{} is above the first section and is skipped", Quoted(line)),
                )
                .fix("move it under a header");
        }
        (_, None) if line.ends_with(']') && !line.contains('[') => {
            report
                .warn(kinds::UNOPENED_HEADER, origin, format_args!("{} has no `[` and is skipped", Quoted(line)))
                .fix("add the `[`");
        }
        (Under::Header, None) => {
            let warning =
                report.warn(kinds::MISSING_EQUALS, origin, format_args!("{} has no `=` and is skipped", Quoted(line)));
            match likely_entry(line) {
                Some((key, value)) => {
                    warning.fix(format_args!("did you mean {}?", Quoted(format_args!("{key}={value}"))))
                }
                None => warning.fix("join it to the line above, or start it with `;` if it is a comment"),
            }
        }
        (Under::Nothing, None) => {
            report
                .note(kinds::OUTSIDE_SECTION, origin, "text above the first section is skipped")
                .fix("start each comment line with `;`");
            *under = Under::Title;
        }
        (Under::Title, None) => {}
    }
    None
}

/// Besides spaces: the end-of-file mark of DOS editors, and the byte order mark of a file pasted into another.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{feff}'
}

/// Reads `Volume50`, `Volume 50` and `Control: loop` as their authors meant them.
fn likely_entry(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic())?);
    let rest = rest.trim_start();
    let value =
        rest.strip_prefix(':').or(rest.starts_with(|c: char| c.is_ascii_digit() || c == '-').then_some(rest))?;
    (!key.is_empty()).then_some((key, value.trim_start()))
}

/// Clean lines on their way to `rust-ini`, which keeps no line numbers.
#[derive(Default)]
struct Batch {
    text: String,
    numbers: Vec<(Origin, u32)>,
}

impl Batch {
    fn push(&mut self, line: &str, origin: Origin) {
        for c in line.chars() {
            // Ordinary to the game. To `rust-ini` they join lines, split entries and start comments, unless escaped.
            if matches!(c, '\\' | ':' | '#') {
                self.text.push('\\');
            }
            self.text.push(c);
        }
        self.text.push('\n');
        let value = line.split_once('=').map_or(line, |(_, value)| value.trim_start());
        self.numbers.push((origin, origin.column + super::characters_before(value, line)));
    }

    fn parse(self, accept: &mut impl FnMut(Origin, Line)) {
        let options = ParseOption { enabled_quote: false, enabled_escape: true, ..ParseOption::default() };
        let ini = Ini::load_from_str_opt(&self.text, options).expect("the filter passes only headers and entries");
        let lines = ini.iter().flat_map(|(header, entries)| {
            header.map(Line::Header).into_iter().chain(entries.iter().map(|(key, value)| Line::Entry(key, value, 0)))
        });
        self.numbers.into_iter().zip(lines).for_each(|((origin, column), line)| match line {
            Line::Entry(key, value, _) => accept(origin, Line::Entry(key, value, column)),
            header => accept(origin, header),
        });
    }
}
