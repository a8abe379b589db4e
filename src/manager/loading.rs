//! Definitions and samples.

use std::io::Cursor;
use std::sync::Arc;

use ts_sound_bank::sounds::{Bank, Dialect, SoundId};
use ts_sound_formats::decode::Sample;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{Diagnostic, IniFile, MAX_INI_BYTES, Severity};

use super::Manager;
use crate::samples::SampleSet;
use crate::trace::Call;

/// An image is copied to be decoded. No sample within its own limit needs a larger one.
const MAX_IMAGE_MIB: usize = 64;

type ReadIni<'a> = (&'a str, Vec<u8>);

impl Manager {
    /// Replaces the sound table with that of `files`, each laid over those before it. The diagnostics also go to the
    /// log. Live plays go on as they began, samples are read afresh, and on an error nothing has changed.
    pub fn load_ini(&mut self, files: &[IniFile]) -> Result<Vec<Diagnostic>> {
        self.load_ini_as(files, Dialect::OpenTs)
    }

    /// Like [`load_ini`](Self::load_ini), with the meanings of `dialect`.
    pub fn load_ini_as(&mut self, files: &[IniFile], dialect: Dialect) -> Result<Vec<Diagnostic>> {
        let diagnostics;
        (self.bank, diagnostics) = Bank::load_as(files, dialect)?;
        self.generation = self.generation.checked_add(1).unwrap_or(1);
        self.sources.rescan();
        self.cache.forget_files();
        self.engine.register_sounds(self.bank.sounds());
        for diagnostic in &diagnostics {
            (self.config.log)(diagnostic.severity, &diagnostic.to_string());
        }
        for (key, sound) in self.engine.rebind_emitters(&self.bank) {
            self.record(|_| Call::RemoveEmitter(key));
            self.warn_of_lost_emitter(key, &sound.name);
        }
        self.apply_channels(Call::Load);
        Ok(diagnostics)
    }

    /// Like [`load_ini`](Self::load_ini), with files that are found by name in the sources. They are read with the same
    /// meanings as the last, so a mounted game can be reloaded.
    pub fn load_ini_by_name(&mut self, names: &[&str]) -> Result<Vec<Diagnostic>> {
        self.sources.rescan();
        let inis = read_inis(&self.sources, names)?;
        match names.iter().find(|&name| inis.iter().all(|(found, _)| found != name)) {
            Some(missing) => Err(ErrorKind::NotFound.because("no source has this file").about(missing)),
            None => self.load_read_inis(&inis, self.bank.dialect()),
        }
    }

    pub(super) fn load_read_inis(&mut self, inis: &[ReadIni], dialect: Dialect) -> Result<Vec<Diagnostic>> {
        self.load_ini_as(&inis.iter().map(|(name, data)| IniFile::new(name, data)).collect::<Vec<_>>(), dialect)
    }

    /// Decodes the image of an audio file as the sample `name`, which has no extension. It comes before all files.
    pub fn add_sample(&mut self, name: &str, file: &[u8]) -> Result<()> {
        if name.is_empty() {
            return Err(ErrorKind::Argument.because("a sample needs a name"));
        }
        let sample = self.decode_image(name, file)?;
        self.cache.add(name, sample);
        Ok(())
    }

    /// Reads a sound's samples now, so that playing it reads no file. Tells whether any of them loads.
    pub fn preload(&mut self, sound: SoundId) -> Result<bool> {
        Ok(!self.kit(sound)?.loaded().is_empty())
    }

    /// Preloads the sounds in the order of their ids, until the cache is full. Counts those that it got to.
    pub fn preload_all(&mut self) -> usize {
        let mut kept = Vec::new();
        for id in (0..=u16::MAX).map(SoundId::new) {
            match self.kit(id) {
                Ok(kit) if !self.cache.is_over_budget() => kept.push(kit),
                _ => break,
            }
        }
        self.cache.trim();
        kept.len()
    }

    pub(super) fn kit(&mut self, id: SoundId) -> Result<Arc<SampleSet>> {
        let sound = self.bank.sound(id)?;
        let mut warn = |message: String| (self.config.log)(Severity::Warning, &message);
        let kit = self.cache.kit(id, sound, &self.sources, &mut warn);
        self.cache.trim();
        Ok(kit)
    }

    pub(super) fn decode_image(&mut self, name: &str, file: &[u8]) -> Result<Sample> {
        if file.len() > MAX_IMAGE_MIB << 20 {
            let cause = format!("{} bytes is far over the limit of 8 MiB for a decoded sample", file.len());
            return Err(ErrorKind::TooLarge.because(cause).about(name));
        }
        let (sample, warning) =
            Sample::decode(Box::new(Cursor::new(file.to_vec()))).map_err(|error| error.about(name))?;
        if let Some(warning) = warning {
            self.warn(&format!("{name}: {warning}"));
        }
        Ok(sample)
    }
}

/// Those of `names` that the sources have.
pub(super) fn read_inis<'a>(sources: &Sources, names: &[&'a str]) -> Result<Vec<ReadIni<'a>>> {
    let read = |&name| Ok(sources.read(name, MAX_INI_BYTES)?.map(|data| (name, data)));
    names.iter().map(read).filter_map(Result::transpose).collect()
}
