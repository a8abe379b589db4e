//! THEME.INI and EVA.INI: the lists of music and of speech.

use std::collections::HashSet;

use ts_sound_bank::sounds::{DEFAULTS, GENERAL};
use ts_sound_bank::speech::{DIALOG_LIST, Line, Lines, is_none};
use ts_sound_bank::themes::{STOCK_SIDES, THEME_LIST, Themes};
use ts_sound_formats::error::Result;
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{Document, Origin, Quoted, Report, closest, fold};

use crate::finding::{Finding, MAX_DIAGNOSTICS};
use crate::ids::Ids;
use crate::layout::List;
use crate::list::sounds::volumes;
use crate::open::Mod;
use crate::role::Role;
use crate::samples::Samples;
use crate::text::Text;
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
    /// The header of the list.
    section: &'static str,
    /// False if the game's archives may hold a further one.
    is_complete: bool,
}

impl Mod {
    /// Its THEME.INI and its EVA.INI. Either is empty if it has none.
    pub fn themes_and_lines(&self) -> Result<(Themes, Lines)> {
        Streams::read(self).map(|streams| (streams.themes, streams.lines))
    }
}

impl<'a> Streams<'a> {
    pub fn read(opened: &'a Mod) -> Result<Self> {
        let theme_files = Files::read(opened, Role::Themes, THEME_LIST)?;
        let speech_files = Files::read(opened, Role::Speech, DIALOG_LIST)?;
        let themes = Themes::read(&theme_files.document, &STOCK_SIDES, &mut Report::with_room(0))?;
        let lines = Lines::read(&speech_files.document, &mut Report::with_room(0))?;
        Ok(Self { opened, theme_files, speech_files, themes, lines })
    }

    /// The themes and the lines, each if the mod has a list of them.
    pub fn playable(&self) -> [Option<Playable>; 2] {
        let themes = self.themes.themes();
        let titles = themes.iter().map(|theme| theme.title.clone()).collect();
        [
            self.theme_files.playable(themes.iter().map(|theme| theme.name.clone()), titles),
            self.speech_files.playable(self.lines.lines().iter().map(|line| line.name.clone()), Vec::new()),
        ]
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.theme_files.list.written().chain(self.speech_files.list.written())
    }

