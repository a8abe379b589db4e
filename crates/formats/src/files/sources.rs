//! The list of sources, and how each one opens a file.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::{self, Folder};
use super::mix::Directory;
use super::name::{folded, is_plain};
use crate::error::{ErrorKind, Result};
use crate::reader::{FileReader, unreadable};

/// How many archives may lie one inside another, the outermost included.
pub(super) const NESTING_LIMIT: usize = 8;

/// The host's own files, searched like a folder.
pub trait FileLayer: Send + Sync {
    /// Opens the file called `name`, or returns `None` if this layer does not have it.
    ///
    /// `name` is a plain file name, never a path, in any letter case. A file may be open several times at once, each
    /// reader with a position of its own.
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn FileReader>>>;
}

/// One source's copy of a file.
#[non_exhaustive]
pub struct Opened {
    /// The source that has it.
    pub source: SourceId,
    /// What messages call the file: its path, or "X.AUD in SOUNDS.MIX".
    pub label: String,
    /// The file, at its start.
    pub reader: Box<dyn FileReader>,
}

/// A folder, archive or file layer that was added. An id is never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceId(pub(super) u32);

/// Every source, in the order added. A clone is cheap, and shares the listings and directories.
#[derive(Clone, Default)]
pub struct Sources {
    sources: Vec<Source>,
    last_id: u32,
}

#[derive(Clone)]
struct Source {
    id: SourceId,
    /// The name or path that it was added under.
    name: String,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Folder(Arc<Folder>),
    Layer(Arc<dyn FileLayer>),
    Archive(Origin, Arc<Directory>),
}

/// How to open an archive, which holds no file between look-ups.
#[derive(Clone)]
enum Origin {
    Disk(PathBuf),
    /// The file of the archive's name in an earlier source.
    Inside(SourceId),
}

impl Sources {
    /// Adds a folder. One that is there already keeps its id and its rank.
    pub fn add_directory(&mut self, path: &Path) -> Result<SourceId> {
        let folder = Folder::new(path).map_err(|error| unreadable(error).about(path.display()))?;
        Ok(self.add(path.display().to_string(), Kind::Folder(Arc::new(folder))))
    }

    /// Adds the host's own files, which rank with the folders. They take the place of any that have the name.
    pub fn add_layer(&mut self, name: &str, layer: Arc<dyn FileLayer>) -> SourceId {
        self.add(name.to_owned(), Kind::Layer(layer))
    }

    /// Adds an archive from disk, or else from the first source that has it. One that is there already keeps its id
    /// and its rank.
    pub fn add_archive(&mut self, name_or_path: &Path) -> Result<SourceId> {
        let name = name_or_path.display().to_string();
        if let Ok(path) = folder::locate(name_or_path)
            && path.is_file()
        {
            let origin = Origin::Disk(path);
            let directory = self.open_archive(&name, &origin).and_then(Directory::read).map_err(|e| e.about(&name))?;
            return Ok(self.add(name, Kind::Archive(origin, Arc::new(directory))));
        }
        let missing = || ErrorKind::NotFound.because("no such archive on disk or in any source").about(&name);
        let copy = self.copies(&name).next().ok_or_else(missing)??;
        self.add_inner_archive(&name, copy)
    }

    /// Adds `copy`, a source's file called `name`, as an archive.
    pub(super) fn add_inner_archive(&mut self, name: &str, copy: Opened) -> Result<SourceId> {
        if self.lineage(copy.source).filter(|source| source.is_archive()).count() >= NESTING_LIMIT {
            let reason = format!("archives may be nested {NESTING_LIMIT} deep at most");
            return Err(ErrorKind::TooLarge.because(reason).about(copy.label));
        }
        let directory = Directory::read(copy.reader).map_err(|error| error.about(copy.label))?;
        Ok(self.add(name.to_owned(), Kind::Archive(Origin::Inside(copy.source), Arc::new(directory))))
    }

    fn add(&mut self, name: String, kind: Kind) -> SourceId {
        if let Some(source) = self.sources.iter_mut().find(|source| source.is(&name, &kind)) {
            source.kind = kind;
            return source.id;
        }
        self.last_id += 1;
        let id = SourceId(self.last_id);
        self.sources.push(Source { id, name, kind });
        id
    }

    /// The source that was added under `name`, or else the first archive with that file name, in any letter case.
    pub fn find(&self, name: &str) -> Option<SourceId> {
        let wanted = folded(name);
        let has_file_name = |source: &&Source| source.is_archive() && folded(source.file_name()) == wanted;
        let source = self.sources.iter().find(|source| Path::new(&source.name) == Path::new(name));
        source.or_else(|| self.sources.iter().find(has_file_name)).map(|source| source.id)
    }

    /// Removes `source` and every archive that is read through it, and returns them all.
    pub fn remove(&mut self, source: SourceId) -> Vec<SourceId> {
        let removed: Vec<_> = self.ids().filter(|&id| self.lineage(id).any(|outer| outer.id == source)).collect();
        self.sources.retain(|source| !removed.contains(&source.id));
        removed
    }

