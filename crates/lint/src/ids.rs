//! The ids that maps store, and what moves them.

use std::collections::HashMap;

use ts_sound_bank::sounds::{SOUND_LIST, Table};
use ts_sound_formats::error::Result;
use ts_sound_formats::ini::{Document, IniFile, Origin, Quoted, Report, fold};

use crate::finding::Reporting;
use crate::finding::{Finding, Place, counted};
use crate::open::Mod;
use crate::target::Target;

/// The names of a list, in the order of their ids.
#[derive(Default)]
pub struct Ids {
    names: Vec<String>,
    ids: HashMap<Box<str>, usize>,
}

impl Ids {
    /// A name that comes again keeps its first id.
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

    /// Those that `files` give when they are laid over each other.
    pub fn of_sounds(files: &[IniFile]) -> Result<Self> {
        let is_list = |name: &str| name.eq_ignore_ascii_case(SOUND_LIST);
        let document = Document::read_sections(files, is_list, &mut Report::with_room(0))?;
        let listed = document.section(SOUND_LIST).into_iter().flat_map(|list| list.listed());
        Ok(Self::new(listed.map(|entry| entry.value.to_owned())))
    }

    /// Those that the mod's engine gives its sounds.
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

    /// The sounds that both have under different ids: each with its id here, and its id in `other`.
    fn moved<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a str, usize, usize)> {
        let both = self.names.iter().enumerate().filter_map(|(id, name)| Some((&**name, id, other.find(name)?)));
        both.filter(|(_, id, other_id)| id != other_id)
    }

    /// What `id` names here and in `other`, if it names a sound in both and the one in `other` has moved.
    fn changed<'a>(&'a self, other: &'a Self, id: usize) -> Option<(&'a str, &'a str)> {
        let (here, there) = (self.names.get(id)?, other.names.get(id)?);
        let is_renamed = self.find(there).is_none() && other.find(here).is_none();
        (!here.eq_ignore_ascii_case(there) && !is_renamed).then_some((here, there))
    }
}

/// Compares the game's ids with others.
pub struct Comparison<'a> {
    pub ids: &'a Ids,
    pub table: &'a Table<'a>,
    /// The lines that play a sound by its id.
    pub numbered: &'a [(Place, usize)],
    /// For the lines of the sound list.
    pub report: &'a mut Report,
    /// For the lines of other files.
    pub findings: &'a mut Vec<Finding>,
}

impl Comparison<'_> {
    /// Reports each edit since `older` that moves sounds, and each line that now plays another sound.
    pub fn with_older(&mut self, older: &Ids) {
        let listings = self.listings();
        let moved: Vec<_> = self.ids.moved(older).collect();
        for run in moved.chunk_by(|(_, id, old), (_, next, next_old)| id + 1 == *next && old + 1 == *next_old) {
            let (name, id, old) = run[0];
            let Some(&origin) = listings.get(&fold(name)) else { continue };
            let others = match run.len() - 1 {
                0 => String::new(),
                count => format!(", and the {} after it moved with it", counted(count, "sound")),
            };
            let added = self.ids.names[..id].last().filter(|before| older.find(before).is_none());
            let removed = older.names[..old].last().filter(|before| self.ids.find(before).is_none());
            let shift = format_args!("the id of {} has shifted from {old} to {id}{others}", Quoted(name));
            let warning = self.report.warn(
                crate::finding::MISTAKE,
                origin,
                format_args!("{shift}: existing maps will play other sounds"),
            );
            match (added, removed) {
                (Some(added), _) if id > old => {
                    warning.fix(format_args!("add new sounds, such as {}, at the end of [SoundList]", Quoted(added)));
                }
                (_, Some(removed)) => warning.fix(format_args!("keep {} listed, to hold its id", Quoted(removed))),
                _ => warning.fix("put the list back in its older order"),
            }
        }
        self.at_uses(older, "with the older list");
    }

    /// Reports it if `target` numbers the sounds otherwise than the original game, for which most maps were made.
    pub fn with_original(&mut self, original: &Ids, target: Target) {
        let is_heard = self.at_uses(original, "in the original game");
        self.differences(original, target, Target::Original, is_heard);
    }

    /// Notes it if the engines that read both lists number the sounds otherwise than `target`.
    pub fn with_both_lists(&mut self, merged: &Ids, target: Target) {
        self.differences(merged, target, Target::OpenTs, false);
    }

    fn differences(&mut self, theirs: &Ids, target: Target, other: Target, is_heard: bool) {
        let mut moved = self.ids.moved(theirs);
        let Some((name, id, their_id)) = moved.next() else { return };
        let Some(&origin) = self.listings().get(&fold(name)) else { return };
        let (name, all) = (Quoted(name), counted(moved.count() + 1, "id"));
        let message =
            format!("{name} is sound {id} in {target} and {their_id} in {other}; in all they differ on {all}");
        let finding = if is_heard {
            self.report.warn(crate::finding::MISTAKE, origin, message)
        } else {
            self.report.note(crate::finding::MISTAKE, origin, message)
        };
        finding.fix("for maps to suit both, list every sound in SOUND01.INI and none in SOUND.INI");
    }

    /// Says whether any line plays another sound with `other`.
    fn at_uses(&mut self, other: &Ids, there: &str) -> bool {
        let before = self.findings.len();
        for (place, id) in self.numbered {
            if let Some((now, then)) = self.ids.changed(other, *id) {
                let warning = place.warn(format_args!("sound {id} is {}, but {} {there}", Quoted(now), Quoted(then)));
                self.findings.push(match self.ids.find(then) {
                    Some(new) => warning.fix(format_args!("if that is the one meant, write {new}")),
                    None => warning,
                });
            }
        }
        self.findings.len() > before
    }

    fn listings(&self) -> HashMap<Box<str>, Origin> {
        self.table.sounds.iter().map(|(listing, _)| (fold(listing.value), listing.origin)).collect()
    }
}
