//! The engine's access to the samples and the output.

use ts_sound_bank::sounds::{Sound, SoundId};
use ts_sound_formats::error::Error;
use ts_sound_formats::ini::Severity;

use super::config::Log;
use crate::engine::Resources;
use crate::output::Output;
use crate::samples::{Audio, Cache, SampleMask};

pub(crate) struct Backend {
    pub(crate) cache: Cache,
    pub(crate) output: Box<dyn Output>,
    pub(super) log: Log,
    /// Why the last voice could not be reserved.
    pub(super) no_buffer: Option<Error>,
}

pub(super) fn warner(log: &mut Log) -> impl FnMut(String) {
    |message| log(Severity::Warning, &message)
}

impl Backend {
    pub(super) fn refill(&mut self) {
        self.output.refill().into_iter().for_each(warner(&mut self.log));
    }
}

impl Resources for Backend {
    #[inline(always)]
    fn loads(&mut self, id: SoundId, sound: &Sound, index: u8) -> bool {
        self.cache.loads(id, sound, index, &mut warner(&mut self.log))
    }

    #[inline(always)]
    fn fetch(&mut self, id: SoundId, sound: &Sound, wanted: SampleMask) -> Result<Audio, u8> {
        self.cache.fetch(id, sound, wanted, &mut warner(&mut self.log)).map(Audio::Samples)
    }

    fn reserve_voice(&mut self) -> bool {
        self.output.reserve().map_err(|error| self.no_buffer = Some(error)).is_ok()
    }
}
