//! Samples from memory, and loading samples before they are played.

use std::sync::Arc;

use ts_sound_bank::sounds::SoundId;
use ts_sound_formats::error::{ErrorKind, Result};

use super::Manager;
use super::backend::warner;
use crate::samples::{Clip, SampleSet};

/// What events call an audio file that is played from memory.
pub(super) const IMAGE_NAME: &str = "(file image)";

/// An image is copied to be decoded. No sample within the limit of 8 MiB needs a larger file.
const MAX_IMAGE_MIB: usize = 64;

impl Manager {
    /// Decodes an audio file from memory as the sample `name`, which has no extension. It overrides any file of that name.
    pub fn add_sample(&mut self, name: &str, file: &[u8]) -> Result<()> {
        if name.is_empty() {
            return Err(ErrorKind::Argument.because("a sample needs a name"));
        }
        check_image_size(name, file)?;
        self.backend.cache.add(name, file, &mut warner(&mut self.backend.log))
    }

    /// Decodes a sound's samples now, so that playing it reads no file. Returns whether any of them loads.
    pub fn preload(&mut self, sound: SoundId) -> Result<bool> {
        Ok(!self.preloaded(sound)?.is_empty())
    }

    /// Preloads the sounds in the order of their ids, until the cache is full. Returns how many fitted.
    pub fn preload_all(&mut self) -> usize {
        // Holding the earlier sounds keeps the later ones from evicting them.
        let mut held = Vec::new();
        for id in self.bank.ids() {
            match self.preloaded(id) {
                Ok(clips) if !self.backend.cache.is_over_budget() => held.push(clips),
                _ => break,
            }
        }
        self.backend.cache.trim();
        held.len()
    }

    pub(super) fn image(&mut self, file: &[u8]) -> Result<SampleSet> {
        check_image_size(IMAGE_NAME, file)?;
        self.backend.cache.image(IMAGE_NAME, file, &mut warner(&mut self.backend.log)).map(SampleSet::One)
    }

    fn preloaded(&mut self, id: SoundId) -> Result<Vec<Arc<Clip>>> {
        Ok(self.backend.cache.preload(id, self.bank.sound(id)?, &mut warner(&mut self.backend.log)))
    }
}

fn check_image_size(name: &str, file: &[u8]) -> Result<()> {
    if file.len() <= MAX_IMAGE_MIB << 20 {
        return Ok(());
    }
    let cause = format!("{} bytes is far over the limit of 8 MiB for a decoded sample", file.len());
    Err(ErrorKind::TooLarge.because(cause).about(name))
}
