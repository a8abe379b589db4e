//! Notices that a file has been saved. It looks from a thread of its own, so that the game's never waits for the disk.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};
use std::{io, thread};

const INTERVAL: Duration = Duration::from_millis(200);

/// The thread ends soon after this is dropped.
pub struct Watcher {
    saved: Arc<AtomicBool>,
}

impl Watcher {
    /// Watches files that need not exist yet.
    pub fn new(paths: Vec<PathBuf>) -> io::Result<Self> {
        let saved = Arc::new(AtomicBool::new(false));
        let (flag, mut files) = (Arc::downgrade(&saved), Files::new(paths));
        thread::Builder::new().name("ts-sound watcher".into()).spawn(move || {
            while let Some(saved) = flag.upgrade() {
                saved.fetch_or(files.have_been_saved(), Ordering::Relaxed);
                thread::sleep(INTERVAL);
            }
        })?;
        Ok(Self { saved })
    }

    /// True once for each save.
    pub fn take_save(&self) -> bool {
        self.saved.swap(false, Ordering::Relaxed)
    }
}

type Stamps = Vec<Option<(SystemTime, u64)>>;

struct Files {
    paths: Vec<PathBuf>,
    seen: Stamps,
    reported: Stamps,
}

impl Files {
    fn new(paths: Vec<PathBuf>) -> Self {
        let seen = stamps(&paths);
        Self { paths, reported: seen.clone(), seen }
    }

    /// An editor saves in several steps, so a change counts once two looks agree on it.
    fn have_been_saved(&mut self) -> bool {
        let before = std::mem::replace(&mut self.seen, stamps(&self.paths));
        before == self.seen && std::mem::replace(&mut self.reported, before) != self.seen
    }
}

fn stamps(paths: &[PathBuf]) -> Stamps {
    paths.iter().map(|path| path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_in_two_steps_is_reported_once_when_it_is_complete() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("SOUND.INI");
        let mut files = Files::new(vec![folder.path().join("absent"), path.clone()]);
        assert!(!files.have_been_saved());
        for content in ["", "[SoundList]"] {
            std::fs::write(&path, content).unwrap();
            assert!(!files.have_been_saved());
        }
        assert!(files.have_been_saved());
        assert!(!files.have_been_saved());
    }
}
