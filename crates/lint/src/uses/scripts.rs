//! The sounds, music and speech of map triggers and team scripts.

use std::collections::HashSet;

use ts_sound_formats::ini::{Number, Quoted, Severity};

use super::names::means_silence;
use super::{ACTIONS, Playable, Scanner};
use crate::finding::Reporting;
use crate::finding::counted;
use crate::layout::ini::{Entry, Ini};

/// An action is its number, the kind of its parameter, the parameter, and five more.
const ACTION_FIELDS: usize = 8;
/// The kind of parameter that is a plain number.
const BY_NUMBER: i64 = 0;

#[derive(Clone, Copy, PartialEq)]
enum Audio {
    Sound,
    Music,
    Speech,
}

impl Audio {
    /// What a trigger's action plays, and the kind of parameter that names it in Yuri's Revenge.
    fn of_action(action: i64) -> Option<(Self, i64)> {
        match action {
            19 | 98 | 99 => Some((Self::Sound, 7)),
            20 => Some((Self::Music, 8)),
            21 => Some((Self::Speech, 6)),
            _ => None,
        }
    }

    fn of_step(action: i64) -> Option<Self> {
        match action {
            24 => Some(Self::Speech),
            25 => Some(Self::Sound),
            27 => Some(Self::Music),
            _ => None,
        }
    }
}

impl<'a> Scanner<'a> {
    pub(super) fn team_scripts(&mut self, ini: &Ini) {
        for script in ini.entries("ScriptTypes") {
            for step in ini.entries(&script.value).into_iter().filter(|step| step.key.parse::<u32>().is_ok()) {
                if let Some((action, argument)) = step.value.split_once(',')
                    && let Some(audio) = Audio::of_step(number(action))
                {
                    self.by_number(audio, number(argument), &script.value, step);
                }
            }
        }
    }

    pub(super) fn triggers(&mut self, map: &Ini) {
        let triggers = map.section("Triggers").map(|triggers| triggers.entries.iter().map(|entry| &entry.key));
        let triggers = triggers.map(HashSet::<_>::from_iter);
        for entry in map.entries(ACTIONS) {
            // Editors leave the actions of deleted triggers behind.
            if triggers.as_ref().is_none_or(|triggers| triggers.contains(&entry.key)) {
                let fields: Vec<_> = entry.value.split(',').collect();
                let count = usize::try_from(number(fields[0])).unwrap_or(0);
                fields[1..].chunks(ACTION_FIELDS).take(count).for_each(|action| self.action(action, entry));
            }
        }
        if let Some(entry) = map.section("Basic").and_then(|basic| basic.get("Theme"))
            && !entry.value.eq_ignore_ascii_case("No theme")
        {
            self.by_name(Audio::Music, &entry.value, entry);
        }
    }

    fn action(&mut self, fields: &[&str], entry: &Entry) {
        let &[action, kind, parameter, ..] = fields else { return };
        let Some((audio, by_name)) = Audio::of_action(number(action)) else { return };
        let kind = number(kind);
        if kind == BY_NUMBER {
            self.by_number(audio, number(parameter), ACTIONS, entry);
        } else if self.opened.is_yuris_revenge() {
            if kind == by_name {
                self.by_name(audio, parameter, entry);
            }
        } else if audio == Audio::Sound {
            let (written, parameter) = (Quoted(format_args!("{action},{kind},{parameter}")), Quoted(parameter));
            let message =
                format_args!("the action {written} plays sound 0, not {parameter}: Tiberian Sun needs the kind 0");
            let fix = "write 0 and the sound's id after the action's number, or give --target yr for Yuri's Revenge";
            self.uses.findings.push(entry.place.warn(message).fix(fix));
        }
    }

    fn by_number(&mut self, audio: Audio, id: i64, section: &str, entry: &Entry) {
        // Editors write -1 for none.
        let Ok(id) = usize::try_from(id) else { return };
        let (noun, count, list, severity) = match (audio, self.playable(audio)) {
            (Audio::Sound, _) if id < self.ids.names().len() => {
                self.uses.numbered.push((entry.place.clone(), id));
                return self.add_use(id, section, entry);
            }
            (Audio::Sound, _) => ("sound", self.ids.names().len(), "SoundList", Severity::Warning),
            (Audio::Music, Some(themes)) => ("theme", themes.ids.names().len(), themes.section, themes.severity()),
            (_, Some(speech)) => ("line", speech.ids.names().len(), speech.section, speech.severity()),
            (_, None) => return,
        };
        if id >= count {
            let listed = counted(count, noun);
            let message = format_args!("there is no {noun} {id}, so nothing is heard: [{list}] has {listed}");
            let fix = "an id is a place in the list, counted from 0, and not the key before the `=`";
            self.uses.findings.push(entry.place.report(severity, message).fix(fix));
        }
    }

    fn by_name(&mut self, audio: Audio, name: &str, entry: &Entry) {
        if audio == Audio::Sound {
            return self.name(name, ACTIONS, entry, Severity::Warning);
        }
        let Some(list) = self.playable(audio) else { return };
        if list.ids.find(name).is_none()
            && !means_silence(name)
            && !list.titles.iter().any(|title| title.contains(name))
        {
            let message = format_args!("{} is not in [{}], so it is not played", Quoted(name), list.section);
            let finding = entry.place.report(list.severity(), message);
            self.uses.findings.push(match self.advice.misspelt(name, &list.ids) {
                Some(meant) => finding.fix(format_args!("did you mean {}?", Quoted(meant))),
                None => finding,
            });
        }
    }

    fn playable(&self, audio: Audio) -> Option<&'a Playable> {
        match audio {
            Audio::Sound => None,
            Audio::Music => self.themes,
            Audio::Speech => self.speech,
        }
    }
}

impl Playable {
    fn severity(&self) -> Severity {
        if self.is_complete { Severity::Warning } else { Severity::Note }
    }
}

/// As the game reads one: what is no number is 0.
fn number(field: &str) -> i64 {
    Number::whole(field.trim()).map_or(0, |number| number.value as i64)
}
