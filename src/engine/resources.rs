use ts_sound_bank::sounds::{Sound, SoundId};

use crate::samples::{Audio, SampleMask};

/// What a play needs from outside the engine. Each is asked for as late as the rules allow, since each may be slow.
pub(crate) trait Resources {
    /// Whether the sample at `index` of a sound can be played. `id` may be from an earlier table.
    fn loads(&mut self, id: SoundId, sound: &Sound, index: u8) -> bool;

    /// Audio with all of the `wanted` samples, or else one of them that does not load after all.
    fn fetch(&mut self, id: SoundId, sound: &Sound, wanted: SampleMask) -> Result<Audio, u8>;

    /// Makes sure that the output can start one more voice. Only a host's buffers can run out.
    fn reserve_voice(&mut self) -> bool;
}
