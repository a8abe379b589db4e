//! Loads THEME.INI, EVA.INI and the rules' sides.

use ts_sound_bank::speech::Lines;
use ts_sound_bank::themes::Themes;
use ts_sound_formats::error::Result;
use ts_sound_formats::files::IniNames;
use ts_sound_formats::ini::{Diagnostic, Document, IniFile, Report};
use ts_sound_formats::layout::List;

use super::Manager;
use super::call::Call;
use super::loading::{list_by_names, list_of_files};
use crate::sides::MAX_SIDES;
use crate::speech::SpeechCall;

const SIDES: &str = "Sides";

impl Manager {
    /// Replaces the table of themes with the one in `files`. Later files override earlier ones. The current theme keeps
    /// playing if it is still listed. The diagnostics also go to the log. On error, nothing changes.
    pub fn load_themes(&mut self, files: &[IniFile]) -> Result<Vec<Diagnostic>> {
        self.take_themes(&list_of_files(self.sources(), files)?)
    }

    /// Like [`load_themes`](Self::load_themes), with files that are found by name in the sources.
    pub fn load_themes_by_name(&mut self, names: &[&str]) -> Result<Vec<Diagnostic>> {
        self.take_themes(&list_by_names(&self.rescanned_sources(), names)?)
    }

    /// Stops speech, and replaces the table of lines with the one in `files`. Later files override earlier ones. An
    /// empty table restores OpenTS's speech rules. The diagnostics also go to the log. On error, nothing changes.
    pub fn load_speech(&mut self, files: &[IniFile]) -> Result<Vec<Diagnostic>> {
        self.take_lines(&list_of_files(self.sources(), files)?)
    }

    /// Like [`load_speech`](Self::load_speech), with files that are found by name in the sources.
    pub fn load_speech_by_name(&mut self, names: &[&str]) -> Result<Vec<Diagnostic>> {
        self.take_lines(&list_by_names(&self.rescanned_sources(), names)?)
    }

    /// Loads the lists of a game that has been mounted. Its effects are worth having even if these cannot be read.
    pub(super) fn load_lists(&mut self, inis: &IniNames) -> Vec<Diagnostic> {
        self.load_if_any(&inis.rules, Self::take_sides);
        [self.load_if_any(&inis.theme, Self::take_themes), self.load_if_any(&inis.eva, Self::take_lines)].concat()
    }

    fn load_if_any(
        &mut self,
        names: &[String],
        take: fn(&mut Self, &List) -> Result<Vec<Diagnostic>>,
    ) -> Vec<Diagnostic> {
        self.sources().read_list(names).and_then(|list| take(self, &list)).unwrap_or_else(|error| {
            self.warn(&error.to_string());
            take(self, &List::default()).unwrap_or_default()
        })
    }

    fn take_themes(&mut self, list: &List) -> Result<Vec<Diagnostic>> {
        let (themes, diagnostics) = list.load(|files| Themes::load(files, self.playlist.sides.names()))?;
        self.log_diagnostics(&diagnostics);
        self.adopt_code_pages(list);
        if !self.playlist.can_go_on_with(&themes) {
            self.stop_music();
        }
        self.backend.cache.set_themes(themes.themes().iter().map(|theme| &*theme.file));
        self.playlist.set_themes(themes);
        Ok(diagnostics)
    }

    fn take_lines(&mut self, list: &List) -> Result<Vec<Diagnostic>> {
        let (lines, diagnostics) = list.load(Lines::load)?;
        self.log_diagnostics(&diagnostics);
        self.adopt_code_pages(list);
        let has_lines = !lines.lines().is_empty();
        if has_lines || !self.lines().is_empty() {
            self.tell(Call::Speech(SpeechCall::UseList(has_lines)));
            self.speech.lines = lines;
        }
        Ok(diagnostics)
    }

    /// Mistakes in the rules are the game's to report, so there are no diagnostics.
    fn take_sides(&mut self, rules: &List) -> Result<Vec<Diagnostic>> {
        let is_sides = |name: &str| name.eq_ignore_ascii_case(SIDES);
        let rules = Document::read_sections(&rules.files(), is_sides, &mut Report::with_room(0))?;
        let mut sides: Vec<&str> = Vec::new();
        // A side keeps its place when a later file names it again.
        for entry in rules.section(SIDES).into_iter().flat_map(|section| section.entries()) {
            if sides.len() < MAX_SIDES && !sides.iter().any(|side| entry.has_key(side)) {
                sides.push(entry.key);
            }
        }
        if !sides.is_empty() {
            self.set_sides(&sides);
        }
        Ok(Vec::new())
    }

    fn adopt_code_pages(&mut self, list: &List) {
        let mut sources = self.sources().clone();
        sources.adopt_code_pages(list);
        if sources.code_pages() != self.sources().code_pages() {
            self.backend.cache.set_sources(sources, &[], &[]);
        }
    }
}
