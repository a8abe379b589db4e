//! A game folder, mounted as the game mounts it.

mod archives;
mod layout;

use std::path::{Path, PathBuf};

use layout::Layout;
pub use layout::{Engine, IniNames, Title};

use super::sources::{SourceId, Sources};
use crate::error::Result;

/// What was found in a game's folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Game {
    /// Which game it is.
    pub title: Title,
    /// Which program runs it.
    pub engine: Engine,
    /// The folders that were added, in search order. The game's own is the first.
    pub folders: Vec<PathBuf>,
    /// What it calls its INI files.
    pub inis: IniNames,
    /// Whether Firestorm is installed.
    pub has_firestorm: bool,
    /// Whether the archives with the game's own sounds are there. Without them, a file that is missing may be a stock one.
    pub has_stock_archives: bool,
    /// A sentence for each archive or setting that could not be used.
    pub warnings: Vec<String>,
}

/// What [`Sources::mount_speech`] changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SideChange {
    /// The last side's archives.
    pub removed: Vec<SourceId>,
    /// The new side's.
    pub added: Vec<SourceId>,
    /// A sentence for each archive that could not be read.
    pub warnings: Vec<String>,
}

impl Sources {
    /// Adds a game's folders, archives and bags, in its own order. The files in `folder` tell which game it is. Nothing
    /// is added if a folder cannot be read.
    pub fn mount_game(&mut self, folder: &Path) -> Result<Game> {
        self.mount(folder, Layout::of(folder, None)?)
    }

    /// Like [`mount_game`](Self::mount_game), for a caller who knows which game it is.
    pub fn mount_game_as(&mut self, folder: &Path, title: Title) -> Result<Game> {
        self.mount(folder, Layout::of(folder, Some(title))?)
    }

    /// Replaces the last side's speech archives with those of `side`, behind all others.
    ///
    /// `side` is a position in the rules' `[Sides]`: 0 is GDI and 1 is Nod. One with no archive gets the first side's.
    /// `firestorm` is whether Firestorm is being played.
    pub fn mount_speech(&mut self, side: usize, firestorm: bool) -> SideChange {
        let mut change = SideChange::default();
        for source in std::mem::take(&mut self.speech) {
            change.removed.extend(self.remove(source));
        }
        let outers: Vec<_> = self.ids().collect();
        let number = Some(side.saturating_add(1))
            .filter(|number| self.copies(&format!("SPEECH{number:02}.MIX")).next().is_some())
            .unwrap_or(1);
        let expansion = firestorm.then(|| format!("E01VOX{number:02}.MIX"));
        for name in [Some("SPEECH.MIX".into()), expansion, Some(format!("SPEECH{number:02}.MIX"))].iter().flatten() {
            change.added.extend(self.add_first_copy(name, &outers, &mut change.warnings));
        }
        self.speech.clone_from(&change.added);
        change
    }

    fn mount(&mut self, folder: &Path, layout: Layout) -> Result<Game> {
        let Layout { title, engine, subfolders, inis, firestorm_rules, mut warnings } = layout;
        let folders = [vec![folder.to_owned()], subfolders].concat();
        let mut staged = self.clone();
        let mut game = folders.iter().map(|folder| staged.add_directory(folder)).collect::<Result<Vec<_>>>()?;
        *self = staged;

        let loose: Vec<_> = game.iter().flat_map(|&folder| self.loose_names(folder)).collect();
        let mut has_stock_archives = false;
        for name in archives::whole_game(title, engine, &loose) {
            let is_only_loose = engine == Engine::OpenTs && (name.starts_with("PATCH") || name.starts_with("EXPAND"));
            let outers = if is_only_loose { &game[..folders.len()] } else { &game };
            let archive = self.add_first_copy(&name, outers, &mut warnings);
            has_stock_archives |= archive.is_some() && archives::stock(title).contains(&&*name);
            game.extend(archive);
        }
        // The game looks for a sample's own file only if no bag has it.
        for name in archives::bags(title) {
            if let Some(bag) = self.add_first_copy(&name, &game, &mut warnings) {
                self.move_before(bag, game[0]);
            }
        }

        let has_firestorm = firestorm_rules.is_some_and(|name| game.iter().any(|&source| self.may_have(source, &name)));
        Ok(Game { title, engine, folders, inis, has_firestorm, has_stock_archives, warnings })
    }

    /// Adds the archive called `name` from the first of `outers` whose copy can be read.
    fn add_first_copy(&mut self, name: &str, outers: &[SourceId], warnings: &mut Vec<String>) -> Option<SourceId> {
        outers.iter().find_map(|&outer| {
            let added = self.copy_in(outer, name).transpose()?.and_then(|copy| self.add_inner_archive(name, copy));
            added.inspect_err(|error| warnings.push(error.to_string())).ok()
        })
    }
}
