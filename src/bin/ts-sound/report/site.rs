//! The report's folder: `index.html`, and its audio in `takes`.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use parking_lot::Mutex;

use super::page::GENERATOR;
use super::takes::Audio;
use crate::{Outcome, output, wav};

const PAGE: &str = "index.html";
const TAKES: &str = "takes";
const HASH_DIGITS: usize = 16;

pub struct Site<'a> {
    folder: &'a Path,
    /// The files that the new page names.
    takes: Mutex<HashSet<String>>,
}

impl<'a> Site<'a> {
    pub fn create(folder: &'a Path) -> Outcome<Self> {
        let page = folder.join(PAGE);
        if page.is_file() && fs::read(&page).is_ok_and(|old| !String::from_utf8_lossy(&old).contains(GENERATOR)) {
            return Err(format!("{} is not a report of ts-sound; name another folder", page.display()).into());
        }
        output::create_folder(&folder.join(TAKES))?;
        Ok(Self { folder, takes: Mutex::default() })
    }

    /// Gives the audio's address from the page. It is named for its content, so that the old page plays as it did until
    /// the new one is whole, and what has not changed is not written again.
    pub fn add(&self, audio: &Audio) -> io::Result<String> {
        let mut hasher = DefaultHasher::new();
        audio.hash(&mut hasher);
        let name = format!("{:0HASH_DIGITS$x}.wav", hasher.finish());
        let path = self.folder.join(TAKES).join(&name);
        if self.takes.lock().insert(name.clone()) && !path.exists() {
            output::write(&path, |file| wav::write(file, audio.rate, audio.channels, &audio.pcm))?;
        }
        Ok(format!("{TAKES}/{name}"))
    }

    /// Writes the page, and removes the takes that only an earlier one had.
    pub fn finish(self, html: &str) -> io::Result<PathBuf> {
        let page = self.folder.join(PAGE);
        output::write(&page, |file| file.write_all(html.as_bytes()))?;
        let kept = self.takes.into_inner();
        for file in fs::read_dir(self.folder.join(TAKES))?.flatten() {
            if file.file_name().to_str().is_some_and(|name| is_take(name) && !kept.contains(name)) {
                // One that a browser still has open goes the next time.
                _ = fs::remove_file(file.path());
            }
        }
        Ok(page)
    }
}

fn is_take(name: &str) -> bool {
    let is_hash = |stem: &str| stem.len() == HASH_DIGITS && stem.bytes().all(|digit| digit.is_ascii_hexdigit());
    name.strip_suffix(".wav").is_some_and(is_hash)
}
