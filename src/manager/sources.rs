//! Where files come from.

use std::path::Path;
use std::sync::Arc;

use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::{FileLayer, SourceId, Sources};
use ts_sound_formats::ini::Diagnostic;

use super::Manager;

/// Folders and file layers are searched before archives. Otherwise, sources are searched in the order they were added.
/// Changing the sources clears all cached failed lookups, and evicts the decoded samples that the change may override
/// or remove.
impl Manager {
    /// Where files are looked for.
    pub fn sources(&self) -> &Sources {
        self.backend.cache.sources()
    }

    /// Replaces all current sources with `sources`.
    pub fn set_sources(&mut self, sources: Sources) {
        let replaced: Vec<_> = self.sources().iter().map(|source| source.id).collect();
        let added: Vec<_> = sources.iter().map(|source| source.id).collect();
        self.backend.cache.set_sources(sources, &replaced, &added);
    }

    /// Adds a folder, whose files are found in any letter case.
    pub fn add_directory(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.add_source(|sources| sources.add_directory(path.as_ref()))
    }

    /// Adds a MIX archive, from disk or from inside an existing source.
    pub fn add_archive(&mut self, name_or_path: impl AsRef<Path>) -> Result<()> {
        self.add_source(|sources| sources.add_archive(name_or_path.as_ref()))
    }

    /// Adds a layer of files that the host supplies. `name` identifies the layer in messages and when removing it. An
    /// existing layer with the same name is replaced.
    pub fn add_file_layer(&mut self, name: &str, layer: Arc<dyn FileLayer>) {
        let mut sources = self.sources().clone();
        let added = sources.add_layer(name, layer);
        self.note_added_source(sources, added);
    }

    /// Adds a game's folder and archives after the existing sources, in the game's own search order. Then loads the
    /// first copy that the sources have of each of the game's sound lists. At least one list must exist.
    ///
    /// The theme and speech tables are also replaced from THEME.INI and EVA.INI, or emptied if the file is missing. To
    /// change games, call [`clear_sources`](Self::clear_sources) first. On error, nothing changes.
    pub fn mount_game(&mut self, folder: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        let mut sources = self.sources().clone();
        let game = sources.mount_game(folder.as_ref())?;
        self.log_diagnostics(&game.warnings);
        let list = sources.read_list(&game.inis.sound)?;
        if list.parts.is_empty() {
            let cause = match &game.inis.sound[..] {
                [first, second] => format!("neither {first} nor {second} is there"),
                names => format!("{} is not there", names.join(", ")),
            };
            return Err(ErrorKind::NotFound.because(cause).about(folder.as_ref().display()));
        }
        let sounds = self.load_sounds(&list, sources)?;
        let lists = self.load_lists(&game.inis);
        self.lacks_side_archives = true;
        Ok([game.warnings, sounds, lists].concat())
    }

    /// Removes the source that was added under `name`, with any archive inside it, and stops the streams that read
    /// from them. None of their files is open on return.
    pub fn remove_source(&mut self, name: &str) -> bool {
        self.sources().find(name).map(|source| self.remove(source)).is_some()
    }

    /// Removes every source. Samples that were added from memory stay.
    pub fn clear_sources(&mut self) {
        while let Some(source) = self.sources().first() {
            self.remove(source);
        }
    }

    fn add_source(&mut self, add: impl FnOnce(&mut Sources) -> Result<SourceId>) -> Result<()> {
        let mut sources = self.sources().clone();
        let added = add(&mut sources)?;
        self.log_diagnostics(sources.check_hashes(added).as_slice());
        self.note_added_source(sources, added);
        Ok(())
    }

    /// A source that was added again keeps its id, and its files are read afresh.
    fn note_added_source(&mut self, sources: Sources, added: SourceId) {
        let is_replaced = self.sources().iter().any(|source| source.id == added);
        self.backend.cache.set_sources(sources, is_replaced.then_some(added).as_slice(), &[added]);
    }

    fn remove(&mut self, source: SourceId) {
        let mut sources = self.sources().clone();
        let removed = sources.remove(source);
        self.replace_sources(sources, &removed, &[]);
    }

    /// Switches to `sources`. `removed` and `added` list how they differ from the current sources.
    pub(super) fn replace_sources(&mut self, sources: Sources, removed: &[SourceId], added: &[SourceId]) {
        for play in self.streams_from(removed) {
            self.stop(play, 0);
        }
        self.backend.cache.set_sources(sources, removed, added);
    }
}
