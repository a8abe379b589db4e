//! Sections and entries as the games hold them. Unlike in a [`Document`](crate::ini::Document), names need their exact
//! letter case, and entries can be moved and copied.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::ini::{Place, characters_before};

/// A `key=value` line.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As the line spells it.
    pub key: Rc<str>,
    /// As the line spells it, without its comment.
    pub value: Rc<str>,
    /// Where the key was written.
    pub place: Place,
    pub(super) value_column: u32,
}

impl Entry {
    /// Where `word`, a part of the value, was written.
    pub fn place_of(&self, word: &str) -> Place {
        Place { column: self.value_column + characters_before(word, &self.value), ..self.place.clone() }
    }
}

/// Everything under the headers of one name.
#[derive(Debug)]
pub struct Section {
    /// As its headers spell it.
    pub name: Rc<str>,
    /// Where its first header was written.
    pub place: Place,
    /// In the order read, including entries that a later one replaces.
    pub entries: Vec<Entry>,
}

impl Section {
    /// The last entry for `key`.
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| &*entry.key == key)
    }

    /// The last entry for each key.
    pub fn in_force(&self) -> Vec<&Entry> {
        let mut seen = HashSet::new();
        let mut last: Vec<_> = self.entries.iter().rev().filter(|entry| seen.insert(&entry.key)).collect();
        last.reverse();
        last
    }

    pub(super) fn keys(&self) -> HashSet<Rc<str>> {
        self.entries.iter().map(|entry| entry.key.clone()).collect()
    }
}

/// The sections of an INI file.
#[derive(Debug, Default)]
pub struct Ini {
    /// In the order of their first headers.
    pub sections: Vec<Section>,
    positions: HashMap<Rc<str>, usize>,
}

impl Ini {
    /// The position of the section `name` in [`Self::sections`].
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The section `name`.
    pub fn section(&self, name: &str) -> Option<&Section> {
        self.position(name).map(|position| &self.sections[position])
    }

    /// The effective entries of the section `name`. Empty if there is no such section.
    pub fn entries(&self, name: &str) -> Vec<&Entry> {
        self.section(name).map(Section::in_force).unwrap_or_default()
    }

    /// Lays `top` over this file as the client does: a replaced key keeps its position.
    pub fn replace_keys(&mut self, top: Self) {
        for section in top.sections {
            let position = self.open(&section.name, section.place);
            let entries = &mut self.sections[position].entries;
            let inherited: HashMap<_, _> = entries.iter().map(|entry| entry.key.clone()).zip(0..).collect();
            for entry in section.entries {
                match inherited.get(&entry.key) {
                    Some(&position) => entries[position] = entry,
                    None => entries.push(entry),
                }
            }
        }
    }

    /// Lays `top` over this file as the games do: a replaced key moves to the end.
    pub(super) fn append(&mut self, top: Self) {
        for section in top.sections {
            let position = self.open(&section.name, section.place);
            self.sections[position].entries.extend(section.entries);
        }
    }

    /// Appends the entries of `bases` whose keys this file lacks. The first base with a key wins.
    pub(super) fn fill_from(&mut self, bases: &[Self]) {
        let mut keys_by_section = HashMap::new();
        for base in bases.iter().flat_map(|base| &base.sections) {
            let position = self.open(&base.name, base.place.clone());
            let section = &mut self.sections[position];
            let keys = keys_by_section.entry(position).or_insert_with(|| section.keys());
            section.entries.extend(base.in_force().into_iter().filter(|entry| keys.insert(entry.key.clone())).cloned());
        }
    }

    /// The position of the section `name`, which is added if it is new.
    pub(super) fn open(&mut self, name: &str, place: Place) -> usize {
        self.position(name).unwrap_or_else(|| {
            let name: Rc<str> = name.into();
            self.positions.insert(name.clone(), self.sections.len());
            self.sections.push(Section { name, place, entries: Vec::new() });
            self.sections.len() - 1
        })
    }

    /// Empties the section `name`, and returns the entries that it had.
    pub(super) fn take(&mut self, name: &str) -> Vec<Entry> {
        self.position(name).map(|position| std::mem::take(&mut self.sections[position].entries)).unwrap_or_default()
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&Entry) -> bool) {
        self.sections.iter_mut().for_each(|section| section.entries.retain(&keep));
    }
}
