//! `ts-sound extract`: samples as WAV files.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rayon::prelude::*;
use ts_sound::{Error, ErrorKind, Severity};
use ts_sound_formats::decode::Decoder;
use ts_sound_formats::ini::{Quoted, closest};

use crate::contents::{Container, Item, Places, Role};
use crate::terminal::{complain, counted, printable, progress};
use crate::{Outcome, output, wav};

/// Well within what every file system takes, at four bytes to a character.
const MAX_NAME_CHARS: usize = 60;

/// Write the samples of a folder, a MIX archive or a bag as WAV files
#[derive(clap::Args)]
#[command(after_help = "\
Of several copies of a sample, it writes the one that the game would play.
Exit status: 0 if all were written, 1 if any could not be decoded, 2 if the files cannot be read or written.

Examples:
  ts-sound extract TiberianSun -o samples
  ts-sound extract audio.bag -o samples --sample igidia
  ts-sound extract 22-n100.aud -o .")]
pub struct Extract {
    #[command(flatten)]
    places: Places,

    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// Write only this sample; may be repeated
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

enum Fate {
    Written { warning: Option<String> },
    Kept,
    Failed(Error),
}

impl Extract {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let containers = self.places.open()?;
        let copies = self.wanted(played_copies(&containers))?;
        output::create_folder(&self.output)?;
        let mut taken = HashSet::new();
        let paths: Vec<_> = copies.iter().map(|copy| self.output.join(file_name(&copy.sample, &mut taken))).collect();

        let progress = progress("Writing samples", copies.len() as u64);
        let fates = copies.par_iter().zip(&paths).map(|(copy, path)| self.write(copy, path));
        let fates = fates.inspect(|_| progress.inc(1)).collect::<io::Result<Vec<_>>>()?;
        drop(progress);

        let (mut written, mut kept, mut status) = (0, 0, ExitCode::SUCCESS);
        for (fate, Copy { container, item, .. }) in fates.into_iter().zip(copies) {
            let name = item.name();
            let place = if container.name.ends_with(&name) { name } else { format!("{name} in {}", container.name) };
            let warn = |text: String| complain(Severity::Warning, format!("{place}: {text}"));
            match fate {
                Fate::Written { warning } => {
                    written += 1;
                    warning.into_iter().for_each(warn);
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

    fn wanted<'a>(&self, mut copies: Vec<Copy<'a>>) -> Outcome<Vec<Copy<'a>>> {
        let is_called = |copy: &Copy, name: &str| {
            [&copy.sample, &copy.item.name()].iter().any(|own| own.eq_ignore_ascii_case(name))
        };
        if let Some(name) = self.samples.iter().find(|name| !copies.iter().any(|copy| is_called(copy, name))) {
            let meant = closest(name, copies.iter().map(|copy| &*copy.sample));
            let hint = meant.map(|meant| format!("; did you mean {}?", Quoted(meant))).unwrap_or_default();
            return Err(format!("there is no sample {}{hint}", Quoted(name)).into());
        }
        copies.retain(|copy| self.samples.is_empty() || self.samples.iter().any(|name| is_called(copy, name)));
        if copies.is_empty() { Err("found no audio; `ts-sound list` shows what is there".into()) } else { Ok(copies) }
    }

    /// Fails only if the file cannot be written.
    fn write(&self, copy: &Copy, path: &Path) -> io::Result<Fate> {
        if !self.force && path.symlink_metadata().is_ok() {
            return Ok(Fate::Kept);
        }
        let measured = copy.container.decoder(&copy.item.member).and_then(|(mut decoder, source)| {
            if output::is_same(path, source.as_ref()) {
                return Err(ErrorKind::Argument.because("it would be written over itself; name another folder"));
            }
            Ok((measure(&mut decoder)?, decoder))
        });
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

/// Of each sample the copy that the game plays: the first that decodes, by extension and then by container.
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

/// Decodes it all once, since a header cannot be trusted for the length and a song is too long to keep in memory.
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

/// A name that is one plain file on every system, whatever an archive calls the sample, and is not among the `taken`.
fn file_name(sample: &str, taken: &mut HashSet<String>) -> String {
    let harmless = |c: char| if c.is_control() || r#"/\:*?"<>|"#.contains(c) { '_' } else { c };
    let mut stem: String = sample.chars().take(MAX_NAME_CHARS).map(harmless).collect();
    if is_hidden_or_device(&stem) {
        stem.insert(0, '_');
    }
    let numbered = (2..).map(|number| format!("{stem}~{number}.wav"));
    let mut names = std::iter::once(format!("{stem}.wav")).chain(numbered);
    names.find(|name| taken.insert(name.to_uppercase())).expect("the numbers do not end")
}

/// To Windows, `NUL.wav` and `com1.x.wav` are devices.
fn is_hidden_or_device(stem: &str) -> bool {
    let first = stem.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let port = first.strip_prefix("COM").or(first.strip_prefix("LPT"));
    ["", "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*first)
        || port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric))
}
