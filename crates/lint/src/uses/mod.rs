//! The lines of rules, art, maps and team scripts that play sounds, and those that fail to.

mod advice;
mod keys;
mod names;
mod scripts;
mod types;
mod unread;

use std::collections::{BTreeSet, HashSet};

pub use advice::Advice;
use keys::SoundKeys;
use ts_sound_bank::mods::{Mod, Role, has_extension};
use ts_sound_bank::sounds::{Bank, SoundId};
use ts_sound_formats::error::Result;
use ts_sound_formats::files::{Engine, Target};
use ts_sound_formats::ini::{Quoted, Severity, fold, words};
use ts_sound_formats::kinds::UNREADABLE_FILE;
use ts_sound_formats::layout::{Entry, Feature, Ini, Joined, Text};
use types::{Kind, Types};

use crate::finding::{Finding, Reporting};
use crate::ids::{Ids, Numbered};
use crate::progress::Progress;
use crate::{encoding, kinds};

/// The section of a map with what its triggers do.
const ACTIONS: &str = "Actions";

/// A line that has the game play a sound.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Use {
    /// The file's name, as diagnostics show it.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// The section that the line applies to, without brackets.
    pub section: String,
    /// The line's key.
    pub key: String,
    /// Whether the plug-in keeps an endless loop going for this line. For other lines it plays one cycle.
    pub owns_loop: bool,
}

/// A list of themes or speech lines, which maps and scripts also refer to.
pub struct Playable {
    pub ids: Ids,
    /// The entries' titles. A reference also matches if it is a substring of a title.
    pub titles: Vec<String>,
    /// False if the game's archives may add to it.
    pub is_complete: bool,
}

/// How the mod's other files use the sound list.
#[derive(Default)]
pub struct Uses {
    pub found: Vec<(SoundId, Use)>,
    pub numbered: Vec<Numbered>,
    /// Every folded word under a key that looks as if it names sounds, whether or not the game is known to read it.
    pub mentioned: HashSet<Box<str>>,
    /// Whether the main rules file was there.
    pub has_rules: bool,
    /// Whether the main art file was there.
    pub has_art: bool,
    /// The keys of the rules' `[Sides]`.
    pub sides: Vec<String>,
    pub findings: Vec<Finding>,
    /// The rules, art and AI files.
    pub texts: Vec<Text>,
    /// The maps and other files that a finding is about.
    pub other_texts: Vec<Text>,
    pub maps: usize,
    pub features: BTreeSet<Feature>,
}

pub struct Scanner<'a> {
    opened: &'a Mod,
    ids: &'a Ids,
    bank: &'a Bank,
    themes: Option<&'a Playable>,
    speech: Option<&'a Playable>,
    advice: Advice<'a>,
    keys: SoundKeys,
    uses: Uses,
}

