//! Guesses why a sample is missing.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use ts_sound_bank::mods::{files_under, has_extension};
use ts_sound_formats::decode::EXTENSIONS;
use ts_sound_formats::files::{SourceKind, Sources, sample_file_names};
use ts_sound_formats::ini::{Quoted, closest, fold};
use ts_sound_formats::layout;

/// Audio formats that none of the supported engines play.
const FOREIGN: [&str; 7] = ["aac", "aif", "aiff", "m4a", "opus", "voc", "wma"];
/// How many folders down a stray file is looked for, and among how many files.
const DEPTH: usize = 3;
const MAX_FILES: usize = 50_000;
/// How many names may be compared in search of misspellings.
const MAX_COMPARISONS: usize = 2_000_000;

/// The loose audio files in and under the folders that are searched.
pub struct Hints {
    /// Keyed by the case-folded name, with all audio extensions removed.
    files: HashMap<Box<str>, PathBuf>,
    searched: Vec<PathBuf>,
    /// The names, in order, of the files in those folders that nothing plays.
    spare: Vec<String>,
    /// The unused files whose names contain spaces, and so were read as several samples. Keyed by each case-folded
    /// word.
    split: HashMap<Box<str>, String>,
    unwanted: BTreeSet<(String, PathBuf)>,
    /// The kinds of file that the engine plays.
    formats: &'static str,
    comparisons: usize,
}

impl Hints {
    /// `wanted` are the folded names of all samples and streams.
    pub fn new(sources: &Sources, wanted: &HashSet<Box<str>>, formats: &'static str) -> Self {
        let folders = sources.iter().filter(|source| source.kind == SourceKind::Folder);
        let searched: Vec<PathBuf> = folders.map(|source| PathBuf::from(&source.name)).collect();
        let (mut files, mut spare, mut unwanted) = (HashMap::new(), Vec::new(), BTreeSet::new());
        for path in
            searched.iter().flat_map(|folder| files_under(folder, DEPTH).take(MAX_FILES)).filter(|path| is_audio(path))
        {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let stem = stem(&name);
            if !wanted.contains(&fold(stem)) {
                if searched.iter().any(|folder| path.parent() == Some(folder)) {
                    spare.push(stem.to_owned());
                }
                unwanted.insert((stem.to_owned(), path.clone()));
            }
            files.entry(fold(stem)).or_insert(path);
        }
        let split = spare.iter().filter(|name| name.split(' ').all(|word| wanted.contains(&fold(word))));
        let split = split.flat_map(|name| name.split(' ').map(|word| (fold(word), name.clone()))).collect();
        Self { files, searched, spare, split, unwanted, formats, comparisons: 0 }
    }

    /// The fix for the missing sample `name`, if the files show why it is not found.
    pub fn cause(&self, name: &str) -> Option<String> {
        if name.contains('"') || name.starts_with('\'') || name.ends_with('\'') {
            return Some("remove the quotes, which count as a part of the name; a name cannot hold a space".into());
        }
        if name.contains(['/', '\\']) {
            return Some("write its name alone, and move the file to a folder that is searched".into());
        }
        if let Some(file) = self.split.get(&fold(name)) {
            return Some(format!("rename {}: a space separates one sample's name from the next", Quoted(file)));
        }
        let path = self.files.get(&fold(stem(name)))?;
        let (file, folder) = (path.file_name()?.to_string_lossy(), path.parent()?);
        let (found, extension) = (Quoted(&file), path.extension()?.to_string_lossy());
        Some(if has_extension(path, &FOREIGN) {
            format!("convert {found} to {}", self.formats)
        } else if !self.is_searched(path) {
            format!(
                "{found} is in {}, which is not searched: move it, or give that folder as --source",
                folder.display()
            )
        } else if stem(name) != name {
            format!("the file is {found}: write its name with no extension")
        } else {
            let right = Quoted(format_args!("{}.{extension}", stem(&file)));
            format!("rename {found} to {right}; Windows hides the last extension")
        })
    }

    /// The spare file whose name is nearest to `name`. If `name` may be a stock one, it must be very near.
    pub fn misspelt(&mut self, name: &str, may_be_stock: bool) -> Option<&str> {
        self.comparisons += self.spare.len();
        let spare = self.spare.iter().map(String::as_str).filter(|spare| !may_be_stock || !may_be_sibling(name, spare));
        (self.comparisons <= MAX_COMPARISONS).then(|| closest(name, spare))?
    }

    /// The files that no list names, each with its name less the extension.
    pub fn unwanted(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.unwanted.iter().map(|(stem, path)| (&**stem, &**path))
    }

    /// Whether `file` is directly in a folder that is searched.
    pub fn is_searched(&self, file: &Path) -> bool {
        self.searched.iter().any(|folder| file.parent() == Some(folder))
    }
}

pub fn is_lfs_pointer(name: &str, sources: &Sources) -> bool {
    let copy = sample_file_names(name).iter().find_map(|file| sources.copies(file).next()?.ok());
    copy.is_some_and(|copy| layout::is_lfs_pointer(copy.reader))
}

/// Samples are often named in series, like `GUN18` and `GUN19` or `igiata` and `igiatb`. Such names are not
/// misspellings of each other.
fn may_be_sibling(name: &str, other: &str) -> bool {
    let letters = |name: &str| name.to_ascii_uppercase().replace(|c: char| c.is_ascii_digit(), "");
    let head = |name: &str| name.char_indices().last().map(|(end, _)| name[..end].to_ascii_uppercase());
    letters(name) == letters(other) || head(name) == head(other) || strsim::osa_distance(&fold(name), &fold(other)) > 1
}

fn is_audio(path: &Path) -> bool {
    has_extension(path, &EXTENSIONS) || has_extension(path, &FOREIGN)
}

/// Removes all audio extensions, so `horn.wav.wav` becomes `horn`.
fn stem(mut name: &str) -> &str {
    while let Some((head, _)) = name.rsplit_once('.').filter(|_| is_audio(Path::new(name))) {
        name = head;
    }
    name
}
