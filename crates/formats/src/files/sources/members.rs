//! What a source holds.

use std::collections::HashMap;
use std::io::Read;

use super::{Contents, Kind, Opened, Source, SourceId, Sources};
use crate::error::{ErrorKind, Result};
use crate::files::mix;
use crate::files::name::is_plain;
use crate::ini::{Diagnostic, detect};
use crate::kinds;
use crate::reader::unreadable;

/// The list of names that community tools add to an archive.
const DATABASE: &str = "local mix database.dat";
const DATABASE_HEADER_LEN: usize = 52;
const MAX_DATABASE_LEN: u64 = 4 << 20;

/// A file in a folder, a MIX archive or a bag.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// `None` for a member of a MIX archive whose name is unknown. A name from an archive or a bag can be any text, so
    /// validate it before using it in a path.
    pub name: Option<String>,
    /// The hash that a MIX archive stores in place of the name.
    pub id: Option<u32>,
    /// The size in bytes. For a sample in a bag, this is the size of the WAV file that it opens as.
    pub size: u64,
}

impl Sources {
    /// Lists the files in `source`, sorted by name. Files without a name come last, sorted by id. A file layer cannot
    /// be listed.
    ///
    /// The names in a MIX archive are recovered from its own `local mix database.dat`, and from `candidates`.
    pub fn members(
        &self,
        source: SourceId,
        candidates: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<Member>> {
        let source = self.known(source)?;
        let named = |(name, size)| Member { name: Some(name), id: None, size };
        let mut members: Vec<_> = match &source.kind {
            Kind::Layer(_) => return Err(ErrorKind::Argument.because("cannot be listed").about(&source.name)),
            Kind::Folder(folder) => {
                folder.files().map_err(|error| unreadable(error).about(&source.name))?.into_iter().map(named).collect()
            }
            Kind::Archive(_, contents) => match &**contents {
                Contents::Bag(index) => {
                    index.entries().iter().map(|at| named((index.file_name(at), at.file_len()))).collect()
                }
                Contents::Mix(directory) => {
                    let mut names = HashMap::new();
                    let database = self.database(source).unwrap_or_default();
                    let encoding = detect(&database);
                    for name in database.split(|&byte| byte == 0) {
                        names.entry(mix::id(name)).or_insert_with(|| encoding.decode(name).0.into_owned());
                    }
                    let mut offer = |name: &str| {
                        if let Some(entry) = self.mix_entry(directory, name) {
                            names.entry(entry.id).or_insert_with(|| name.to_owned());
                        }
                    };
                    candidates.into_iter().for_each(|name| offer(name.as_ref()));
                    offer(DATABASE);
                    let member = |&mix::Entry { id, size, .. }| Member {
                        name: names.get(&id).cloned(),
                        id: Some(id),
                        size: size.into(),
                    };
                    directory.entries().iter().map(member).collect()
                }
            },
        };
        members.sort_by_cached_key(|member| (member.name.is_none(), member.name.as_deref().map(str::to_uppercase)));
        Ok(members)
    }

    /// Opens one of the [`members`](Self::members) of `source`, whether or not its name is known.
    pub fn open_member(&self, source: SourceId, member: &Member) -> Result<Opened> {
        let source = self.known(source)?;
        let name = member.name.clone().unwrap_or_else(|| format!("{:08X}", member.id.unwrap_or_default()));
        let label = format!("{name} in {}", source.name);
        if let Kind::Archive(origin, contents) = &source.kind
            && let Contents::Mix(directory) = &**contents
            && let Some(entry) = member.id.and_then(|id| directory.entry_by_id(id))
        {
            let reader = self.open_archive(&source.name, origin).and_then(|archive| directory.open(entry, archive));
            return Ok(Opened { source: source.id, reader: reader.map_err(|error| error.about(&label))?, label });
        }
        self.open(source, &name)?.ok_or_else(|| ErrorKind::NotFound.because("no such file").about(label))
    }

    /// Returns whether `source` may have a file called `file_name`. No file is opened, so a file layer is assumed to
    /// have it.
    pub fn may_have(&self, source: SourceId, file_name: &str) -> bool {
        self.get(source).is_some_and(|source| match &source.kind {
            Kind::Folder(folder) => !matches!(folder.entry(file_name), Ok(None)),
            Kind::Layer(_) => is_plain(file_name),
            Kind::Archive(_, contents) => match &**contents {
                Contents::Mix(directory) => self.mix_entry(directory, file_name).is_some(),
                Contents::Bag(index) => self.bag_entry(index, file_name).is_some(),
            },
        })
    }

    /// A warning if `source` is a MIX archive that was made for Tiberian Dawn or Red Alert. Such an archive opens, but no
    /// file is found in it. This is known only of an archive that has the list of names that XCC Mixer adds.
    pub fn check_hashes(&self, source: SourceId) -> Option<Diagnostic> {
        self.get(source).and_then(|source| hashed_for_older_game(source, DATABASE))
    }

    /// The same warning for an archive that would have `file_name`, had it been made for the right game.
    pub fn misfiled(&self, file_name: &str) -> Option<Diagnostic> {
        self.sources.iter().find_map(|source| hashed_for_older_game(source, file_name))
    }

    /// The names in an archive's database, each ended by a zero.
    fn database(&self, archive: &Source) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(archive, DATABASE).ok()??.reader.take(MAX_DATABASE_LEN).read_to_end(&mut bytes).ok()?;
        Some(bytes.get(DATABASE_HEADER_LEN..)?.to_vec())
    }

    fn known(&self, source: SourceId) -> Result<&Source> {
        self.get(source).ok_or_else(|| ErrorKind::Argument.because("the source has been removed"))
    }
}

fn hashed_for_older_game(source: &Source, file_name: &str) -> Option<Diagnostic> {
    let Kind::Archive(_, contents) = &source.kind else { return None };
    matches!(&**contents, Contents::Mix(directory) if directory.has_old_hash_of(file_name)).then(|| {
        let cause = "its names are hashed for Tiberian Dawn or Red Alert, so the game finds nothing in it";
        Diagnostic::warning(kinds::ARCHIVE_FOR_OTHER_GAME, format_args!("{}: {cause}", source.name))
            .about(source.file_name())
            .with_fix("make it again with `ts-sound pack`, or in XCC Mixer with the game set to Tiberian Sun")
    })
}
