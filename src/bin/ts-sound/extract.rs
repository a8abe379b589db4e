//! `ts-sound extract`: samples as WAV files.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rayon::prelude::*;
use ts_sound::{Error, ErrorKind, Severity};
use ts_sound_formats::decode::Decoder;
use ts_sound_formats::ini::{Quoted, closest};
use wildmatch::WildMatch;

use crate::contents::{Container, Item, Places, Role};
use crate::output::InputFiles;
use crate::terminal::{complain, counted, printable, progress};
use crate::{Outcome, output, wav};

/// Well within every file system's limit, even at four bytes per character.
const MAX_NAME_CHARS: usize = 60;

/// Write the samples of a folder, a MIX archive or a bag as WAV files
#[derive(clap::Args)]
#[command(after_help = "\
Of several copies of a sample, it writes the one that the game would play.
Exit status: 0 if all were written, 1 if any is missing or does not decode, 2 if the files cannot be read or written.

Examples:
  ts-sound extract TiberianSun -o samples
  ts-sound extract TiberianSun -o samples --sound GUN18
  ts-sound extract audio.bag -o samples --sample \"igi*\"
  ts-sound extract 22-n100.aud -o .")]
pub struct Extract {
    #[command(flatten)]
    places: Places,

    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// Write only the samples of this sound. * and ? are wildcards; may be repeated
    #[arg(long = "sound", value_name = "NAME")]
    sounds: Vec<String>,

    /// Write only this sample. * and ? are wildcards; may be repeated
    #[arg(long = "sample", value_name = "NAME")]
    samples: Vec<String>,

    /// Replace the files that the folder has already
    #[arg(long)]
    force: bool,
}

/// One copy of a sample.
struct Copy<'a> {
    container: &'a Container,
    item: &'a Item,
    sample: String,
}

impl Copy<'_> {
    /// The sample's name, without and with its extension.
    fn names(&self) -> [String; 2] {
        [self.sample.clone(), self.item.name()]
    }
}

enum Fate {
    Written { warning: Option<String> },
    Kept,
    Failed(Error),
}

impl Extract {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let of_sounds = self.samples_of_sounds()?;
        let containers = self.places.open(&of_sounds)?;
        let copies = played_copies(&containers);
        let missing = missing(&of_sounds, &copies);
        for name in &missing {
            complain(Severity::Warning, format_args!("the sample {} was not found", Quoted(name)));
        }
        let copies = self.wanted(copies, &of_sounds)?;
        output::create_folder(&self.output)?;
        let inputs = InputFiles::new(containers.iter().flat_map(Container::loose_files));
        let mut names = FileNames::default();
        let paths: Vec<_> = copies.iter().map(|copy| self.output.join(names.next_for(&copy.sample))).collect();

        let progress = progress("Writing samples", copies.len() as u64);
        let fates = copies.par_iter().zip(&paths).map(|(copy, path)| self.write(copy, path, &inputs));
        let fates = fates.inspect(|_| progress.inc(1)).collect::<io::Result<Vec<_>>>()?;
        drop(progress);

        let (mut written, mut kept) = (0, 0);
        let mut status = if missing.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
        for (fate, Copy { container, item, .. }) in fates.into_iter().zip(copies) {
            let name = item.name();
            let place = if container.name.ends_with(&name) { name } else { format!("{name} in {}", container.name) };
            let warn = |text: String| complain(Severity::Warning, format!("{place}: {text}"));
            match fate {
                Fate::Written { warning } => {
                    written += 1;
                    if let Some(warning) = warning {
                        warn(warning);
                    }
                }
                Fate::Kept => kept += 1,
                Fate::Failed(error) => {
                    status = ExitCode::FAILURE;
                    warn(error.to_string());
                }
            }
        }
        writeln!(out, "Wrote {} to {}", counted(written, "sample"), printable(self.output.display()))?;
        if kept > 0 {
            writeln!(out, "Kept {} that it had already; --force replaces them", counted(kept, "file"))?;
        }
        Ok(status)
    }

    /// The samples that the sounds of `--sound` play.
    fn samples_of_sounds(&self) -> Outcome<Vec<String>> {
        if self.sounds.is_empty() {
            return Ok(Vec::new());
        }
        let (bank, _) = ts_sound_lint::Mod::open(&self.places.of_the_list(), &[], None)?.load()?;
        let mut samples = Vec::new();
        for name in &self.sounds {
            let pattern = WildMatch::new_case_insensitive(name);
            let sounds: Vec<_> = bank.sounds().iter().filter(|sound| pattern.matches(&sound.name)).collect();
            if sounds.is_empty() {
                let listed = bank.sounds().iter().map(|sound| &*sound.name);
                return Err(format!("there is no sound {}{}", Quoted(name), hint(name, listed)).into());
            }
            samples.extend(sounds.into_iter().flat_map(|sound| sound.samples.clone()));
        }
        Ok(samples)
    }

    /// The copies that the options ask for.
    fn wanted<'a>(&self, mut copies: Vec<Copy<'a>>, of_sounds: &[String]) -> Outcome<Vec<Copy<'a>>> {
        let patterns: Vec<_> = self.samples.iter().map(|name| WildMatch::new_case_insensitive(name)).collect();
        for (name, pattern) in self.samples.iter().zip(&patterns) {
            if !copies.iter().flat_map(Copy::names).any(|own| pattern.matches(&own)) {
                let hint = hint(name, copies.iter().map(|copy| &*copy.sample));
                let hint = if hint.is_empty() { "; give a sound's name with --sound" } else { &hint };
                return Err(format!("there is no sample {}{hint}", Quoted(name)).into());
            }
        }
        if !(self.samples.is_empty() && self.sounds.is_empty()) {
            let of_sounds: HashSet<_> = of_sounds.iter().map(|name| name.to_uppercase()).collect();
            let is_wanted = |own: &String| {
                of_sounds.contains(&own.to_uppercase()) || patterns.iter().any(|pattern| pattern.matches(own))
            };
            copies.retain(|copy| copy.names().iter().any(is_wanted));
        }
        if copies.is_empty() { Err("found no audio; `ts-sound list` shows what is there".into()) } else { Ok(copies) }
    }

    /// Fails only if the file cannot be written.
    fn write(&self, copy: &Copy, path: &Path, inputs: &InputFiles) -> io::Result<Fate> {
        let is_input = inputs.contains(path);
        if !self.force && (is_input || path.symlink_metadata().is_ok()) {
            return Ok(Fate::Kept);
        }
        if is_input {
            let cause = "it would be written over a file that is being read; name another folder";
            return Ok(Fate::Failed(ErrorKind::Argument.because(cause)));
        }
        let decoder = copy.container.decoder(&copy.item.member);
        let measured = decoder.and_then(|mut decoder| Ok((measure(&mut decoder)?, decoder)));
        let (bytes, mut decoder) = match measured {
            Ok(measured) => measured,
            Err(error) => return Ok(Fate::Failed(error)),
        };
        let format = decoder.format();
        output::write(path, |file| {
            wav::write_header(file, format.rate, format.channels.count() as u16, bytes)?;
            while let pcm @ [_, ..] = decoder.read().map_err(io::Error::other)? {
                wav::write_pcm(file, pcm)?;
            }
            Ok(())
        })?;
        Ok(Fate::Written { warning: decoder.take_warning() })
    }
}

