//! One row of the page: a sound, a theme or a speech line, with all that is known about it.

use ts_sound::{Diagnostic, Severity, Sound};
use ts_sound_bank::speech::Line;
use ts_sound_bank::themes::Theme;
use ts_sound_lint::Use;

use super::entry::Entry;

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Sound(&'a Sound),
    Theme(&'a Theme),
    Line(&'a Line),
}

pub struct Row<'a> {
    pub subject: Subject<'a>,
    /// Its position in its own list.
    pub id: usize,
    pub findings: Vec<&'a Diagnostic>,
    pub users: Users<'a>,
    pub entry: Entry,
}

/// Who plays a row's sound.
#[derive(Clone, Copy, PartialEq)]
pub enum Users<'a> {
    Lines(&'a [Use]),
    /// The game asks for it by a fixed name, or a key that is not understood mentions it.
    Indirect,
    Nobody,
    /// No use was found, but the rules or the art are missing.
    Unknown,
    /// Uses of music and speech are not gathered.
    NotTracked,
}

/// Whether a row can be played, and if not, why.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Plays,
    /// Its files were not found, but may be in the game's own archives.
    PerhapsStock,
    Silent(&'static str),
}

impl<'a> Subject<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Sound(sound) => &sound.name,
            Self::Theme(theme) => &theme.name,
            Self::Line(line) => &line.name,
        }
    }

    pub fn volume(self) -> f64 {
        match self {
            Self::Sound(sound) => sound.volume,
            Self::Theme(theme) => theme.volume,
            Self::Line(line) => line.volume,
        }
    }

    /// What the page calls its list.
    pub fn list(self) -> &'static str {
        match self {
            Self::Sound(_) => "sounds",
            Self::Theme(_) => "music",
            Self::Line(_) => "speech",
        }
    }
}

impl<'a> Row<'a> {
    pub fn sound(&self) -> Option<&'a Sound> {
        if let Subject::Sound(sound) = self.subject { Some(sound) } else { None }
    }

    pub fn uses(&self) -> &'a [Use] {
        if let Users::Lines(uses) = self.users { uses } else { &[] }
    }

    pub fn status(&self, has_stock_samples: bool) -> Status {
        let Entry { files, takes, seconds, loudness } = &self.entry;
        if !takes.is_empty() {
            Status::Plays
        } else if files.is_empty() {
            Status::Silent("names no sample")
        } else if self.subject.volume() == 0.0 {
            Status::Silent("Volume is 0")
        } else if self.entry.has_no_file() {
            if has_stock_samples { Status::Silent("file not found") } else { Status::PerhapsStock }
        } else if seconds.is_none() {
            Status::Silent("file does not decode")
        } else if loudness.is_none() {
            Status::Silent("file is silent")
        } else {
            Status::Silent("too quiet or late to hear")
        }
    }
}

pub fn count_warnings(findings: &[&Diagnostic]) -> usize {
    findings.iter().filter(|found| found.severity != Severity::Note).count()
}
