//! The report's folder: `index.html`, and its audio in `takes`.
//!
//! Every file carries a hash of its own contents: the page in its first line, and a take in its name. A matching hash
//! shows that a report wrote the file and that nobody has edited it.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::takes::Audio;
use crate::{Outcome, output, wav};

const PAGE: &str = "index.html";
const TAKES: &str = "takes";
/// With a seed of our own, no other tool names a file by the same hash.
const SEED: u64 = u64::from_le_bytes(*b"ts-sound");

pub struct Site<'a> {
    folder: &'a Path,
    /// The files that the new page names.
    takes: Mutex<HashSet<String>>,
}

impl<'a> Site<'a> {
    /// `searched` are the folders in which the mod's samples are looked for.
    pub fn create(folder: &'a Path, mut searched: impl Iterator<Item = &'a Path>) -> Outcome<Self> {
        let (page, takes) = (folder.join(PAGE), folder.join(TAKES));
        if page.exists() && !is_own_page(&page)? {
            let cause = "was not written by this `ts-sound report`, or has been edited";
            return Err(format!("{} {cause}; name another folder, or delete it", page.display()).into());
        }
        if searched.any(|source| same_file::is_same_file(source, &takes).unwrap_or(false)) {
            return Err(format!("{} is one of the inputs; name another folder", takes.display()).into());
        }
        output::create_folder(&takes)?;
        Ok(Self { folder, takes: Mutex::default() })
    }

    /// Writes a take unless it is there and intact, and returns its address from the page.
    pub fn add(&self, audio: &Audio) -> io::Result<String> {
        let mut contents = Vec::new();
        wav::write(&mut contents, audio.rate, audio.channels, &audio.pcm)?;
        let name = take_name(&contents);
        let path = self.folder.join(TAKES).join(&name);
        if self.takes.lock().insert(name.clone()) && !fs::read(&path).is_ok_and(|old| old == contents) {
            if path.is_symlink() {
                let cause = io::Error::new(ErrorKind::AlreadyExists, "it is a link to another file; delete the link");
                return Err(output::about(&path, cause));
            }
            output::write(&path, |file| file.write_all(&contents))?;
        }
        Ok(format!("{TAKES}/{name}"))
    }

    /// Writes the page, and then removes the takes that only an earlier page had.
    pub fn finish(self, html: &str) -> io::Result<PathBuf> {
        let page = self.folder.join(PAGE);
        output::write(&page, |file| write!(file, "{}\n{html}", first_line(html.as_bytes())))?;
        let kept = self.takes.into_inner();
        for file in fs::read_dir(self.folder.join(TAKES))?.flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            if !kept.contains(&name) && file.file_type()?.is_file() && is_own_take(&name, &file.path()) {
                // A take that a browser still has open is removed by the next report.
                _ = fs::remove_file(file.path());
            }
        }
        Ok(page)
    }
}

fn hash(contents: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(contents, SEED)
}

fn first_line(rest: &[u8]) -> String {
    format!("<!DOCTYPE html><!-- ts-sound report {:016x} -->", hash(rest))
}

fn take_name(contents: &[u8]) -> String {
    format!("{:016x}.wav", hash(contents))
}

fn is_own_page(path: &Path) -> io::Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let contents = fs::read(path).map_err(|error| output::about(path, error))?;
    let end = contents.iter().position(|&byte| byte == b'\n');
    Ok(end.is_some_and(|end| contents[..end] == *first_line(&contents[end + 1..]).as_bytes()))
}

fn is_own_take(name: &str, path: &Path) -> bool {
    name.len() == take_name(&[]).len() && fs::read(path).is_ok_and(|contents| take_name(&contents) == name)
}
