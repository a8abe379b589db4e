//! The one INI reader. `rust-ini` splits and trims the lines. It misreads much that is normal in Westwood's files, so a
//! filter first removes comments and broken lines, and keeps the line numbers.

use std::ops::ControlFlow;

use ::ini::{Ini, ParseOption};

use super::document::Entry;
use super::file::{Origin, numbered_lines};
use super::report::{Quoted, Report, characters_before};
use crate::kinds;

/// Lines go to `rust-ini` about this many bytes at a time, so that its copy of a large file stays small.
const BATCH_LEN: usize = 8192;
/// `rust-ini` makes several copies of each line.
const MAX_LINE_MIB: usize = 1;

/// A line that means something.
#[derive(Clone, Copy, Debug)]
pub enum Line<'a> {
    /// `[name]`.
    Header {
        /// The text between the brackets.
        name: &'a str,
        /// The second name in Ares's `[name]:[parent]`.
        parent: Option<&'a str>,
        /// Where the line is.
        origin: Origin,
    },
    /// `key=value`. Here the value may be empty.
    Entry(Entry<'a>),
}

/// Reads the headers and entries of a decoded INI file.
pub struct Reader<'a> {
    /// Receives the lines that cannot be read.
    pub report: &'a mut Report,
    /// The file's position in [`Origin`].
    pub file: u32,
    /// The entries of a section are skipped in silence if this returns false for its name.
    pub wants_section: &'a dyn Fn(&str) -> bool,
    /// Whether entries above the first header are read, as in a settings file. The games skip them.
    pub header_is_optional: bool,
}

/// What the next line is under.
#[derive(Clone, Copy, PartialEq)]
enum Under {
    Nothing,
    Title,
    Header,
    /// A header that never closes, or whose section is not wanted.
    SkippedHeader,
}

impl<'a> Reader<'a> {
    /// A reader of all sections of a game's INI file.
    pub fn new(report: &'a mut Report) -> Self {
        Self { report, file: 0, wants_section: &|_| true, header_is_optional: false }
    }

    /// Calls `visit` with each line of `text` in order.
    pub fn read(self, text: &str, mut visit: impl FnMut(Line)) {
        _ = self.try_read(text, |line| {
            visit(line);
            ControlFlow::<()>::Continue(())
        });
    }

    /// Like [`Self::read`], but stops when `visit` breaks.
    pub fn try_read<B>(mut self, text: &str, mut visit: impl FnMut(Line) -> ControlFlow<B>) -> ControlFlow<B> {
        let mut under = if self.header_is_optional { Under::Header } else { Under::Nothing };
        let mut batch = Batch::default();
        for (number, written) in numbered_lines(text) {
            if under == Under::SkippedHeader && !written.contains('[') {
                continue;
            }
            let line = content(written);
            let origin = Origin { file: self.file, line: number, column: 1 + characters_before(line, written) };
            if self.accepts(line, origin, &mut under) {
                batch.push(line, origin);
            }
            if batch.text.len() >= BATCH_LEN {
                std::mem::take(&mut batch).parse(&mut visit)?;
            }
        }
        batch.parse(&mut visit)
    }

    /// Whether `line` is a header or an entry. Other lines are reported, unless they are blank.
    fn accepts(&mut self, line: &str, origin: Origin, under: &mut Under) -> bool {
        let is_header = line.starts_with('[');
        if line.len() > MAX_LINE_MIB << 20 {
            let message = format_args!("a line may be at most {MAX_LINE_MIB} MiB, and this one is skipped");
            self.report.warn(kinds::LINE_TOO_LONG, origin, message);
            if is_header {
                *under = Under::SkippedHeader;
            }
            return false;
        }
        if is_header {
            let name = bracketed(line);
            *under = if name.is_some_and(self.wants_section) { Under::Header } else { Under::SkippedHeader };
            if name.is_none() {
                let message = format_args!("{} never closes, so it and the keys under it are skipped", Quoted(line));
                self.report.warn(kinds::UNCLOSED_HEADER, origin, message).about(line).fix("add the `]`");
            }
            return name.is_some();
        }
        let is_entry = *under == Under::Header && line.find('=').is_some_and(|position| position > 0);
        // The games have no `//` comments, but shipped files use them where that does no harm.
        let is_harmless = line.is_empty() || line.starts_with("//") || line.find('=') == Some(line.len() - 1);
        if !is_entry && !is_harmless {
            self.report_skipped(line, origin, under);
        }
        is_entry
    }

