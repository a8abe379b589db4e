//! Sounds that rules and art ask for by name.

use ts_sound_bank::sounds::NO_SOUND;
use ts_sound_formats::ini::{Quoted, Severity, words};
use ts_sound_formats::layout::{Entry, Section};

use super::keys::SoundKey;
use super::types::Kind;
use super::{ACTIONS, Scanner, Use};
use crate::finding::Reporting;
use crate::kinds;
use crate::target::Target;

/// A line that asks for a sound, a theme or speech.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub section: &'a str,
    pub entry: &'a Entry,
    /// A note if the game may never read the section.
    pub severity: Severity,
    /// Whether the plug-in keeps an endless loop going for this line.
    pub owns_loop: bool,
}

impl<'a> Reference<'a> {
    pub fn new(section: &'a str, entry: &'a Entry) -> Self {
        Self { section, entry, severity: Severity::Warning, owns_loop: false }
    }

    /// "`Report`", or "the trigger `0100`".
    fn player(self) -> String {
        format!("{}{}", if self.section == ACTIONS { "the trigger " } else { "" }, Quoted(&self.entry.key))
    }
}

impl Scanner<'_> {
    /// Reads the sounds of `section`. A name that is not listed is reported with `severity`.
    pub(super) fn section(&mut self, kind: Kind, section: &Section, severity: Severity) {
        for entry in section.in_force() {
            let reference = Reference { severity, ..Reference::new(&section.name, entry) };
            if kind == Kind::Sequence {
                if self.opened.is_yuris_revenge() && entry.key.ends_with("Sounds") {
                    // Two pairs of a frame and a sound.
                    for name in words(&entry.value).skip(1).step_by(2).take(2) {
                        self.name(name, reference);
                    }
                }
            } else if let Some(engine) = self.ignoring_start_sound(kind, entry) {
                let message = format_args!("{engine} never plays an animation's `StartSound`");
                let note = entry.place.note(kinds::IGNORED_KEY, message).about(&entry.key).fix("write `Report=`");
                self.uses.findings.push(note.affects(self.advice.listed_in(&entry.value)));
            } else if let Some(key) = self.keys.read_in(kind, &entry.key) {
                if self.has_exact_case(key, entry) && !self.is_overruled(kind, section, entry) {
                    self.value(key, Reference { owns_loop: key.owns_loop(kind), ..reference });
                }
            } else if severity == Severity::Warning {
                self.unread_key(kind, section, entry);
            }
        }
    }

    /// The mod's engine, if `entry` is an animation's `StartSound` and the engine reads that without playing it.
    fn ignoring_start_sound(&self, kind: Kind, entry: &Entry) -> Option<Target> {
        let is_start_sound = kind == Kind::Animation && &*entry.key == "StartSound" && !means_silence(&entry.value);
        self.opened.engine.filter(|&engine| is_start_sound && (engine.is_retail() || engine == Target::OpenTs))
    }

    fn has_exact_case(&mut self, key: SoundKey, entry: &Entry) -> bool {
        let is_miscased = key.spelling.eq_ignore_ascii_case(&entry.key) && key.spelling != &*entry.key;
        if is_miscased {
            let message = format_args!("the game never reads {}: a key needs its exact case", Quoted(&entry.key));
            let note = entry.place.note(kinds::WRONG_CASE, message).about(&entry.key);
            let note = note.fix(format_args!("write `{}`", key.spelling));
            self.uses.findings.push(note.affects(self.advice.listed_in(&entry.value)));
        }
        !is_miscased
    }

    /// In Yuri's Revenge an animation's `Report` is read only if its `StartSound` gives no sound.
    fn is_overruled(&self, kind: Kind, section: &Section, entry: &Entry) -> bool {
        let has_start = || section.get("StartSound").is_some_and(|start| self.find(&start.value).is_some());
        self.opened.is_yuris_revenge() && kind == Kind::Animation && &*entry.key == "Report" && has_start()
    }

    fn value(&mut self, key: SoundKey, reference: Reference) {
        let entry = reference.entry;
        if !key.is_list {
            return self.name(&entry.value, reference);
        }
        let names: Vec<_> = self.uncut(entry).split(',').filter(|name| !name.is_empty()).collect();
        names.iter().for_each(|name| self.name(name, reference));
        if &*entry.key == "CreditTicks" && names.len() < 2 {
            let message = "`CreditTicks` needs two sounds: one for credits that rise, one for those that fall";
            self.uses.findings.push(entry.place.warn(kinds::TOO_FEW_SOUNDS, message));
        }
    }

    /// The part of a list whose names the game reads whole. Reports any names that it loses.
    fn uncut<'e>(&mut self, entry: &'e Entry) -> &'e str {
        let (value, engine) = (&*entry.value, self.opened.engine);
        let cut = value.char_indices().nth(Target::MAX_VALUE_CHARS).filter(|_| engine != Some(Target::OpenTs));
        let Some((end, _)) = cut else { return value };
        let whole = if value[end..].starts_with(',') { end } else { value[..end].rfind(',').unwrap_or(0) };
        let Some(lost) = value[whole..].split(',').find(|name| !name.is_empty()) else { return value };
        // An unknown engine may be OpenTS.
        let severity = if engine.is_some() { Severity::Warning } else { Severity::Note };
        let (limit, first) = (Target::MAX_VALUE_CHARS, Quoted(lost));
        let message =
            format_args!("the game cuts this list at {limit} characters, and loses the names from {first} on");
        let finding = entry.place_of(lost).report(severity, kinds::LIST_TOO_LONG, message);
        let lost = self.advice.listed_in(&value[whole..]);
        self.uses.findings.push(finding.fix("name fewer sounds, or shorten their names").affects(lost));
        if severity == Severity::Warning { &value[..whole] } else { value }
    }

    /// Records a use of the sound called `name`, or reports that there is no such sound.
    pub(super) fn name(&mut self, name: &str, reference: Reference) {
        if name.eq_ignore_ascii_case(NO_SOUND) {
            return;
        }
        match self.find(name) {
            Some(id) => self.add_use(id, name, reference),
            None if means_silence(name) => {}
            None => {
                let Reference { entry, severity, .. } = reference;
                let (quoted, player) = (Quoted(name), reference.player());
                let doubt = if severity == Severity::Note { ", if the game reads this section" } else { "" };
                let message = format_args!("{quoted} is not in [SoundList], so {player} does not play it{doubt}");
                let (fix, meant) = self.advice.on(name);
                let finding = entry.place_of(name).report(severity, kinds::UNLISTED_SOUND, message);
                self.uses.findings.push(finding.about(name).fix(fix).affects(meant));
            }
        }
    }

    /// `word` is the part of the line that names or numbers the sound.
    pub(super) fn add_use(&mut self, id: usize, word: &str, reference: Reference) {
        let Reference { section, entry, severity, owns_loop } = reference;
        let Some(sound) = self.bank.find(&self.ids.names()[id]) else { return };
        let (file, line) = (entry.place.file.to_string(), entry.place.line);
        let found = Use { file, line, section: section.into(), key: entry.key.to_string(), owns_loop };
        self.uses.found.push((sound, found));

        let definition = &self.bank.sounds()[sound.index()];
        if definition.is_endless() && !owns_loop && self.opened.engine == Some(Target::Plugin) {
            let (name, player) = (Quoted(&definition.name), reference.player());
            let message = format_args!("{name} is an endless loop that {player} cannot own, so it plays one cycle");
            let fix = "give the sound a `Loop=` count, or play it with AmbientSound, MoveSound, WorkingSound, an \
                       animation's Report, or action 99 or 138";
            let finding = entry.place_of(word).report(severity, kinds::UNOWNED_LOOP, message);
            self.uses.findings.push(finding.about(word).fix(fix).affects([sound]));
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        let is_cut = self.opened.engine.is_some_and(Target::cuts_names);
        self.ids.find(name).filter(|_| !is_cut || name.chars().count() <= Target::MAX_NAME_CHARS)
    }
}

/// Only `<none>` is reserved, but an author who writes `none` or `dummy` gets the silence that they want.
pub fn means_silence(name: &str) -> bool {
    [NO_SOUND, "none", "dummy"].iter().any(|word| name.trim().eq_ignore_ascii_case(word))
}
