//! A diagnostic, with the sound that it is about.

use std::fmt::Display;
use std::sync::Arc;

use ts_sound_bank::sounds::SoundId;
use ts_sound_formats::ini::{Diagnostic, Severity};

/// More than a game's log gets, since a mod with no samples at hand has thousands.
pub const MAX_DIAGNOSTICS: usize = 100_000;

/// A diagnostic, with the sound that it is about.
#[derive(Clone, Debug)]
pub struct Finding {
    /// One about no line has the file `""` and the line 0.
    pub diagnostic: Diagnostic,
    /// `None` if it is about no listed sound.
    pub sound: Option<SoundId>,
    /// Whether its line stands in `[Defaults]`, and so bears on every sound.
    pub(crate) is_in_defaults: bool,
}

impl Finding {
    /// One about the mod as a whole.
    pub(crate) fn general(severity: Severity, message: impl Display) -> Self {
        Diagnostic::new(severity, "", 0, message).into()
    }

    pub(crate) fn fix(mut self, fix: impl Display) -> Self {
        self.diagnostic.fix = Some(fix.to_string());
        self
    }
}

impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, sound: None, is_in_defaults: false }
    }
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: Arc<str>,
    pub line: u32,
}

impl Place {
    pub fn report(&self, severity: Severity, message: impl Display) -> Finding {
        Diagnostic::new(severity, &self.file, self.line, message).into()
    }

    pub fn warn(&self, message: impl Display) -> Finding {
        self.report(Severity::Warning, message)
    }

    pub fn note(&self, message: impl Display) -> Finding {
        self.report(Severity::Note, message)
    }
}

/// "1 sound", "2 sounds".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
