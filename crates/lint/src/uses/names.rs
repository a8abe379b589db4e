//! Sounds that rules and art ask for by name.

use ts_sound_bank::sounds::NO_SOUND;
use ts_sound_formats::files::Engine;
use ts_sound_formats::ini::{Quoted, Severity, words};

use super::keys::SoundKey;
use super::types::Kind;
use super::{ACTIONS, Scanner};
use crate::finding::Reporting;
use crate::layout::ini::{Entry, Section};
use crate::target::Target;

impl Scanner<'_> {
    /// Reads the sounds of `section`. A name that is not listed is reported with `severity`.
    pub(super) fn section(&mut self, kind: Kind, section: &Section, severity: Severity) {
        for entry in section.in_force() {
            if kind == Kind::Sequence {
                if self.opened.is_yuris_revenge() && entry.key.ends_with("Sounds") {
                    // Two pairs of a frame and a sound.
                    for name in words(&entry.value).skip(1).step_by(2).take(2) {
                        self.name(name, &section.name, entry, severity);
                    }
                }
            } else if let Some(key) = self.keys.get(kind, &entry.key)
                && self.is_read(key, entry)
                && !self.is_overruled(kind, section, entry)
            {
                self.value(key, &section.name, entry, severity);
            }
        }
    }

    fn is_read(&mut self, key: SoundKey, entry: &Entry) -> bool {
        let written = Quoted(&entry.key);
        if let Some(extension) = key.extension.filter(|_| !self.has_extension) {
            let note = |target| entry.place.note(format_args!("{target} ignores {written}, which needs {extension}"));
            self.uses.findings.extend(self.opened.target.map(note));
            return false;
        }
        let is_miscased = key.spelling.eq_ignore_ascii_case(&entry.key) && key.spelling != &*entry.key;
        if is_miscased {
            let note = entry.place.note(format_args!("the game never reads {written}: a key needs its exact case"));
            self.uses.findings.push(note.fix(format_args!("write `{}`", key.spelling)));
        }
        !is_miscased
    }

    /// In Yuri's Revenge an animation's `Report` only stands in for its `StartSound`.
    fn is_overruled(&self, kind: Kind, section: &Section, entry: &Entry) -> bool {
        let has_start = || section.get("StartSound").is_some_and(|start| self.find(&start.value).is_some());
        self.opened.is_yuris_revenge() && kind == Kind::Animation && &*entry.key == "Report" && has_start()
    }

    fn value(&mut self, key: SoundKey, section: &str, entry: &Entry, severity: Severity) {
        if !key.is_list {
            self.name(&entry.value, section, entry, severity);
            return;
        }
        let names = self.uncut(entry).split(',').filter(|name| !name.is_empty());
        let count = names.map(|name| self.name(name, section, entry, severity)).count();
        if &*entry.key == "CreditTicks" && count < 2 {
            let warning =
                entry.place.warn("`CreditTicks` needs two sounds: one for credits that rise, one for those that fall");
            self.uses.findings.push(warning);
        }
    }

    /// The names of a list that the game reads whole. Losing any is reported.
    fn uncut<'e>(&mut self, entry: &'e Entry) -> &'e str {
        let value = &*entry.value;
        let is_open_ts = match self.opened.engine {
            Some(engine) => engine == Target::OpenTs,
            None => self.opened.game.as_ref().is_some_and(|game| game.engine == Engine::OpenTs),
        };
        let Some((end, _)) = value.char_indices().nth(Target::MAX_VALUE_CHARS).filter(|_| !is_open_ts) else {
            return value;
        };
        let whole = if value[end..].starts_with(',') { end } else { value[..end].rfind(',').unwrap_or(0) };
        let Some(lost) = value[whole..].split(',').find(|name| !name.is_empty()) else { return value };
        // With no engine known, it may yet be OpenTS.
        let severity = if self.opened.engine.is_some() { Severity::Warning } else { Severity::Note };
        let (limit, lost) = (Target::MAX_VALUE_CHARS, Quoted(lost));
        let message = format_args!("the game cuts this list at {limit} characters, and loses the names from {lost} on");
        self.uses.findings.push(entry.place.report(severity, message).fix("name fewer sounds, or shorten their names"));
        if severity == Severity::Warning { &value[..whole] } else { value }
    }

    /// Records that `entry` plays the sound called `name`, or reports that there is none.
    pub(super) fn name(&mut self, name: &str, section: &str, entry: &Entry, severity: Severity) {
        if name.eq_ignore_ascii_case(NO_SOUND) {
            return;
        }
        match self.find(name) {
            Some(id) => self.add_use(id, section, entry),
            None if means_silence(name) => {}
            None => {
                let (quoted, key) = (Quoted(name), Quoted(&entry.key));
                let trigger = if section == ACTIONS { "the trigger " } else { "" };
                let doubt = if severity == Severity::Note { ", if the game reads this section" } else { "" };
                let message = format_args!("{quoted} is not in [SoundList], so {trigger}{key} does not play it{doubt}");
                let (fix, meant) = self.advice.on(name);
                self.uses.findings.push(entry.place.report(severity, message).fix(fix).affects(meant));
            }
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        let is_cut = self.opened.target.is_some_and(Target::cuts_names) || self.opened.is_yuris_revenge();
        self.ids.find(name).filter(|_| !is_cut || name.chars().count() <= Target::MAX_NAME_CHARS)
    }
}

/// Only `<none>` is reserved, but whoever writes `none` or `dummy` gets the silence that they want.
pub fn means_silence(name: &str) -> bool {
    [NO_SOUND, "none", "dummy"].iter().any(|word| name.trim().eq_ignore_ascii_case(word))
}
