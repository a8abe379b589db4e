//! One INI file as the game gets it: built by the CnCNet client from `INI/Base`, then with the includes and the
//! inheritance of Ares and Phobos.

mod flat;
pub mod ini;
mod reader;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use flat::{DIRECTIVES, List, Part};
use ini::{Ini, Line, for_each_line};
use reader::Reader;
use ts_sound_formats::error::Result;
use ts_sound_formats::files::Sources;

use crate::finding::Finding;
use crate::target::Target;
use crate::text::{Text, locate};

/// Where a mod keeps its INI files, and which ways of joining them are in use.
#[derive(Default)]
pub struct Layout {
    /// The game's folder, then those that it searches.
    folders: Vec<PathBuf>,
    /// The client's `INI/Base`.
    base: Option<PathBuf>,
    /// The engine, if it is one that follows no includes.
    plain_engine: Option<Target>,
    /// The arguments with which the client starts the game, if the client is there to say.
    arguments: Option<String>,
}

/// A way to build one INI file from several, or one section from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    BasedOn,
    BaseSection,
    AresInclude,
    AresAppend,
    AresInheritance,
    PhobosInclude,
    PhobosInheritance,
}

impl Feature {
    /// As it is written in a file.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::BasedOn => "BasedOn=",
            Self::BaseSection => "BaseSection=",
            Self::AresInclude => "[#include]",
            Self::AresAppend => "+=",
            Self::AresInheritance => "[Child]:[Parent]",
            Self::PhobosInclude => "[$Include]",
            Self::PhobosInheritance => "$Inherits=",
        }
    }
}

/// An INI file with everything that it takes from others.
#[derive(Default)]
pub struct Joined {
    pub ini: Ini,
    /// The file itself, then those that it drew in.
    pub texts: Vec<Text>,
    pub features: BTreeSet<Feature>,
    /// The sections that others inherit from.
    pub parents: HashSet<Rc<str>>,
    pub findings: Vec<Finding>,
}

impl Layout {
    /// `folders` start with the game's own.
    pub fn new(folders: Vec<PathBuf>, target: Option<Target>) -> Self {
        let game = folders.first();
        Self {
            base: game.and_then(|game| Self::base_of(game)),
            arguments: game.and_then(|game| client_arguments(game)),
            plain_engine: target.filter(|target| !target.follows_includes()),
            folders,
        }
    }

    /// The client's `INI/Base`, given the game's folder, its `INI`, or that folder itself.
    pub fn base_of(folder: &Path) -> Option<PathBuf> {
        let itself = || is_base(folder).then(|| folder.to_owned());
        ["INI/Base", "Base"].iter().find_map(|name| locate(folder, name).filter(|base| base.is_dir())).or_else(itself)
    }

    /// The file that the game gets when it opens `file_name`, before anything is joined to it.
    pub fn find(&self, sources: &Sources, file_name: &str) -> Result<Option<Text>> {
        let in_folder = |folder: Option<&PathBuf>| locate(folder?, file_name).filter(|path| path.is_file());
        let is_path = file_name.contains(['/', '\\']);
        let path = if is_path {
            self.folders.iter().find_map(|folder| in_folder(Some(folder)))
        } else {
            // The client writes into `INI`, where its output may be stale. The game's own folder comes before that.
            let game = self
                .folders
                .first()
                .filter(|game| Some(game.as_path()) != self.base.as_ref().and_then(|base| base.parent()));
            in_folder(self.base.as_ref()).filter(|_| in_folder(game).is_none())
        };
        path.map_or_else(|| Text::find(sources, file_name), |path| Text::open(&path).map(Some))
    }

    pub fn join(&self, sources: &Sources, text: Text) -> Joined {
        Reader::join(self, sources, text)
    }

    /// Whether the client builds the game's file from `text`.
    pub fn is_for_client(text: &Text) -> bool {
        Path::new(&*text.name).parent().is_some_and(is_base)
    }

    /// Why `feature` does nothing here, if so.
    fn why_off(&self, feature: Feature) -> Option<String> {
        if let Some(engine) = self.plain_engine {
            return Some(format!("{engine} does not know it"));
        }
        let arguments = self.arguments.as_deref()?;
        let (flag, is_needed) = match feature {
            Feature::PhobosInclude => ("-Include", true),
            Feature::AresInclude => ("-Include", false),
            Feature::PhobosInheritance => ("-Inheritance", true),
            Feature::AresInheritance => ("-Inheritance", false),
            _ => return None,
        };
        let is_given = arguments.split_whitespace().any(|argument| argument.eq_ignore_ascii_case(flag));
        let with = if is_given { "with" } else { "without" };
        (is_given != is_needed).then(|| format!("ClientDefinitions.ini starts the game {with} {flag}"))
    }
}

fn is_base(folder: &Path) -> bool {
    let folder = std::path::absolute(folder.join(".")).unwrap_or_default();
    folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("Base"))
}

fn client_arguments(game: &Path) -> Option<String> {
    let text = Text::open(&locate(game, "Resources/ClientDefinitions.ini")?).ok()?;
    let mut arguments = None;
    for_each_line(&text, |_, line| {
        if let Line::Entry { key: "ExtraCommandLineParams", value } = line {
            arguments = Some(value.to_owned());
        }
    });
    arguments
}
