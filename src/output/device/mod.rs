//! Output to the system's default sound device: the built-in mixer, with a thread that keeps a stream open for it.

mod converter;
mod stream;
mod supervisor;
#[cfg(windows)]
mod windows;

use ts_sound_formats::error::Result;

use super::{MixerOutput, Output, Rates};
use crate::engine::{Ending, VoiceCommand, VoiceId, VoiceProgress};
use supervisor::Supervisor;

pub(crate) struct DeviceOutput {
    /// Dropped first, so that its voices ramp down while the stream is still open.
    mixer: MixerOutput,
    supervisor: Supervisor,
}

impl DeviceOutput {
    /// Also returns the mixer's sample rate.
    pub(crate) fn open(rates: Rates) -> Result<(Self, u32)> {
        let (supervisor, (mixer, rate)) = Supervisor::start(rates)?;
        Ok((Self { mixer, supervisor }, rate))
    }
}

impl Output for DeviceOutput {
    fn apply(&mut self, voice: VoiceId, command: VoiceCommand) {
        self.mixer.apply(voice, command);
    }

    fn find_ended(&mut self, report: &mut dyn FnMut(VoiceId, Ending)) {
        self.mixer.find_ended(report);
    }

    fn progress(&mut self, voice: VoiceId) -> VoiceProgress {
        self.mixer.progress(voice)
    }

    fn refill(&mut self) -> Option<String> {
        self.supervisor.status().warning.take()
    }

    fn device_name(&self) -> Option<String> {
        self.supervisor.status().device_name.clone()
    }
}
