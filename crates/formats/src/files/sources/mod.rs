//! The list of sources, and how each one opens a file.

mod members;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use members::Member;

use super::bag;
use super::folder::{self, Folder};
use super::mix::{self, Directory};
use super::name::{folded, is_plain};
use crate::error::{ErrorKind, Result};
use crate::ini::CodePages;
use crate::layout::{LFS_FIX, Layout, SharedEncoding, is_lfs_pointer};
use crate::reader::{FileReader, unreadable};

/// The maximum nesting depth of archives, counting the outermost.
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

/// Identifies a folder, archive, bag or file layer that was added. Ids are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceId(pub(super) u32);

/// One of the [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceInfo<'a> {
    /// Its id.
    pub id: SourceId,
    /// The name or path that it was added under.
    pub name: &'a str,
    /// What it is.
    pub kind: SourceKind,
}

/// What a source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SourceKind {
    /// A folder on disk.
    Folder,
    /// The host's own files.
    Layer,
    /// A MIX archive.
    Mix,
    /// A bag of samples with its index.
    Bag,
}

/// Where files are looked for: folders and file layers in the order added, and then archives in the order added.
///
/// A clone is cheap, and shares the listings and directories.
#[derive(Clone, Default)]
pub struct Sources {
    /// In search order.
    sources: Vec<Source>,
    last_id: u32,
    /// The archives of the current side.
    pub(super) side_archives: Vec<SourceId>,
    layout: Arc<Layout>,
    /// The mounted game's folder. Removing it resets `layout`.
    pub(super) game_folder: Option<SourceId>,
    pub(crate) code_pages: CodePages,
    /// How [`Self::join`] decodes files.
    pub(crate) name_encoding: SharedEncoding,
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
    Archive(Origin, Arc<Contents>),
}

enum Contents {
    Mix(Directory),
    Bag(bag::Index),
}

/// How to reopen an archive. Its file is not kept open between lookups.
#[derive(Clone)]
enum Origin {
    Disk(PathBuf),
    /// A file with the archive's name, inside an earlier source.
    Inside(SourceId),
}

impl Sources {
    /// Where the mounted game keeps its INI files, and whose rules they are read by.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Replaces the layout that [`Self::mount_game`] found.
    pub fn set_layout(&mut self, layout: Layout) {
        self.layout = Arc::new(layout);
    }

    /// The code pages of the lists that were [adopted](Self::adopt_code_pages).
    pub fn code_pages(&self) -> &CodePages {
        &self.code_pages
    }

    /// Adds a folder. A folder that was added before keeps its id and its position in the search order.
    pub fn add_directory(&mut self, path: &Path) -> Result<SourceId> {
        let folder = Folder::new(path).map_err(|error| unreadable(error).about(path.display()))?;
        Ok(self.add(path.display().to_string(), Kind::Folder(Arc::new(folder))))
    }

    /// Adds the host's own files, which rank with the folders. They replace any layer of the same name.
    pub fn add_layer(&mut self, name: &str, layer: Arc<dyn FileLayer>) -> SourceId {
        self.add(name.to_owned(), Kind::Layer(layer))
    }

