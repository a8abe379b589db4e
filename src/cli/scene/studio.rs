//! Where scenes are replayed.

use std::sync::Arc;

use super::player::{Player, Shroud};
use super::replay::{Listener, Replay};
use super::{Departure, Scene};
use crate::bank::Bank;
use crate::cli::{Outcome, terminal};
use crate::files::Sources;
use crate::output::{DryOutput, MixerOutput};
use crate::{Config, Counters, Event, Manager, SoundId};

/// Replays scenes, and keeps the samples that it has read from one to the next.
pub struct Studio {
    manager: Manager,
    rate: u32,
}

pub struct Replayed {
    pub end_ms: u32,
    /// By sound id.
    pub counters: Vec<Counters>,
    pub departure: Option<Departure>,
}

impl Studio {
    pub fn new(sources: Sources, rate: u32) -> Outcome<Self> {
        let (mut manager, _) = Manager::with_mixer(Config::default().sample_rate(rate))?;
        manager.set_sources(sources);
        Ok(Self { manager, rate })
    }

    /// Makes the decisions, and no sound.
    pub fn replay(&mut self, scene: &Scene, bank: Bank, mut on_event: impl FnMut(&Event)) -> Outcome<Replayed> {
        self.run(scene, bank, &mut on_event, None)
    }

    /// Makes the same decisions, and their sound.
    pub fn record(&mut self, scene: &Scene, bank: Bank, listener: Listener) -> Outcome<Replayed> {
        self.run(scene, bank, &mut |_| {}, Some(listener))
    }

    fn run(
        &mut self,
        scene: &Scene,
        bank: Bank,
        on_event: &mut dyn FnMut(&Event),
        listener: Option<Listener>,
    ) -> Outcome<Replayed> {
        let (output, mixer) = listener.is_some().then(|| MixerOutput::new(self.rate)).unzip();
        let hidden = Shroud::default();
        let shroud = Arc::clone(&hidden);
        let config = Config::default()
            .sample_rate(self.rate)
            .seed(scene.seed)
            .log(|severity, message| terminal::complain(severity, message))
            .is_revealed(move |cell| !hidden.lock().contains(&cell));
        self.manager.start_over(config, bank, DryOutput::new(self.rate, output));
        let player = Player::new(&mut self.manager, scene.kind, shroud, listener.is_some());
        let listener = mixer.zip(listener.map(|listener| listener as _));
        let (end_ms, departure) = Replay::new(player, scene, self.rate, on_event, listener).run()?;
        let counters = (0..=u16::MAX).map_while(|id| self.manager.counters(SoundId::new(id)).ok()).collect();
        Ok(Replayed { end_ms, counters, departure })
    }
}
