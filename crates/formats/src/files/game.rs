//! A game folder, mounted as the game mounts it.

use std::path::Path;

use super::{Sources, folder};
use crate::error::Result;

/// Where the CnCNet package keeps its files.
const SUBFOLDERS: [&str; 2] = ["INI", "MIX"];

impl Sources {
    /// Adds a game's folders and archives, and gives a sentence for each archive that it could not read. Nothing is
    /// added if a folder cannot be read.
    pub fn mount_game(&mut self, folder: &Path) -> Result<Vec<String>> {
        let mut staged = self.clone();
        let mut game = vec![staged.add_directory(folder)?];
        for subfolder in SUBFOLDERS.map(|name| folder.join(name)) {
            if let Ok(found) = folder::locate(&subfolder)
                && found.is_dir()
            {
                game.push(staged.add_directory(&folder.join(found.file_name().unwrap_or_default()))?);
            }
        }

        let mut warnings = Vec::new();
        for name in archive_names() {
            let archive = game.iter().find_map(|&source| {
                let copy = staged.copy_in(source, &name).transpose()?;
                let added = copy.and_then(|copy| staged.add_inner_archive(&name, copy));
                added.inspect_err(|error| warnings.push(error.to_string())).ok()
            });
            game.extend(archive);
        }

        *self = staged;
        Ok(warnings)
    }
}

/// The archives that stay mounted for the whole game, in its search order.
///
/// Those of a theater, a side or its speech are the host's to add and remove: the two sides' speech has the same names.
fn archive_names() -> impl Iterator<Item = String> {
    let named = |names: &'static [&str]| names.iter().map(|name| format!("{name}.MIX"));
    let numbered = |stem: &'static str| (0..100).map(move |number| format!("{stem}{number:02}.MIX"));
    named(&["PATCH", "PCACHE"])
        .chain(numbered("EXPAND").rev())
        .chain(numbered("ECACHE").rev())
        .chain(numbered("ELOCAL").rev())
        .chain(named(&["TIBSUN", "CACHE", "LOCAL", "CONQUER"]))
        .chain(numbered("MAPS"))
        .chain(named(&["MULTI", "SOUNDS01", "SOUNDS", "SCORES01", "SCORES"]))
        .chain(numbered("MOVIES"))
}
