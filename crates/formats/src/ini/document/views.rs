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
    /// As the line spells it.
    pub key: &'a str,
    /// As the line spells it, without its comment.
    pub value: &'a str,
    /// Where it stands.
    pub origin: Origin,
    /// Where the value starts, counted in characters from 1.
    pub value_column: u32,
}

impl Entry<'_> {
    /// Whether its key is `key`, in any letter case.
    pub fn has_key(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    /// The line, fit for a message.
    pub fn quoted(self) -> impl Display {
        Quoted(fmt::from_fn(move |f| write!(f, "{}={}", self.key, self.value)))
    }
}

/// One header, and the entries from there to the next.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// As this header spells it.
    pub name: &'a str,
    /// Where the header stands.
    pub origin: Origin,
    pub(super) document: &'a Document,
    pub(super) header: u32,
}

impl<'a> Block<'a> {
    /// In the order read.
    pub fn entries(self) -> impl DoubleEndedIterator<Item = Entry<'a>> {
        self.document.entries_under(self.header).map(|position| self.document.entry(position))
    }
}

/// Everything that the files say under headers of one name.
#[derive(Clone, Copy, Debug)]
pub struct Section<'a> {
    /// As its first header spells it.
    pub name: &'a str,
    /// Where its first header stands.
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

    /// In the order read, including those that a later entry replaces.
    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.blocks().flat_map(Block::entries)
    }

    /// The entry in force for `key`, in any letter case. This walks the section, so it suits a fixed set of keys.
    pub fn get(self, key: &str) -> Option<Entry<'a>> {
        let last = self.positions().filter(|&position| self.key(position) == Folded(key)).last();
        last.map(|position| self.entry(position))
    }

    /// The entries in force: of those with one key, only the last, in its own place.
    pub fn merged(self) -> impl Iterator<Item = Entry<'a>> {
        self.last_of_each(move |position| self.key(position)).map(move |position| self.entry(position))
    }

    /// Like [`merged`](Self::merged), but each file's keys are its own.
    pub fn merged_within_files(self) -> impl Iterator<Item = Entry<'a>> {
        self.last_of_each(move |position| (self.entry(position).origin.file, self.key(position)))
            .map(move |position| self.entry(position))
    }

    /// The entries of a list such as `[SoundList]` that take an id: those in force, and of them the first for each value.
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
