//! `ts-sound check`: a mod's mistakes, for a person or as JSON.

mod baseline;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use baseline::Baseline;
use ts_sound::{Diagnostic, Severity};
use ts_sound_formats::ini::{Kind, closest};
use ts_sound_lint::{Checked, Options};

use super::inputs::Inputs;
use super::terminal::{self, BOLD, complain, counted, printable, table};
use super::{Outcome, TROUBLE, diagnostics, output};

const CANNOT_CHECK: Kind = Kind { name: "cannot-check", about: "The files could not be checked at all." };

/// Find the mistakes in a sound list and its samples, or in the sounds of a whole mod
#[derive(clap::Args)]
#[command(mut_arg("paths", |paths| paths.required(false).required_unless_present("list_names")), after_help = "\
Exit status: 0 with no warning, 1 with any, 2 if the files cannot be read.

Examples:
  ts-sound check TiberianSun
  ts-sound check TiberianSun --target original --against old/SOUND01.INI
  ts-sound check SOUND01.INI RULES.INI my.map
  ts-sound check SOUND.INI SOUND01.INI --source sounds --source ECACHE05.MIX
  ts-sound check MyMod --write-baseline sound.baseline
  ts-sound check MyMod --baseline sound.baseline --allow unused-sound --json")]
pub struct Check {
    #[command(flatten)]
    inputs: Inputs,

    /// Do not look for the samples
    #[arg(long)]
    no_samples: bool,

    /// An older sound list, or the folder with it: find the edits that shifted the ids which maps use; may be repeated
    #[arg(long, value_name = "GAME_DIR|INI")]
    against: Vec<PathBuf>,

    /// Show only the diagnostics that this baseline does not have, and fail only for those
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Record today's diagnostics as a baseline, and succeed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "json", "all"])]
    write_baseline: Option<PathBuf>,

    /// Turn off the diagnostics with this name; may be repeated, or be a comma list
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = kind_named)]
    allow: Vec<Kind>,

    /// List the names of all diagnostics
    #[arg(long, exclusive = true)]
    list_names: bool,

    /// Show every diagnostic in full, in the order of the files, instead of one example of each kind
    #[arg(long)]
    all: bool,

    /// Print every diagnostic as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        if self.list_names {
            let rows: Vec<_> = all_kinds().map(|kind| [kind.name.into(), kind.about.into()]).collect();
            table(out, ["Name", "Meaning"], &rows)?;
            return Ok(ExitCode::SUCCESS);
        }
        if let Some(path) = &self.write_baseline {
            return self.record(path, out);
        }
        match self.judge(out) {
            Err(error) if self.json => {
                diagnostics::write_json(out, &[Diagnostic::new(Severity::Error, CANNOT_CHECK, error)])?;
                Ok(ExitCode::from(TROUBLE))
            }
            outcome => outcome,
        }
    }

    fn judge(&self, out: &mut dyn Write) -> Outcome {
        let mut baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        let (checked, mut found) = self.check()?;
        let all_warnings = found.iter().filter(|found| self.counts(found) && is_warning(found)).count();
        if let Some(baseline) = &mut baseline {
            let mut entries = self.entries(&checked, &found).into_iter();
            found.retain(|_| !entries.next().flatten().is_some_and(|entry| baseline.take(&entry)));
        }
        found.retain(|found| self.counts(found));
        let warnings = found.iter().filter(|found| is_warning(found)).count();

        if self.json {
            diagnostics::write_json(out, &found)?;
        } else {
            let write = if self.all { diagnostics::write_each } else { diagnostics::write_folded };
            write(out, &found, &checked.files())?;
            write_totals(out, &checked, &found, if baseline.is_some() { "new " } else { "" })?;
            if let Some(baseline) = &baseline {
                write_baseline_totals(out, all_warnings - warnings, baseline.warnings_left())?;
            }
        }
        Ok(if warnings == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn record(&self, path: &Path, out: &mut dyn Write) -> Outcome {
        baseline::check_replaceable(path)?;
        let (checked, mut found) = self.check()?;
        found.retain(|found| self.counts(found));
        baseline::write(path, self.entries(&checked, &found).into_iter().flatten().collect())?;
        let mut stderr = terminal::stderr();
        let out = if output::is_stdout(path) { &mut stderr } else { out };
        write_totals(out, &checked, &found, "")?;
        writeln!(out, "Recorded them in {}", printable(path.display()))?;
        Ok(ExitCode::SUCCESS)
    }

    fn check(&self) -> Outcome<(Checked, Vec<Diagnostic>)> {
        let options = Options { skip_samples: self.no_samples, older: self.against.clone(), only_sound: None };
        let opened = self.inputs.open(None)?;
        let checked = opened.checked(&options)?;
        if !self.json && !checked.summary().is_empty() {
            complain(Severity::Note, format_args!("found {}", checked.summary()));
            if opened.engine.is_none() {
                complain(Severity::Note, "no file shows which engine runs the mod; --target adds that engine's checks");
            }
        }
        let found = checked.findings.iter().map(|finding| finding.diagnostic.clone()).collect();
        Ok((checked, found))
    }

    fn counts(&self, found: &Diagnostic) -> bool {
        !self.allow.contains(&found.kind)
    }

    fn entries(&self, checked: &Checked, found: &[Diagnostic]) -> Vec<Option<String>> {
        baseline::entries(found, &checked.files(), &[&self.inputs.paths[..], &self.inputs.sources].concat())
    }
}

fn is_warning(found: &Diagnostic) -> bool {
    found.severity != Severity::Note
}

fn write_totals(out: &mut dyn Write, checked: &Checked, found: &[Diagnostic], new: &str) -> io::Result<()> {
    let warnings = found.iter().filter(|found| is_warning(found)).count();
    let sounds = counted(checked.bank.sounds().len(), "sound");
    let notes = counted(found.len() - warnings, &format!("{new}note"));
    writeln!(out, "{BOLD}{sounds} checked: {}, {notes}{BOLD:#}", counted(warnings, &format!("{new}warning")))
}

fn write_baseline_totals(out: &mut dyn Write, hidden: usize, fixed: usize) -> io::Result<()> {
    writeln!(out, "The baseline hides {}.", counted(hidden, "warning"))?;
    if fixed > 0 {
        writeln!(
            out,
            "It also has {} that the mod no longer has: run --write-baseline again.",
            counted(fixed, "warning")
        )?;
    }
    Ok(())
}

/// Sorted by name.
fn all_kinds() -> impl Iterator<Item = Kind> {
    let mut kinds = [ts_sound_formats::kinds::ALL, ts_sound_bank::kinds::ALL, ts_sound_lint::kinds::ALL].concat();
    kinds.sort();
    kinds.into_iter()
}

fn kind_named(name: &str) -> Result<Kind, String> {
    all_kinds().find(|kind| kind.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        match closest(name, all_kinds().map(|kind| kind.name)) {
            Some(meant) => format!("no diagnostic has this name; did you mean `{meant}`?"),
            None => "no diagnostic has this name; `ts-sound check --list-names` lists them".into(),
        }
    })
}
