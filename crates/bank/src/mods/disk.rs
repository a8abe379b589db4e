//! Walks a mod's folders.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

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
    let is_one = |own: &OsStr| extensions.iter().any(|one| own.eq_ignore_ascii_case(one.trim_matches('.')));
    path.extension().is_some_and(is_one)
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
