//! Where scenes are replayed.

use std::sync::Arc;

use ts_sound_bank::sounds::Bank;
use ts_sound_bank::sounds::SoundId;
use ts_sound_formats::error::Result;
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::Severity;

use super::player::{Player, Shroud};
use super::replay::{Listener, Replay};
use super::{Divergence, Scene};
use crate::engine::{Counters, Event};
use crate::manager::{Config, Manager};
use crate::output::{DryOutput, MixerOutput};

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
        let (mut manager, _) = Manager::with_mixer(Config::default().sample_rate(rate))?;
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
        let hidden = Shroud::default();
        let shroud = Arc::clone(&hidden);
        let config = Config::default()
            .sample_rate(self.rate)
            .seed(scene.seed)
            .log(self.log)
            .is_revealed(move |cell| !hidden.lock().contains(&cell));
        self.manager.start_over(config, bank, DryOutput::new(self.rate, output));
        let player = Player::new(&mut self.manager, scene.kind, shroud, listener.is_some());
        let listener = mixer.zip(listener.map(|listener| listener as _));
        let (end_ms, divergence) = Replay::new(player, scene, self.rate, on_event, listener).run()?;
        let counters = (0..=u16::MAX).map_while(|id| self.manager.counters(SoundId::new(id)).ok()).collect();
        Ok(Replayed { end_ms, counters, divergence })
    }
}
