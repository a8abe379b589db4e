//! `ts-sound pack`: audio files as a MIX archive or a bag that the games play.

mod aud;
mod audio;
mod bag;
mod mix;
mod names;

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rayon::prelude::*;
use ts_sound::{Severity, Sources};
use ts_sound_formats::decode::Channels;
use ts_sound_formats::files::is_opened_by_tiberian_sun;

use crate::Outcome;
use crate::contents::{extension_rank, has_extension};
use crate::output::{self, InputFiles};
use crate::terminal::{complain, counted, printable, progress};

/// Pack audio files into a MIX archive for Tiberian Sun, or a bag for Red Alert 2 and Yuri's Revenge
#[derive(clap::Args)]
#[command(after_help = "\
A MIX archive gets 16-bit 22,050 Hz mono AUD files. The original game plays effects only from archives that it holds in \
memory, so name yours ECACHE00.MIX to ECACHE99.MIX. Music belongs in EXPAND00.MIX to EXPAND99.MIX.
A bag gets 16-bit PCM, and its index is written beside it.

Examples:
  ts-sound pack samples -o ECACHE01.MIX
  ts-sound pack weapons voices -o audio01.bag")]
pub struct Pack {
    /// A folder of WAV, OGG, FLAC, MP3 and AUD files, or one such file
    #[arg(required = true, value_name = "FOLDER|FILE")]
    paths: Vec<PathBuf>,

    /// The .MIX or .bag file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Keep stereo in a MIX archive, for the plug-in, OpenTS or Vinifera. The original game may not play it
    #[arg(long)]
    stereo: bool,

    /// Replace the archive even if it holds files that the new one will not
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Archive {
    Mix,
    Bag,
}

/// An audio file to pack.
struct Input {
    path: PathBuf,
    /// The sample's name: the file's name without its extension.
    name: String,
}

impl Pack {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let archive = self.archive()?;
        let inputs = self.inputs()?;
        refuse_if_any(names::problems(&inputs, archive))?;
        self.check_old_files(&inputs, archive)?;
        let names: Vec<_> = inputs.iter().map(|input| &*input.name).collect();
        match archive {
            Archive::Mix => {
                let most = if self.stereo { Channels::Stereo } else { Channels::Mono };
                mix::write(&self.output, &names, &convert_each(&inputs, |path| aud::from_file(path, most))?)?;
            }
            Archive::Bag => bag::write(&self.output, &names, &convert_each(&inputs, bag::Sample::from_file)?)?,
        }
        let files: Vec<_> = self.outputs(archive).iter().map(|path| printable(path.display())).collect();
        writeln!(out, "Packed {} into {}", counted(inputs.len(), "sample"), files.join(" and "))?;
        let name = self.output.file_name().unwrap_or_default().to_string_lossy();
        if archive == Archive::Mix && !is_opened_by_tiberian_sun(&name) {
            let advice = "for effects use ECACHE00.MIX to ECACHE99.MIX, and for music EXPAND00.MIX to EXPAND99.MIX";
            complain(Severity::Note, format_args!("Tiberian Sun opens no archive named {name}; {advice}"));
        }
        Ok(ExitCode::SUCCESS)
    }

    fn archive(&self) -> Outcome<Archive> {
        if has_extension(&self.output, &[".MIX"]) {
            Ok(Archive::Mix)
        } else if has_extension(&self.output, &[".BAG"]) {
            Ok(Archive::Bag)
        } else {
            Err(format!("{}: name a .MIX or a .bag file to write", self.output.display()).into())
        }
    }

    fn outputs(&self, archive: Archive) -> Vec<PathBuf> {
        match archive {
            Archive::Mix => vec![self.output.clone()],
            Archive::Bag => vec![self.output.clone(), bag::index_of(&self.output)],
        }
    }