    fn report_skipped(&mut self, line: &str, origin: Origin, under: &mut Under) {
        let (kind, problem) = match (*under, line.contains('=')) {
            (Under::SkippedHeader, _) => return,
            (Under::Header, true) => (kinds::MISSING_KEY, "has no key before its `=`"),
            (_, true) => (kinds::OUTSIDE_SECTION, "is above the first section"),
            _ if line.ends_with(']') && !line.contains('[') => (kinds::UNOPENED_HEADER, "has no `[`"),
            (Under::Header, false) => (kinds::MISSING_EQUALS, "has no `=`"),
            (Under::Title, false) => return,
            (Under::Nothing, false) => {
                *under = Under::Title;
                let note = self.report.note(kinds::OUTSIDE_SECTION, origin, "text above the first section is skipped");
                return note.fix("start each comment line with `;`");
            }
        };
        let warning =
            self.report.warn(kind, origin, format_args!("{} {problem} and is skipped", Quoted(line))).about(line);
        match (kind, likely_entry(line)) {
            (kinds::OUTSIDE_SECTION, _) => warning.fix("move it under a header"),
            (kinds::UNOPENED_HEADER, _) => warning.fix("add the `[`"),
            (kinds::MISSING_EQUALS, Some((key, value))) => {
                warning.fix(format_args!("did you mean {}?", Quoted(format_args!("{key}={value}"))));
            }
            (kinds::MISSING_EQUALS, None) => {
                warning.fix("join it to the line above, or start it with `;` if it is a comment");
            }
            _ => {}
        }
    }
}

/// A line without its comment and the blanks around it.
pub(crate) fn content(line: &str) -> &str {
    // Control characters include the end-of-file mark of DOS editors. U+FEFF is left when one file is pasted into another.
    let is_blank = |c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}';
    line.split_once(';').map_or(line, |(before, _)| before).trim_matches(is_blank)
}

/// The name in the `[name]` that `text` starts with.
fn bracketed(text: &str) -> Option<&str> {
    Some(text.trim_start().strip_prefix('[')?.split_once(']')?.0.trim())
}

/// Reads `Volume50`, `Volume 50` and `Control: loop` as their authors meant them.
fn likely_entry(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic())?);
    let rest = rest.trim_start();
    let value =
        rest.strip_prefix(':').or(rest.starts_with(|c: char| c.is_ascii_digit() || c == '-').then_some(rest))?;
    (!key.is_empty()).then_some((key, value.trim_start()))
}

/// Clean lines on their way to `rust-ini`.
#[derive(Default)]
struct Batch<'a> {
    text: String,
    /// Each line as it was written, since `rust-ini` keeps no positions.
    lines: Vec<(&'a str, Origin)>,
}

impl<'a> Batch<'a> {
    fn push(&mut self, line: &'a str, origin: Origin) {
        let header = line.split_inclusive(']').next().filter(|_| line.starts_with('['));
        for c in header.unwrap_or(line).chars() {
            // These are ordinary to the games. To `rust-ini` they join lines, split entries and start comments.
            if matches!(c, '\\' | ':' | '#') {
                self.text.push('\\');
            }
            self.text.push(c);
        }
        self.text.push('\n');
        self.lines.push((line, origin));
    }

    fn parse<B>(self, visit: &mut impl FnMut(Line) -> ControlFlow<B>) -> ControlFlow<B> {
        let options = ParseOption { enabled_quote: false, enabled_escape: true, ..ParseOption::default() };
        let ini = Ini::load_from_str_opt(&self.text, options).expect("the filter passes only headers and entries");
        let mut lines = self.lines.into_iter();
        for (header, entries) in &ini {
            if let Some(name) = header
                && let Some((line, origin)) = lines.next()
            {
                let parent = line.split_once(']').and_then(|(_, rest)| bracketed(rest.trim_start().strip_prefix(':')?));
                visit(Line::Header { name, parent, origin })?;
            }
            for ((key, value), (line, origin)) in entries.iter().zip(&mut lines) {
                let value_column = origin.column + (line.chars().count() - value.chars().count()) as u32;
                visit(Line::Entry(Entry { key, value, origin, value_column }))?;
            }
        }
        ControlFlow::Continue(())
    }
}
