//! Collects the diagnostics of one load.

use std::fmt::{self, Display, Write};

use super::diagnostic::{Diagnostic, Kind, Severity};
use super::document::Entry;
use super::file::{IniFile, Origin};
use super::names::fold;
use crate::kinds;

/// A subject is cut to this many bytes, because one word may be megabytes long.
const MAX_SUBJECT: usize = 256;

/// Keeps diagnostics up to a limit and only counts the rest, so that no file can fill memory with them.
pub struct Report {
    /// Each diagnostic gets its file name in `finish`.
    found: Vec<(Origin, Diagnostic)>,
    room: usize,
    /// The position of the first diagnostic that did not fit, and how many did not.
    left_out: Option<(Origin, usize)>,
}

impl Default for Report {
    fn default() -> Self {
        Self::with_room(1000)
    }
}

impl Report {
    /// A report that keeps `room` diagnostics. The default keeps 1,000.
    pub fn with_room(room: usize) -> Self {
        Self { found: Vec::new(), room, left_out: None }
    }

    /// Reports a line that does not do what its author most likely meant.
    pub fn warn(&mut self, kind: Kind, origin: Origin, message: impl Display) -> Fixable<'_> {
        self.add(Severity::Warning, kind, origin, message)
    }

    /// Reports something that is worth knowing about a line.
    pub fn note(&mut self, kind: Kind, origin: Origin, message: impl Display) -> Fixable<'_> {
        self.add(Severity::Note, kind, origin, message)
    }

    fn add(&mut self, severity: Severity, kind: Kind, origin: Origin, message: impl Display) -> Fixable<'_> {
        if self.found.len() == self.room {
            self.left_out.get_or_insert((origin, 0)).1 += 1;
            return Fixable { diagnostic: None, entry: None };
        }
        let diagnostic = Diagnostic { column: origin.column, ..Diagnostic::new(severity, kind, message) };
        self.found.push((origin, diagnostic));
        Fixable { diagnostic: self.found.last_mut().map(|(_, diagnostic)| diagnostic), entry: None }
    }

    /// Drops the diagnostics about lines that are not `wanted`.
    pub fn retain(&mut self, wanted: impl Fn(Origin) -> bool) {
        self.found.retain(|(origin, _)| wanted(*origin));
    }

    /// The diagnostics in the order of `files` and their lines.
    pub fn finish(mut self, files: &[IniFile]) -> Vec<Diagnostic> {
        self.found.sort_by_key(|(origin, _)| *origin);
        if let Some((origin, count)) = self.left_out {
            let message = format!("only {} diagnostics are kept: {count} more are left out, the first here", self.room);
            let warning = Diagnostic::warning(kinds::TOO_MANY_DIAGNOSTICS, message);
            self.found.push((origin, Diagnostic { column: origin.column, ..warning }));
        }
        let named = |(origin, diagnostic): (Origin, Diagnostic)| Diagnostic {
            file: files[origin.file as usize].name().into(),
            line: origin.line,
            ..diagnostic
        };
        self.found.into_iter().map(named).collect()
    }
}

/// Adds details to the diagnostic just reported. It does no work for a diagnostic that was left out.
pub struct Fixable<'a> {
    diagnostic: Option<&'a mut Diagnostic>,
    entry: Option<Entry<'a>>,
}

impl<'a> Fixable<'a> {
    /// Points the column at the value of `entry`.
    pub fn in_value_of(mut self, entry: Entry<'a>) -> Self {
        if let Some(diagnostic) = &mut self.diagnostic {
            diagnostic.column = entry.value_column;
        }
        Self { entry: Some(entry), ..self }
    }

    /// Sets the subject. If the diagnostic is about a value that contains `word`, the column moves there.
    pub fn about(mut self, word: &str) -> Self {
        if let Some(diagnostic) = &mut self.diagnostic {
            diagnostic.subject = Some(word[..word.floor_char_boundary(MAX_SUBJECT)].into());
            if let Some(entry) = self.entry {
                diagnostic.column = entry.value_column + characters_before(word, entry.value);
            }
        }
        self
    }

    /// Sets the fix, unless there is one already.
    pub fn fix(self, fix: impl Display) {
        if let Some(diagnostic) = self.diagnostic {
            diagnostic.fix.get_or_insert_with(|| fix.to_string());
        }
    }

    /// Makes `word` the subject. If it is a misspelling of one of `known`, the fix suggests that one.
    pub fn suggest<'k>(mut self, word: &str, known: impl IntoIterator<Item = &'k str>) -> Self {
        if let Some(diagnostic) = &mut self.diagnostic {
            diagnostic.fix = closest(word, known).map(|meant| format!("did you mean {}?", Quoted(meant)));
        }
        self.about(word)
    }
}

/// How many characters of `text` come before `word`, which is a slice of it or a copy of one. 0 if it is neither.
pub fn characters_before(word: &str, text: &str) -> u32 {
    // Comparing addresses distinguishes the second `GUN` in `GUN2,GUN` from the start of `GUN2`.
    let offset = word.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    let before = text.get(..offset).or_else(|| Some(text.split_once(word)?.0));
    before.map_or(0, |before| before.chars().count() as u32)
}

/// The name in `known` that `word` most likely misspells, with up to one typo in three letters, or else abbreviates.
pub fn closest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    // The comparison takes quadratic time.
    if word.len() > Quoted::<&str>::MAX_CHARS {
        return None;
    }
    let word = fold(word);
    let allowed = (word.len() / 3).min(2);
    let slips = |name: &str| {
        let is_near = name.len().abs_diff(word.len()) <= allowed;
        let slips = is_near.then(|| strsim::osa_distance(&word, &fold(name))).filter(|&slips| slips <= allowed);
        let is_cut_short =
            word.len() >= 3 && name.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(&word));
        slips.or(is_cut_short.then_some(usize::MAX))
    };
    known
        .into_iter()
        .filter_map(|name| Some((slips(name)?, name)))
        .min_by_key(|&(slips, _)| slips)
        .map(|(_, name)| name)
}

/// Formats text from a user's file for a message: in backticks, shortened, and without control characters.
pub struct Quoted<T>(pub T);

impl<T> Quoted<T> {
    const MAX_CHARS: usize = 60;
}

impl<T: Display> Display for Quoted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut head = Head { text: String::new(), room: Self::MAX_CHARS };
        let is_whole = write!(head, "{}", self.0).is_ok();
        write!(f, "`{}{}`", head.text, if is_whole { "" } else { "..." })
    }
}

/// A writer that keeps only the start of its input and then stops the formatting, since a line can be megabytes long.
struct Head {
    text: String,
    room: usize,
}

impl Write for Head {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for c in text.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            match c {
                '\t' => self.text.push(' '),
                c if c.is_control() => self.text.extend(c.escape_default()),
                c => self.text.push(c),
            }
        }
        Ok(())
    }
}
