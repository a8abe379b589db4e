//! `ts-sound play`: a sound on the sound card.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use ts_sound::trace::LINGER_MS;
use ts_sound::{Config, EventKind, Group, Manager, PlayId, PlayParams, Reason, Severity};

use super::Outcome;
use super::inputs::{Inputs, Mod};
use super::terminal::{complain, printable};

const FRAME: Duration = Duration::from_millis(10);
/// Time for the sound card to play its buffered audio, or for an editor to finish saving.
const SETTLE: Duration = Duration::from_millis(250);

/// Play a sound on the sound card
#[derive(clap::Args)]
#[command(after_help = "\
An endless loop is finished after 5 seconds.

Examples:
  ts-sound play GUN18 TiberianSun
  ts-sound play GUN18 SOUND.INI --set FShift=-10,10
  ts-sound play GUN18 SOUND.INI --watch")]
pub struct Play {
    /// Its name in [SoundList]
    sound: String,

    #[command(flatten)]
    inputs: Inputs,

    /// Play it again whenever an INI file or one of its samples is saved, until Ctrl+C
    #[arg(long)]
    watch: bool,

    /// The same number gives the same random choices [default: new ones at each run]
    #[arg(long)]
    seed: Option<u32>,
}

type Stamps = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

/// A play, and the files that it came from.
struct Take {
    opened: Mod,
    samples: Vec<String>,
    /// The state of the files when they were last read, to detect changes.
    stamps: Stamps,
    play: PlayId,
    finish_at: Option<Instant>,
}

impl Play {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let seed = self.seed.unwrap_or(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |now| now.subsec_micros()));
        let (log, warnings) = mpsc::channel();
        let config = Config::default().seed(seed).log(move |_, text| _ = log.send(text.to_owned()));
        let mut manager = open_device(config, &warnings)?;
        let mut take = self.start(&mut manager, &warnings, out)?;
        let (began, mut looked) = (Instant::now(), Instant::now());
        while self.watch || manager.stats().live_plays > 0 {
            sleep(FRAME);
            manager.tick(began.elapsed().as_millis() as u32);
            warnings.try_iter().for_each(|warning| complain(Severity::Warning, warning));
            if take.finish_at.take_if(|at| *at <= Instant::now()).is_some() {
                manager.finish(take.play);
            }
            while let Some(event) = manager.poll_event() {
                if event.kind == EventKind::Ended && event.reason == Some(Reason::Stalled) {
                    return Err("the sound card has stopped playing".into());
                }
            }
            if self.watch && looked.elapsed() > SETTLE {
                looked = Instant::now();
                if stamps(&take.opened, &take.samples) != take.stamps {
                    sleep(SETTLE);
                    take.stamps = stamps(&take.opened, &take.samples);
                    manager.stop_group(Group::Effects, 0);
                    match self.start(&mut manager, &warnings, out) {
                        Ok(next) => take = next,
                        Err(error) if error.is::<std::io::Error>() => return Err(error),
                        Err(error) => complain(Severity::Error, error),
                    }
                }
            }
        }
        sleep(SETTLE);
        Ok(ExitCode::SUCCESS)
    }

    fn start(&self, manager: &mut Manager, warnings: &Receiver<String>, out: &mut dyn Write) -> Outcome<Take> {
        let opened = self.inputs.open_to_play(Some(&self.sound))?.warned();
        let id = opened.bank()?.lookup(&self.sound)?;
        manager.set_sources(opened.sources.clone());
        manager.load_ini(&opened.ini_files())?;
        // Discard these warnings, since `bank` has already reported them.
        warnings.try_iter().for_each(drop);
        let sound = manager.sound(id)?.clone();
        let stamps = stamps(&opened, &sound.samples);
        let play = manager.play(id, PlayParams::default());
        warnings.try_iter().for_each(|warning| complain(Severity::Warning, warning));
        let play = play?;
        writeln!(out, "Playing {}", printable(&sound.name))?;
        out.flush()?;
        let finish_at = sound.is_endless().then(|| Instant::now() + Duration::from_millis(LINGER_MS.into()));
        Ok(Take { opened, samples: sound.samples, stamps, play, finish_at })
    }
}

fn open_device(config: Config, warnings: &Receiver<String>) -> Outcome<Manager> {
    const INSTEAD: &str = "`ts-sound render` writes a file instead";
    if cfg!(not(feature = "device")) {
        return Err(format!("this ts-sound was built without `--features playback`; {INSTEAD}").into());
    }
    let mut manager = Manager::with_device(config)?;
    if manager.device_name().is_none() {
        manager.tick(0);
        let warning = warnings.try_recv().unwrap_or_default();
        let cause = warning.split_once(": ").map_or("none was found", |(_, cause)| cause);
        return Err(format!("the sound card cannot be used: {cause}; {INSTEAD}").into());
    }
    Ok(manager)
}

fn stamps(opened: &Mod, samples: &[String]) -> Stamps {
    let stamp = |file: &PathBuf| file.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok();
    let files = opened.files(samples.iter().map(String::as_str));
    files.into_iter().map(|file| (file.clone(), stamp(&file))).collect()
}
