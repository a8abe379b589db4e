//! Lines of rules, art and maps that are meant to play a sound, but that the game never reads.

use ts_sound_bank::mods::Role;
use ts_sound_formats::error::Result;
use ts_sound_formats::files::MULTIPLAYER_RULES;
use ts_sound_formats::ini::{Diagnostic, Quoted, Severity};
use ts_sound_formats::kinds::MISSING_EQUALS;
use ts_sound_formats::layout::{Entry, Ini, Joined, Section};

use super::Scanner;
use super::keys::Unread;
use super::names::means_silence;
use super::types::Kind;
use crate::finding::{Finding, Reporting};
use crate::kinds;

impl Scanner<'_> {
    /// Reports `entry`, whose key is not a sound key in a section of `kind`, if it looks like one.
    pub(super) fn unread_key(&mut self, kind: Kind, section: &Section, entry: &Entry) {
        let first_name = entry.value.split(',').next().unwrap_or_default();
        let names_a_sound = self.ids.find(first_name).is_some();
        // The lists of Yuri's Revenge and its extensions are less certain, and its stock files are full of dead keys.
        let is_uncertain = self.opened.is_yuris_revenge();
        if means_silence(first_name) || (is_uncertain && !names_a_sound) {
            return;
        }
        let Some(why) = self.keys.why_unread(kind, &entry.key, names_a_sound) else { return };
        let severity = if is_uncertain { Severity::Note } else { Severity::Warning };
        let (key, header) = (Quoted(&entry.key), Quoted(format!("[{}]", section.name)));
        let finding = match why {
            Unread::OtherEngine(readers) => {
                let engine = self.opened.engine.map_or("Tiberian Sun".into(), |engine| engine.to_string());
                let finding = entry.place.report(severity, kinds::IGNORED_KEY, format_args!("{engine} ignores {key}"));
                finding.fix(format_args!("it is read by {readers}"))
            }
            Unread::OtherSection(owners) => {
                let message = format_args!("{key} is not read in {header}");
                entry.place.report(severity, kinds::MISPLACED_KEY, message).fix(format_args!("it is a key of {owners}"))
            }
            Unread::Misspelt(meant) => {
                let message = format_args!("the unknown key {key} is ignored");
                let warning = entry.place.warn(ts_sound_bank::kinds::UNKNOWN_KEY, message);
                warning.fix(format_args!("did you mean `{meant}`?"))
            }
        };
        self.uses.findings.push(finding.about(&entry.key).affects(self.advice.listed_in(&entry.value)));
    }

    /// Reports `skipped`, a line that the reader could not use, if it starts with a sound key and lacks the `=`.
    /// Real rules have many such lines that have nothing to do with sound.
    pub(super) fn skipped_line(&mut self, mut skipped: Diagnostic) {
        let Some(line) = skipped.subject.take().filter(|_| skipped.kind == MISSING_EQUALS) else { return };
        let Some((key, rest)) = line.split_once([' ', '\t', ':', '-']) else { return };
        let value = rest.trim_start_matches([' ', '\t', ':']);
        // A comment that lacks its `;` may also start with a word such as "Report".
        let sounds = self.advice.listed_in(value);
        if self.keys.exists(key) && (!sounds.is_empty() || !value.contains(' ')) {
            let meant = Quoted(format_args!("{key}={value}"));
            let warning = Finding::from(skipped).fix(format_args!("did you mean {meant}?"));
            self.uses.findings.push(warning.affects(sounds));
        }
    }

    /// The multiplayer rules that are there, but are not among the mod's rules because only some engines read them.
    /// They are returned if the engine is unknown. Otherwise a file that sets a sound is reported.
    pub(super) fn multiplayer_rules(&mut self) -> Result<Vec<Ini>> {
        let opened = self.opened;
        let is_read = |name: &str| opened.file_names(Role::Rules).iter().any(|read| read.eq_ignore_ascii_case(name));
        let mut inis = Vec::new();
        if opened.game.is_none() || opened.is_yuris_revenge() {
            return Ok(inis);
        }
        for name in MULTIPLAYER_RULES.into_iter().filter(|name| !is_read(name)) {
            let Some(text) = opened.sources.find_ini(name)? else { continue };
            if let Some(engine) = opened.engine.filter(|engine| engine.is_retail()) {
                let Joined { ini, texts, .. } = opened.join(text)?;
                let mut entries = ini.sections.iter().flat_map(|section| &section.entries);
                if let Some(entry) = entries.find(|entry| self.keys.exists(&entry.key)) {
                    let warning = entry.place.warn(kinds::IGNORED_FILE, format_args!("{engine} never reads {name}"));
                    let fix = "it needs OpenTS or Vinifera; move its sounds to the rules";
                    self.uses.findings.push(warning.about(name).fix(fix));
                    self.uses.other_texts.extend(texts);
                }
            } else {
                let (ini, texts) = self.join(text)?;
                self.uses.texts.extend(texts);
                inis.push(ini);
            }
        }
        Ok(inis)
    }
}
