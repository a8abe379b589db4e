//! `ts-sound why`: which sounds were not heard in a scene, and what would change that.

mod advice;
mod losses;
mod report;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use ts_sound::SoundId;

use super::inputs::Inputs;
use super::scene;
use super::{Outcome, terminal};
use advice::Adviser;
use losses::Losses;
use report::Report;

/// The rate of the clock that ends voices.
const RATE: u32 = 48_000;

/// Say how often each sound of a scene was heard or lost, to whom, and which change would help
#[derive(clap::Args)]
#[command(after_help = "\
Each change that is suggested has been tried by replaying the scene with it.

Examples:
  ts-sound why battle.trace TiberianSun
  ts-sound why battle.trace TiberianSun --sound GUN18
  ts-sound why ambush.scene SOUND.INI --set Channels=24")]
pub struct Why {
    /// A scene that you wrote, or a trace from the game
    scene: PathBuf,

    #[command(flatten)]
    inputs: Inputs,

    /// Report only on this sound, which is quicker; may be repeated
    #[arg(long = "sound", value_name = "SOUND")]
    sounds: Vec<String>,
}

impl Why {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let only_sound = self.sounds.first().filter(|_| self.sounds.len() == 1);
        let opened = self.inputs.open(only_sound.map(String::as_str))?.warned();
        let bank = opened.bank()?;
        let chosen = self.sounds.iter().map(|name| bank.lookup(name)).collect::<Result<Vec<_>, _>>()?;
        let scene = scene::open(&self.scene, &bank)?;
        let mut replayer = scene::replayer(opened.sources.clone(), RATE)?;
        let as_it_is = Rc::new(Losses::of(&scene, bank.clone(), &mut replayer)?);

        let emitted: HashSet<_> = scene.emitters().filter_map(|name| bank.find(name)).collect();
        let is_wanted = |sound: &SoundId| match chosen[..] {
            [] => as_it_is.counters(*sound).requested > 0 || emitted.contains(sound),
            _ => chosen.contains(sound),
        };
        let mut sounds: Vec<_> = (0..=u16::MAX).take(bank.sounds().len()).map(SoundId::new).filter(is_wanted).collect();
        sounds.sort_by_key(|&sound| Reverse(as_it_is.lost(sound)));
        let losers = &sounds[..sounds.partition_point(|&sound| as_it_is.lost(sound) > 0)];

        let report = Report { scene: &scene, bank: &bank, as_it_is: &as_it_is };
        report.write_summary(out, &sounds)?;
        report.write_idle_emitters(out, sounds.iter().copied().filter(|sound| emitted.contains(sound)))?;
        let mut adviser = Adviser {
            scene: &scene,
            bank: &bank,
            replayer,
            as_it_is: Rc::clone(&as_it_is),
            by_channels: <_>::default(),
        };
        let progress = terminal::progress("Trying changes", losers.len() as u64);
        for &sound in losers {
            progress.suspend(|| out.flush())?;
            report.write_sound(out, sound, &adviser.advise(sound)?)?;
            progress.inc(1);
        }
        Ok(ExitCode::SUCCESS)
    }
}
