//! Notices that a file has been saved. It polls from its own thread, so that the game's thread never waits for the disk.

use std::collections::BTreeMap;
use std::fs::DirEntry;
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
    /// Watches the files in `folders` whose names have one of the `endings`, in any letter case. Neither the folders
    /// nor the files need exist yet.
    pub fn new(folders: Vec<PathBuf>, endings: &[&str]) -> io::Result<Self> {
        let saved = Arc::new(AtomicBool::new(false));
        let (flag, mut files) = (Arc::downgrade(&saved), Files::new(folders, endings));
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

/// The time and size of each file.
type Stamps = BTreeMap<PathBuf, (SystemTime, u64)>;

struct Files {
    folders: Vec<PathBuf>,
    /// In upper case.
    endings: Vec<String>,
    seen: Stamps,
    reported: Stamps,
}

impl Files {
    fn new(folders: Vec<PathBuf>, endings: &[&str]) -> Self {
        let endings = endings.iter().map(|ending| ending.to_uppercase()).collect();
        let mut files = Self { folders, endings, seen: Stamps::new(), reported: Stamps::new() };
        files.seen = files.stamps();
        files.reported = files.seen.clone();
        files
    }

    /// An editor saves in several steps, so a change counts once two polls agree on it.
    fn have_been_saved(&mut self) -> bool {
        let now = self.stamps();
        let before = std::mem::replace(&mut self.seen, now);
        before == self.seen && std::mem::replace(&mut self.reported, before) != self.seen
    }

    fn stamps(&self) -> Stamps {
        let is_watched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy().to_uppercase();
            self.endings.iter().any(|ending| name.ends_with(ending))
        };
        let stamp = |entry: DirEntry| {
            let file = entry.metadata().ok()?;
            Some((entry.path(), (file.modified().ok()?, file.len())))
        };
        let entries = self.folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten();
        entries.filter_map(Result::ok).filter(is_watched).filter_map(stamp).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_save_in_two_steps_is_reported_once_when_it_is_complete() {
        let folder = tempfile::tempdir().unwrap();
        let mut files = Files::new(vec![folder.path().join("absent"), folder.path().into()], &["SOUND.INI"]);
        assert!(!files.have_been_saved());
        for content in ["", "[SoundList]"] {
            fs::write(folder.path().join("Sound.ini"), content).unwrap();
            assert!(!files.have_been_saved());
        }
        assert!(files.have_been_saved());
        assert!(!files.have_been_saved());
    }

    #[test]
    fn a_sample_is_watched_and_the_log_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let mut files = Files::new(vec![folder.path().into()], &[".WAV"]);
        for (name, content, is_reported) in
            [("gun.wav", "1", true), ("gun.wav", "22", true), ("ts-sound.log", "3", false)]
        {
            fs::write(folder.path().join(name), content).unwrap();
            files.have_been_saved();
            assert_eq!(files.have_been_saved(), is_reported, "{name}");
        }
    }
}