fn hint<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    closest(name, known).map(|meant| format!("; did you mean {}?", Quoted(meant))).unwrap_or_default()
}

/// The `samples` that have no copy, each once.
fn missing<'a>(samples: &'a [String], copies: &[Copy]) -> Vec<&'a String> {
    let mut seen: HashSet<_> = copies.iter().flat_map(Copy::names).map(|name| name.to_uppercase()).collect();
    samples.iter().filter(|name| seen.insert(name.to_uppercase())).collect()
}

/// For each sample, the copy that the game plays: the first that decodes, by extension and then by container.
fn played_copies(containers: &[Container]) -> Vec<Copy<'_>> {
    let copies = containers.iter().flat_map(|container| {
        let audio = container.items.iter().filter(|item| item.audio.is_some());
        audio.map(move |item| Copy { container, item, sample: item.sample().0 })
    });
    let mut copies: Vec<_> = copies.collect();
    copies.sort_by_cached_key(|Copy { container, item, sample }| {
        let extension = item.sample().1.unwrap_or(usize::MAX);
        (sample.to_ascii_uppercase(), !item.plays(), container.role == Role::Unmounted, extension)
    });
    copies.dedup_by(|later, first| later.sample.eq_ignore_ascii_case(&first.sample));
    copies
}

/// Counts the decoded bytes. A header's length cannot be trusted, and a song is too long to keep in memory.
fn measure(decoder: &mut Decoder) -> Result<u32, Error> {
    let mut bytes = 0;
    while let pcm @ [_, ..] = decoder.read()? {
        bytes += size_of_val(pcm) as u64;
        if bytes > wav::MAX_DATA_BYTES {
            return Err(ErrorKind::TooLarge.because("it is more than the 4 GiB that a WAV file holds"));
        }
    }
    decoder.rewind()?;
    Ok(bytes as u32)
}

/// Hands out file names that are valid on every system and differ from each other.
#[derive(Default)]
struct FileNames {
    taken: HashSet<String>,
    /// How many names have been tried for each stem.
    tries: HashMap<String, usize>,
}

impl FileNames {
    fn next_for(&mut self, sample: &str) -> String {
        let harmless = |c: char| if c.is_control() || r#"/\:*?"<>|"#.contains(c) { '_' } else { c };
        let mut stem: String = sample.chars().take(MAX_NAME_CHARS).map(harmless).collect();
        if is_hidden_or_device(&stem) {
            stem.insert(0, '_');
        }
        let tries = self.tries.entry(stem.to_uppercase()).or_default();
        loop {
            *tries += 1;
            let name = if *tries == 1 { format!("{stem}.wav") } else { format!("{stem}~{tries}.wav") };
            if self.taken.insert(name.to_uppercase()) {
                return name;
            }
        }
    }
}

/// To Windows, `NUL.wav` and `com1.x.wav` are devices.
fn is_hidden_or_device(stem: &str) -> bool {
    let first = stem.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let port = first.strip_prefix("COM").or(first.strip_prefix("LPT"));
    ["", "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*first)
        || port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric))
}
