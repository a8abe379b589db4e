//! Loads the definitions of sounds.

use std::borrow::Cow;

use ts_sound_bank::sounds::{Bank, Dialect, Sound, SoundId};
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{self, Diagnostic, IniFile};
use ts_sound_formats::layout::{List, Text};

use super::Manager;
use super::call::Call;

impl Manager {
    /// Replaces the sound table with the one in `files`. Later files override earlier ones. Keys are interpreted as in
    /// the mounted game, or as in OpenTS if no game is mounted. Included files are found in the sources.
    ///
    /// The diagnostics also go to the log. Live plays keep their old definitions, and samples are reloaded. On error,
    /// nothing changes.
    pub fn load_ini(&mut self, files: &[IniFile]) -> Result<Vec<Diagnostic>> {
        let sources = self.rescanned_sources();
        self.load_sounds(&list_of_files(&sources, files)?, sources)
    }

    /// Like [`load_ini`](Self::load_ini), with files that are found by name in the sources.
    pub fn load_ini_by_name(&mut self, names: &[&str]) -> Result<Vec<Diagnostic>> {
        let sources = self.rescanned_sources();
        self.load_sounds(&list_by_names(&sources, names)?, sources)
    }

    /// Converts a name that a game has read from its own copy of an INI file, and that may be in a Windows code page, to
    /// the text that the loaded lists have for it.
    pub fn decode_name<'a>(&self, name: &'a [u8]) -> Cow<'a, str> {
        let readings = || self.sources().code_pages().decode(name);
        // Some names in a double-byte code page are valid UTF-8 too.
        let is_listed = |text: &Cow<str>| {
            text.is_ascii()
                || self.find(text).is_some()
                || self.find_line(text).is_some()
                || self.themes().find(text).is_some()
        };
        readings().find(is_listed).or_else(|| readings().next()).unwrap_or_else(|| ini::text(name))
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

    /// Takes the sounds of `list`, and the `sources` that it was read from.
    pub(super) fn load_sounds(&mut self, list: &List, mut sources: Sources) -> Result<Vec<Diagnostic>> {
        let (bank, diagnostics) = list.load(|files| Bank::load_as(files, Dialect::of(&sources)))?;
        self.log_diagnostics(&diagnostics);
        sources.adopt_code_pages(list);
        self.backend.cache.set_sources(sources, &[], &[]);
        self.set_bank(bank);
        Ok(diagnostics)
    }

    fn set_bank(&mut self, bank: Bank) {
        self.generation = self.generation.checked_add(1).unwrap_or(1);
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

    pub(super) fn log_diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| self.log(diagnostic.severity, &diagnostic.to_string()));
    }

    pub(super) fn rescanned_sources(&self) -> Sources {
        let mut sources = self.sources().clone();
        sources.rescan();
        sources
    }
}

pub(super) fn list_of_files(sources: &Sources, files: &[IniFile]) -> Result<List> {
    let texts = files.iter().map(|file| Text::new(file.name(), file.data()));
    sources.join_list(texts.collect::<Result<Vec<_>>>()?)
}

/// Fails if one of `names` is missing.
pub(super) fn list_by_names(sources: &Sources, names: &[&str]) -> Result<List> {
    let missing = |name| ErrorKind::NotFound.because("no source has this file").about(name);
    let texts = names.iter().map(|name| sources.find_ini(name)?.ok_or_else(|| missing(name)));
    sources.join_list(texts.collect::<Result<Vec<_>>>()?)
}
