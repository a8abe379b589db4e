//! Checking a mod, and what comes of it.

use ts_sound_bank::sounds::{Bank, SoundId, Table};
use ts_sound_formats::error::Result;
use ts_sound_formats::ini::{Diagnostic, Document, Report, Severity};

use crate::open::Mod;
use crate::{list, samples};

/// More than a game's log gets, since a mod with no samples at hand has thousands.
const MAX_DIAGNOSTICS: usize = 100_000;

/// What to check.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Do not look for the samples.
    pub skip_samples: bool,
    /// Also find the lines that Vinifera reads otherwise.
    pub vinifera: bool,
}

/// How far one stage of a check has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Such as "Reading maps".
    pub stage: &'static str,
    /// How many of its steps are done.
    pub done: usize,
    /// How many it has.
    pub steps: usize,
}

/// What a check found.
#[non_exhaustive]
pub struct Checked {
    /// The sounds.
    pub bank: Bank,
    /// In the order of files and lines.
    pub findings: Vec<Finding>,
    uses: Vec<Vec<Use>>,
}

/// A diagnostic, with the sound that it is about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// One about no line has the file `""` and the line 0.
    pub diagnostic: Diagnostic,
    /// `None` if it is about no listed sound.
    pub sound: Option<SoundId>,
}

/// A line that has the game play a sound.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Use {
    /// As diagnostics name it.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// The section that the line counts for, without brackets.
    pub section: String,
    /// The line's key.
    pub key: String,
}

impl Checked {
    /// The lines of rules, art, maps and team scripts that play `sound`.
    pub fn uses(&self, sound: SoundId) -> &[Use] {
        self.uses.get(sound.index()).map_or(&[], Vec::as_slice)
    }
}

impl Mod {
    /// Finds the mod's mistakes, and who uses each sound.
    pub fn check(&self, options: &Options, _progress: &mut dyn FnMut(Progress)) -> Result<Checked> {
        let files = self.ini_files();
        let mut report = Report::with_room(MAX_DIAGNOSTICS);
        let document = Document::read(&files, &mut report)?;
        let table = Table::read(&document, &mut report)?;
        list::sections::check(&document, &table, &mut report);
        list::sounds::check(&document, &table, &mut report);
        if !options.skip_samples {
            samples::check(&table, &self.sources, &mut report);
        }
        if options.vinifera {
            list::vinifera::check(&document, &table, &mut report);
        }
        let general = self.warnings.iter().map(|text| Diagnostic::new(Severity::Warning, "", 0, text));
        let findings = general.chain(report.finish(&files)).map(|diagnostic| Finding { diagnostic, sound: None });
        Ok(Checked { bank: Bank::load(&files)?.0, findings: findings.collect(), uses: Vec::new() })
    }
}
