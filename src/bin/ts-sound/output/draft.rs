//! Drafts: temporary files that replace their target only once they are complete.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

use parking_lot::Mutex;
use tempfile::NamedTempFile;

use super::{about, folder_of, link_target, signals, write_through};

/// The drafts that a signal must not leave behind.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A complete file beside its target. Dropping it deletes it.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    _listed: Listed,
}

/// An entry in [`DRAFTS`].
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        DRAFTS.lock().retain(|other| *other != self.0);
    }
}

impl Draft {
    /// Calls `fill` to write the new contents of `path`, which is not touched yet.
    pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let target = link_target(path);
        // A rename alone would replace a read-only file too.
        let old = match File::options().write(true).open(&target) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            old => Some(old?.metadata()?),
        };
        let draft = Self::create(target)?;
        let file = draft.file.as_file();
        write_through(file, fill)?;
        if let Some(old) = old {
            // Not every file system has permissions.
            _ = file.set_permissions(old.permissions());
            file.sync_all()?;
        }
        Ok(draft)
    }

    fn create(target: PathBuf) -> io::Result<Self> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| signals::on_termination(remove_drafts));
        let mut drafts = DRAFTS.lock();
        // `tempfile`'s own files are private to their owner, and an output should have the usual permissions.
        let file =
            tempfile::Builder::new().prefix(".ts-sound-").make_in(folder_of(&target), |path| File::create_new(path))?;
        drafts.push(file.path().to_owned());
        Ok(Self { _listed: Listed(file.path().to_owned()), file, target })
    }
}

/// Moves each draft to its target. A signal cannot come between two of them.
pub fn commit(drafts: Vec<Draft>) -> io::Result<()> {
    let (moves, _listed): (Vec<_>, Vec<_>) =
        drafts.into_iter().map(|draft| ((draft.file, draft.target), draft._listed)).unzip();
    let _no_signal = DRAFTS.lock();
    for (file, target) in moves {
        file.persist(&target).map_err(|failure| about(&target, failure.error))?;
    }
    Ok(())
}

fn remove_drafts() {
    let drafts = DRAFTS.lock();
    for draft in drafts.iter() {
        _ = fs::remove_file(draft);
    }
    // The lock stays held until the process ends, so that no other thread starts a draft.
    std::mem::forget(drafts);
}
