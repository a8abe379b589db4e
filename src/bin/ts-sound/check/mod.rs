//! `ts-sound check`: the loader's diagnostics, and the mistakes that load without one.

mod samples;
mod sections;
mod sounds;
mod vinifera;

use std::io::Write;
use std::process::ExitCode;

use ts_sound::{Diagnostic, Severity};
use ts_sound_bank::sounds::Table;
use ts_sound_formats::ini::{Document, Report};

use super::inputs::{Inputs, Mod};
use super::terminal::{BOLD, counted};
use super::{Outcome, TROUBLE, diagnostics};

/// More than a game's log gets, since a mod with no samples at hand has thousands.
const MAX_DIAGNOSTICS: usize = 100_000;

/// Find the mistakes in a SOUND.INI and its samples
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 with no warning, 1 with any, 2 if the files cannot be read.

Examples:
  ts-sound check TiberianSun
  ts-sound check SOUND.INI SOUND01.INI --source sounds --source ECACHE05.MIX
  ts-sound check SOUND.INI --no-samples --json")]
pub struct Check {
    #[command(flatten)]
    inputs: Inputs,

    /// Do not look for the samples
    #[arg(long)]
    no_samples: bool,

    /// Also find the lines that Vinifera's sound engine would read otherwise
    #[arg(long)]
    vinifera: bool,

    /// Show every repeat of a mistake in full
    #[arg(long)]
    all: bool,

    /// Print every diagnostic as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let checked = self.inputs.open(None).and_then(|opened| Ok((self.diagnose(&opened)?, opened)));
        let ((sounds, found), opened) = match checked {
            Err(error) if self.json => {
                diagnostics::write_json(out, &[diagnostics::general(Severity::Error, error)])?;
                return Ok(ExitCode::from(TROUBLE));
            }
            checked => checked?,
        };

        let notes = found.iter().filter(|diagnostic| diagnostic.severity == Severity::Note).count();
        let warnings = found.len() - notes;
        if self.json {
            diagnostics::write_json(out, &found)?;
        } else {
            let write = if self.all { diagnostics::write_each } else { diagnostics::write_folded };
            write(out, &found, &opened.ini_files())?;
            let [sounds, warnings, notes] =
                [counted(sounds, "sound"), counted(warnings, "warning"), counted(notes, "note")];
            writeln!(out, "{BOLD}{sounds} checked: {warnings}, {notes}{BOLD:#}")?;
        }
        Ok(if warnings == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// How many sounds there are, and what is wrong with them.
    fn diagnose(&self, opened: &Mod) -> Outcome<(usize, Vec<Diagnostic>)> {
        let files = opened.ini_files();
        let mut report = report();
        let document = Document::read(&files, &mut report)?;
        let table = read_with_care(&document, &mut report)?;
        if !self.no_samples {
            samples::check(&table, &opened.sources, &mut report);
        }
        if self.vinifera {
            vinifera::check(&document, &table, &mut report);
        }
        let mut found: Vec<_> =
            opened.warnings.iter().map(|text| diagnostics::general(Severity::Warning, text)).collect();
        found.extend(report.finish(&files));
        Ok((table.sounds.len(), found))
    }
}

pub fn report() -> Report {
    Report::with_room(MAX_DIAGNOSTICS)
}

/// Reads the table as the game does, and also reports the mistakes that show in its text alone.
pub fn read_with_care<'a>(document: &'a Document, report: &mut Report) -> Outcome<Table<'a>> {
    let table = Table::read(document, report)?;
    sections::check(document, &table, report);
    sounds::check(document, &table, report);
    Ok(table)
}