impl<'a> Scanner<'a> {
    pub fn new(
        opened: &'a Mod,
        ids: &'a Ids,
        bank: &'a Bank,
        advice: Advice<'a>,
        [themes, speech]: [Option<&'a Playable>; 2],
    ) -> Self {
        Self {
            opened,
            ids,
            bank,
            themes,
            speech,
            advice,
            keys: SoundKeys::new(key_readers(opened)),
            uses: Uses::default(),
        }
    }

    pub fn scan(mut self, progress: &mut dyn FnMut(Progress)) -> Result<Uses> {
        let mut rules = self.read(Role::Rules)?;
        rules.extend(self.multiplayer_rules()?);
        let art = self.read(Role::Art)?;
        let has_rules = rules.iter().any(|ini| ini.section("AudioVisual").is_some());
        let main_art = self.opened.file_names(Role::Art).first();
        let is_main = |text: &Text| main_art.is_none_or(|main| main.eq_ignore_ascii_case(text.file_name()));
        self.uses.has_rules = has_rules;
        self.uses.has_art = !art.is_empty() && self.uses.texts.iter().any(is_main);
        // The game reads each rules file in a separate pass, but merges the art files into one.
        let mut layers = art.into_iter();
        let mut art = layers.next().unwrap_or_default();
        layers.for_each(|top| art.replace_keys(top));

        let mut types = Types::new();
        for ini in &rules {
            self.uses.sides.extend(ini.entries("Sides").iter().map(|side| side.key.to_string()));
            self.pass(&mut types, ini, &art, has_rules);
        }
        for ini in self.read(Role::Teams)? {
            self.team_scripts(&ini);
        }

        let maps = self.opened.maps();
        for (done, path) in maps.iter().enumerate() {
            progress(Progress { stage: "Reading maps", done, steps: maps.len() });
            let before = self.uses.findings.len() + self.uses.numbered.len();
            match Text::open(path).and_then(|text| self.join(text)) {
                Ok((ini, texts)) => {
                    self.pass(&mut types.clone(), &ini, &art, has_rules);
                    self.team_scripts(&ini);
                    self.triggers(&ini);
                    if self.uses.findings.len() + self.uses.numbered.len() > before {
                        self.uses.other_texts.extend(texts);
                    }
                }
                Err(error) => self.uses.findings.push(Finding::general(Severity::Warning, UNREADABLE_FILE, error)),
            }
            self.uses.maps += usize::from(!has_extension(path, &["ini"]));
        }
        Ok(self.uses)
    }

    fn read(&mut self, role: Role) -> Result<Vec<Ini>> {
        let mut inis = Vec::new();
        for (text, _) in self.opened.texts(&[role])? {
            let (ini, texts) = self.join(text)?;
            self.uses.texts.extend(texts);
            inis.push(ini);
        }
        Ok(inis)
    }

    fn join(&mut self, text: Text) -> Result<(Ini, Vec<Text>)> {
        let Joined { ini, texts, features, diagnostics, skipped_lines, .. } = self.opened.join(text)?;
        self.uses.features.extend(features);
        self.uses.findings.extend(diagnostics.into_iter().map(Finding::from));
        skipped_lines.into_iter().for_each(|skipped| self.skipped_line(skipped));
        if let Some(engine) = self.opened.engine {
            self.uses.findings.extend(texts.iter().flat_map(|text| encoding::check(engine, text)));
        }
        for entry in ini.sections.iter().flat_map(|section| &section.entries).filter(|entry| may_name_sounds(entry)) {
            self.uses.mentioned.extend(words(&entry.value).map(fold));
        }
        Ok((ini, texts))
    }

    /// Reads `rules` as the game does. Without the main rules file the set of types is unknown, so sections that
    /// nothing refers to are checked as well.
    fn pass(&mut self, types: &mut Types, rules: &Ini, art: &Ini, has_rules: bool) {
        let read = types.pass(rules, art);
        for &(kind, section) in &read {
            self.section(kind, section, Severity::Warning);
        }
        for section in rules.sections.iter().filter(|section| section.entries.iter().any(may_name_sounds)) {
            // If the correctly spelt header also exists, this one is probably a separate, unused section.
            if let Some(spelling) = types.other_spelling(&section.name).filter(|name| rules.section(name).is_none()) {
                let [written, wanted] = [&section.name, spelling].map(|name| Quoted(format!("[{name}]")));
                let note = section.place.note(
                    kinds::WRONG_CASE,
                    format_args!("the game never reads {written}: a header needs its exact case"),
                );
                self.uses.findings.push(note.about(&section.name).fix(format_args!("write {wanted}")));
            }
        }
        if !has_rules {
            let known: HashSet<_> = read.iter().map(|(_, section)| &section.name).collect();
            for section in rules.sections.iter().filter(|section| !known.contains(&section.name)) {
                let kind = if section.get("Report").is_some() { Kind::Weapon } else { Kind::Vehicle };
                self.section(kind, section, Severity::Note);
            }
        }
    }
}

/// The engines whose keys count as read.
fn key_readers(opened: &Mod) -> Vec<Target> {
    let has_vinifera = opened.game.as_ref().is_some_and(|game| game.engine == Engine::Vinifera);
    match opened.engine {
        // The plug-in runs beside those builds of Vinifera that keep the game's own sound code.
        Some(Target::Plugin) if !has_vinifera => vec![Target::Plugin],
        Some(Target::Plugin) | None => vec![Target::Plugin, Target::Vinifera],
        Some(engine) => vec![engine],
    }
}

fn may_name_sounds(entry: &Entry) -> bool {
    ["Sound", "Voice", "Report"].iter().any(|word| entry.key.contains(word))
}
