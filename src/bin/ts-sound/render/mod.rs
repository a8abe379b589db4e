//! `ts-sound render`: a sound or a scene as a WAV file, and as a picture.

mod audio;
mod notes;
mod svg;
mod timeline;

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ts_sound::trace::{Scene, parse_time};
use ts_sound::{EventKind, Severity};
use ts_sound_bank::sounds::Bank;

use super::inputs::{Inputs, Mod};
use super::terminal::{self, complain, printable, seconds};
use super::{Outcome, output, scene};
use timeline::Timeline;

/// Extensions of formats that `render` does not write.
const NOT_WAV: [&str; 12] = ["aac", "aif", "aiff", "aud", "flac", "m4a", "mp3", "ogg", "opus", "svg", "voc", "wma"];
const NOT_SVG: [&str; 6] = ["bmp", "gif", "jpeg", "jpg", "pdf", "png"];

/// Play a sound or a scene into a WAV file, and draw who had each voice
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("outputs").required(true).multiple(true), after_help = "\
A scene is a text file of timed requests:
  0     play RIFLE every=150 times=20
  1.2s  play CANNON volume=50% pan=-0.5

Examples:
  ts-sound render GUN18 TiberianSun -o gun.wav
  ts-sound render ambush.scene SOUND.INI -o ambush.wav --timeline ambush.svg
  ts-sound render battle.trace TiberianSun --timeline battle.svg --from 90s --to 100s
  ts-sound render battle.trace TiberianSun --timeline gun.svg --sound GUN18")]
pub struct Render {
    /// A name in [SoundList], or the file of a scene or a trace
    #[arg(value_name = "SOUND|SCENE")]
    subject: PathBuf,

    #[command(flatten)]
    inputs: Inputs,

    /// The WAV file to write: 16-bit stereo
    #[arg(short, long, value_name = "FILE", group = "outputs")]
    output: Option<PathBuf>,

    /// The SVG picture to write
    #[arg(long, value_name = "FILE", group = "outputs")]
    timeline: Option<PathBuf>,

    /// Draw only this sound in the timeline; may be repeated
    #[arg(long = "sound", value_name = "SOUND", requires = "timeline")]
    sounds: Vec<String>,

    /// Leave out what comes before this time, such as 1500 (milliseconds) or 1.5s
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "0", hide_default_value = true)]
    from: u32,

    /// Leave out what comes after this time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    to: Option<u32>,

    /// Frames a second
    #[arg(long, value_name = "HZ", default_value_t = 48_000, value_parser = clap::value_parser!(u32).range(8000..=192_000))]
    rate: u32,

    /// Another number gives other random choices [default: the scene's own, or 0]
    #[arg(long)]
    seed: Option<u32>,
}

impl Render {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let name = self.subject.to_string_lossy();
        let sound = Some(&*name).filter(|_| !self.subject.exists() || self.subject.is_dir());
        let opened = self.inputs.open_to_play(sound)?.warned();
        let bank = opened.bank()?;
        let scene = self.scene(sound, &opened, &bank)?;
        if let Some(input) = self.output_among_inputs(&opened, &bank, &scene)? {
            return Err(format!("{} is one of the inputs; name another file to write", input.display()).into());
        }

        self.check_names()?;
        self.check_old_files()?;
        let drawn = self.sounds.iter().map(|name| bank.lookup(name)).collect::<Result<_, _>>()?;
        let mut stderr = terminal::stderr();
        let out = if self.outputs().any(output::is_stdout) { &mut stderr } else { out };

        let mut replayer = scene::replayer(opened.sources.clone(), self.rate)?;
        let (mut timeline, mut refusal) = (Timeline::new(self.from, drawn), None);
        let replayed = replayer.replay(&scene, bank.clone(), |event| {
            if sound.is_some() && event.kind == EventKind::Refused {
                refusal = Some(event.to_string());
            }
            self.timeline.iter().for_each(|_| timeline.note(event));
        })?;
        refusal.map_or(Ok(()), Err)?;
        if replayed.end_ms <= self.from && self.from > 0 {
            return Err(format!("--from is not before the end, at {}", seconds(replayed.end_ms)).into());
        }
        let span = self.from..replayed.end_ms;

