//! THEME.INI and EVA.INI: the lists of music and of speech.

mod engines;

use std::collections::{HashMap, HashSet};

use ts_sound_bank::mods::{Mod, Role};
use ts_sound_bank::sounds::{DEFAULTS, Dialect, GENERAL};
use ts_sound_bank::speech::{Line, Lines, is_none};
use ts_sound_bank::themes::{STOCK_SIDES, THEME_LIST, Theme, Themes};
use ts_sound_formats::error::Result;
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{Document, Entry, Origin, Quoted, Report, closest, fold};
use ts_sound_formats::layout::{List, Text};

use crate::finding::{Finding, MAX_DIAGNOSTICS, Reporting, Stream};
use crate::ids::{Audio, Comparison, Ids};
use crate::kinds;
use crate::list::sounds::volumes;
use crate::samples::Samples;
use crate::target::Target;
use crate::uses::Playable;

/// The side that Yuri's Revenge adds to the stock ones.
const YURI: &str = "ThirdSide";
/// How many sides' speech archives are looked into.
const MAX_SIDES: usize = 16;
/// How many unlisted sections are searched for a misspelling.
const MAX_SEARCHES: usize = 200;

pub struct Streams<'a> {
    opened: &'a Mod,
    theme_files: Files,
    speech_files: Files,
    themes: Themes,
    lines: Lines,
}

/// The files of one of the two lists.
struct Files {
    list: List,
    document: Document,
    audio: Audio,
    /// False if the game's archives may contain another file of this list.
    is_complete: bool,
}

impl<'a> Streams<'a> {
    pub fn read(opened: &'a Mod) -> Result<Self> {
        let theme_files = Files::read(opened, Role::Themes, Audio::Music)?;
        let speech_files = Files::read(opened, Role::Speech, Audio::Speech)?;
        let themes = Themes::read(&theme_files.document, &STOCK_SIDES, &mut Report::with_room(0))?;
        let lines = Lines::read(&speech_files.document, &mut Report::with_room(0))?;
        Ok(Self { opened, theme_files, speech_files, themes, lines })
    }

    /// The themes and the lines, each if the mod has a list of them that its engine reads.
    pub fn playable(&self) -> [Option<Playable>; 2] {
        let titles = self.themes.themes().iter().map(|theme| theme.title.clone()).collect();
        let speech = self.speech_files.playable(Vec::new()).filter(|_| self.ignoring_speech().is_none());
        [self.theme_files.playable(titles), speech]
    }

    /// The mod's engine, if it is one that has no EVA.INI.
    fn ignoring_speech(&self) -> Option<Target> {
        self.opened.engine.filter(|engine| matches!(engine, Target::Original | Target::OpenTs))
    }

    /// Reports the ids of themes and lines that have moved since `older`. `sounds` is the same comparison for sounds.
    pub fn compare_with(&self, older: &Self, sounds: &Comparison) -> Vec<Finding> {
        let mut findings = Vec::new();
        let files = [&self.theme_files, &self.speech_files];
        for ((files, now), then) in files.into_iter().zip(self.playable()).zip(older.playable()) {
            if let (Some(now), Some(then)) = (now, then) {
                let listings = files.audio.listings(&files.document, &files.list);
                let comparison = Comparison { audio: files.audio, ids: &now.ids, listings, ..*sounds };
                findings.extend(comparison.with_older(&then.ids));
            }
        }
        findings
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.theme_files.list.written().chain(self.speech_files.list.written())
    }