    /// Adds a MIX archive or a bag from disk, or else from the first source that has it. An archive that was already
    /// added keeps its id and its place in the search order.
    ///
    /// Name a bag by its `.bag` file or by the `.idx` file beside it. Its samples appear as WAV files.
    pub fn add_archive(&mut self, name_or_path: &Path) -> Result<SourceId> {
        let given = name_or_path.display().to_string();
        let (name, path) = match bag::pair(&given) {
            Some([_, bag]) => (bag.clone(), bag.into()),
            None => (given, name_or_path.to_owned()),
        };
        if let Ok(path) = folder::locate(&path)
            && path.is_file()
        {
            let origin = Origin::Disk(path);
            let contents = self.read_contents(&name, &origin).map_err(|error| error.about(&name))?;
            return Ok(self.add(name, Kind::Archive(origin, contents)));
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
        drop(copy.reader);
        let origin = Origin::Inside(copy.source);
        let contents = self.read_contents(name, &origin).map_err(|error| error.about(copy.label))?;
        Ok(self.add(name.to_owned(), Kind::Archive(origin, contents)))
    }

    fn read_contents(&self, name: &str, origin: &Origin) -> Result<Arc<Contents>> {
        let is_pointer = || self.open_archive(name, origin).is_ok_and(is_lfs_pointer);
        let Some([index_name, _]) = bag::pair(name) else {
            return match Directory::read(self.open_archive(name, origin)?) {
                Err(error) if error.kind() == ErrorKind::Format && is_pointer() => Err(error.kind().because(LFS_FIX)),
                directory => Ok(Arc::new(Contents::Mix(directory?))),
            };
        };
        // Only the index is read here, so nothing else would notice.
        if is_pointer() {
            return Err(ErrorKind::Format.because(LFS_FIX));
        }
        let index = match origin {
            Origin::Disk(bag) => open_on_disk(&folder::locate(&bag.with_extension("idx")).map_err(unreadable)?)?,
            Origin::Inside(outer) => self.copy_in(*outer, &index_name)?.map(|copy| copy.reader),
        };
        let missing = || ErrorKind::NotFound.because(format_args!("its index {index_name} is not beside it"));
        let index = bag::Index::read(index.ok_or_else(missing)?).map_err(|error| error.about(index_name))?;
        Ok(Arc::new(Contents::Bag(index)))
    }

    fn add(&mut self, name: String, kind: Kind) -> SourceId {
        if let Some(source) = self.sources.iter_mut().find(|source| source.is(&name, &kind)) {
            source.kind = kind;
            return source.id;
        }
        self.last_id += 1;
        let id = SourceId(self.last_id);
        let source = Source { id, name, kind };
        let before = self.sources.iter().rposition(|other| source.is_archive() || !other.is_archive());
        self.sources.insert(before.map_or(0, |before| before + 1), source);
        id
    }

    /// Moves `source` to just before `other` in the search order.
    pub(super) fn move_before(&mut self, source: SourceId, other: SourceId) {
        let moved: Vec<_> = self.sources.extract_if(.., |moved| moved.id == source).collect();
        let position = self.ids().position(|id| id == other).unwrap_or(self.sources.len());
        self.sources.splice(position..position, moved);
    }

    /// The source that was added under `name`, or else the first archive with that file name, in any letter case.
    pub fn find(&self, name: &str) -> Option<SourceId> {
        let name = bag::pair(name).map_or(name.to_owned(), |[_, bag]| bag);
        let wanted = folded(&name);
        let has_file_name = |source: &&Source| source.is_archive() && folded(source.file_name()) == wanted;
        let source = self.sources.iter().find(|source| Path::new(&source.name) == Path::new(&name));
        source.or_else(|| self.sources.iter().find(has_file_name)).map(|source| source.id)
    }

    /// Removes `source` and every archive that is read through it, and returns them all.
    pub fn remove(&mut self, source: SourceId) -> Vec<SourceId> {
        let removed: Vec<_> = self.ids().filter(|&id| self.lineage(id).any(|outer| outer.id == source)).collect();
        self.sources.retain(|source| !removed.contains(&source.id));
        if self.game_folder == Some(source) {
            self.set_layout(Layout::default());
        }
        removed
    }

    /// Lists the folders and reads the archives' directories again. If an archive can no longer be read, opening one of
    /// its members is an error.
    pub fn rescan(&mut self) {
        // An archive is always added after the source that it is read through.
        let mut order: Vec<_> = (0..self.sources.len()).collect();
        order.sort_by_key(|&index| self.sources[index].id.0);
        for index in order {
            let source = &self.sources[index];
            match &source.kind {
                Kind::Folder(folder) => folder.forget_listing(),
                Kind::Layer(_) => {}
                Kind::Archive(origin, _) => {
                    if let Ok(contents) = self.read_contents(&source.name, origin) {
                        self.sources[index].kind = Kind::Archive(origin.clone(), contents);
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

    /// Every source, in search order.
    pub fn iter(&self) -> impl Iterator<Item = SourceInfo<'_>> {
        self.sources.iter().map(|source| {
            let kind = match &source.kind {
                Kind::Folder(_) => SourceKind::Folder,
                Kind::Layer(_) => SourceKind::Layer,
                Kind::Archive(_, contents) if matches!(**contents, Contents::Bag(_)) => SourceKind::Bag,
                Kind::Archive(..) => SourceKind::Mix,
            };
            SourceInfo { id: source.id, name: &source.name, kind }
        })
    }

    /// The source that is searched first.
    pub fn first(&self) -> Option<SourceId> {
        self.ids().next()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = SourceId> {
        self.sources.iter().map(|source| source.id)
    }

    /// The upper-case names in `source`, if it is a folder.
    pub(super) fn loose_names(&self, source: SourceId) -> Vec<String> {
        match self.get(source).map(|source| &source.kind) {
            Some(Kind::Folder(folder)) => folder.folded_names(),
            _ => Vec::new(),
        }
    }

    /// Each source's copy of a file, in search order. Each is opened only when it is reached.
    pub fn copies<'a>(&'a self, file_name: &'a str) -> impl Iterator<Item = Result<Opened>> + 'a {
        self.sources.iter().filter_map(|source| self.open(source, file_name).transpose())
    }

    /// One source's copy of a file.
    pub fn copy_in(&self, source: SourceId, file_name: &str) -> Result<Option<Opened>> {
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
            Kind::Archive(origin, contents) => {
                let archive = || self.open_archive(&source.name, origin);
                let member = match &**contents {
                    Contents::Mix(directory) => {
                        self.mix_entry(directory, name).map(|entry| directory.open(entry, archive()?))
                    }
                    Contents::Bag(index) => self.bag_entry(index, name).map(|entry| entry.open(archive()?)),
                };
                let Some(member) = member else { return Ok(None) };
                (inside(), member.map(Some))
            }
        };
        let reader = reader.map_err(|error| error.about(&label))?;
        Ok(reader.map(|reader| Opened { source: source.id, label, reader }))
    }

    fn mix_entry(&self, directory: &Directory, name: &str) -> Option<mix::Entry> {
        self.code_pages.encode(name).find_map(|name| directory.entry(&name))
    }

    fn bag_entry(&self, index: &bag::Index, name: &str) -> Option<bag::Entry> {
        index.named(name).or_else(|| self.code_pages.encode(name).find_map(|name| index.entry(&name)))
    }

    fn open_archive(&self, name: &str, origin: &Origin) -> Result<Box<dyn FileReader>> {
        let reader = match origin {
            Origin::Disk(path) => open_on_disk(path)?,
            Origin::Inside(outer) => self.copy_in(*outer, name)?.map(|copy| copy.reader),
        };
        reader.ok_or_else(|| ErrorKind::Io.because("the archive is no longer there"))
    }

    fn get(&self, id: SourceId) -> Option<&Source> {
        self.sources.iter().find(|source| source.id == id)
    }

    /// A source, followed by each source that contains it, from the innermost to the outermost.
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

    /// Whether adding a source of this name and kind would duplicate this source.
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
