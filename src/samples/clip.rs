use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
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
    has_failed: AtomicBool,
    /// The cache's count of bytes, in which this clip stays for as long as anything holds it.
    counted_in: Option<Arc<AtomicUsize>>,
}

impl Clip {
    /// The frames from the start that are decoded by now, interleaved. There may be none.
    pub(crate) fn pcm(&self) -> &[i16] {
        self.parts.iter().rev().find_map(OnceLock::get).map_or(&self.prefetch, |part| part)
    }

    /// One of `frames` frames, of which only `prefetch` is there yet.
    pub(crate) fn pending(format: Format, frames: u64, prefetch: Arc<[i16]>) -> Self {
        Self {
            format,
            frames,
            prefetch,
            parts: Default::default(),
            has_failed: AtomicBool::new(false),
            counted_in: None,
        }
    }

    /// Lets voices hear more of it. Only the first such part is kept.
    pub(crate) fn publish_start(&self, pcm: &[i16]) {
        self.parts[0].get_or_init(|| pcm.into());
    }

    /// Lets voices hear all of it.
    pub(crate) fn publish_whole(&self, pcm: Box<[i16]>) {
        self.parts[1].get_or_init(|| pcm);
    }

    /// The rest of it will never come.
    pub(super) fn note_failure(&self) {
        self.has_failed.store(true, Relaxed);
    }

    pub(super) fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    /// How many 16-bit values the whole has.
    pub(super) fn len(&self) -> usize {
        self.frames as usize * self.format.channels.count()
    }

    pub(super) fn bytes(&self) -> usize {
        self.len() * size_of::<i16>()
    }

    pub(super) fn counted_in(mut self, bytes: &Arc<AtomicUsize>) -> Self {
        bytes.fetch_add(self.bytes(), Relaxed);
        self.counted_in = Some(Arc::clone(bytes));
        self
    }
}

impl From<Sample> for Clip {
    fn from(Sample { format, pcm }: Sample) -> Self {
        let clip = Self::pending(format, (pcm.len() / format.channels.count()) as u64, Arc::default());
        clip.publish_whole(pcm);
        clip
    }
}

impl Drop for Clip {
    fn drop(&mut self) {
        if let Some(bytes) = &self.counted_in {
            bytes.fetch_sub(self.bytes(), Relaxed);
        }
    }
}