    /// Takes in what has changed on disk. An archive that can no longer be read says so when a member is opened.
    pub fn rescan(&mut self) {
        for index in 0..self.sources.len() {
            let source = &self.sources[index];
            match &source.kind {
                Kind::Folder(folder) => folder.forget_listing(),
                Kind::Layer(_) => {}
                Kind::Archive(origin, _) => {
                    if let Ok(directory) = self.open_archive(&source.name, origin).and_then(Directory::read) {
                        self.sources[index].kind = Kind::Archive(origin.clone(), Arc::new(directory));
                    }
                }
            }
        }
    }

    /// The archives' labels. Those of archives on disk are paths.
    pub fn archives(&self) -> impl Iterator<Item = PathBuf> {
        self.sources.iter().filter_map(|source| match &source.kind {
            Kind::Archive(Origin::Disk(path), _) => Some(path.clone()),
            Kind::Archive(Origin::Inside(outer), _) => Some(self.copy_in(*outer, &source.name).ok()??.label.into()),
            _ => None,
        })
    }

    pub fn first(&self) -> Option<SourceId> {
        self.ids().next()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = SourceId> {
        self.sources.iter().map(|source| source.id)
    }

    /// Each source's copy of a file, opened only when it is reached: loose files first, then the archives.
    pub fn copies<'a>(&'a self, file_name: &'a str) -> impl Iterator<Item = Result<Opened>> + 'a {
        let loose = self.sources.iter().filter(|source| !source.is_archive());
        let archives = self.sources.iter().filter(|source| source.is_archive());
        loose.chain(archives).filter_map(|source| self.open(source, file_name).transpose())
    }

    /// One source's copy of a file.
    pub(super) fn copy_in(&self, source: SourceId, file_name: &str) -> Result<Option<Opened>> {
        self.get(source).map_or(Ok(None), |source| self.open(source, file_name))
    }

    fn open(&self, source: &Source, name: &str) -> Result<Option<Opened>> {
        let inside = || format!("{name} in {}", source.name);
        let (label, reader) = match &source.kind {
            Kind::Folder(_) | Kind::Layer(_) if !is_plain(name) => return Ok(None),
            Kind::Folder(folder) => {
                let path = folder.entry(name).map_err(|error| unreadable(error).about(&source.name))?;
                let Some(path) = path else { return Ok(None) };
                let label = Path::new(&source.name).join(path.file_name().unwrap_or_default());
                (label.display().to_string(), open_on_disk(&path))
            }
            Kind::Layer(layer) => (inside(), layer.open(name).map_err(unreadable)),
            Kind::Archive(origin, directory) => {
                let Some(entry) = directory.entry(name) else { return Ok(None) };
                let archive = self.open_archive(&source.name, origin);
                (inside(), archive.and_then(|archive| directory.open(entry, archive)).map(Some))
            }
        };
        let reader = reader.map_err(|error| error.about(&label))?;
        Ok(reader.map(|reader| Opened { source: source.id, label, reader }))
    }

    fn open_archive(&self, name: &str, origin: &Origin) -> Result<Box<dyn FileReader>> {
        let reader = match origin {
            Origin::Disk(path) => open_on_disk(path)?,
            Origin::Inside(outer) => self.copy_in(*outer, name)?.map(|copy| copy.reader),
        };
        reader.ok_or_else(|| ErrorKind::Io.because("the archive is no longer there"))
    }

    fn get(&self, id: SourceId) -> Option<&Source> {
        self.sources.binary_search_by_key(&id.0, |source| source.id.0).ok().map(|index| &self.sources[index])
    }

    /// A source, then the one that it is read through, and so on outwards.
    fn lineage(&self, id: SourceId) -> impl Iterator<Item = &Source> {
        std::iter::successors(self.get(id), |source| match source.kind {
            Kind::Archive(Origin::Inside(outer), _) => self.get(outer),
            _ => None,
        })
    }
}

impl Source {
    fn is_archive(&self) -> bool {
        matches!(self.kind, Kind::Archive(..))
    }

    fn file_name(&self) -> &str {
        self.name.rsplit_once(std::path::is_separator).map_or(&self.name, |(_, file_name)| file_name)
    }

    /// Whether a source of this name and kind would be this one over again.
    fn is(&self, name: &str, kind: &Kind) -> bool {
        match (&self.kind, kind) {
            (Kind::Folder(ours), Kind::Folder(theirs)) => ours.path() == theirs.path(),
            (Kind::Layer(_), Kind::Layer(_)) => self.name == name,
            (Kind::Archive(ours, _), Kind::Archive(theirs, _)) => match (ours, theirs) {
                (Origin::Disk(ours), Origin::Disk(theirs)) => ours == theirs,
                (Origin::Inside(ours), Origin::Inside(theirs)) => ours == theirs && folded(&self.name) == folded(name),
                _ => false,
            },
            _ => false,
        }
    }
}

fn open_on_disk(path: &Path) -> Result<Option<Box<dyn FileReader>>> {
    Ok(folder::open(path).map_err(unreadable)?.map(|file| Box::new(file) as _))
}
