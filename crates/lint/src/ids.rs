//! The ids that maps store, and the edits that move them.

use std::collections::HashMap;

use ts_sound_bank::mods::Mod;
use ts_sound_bank::sounds::{Bank, NO_SOUND, SOUND_LIST};
use ts_sound_bank::speech::DIALOG_LIST;
use ts_sound_bank::themes::THEME_LIST;
use ts_sound_formats::error::Result;
use ts_sound_formats::ini::{Document, IniFile, Quoted, Report, Severity, fold};
use ts_sound_formats::layout::List;

use crate::finding::{Finding, Place, Reporting, counted};
use crate::kinds;
use crate::target::Target;

/// What an id can stand for. Each has a list of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Audio {
    Sound,
    Music,
    Speech,
}

impl Audio {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Sound => "sound",
            Self::Music => "theme",
            Self::Speech => "line",
        }
    }

    /// The name of the section that lists them.
    pub fn list(self) -> &'static str {
        match self {
            Self::Sound => SOUND_LIST,
            Self::Music => THEME_LIST,
            Self::Speech => DIALOG_LIST,
        }
    }

    /// Where each name of this list was written, by its folded name.
    pub fn listings(self, document: &Document, files: &List) -> HashMap<Box<str>, Place> {
        let listed = document.section(self.list()).into_iter().flat_map(|list| list.listed());
        let place = |origin| {
            let (file, line) = files.place(origin);
            Place { file: file.into(), line, column: 1 }
        };
        listed.map(|entry| (fold(entry.value), place(entry.origin))).collect()
    }
}

/// A place in a map or a team script that plays something by its id.
pub struct Numbered {
    pub audio: Audio,
    pub id: usize,
    pub place: Place,
}

/// The names of a list, in the order of their ids.
#[derive(Default)]
pub struct Ids {
    names: Vec<String>,
    ids: HashMap<Box<str>, usize>,
}

impl Ids {
    /// A name that is repeated keeps its first id.
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        let mut listed = Self::default();
        for name in names {
            listed.ids.entry(fold(&name)).or_insert_with(|| {
                listed.names.push(name);
                listed.names.len() - 1
            });
        }
        listed
    }

    /// The ids of the sounds after `files` are merged.
    pub fn of_sounds(files: &[IniFile]) -> Result<Self> {
        let is_list = |name: &str| name.eq_ignore_ascii_case(SOUND_LIST);
        let document = Document::read_sections(files, is_list, &mut Report::with_room(0))?;
        let listed = document.section(SOUND_LIST).into_iter().flat_map(|list| list.listed());
        Ok(Self::new(listed.map(|entry| entry.value.to_owned())))
    }

    /// The ids that the mod's engine gives its sounds.
    pub fn in_game(opened: &Mod) -> Result<Self> {
        let files = opened.ini_files();
        let merged = Self::of_sounds(&files)?;
        Ok(match opened.both_lists().filter(|_| opened.target == Some(Target::Vinifera)) {
            Some([base, _]) => Self::new(Self::of_sounds(&files[..=base])?.names.into_iter().chain(merged.names)),
            None => merged,
        })
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.ids.get(&fold(name)).copied()
    }

    /// The names that the two lists give different ids: each with its id here, and its id in `other`.
    fn moved<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a str, usize, usize)> {
        let both = self.names.iter().enumerate().filter_map(|(id, name)| Some((&**name, id, other.find(name)?)));
        both.filter(|(_, id, other_id)| id != other_id)
    }

    /// What `id` stands for here and in `other`, if the two differ by more than a rename.
    fn changed<'a>(&'a self, other: &'a Self, id: usize) -> Option<(&'a str, &'a str)> {
        let (here, there) = (self.names.get(id)?, other.names.get(id)?);
        let is_silence = |name: &str| [NO_SOUND, "none"].iter().any(|word| name.eq_ignore_ascii_case(word));
        let is_renamed = self.find(there).is_none() && other.find(here).is_none() && !is_silence(here);
        (!here.eq_ignore_ascii_case(there) && !is_renamed).then_some((here, there))
    }
}

