//! What the command needs, beyond the public calls, to do as a game did.

use std::any::Any;
use std::sync::Arc;

use ts_sound_bank::sounds::{Bank, SoundId};
use ts_sound_formats::decode::{Channels, Format, Sample};

use super::playing::unlisted;
use super::{Config, Manager, PlayError};
use crate::engine::{Emitter, Engine, MAX_EMITTERS, PlayId, PlayParams};
use crate::output::DryOutput;
use crate::samples::{Audio, Repeat, SampleSet};

impl Manager {
    /// A new manager that keeps this one's sources and samples. So `bank` must name the same samples as the last.
    pub(crate) fn start_over(&mut self, config: Config, bank: Bank, output: DryOutput) {
        let old = std::mem::replace(self, Self::new(config, Box::new(output)));
        (self.sources, self.cache, self.bank) = (old.sources, old.cache, bank);
        self.engine.register_sounds(self.bank.sounds());
        self.engine.set_channels(self.bank.channels());
        self.engine.keep_every_event();
    }

    pub(crate) fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    pub(crate) fn dry_output(&mut self) -> &mut DryOutput {
        (&mut *self.output as &mut dyn Any).downcast_mut().expect("a replay starts over with a dry output")
    }

    pub(crate) fn look(&mut self) {
        self.notice_ended_voices();
    }

    pub(crate) fn set_luck(&mut self, draws: u64) {
        self.engine.set_luck(self.config.seed, draws);
    }

    /// Stands in for audio that only the game had.
    pub(crate) fn play_silence(
        &mut self,
        name: &str,
        (length_ms, repeat): (u32, Repeat),
        priority: u8,
        params: PlayParams,
    ) -> Result<PlayId, PlayError> {
        // The longer it is, the lower its rate, so that hours of it take little memory.
        let rate = (10_000_000 / length_ms.max(1)).clamp(1, 1000);
        let frames = (u64::from(length_ms) * u64::from(rate)).div_ceil(1000).max(1);
        let sample = Sample { format: Format { rate, channels: Channels::Mono }, pcm: vec![0; frames as usize].into() };
        let sound = unlisted(name, priority, repeat);
        self.request(sound, None, Audio::Samples(Arc::new(SampleSet::new([Some(Arc::new(sample.into()))]))), params)
    }

    /// Adds an emitter that has had its attack, and stays silent for a time.
    pub(crate) fn add_waiting_emitter(&mut self, key: u64, sound: SoundId, params: PlayParams, wait_ms: u32) {
        if let Some(place) = params.place.filter(|_| self.engine.emitters().len() < MAX_EMITTERS) {
            let emitter = Emitter::new(sound, Arc::clone(&self.sounds()[sound.index()]), place, params);
            self.command(|engine, _| engine.add_waiting_emitter(key, emitter, wait_ms));
        }
    }
}
