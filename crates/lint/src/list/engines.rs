//! Lines of a sound list that the original game, OpenTS or Yuri's Revenge reads otherwise than ts-sound.

use ts_sound_bank::sounds::{DEFAULTS, GENERAL, Key, SOUND_LIST, Table};
use ts_sound_formats::ini::{Document, Entry, Number, Quoted, Report, words};

use crate::target::Target;

/// How an engine differs on a line, and the fix.
type Difference = (&'static str, &'static str);

pub fn check(target: Target, document: &Document, table: &Table, report: &mut Report) {
    if target.cuts_names() {
        for (listing, _) in table.sounds.iter().filter(|(listing, _)| is_long(listing.value)) {
            let (name, limit) = (Quoted(listing.value), Target::MAX_NAME_CHARS);
            report
                .warn(
                    crate::finding::MISTAKE,
                    listing.origin,
                    format_args!("{target} cuts {name} to {limit} characters, so nothing can name it"),
                )
                .fix("shorten it");
        }
    }
    if matches!(target, Target::Plugin | Target::Vinifera) {
        return;
    }
    if target == Target::Original {
        for section in [DEFAULTS, GENERAL].into_iter().filter_map(|name| document.section(name)) {
            report
                .warn(crate::finding::MISTAKE, section.origin, format_args!("{target} ignores [{}]", section.name))
                .fix(USE_THE_PLUGIN);
        }
    }

    let defaults = (target != Target::Original).then_some(DEFAULTS);
    for name in [SOUND_LIST].into_iter().chain(defaults).chain(table.sounds.iter().map(|(listing, _)| listing.value)) {
        let Some(section) = document.section(name) else { continue };
        for block in section.blocks().filter(|block| block.name != name) {
            let header = Quoted(format_args!("[{}]", block.name));
            report
                .warn(
                    crate::finding::MISTAKE,
                    block.origin,
                    format_args!("{target} ignores {header}: a header needs its exact case"),
                )
                .fix(format_args!("write {}", Quoted(format_args!("[{name}]"))));
        }
        for (key, entry) in Key::ALL.iter().filter_map(|&key| Some((key, section.get(key.name())?))) {
            line(target, name, key, entry, report);
        }
    }
}

const USE_THE_PLUGIN: &str =
    "it reads only a sound's Priority and Volume; the plug-in reads the rest (--target plugin)";

fn line(target: Target, sound: &str, key: Key, entry: Entry, report: &mut Report) {
    if target == Target::Original && !matches!(key, Key::Priority | Key::Volume) {
        if key != Key::Sounds || !entry.value.eq_ignore_ascii_case(sound) {
            report
                .warn(crate::finding::MISTAKE, entry.origin, format_args!("{target} ignores {}", entry.quoted()))
                .fix(USE_THE_PLUGIN);
        }
    } else if entry.key != key.name() {
        report
            .warn(
                crate::finding::MISTAKE,
                entry.origin,
                format_args!("{target} ignores {}: a key needs its exact case", entry.quoted()),
            )
            .fix(format_args!("write `{}`", key.name()));
    } else if let Some((how, fix)) = difference(target, key, entry.value) {
        report
            .warn(
                crate::finding::MISTAKE,
                entry.origin,
                format_args!("{target} reads {} otherwise: {how}", entry.quoted()),
            )
            .fix(fix);
    }
}

fn difference(target: Target, key: Key, value: &str) -> Option<Difference> {
    let number = Number::real(value);
    let is_percentage = number.is_some_and(|number| number.value > 1.0 && number.value < 100.0);
    let fraction = "write a fraction with a point, such as 0.8";
    Some(match (target, key) {
        (Target::Original, Key::Priority) if number.is_none() => ("a word is 0", "write a number"),
        (Target::Original, Key::Volume) if is_percentage && !value.contains('%') => {
            ("it takes a factor, so anything above 1 is full volume", fraction)
        }
        (Target::Original | Target::OpenTs, Key::Volume | Key::MinVolume) if value.contains(',') => {
            ("it stops at the comma", fraction)
        }
        (Target::OpenTs, Key::Volume | Key::MinVolume)
            if value.contains('%') && number.is_some_and(|number| number.value > 0.0 && number.value <= 1.0) =>
        {
            ("it takes no notice of the `%`", fraction)
        }
        (Target::OpenTs, Key::Sounds) if words(value).any(|name| name.starts_with(['$', '#'])) => {
            ("a `$` or `#` is a part of the name", "remove it")
        }
        (Target::OpenTs, Key::Sounds) if words(value).any(is_long) => {
            ("it cuts names to 31 characters", "shorten them")
        }
        (Target::OpenTs, Key::FShift | Key::VShift) if value.contains('.') => {
            ("it multiplies a number with a point by 1000", "write whole numbers")
        }
        (Target::OpenTs, Key::Range | Key::Limit | Key::Attack | Key::Decay) if number.is_none() => {
            ("what is no number is 0", "write a whole number")
        }
        _ => return None,
    })
}

fn is_long(name: &str) -> bool {
    name.chars().count() > Target::MAX_NAME_CHARS
}
