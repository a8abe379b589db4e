//! `ts-sound report`: a page on which to see and hear every sound.

mod entry;
mod page;
mod row;
mod site;
mod streams;
mod takes;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;
use ts_sound::{SoundId, Sources};
use ts_sound_bank::speech::Lines;
use ts_sound_bank::themes::Themes;
use ts_sound_lint::{Checked, Options, Stream};

use crate::Outcome;
use crate::inputs::Inputs;
use crate::terminal::{counted, printable, progress};
use entry::Entry;
use row::{Row, Subject, Users};
use site::Site;

/// Write a page on which to search, see and hear every sound, theme and speech line of a mod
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

        let (themes, lines) = opened.themes_and_lines()?;
        let mut rows = rows(&checked, &themes, &lines);
        record(&mut rows, &opened.sources, &site)?;
        let general = checked.findings.iter().filter(|found| found.sounds.is_empty() && found.stream.is_none());
        let general: Vec<_> = general.map(|found| &found.diagnostic).collect();
        let page = site.finish(&page::write(&self.title(), &checked, &rows, &general))?;

        let streams = [(themes.themes().len(), "theme"), (lines.lines().len(), "speech line")];
        let counts =
            [(checked.bank.sounds().len(), "sound")].into_iter().chain(streams.into_iter().filter(|it| it.0 > 0));
        let counts: Vec<_> = counts.map(|(count, noun)| counted(count, noun)).collect();
        writeln!(out, "Wrote {} to {}", counts.join(", "), printable(page.display()))?;
        Ok(ExitCode::SUCCESS)
    }

    /// The names of the inputs, without their parent folders.
    fn title(&self) -> String {
        let name = |path: &PathBuf| Some(path.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
        self.inputs.paths.iter().filter_map(name).collect::<Vec<_>>().join(" + ")
    }
}

/// The sounds, then the themes, then the speech lines. Their entries are still empty.
fn rows<'a>(checked: &'a Checked, themes: &'a Themes, lines: &'a Lines) -> Vec<Row<'a>> {
    let (mut on_sounds, mut on_streams) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for finding in &checked.findings {
        for &sound in finding.sounds.iter() {
            on_sounds.entry(sound).or_default().push(&finding.diagnostic);
        }
        if let Some(stream) = finding.stream {
            on_streams.entry(stream).or_default().push(&finding.diagnostic);
        }
    }
    let row = |subject, id, findings: Option<_>, users| Row {
        subject,
        id,
        findings: findings.unwrap_or_default(),
        users,
        entry: Entry::default(),
    };
    let mut rows = Vec::new();
    for (id, sound) in checked.bank.ids().zip(checked.bank.sounds()) {
        rows.push(row(Subject::Sound(sound), id.index(), on_sounds.remove(&id), users(checked, id)));
    }
    for (id, theme) in themes.themes().iter().enumerate() {
        rows.push(row(Subject::Theme(theme), id, on_streams.remove(&Stream::Theme(id)), Users::NotTracked));
    }
    for (id, line) in lines.lines().iter().enumerate() {
        rows.push(row(Subject::Line(line), id, on_streams.remove(&Stream::Line(id)), Users::NotTracked));
    }
    rows
}

fn users(checked: &Checked, sound: SoundId) -> Users<'_> {
    match checked.uses(sound) {
        [] if checked.is_unused(sound) => Users::Nobody,
        [] if checked.knows_all_uses => Users::Indirect,
        [] => Users::Unknown,
        uses => Users::Lines(uses),
    }
}

/// Measures each row, and writes its takes to `site`.
fn record(rows: &mut [Row], sources: &Sources, site: &Site) -> io::Result<()> {
    let by_side = streams::search_paths(sources);
    let progress = progress("Rendering sounds", rows.len() as u64);
    rows.par_iter_mut().try_for_each(|row| {
        row.entry = match row.subject {
            Subject::Sound(sound) => Entry::of_sound(sound, sources, site),
            Subject::Theme(theme) => Entry::of_theme(theme, &by_side, site),
            Subject::Line(line) => Entry::of_line(line, &by_side, site),
        }?;
        progress.inc(1);
        Ok(())
    })
}
