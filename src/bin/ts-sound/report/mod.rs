//! `ts-sound report`: a page on which to see and hear every sound.

mod entry;
mod page;
mod site;
mod takes;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;
use ts_sound_lint::Options;

use crate::Outcome;
use crate::inputs::Inputs;
use crate::terminal::{counted, printable, progress};
use entry::Entry;
use site::Site;

/// Write a page on which to search, see and hear every sound of a mod
#[derive(clap::Args)]
#[command(after_help = "\
Open index.html in the folder with a browser. It needs no server and no network.

Examples:
  ts-sound report MyMod -o report
  ts-sound report SOUND.INI --source sounds -o report")]
pub struct Report {
    #[command(flatten)]
    inputs: Inputs,

    /// The folder to write the page and its audio to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Report {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let opened = self.inputs.open(None)?;
        let checked = opened.checked(&Options::default())?;
        let site = Site::create(&self.output, opened.sources.iter().map(|source| source.name.as_ref()))?;

        let ids: Vec<_> = checked.bank.ids().collect();
        let progress = progress("Rendering sounds", ids.len() as u64);
        let entries = ids.par_iter().map(|&id| Entry::of(id, &checked, &opened.sources, &site));
        let entries = entries.inspect(|_| progress.inc(1)).collect::<Result<Vec<_>, _>>()?;
        drop(progress);

        let page = site.finish(&page::write(&self.title(), &checked, &entries))?;
        writeln!(out, "Wrote {} to {}", counted(entries.len(), "sound"), printable(page.display()))?;
        Ok(ExitCode::SUCCESS)
    }

    /// The names of what was given, without the folders that they lie in.
    fn title(&self) -> String {
        let name = |path: &PathBuf| Some(path.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
        self.inputs.paths.iter().filter_map(name).collect::<Vec<_>>().join(" + ")
    }
}
