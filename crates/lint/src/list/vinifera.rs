//! Lines of a sound list that Vinifera's sound engine reads differently from ts-sound.

use ts_sound_bank::sounds::{CHANNELS_KEY, Control, DEFAULTS, Definition, GENERAL, Key, SOUND_LIST, Table};
use ts_sound_formats::ini::{Document, Entry, Fixable, Number, Report, Section, words};

use crate::differences::{self, Difference, Differences};
use crate::kinds;
use crate::target::Target;

/// The only keys that Vinifera reads from `[Defaults]`.
const DEFAULTABLE: [Key; 5] = [Key::Limit, Key::Range, Key::Priority, Key::Volume, Key::MinVolume];
const LISTS: [Key; 6] = [Key::Sounds, Key::Control, Key::Type, Key::Delay, Key::FShift, Key::VShift];

pub fn check(document: &Document, table: &Table, report: &mut Report) {
    let mut differences = Differences::new(Target::Vinifera);
    if let Some(entry) = document.section(GENERAL).and_then(|general| general.get(CHANNELS_KEY)) {
        differences.ignores(entry, "its sound list does not set the number of channels");
    }
    let mut read = Vec::new();
    if let Some(defaults) = document.section(DEFAULTS) {
        for (key, entry) in entries(defaults) {
            if DEFAULTABLE.contains(&key) {
                read.push((defaults, key, entry));
            } else if key != Key::Sounds {
                let fix =
                    "its [Defaults] has only Limit, Range, Priority, Volume and MinVolume; give each sound this line";
                differences.ignores(entry, fix);
            }
        }
    }
    for section in table.sounds.iter().filter_map(|(listing, _)| document.section(listing.value)) {
        read.extend(entries(section).map(|(key, entry)| (section, key, entry)));
    }
    for &(section, key, entry) in &read {
        if let Some(difference) = difference(key, entry.value, section) {
            differences.reads_differently(entry, difference);
        }
    }
    differences.apply(report);

    for (_, key, entry) in read {
        if LISTS.contains(&key) && entry.value.split(',').any(|item| words(item).count() > 1) {
            differs(entry, "only commas separate its lists", report).fix("write commas");
        }
    }
    for (_, definition) in &table.sounds {
        check_sequence(definition, report);
    }
    check_built_in_defaults(document, table, report);
}

fn check_built_in_defaults(document: &Document, table: &Table, report: &mut Report) {
    let Some(list) = document.section(SOUND_LIST) else { return };
    for (key, theirs, ours) in [(Key::Range, 10, 28), (Key::Limit, 5, 3)] {
        if table.sounds.iter().any(|(_, definition)| definition.entry(key).is_none()) {
            let key = key.name();
            let message = format_args!("sounds that set no {key} get {theirs} in Vinifera, and {ours} in ts-sound");
            let note = report.note(kinds::READ_DIFFERENTLY, list.origin, message);
            note.about(key).fix(format_args!("set `{key}=` in [Defaults]"));
        }
    }
}

/// Reports flags that both engines know but play differently.
fn check_sequence(definition: &Definition, report: &mut Report) {
    let sound = &definition.sound;
    let [attack, body, decay] = sound.parts();
    let has = |flags| sound.control.intersects(flags);
    let repeats = has(Control::LOOP) && sound.loop_count != 1;
    if let Some(entry) = definition.entry(Key::Control) {
        if repeats && body.len() > 1 && has(Control::RANDOM | Control::SEQUENTIAL) && !has(Control::ALL) {
            differs(entry, "it chooses a sample for each cycle of the LOOP, and ts-sound chooses once", report)
                .fix("use ALL, or one body sample, for both to agree");
        }
        if !decay.is_empty() && has(Control::DECAY) {
            differs(entry, "it also plays the decay when the sound is stopped, and ts-sound does not", report);
        }
    }
    if let Some(entry) = definition.entry(Key::Delay).filter(|_| *sound.delay_ms.end() > 0) {
        let has_inner_seams = (has(Control::ALL) && body.len() > 1) || !attack.is_empty() || !decay.is_empty();
        if has(Control::PREDELAY) && repeats {
            differs(entry, "with PREDELAY it waits only before the sound, and not between cycles", report);
        } else if has_inner_seams && !has(Control::PREDELAY) {
            differs(entry, "it waits after every sample, and ts-sound only between cycles", report)
                .fix("join the samples into one file");
        }
    }
}

fn entries(section: Section<'_>) -> impl Iterator<Item = (Key, Entry<'_>)> {
    Key::ALL.iter().filter_map(move |&key| Some((key, section.get(key.name())?)))
}

/// Reports a difference that leaves the line's other diagnostics true.
fn differs<'r>(entry: Entry<'r>, how: &str, report: &'r mut Report) -> Fixable<'r> {
    let message = format_args!("{} means something else to Vinifera: {how}", entry.quoted());
    report.warn(kinds::READ_DIFFERENTLY, entry.origin, message).in_value_of(entry)
}

fn difference(key: Key, value: &str, section: Section) -> Option<Difference> {
    let numbers: Vec<_> = words(value).filter_map(Number::real).take(2).collect();
    let is_zero = numbers.iter().all(|number| number.value == 0.0);
    let first = numbers.first().map_or(0.0, |number| number.value);
    Some(match key {
        Key::Priority if numbers.is_empty() => {
            ("it takes a number, not a word", "write 0, 10, 50, 100 or 255 for LOWEST, LOW, NORMAL, HIGH or CRITICAL")
        }
        Key::Volume | Key::MinVolume => return differences::of_volume(Target::Vinifera, value),
        Key::Limit if first > 32.0 => ("it allows at most 32", "keep within 32"),
        Key::Loop if section.get(Key::LoopLimit.name()).is_none() => ("it has no such key", "write `LoopLimit=`"),
        Key::Delay if !is_zero && !numbers.iter().any(|number| number.has_point) => {
            ("its delays are always seconds", "write seconds with a decimal point, such as 0.5")
        }
        Key::FShift if !is_zero && numbers.len() == 1 => ("it takes a pair", "write both ends, such as -5,5"),
        Key::VShift if !is_zero && (numbers.len() == 1 || numbers.iter().any(|number| number.value < 0.0)) => {
            ("it takes a pair from 0 to 100, and adds it to the level", "write a pair such as 0,10, or remove the line")
        }
        Key::Attack | Key::Decay => {
            ("it has no such key", "use the ATTACK and DECAY flags, which take the first and the last sample")
        }
        Key::Type if words(value).any(|word| word.eq_ignore_ascii_case("SHROUD")) => {
            ("it does not know SHROUD", "write UNSHROUDED")
        }
        _ => return None,
    })
}