    /// The names of all their audio files.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        let themes = self.themes.themes().iter().flat_map(|theme| [&*theme.file, self.file_of(theme)]);
        themes.chain(self.lines.lines().iter().flat_map(files_of))
    }

    /// The original game has no `Sound=` for a theme.
    fn file_of<'t>(&self, theme: &'t Theme) -> &'t str {
        if self.opened.engine.is_some_and(Target::is_retail) { &theme.name } else { &theme.file }
    }

    /// `sides` are the sides from the rules, or empty. If `samples` is `None`, the audio files are not checked.
    pub fn check(&self, sides: &[String], mut samples: Option<&mut Samples>) -> Result<Vec<Finding>> {
        let stock = STOCK_SIDES.into_iter().chain(self.opened.is_yuris_revenge().then_some(YURI));
        let sides: Vec<_> = if sides.is_empty() { stock.collect() } else { sides.iter().map(|side| &**side).collect() };
        let mut findings = self.check_themes(&sides, samples.as_deref_mut())?;
        findings.extend(self.check_speech(&sides, samples.as_deref_mut())?);
        if let Some(samples) = samples.filter(|_| self.opened.game.is_some()) {
            let sections = self.theme_files.document.sections();
            let named = sections.flat_map(|it| [it.name, it.get("Sound").map_or(it.name, |entry| entry.value)]);
            findings.extend(samples.unlisted_files(&named.map(fold).collect(), self.theme_files.is_complete));
        }
        Ok(findings)
    }

    fn check_themes(&self, sides: &[&str], samples: Option<&mut Samples>) -> Result<Vec<Finding>> {
        self.theme_files.check(|document, report| {
            Themes::read(document, sides, report)?;
            for section in self.themes.themes().iter().filter_map(|theme| document.section(&theme.name)) {
                volumes(section, Dialect::OpenTs, report);
            }
            if let Some(engine) = self.opened.engine {
                engines::check_themes(engine, document, &self.themes, sides, report);
            }
            let Some(samples) = samples else { return Ok(()) };
            let sources: Vec<_> = (0..sides.len().min(MAX_SIDES)).map(|side| self.sources_of(side)).collect();
            for (theme, listing) in self.themes.themes().iter().zip(self.theme_files.listings()) {
                let file = self.file_of(theme);
                samples.stream(file, &sources, self.theme_files.naming(&theme.name, file).unwrap_or(listing), report);
            }
            self.forgotten_themes(document, report);
            Ok(())
        })
    }

    fn check_speech(&self, sides: &[&str], samples: Option<&mut Samples>) -> Result<Vec<Finding>> {
        if let Some(engine) = self.ignoring_speech() {
            let ignored = self.speech_files.list.written().next().map(|text| {
                let message = format_args!("{engine} never reads {}", text.file_name());
                text.place(1).warn(kinds::IGNORED_FILE, message).fix("it needs the plug-in or Vinifera")
            });
            return Ok(ignored.into_iter().collect());
        }
        self.speech_files.check(|document, report| {
            Lines::read(document, report)?;
            if self.opened.engine == Some(Target::Vinifera) {
                engines::check_announcements(document, &self.lines, report);
            }
            let Some(samples) = samples.filter(|_| !self.lines.lines().is_empty()) else { return Ok(()) };
            let sources: Vec<_> = (0..sides.len().min(MAX_SIDES)).map(|side| self.sources_of(side)).collect();
            for (line, listing) in self.lines.lines().iter().zip(self.speech_files.listings()) {
                for file in files_of(line) {
                    let entry = self.speech_files.naming(&line.name, file).unwrap_or(listing);
                    samples.stream(file, &sources, entry, report);
                }
            }
            Ok(())
        })
    }

    /// Reports unlisted sections whose music file exists. Other unlisted sections are usually just leftovers.
    fn forgotten_themes(&self, document: &Document, report: &mut Report) {
        let played: HashSet<_> = self.themes.themes().iter().flat_map(|it| [fold(&it.name), fold(&it.file)]).collect();
        for section in document.sections().filter(|section| !played.contains(&fold(section.name))) {
            let file = section.get("Sound").map_or(section.name, |entry| entry.value);
            let sources = &self.opened.sources;
            if !played.contains(&fold(file)) && sources.iter().any(|source| sources.provides(source.id, file)) {
                let header = Quoted(format_args!("[{}]", section.name));
                let message = format_args!("{header} has its music, but is not in [{THEME_LIST}]");
                report
                    .note(kinds::UNLISTED_MUSIC, section.origin, message)
                    .about(section.name)
                    .fix(format_args!("add its name at the end of [{THEME_LIST}] to have it played"));
            }
        }
    }

    /// The sources that are mounted while `side` is the speech side.
    fn sources_of(&self, side: usize) -> Sources {
        let mut sources = self.opened.sources.clone();
        sources.mount_speech(side, true);
        sources
    }
}

