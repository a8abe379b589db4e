//! `ts-sound check`: the loader's diagnostics, and the mistakes that load without one.

use std::io::Write;
use std::process::ExitCode;

use ts_sound::Severity;
use ts_sound_lint::Options;

use super::inputs::Inputs;
use super::terminal::{BOLD, counted};
use super::{Outcome, TROUBLE, diagnostics};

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
        let options = Options { skip_samples: self.no_samples, vinifera: self.vinifera };
        let checked = self.inputs.open(None).and_then(|opened| Ok((opened.checked(&options)?, opened)));
        let (checked, opened) = match checked {
            Err(error) if self.json => {
                diagnostics::write_json(out, &[diagnostics::general(Severity::Error, error)])?;
                return Ok(ExitCode::from(TROUBLE));
            }
            checked => checked?,
        };

        let sounds = checked.bank.sounds().len();
        let found: Vec<_> = checked.findings.into_iter().map(|finding| finding.diagnostic).collect();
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
}
