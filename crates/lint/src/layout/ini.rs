//! INI text as the games, their extensions and the CnCNet client hold it.
//!
//! Unlike the library's own reading, names keep their exact case, and an empty value is kept until the client is done.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::finding::Place;
use crate::text::Text;

/// Most of a map's bytes, none of which can name a sound.
const PACKED: [&str; 5] = ["IsoMapPack5", "OverlayPack", "OverlayDataPack", "PreviewPack", "Digest"];

pub enum Line<'a> {
    /// `[name]`, or Ares's `[name]:[parent]`.
    Header {
        name: &'a str,
        parent: Option<&'a str>,
    },
    Entry {
        key: &'a str,
        value: &'a str,
    },
}

/// Calls `visit` with each header, each entry under one, and their line numbers.
pub fn for_each_line(text: &Text, mut visit: impl FnMut(u32, Line)) {
    let mut wants_entries = false;
    text.as_ini().for_each_line(|number, line| {
        let line = trim(line);
        if !wants_entries && !line.starts_with('[') {
            return;
        }
        let line = line.split(';').next().unwrap_or_default();
        if line.starts_with('[') {
            let header = bracketed(line);
            wants_entries = header.is_some_and(|(name, _)| !PACKED.contains(&name));
            if let Some((name, rest)) = header {
                let parent = trim(rest).strip_prefix(':').and_then(|rest| bracketed(trim(rest)));
                visit(number, Line::Header { name, parent: parent.map(|(parent, _)| parent) });
            }
        } else if let Some((key, value)) = line.split_once('=').filter(|(key, _)| !key.is_empty()) {
            visit(number, Line::Entry { key: trim(key), value: trim(value) });
        }
    });
}

fn bracketed(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('[')?.split_once(']').map(|(name, rest)| (trim(name), rest))
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}')
}

#[derive(Clone)]
pub struct Entry {
    pub key: Rc<str>,
    pub value: Rc<str>,
    pub place: Place,
}

impl Entry {
    pub fn place_of(&self, _word: &str) -> Place {
        self.place.clone()
    }
}

pub struct Section {
    pub name: Rc<str>,
    pub place: Place,
    /// In the order read, with those that a later one replaces.
    pub entries: Vec<Entry>,
}

impl Section {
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
}

#[derive(Default)]
pub struct Ini {
    pub sections: Vec<Section>,
    positions: HashMap<Rc<str>, usize>,
}

impl Ini {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn section(&self, name: &str) -> Option<&Section> {
        self.position(name).map(|position| &self.sections[position])
    }

    /// The entries in force in the section `name`, if there is one.
    pub fn entries(&self, name: &str) -> Vec<&Entry> {
        self.section(name).map(Section::in_force).unwrap_or_default()
    }

    /// The position of the section `name`, which is added if it is new.
    pub fn open(&mut self, name: &str, place: Place) -> usize {
        self.position(name).unwrap_or_else(|| {
            let name: Rc<str> = name.into();
            self.positions.insert(name.clone(), self.sections.len());
            self.sections.push(Section { name, place, entries: Vec::new() });
            self.sections.len() - 1
        })
    }

    /// Empties the section `name`, and gives what it had.
    pub fn take(&mut self, name: &str) -> Vec<Entry> {
        self.position(name).map(|position| std::mem::take(&mut self.sections[position].entries)).unwrap_or_default()
    }

    /// Lays `top` over this as the client does: a replaced key keeps its place.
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

    /// To the game, an empty value is an absent key.
    pub fn drop_empty_values(&mut self) {
        self.sections.iter_mut().for_each(|section| section.entries.retain(|entry| !entry.value.is_empty()));
    }
}
