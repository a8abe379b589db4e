//! A baseline: the diagnostics that a mod has accepted, so that its CI fails only for new ones.
//!
//! An entry has no line number and, where there is a line, no message. So it still matches after lines have moved, and
//! after a later release has reworded the message. Users store these files: later releases must read this version.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ts_sound::{Diagnostic, IniFile};
use ts_sound_formats::kinds::TOO_MANY_DIAGNOSTICS;

use crate::diagnostics::{SourceLine, SourceLines, severity_name};
use crate::terminal::printable;
use crate::{Outcome, output};

/// The first line, less its version.
const SIGNATURE: &str = "# ts-sound baseline ";
const VERSION: &str = "1";
const EXPLANATION: &str =
    "# Written by `ts-sound check --write-baseline`. `--baseline` hides one diagnostic for each line.";
const MAX_MIB: u64 = 64;

/// How often each entry occurs, by its [`normalised`] text.
pub struct Baseline(HashMap<String, usize>);

impl Baseline {
    pub fn read(path: &Path) -> Outcome<Self> {
        let name = path.display();
        let data = head(path, (MAX_MIB << 20) + 1)?;
        match version(&data) {
            None => return Err(format!("{name} is not a baseline; write one with --write-baseline").into()),
            Some(version) if version != VERSION => return Err(format!("{name} is from a later ts-sound").into()),
            _ if data.len() as u64 > MAX_MIB << 20 => return Err(format!("{name} is over {MAX_MIB} MiB").into()),
            _ => {}
        }
        let (mut entries, mut damaged) = (HashMap::new(), None);
        IniFile::new("", &data).for_each_line(|number, line| match line.split_whitespace().next() {
            Some("warning" | "note") => *entries.entry(normalised(line)).or_default() += 1,
            Some(word) if !word.starts_with('#') => _ = damaged.get_or_insert(number),
            _ => {}
        });
        match damaged {
            Some(number) => {
                Err(format!("{name}:{number}: this is not a baseline entry; mend it or write the baseline again")
                    .into())
            }
            None => Ok(Self(entries)),
        }
    }

    /// Whether the baseline has `entry`. Each of its lines answers once, so one more of the same mistake is new.
    pub fn take(&mut self, entry: &str) -> bool {
        let Some(count @ 1..) = self.0.get_mut(&normalised(entry)) else { return false };
        *count -= 1;
        true
    }

    /// How many of its warnings have not been taken.
    pub fn warnings_left(&self) -> usize {
        self.0.iter().filter(|(entry, _)| entry.starts_with("warning")).map(|(_, count)| count).sum()
    }
}

/// Fails if writing `path` would destroy a file that is not a baseline.
pub fn check_replaceable(path: &Path) -> Outcome<()> {
    if path.is_file() && !output::is_stdout(path) {
        let start = head(path, 256)?;
        if !start.is_empty() && version(&start).is_none() {
            return Err(format!("{} exists and is not a baseline; name another file to write", path.display()).into());
        }
    }
    Ok(())
}

/// The entries are sorted, so that two versions of the file differ only where the mod's mistakes do.
pub fn write(path: &Path, mut entries: Vec<String>) -> Outcome<()> {
    check_replaceable(path)?;
    entries.sort_by_cached_key(|entry| (entry.starts_with("note"), normalised(entry)));
    Ok(output::write(path, |file| {
        writeln!(file, "{SIGNATURE}{VERSION}\n{EXPLANATION}")?;
        entries.iter().try_for_each(|entry| writeln!(file, "{entry}"))
    })?)
}

/// The entry for each of `diagnostics`, or `None` for one that no baseline may hide. `inputs` are the command's paths.
pub fn entries(diagnostics: &[Diagnostic], files: &[IniFile], inputs: &[PathBuf]) -> Vec<Option<String>> {
    let lines = SourceLines::of(diagnostics, files);
    let roots = inputs.iter().map(|path| if path.is_dir() { path } else { path.parent().unwrap_or(path) });
    let roots: Vec<_> = roots.map(|root| format!(" {}", root.join("").display()).replace('\\', "/")).collect();
    // An entry must not depend on where the mod is checked out, or on the system.
    let relative = |text: &str| {
        let text = format!(" {text}").replace('\\', "/");
        roots.iter().fold(text, |text, root| text.replace(root, " ")).trim().to_owned()
    };
    let entry = |found: &Diagnostic, line: Option<&SourceLine>| {
        let what = match line {
            Some(line) => identity(found, line),
            None => relative(found.subject.as_ref().unwrap_or(&found.message)),
        };
        let fields = [severity_name(found.severity), found.kind.name, &relative(&found.file), &what];
        printable(fields.join(" ").split_whitespace().collect::<Vec<_>>().join(" "))
    };
    // What was left out may be new.
    diagnostics
        .iter()
        .map(|found| (found.kind != TOO_MANY_DIAGNOSTICS).then(|| entry(found, lines.get(found))))
        .collect()
}

/// The section, the key, and the word at fault or else the whole value.
fn identity(found: &Diagnostic, line: &SourceLine) -> String {
    let (header, content) = (&*line.header, line.content());
    let subject = found.subject.as_deref();
    let Some((key, value)) = content.split_once('=') else {
        let rest = if content.starts_with('[') { subject.filter(|it| !header.contains(it)) } else { Some(content) };
        return format!("{header} {}", rest.unwrap_or_default());
    };
    let (key, word) = (key.trim(), subject.unwrap_or(value).trim());
    // Lists and scripts are renumbered when a line is added. A trigger keeps its number.
    let is_position = key.bytes().all(|byte| byte.is_ascii_digit()) && header != "[Actions]";
    if is_position || subject == Some(key) { format!("{header} {word}") } else { format!("{header} {key}={word}") }
}

/// Spacing and the letter case of names do not count.
fn normalised(entry: &str) -> String {
    entry.split_whitespace().collect::<Vec<_>>().join(" ").to_ascii_lowercase()
}

/// The version on the first line of `data`, if it is a baseline.
fn version(data: &[u8]) -> Option<String> {
    let mut version = None;
    IniFile::new("", data).for_each_line(|number, line| {
        if number == 1 {
            version = line.trim_end().strip_prefix(SIGNATURE).map(String::from);
        }
    });
    version.filter(|version| version.parse::<u32>().is_ok())
}

fn head(path: &Path, bytes: u64) -> Outcome<Vec<u8>> {
    let mut data = Vec::new();
    let read = File::open(path).and_then(|file| file.take(bytes).read_to_end(&mut data));
    read.map_err(|error| output::about(path, error))?;
    Ok(data)
}