    /// The audio files, sorted by name so that the archive does not depend on the order of a folder's listing.
    fn inputs(&self) -> Outcome<Vec<Input>> {
        let (mut files, mut others) = (Vec::new(), Vec::new());
        for path in &self.paths {
            if !path.metadata().map_err(|error| output::about(path, error))?.is_dir() {
                files.push(path.clone());
                continue;
            }
            for entry in fs::read_dir(path).map_err(|error| output::about(path, error))? {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                // Hidden files include the `._GUN.wav` that macOS leaves beside each file.
                if name.starts_with('.') {
                    continue;
                }
                let is_audio = extension_rank(&name).is_some() && !entry.path().is_dir();
                if is_audio { &mut files } else { &mut others }.push(entry.path());
            }
        }
        if !others.is_empty() {
            let others = first_few(others.iter().map(|path| path.display().to_string()).collect());
            complain(Severity::Note, format_args!("subfolders and files that are not audio are left out: {others}"));
        }
        if files.is_empty() {
            return Err("found no WAV, OGG, FLAC, MP3 or AUD file to pack".into());
        }
        let input = |path: PathBuf| Input { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), path };
        let mut inputs: Vec<_> = files.into_iter().map(input).collect();
        inputs.sort_by_cached_key(|input| (input.name.to_ascii_uppercase(), input.path.clone()));
        Ok(inputs)
    }

    /// Packing again after an edit replaces the archive. An archive with other contents, such as a mod's art, is kept.
    fn check_old_files(&self, inputs: &[Input], archive: Archive) -> Outcome<()> {
        let (outputs, read) = (self.outputs(archive), InputFiles::new(inputs.iter().map(|input| input.path.clone())));
        for path in &outputs {
            if read.contains(path) {
                return Err(format!("{} is one of the inputs; name another file to write", path.display()).into());
            }
            if path.exists() && !path.is_file() {
                return Err(format!("{} is not a regular file; name another file to write", path.display()).into());
            }
        }
        if self.force || !outputs.iter().any(|path| path.metadata().is_ok_and(|old| old.len() > 0)) {
            return Ok(());
        }
        let cause = match members_lost(&self.output, inputs, archive) {
            Ok(lost) if lost.is_empty() => return Ok(()),
            Ok(lost) => format!("holds {} that would be lost ({})", counted(lost.len(), "file"), first_few(lost)),
            Err(error) => format!("would replace a file that cannot be read as an archive ({error})"),
        };
        Err(format!("{} {cause}; name another file, or replace it with --force", self.output.display()).into())
    }
}

/// The members of the archive at `path` that an archive of `inputs` would not have.
fn members_lost(path: &Path, inputs: &[Input], archive: Archive) -> Outcome<Vec<String>> {
    let extension = if archive == Archive::Mix { "AUD" } else { "WAV" };
    let names = inputs.iter().map(|input| format!("{}.{extension}", input.name)).chain([mix::NAME_TABLE.into()]);
    let kept: HashSet<_> = names.map(|name| name.to_ascii_uppercase()).collect();
    let mut sources = Sources::default();
    let id = sources.add_archive(path)?;
    let members = sources.members(id, &kept)?;
    if members.is_empty() {
        return Err("it lists no files".into());
    }
    let names = members.into_iter().map(|member| member.name.unwrap_or(format!("{:08X}", member.id.unwrap_or(0))));
    Ok(names.filter(|name| !kept.contains(&name.to_ascii_uppercase())).collect())
}

/// Converts every file, or names all those that cannot be converted.
fn convert_each<T: Send>(inputs: &[Input], convert: impl Fn(&Path) -> ts_sound::Result<T> + Sync) -> Outcome<Vec<T>> {
    let progress = progress("Converting samples", inputs.len() as u64);
    let converted: Vec<_> = inputs.par_iter().map(|input| convert(&input.path)).inspect(|_| progress.inc(1)).collect();
    drop(progress);
    let problem = |(input, result): (&Input, &ts_sound::Result<T>)| {
        result.as_ref().err().map(|error| format!("{}: {error}", input.path.display()))
    };
    refuse_if_any(inputs.iter().zip(&converted).filter_map(problem).collect())?;
    Ok(converted.into_iter().flatten().collect())
}

fn refuse_if_any(problems: Vec<String>) -> Outcome<()> {
    for problem in &problems {
        complain(Severity::Error, problem);
    }
    if problems.is_empty() { Ok(()) } else { Err("nothing was written".into()) }
}

/// "a, b, c and 4 more".
fn first_few(mut names: Vec<String>) -> String {
    const SHOWN: usize = 3;
    names.sort();
    let more = names.split_off(SHOWN.min(names.len())).len();
    if more == 0 { names.join(", ") } else { format!("{} and {more} more", names.join(", ")) }
}
