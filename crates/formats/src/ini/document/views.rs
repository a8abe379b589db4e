//! Views of a document's sections and entries.

use std::fmt::{self, Debug, Display};
use std::hash::Hash;

use super::Document;
use crate::ini::file::Origin;
use crate::ini::names::{Folded, Index};
use crate::ini::report::Quoted;

/// A `key=value` line. In a [`Document`], neither side is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    /// The key, as written.
    pub key: &'a str,
    /// The value as written, without its comment.
    pub value: &'a str,
    /// The entry's file and line.
    pub origin: Origin,
    /// Where the value starts, counted in characters from 1.
    pub value_column: u32,
}

impl Entry<'_> {
    /// Whether its key is `key`, in any letter case.
    pub fn has_key(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    /// The line, quoted for use in a message.
    pub fn quoted(self) -> impl Display {
        Quoted(fmt::from_fn(move |f| write!(f, "{}={}", self.key, self.value)))
    }
}

/// One header, and the entries from there to the next.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// The section name, as this header spells it.
    pub name: &'a str,
    /// The header's file and line.
    pub origin: Origin,
    pub(super) document: &'a Document,
    pub(super) header: u32,
}

impl<'a> Block<'a> {
    /// The entries, in the order read.
    pub fn entries(self) -> impl DoubleEndedIterator<Item = Entry<'a>> {
        self.document.entries_under(self.header).map(|position| self.document.entry(position))
    }
}

/// All entries under headers with the same name, across all files.
#[derive(Clone, Copy, Debug)]
pub struct Section<'a> {
    /// The name, as the first header spells it.
    pub name: &'a str,
    /// The first header's file and line.
    pub origin: Origin,
    first: Block<'a>,
}

impl<'a> Section<'a> {
    pub(super) fn starting_with(first: Block<'a>) -> Self {
        Self { name: first.name, origin: first.origin, first }
    }

    /// Each of its headers, in the order read.
    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        std::iter::successors(Some(self.first), |block| block.document.block_after(block.header))
    }

    /// All entries in the order read, including those that a later entry overrides.
    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.blocks().flat_map(Block::entries)
    }

    /// Returns the effective entry for `key`, in any letter case. This is a linear search, so use it for a fixed set of
    /// keys.
    pub fn get(self, key: &str) -> Option<Entry<'a>> {
        let last = self.positions().filter(|&position| self.key(position) == Folded(key)).last();
        last.map(|position| self.entry(position))
    }

    /// The effective entries. If a key is repeated, only its last entry is returned, at that entry's position.
    pub fn merged(self) -> impl Iterator<Item = Entry<'a>> {
        self.last_of_each(move |position| self.key(position)).map(move |position| self.entry(position))
    }

    /// Like [`merged`](Self::merged), but a key only overrides entries in the same file.
    pub fn merged_within_files(self) -> impl Iterator<Item = Entry<'a>> {
        self.last_of_each(move |position| (self.entry(position).origin.file, self.key(position)))
            .map(move |position| self.entry(position))
    }

    /// The entries that get an id in a list such as `[SoundList]`. These are the effective entries, without repeats of
    /// an earlier value.
    pub fn listed(self) -> impl Iterator<Item = Entry<'a>> {
        let mut seen = self.index();
        self.last_of_each(move |position| self.key(position))
            .filter(move |&position| seen.insert(position, |position| Folded(self.entry(position).value)).is_none())
            .map(move |position| self.entry(position))
    }

    /// Each entry whose key is seen again, with the entry that replaces it.
    pub fn replacements(self) -> impl Iterator<Item = (Entry<'a>, Entry<'a>)> {
        let mut keys = self.index();
        self.positions().filter_map(move |position| {
            let earlier = keys.insert(position, |position| self.key(position))?;
            Some((self.entry(earlier), self.entry(position)))
        })
    }

    fn last_of_each<K: Hash + PartialEq>(self, key_at: impl Fn(u32) -> K) -> impl Iterator<Item = u32> {
        let mut keys = self.index();
        let mut replaced: Vec<_> = self.positions().filter_map(|position| keys.insert(position, &key_at)).collect();
        replaced.sort_unstable();
        let mut replaced = replaced.into_iter().peekable();
        self.positions().filter(move |position| replaced.next_if_eq(position).is_none())
    }

    fn index(self) -> Index {
        Index::for_up_to(self.blocks().map(|block| block.document.entries_under(block.header).len()).sum())
    }

    fn positions(self) -> impl Iterator<Item = u32> {
        self.blocks().flat_map(|block| block.document.entries_under(block.header))
    }

    fn key(self, position: u32) -> Folded<'a> {
        Folded(self.first.document.key(position))
    }

    fn entry(self, position: u32) -> Entry<'a> {
        self.first.document.entry(position)
    }
}

impl Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Block").field("name", &self.name).field("origin", &self.origin).finish_non_exhaustive()
    }
}
