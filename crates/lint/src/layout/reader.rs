//! Following `BasedOn=`, includes and inheritance.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::Quoted;
use ts_sound_formats::kinds;

use super::ini::{Entry, Ini, Line, for_each_line};
use super::{Feature, Joined, Layout};
use crate::finding::Place;
use crate::finding::Reporting;
use crate::text::{Text, locate};

/// How long a chain of files may be.
const MAX_DEPTH: usize = 100;
/// How many keys a file's sections may inherit in all. Each is a copy.
const MAX_INHERITED: usize = 2_000_000;

pub struct Reader<'a> {
    layout: &'a Layout,
    sources: &'a Sources,
    joined: Joined,
    /// The files being read, each named by the one before it.
    chain: Vec<Text>,
    included: HashSet<PathBuf>,
    inherited: usize,
    appended: usize,
}

impl<'a> Reader<'a> {
    pub fn join(layout: &'a Layout, sources: &'a Sources, text: Text) -> Joined {
        let (joined, included) = (Joined::default(), HashSet::new());
        let mut reader = Self { layout, sources, joined, chain: Vec::new(), included, inherited: 0, appended: 0 };
        let mut ini = Ini::default();
        reader.include(text, &mut ini);
        reader.inherit(&mut ini, "$Inherits", Feature::PhobosInheritance);
        Joined { ini, ..reader.joined }
    }

    /// Reads `text` into `ini`, and then the files that it includes.
    fn include(&mut self, text: Text, ini: &mut Ini) {
        self.included.insert(identity(&text));
        if Layout::is_for_client(&text) {
            let mut built = self.based_on(text.clone());
            self.inherit(&mut built, "BaseSection", Feature::BaseSection);
            built.drop_empty_values();
            ini.replace_keys(built);
        } else {
            self.parse(&text, ini);
            ini.drop_empty_values();
        }

        self.chain.push(text);
        let lists = [("#include", Feature::AresInclude), ("$Include", Feature::PhobosInclude)];
        for (entries, feature) in lists.map(|(section, feature)| (ini.take(section), feature)) {
            if entries.first().is_some_and(|first| self.is_on(feature, &first.place)) {
                entries.iter().for_each(|entry| self.follow(entry, feature, ini));
            }
        }
        self.chain.pop();
    }

    fn follow(&mut self, entry: &Entry, feature: Feature, ini: &mut Ini) {
        let name = Quoted(&entry.value);
        match self.layout.find(self.sources, &entry.value) {
            Ok(Some(text)) if self.is_circular(&text, entry, "include") => {}
            Ok(Some(text)) if self.included.contains(&identity(&text)) => {}
            Ok(Some(text)) => self.include(text, ini),
            Ok(None) => {
                let outcome =
                    if feature == Feature::PhobosInclude { "the game will not start" } else { "it is skipped" };
                let missing = entry
                    .place
                    .warn(kinds::MISSING_INCLUDE, format_args!("the include {name} is missing, so {outcome}"));
                self.joined.findings.push(missing.fix(fix_for_path(entry, "its path starts at the game's folder")));
            }
            Err(error) => {
                self.joined.findings.push(
                    entry
                        .place
                        .warn(kinds::UNREADABLE_INCLUDE, format_args!("the include {name} cannot be read: {error}")),
                );
            }
        }
    }

    /// `text` laid over the file that it is based on.
    fn based_on(&mut self, text: Text) -> Ini {
        let mut own = Ini::default();
        self.parse(&text, &mut own);
        let Some(entry) = own.take("INISystem").into_iter().rfind(|entry| &*entry.key == "BasedOn") else { return own };
        self.joined.features.insert(Feature::BasedOn);
        if entry.value.is_empty() {
            return own;
        }

        let folder = Path::new(&*text.name).parent().unwrap_or(Path::new(""));
        let found = locate(folder, &entry.value).filter(|path| path.is_file()).map(|path| Text::open(&path));
        let name = Quoted(&entry.value);
        self.chain.push(text);
        let mut base = Ini::default();
        match found {
            Some(Ok(text)) if self.is_circular(&text, &entry, "base") => {}
            Some(Ok(text)) => base = self.based_on(text),
            Some(Err(error)) => {
                self.joined.findings.push(
                    entry
                        .place
                        .warn(kinds::UNREADABLE_INCLUDE, format_args!("the base {name} cannot be read: {error}")),
                );
            }
            None => {
                let missing = entry
                    .place
                    .warn(kinds::MISSING_INCLUDE, format_args!("the base {name} is missing, so it counts as empty"));
                self.joined.findings.push(missing.fix(fix_for_path(&entry, "its path starts at this file's folder")));
            }
        }
        self.chain.pop();
        base.replace_keys(own);
        base
    }

    /// Whether reading `text`, as `entry` asks, would have no end. That is then reported.
    fn is_circular(&mut self, text: &Text, entry: &Entry, noun: &str) -> bool {
        let (name, own) = (Quoted(&entry.value), identity(text));
        let finding = if let Some(start) = self.chain.iter().position(|earlier| identity(earlier) == own) {
            let circle: Vec<_> = self.chain[start..].iter().chain([text]).map(Text::file_name).collect();
            entry
                .place
                .warn(kinds::CIRCULAR_INCLUDE, format_args!("the {noun} {name} is circular: {}", circle.join(" > ")))
        } else if self.chain.len() >= MAX_DEPTH {
            entry.place.warn(
                kinds::CIRCULAR_INCLUDE,
                format_args!("the {noun} {name} is more than {MAX_DEPTH} files deep, and is not read"),
            )
        } else {
            return false;
        };
        self.joined.findings.push(finding.fix("remove this line"));
        true
    }

