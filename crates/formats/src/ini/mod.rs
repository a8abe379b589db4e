//! Westwood INI text: files laid over each other, with the place that every entry came from.

mod lines;
mod number;
mod report;
#[cfg(test)]
mod tests;
mod value;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

pub use number::Number;
pub use report::{Diagnostic, Severity};
pub use report::{Fixable, Quoted, Report, closest};
pub use value::{Value, words};

use crate::error::{ErrorKind, Result};
use lines::Line;

pub const MAX_INI_BYTES: usize = 16 << 20;

/// The bytes of an INI file, and the name that diagnostics give it.
#[derive(Clone, Copy, Debug)]
pub struct IniFile<'a> {
    name: &'a str,
    data: &'a [u8],
}

impl<'a> IniFile<'a> {
    /// `data` is UTF-8, or UTF-16 with a byte order mark.
    pub fn new(name: &'a str, data: &'a [u8]) -> Self {
        Self { name, data }
    }

    /// What diagnostics call it.
    pub fn name(self) -> &'a str {
        self.name
    }

    /// Its bytes.
    pub fn data(self) -> &'a [u8] {
        self.data
    }

    /// Calls `visit` with each line and its number.
    pub fn for_each_line(self, mut visit: impl FnMut(u32, &str)) {
        let (text, ..) = encoding_rs::UTF_8.decode(self.data);
        let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
        (1..).zip(lines).for_each(|(number, line)| visit(number, line));
    }
}

/// A line of one of the files that were read together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// The file's position among them.
    pub file: u32,
    pub line: u32,
}

/// A `key=value` line. Neither side is empty.
#[derive(Debug)]
pub struct Entry {
    pub key: Box<str>,
    pub value: Box<str>,
    pub origin: Origin,
}

impl Entry {
    pub fn has_key(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }
}

/// Everything that the files say under one header.
#[derive(Debug)]
pub struct Section {
    pub name: Box<str>,
    /// Where the header first stands.
    pub origin: Origin,
    /// In the order read, including those that a later entry replaces.
    pub entries: Vec<Entry>,
}

impl Section {
    /// The entry in force for `key`. This walks the section, so it suits a fixed set of keys.
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.has_key(key))
    }

    /// The entries in force: a key seen again takes the new value and moves to the end.
    pub fn merged(&self) -> Vec<&Entry> {
        self.last_of_each(|entry| fold(&entry.key))
    }

    /// Like [`Self::merged`], but each file's keys are its own.
    pub fn merged_within_files(&self) -> Vec<&Entry> {
        self.last_of_each(|entry| (entry.origin.file, fold(&entry.key)))
    }

    fn last_of_each<K: Eq + Hash>(&self, identity: impl Fn(&Entry) -> K) -> Vec<&Entry> {
        let mut seen = HashSet::new();
        let mut last: Vec<_> = self.entries.iter().rev().filter(|entry| seen.insert(identity(entry))).collect();
        last.reverse();
        last
    }
}

/// INI files laid over each other.
#[derive(Debug, Default)]
pub struct Document {
    /// In the order of their first headers.
    pub sections: Vec<Section>,
    positions: HashMap<Box<str>, usize>,
    /// Every header in the order read, with the position of its section.
    headers: Vec<(Origin, usize)>,
}

impl Document {
    /// Fails only if a file is too large; lines that cannot be read go to `report`.
    pub fn read(files: &[IniFile], report: &mut Report) -> Result<Self> {
        if let Some(file) = files.iter().find(|file| file.data.len() > MAX_INI_BYTES) {
            let limit = format_args!("an INI file may be at most {} MiB", MAX_INI_BYTES >> 20);
            return Err(ErrorKind::TooLarge.because(limit).about(file.name));
        }
        let mut document = Self::default();
        for (position, &file) in (0..).zip(files) {
            let mut current = 0;
            lines::read(file, position, report, |origin, line| match line {
                Line::Header(name) => current = document.open(name, origin),
                Line::Entry(key, value) => {
                    document.sections[current].entries.push(Entry { key: key.into(), value: value.into(), origin });
                }
            });
        }
        Ok(document)
    }

    pub fn section(&self, name: &str) -> Option<&Section> {
        self.positions.get(&fold(name)).map(|&position| &self.sections[position])
    }

    /// The section that a line stands in.
    pub fn section_at(&self, line: Origin) -> Option<&Section> {
        let &(header, position) = self.headers[..self.headers.partition_point(|&(header, _)| header <= line)].last()?;
        (header.file == line.file).then(|| &self.sections[position])
    }

    fn open(&mut self, name: &str, origin: Origin) -> usize {
        let position = *self.positions.entry(fold(name)).or_insert_with(|| {
            self.sections.push(Section { name: name.into(), origin, entries: Vec::new() });
            self.sections.len() - 1
        });
        self.headers.push((origin, position));
        position
    }
}

/// The form in which names are compared.
pub fn fold(name: &str) -> Box<str> {
    name.to_ascii_uppercase().into()
}
