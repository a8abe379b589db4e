//! Lines of rules, art and maps that are meant to play a sound, but that the game never reads.

use ts_sound_formats::ini::{Place, Quoted, Severity};
use ts_sound_formats::layout::{Entry, Section, Text};

use super::Scanner;
use super::keys::Unread;
use super::names::means_silence;
use super::types::Kind;
use crate::finding::Reporting;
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

    /// Reports each line of `text` that starts with a sound key and has no `=`.
    pub(super) fn lines_without_equals(&mut self, text: &Text) {
        text.as_ini().for_each_line(|number, line| {
            let content = line.split(';').next().unwrap_or_default().trim();
            let Some((key, rest)) = content.split_once([' ', '\t', ':', '-']).filter(|_| !content.contains('=')) else {
                return;
            };
            let value = rest.trim_start_matches([' ', '\t', ':']);
            // A comment that lacks its `;` may also start with a word such as "Report".
            let sounds = self.advice.listed_in(value);
            if self.keys.exists(key) && (!sounds.is_empty() || !value.contains(' ')) {
                let indent = line.chars().take_while(|c| c.is_whitespace()).count() as u32;
                let place = Place { column: indent + 1, ..text.place(number) };
                let message = format_args!("{} has no `=` and is skipped", Quoted(content));
                let warning = place.warn(ts_sound_formats::kinds::MISSING_EQUALS, message).affects(sounds);
                let meant = Quoted(format_args!("{key}={value}"));
                self.uses.findings.push(warning.fix(format_args!("did you mean {meant}?")));
            }
        });
    }
}
