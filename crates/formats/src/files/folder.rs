//! Files on disk, found in any letter case.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use parking_lot::Mutex;

use super::name::{folded, is_plain};

pub(crate) struct Folder {
    path: PathBuf,
    listing: Mutex<Listing>,
}

impl Folder {
    pub fn new(path: &Path) -> io::Result<Self> {
        let path = locate(path)?;
        Ok(Self { listing: Mutex::new(Listing::of(&path)?), path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the path of the entry called `name`. The folder is listed again only when its timestamp has changed.
    pub fn entry(&self, name: &str) -> io::Result<Option<PathBuf>> {
        // A file that is still there needs no new listing. Otherwise, writing to the folder makes look-ups quadratic.
        let listed = self.listing.lock().names.get(&folded(name)).map(|name| self.path.join(name));
        if let Some(path) = listed.filter(|path| path.is_file()) {
            return Ok(Some(path));
        }
        let Some(metadata) = if_present(fs::metadata(&self.path))? else { return Ok(None) };
        let mut listing = self.listing.lock();
        if listing.modified != Some(modified(&metadata)) {
            *listing = Listing::of(&self.path)?;
        }
        Ok(listing.names.get(&folded(name)).map(|name| self.path.join(name)))
    }

    /// The folded names of the entries, as last listed.
    pub fn folded_names(&self) -> Vec<String> {
        self.listing.lock().names.keys().cloned().collect()
    }

    /// The name and size of each file that a look-up can find.
    pub fn files(&self) -> io::Result<Vec<(String, u64)>> {
        let sized = |name: String| {
            let metadata = fs::metadata(self.path.join(&name)).ok().filter(fs::Metadata::is_file)?;
            is_plain(&name).then_some((name, metadata.len()))
        };
        Ok(Listing::of(&self.path)?.names.into_values().filter_map(sized).collect())
    }

    /// Makes the next look-up list the folder again. On some file systems the time stamp misses a change.
    pub fn forget_listing(&self) {
        *self.listing.lock() = Listing::default();
    }
}

#[derive(Default)]
struct Listing {
    modified: Option<SystemTime>,
    /// From the folded name to the name on disk.
    names: HashMap<String, String>,
}

impl Listing {
    fn of(folder: &Path) -> io::Result<Self> {
        let modified = Some(modified(&fs::metadata(folder)?));
        let mut names = HashMap::<_, String>::new();
        for entry in fs::read_dir(folder)? {
            let Ok(name) = entry?.file_name().into_string() else { continue };
            // If names differ only in case, the same one must win regardless of the listing order.
            let winner = names.entry(folded(&name)).or_default();
            if winner.is_empty() || name < *winner {
                *winner = name;
            }
        }
        Ok(Self { modified, names })
    }
}

fn modified(metadata: &fs::Metadata) -> SystemTime {
    metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}

/// Returns `path` with the letter case that it has on disk. The result is absolute, because games change their working
/// directory.
pub(super) fn locate(path: &Path) -> io::Result<PathBuf> {
    let mut found = PathBuf::new();
    for part in &path::absolute(path)? {
        let exact = found.join(part);
        let respelled = || Some(found.join(Listing::of(&found).ok()?.names.get(&folded(part.to_str()?))?));
        found = if exact.exists() { exact } else { respelled().unwrap_or(exact) };
    }
    Ok(found)
}

/// Opens `path` if it is a file. A pipe or a device could block for ever.
pub(super) fn open(path: &Path) -> io::Result<Option<File>> {
    match if_present(fs::metadata(path))? {
        Some(metadata) if metadata.is_file() => if_present(File::open(path)),
        _ => Ok(None),
    }
}

fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
