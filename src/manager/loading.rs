//! Definitions and samples.

use ts_sound_bank::sounds::{Bank, Dialect, SoundId};
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{Diagnostic, IniFile, MAX_INI_BYTES};

use super::Manager;
use crate::driver::Call;

type ReadIni<'a> = (&'a str, Vec<u8>);

impl Manager {
    /// Replaces the sound table with that of `files`, each laid over those before it. The diagnostics also go to the
    /// log. Live plays go on as they began, samples are read afresh, and on an error nothing has changed.
    pub fn load_ini(&mut self, files: &[IniFile]) -> Result<Vec<Diagnostic>> {
        self.load_ini_as(files, Dialect::OpenTs)
    }

    /// Like [`load_ini`](Self::load_ini), with the meanings of `dialect`.
    pub fn load_ini_as(&mut self, files: &[IniFile], dialect: Dialect) -> Result<Vec<Diagnostic>> {
        let (bank, diagnostics) = Bank::load_as(files, dialect)?;
        self.log_diagnostics(&diagnostics);
        self.set_bank(bank);
        Ok(diagnostics)
    }

    fn set_bank(&mut self, bank: Bank) {
        self.generation = self.generation.checked_add(1).unwrap_or(1);
        self.driver.set_sources(self.rescanned_sources(), |_, _| true);
        for (key, sound) in self.driver.set_bank(bank) {
            self.remove_emitter(key);
            self.warn_of_lost_emitter(key, &sound.name);
        }
        self.tell(Call::Load);
    }

    /// Like [`load_ini`](Self::load_ini), with files that are found by name in the sources. They are read with the same
    /// meanings as the last, so a mounted game can be reloaded.
    pub fn load_ini_by_name(&mut self, names: &[&str]) -> Result<Vec<Diagnostic>> {
        self.load_read_inis(&self.read_all(names)?, self.driver.bank().dialect())
    }

    pub(super) fn log_diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| self.driver.log(diagnostic.severity, &diagnostic.to_string()));
    }

    /// Fails if one of `names` is missing.
    pub(super) fn read_all<'a>(&self, names: &[&'a str]) -> Result<Vec<ReadIni<'a>>> {
        let inis = read_inis(&self.rescanned_sources(), names)?;
        match names.iter().find(|&name| inis.iter().all(|(found, _)| found != name)) {
            Some(missing) => Err(ErrorKind::NotFound.because("no source has this file").about(missing)),
            None => Ok(inis),
        }
    }

    pub(super) fn load_read_inis(&mut self, inis: &[ReadIni], dialect: Dialect) -> Result<Vec<Diagnostic>> {
        self.load_ini_as(&as_files(inis), dialect)
    }

    /// Decodes the image of an audio file as the sample `name`, which has no extension. It comes before all files.
    pub fn add_sample(&mut self, name: &str, file: &[u8]) -> Result<()> {
        if name.is_empty() {
            return Err(ErrorKind::Argument.because("a sample needs a name"));
        }
        self.driver.add_sample(name, file)
    }

    /// Reads a sound's samples now, so that playing it reads no file. Tells whether any of them loads.
    pub fn preload(&mut self, sound: SoundId) -> Result<bool> {
        Ok(!self.driver.preload(sound)?.loaded().is_empty())
    }

    /// Preloads the sounds in the order of their ids, until the cache is full. Counts those that it got to.
    pub fn preload_all(&mut self) -> usize {
        self.driver.preload_all()
    }

    fn rescanned_sources(&self) -> Sources {
        let mut sources = self.sources().clone();
        sources.rescan();
        sources
    }
}

pub(super) fn as_files<'a>(inis: &'a [ReadIni]) -> Vec<IniFile<'a>> {
    inis.iter().map(|(name, data)| IniFile::new(name, data)).collect()
}

/// Those of `names` that the sources have.
pub(super) fn read_inis<'a>(sources: &Sources, names: &[&'a str]) -> Result<Vec<ReadIni<'a>>> {
    let read = |&name| Ok(sources.read(name, MAX_INI_BYTES)?.map(|data| (name, data)));
    names.iter().map(read).filter_map(Result::transpose).collect()
}
