//! Finding THEME.INI and EVA.INI in the sources.

use ts_sound_formats::error::Result;
use ts_sound_formats::files::IniNames;
use ts_sound_formats::ini::{Diagnostic, Document, IniFile, Report};

use super::Manager;
use super::loading::{as_files, read_inis};
use crate::sides::MAX_SIDES;

const SIDES: &str = "Sides";

impl Manager {
    /// Like [`load_themes`](Self::load_themes), with files that are found by name in the sources.
    pub fn load_themes_by_name(&mut self, names: &[&str]) -> Result<Vec<Diagnostic>> {
        self.load_themes(&as_files(&self.read_all(names)?))
    }

    /// Like [`load_speech`](Self::load_speech), with files that are found by name in the sources.
    pub fn load_speech_by_name(&mut self, names: &[&str]) -> Result<Vec<Diagnostic>> {
        self.load_speech(&as_files(&self.read_all(names)?))
    }

    /// Takes the lists of a game that has been mounted. Its effects are worth having even if these cannot be read.
    pub(super) fn load_lists(&mut self, inis: &IniNames) -> Vec<Diagnostic> {
        self.load_if_any(&inis.rules, Self::load_sides);
        [self.load_if_any(&inis.theme, Self::load_themes), self.load_if_any(&inis.eva, Self::load_speech)].concat()
    }

    fn load_if_any(
        &mut self,
        names: &[String],
        load: fn(&mut Self, &[IniFile]) -> Result<Vec<Diagnostic>>,
    ) -> Vec<Diagnostic> {
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        read_inis(self.sources(), &names).and_then(|inis| load(self, &as_files(&inis))).unwrap_or_else(|error| {
            self.warn(&error.to_string());
            load(self, &[]).unwrap_or_default()
        })
    }

    /// The rules are the game's to judge, so nothing is said of them.
    fn load_sides(&mut self, rules: &[IniFile]) -> Result<Vec<Diagnostic>> {
        let rules = Document::read_sections(rules, |name| name.eq_ignore_ascii_case(SIDES), &mut Report::with_room(0))?;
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
}
