//! Diagnostics: what was skipped, ignored or clamped, where, and how to mend it.

use std::fmt::{self, Display, Write};

use super::file::{IniFile, Origin};
use super::names::fold;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The files cannot be used.
    Error,
    /// The line does not do what its author most likely meant.
    Warning,
    /// Worth knowing.
    Note,
}

/// Something to tell the author of an INI file about one of its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The name that the file was given.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// The cause.
    pub message: String,
    /// The likely fix, if there is one.
    pub fix: Option<String>,
}

impl Diagnostic {
    /// One with no fix.
    pub fn new(severity: Severity, file: &str, line: u32, message: impl Display) -> Self {
        Self { severity, file: file.into(), line, message: message.to_string(), fix: None }
    }

    /// The cause and the fix as one sentence.
    pub fn advice(&self) -> impl Display {
        fmt::from_fn(|f| {
            f.write_str(&self.message)?;
            self.fix.iter().try_for_each(|fix| write!(f, "; {fix}"))
        })
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.advice())
    }
}

/// Collects diagnostics up to a limit, and only counts the rest, so that no file can fill memory with them.
pub struct Report {
    findings: Vec<Finding>,
    room: usize,
    /// The first one that found no room, and how many did not.
    left_out: Option<(Origin, usize)>,
}

struct Finding {
    severity: Severity,
    origin: Origin,
    message: String,
    fix: Option<String>,
}

impl Default for Report {
    fn default() -> Self {
        Self::with_room(1000)
    }
}

impl Report {
    /// One that keeps `room` diagnostics. The default keeps 1,000.
    pub fn with_room(room: usize) -> Self {
        Self { findings: Vec::new(), room, left_out: None }
    }

    /// Reports a line that does not do what its author most likely meant.
    pub fn warn(&mut self, origin: Origin, message: impl Display) -> Fixable<'_> {
        self.add(Severity::Warning, origin, message)
    }

    /// Reports something that is worth knowing about a line.
    pub fn note(&mut self, origin: Origin, message: impl Display) -> Fixable<'_> {
        self.add(Severity::Note, origin, message)
    }

    fn add(&mut self, severity: Severity, origin: Origin, message: impl Display) -> Fixable<'_> {
        if self.findings.len() == self.room {
            self.left_out.get_or_insert((origin, 0)).1 += 1;
            return Fixable(None);
        }
        self.findings.push(Finding { severity, origin, message: message.to_string(), fix: None });
        Fixable(self.findings.last_mut().map(|finding| &mut finding.fix))
    }

    /// Forgets the diagnostics about other lines than those `wanted`.
    pub fn retain(&mut self, wanted: impl Fn(Origin) -> bool) {
        self.findings.retain(|finding| wanted(finding.origin));
    }

    /// The diagnostics in the order of `files` and their lines.
    pub fn finish(mut self, files: &[IniFile]) -> Vec<Diagnostic> {
        self.findings.sort_by_key(|finding| finding.origin);
        if let Some((origin, count)) = self.left_out {
            let message = format!("only {} diagnostics are kept: {count} more are left out, the first here", self.room);
            self.findings.push(Finding { severity: Severity::Warning, origin, message, fix: None });
        }
        let place = |Finding { severity, origin, message, fix }| Diagnostic {
            severity,
            file: files[origin.file as usize].name().into(),
            line: origin.line,
            message,
            fix,
        };
        self.findings.into_iter().map(place).collect()
    }
}

/// The diagnostic just reported. No fix is worked out for one that was left out.
pub struct Fixable<'a>(Option<&'a mut Option<String>>);

impl Fixable<'_> {
    /// Gives the fix, unless there is one already.
    pub fn fix(self, fix: impl Display) {
        if let Some(slot) = self.0 {
            slot.get_or_insert_with(|| fix.to_string());
        }
    }

    /// Gives as the fix the one of `known` that `word` is a misspelling of, if any.
    pub fn suggest<'k>(mut self, word: &str, known: impl IntoIterator<Item = &'k str>) -> Self {
        if let Some(slot) = &mut self.0 {
            **slot = closest(word, known).map(|meant| format!("did you mean {}?", Quoted(meant)));
        }
        self
    }
}

/// The one of `known` that `word` misspells, by up to one slip in three letters, or else cuts short.
pub fn closest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    // Comparing takes time by the square of the length.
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

/// Text from a user's file, fit for a message: in backticks, short, and with no control characters.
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

/// Keeps the start of what is written to it, and stops the writer there: one line may be megabytes long.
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
