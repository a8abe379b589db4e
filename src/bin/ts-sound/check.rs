//! `ts-sound check`: a mod's mistakes, for a person or as JSON.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use ts_sound::Severity;
use ts_sound_lint::Options;

use super::inputs::Inputs;
use super::terminal::{BOLD, complain, counted};
use super::{Outcome, TROUBLE, diagnostics};

/// Find the mistakes in a sound list and its samples, or in the sounds of a whole mod
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 with no warning, 1 with any, 2 if the files cannot be read.

Examples:
  ts-sound check TiberianSun
  ts-sound check TiberianSun --target original --against old/SOUND01.INI
  ts-sound check SOUND01.INI RULES.INI my.map
  ts-sound check SOUND.INI SOUND01.INI --source sounds --source ECACHE05.MIX
  ts-sound check SOUND.INI --no-samples --json")]
pub struct Check {
    #[command(flatten)]
    inputs: Inputs,

    /// Do not look for the samples
    #[arg(long)]
    no_samples: bool,

    /// An older sound list, or the folder with it: find the edits that shifted the ids which maps use; may be repeated
    #[arg(long, value_name = "GAME_DIR|INI")]
    against: Vec<PathBuf>,

    /// Show every repeat of a mistake in full
    #[arg(long)]
    all: bool,

    /// Print every diagnostic as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let options = Options { skip_samples: self.no_samples, older: self.against.clone(), only_sound: None };
        let checked = self.inputs.open(None).and_then(|opened| opened.checked(&options));
        let checked = match checked {
            Err(error) if self.json => {
                diagnostics::write_json(out, &[diagnostics::general(Severity::Error, error)])?;
                return Ok(ExitCode::from(TROUBLE));
            }
            checked => checked?,
        };

        let sounds = checked.bank.sounds().len();
        let found: Vec<_> = checked.findings.iter().map(|finding| finding.diagnostic.clone()).collect();
        let notes = found.iter().filter(|diagnostic| diagnostic.severity == Severity::Note).count();
        let warnings = found.len() - notes;
        if self.json {
            diagnostics::write_json(out, &found)?;
        } else {
            if !checked.summary().is_empty() {
                complain(Severity::Note, format_args!("found {}", checked.summary()));
            }
            let write = if self.all { diagnostics::write_each } else { diagnostics::write_folded };
            write(out, &found, &checked.files())?;
            let [sounds, warnings, notes] =
                [counted(sounds, "sound"), counted(warnings, "warning"), counted(notes, "note")];
            writeln!(out, "{BOLD}{sounds} checked: {warnings}, {notes}{BOLD:#}")?;
        }
        Ok(if warnings == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