/// A line with a file for each side needs none under its own name.
fn files_of(line: &Line) -> impl Iterator<Item = &str> {
    let own = (line.side_files.is_empty() || line.sound != line.name).then_some(&*line.sound);
    own.into_iter().chain(line.side_files.iter().map(|(_, file)| &**file)).filter(|file| !is_none(file))
}

impl Files {
    fn read(opened: &Mod, role: Role, audio: Audio) -> Result<Self> {
        let list = opened.read_list(&[role])?;
        let document = Document::read(&list.files(), &mut Report::with_room(0))?;
        let is_complete = !opened.lacks_stock() || list.parts.len() >= opened.file_names(role).len();
        Ok(Self { list, document, audio, is_complete })
    }

    fn ids(&self) -> Ids {
        Ids::new(self.listings().map(|entry| entry.value.to_owned()))
    }

    fn playable(&self, titles: Vec<String>) -> Option<Playable> {
        let is_complete = self.is_complete;
        self.document.section(self.audio.list()).map(|_| Playable { ids: self.ids(), titles, is_complete })
    }

    /// The list's entries, in the order of their ids.
    fn listings(&self) -> impl Iterator<Item = Entry<'_>> {
        self.document.section(self.audio.list()).into_iter().flat_map(|list| list.listed())
    }

    /// The line of `section` that names `file`.
    fn naming(&self, section: &str, file: &str) -> Option<Entry<'_>> {
        let mut entries = self.document.section(section)?.merged();
        entries.find(|entry| entry.value == file && !entry.has_key("Name") && !entry.has_key("Text"))
    }

    /// What is wrong with the text, and what `read` reports about it.
    fn check(&self, read: impl FnOnce(&Document, &mut Report) -> Result<()>) -> Result<Vec<Finding>> {
        let (files, mut report) = (self.list.files(), Report::with_room(MAX_DIAGNOSTICS));
        read(&Document::read(&files, &mut report)?, &mut report)?;
        self.misspelt_sections(&mut report);

        let ids = self.ids();
        let by_line: HashMap<_, _> = self.listings().map(|it| (it.origin.file, it.origin.line)).zip(0..).collect();
        let id_at = |at: Origin| {
            by_line.get(&(at.file, at.line)).copied().or_else(|| ids.find(self.document.section_at(at)?.name))
        };
        let stream = if self.audio == Audio::Music { Stream::Theme } else { Stream::Line };
        let tie = |diagnostic| Finding {
            stream: self.list.origin(&diagnostic).and_then(id_at).map(stream),
            ..self.list.relocate(diagnostic).into()
        };
        let found = report.finish(&files).into_iter().map(tie);
        Ok(self.list.parts.iter().flat_map(|part| part.diagnostics.clone()).map(Finding::from).chain(found).collect())
    }

    /// Real files keep many sections that they no longer list, so only a likely misspelling of a listed name counts.
    fn misspelt_sections(&self, report: &mut Report) {
        let list = self.audio.list();
        let names: Vec<_> = self.listings().map(|entry| entry.value).collect();
        let read: HashSet<_> = names.iter().chain(&[list, GENERAL, DEFAULTS]).map(|name| fold(name)).collect();
        let without_section: Vec<_> = names.into_iter().filter(|name| self.document.section(name).is_none()).collect();
        let unread = self.document.sections().filter(|section| !read.contains(&fold(section.name)));
        for section in unread.take(MAX_SEARCHES) {
            let header = Quoted(format_args!("[{}]", section.name));
            let mut warn = |message: String, fix: String| {
                report.warn(kinds::UNLISTED_SECTION, section.origin, message).about(section.name).fix(fix);
            };
            if self.document.section(list).is_none() && closest(section.name, [list]).is_some() {
                warn(format!("{header} lists nothing, and there is no [{list}]"), format!("did you mean `[{list}]`?"));
            } else if let Some(meant) = closest(section.name, without_section.iter().copied()) {
                let fix = format!("did you mean {}, which has no section?", Quoted(meant));
                warn(format!("{header} is not in [{list}], so it defines nothing"), fix);
            }
        }
    }
}
