//! A game folder, mounted as the game mounts it.

mod archives;
mod setup;
mod title;

use std::path::{Path, PathBuf};

pub use archives::is_opened_by_tiberian_sun;
use setup::Setup;
pub use setup::{Engine, IniNames, MULTIPLAYER_RULES};
pub use title::{Detected, Title};

use super::sources::{SourceId, Sources};
use super::target::Target;
use crate::error::Result;
use crate::ini::Diagnostic;
use crate::kinds;
use crate::layout::Layout;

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
    /// The archives and settings that could not be used.
    pub warnings: Vec<Diagnostic>,
}

impl Game {
    /// The engine whose includes, inheritance and order of file formats the game's files were written for, if known.
    pub fn target(&self) -> Option<Target> {
        match (self.title, self.engine) {
            (Title::TiberianSun, Engine::Vinifera) => Some(Target::Vinifera),
            (Title::TiberianSun, _) => None,
            // Assume Ares: most mods use it, and a mod's source tree seldom includes its DLL.
            _ => Some(Target::Ares),
        }
    }
}

/// What [`Sources::mount_speech`] changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SideChange {
    /// The previous side's archives.
    pub removed: Vec<SourceId>,
    /// The new side's archives.
    pub added: Vec<SourceId>,
    /// The archives that could not be used.
    pub warnings: Vec<Diagnostic>,
}

impl Sources {
    /// Adds a game's folders, archives and bags, in the game's search order. The game is detected from the files in
    /// `folder`. Nothing is added if a folder cannot be read.
    pub fn mount_game(&mut self, folder: &Path) -> Result<Game> {
        self.mount(folder, Setup::of(folder, None))
    }

    /// Like [`mount_game`](Self::mount_game), for a caller who knows which game it is.
    pub fn mount_game_as(&mut self, folder: &Path, title: Title) -> Result<Game> {
        self.mount(folder, Setup::of(folder, Some(title)))
    }

    /// Replaces the previous side's speech and music archives with those of `side`. They are searched after all other
    /// sources. All sides use the same file names, so only one side can be mounted.
    ///
    /// `side` is an index into the rules' `[Sides]`: 0 is GDI and 1 is Nod. A side without an archive uses the first
    /// side's. `firestorm` is whether Firestorm is being played.
    pub fn mount_speech(&mut self, side: usize, firestorm: bool) -> SideChange {
        let mut change = SideChange::default();
        for source in std::mem::take(&mut self.side_archives) {
            change.removed.extend(self.remove(source));
        }
        let outers: Vec<_> = self.ids().collect();
        let number_for = |stem: &str| {
            let number = side.saturating_add(1);
            if self.copies(&format!("{stem}{number:02}.MIX")).next().is_some() { number } else { 1 }
        };
        let names = [archives::side(number_for("SIDEC"), firestorm), archives::speech(number_for("SPEECH"), firestorm)];
        for name in names.iter().flatten() {
            change.added.extend(self.add_first_copy(name, &outers, &mut change.warnings));
        }
        self.side_archives.clone_from(&change.added);
        change
    }

    fn mount(&mut self, folder: &Path, setup: Setup) -> Result<Game> {
        let Setup { title, engine, suffix, subfolders, inis, firestorm_rules, mut warnings } = setup;
        let folders = [vec![folder.to_owned()], subfolders].concat();
        let mut staged = self.clone();
        let mut game = folders.iter().map(|folder| staged.add_directory(folder)).collect::<Result<Vec<_>>>()?;
        *self = staged;

        let loose: Vec<_> = game.iter().flat_map(|&folder| self.loose_names(folder)).collect();
        let mut has_stock_archives = false;
        for name in archives::whole_game(title, engine, suffix, &loose) {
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
            } else {
                warnings.extend(self.index_without_bag(&name));
            }
        }

        let has_firestorm = firestorm_rules.is_some_and(|name| game.iter().any(|&source| self.may_have(source, &name)));
        self.game_folder = Some(game[0]);
        let game = Game { title, engine, folders, inis, has_firestorm, has_stock_archives, warnings };
        self.set_layout(Layout::new(game.folders.clone(), title, game.target()));
        Ok(game)
    }

    fn index_without_bag(&self, bag: &str) -> Option<Diagnostic> {
        let index = self.copies(&bag.replace(".BAG", ".IDX")).next()?.ok()?.label;
        let bag = bag.to_ascii_lowercase();
        let message = format_args!("{bag} is absent, so none of the samples that {index} lists can be read");
        let warning = Diagnostic::warning(kinds::INDEX_WITHOUT_BAG, message).about(&bag);
        self.copies(&bag).next().is_none().then(|| warning.with_fix("put the bag beside its index"))
    }

    /// Adds the archive called `name` from the first of `outers` whose copy can be read.
    fn add_first_copy(&mut self, name: &str, outers: &[SourceId], warnings: &mut Vec<Diagnostic>) -> Option<SourceId> {
        outers.iter().find_map(|&outer| {
            let added = self.copy_in(outer, name).transpose()?.and_then(|copy| self.add_inner_archive(name, copy));
            warnings.extend(match &added {
                Ok(archive) => self.check_hashes(*archive),
                Err(error) => Some(Diagnostic::warning(kinds::UNREADABLE_FILE, error).about(name)),
            });
            added.ok()
        })
    }
}
