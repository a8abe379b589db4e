//! Finds INI files on disk as Windows would: in any letter case, and with either slash.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Text;
use crate::error::{ErrorKind, Result};
use crate::files::Sources;
use crate::files::folder::Folder;

/// Lists each folder once, however many files are looked up in it.
#[derive(Default)]
pub(super) struct Finder {
    folders: HashMap<PathBuf, Option<Folder>>,
}

impl Finder {
    /// The file that the game gets when it opens `name`.
    pub fn find(&mut self, sources: &Sources, name: &str) -> Result<Option<Text>> {
        let layout = sources.layout();
        let game = layout.folders.first();
        if name.contains(['/', '\\']) {
            for folder in &layout.folders {
                if let Some(text) = self.open_within(&layout.folders[0], folder, name)? {
                    return Ok(Some(text));
                }
            }
        } else if let Some(base) = &layout.base
            && let Some(path) = self.file(base, name)
        {
            // The client's output in `INI` may be stale, so its source wins. The game's own folder comes before both.
            let game = game.filter(|game| Some(game.as_path()) != base.parent());
            if game.and_then(|game| self.file(game, name)).is_none() {
                return Text::open(&path).map(Some);
            }
        }
        Text::find(sources, name)
    }

    /// Opens the file at `relative` from `folder`. A mod from a stranger must not read files outside `root`.
    pub fn open_within(&mut self, root: &Path, folder: &Path, relative: &str) -> Result<Option<Text>> {
        let Some(path) = self.file(folder, relative) else { return Ok(None) };
        if ![root, folder].iter().any(|allowed| normalized(&path).starts_with(normalized(allowed))) {
            return Err(ErrorKind::Argument.because("it is outside the game's folder"));
        }
        Text::open(&path).map(Some)
    }

    fn file(&mut self, folder: &Path, relative: &str) -> Option<PathBuf> {
        self.locate(folder, relative).filter(|path| path.is_file())
    }

    fn locate(&mut self, folder: &Path, relative: &str) -> Option<PathBuf> {
        let mut path = folder.to_owned();
        for part in relative.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                path.push(part);
                continue;
            }
            let listing = self.folders.entry(path.clone()).or_insert_with(|| Folder::new(&path.join(".")).ok());
            path.push(listing.as_ref()?.entry(part).ok()??.file_name()?);
        }
        Some(path)
    }
}

/// The file or folder at `relative` under `folder`, in any letter case and with either slash.
pub fn locate(folder: &Path, relative: &str) -> Option<PathBuf> {
    Finder::default().locate(folder, relative)
}

/// The CnCNet client's `INI/Base`, given the game's folder, its `INI`, or that folder itself.
pub fn client_base(folder: &Path) -> Option<PathBuf> {
    let below = ["INI/Base", "Base"].iter().find_map(|name| locate(folder, name).filter(|base| base.is_dir()));
    below.or_else(|| is_client_base(folder).then(|| folder.to_owned()))
}

pub(super) fn is_client_base(folder: &Path) -> bool {
    normalized(folder).file_name().is_some_and(|name| name.eq_ignore_ascii_case("Base"))
}

/// `path` made absolute, with no `.` or `..`. Symbolic links are not followed.
pub(super) fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in &std::path::absolute(Path::new(".").join(path)).unwrap_or_default() {
        if part == ".." {
            normal.pop();
        } else {
            normal.push(part);
        }
    }
    normal
}