/// Compares the ids of one list with those of an older version or another engine.
pub struct Comparison<'a> {
    pub audio: Audio,
    pub ids: &'a Ids,
    /// See [`Audio::listings`].
    pub listings: HashMap<Box<str>, Place>,
    pub numbered: &'a [Numbered],
    pub bank: &'a Bank,
}

impl Comparison<'_> {
    /// Reports each edit since `older` that moves ids, and each line that now plays something else.
    pub fn with_older(&self, older: &Ids) -> Vec<Finding> {
        let (noun, list) = (self.audio.noun(), self.audio.list());
        let mut findings = self.at_uses(older, "with the older list");
        let moved: Vec<_> = self.ids.moved(older).collect();
        for run in moved.chunk_by(|(_, id, old), (_, next, next_old)| id + 1 == *next && old + 1 == *next_old) {
            let (name, id, old) = run[0];
            let Some(place) = self.listings.get(&fold(name)) else { continue };
            let others = match run.len() - 1 {
                0 => String::new(),
                count => format!(", and the {} after it moved with it", counted(count, noun)),
            };
            let added = self.ids.names[..id].last().filter(|before| older.find(before).is_none());
            let removed = older.names[..old].last().filter(|before| self.ids.find(before).is_none());
            let fix = match (added, removed) {
                (Some(added), _) if id > old => {
                    format!("add new {noun}s, such as {}, at the end of [{list}]", Quoted(added))
                }
                (_, Some(removed)) => format!("keep {} listed, to hold its id", Quoted(removed)),
                _ => "put the list back in its older order".into(),
            };
            let shift = format_args!("the id of {} has shifted from {old} to {id}{others}", Quoted(name));
            let warning = place.warn(kinds::SHIFTED_ID, format_args!("{shift}: existing maps will play other {noun}s"));
            findings.push(self.naming(warning.about(name).fix(fix), name));
        }
        findings
    }

    /// Reports it if `engine` numbers the sounds differently from the original game, for which most maps were made.
    pub fn with_original(&self, original: &Ids, engine: Target) -> Vec<Finding> {
        let mut findings = self.at_uses(original, "in the original game");
        let severity = if findings.is_empty() { Severity::Note } else { Severity::Warning };
        findings.extend(self.first_difference(original, engine, Target::Original, severity));
        findings
    }

    /// Notes it if the engines that read both lists number the sounds differently from `engine`.
    pub fn with_both_lists(&self, merged: &Ids, engine: Target) -> Option<Finding> {
        self.first_difference(merged, engine, Target::OpenTs, Severity::Note)
    }

    fn first_difference(&self, theirs: &Ids, engine: Target, other: Target, severity: Severity) -> Option<Finding> {
        let mut moved = self.ids.moved(theirs);
        let (name, id, their_id) = moved.next()?;
        let (quoted, all) = (Quoted(name), counted(moved.count() + 1, "id"));
        let message =
            format_args!("{quoted} is sound {id} in {engine} and {their_id} in {other}; in all they differ on {all}");
        let finding = self.listings.get(&fold(name))?.report(severity, kinds::ENGINE_IDS, message).about(name);
        let fix = "for maps to suit both, list every sound in SOUND01.INI and none in SOUND.INI";
        Some(self.naming(finding.fix(fix), name))
    }

    /// Reports each line that plays something else with the ids of `other`.
    fn at_uses(&self, other: &Ids, there: &str) -> Vec<Finding> {
        let warn = |Numbered { id, place, .. }: &Numbered| {
            let (now, then) = self.ids.changed(other, *id)?;
            let message = format_args!("{} {id} is {}, but {} {there}", self.audio.noun(), Quoted(now), Quoted(then));
            let fix = match self.ids.find(then) {
                Some(new) => format!("if that is the one meant, write {new}"),
                None => format!("if that is the one meant, put it back in [{}]", self.audio.list()),
            };
            Some(self.naming(place.warn(kinds::CHANGED_ID, message).about(id).fix(fix), then))
        };
        self.numbered.iter().filter(|numbered| numbered.audio == self.audio).filter_map(warn).collect()
    }

    fn naming(&self, finding: Finding, name: &str) -> Finding {
        finding.affects(self.bank.find(name).filter(|_| self.audio == Audio::Sound))
    }
}
