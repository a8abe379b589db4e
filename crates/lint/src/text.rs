//! An INI file's bytes, and finding files on disk as Windows would.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{IniFile, MAX_INI_BYTES};

use crate::finding::Place;

/// What Git leaves in the place of a large file that was not fetched starts with this.
const LFS_POINTER: &[u8] = b"version https://git-lfs";
pub const LFS_FIX: &str = "it is only a Git LFS pointer: fetch the real file with `git lfs pull`";

#[derive(Clone)]
pub struct Text {
    /// What diagnostics call it.
    pub name: Arc<str>,
    pub data: Arc<[u8]>,
    file_name: Arc<str>,
}

impl Text {
    pub fn new(name: &str, data: Vec<u8>) -> Self {
        let file_name = name.rsplit(std::path::is_separator).next().unwrap_or_default();
        Self { name: name.into(), data: data.into(), file_name: file_name.into() }
    }

    /// The same file with other bytes.
    pub fn with_data(&self, data: Vec<u8>) -> Self {
        Self { data: data.into(), ..self.clone() }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        Self::read(&name, File::open(path).map_err(|error| ErrorKind::Io.because(error).about(&name))?)
    }

    /// The copy of `file_name` that the game would open.
    pub fn find(sources: &Sources, file_name: &str) -> Result<Option<Self>> {
        let Some(copy) = sources.copies(file_name).next().transpose()? else { return Ok(None) };
        let text = Self::read(&copy.label, copy.reader)?;
        let is_loose = text.file_name.eq_ignore_ascii_case(file_name);
        Ok(Some(if is_loose { text } else { Self { file_name: file_name.into(), ..text } }))
    }

    fn read(name: &str, reader: impl Read) -> Result<Self> {
        let mut data = Vec::new();
        let read = reader.take(MAX_INI_BYTES as u64 + 1).read_to_end(&mut data);
        read.map_err(|error| ErrorKind::Io.because(error).about(name))?;
        if data.len() > MAX_INI_BYTES {
            let limit = format_args!("an INI file may be at most {} MiB", MAX_INI_BYTES >> 20);
            return Err(ErrorKind::TooLarge.because(limit).about(name));
        }
        if data.starts_with(LFS_POINTER) {
            return Err(ErrorKind::Format.because(LFS_FIX).about(name));
        }
        Ok(Self::new(name, data))
    }

    pub fn as_ini(&self) -> IniFile<'_> {
        IniFile::new(&self.name, &self.data)
    }

    pub fn place(&self, line: u32) -> Place {
        Place { file: self.name.clone(), line, column: 1 }
    }

    /// Its name without the folder or archive that it is in.
    pub fn file_name(&self) -> &str {
        &self.file_name
    }
}

pub fn is_lfs_pointer(mut file: impl Read) -> bool {
    let mut head = [0; LFS_POINTER.len()];
    file.read_exact(&mut head).is_ok() && head == LFS_POINTER
}

/// `relative` under `folder`, in any letter case and with either slash.
pub fn locate(folder: &Path, relative: &str) -> Option<PathBuf> {
    relative.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).try_fold(folder.to_owned(), |folder, part| {
        let exact = folder.join(part);
        if exact.exists() {
            return Some(exact);
        }
        let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { &folder };
        let names = fs::read_dir(listed).ok()?.flatten().map(|entry| entry.file_name());
        Some(folder.join(names.filter(|name| name.eq_ignore_ascii_case(part)).min()?))
    })
}

/// The files under `folder`, at most `depth` folders down, by name. Hidden ones, such as Git's, are left out.
pub fn files_under(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = walkdir::WalkDir::new(folder).max_depth(depth + 1).follow_links(true).sort_by_file_name();
    walk.into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
}

/// Whether `path` ends in one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let is_one = |own: &std::ffi::OsStr| extensions.iter().any(|one| own.eq_ignore_ascii_case(one.trim_matches('.')));
    path.extension().is_some_and(is_one)
}
