//! Lines of a sound list that the original game, OpenTS or Yuri's Revenge reads differently from ts-sound.

use ts_sound_bank::sounds::{DEFAULTS, GENERAL, Key, SOUND_LIST, Table};
use ts_sound_formats::ini::{Document, Entry, Number, Quoted, Report, Section, words};

use crate::differences::{self, Difference, Differences, IGNORES_AFFIXES};
use crate::kinds;
use crate::target::Target;

const USE_THE_PLUGIN: &str =
    "it reads only a sound's Priority and Volume; the plug-in reads the rest (--target plugin)";

pub fn check(engine: Target, document: &Document, table: &Table, report: &mut Report) {
    // The plug-in reads the list as ts-sound does, and Vinifera has a module of its own.
    if !matches!(engine, Target::Plugin | Target::Vinifera) {
        sections(engine, document, table, report);
    }
    if engine.cuts_names() {
        for (listing, _) in table.sounds.iter().filter(|(listing, _)| is_long(listing.value)) {
            let (name, limit) = (Quoted(listing.value), Target::MAX_NAME_CHARS);
            let message = format_args!("{engine} cuts {name} to {limit} characters, so nothing can name it");
            let warning = report.warn(kinds::NAME_TOO_LONG, listing.origin, message);
            warning.in_value_of(*listing).about(listing.value).fix("shorten it");
        }
    }
}

fn sections(engine: Target, document: &Document, table: &Table, report: &mut Report) {
    let mut differences = Differences::new(engine);
    let mut read = vec![SOUND_LIST];
    if engine == Target::Original {
        for section in [DEFAULTS, GENERAL].into_iter().filter_map(|name| document.section(name)) {
            section.entries().for_each(|entry| differences.supersede(entry.origin));
            let message = format_args!("{engine} ignores [{}]", section.name);
            report.warn(kinds::IGNORED_KEY, section.origin, message).about(section.name).fix(USE_THE_PLUGIN);
        }
    } else {
        read.push(DEFAULTS);
    }
    read.extend(table.sounds.iter().map(|(listing, _)| listing.value));

    for name in read {
        let Some(section) = document.section(name) else { continue };
        headers(engine, name, section, report);
        for (key, entry) in Key::ALL.iter().filter_map(|&key| Some((key, section.get(key.name())?))) {
            line(name, key, entry, &mut differences);
        }
    }
    differences.apply(report);
}

fn headers(engine: Target, name: &str, section: Section, report: &mut Report) {
    for block in section.blocks().filter(|block| block.name != name) {
        let [written, wanted] = [block.name, name].map(|name| Quoted(format!("[{name}]")));
        let message = format_args!("{engine} ignores {written}: a header needs its exact case");
        report.warn(kinds::WRONG_CASE, block.origin, message).about(block.name).fix(format_args!("write {wanted}"));
    }
}

fn line<'a>(sound: &str, key: Key, entry: Entry<'a>, differences: &mut Differences<'a>) {
    let engine = differences.engine;
    if engine == Target::Original && !matches!(key, Key::Priority | Key::Volume) {
        if key != Key::Sounds || !entry.value.eq_ignore_ascii_case(sound) {
            differences.ignores(entry, USE_THE_PLUGIN);
        }
    } else if entry.key != key.name() {
        let problem = format_args!("is ignored by {engine}: a key needs its exact case");
        differences.add(kinds::WRONG_CASE, entry, problem, format_args!("write `{}`", key.name()));
    } else if let Some(difference) = difference(engine, key, entry.value) {
        differences.reads_differently(entry, difference);
    }
}

fn difference(engine: Target, key: Key, value: &str) -> Option<Difference> {
    let is_number = Number::real(value).is_some();
    Some(match (engine, key) {
        (_, Key::Volume | Key::MinVolume) => return differences::of_volume(engine, value),
        (Target::Original, Key::Priority) if !is_number => ("a word is 0", "write a number"),
        (Target::OpenTs, Key::Sounds) if words(value).any(|name| name.starts_with(['$', '#'])) => {
            ("a `$` or `#` is a part of the name", "remove it")
        }
        (Target::OpenTs, Key::Sounds) if words(value).any(is_long) => {
            ("it cuts names to 31 characters", "shorten them")
        }
        (_, Key::Sounds | Key::Control | Key::Type) => return None,
        (Target::OpenTs, _) if differences::has_affix(value) => (IGNORES_AFFIXES, "write a plain decimal number"),
        (Target::OpenTs, Key::FShift | Key::VShift) if value.contains('.') => {
            ("it multiplies a number with a point by 1000", "write whole numbers")
        }
        (Target::OpenTs, Key::Range | Key::Limit | Key::Attack | Key::Decay) if !is_number => {
            ("text that is not a number is 0", "write a whole number")
        }
        _ => return None,
    })
}

fn is_long(name: &str) -> bool {
    name.chars().count() > Target::MAX_NAME_CHARS
}
