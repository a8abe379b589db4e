//! Lines that Vinifera's sound engine reads otherwise than this one.

use ts_sound_bank::sounds::{CHANNELS_KEY, Control, DEFAULTS, Definition, GENERAL, Key, SOUND_LIST, Table};
use ts_sound_formats::ini::{Document, Entry, Fixable, Number, Report, Section, words};

/// The only keys that Vinifera reads from `[Defaults]`.
const DEFAULTABLE: [Key; 5] = [Key::Limit, Key::Range, Key::Priority, Key::Volume, Key::MinVolume];
const LISTS: [Key; 6] = [Key::Sounds, Key::Control, Key::Type, Key::Delay, Key::FShift, Key::VShift];

pub fn check(document: &Document, table: &Table, report: &mut Report) {
    if let Some(entry) = document.section(GENERAL).and_then(|general| general.get(CHANNELS_KEY)) {
        differs(entry, "its sound list sets no number of channels", report);
    }
    for (key, entry) in document.section(DEFAULTS).into_iter().flat_map(entries) {
        if DEFAULTABLE.contains(&key) {
            check_value(key, entry, None, report);
        } else if key != Key::Sounds {
            differs(entry, "its [Defaults] has only Limit, Range, Priority, Volume and MinVolume", report)
                .fix("give each sound this line");
        }
    }
    for section in table.sounds.iter().filter_map(|(listing, _)| document.section(listing.value)) {
        entries(section).for_each(|(key, entry)| check_value(key, entry, Some(section), report));
    }
    for (_, definition) in &table.sounds {
        check_sequence(definition, report);
    }

    for (key, theirs, ours) in [(Key::Range, 10, 28), (Key::Limit, 5, 3)] {
        if let Some(list) = document.section(SOUND_LIST)
            && table.sounds.iter().any(|(_, definition)| definition.entry(key).is_none())
        {
            let key = key.name();
            report
                .note(
                    crate::finding::MISTAKE,
                    list.origin,
                    format_args!("sounds that set no {key} get {theirs} in Vinifera, and {ours} here"),
                )
                .fix(format_args!("set `{key}=` in [Defaults]"));
        }
    }
}

/// Flags that both engines know, and play otherwise.
fn check_sequence(definition: &Definition, report: &mut Report) {
    let sound = &definition.sound;
    let [attack, body, decay] = sound.parts();
    let has = |flags| sound.control.intersects(flags);
    let repeats = has(Control::LOOP) && sound.loop_count != 1;
    if let Some(entry) = definition.entry(Key::Control) {
        if repeats && body.len() > 1 && has(Control::RANDOM | Control::SEQUENTIAL) && !has(Control::ALL) {
            differs(entry, "it chooses a sample for each cycle of the LOOP, and here one choice holds for all", report)
                .fix("use ALL, or one body sample, for both to agree");
        }
        if !decay.is_empty() && has(Control::DECAY) {
            differs(entry, "it plays the decay when the sound is stopped too, and here only when it finishes", report);
        }
    }
    if let Some(entry) = definition.entry(Key::Delay).filter(|_| *sound.delay_ms.end() > 0) {
        let has_inner_seams = (has(Control::ALL) && body.len() > 1) || !attack.is_empty() || !decay.is_empty();
        if has(Control::PREDELAY) && repeats {
            differs(entry, "with PREDELAY it rests only before the sound, and not between cycles", report);
        } else if has_inner_seams && !has(Control::PREDELAY) {
            differs(entry, "it rests after every sample, also within ALL, and here only between cycles", report)
                .fix("join the samples into one file");
        }
    }
}

fn entries(section: Section<'_>) -> impl Iterator<Item = (Key, Entry<'_>)> {
    Key::ALL.iter().filter_map(move |&key| Some((key, section.get(key.name())?)))
}

fn differs<'r>(entry: Entry, how: &str, report: &'r mut Report) -> Fixable<'r> {
    report.warn(
        crate::finding::MISTAKE,
        entry.origin,
        format_args!("Vinifera reads {} otherwise: {how}", entry.quoted()),
    )
}

fn check_value(key: Key, entry: Entry, section: Option<Section>, report: &mut Report) {
    if LISTS.contains(&key) && entry.value.split(',').any(|item| words(item).count() > 1) {
        differs(entry, "only commas separate its lists", report).fix("write commas, which suit both");
    }
    if let Some((how, fix)) = difference(key, entry.value, section) {
        differs(entry, how, report).fix(fix);
    }
}

/// How Vinifera differs on this value, and what would suit both.
fn difference(key: Key, value: &str, section: Option<Section>) -> Option<(&'static str, &'static str)> {
    let numbers: Vec<_> = words(value).filter_map(Number::real).take(2).collect();
    let is_zero = numbers.iter().all(|number| number.value == 0.0);
    let first = numbers.first().map_or(0.0, |number| number.value);
    let has = |key: Key| section.is_some_and(|section| section.get(key.name()).is_some());
    Some(match key {
        Key::Priority if numbers.is_empty() => {
            ("it takes a number, not a word", "write 0, 10, 50, 100 or 255 for LOWEST, LOW, NORMAL, HIGH or CRITICAL")
        }
        Key::Volume | Key::MinVolume if first < 100.0 && (first > 1.0 || value.contains(['%', ','])) => {
            ("it takes a fraction, and anything above 1 is full volume", "write a fraction with a point, such as 0.8")
        }
        Key::Limit if first > 32.0 => ("it allows at most 32", "keep within 32"),
        Key::Loop if !has(Key::LoopLimit) => ("it has no such key", "write `LoopLimit=`, which suits both"),
        Key::Delay if !is_zero && !numbers.iter().any(|number| number.has_point) => {
            ("its delays are always seconds", "write seconds with a decimal point, such as 0.5")
        }
        Key::FShift if !is_zero && numbers.len() == 1 => ("it takes a pair", "write both ends, such as -5,5"),
        Key::VShift if !is_zero && (numbers.len() == 1 || numbers.iter().any(|number| number.value < 0.0)) => {
            ("it takes a pair from 0 to 100, and adds it to the level", "no shift downwards suits both")
        }
        Key::Attack | Key::Decay => {
            ("it has no such key", "use the ATTACK and DECAY flags, which take the first and the last sample")
        }
        Key::Type if words(value).any(|word| word.eq_ignore_ascii_case("SHROUD")) => {
            ("it does not know SHROUD", "write UNSHROUDED, which suits both")
        }
        _ => return None,
    })
}