    fn parse(&mut self, text: &Text, ini: &mut Ini) {
        self.joined.texts.push(text.clone());
        let mut current = 0;
        for_each_line(text, |number, line| {
            let place = text.place(number);
            match line {
                Line::Header { name, parent } => {
                    current = ini.open(name, place.clone());
                    if let Some(parent) = parent.filter(|_| self.is_on(Feature::AresInheritance, &place)) {
                        let copies = self.parent(ini, parent, &place).map(|parent| ini.sections[parent].in_force());
                        let copies: Vec<_> = copies.into_iter().flatten().cloned().collect();
                        if self.has_room_for(copies.len(), &place) {
                            ini.sections[current].entries.extend(copies);
                        }
                    }
                }
                Line::Entry { key, value } => {
                    let is_appended = key == "+" && self.is_on(Feature::AresAppend, &place);
                    self.appended += usize::from(is_appended);
                    let key = if is_appended { format!("+{}", self.appended).into() } else { key.into() };
                    ini.sections[current].entries.push(Entry { key, value: value.into(), place });
                }
            }
        });
    }

    /// Gives each section with `key` the keys that it lacks from the sections that `key` names, depth first.
    fn inherit(&mut self, ini: &mut Ini, key: &str, feature: Feature) {
        let mut parents = vec![Vec::new(); ini.sections.len()];
        for (position, section) in ini.sections.iter().enumerate() {
            if let Some(entry) = section.get(key).filter(|entry| self.is_on(feature, &entry.place)) {
                let names = entry.value.split(',').map(str::trim).filter(|name| !name.is_empty());
                parents[position] = names.filter_map(|name| self.parent(ini, name, &entry.place)).collect();
            }
        }

        let mut gains = Vec::new();
        for (position, section) in ini.sections.iter().enumerate().filter(|(at, _)| !parents[*at].is_empty()) {
            let place = section.get(key).map_or(&section.place, |entry| &entry.place);
            let mut keys: HashSet<_> = section.entries.iter().map(|entry| &entry.key).collect();
            let (mut waiting, mut seen) = (parents[position].iter().rev().copied().collect::<Vec<_>>(), HashSet::new());
            while let Some(parent) = waiting.pop() {
                if parent == position {
                    let name = Quoted(format_args!("[{}]", section.name));
                    let circular =
                        place.warn(kinds::CIRCULAR_INHERITANCE, format_args!("the inheritance of {name} is circular"));
                    self.joined.findings.push(circular.fix("remove one of the lines that lead back to it"));
                } else if seen.insert(parent) && self.has_room_for(ini.sections[parent].entries.len(), place) {
                    let lacking = ini.sections[parent].in_force().into_iter().filter(|entry| keys.insert(&entry.key));
                    gains.extend(lacking.map(|entry| (position, entry.clone())));
                    waiting.extend(parents[parent].iter().rev());
                }
            }
        }
        gains.into_iter().for_each(|(position, entry)| ini.sections[position].entries.push(entry));
        if self.joined.features.contains(&feature) {
            ini.sections.iter_mut().for_each(|section| section.entries.retain(|entry| &*entry.key != key));
        }
    }

    fn parent(&mut self, ini: &Ini, name: &str, place: &Place) -> Option<usize> {
        let position = ini.position(name);
        match position {
            Some(position) => self.joined.parents.extend([ini.sections[position].name.clone()]),
            None => {
                let header = Quoted(format_args!("[{name}]"));
                self.joined.findings.push(
                    place.warn(kinds::MISSING_PARENT, format_args!("there is no section {header} to inherit from")),
                );
            }
        }
        position
    }

    fn has_room_for(&mut self, keys: usize, place: &Place) -> bool {
        let had_room = self.inherited <= MAX_INHERITED;
        self.inherited = self.inherited.saturating_add(keys);
        if had_room && self.inherited > MAX_INHERITED {
            let limit = format_args!("over {MAX_INHERITED} keys are inherited, and from here on none is checked");
            self.joined.findings.push(place.warn(kinds::TOO_MANY_DIAGNOSTICS, limit));
        }
        self.inherited <= MAX_INHERITED
    }

    /// Whether `feature`, which `place` uses, works here. If not, that is reported.
    fn is_on(&mut self, feature: Feature, place: &Place) -> bool {
        let why_off = if feature == Feature::BaseSection { None } else { self.layout.why_off(feature) };
        match &why_off {
            Some(why) => {
                self.joined.findings.push(
                    place
                        .warn(kinds::INACTIVE_DIRECTIVE, format_args!("`{}` has no effect: {why}", feature.spelling())),
                );
            }
            None => self.joined.features.extend([feature]),
        }
        why_off.is_none()
    }
}

fn fix_for_path(entry: &Entry, otherwise: &'static str) -> &'static str {
    if entry.value.starts_with('"') { "remove the quotes, which count as a part of the name" } else { otherwise }
}

/// The same for every path to one file.
fn identity(text: &Text) -> PathBuf {
    Path::new(&*text.name).canonicalize().unwrap_or_else(|_| text.name.to_uppercase().into())
}
