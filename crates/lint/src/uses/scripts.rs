//! The sounds, music and speech of map triggers and team scripts.

use std::collections::HashSet;

use ts_sound_formats::ini::{Number, Quoted, Severity};
use ts_sound_formats::layout::{Entry, Ini};

use super::names::{Reference, means_silence};
use super::{ACTIONS, Playable, Scanner};
use crate::finding::{Reporting, counted};
use crate::ids::{Audio, Numbered};
use crate::kinds;
use crate::target::Target;

/// An action is its number, the kind of its parameter, the parameter, and five more fields.
const ACTION_FIELDS: usize = 8;
/// The kind of parameter that is an id.
const BY_ID: i64 = 0;
/// How many lines the speech table inside Tiberian Sun has.
const BUILT_IN_LINES: usize = 575;

const PLAY_SOUND: i64 = 19;
const PLAY_MUSIC: i64 = 20;
const PLAY_SPEECH: i64 = 21;
const PLAY_SOUND_AT_RANDOM_WAYPOINT: i64 = 98;
const PLAY_SOUND_AT_WAYPOINT: i64 = 99;
// Vinifera and the plug-in add these three to Tiberian Sun.
const STOP_SOUNDS_AT: i64 = 137;
const ATTACH_SOUND: i64 = 138;
const DETACH_SOUND: i64 = 139;

impl<'a> Scanner<'a> {
    pub(super) fn team_scripts(&mut self, ini: &Ini) {
        for script in ini.entries("ScriptTypes") {
            for step in ini.entries(&script.value).into_iter().filter(|step| step.key.parse::<u32>().is_ok()) {
                let Some((action, argument)) = step.value.split_once(',') else { continue };
                let audio = match number(action) {
                    24 => Audio::Speech,
                    25 => Audio::Sound,
                    27 => Audio::Music,
                    _ => continue,
                };
                self.by_id(audio, argument, Reference::new(&script.value, step));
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
            self.by_name(Audio::Music, &entry.value, Reference::new("Basic", entry));
        }
    }

    fn action(&mut self, fields: &[&str], entry: &Entry) {
        let &[action_field, kind, parameter, ..] = fields else { return };
        let action = number(action_field);
        let audio = match (action, self.opened.engine) {
            (PLAY_SOUND | PLAY_SOUND_AT_RANDOM_WAYPOINT | PLAY_SOUND_AT_WAYPOINT, _) => Audio::Sound,
            (PLAY_MUSIC, _) => Audio::Music,
            (PLAY_SPEECH, _) => Audio::Speech,
            (ATTACH_SOUND, None | Some(Target::Plugin | Target::Vinifera)) => Audio::Sound,
            (STOP_SOUNDS_AT | ATTACH_SOUND | DETACH_SOUND, Some(engine @ (Target::Original | Target::OpenTs))) => {
                let message = format_args!("action {action} does nothing in {engine}");
                let warning = entry.place_of(action_field).warn(kinds::IGNORED_ACTION, message);
                return self.uses.findings.push(warning.about(action_field).fix("it needs the plug-in or Vinifera"));
            }
            _ => return,
        };
        let owns_loop = matches!(action, PLAY_SOUND_AT_WAYPOINT | ATTACH_SOUND);
        let reference = Reference { owns_loop, ..Reference::new(ACTIONS, entry) };
        if number(kind) == BY_ID {
            self.by_id(audio, parameter, reference);
        } else if Some(number(kind)) == self.kind_of_name(audio) {
            self.by_name(audio, parameter, reference);
        } else if !self.opened.is_yuris_revenge() {
            let (written, noun) = (Quoted(format_args!("{action},{kind},{parameter}")), audio.noun());
            let message = format_args!("the action {written} plays {noun} 0, not {}", Quoted(parameter));
            let by_name = match self.kind_of_name(audio) {
                Some(kind) => format!("in Vinifera a name needs the kind {kind}"),
                None => "of Tiberian Sun's engines only Vinifera takes a name".into(),
            };
            let fix = format_args!("after the action's number, write the kind 0 and the {noun}'s id; {by_name}");
            let warning = entry.place_of(parameter).warn(kinds::ACTION_PARAMETER, message);
            self.uses.findings.push(warning.about(parameter).fix(fix));
        }
    }

    /// The kind of parameter that is a name, if the engine has one. An unknown engine may be Vinifera.
    fn kind_of_name(&self, audio: Audio) -> Option<i64> {
        let [speech, sound, music] = match self.opened.engine {
            Some(Target::YurisRevenge | Target::Ares) => [6, 7, 8],
            Some(Target::Vinifera) | None => [5, 6, 7],
            Some(Target::Original | Target::Plugin | Target::OpenTs) => return None,
        };
        Some(match audio {
            Audio::Speech => speech,
            Audio::Sound => sound,
            Audio::Music => music,
        })
    }

    fn by_id(&mut self, audio: Audio, field: &str, reference: Reference) {
        // Editors write -1 for none.
        let Ok(id) = usize::try_from(number(field)) else { return };
        let place = reference.entry.place_of(field);
        if audio == Audio::Speech && id >= BUILT_IN_LINES && self.opened.engine.is_some_and(Target::is_retail) {
            let message = format_args!("speech line {id} is past the end of the game's own table");
            let fix = "keep ids below 575: without the plug-in's EVA.INI the game reads beyond its table and may crash";
            return self.uses.findings.push(place.warn(kinds::UNKNOWN_ID, message).about(field).fix(fix));
        }
        let (count, severity) = match (audio, self.playable(audio)) {
            (Audio::Sound, _) => (self.ids.names().len(), Severity::Warning),
            (_, Some(list)) => (list.ids.names().len(), list.severity()),
            (_, None) => return,
        };
        if id >= count {
            let (noun, list) = (audio.noun(), audio.list());
            let listed = counted(count, noun);
            let message = format_args!("there is no {noun} {id}, so nothing is heard: [{list}] has {listed}");
            let fix = "an id is a position in the list, counted from 0, and not the key before the `=`";
            return self.uses.findings.push(place.report(severity, kinds::UNKNOWN_ID, message).about(field).fix(fix));
        }
        self.uses.numbered.push(Numbered { audio, id, place });
        if audio == Audio::Sound {
            self.add_use(id, field, reference);
        }
    }

    fn by_name(&mut self, audio: Audio, name: &str, reference: Reference) {
        let kind = match audio {
            Audio::Sound => return self.name(name, reference),
            Audio::Music => kinds::UNLISTED_THEME,
            Audio::Speech => kinds::UNLISTED_SPEECH,
        };
        let Some(list) = self.playable(audio) else { return };
        if list.ids.find(name).is_none()
            && !means_silence(name)
            && !list.titles.iter().any(|title| title.contains(name))
        {
            let message = format_args!("{} is not in [{}], so it is not played", Quoted(name), audio.list());
            let finding = reference.entry.place_of(name).report(list.severity(), kind, message).about(name);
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

/// Reads a number as the game does: other text is 0.
fn number(field: &str) -> i64 {
    Number::whole(field.trim()).map_or(0, |number| number.value as i64)
}
