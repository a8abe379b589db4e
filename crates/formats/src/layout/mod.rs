//! Finds an INI file and builds it as the game would: from the CnCNet client's `INI/Base`, and with the includes and the
//! inheritance of Ares, Phobos and Vinifera. The library, the command and the plug-in all load their lists here.
//!
//! It works like a C preprocessor. A [`List`] holds plain INI text, and a map from each line to where it was written.
//!
//! ```no_run
//! use ts_sound_formats::files::Sources;
//! use ts_sound_formats::ini::{Document, Report};
//!
//! let mut sources = Sources::default();
//! let game = sources.mount_game("C:/Westwood/SUN".as_ref())?;
//! let list = sources.read_list(&game.inis.sound)?;
//! let document = Document::read(&list.files(), &mut Report::default())?;
//! # Ok::<(), ts_sound_formats::error::Error>(())
//! ```

mod code_page;
mod find;
mod inherit;
mod join;
mod list;
#[cfg(test)]
mod tests;
mod text;
mod tree;

use std::path::{Path, PathBuf};

pub(crate) use code_page::SharedEncoding;
pub use find::{client_base, locate};
pub use join::Joined;
pub use list::{List, Part};
pub use text::{LFS_FIX, Text, is_lfs_pointer};
pub use tree::{Entry, Ini, Section};

use crate::files::{Target, Title};
use crate::ini::{Document, Report};

/// The sections that only say how files are joined.
pub const DIRECTIVES: [&str; 4] = [INI_SYSTEM, "#include", "$Include", "$Inherit"];
const INI_SYSTEM: &str = "INISystem";

/// Where a game keeps its INI files, and whose rules they are read by.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Layout {
    /// The game whose meanings the keys have. `None` until a game is mounted.
    pub title: Option<Title>,
    /// The engine whose includes and inheritance are followed. With `None`, every form is.
    pub target: Option<Target>,
    /// The game's folder, then those that it searches.
    folders: Vec<PathBuf>,
    /// The client's `INI/Base`.
    base: Option<PathBuf>,
    /// The arguments that the client starts the game with, if the client is there.
    arguments: Option<String>,
}

/// A way to build one INI file from several, or one section from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// The CnCNet client: the file overrides a base file.
    BasedOn,
    /// The client gives a section the keys of another.
    BaseSection,
    /// Ares: the included files override this file.
    AresInclude,
    /// Ares gives an entry a new key.
    AresAppend,
    /// Ares starts a section with a copy of another.
    AresInheritance,
    /// Phobos and Vinifera: the included files override this file.
    Include,
    /// Vinifera: the file overrides the files that it names.
    Inherit,
    /// Phobos and Vinifera give a section the keys of others.
    Inherits,
}

impl Feature {
    /// How it is written in a file.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::BasedOn => "BasedOn=",
            Self::BaseSection => "BaseSection=",
            Self::AresInclude => "[#include]",
            Self::AresAppend => "+=",
            Self::AresInheritance => "[Child]:[Parent]",
            Self::Include => "[$Include]",
            Self::Inherit => "[$Inherit]",
            Self::Inherits => "$Inherits=",
        }
    }
}

impl Layout {
    /// The first of `folders` must be the game's own folder.
    pub fn new(folders: Vec<PathBuf>, title: Title, target: Option<Target>) -> Self {
        let game = folders.first();
        Self {
            title: Some(title),
            target,
            base: game.and_then(|game| client_base(game)),
            arguments: game.and_then(|game| client_arguments(game)),
            folders,
        }
    }

    /// Why `feature` has no effect in this game, if it has none.
    fn why_inactive(&self, feature: Feature) -> Option<String> {
        use Feature::*;
        match (self.target?, feature) {
            (_, BasedOn | BaseSection) | (Target::Ares, AresAppend) => None,
            (Target::Vinifera, Include | Inherit | Inherits) => None,
            // Each of Phobos's arguments turns its own form on, and Ares's form off.
            (Target::Ares, Include | AresInclude) => self.unless_argument("-Include", feature == Include),
            (Target::Ares, Inherits | AresInheritance) => self.unless_argument("-Inheritance", feature == Inherits),
            (target, _) => Some(format!("{target} does not know it")),
        }
    }

    fn unless_argument(&self, argument: &str, is_needed: bool) -> Option<String> {
        // Newer clients write `--args="-SPAWN -Include"`.
        let mut given = self.arguments.as_deref()?.split([' ', '\t', '"', '=']);
        let is_given = given.any(|word| word.eq_ignore_ascii_case(argument));
        let with = if is_given { "with" } else { "without" };
        (is_given != is_needed).then(|| format!("ClientDefinitions.ini starts the game {with} {argument}"))
    }
}

fn client_arguments(game: &Path) -> Option<String> {
    let text = Text::open(&locate(game, "Resources/ClientDefinitions.ini")?).ok()?;
    let document = Document::read(&[text.as_ini()], &mut Report::with_room(0)).ok()?;
    document.sections().find_map(|section| Some(section.get("ExtraCommandLineParams")?.value.to_owned()))
}
