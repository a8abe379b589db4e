//! `ts-sound why`: which sounds were not heard in a scene, and what would change that.

mod advice;
mod losses;
mod plan;
mod report;
mod silence;
mod speech_and_music;
mod trials;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use rayon::prelude::*;
use ts_sound::SoundId;

use super::inputs::Inputs;
use super::scene;
use super::{Outcome, terminal};
use advice::Adviser;
use losses::Losses;
use plan::Plan;
use report::Report;
use speech_and_music::SpeechAndMusic;
use trials::{RATE, Trials};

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

    /// Report only on this sound, line or theme, and search thoroughly for it; may be repeated
    #[arg(long = "sound", value_name = "SOUND")]
    sounds: Vec<String>,

    /// Search for every sound's least changes even in a long scene, which can take minutes
    #[arg(long)]
    thorough: bool,
}

impl Why {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let only_sound = self.sounds.first().filter(|_| self.sounds.len() == 1);
        let opened = self.inputs.open_to_play(only_sound.map(String::as_str))?.warned();
        let bank = opened.bank()?;
        let scene = scene::open(&self.scene, &opened, &bank)?;
        let mut replayer = scene::replayer(opened.sources.clone(), RATE)?;
        let mut speech_and_music = SpeechAndMusic::default();
        if scene.has_speech_or_music() {
            replayer.replay(&scene, bank.clone(), |event| speech_and_music.note(event))?;
        }
        let named_sounds = self.sounds.iter().filter(|name| bank.find(name).is_some() || !speech_and_music.has(name));
        let chosen = named_sounds.map(|name| bank.lookup(name)).collect::<Result<Vec<_>, _>>()?;
        let as_it_is = Arc::new(Losses::of(&scene, bank.clone(), &mut replayer)?);

        let emitted: HashSet<_> = scene.emitters().collect();
        let is_wanted = |sound: &SoundId| match self.sounds[..] {
            [] => as_it_is.counters(*sound).requested > 0 || emitted.contains(sound),
            _ => chosen.contains(sound),
        };
        let mut sounds: Vec<_> = bank.ids().filter(is_wanted).collect();
        sounds.sort_by_key(|&sound| Reverse(as_it_is.lost(sound)));
        let losers = &sounds[..sounds.partition_point(|&sound| as_it_is.lost(sound) > 0)];

        let report = Report { scene: &scene, bank: &bank, as_it_is: &as_it_is };
        report.write_summary(out, &sounds)?;
        let is_idle = |sound: &SoundId| emitted.contains(sound) && as_it_is.counters(*sound).requested == 0;
        let idle: Vec<_> = sounds.iter().copied().filter(is_idle).collect();
        let reasons = silence::of_emitters(&idle, &scene, &bank, &mut replayer)?;
        for sound in idle {
            report.write_idle_emitter(out, sound, reasons.get(&sound).copied())?;
        }
        speech_and_music.write(out, &self.sounds)?;
        out.flush()?;

        let is_thorough = self.thorough || !chosen.is_empty();
        let plan = if is_thorough { Plan::thorough(losers) } else { Plan::within_budget(&as_it_is, losers) };
        let trials = Trials::new(&scene, &bank, &opened.sources, replayer);
        let adviser = Adviser { bank: &bank, as_it_is: &as_it_is, trials };
        let progress = terminal::progress("Trying changes", plan.sounds as u64);
        let advice = losers[..plan.sounds].par_iter().with_max_len(1).map(|&sound| adviser.advise(sound, plan.effort));
        let advice = advice.inspect(|_| progress.inc(1)).collect::<Result<Vec<_>, _>>()?;
        drop(progress);
        for (at, &sound) in losers.iter().enumerate() {
            report.write_sound(out, sound, advice.get(at).map(Vec::as_slice))?;
        }
        report::write_plan(out, &plan, losers.len())?;
        Ok(ExitCode::SUCCESS)
    }
}