    /// The names of all their audio files.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.themes.themes().iter().map(|theme| &*theme.file).chain(self.lines.lines().iter().flat_map(files_of))
    }

    /// `sides` are those of the rules, if there are any. With no `samples` the audio files are not looked for.
    pub fn check(&self, sides: &[String], mut samples: Option<&mut Samples>) -> Result<Vec<Finding>> {
        let stock = STOCK_SIDES.into_iter().chain(self.opened.is_yuris_revenge().then_some(YURI));
        let sides: Vec<_> = if sides.is_empty() { stock.collect() } else { sides.iter().map(|side| &**side).collect() };

        let mut findings = self.theme_files.check(|document, report| {
            Themes::read(document, &sides, report)?;
            let sections = self.themes.themes().iter().filter_map(|theme| document.section(&theme.name));
            sections.for_each(|section| volumes(section, report));
            let Some(samples) = &mut samples else { return Ok(()) };
            for (theme, listing) in self.themes.themes().iter().zip(self.theme_files.listings()) {
                let origin = self.theme_files.naming(&theme.name, &theme.file).unwrap_or(listing);
                samples.stream(&theme.file, Role::Themes, std::slice::from_ref(&self.opened.sources), origin, report);
            }
            self.forgotten_themes(document, report);
            Ok(())
        })?;
        findings.extend(self.speech_files.check(|document, report| {
            Lines::read(document, report)?;
            let Some(samples) = samples.filter(|_| !self.lines.lines().is_empty()) else { return Ok(()) };
            let sources: Vec<_> = (0..sides.len().min(MAX_SIDES)).map(|side| self.sources_of(side)).collect();
            for (line, listing) in self.lines.lines().iter().zip(self.speech_files.listings()) {
                for file in files_of(line) {
                    let origin = self.speech_files.naming(&line.name, file).unwrap_or(listing);
                    samples.stream(file, Role::Speech, &sources, origin, report);
                }
            }
            Ok(())
        })?);
        Ok(findings)
    }

    /// A section that is not listed is most often a leftover, but not if its music is there.
    fn forgotten_themes(&self, document: &Document, report: &mut Report) {
        let played: HashSet<_> = self.themes.themes().iter().flat_map(|it| [fold(&it.name), fold(&it.file)]).collect();
        for section in document.sections().filter(|section| !played.contains(&fold(section.name))) {
            let file = section.get("Sound").map_or(section.name, |entry| entry.value);
            let sources = &self.opened.sources;
            if !played.contains(&fold(file)) && sources.iter().any(|source| sources.provides(source.id, file)) {
                let header = Quoted(format_args!("[{}]", section.name));
                report
                    .note(
                        crate::finding::MISTAKE,
                        section.origin,
                        format_args!("{header} has its music, but is not in [{THEME_LIST}]"),
                    )
                    .fix(format_args!("add its name at the end of [{THEME_LIST}] to have it played"));
            }
        }
    }

    /// What is mounted while `side` speaks.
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
    fn read(opened: &Mod, role: Role, section: &'static str) -> Result<Self> {
        let list = opened.read_list(&[role])?;
        let document = Document::read(&list.files(), &mut Report::with_room(0))?;
        let is_complete = !opened.lacks_stock() || list.parts.len() >= opened.file_names(role).len();
        Ok(Self { list, document, section, is_complete })
    }

    fn playable(&self, names: impl Iterator<Item = String>, titles: Vec<String>) -> Option<Playable> {
        let Self { section, is_complete, .. } = *self;
        self.document.section(section).map(|_| Playable { ids: Ids::new(names), section, titles, is_complete })
    }

    /// In the order of the ids.
    fn listings(&self) -> impl Iterator<Item = Origin> {
        self.document.section(self.section).into_iter().flat_map(|list| list.listed()).map(|entry| entry.origin)
    }

    /// The line of `section` that names `file`.
    fn naming(&self, section: &str, file: &str) -> Option<Origin> {
        let entries = self.document.section(section)?.merged();
        let naming = entries.filter(|entry| entry.value == file && !entry.has_key("Name") && !entry.has_key("Text"));
        naming.map(|entry| entry.origin).next()
    }

    /// What is wrong with the text, and what `read` reports of it.
    fn check(&self, read: impl FnOnce(&Document, &mut Report) -> Result<()>) -> Result<Vec<Finding>> {
        let (files, mut report) = (self.list.files(), Report::with_room(MAX_DIAGNOSTICS));
        read(&Document::read(&files, &mut report)?, &mut report)?;
        self.misspelt_sections(&mut report);
        let found = report.finish(&files).into_iter().map(|diagnostic| self.list.relocate(diagnostic).into());
        Ok(self.list.parts.iter().flat_map(|part| part.findings.clone()).chain(found).collect())
    }

    /// Real lists keep many sections that they no longer list, so only one that seems meant for a listed name counts.
    fn misspelt_sections(&self, report: &mut Report) {
        let listed = self.document.section(self.section).into_iter().flat_map(|list| list.listed());
        let names: Vec<_> = listed.map(|entry| entry.value).collect();
        let read: HashSet<_> = names.iter().chain(&[self.section, GENERAL, DEFAULTS]).map(|name| fold(name)).collect();
        let without_section: Vec<_> = names.into_iter().filter(|name| self.document.section(name).is_none()).collect();
        for section in self.document.sections().filter(|section| !read.contains(&fold(section.name))).take(MAX_SEARCHES)
        {
            let header = Quoted(format_args!("[{}]", section.name));
            if self.document.section(self.section).is_none() && closest(section.name, [self.section]).is_some() {
                report
                    .warn(
                        crate::finding::MISTAKE,
                        section.origin,
                        format_args!("{header} lists nothing, and there is no [{}]", self.section),
                    )
                    .fix(format_args!("did you mean `[{}]`?", self.section));
            } else if let Some(meant) = closest(section.name, without_section.iter().copied()) {
                report
                    .warn(
                        crate::finding::MISTAKE,
                        section.origin,
                        format_args!("{header} is not in [{}], so it defines nothing", self.section),
                    )
                    .fix(format_args!("did you mean {}, which has no section?", Quoted(meant)));
            }
        }
    }
}
