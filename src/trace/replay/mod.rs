//! Replaying a scene, through the same manager as a game.

mod run;
mod script;

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;
pub use run::{Divergence, LINGER_MS, Listener};
use ts_sound_bank::sounds::Bank;
use ts_sound_formats::error::Result;
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::Severity;

use super::journal::Journal;
use super::scene::Scene;
use crate::engine::{Counters, Event};
use crate::manager::{Config, Manager};
use crate::output::{DryOutput, MixerOutput};
use run::{Run, Setup};

const CACHE_BYTES: usize = 512 << 20;

/// Replays scenes, and keeps the samples that it has read from one to the next.
pub struct Replayer {
    manager: Manager,
    rate: u32,
    log: fn(Severity, &str),
}

/// How a replay came out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replayed {
    /// The time at its end.
    pub end_ms: u32,
    /// By sound id.
    pub counters: Vec<Counters>,
    /// Where it first left the course of the game that was traced.
    pub divergence: Option<Divergence>,
}

impl Replayer {
    /// One that reads samples from `sources`, ends voices by a clock of `rate` Hz, and tells `log` about files.
    pub fn new(sources: Sources, rate: u32, log: fn(Severity, &str)) -> Result<Self> {
        // A recording that had to decode its samples again would be slow, and no game needs the memory.
        let config = Config::default().sample_rate(rate).cache_bytes(CACHE_BYTES);
        config.check()?;
        let mut manager = Manager::new(config, Box::new(DryOutput::new(rate, None)), None);
        manager.set_sources(sources);
        Ok(Self { manager, rate, log })
    }

    /// Makes the decisions, and no sound.
    pub fn replay(&mut self, scene: &Scene, bank: Bank, mut on_event: impl FnMut(&Event)) -> Result<Replayed> {
        self.run(scene, bank, &mut on_event, None)
    }

    /// Makes the same decisions, and their sound.
    pub fn record(&mut self, scene: &Scene, bank: Bank, listener: Listener) -> Result<Replayed> {
        self.run(scene, bank, &mut |_| {}, Some(listener))
    }

    fn run(
        &mut self,
        scene: &Scene,
        bank: Bank,
        on_event: &mut dyn FnMut(&Event),
        listener: Option<Listener>,
    ) -> Result<Replayed> {
        let (output, mixer) = listener.is_some().then(|| MixerOutput::new(self.rate)).unzip();
        let hidden = Arc::new(Mutex::new(HashSet::new()));
        let shroud = Arc::clone(&hidden);
        let config = Config::default().sample_rate(self.rate).log(self.log);
        let mut config = config.is_revealed(move |cell| !shroud.lock().contains(&cell));
        // In a scene, 0 is a seed like any other.
        config.seed = Some(scene.seed);
        let (rate, sounds) = (self.rate, bank.ids());

        // Each replay has a new manager, which takes over the sources and the decoded samples of the last one.
        let manager = &mut self.manager;
        let old = std::mem::replace(manager, Manager::new(config, Box::new(DryOutput::new(rate, output)), None));
        manager.backend.cache = old.backend.cache;
        manager.backend.cache.set_replay(bank.sounds(), listener.is_some());
        manager.engine.register_sounds(bank.sounds());
        manager.engine.set_channels(bank.channels());
        manager.engine.set_spreads_retries(false);
        manager.bank = bank;
        Journal::keep(manager, true);

        let listener = mixer.zip(listener.map(|listener| listener as _));
        let (end_ms, divergence) = Run::new(Setup { manager, scene, rate, hidden, on_event, listener }).run()?;
        let counters = sounds.map(|sound| self.manager.engine.counters(sound)).collect();
        Ok(Replayed { end_ms, counters, divergence })
    }
}
