//! A diagnostic, with the sounds that it affects.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use ts_sound_bank::sounds::SoundId;
pub use ts_sound_formats::ini::Place;
use ts_sound_formats::ini::{Diagnostic, Kind, Severity};

/// More than a game's log gets, since a mod with no samples at hand has thousands.
pub const MAX_DIAGNOSTICS: usize = 100_000;

/// A diagnostic, with the sounds that it affects.
#[derive(Clone, Debug)]
pub struct Finding {
    /// One about no line has the file `""` and the line 0.
    pub diagnostic: Diagnostic,
    /// The listed sounds that it affects, in the order of their ids. It is empty if the finding is about none of them.
    pub sounds: Arc<[SoundId]>,
}

impl Finding {
    /// One about the mod as a whole.
    pub(crate) fn general(severity: Severity, message: impl Display) -> Self {
        Diagnostic::new(severity, MISTAKE, message).into()
    }

    pub(crate) fn fix(mut self, fix: impl Display) -> Self {
        self.diagnostic.fix = Some(fix.to_string());
        self
    }

    /// Adds to the sounds that the finding affects.
    pub(crate) fn affects(mut self, sounds: impl IntoIterator<Item = SoundId>) -> Self {
        let sounds: BTreeSet<_> = self.sounds.iter().copied().chain(sounds).collect();
        self.sounds = sounds.into_iter().collect();
        self
    }
}

impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, sounds: Arc::default() }
    }
}

/// Findings about a line.
pub trait Reporting {
    fn report(&self, severity: Severity, message: impl Display) -> Finding;

    fn warn(&self, message: impl Display) -> Finding {
        self.report(Severity::Warning, message)
    }

    fn note(&self, message: impl Display) -> Finding {
        self.report(Severity::Note, message)
    }
}

impl Reporting for Place {
    fn report(&self, severity: Severity, message: impl Display) -> Finding {
        Diagnostic::new(severity, MISTAKE, message).at(self).into()
    }
}

pub const MISTAKE: Kind = Kind { name: "mistake", about: "A mistake in a mod." };

/// "1 sound", "2 sounds".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
