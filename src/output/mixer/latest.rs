//! Hands the latest value of several words from the game thread to the audio thread. Neither thread ever waits.

use crate::sync::AtomicU32;
use crate::sync::Ordering::{Acquire, Relaxed, Release};

/// A sequence lock for one writer and one reader.
pub(super) struct Latest<const N: usize> {
    /// Odd while the words are being written.
    version: AtomicU32,
    taken_version: AtomicU32,
    words: [AtomicU32; N],
}

impl<const N: usize> Latest<N> {
    pub(super) fn new() -> Self {
        let words = std::array::from_fn(|_| AtomicU32::new(0));
        Self { version: AtomicU32::new(0), taken_version: AtomicU32::new(0), words }
    }

    pub(super) fn put(&self, words: [u32; N]) {
        let version = self.version.load(Relaxed);
        self.version.store(version.wrapping_add(1), Relaxed);
        for (slot, word) in self.words.iter().zip(words) {
            slot.store(word, Release);
        }
        self.version.store(version.wrapping_add(2), Release);
    }

    /// Returns a value that has not been taken yet. A value that is being written is left for the next call.
    #[inline]
    pub(super) fn take(&self) -> Option<[u32; N]> {
        let version = self.version.load(Acquire);
        if version == self.taken_version.load(Relaxed) || version % 2 == 1 {
            return None;
        }
        let words = self.words.each_ref().map(|slot| slot.load(Acquire));
        (self.version.load(Relaxed) == version).then(|| {
            self.taken_version.store(version, Relaxed);
            words
        })
    }

    /// Forgets a value that was never taken. The reader must not be running.
    pub(super) fn clear(&self) {
        self.taken_version.store(self.version.load(Relaxed), Relaxed);
    }
}
