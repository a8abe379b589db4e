//! The likely fix for a name that is not listed.

use std::collections::HashMap;
use std::path::Path;

use ts_sound_bank::mods::has_extension;
use ts_sound_bank::sounds::{Bank, SoundId};
use ts_sound_formats::decode::EXTENSIONS;
use ts_sound_formats::files::{Sources, sample_file_names};
use ts_sound_formats::ini::{Document, Quoted, closest, words};

use crate::ids::Ids;
use crate::target::Target;

/// How many names may be compared in search of misspellings, so that a huge mod stays quick.
const MAX_COMPARISONS: usize = 2_000_000;

pub struct Advice<'a> {
    ids: &'a Ids,
    bank: &'a Bank,
    document: &'a Document,
    sources: &'a Sources,
    /// The sounds of a list that the target leaves unread, and that list's name.
    unread: Option<(&'a Ids, &'a str)>,
    given: HashMap<Box<str>, (String, Vec<SoundId>)>,
    comparisons: usize,
}

impl<'a> Advice<'a> {
    pub fn new(
        ids: &'a Ids,
        bank: &'a Bank,
        document: &'a Document,
        sources: &'a Sources,
        unread: Option<(&'a Ids, &'a str)>,
    ) -> Self {
        Self { ids, bank, document, sources, unread, given: HashMap::new(), comparisons: 0 }
    }

    /// The fix for the unlisted `name`, and the listed sounds that its author most likely meant.
    pub fn on(&mut self, name: &str) -> (String, Vec<SoundId>) {
        if !self.given.contains_key(name) {
            let advice = if let Some(fix) = self.cause(name) {
                (fix, self.listed_in(name))
            } else if let Some(meant) = self.misspelt(name, self.ids) {
                (format!("did you mean {}?", Quoted(meant)), self.bank.find(meant).into_iter().collect())
            } else {
                ("add it at the end of [SoundList], or name a sound that is there".into(), Vec::new())
            };
            self.given.insert(name.into(), advice);
        }
        self.given[name].clone()
    }

    /// The name among `ids` that `name` is a misspelling of.
    pub fn misspelt<'i>(&mut self, name: &str, ids: &'i Ids) -> Option<&'i str> {
        self.comparisons += ids.names().len();
        (self.comparisons <= MAX_COMPARISONS).then(|| closest(name, ids.names().iter().map(String::as_str)))?
    }

    /// The listed sounds in `value`, whatever separates them, and with or without quotes or an extension.
    pub fn listed_in(&self, value: &str) -> Vec<SoundId> {
        let find = |word: &str| self.bank.find(word).or_else(|| self.bank.find(word.rsplit_once('.')?.0));
        words(value).filter_map(|word| find(word.trim_matches(['"', '\'']))).collect()
    }

    fn cause(&self, name: &str) -> Option<String> {
        let is_listed = |name: &str| self.ids.find(name).is_some();
        let stem = name.rsplit_once('.').filter(|_| has_extension(Path::new(name), &EXTENSIONS)).map(|(stem, _)| stem);
        Some(if is_listed(name) {
            format!("the game keeps only {} characters of a listed name: shorten it", Target::MAX_NAME_CHARS)
        } else if is_listed(name.trim()) {
            "remove the space beside the comma: the game takes it as a part of the name".into()
        } else if name.contains(['"', '\'']) && is_listed(name.trim_matches(['"', '\'', ' '])) {
            "remove the quotes: the game takes them as a part of the name".into()
        } else if name.contains(',') {
            "this key takes one sound, not a list".into()
        } else if name.contains([' ', '\t']) && name.split_whitespace().all(is_listed) {
            "only commas separate the names of a list".into()
        } else if let Some(stem) = stem.filter(|stem| is_listed(stem)) {
            format!("write the sound's name, {}, with no extension", Quoted(stem))
        } else if let [listed, ref others @ ..] = self.in_other_encoding(name)[..] {
            let listed = if others.is_empty() { Quoted(listed).to_string() } else { "listed".into() };
            format!("if it is {listed}, save this file and the sound list in the same encoding")
        } else if let Some((_, file)) = self.unread.filter(|(unread, _)| unread.find(name).is_some()) {
            format!("it is listed in {file}, which this engine does not read")
        } else if self.document.section(name).is_some() {
            "it has a section, so add its name at the end of [SoundList]".into()
        } else if sample_file_names(name).iter().any(|file| self.sources.copies(file).next().is_some()) {
            "there is a sample of that name, so add it at the end of [SoundList]".into()
        } else {
            return None;
        })
    }

    /// Up to two listed names that `name` may be, in a file with another encoding than the sound list's. Rules are
    /// decoded as the list is, so such a name either has bytes that do not decode, or is UTF-8 that was misread.
    fn in_other_encoding(&self, name: &str) -> Vec<&String> {
        if name.is_ascii() {
            return Vec::new();
        }
        let letters = |name: &str| name.chars().filter(char::is_ascii).collect::<String>().to_ascii_uppercase();
        let spellings: Vec<_> = self.sources.code_pages().encode(name).collect();
        let may_be = |listed: &&String| {
            if name.contains(char::REPLACEMENT_CHARACTER) {
                letters(listed) == letters(name)
            } else {
                spellings.iter().any(|bytes| bytes.eq_ignore_ascii_case(listed.as_bytes()))
            }
        };
        self.ids.names().iter().filter(|listed| !listed.is_ascii()).filter(may_be).take(2).collect()
    }
}
