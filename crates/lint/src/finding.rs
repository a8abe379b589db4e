//! A diagnostic, with the sounds that it affects.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use ts_sound_bank::sounds::SoundId;
pub use ts_sound_formats::ini::Place;
use ts_sound_formats::ini::{Diagnostic, Kind, Quoted, Severity};

/// Higher than the limit for a game's log, because a mod checked without its samples has thousands of diagnostics.
pub const MAX_DIAGNOSTICS: usize = 100_000;

/// A diagnostic, with the sounds that it affects.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What is wrong, and where.
    pub diagnostic: Diagnostic,
    /// The listed sounds that it affects, in the order of their ids. It is empty if the finding is about none of them.
    pub sounds: Arc<[SoundId]>,
    /// The theme or the speech line that it is about.
    pub stream: Option<Stream>,
}

/// A theme or a speech line, by its position in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    /// An entry of `[Themes]`.
    Theme(usize),
    /// An entry of `[DialogList]`.
    Line(usize),
}

impl Finding {
    /// A finding about no line.
    pub(crate) fn general(severity: Severity, kind: Kind, message: impl Display) -> Self {
        Diagnostic::new(severity, kind, message).into()
    }

    /// Sets the word at fault.
    pub(crate) fn about(self, word: impl Display) -> Self {
        Self { diagnostic: self.diagnostic.about(word), ..self }
    }

    pub(crate) fn fix(self, fix: impl Display) -> Self {
        Self { diagnostic: self.diagnostic.with_fix(fix), ..self }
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
        Self { diagnostic, sounds: Arc::default(), stream: None }
    }
}

/// Makes findings about a place in a file.
pub trait Reporting {
    fn report(&self, severity: Severity, kind: Kind, message: impl Display) -> Finding;

    fn warn(&self, kind: Kind, message: impl Display) -> Finding {
        self.report(Severity::Warning, kind, message)
    }

    fn note(&self, kind: Kind, message: impl Display) -> Finding {
        self.report(Severity::Note, kind, message)
    }
}

impl Reporting for Place {
    fn report(&self, severity: Severity, kind: Kind, message: impl Display) -> Finding {
        Diagnostic::new(severity, kind, message).at(self).into()
    }
}

/// "1 sound", "2 sounds".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first three of `names`, quoted: "`A`, `B`, `C`, ...".
pub fn first_few(names: &[impl Display]) -> String {
    const SHOWN: usize = 3;
    let first: Vec<_> = names.iter().take(SHOWN).map(|name| Quoted(name).to_string()).collect();
    first.join(", ") + if names.len() > SHOWN { ", ..." } else { "" }
}
