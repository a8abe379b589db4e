use std::sync::{Arc, OnceLock};

use ts_sound_formats::decode::{Format, Sample};

/// A sample as voices play it. Its length is fixed from the start, but a worker may still be decoding it.
pub(crate) struct Clip {
    pub(crate) format: Format,
    /// Never 0.
    pub(crate) frames: u64,
    prefetch: Arc<[i16]>,
    /// Ever longer parts from the start on. A voice may be reading an earlier one, so none is dropped.
    parts: [OnceLock<Box<[i16]>>; 2],
}

impl Clip {
    /// The frames from the start that are decoded by now, interleaved. There may be none.
    pub(crate) fn pcm(&self) -> &[i16] {
        self.parts.iter().rev().find_map(OnceLock::get).map_or(&self.prefetch, |part| part)
    }

    /// One of `frames` frames, of which only `prefetch` is there yet.
    pub(crate) fn pending(format: Format, frames: u64, prefetch: Arc<[i16]>) -> Self {
        Self { format, frames, prefetch, parts: Default::default() }
    }

    /// Lets voices hear more of it. Only the first such part is kept.
    pub(crate) fn publish_start(&self, pcm: &[i16]) {
        self.parts[0].get_or_init(|| pcm.into());
    }

    /// Lets voices hear all of it.
    pub(crate) fn publish_whole(&self, pcm: Box<[i16]>) {
        self.parts[1].get_or_init(|| pcm);
    }
}

impl From<Sample> for Clip {
    fn from(Sample { format, pcm }: Sample) -> Self {
        let clip = Self::pending(format, (pcm.len() / format.channels.count()) as u64, Arc::default());
        clip.publish_whole(pcm);
        clip
    }
}
