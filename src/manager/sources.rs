//! Where files come from.

use std::path::Path;
use std::sync::Arc;

use ts_sound_bank::sounds::Dialect;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::{FileLayer, SourceId, Sources};
use ts_sound_formats::ini::Diagnostic;

use super::Manager;
use super::loading::read_inis;

/// Folders and file layers are searched before archives, and otherwise in the order added.
impl Manager {
    /// Where files are looked for.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Looks for files in `sources` from now on, in place of all that were added.
    pub fn set_sources(&mut self, sources: Sources) {
        self.sources = sources;
        self.cache.forget_files();
    }

    /// Adds a folder, whose files are found in any letter case.
    pub fn add_directory(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.sources.add_directory(path.as_ref())?;
        self.cache.forget_files();
        Ok(())
    }

    /// Adds a MIX archive, from disk or from a source that is there already.
    pub fn add_archive(&mut self, name_or_path: impl AsRef<Path>) -> Result<()> {
        self.sources.add_archive(name_or_path.as_ref())?;
        self.cache.forget_files();
        Ok(())
    }

    /// Adds the host's own files, under a `name` for messages and for removing them. They replace any of that name.
    pub fn add_file_layer(&mut self, name: &str, layer: Arc<dyn FileLayer>) {
        self.sources.add_layer(name, layer);
        self.cache.forget_files();
    }

    /// Adds a game's folder and archives in the game's own order, after the sources that are there, and loads the first
    /// copy of each of its sound lists that the sources then have. One is enough. To change games, call
    /// [`clear_sources`](Self::clear_sources) first. On an error nothing has changed.
    pub fn mount_game(&mut self, folder: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        let mut sources = self.sources.clone();
        let game = sources.mount_game(folder.as_ref())?;
        for warning in &game.warnings {
            self.warn(warning);
        }
        let names: Vec<_> = game.inis.sound.iter().map(String::as_str).collect();
        let inis = read_inis(&sources, &names)?;
        if inis.is_empty() {
            let cause = match names[..] {
                [first, second] => format!("neither {first} nor {second} is there"),
                _ => format!("{} is not there", names.join(", ")),
            };
            return Err(ErrorKind::NotFound.because(cause).about(folder.as_ref().display()));
        }
        let diagnostics = self.load_read_inis(&inis, Dialect::from(game.title))?;
        self.sources = sources;
        Ok(diagnostics)
    }

    /// Removes the source that was added under `name`, with any archive inside it, and stops the streams that read
    /// from them. None of their files is open on return.
    pub fn remove_source(&mut self, name: &str) -> bool {
        self.sources.find(name).map(|source| self.remove(source)).is_some()
    }

    /// Removes every source. Samples that were added from memory stay.
    pub fn clear_sources(&mut self) {
        while let Some(source) = self.sources.first() {
            self.remove(source);
        }
    }

    fn remove(&mut self, source: SourceId) {
        let removed = self.sources.remove(source);
        let streams = self.streams.extract_if(.., |(_, stream)| removed.contains(&stream.source));
        for play in streams.map(|(play, _)| play).collect::<Vec<_>>() {
            self.stop(play, 0);
        }
        self.cache.forget_files();
    }
}
