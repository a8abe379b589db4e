//! The table, the sources and the samples. A trace holds none of these: a replay is given its own.

use std::io::Cursor;
use std::sync::Arc;

use ts_sound_bank::sounds::{Bank, Sound, SoundId};
use ts_sound_formats::decode::Sample;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::{SourceId, Sources};

use super::Driver;
use super::backend::{Backend, warner};
use crate::samples::{Decoding, SampleMask, SampleSet};

/// An image is copied to be decoded. No sample within its own limit needs a larger one.
const MAX_IMAGE_MIB: usize = 64;

impl Driver {
    /// Takes a new table, whose samples are read afresh. Gives the emitters whose sounds it lacks, to be removed.
    pub(crate) fn set_bank(&mut self, bank: Bank) -> Vec<(u64, Arc<Sound>)> {
        self.backend.cache.set_sounds(bank.sounds());
        self.engine.register_sounds(bank.sounds());
        self.bank = bank;
        self.engine.rebind_emitters(&self.bank)
    }

    pub(crate) fn sources(&self) -> &Sources {
        self.backend.cache.sources()
    }

    /// Takes new sources. Misses are forgotten, and the samples for which `is_outdated` holds, given name and source.
    pub(crate) fn set_sources(&mut self, sources: Sources, is_outdated: impl Fn(&str, SourceId) -> bool) {
        self.backend.cache.set_sources(sources, is_outdated);
        self.files.forget();
    }

    /// On return the worker reads from none of the `removed` sources.
    pub(crate) fn finish_loads(&mut self, removed: &[SourceId]) {
        self.backend.cache.loader_if_any().into_iter().for_each(|loader| loader.finish_loads(removed));
    }

    pub(crate) fn add_sample(&mut self, name: &str, file: &[u8]) -> Result<()> {
        let sample = self.decode_image(name, file)?;
        self.backend.cache.add(name, sample);
        self.files.forget();
        Ok(())
    }

    pub(crate) fn image(&mut self, file: &[u8]) -> Result<Arc<SampleSet>> {
        match self.images.find(file) {
            Some(samples) => Ok(samples),
            None => self.decode_image("(file image)", file).map(|sample| self.images.keep(file, sample)),
        }
    }

    /// Decodes all of a sound's samples that load, on this thread. They stay while the answer is held.
    pub(crate) fn preload(&mut self, id: SoundId) -> Result<Arc<SampleSet>> {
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
    pub(crate) fn preload_all(&mut self) -> usize {
        let mut kept = Vec::new();
        for id in (0..=u16::MAX).map(SoundId::new) {
            match self.preload(id) {
                Ok(samples) if !self.backend.cache.is_over_budget() => kept.push(samples),
                _ => break,
            }
        }
        self.backend.cache.trim();
        kept.len()
    }

    pub(crate) fn cache_bytes(&self) -> usize {
        self.backend.cache.bytes()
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
