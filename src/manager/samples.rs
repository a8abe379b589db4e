//! Samples from memory, and loading samples before they are played.

use std::io::Cursor;
use std::sync::Arc;

use ts_sound_bank::sounds::SoundId;
use ts_sound_formats::decode::Sample;
use ts_sound_formats::error::{ErrorKind, Result};

use super::Manager;
use super::backend::{Backend, warner};
use crate::samples::{Decoding, SampleMask, SampleSet};

/// What events call an audio file that is played from memory.
pub(super) const IMAGE_NAME: &str = "(file image)";

/// An image is copied to be decoded. No sample within its own limit needs a larger one.
const MAX_IMAGE_MIB: usize = 64;

impl Manager {
    /// Decodes an audio file from memory as the sample `name`, which has no extension. It overrides any file of that name.
    pub fn add_sample(&mut self, name: &str, file: &[u8]) -> Result<()> {
        if name.is_empty() {
            return Err(ErrorKind::Argument.because("a sample needs a name"));
        }
        let sample = self.decode_image(name, file)?;
        self.backend.cache.add(name, sample);
        self.files.forget();
        Ok(())
    }

    pub(super) fn image(&mut self, file: &[u8]) -> Result<Arc<SampleSet>> {
        match self.images.find(file) {
            Some(samples) => Ok(samples),
            None => self.decode_image(IMAGE_NAME, file).map(|sample| self.images.keep(file, sample)),
        }
    }

    /// Reads a sound's samples now, so that playing it reads no file. Returns whether any of them loads.
    pub fn preload(&mut self, sound: SoundId) -> Result<bool> {
        Ok(!self.decode_all(sound)?.loaded().is_empty())
    }

    /// Decodes all of a sound's samples that load, on this thread. They stay while the answer is held.
    fn decode_all(&mut self, id: SoundId) -> Result<Arc<SampleSet>> {
        let (sound, Backend { cache, log, .. }) = (self.bank.sound(id)?, &mut self.backend);
        let mut wanted = SampleMask::of(0..sound.samples.len(), |_| true);
        loop {
            match cache.fetch(id, sound, wanted, Decoding::Now, &mut warner(log)) {
                Ok(samples) => return Ok(samples),
                Err(index) => wanted = wanted.without(index),
            }
        }
    }

    /// Preloads the sounds in the order of their ids, until the cache is full. Counts those that it got to.
    pub fn preload_all(&mut self) -> usize {
        let mut kept = Vec::new();
        for id in (0..=u16::MAX).map(SoundId::new) {
            match self.decode_all(id) {
                Ok(samples) if !self.backend.cache.is_over_budget() => kept.push(samples),
                _ => break,
            }
        }
        self.backend.cache.trim();
        kept.len()
    }

    fn decode_image(&mut self, name: &str, file: &[u8]) -> Result<Sample> {
        if file.len() > MAX_IMAGE_MIB << 20 {
            let cause = format!("{} bytes is far over the limit of 8 MiB for a decoded sample", file.len());
            return Err(ErrorKind::TooLarge.because(cause).about(name));
        }
        let (sample, warning) =
            Sample::decode(Box::new(Cursor::new(file.to_vec()))).map_err(|error| error.about(name))?;
        warning.into_iter().for_each(|warning| self.warn(&format!("{name}: {warning}")));
        Ok(sample)
    }
}