        if let Some(path) = &self.timeline {
            let drawn = svg::draw(&scene.name, &timeline.finish(span.end)?, span.clone());
            output::write(path, |file| file.write_all(drawn.as_bytes()))?;
            // Names that differ only in letter case can be compared now that the file exists.
            self.check_names()?;
            writeln!(out, "Drew {}", printable(path.display()))?;
        }
        if let Some(path) = &self.output {
            audio::write(path, self.rate, span.clone(), |listener| replayer.record(&scene, bank.clone(), listener))?;
            writeln!(out, "Wrote {} to {}", seconds(span.end - span.start), printable(path.display()))?;
        }
        if let Some(sample) = self.output_among_inputs(&opened, &bank, &scene)? {
            let sample = sample.display();
            complain(Severity::Warning, format_args!("{sample} has the name of a sample, and will be played as one"));
        }
        Ok(ExitCode::SUCCESS)
    }

    fn outputs(&self) -> impl Iterator<Item = &Path> {
        self.output.iter().chain(&self.timeline).map(PathBuf::as_path)
    }

    fn check_names(&self) -> Outcome<()> {
        for (path, kind, others) in [(&self.output, "wav", &NOT_WAV[..]), (&self.timeline, "svg", &NOT_SVG)] {
            if let Some(path) = path
                && others.iter().any(|other| path.extension().is_some_and(|given| given.eq_ignore_ascii_case(other)))
            {
                let (better, kind) = (path.with_extension(kind), kind.to_uppercase());
                let cause = format!("only {kind} can be written; name it {}", better.display());
                return Err(format!("{}: {cause}", path.display()).into());
            }
        }
        match (&self.output, &self.timeline) {
            (Some(wav), Some(svg)) if output::is_same(wav, svg) || self.outputs().all(output::is_stdout) => {
                Err("the WAV file and the timeline need a name each".into())
            }
            _ => Ok(()),
        }
    }

    /// A mod has too many kinds of file to list them all, so an output may replace only a file of its own kind.
    fn check_old_files(&self) -> Outcome<()> {
        for (path, kind, signature) in [(&self.output, "wav", b"RIFF"), (&self.timeline, "svg", b"<svg")] {
            let Some(path) = path.as_ref().filter(|path| path.is_file() && !output::is_stdout(path)) else { continue };
            let mut head = Vec::new();
            let read = File::open(path).and_then(|file| file.take(4).read_to_end(&mut head));
            read.map_err(|error| output::about(path, error))?;
            // The real name counts, and not that of a link to the file.
            let is_named_so = path.canonicalize()?.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
            if !(head.is_empty() || head == signature || is_named_so) {
                let (path, kind) = (path.display(), kind.to_uppercase());
                return Err(format!("{path} exists and is not in {kind} format; name another file to write").into());
            }
        }
        Ok(())
    }

    fn scene(&self, sound: Option<&str>, opened: &Mod, bank: &Bank) -> Outcome<Scene> {
        let mut scene = match sound {
            Some(name) => {
                let sound = bank.lookup(name).map_err(|cause| {
                    opened.not_a_sound(name).unwrap_or_else(|| format!("there is no such scene file, and {cause}"))
                })?;
                scene::of_sound(name, sound, opened, bank)?
            }
            None => scene::open(&self.subject, opened, bank)?,
        };
        scene.seed = self.seed.unwrap_or(scene.seed);
        scene.cut_ms = scene.cut_ms.min(self.to.unwrap_or(u32::MAX));
        Ok(scene)
    }

    fn output_among_inputs(&self, opened: &Mod, bank: &Bank, scene: &Scene) -> Outcome<Option<&Path>> {
        if !self.outputs().any(Path::is_file) {
            return Ok(None);
        }
        let (themes, lines) = opened.themes_and_lines()?;
        let samples = bank.sounds().iter().flat_map(|sound| &sound.samples);
        let music = themes.themes().iter().map(|theme| &theme.file);
        let speech =
            lines.lines().iter().flat_map(|line| line.side_files.iter().map(|(_, file)| file).chain([&line.sound]));
        let mut inputs = opened.files(samples.chain(music).chain(speech).map(String::as_str).chain(scene.streams()));
        inputs.push(self.subject.clone());
        Ok(self.outputs().find(|output| output.is_file() && inputs.iter().any(|input| output::is_same(input, output))))
    }
}
