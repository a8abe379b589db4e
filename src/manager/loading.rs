//! Loading the definitions of sounds.

use ts_sound_bank::sounds::{Bank, Dialect, Sound, SoundId};
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{Diagnostic, IniFile, MAX_INI_BYTES};

use super::Manager;
use super::call::Call;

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

    /// Adds a sound to the table, for a host that reads its sound list itself. A sound of the same name is replaced, and
    /// keeps its id. Numbers are clamped as in SOUND.INI. Live plays keep the definition that they began with.
    pub fn define_sound(&mut self, sound: Sound) -> Result<SoundId> {
        let id = self.bank.define(sound)?;
        let sound = self.bank.sound(id)?;
        self.backend.cache.set_sound(id, sound);
        self.engine.register_sound(id, sound);
        Ok(id)
    }

    fn set_bank(&mut self, bank: Bank) {
        self.generation = self.generation.checked_add(1).unwrap_or(1);
        self.use_sources(self.rescanned_sources(), |_, _| true);
        self.backend.cache.set_sounds(bank.sounds());
        self.engine.register_sounds(bank.sounds());
        self.bank = bank;
        for (key, sound) in self.engine.rebind_emitters(&self.bank) {
            self.remove_emitter(key);
            self.warn_of_lost_emitter(key, &sound.name);
        }
        // The new table may have another `Channels=`.
        self.tell(Call::Channels(self.channels));
    }

    /// Like [`load_ini`](Self::load_ini), with files that are found by name in the sources. They are read with the same
    /// meanings as the last, so a mounted game can be reloaded.
    pub fn load_ini_by_name(&mut self, names: &[&str]) -> Result<Vec<Diagnostic>> {
        self.load_read_inis(&self.read_all(names)?, self.bank.dialect())
    }

    pub(super) fn log_diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| self.log(diagnostic.severity, &diagnostic.to_string()));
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
