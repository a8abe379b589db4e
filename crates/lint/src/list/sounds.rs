//! Definitions that load, but do not do what they seem to.

use ts_sound_bank::sounds::{Control, DEFAULTS, Definition, Dialect, Key, SoundType, Table};
use ts_sound_formats::ini::{Document, Entry, Number, Quoted, Report, Section, Value};

use crate::kinds;

pub fn check(document: &Document, table: &Table, dialect: Dialect, report: &mut Report) {
    if let Some(defaults) = document.section(DEFAULTS) {
        volumes(defaults, dialect, report);
    }
    for (listing, definition) in &table.sounds {
        let section = document.section(listing.value);
        let own = Own { definition, section };
        idle_keys(own, report);
        idle_flags(own, report);
        body(own, *listing, report);
        if let Some(section) = section {
            volumes(section, dialect, report);
        }
    }
}

/// A sound with its own section. Inherited values are not reported, because a default need not suit every sound.
#[derive(Clone, Copy)]
struct Own<'a> {
    definition: &'a Definition<'a>,
    section: Option<Section<'a>>,
}

impl<'a> Own<'a> {
    /// The effective entry for `key`, if it is in the sound's own section.
    fn entry(self, key: Key) -> Option<Entry<'a>> {
        let entry = self.definition.entry(key)?;
        self.section?.get(entry.key).filter(|own| own.origin == entry.origin)
    }
}

pub fn volumes(section: Section, dialect: Dialect, report: &mut Report) {
    for entry in [Key::Volume, Key::MinVolume].iter().filter_map(|key| section.get(key.name())) {
        let text = entry.value.replace(',', ".");
        // A decimal number of 10 or more is more likely a precise percentage than a factor.
        if let Some(Number { value, has_point: true, rest: "" }) = Number::real(&text)
            && value > 1.0
            && value < 10.0
        {
            // OpenTS ignores a volume with a `%`, and Yuri's Revenge has no fractions.
            let fix = match dialect {
                Dialect::OpenTs => "full volume is 1, and nothing is louder; for less, write a fraction such as 0.8",
                _ => "full volume is 100; write a whole percentage",
            };
            Value::new(entry, report)
                .warn(
                    kinds::TINY_VOLUME,
                    format_args!("means {value} %, which is next to silent: a number above 1 is a percentage"),
                )
                .fix(fix);
        }
    }
}

fn idle_keys(own: Own, report: &mut Report) {
    let sound = &own.definition.sound;
    let mut idle = |key, is_idle: bool, needs: &str, line: &str| {
        if let Some(entry) = own.entry(key).filter(|_| is_idle) {
            Value::new(entry, report)
                .warn(kinds::INEFFECTIVE_KEY, format_args!("has no effect without {needs}"))
                .fix(format_args!("add {needs} to `{line}=`, or remove this line"));
        }
    };
    let rests = sound.control.intersects(Control::LOOP | Control::PREDELAY);
    idle(Key::Loop, !sound.control.contains(Control::LOOP), "LOOP", "Control");
    idle(Key::Delay, *sound.delay_ms.end() > 0 && !rests, "LOOP or PREDELAY", "Control");
    idle(Key::MinVolume, sound.min_volume > 0.0 && !sound.sound_type.contains(SoundType::GLOBAL), "GLOBAL", "Type");

    if let Some(count) = own.entry(Key::Loop).filter(|entry| entry.has_key(Key::Loop.name()))
        && let Some(limit) = own.section.and_then(|section| section.get(Key::LoopLimit.name()))
        && limit.value != count.value
    {
        Value::new(limit, report)
            .warn(kinds::INEFFECTIVE_KEY, format_args!("has no effect beside {}", count.quoted()))
            .fix("keep one of the two");
    }
    if let Some(entry) = own.entry(Key::Volume).filter(|_| sound.volume == 0.0) {
        report.note(
            kinds::ZERO_VOLUME,
            entry.origin,
            format_args!("with {} the sound is never played", entry.quoted()),
        );
    }
    if let Some(entry) = own.entry(Key::Delay).filter(|_| rests && (1..10).contains(sound.delay_ms.end())) {
        report
            .note(
                kinds::SHORT_DELAY,
                entry.origin,
                format_args!("{} is in milliseconds, and too short to hear", entry.quoted()),
            )
            .fix("for seconds, write a decimal point");
    }
}

fn idle_flags(own: Own, report: &mut Report) {
    let sound = &own.definition.sound;
    if let Some(entry) = own.entry(Key::Control) {
        let mut idle = |is_idle: bool, flag: &str, reason: &str| {
            if is_idle {
                let message = format_args!("{flag} has no effect in {}: {reason}", entry.quoted());
                report.note(kinds::INEFFECTIVE_FLAG, entry.origin, message).in_value_of(entry).about(flag);
            }
        };
        let has = |flags| sound.control.contains(flags);
        idle(has(Control::RANDOM | Control::ALL), "RANDOM", "ALL plays every body sample in order");
        idle(
            has(Control::SEQUENTIAL) && (has(Control::ALL) || has(Control::RANDOM)),
            "SEQUENTIAL",
            "ALL and RANDOM win",
        );
        idle(has(Control::PREDELAY) && *sound.delay_ms.end() == 0, "PREDELAY", "the sound has no Delay");
        idle(has(Control::INTERRUPT) && sound.limit == 0, "INTERRUPT", "the sound has no Limit");
    }
    if let Some(entry) = own.entry(Key::Type)
        && sound.sound_type.contains(SoundType::SHROUDED | SoundType::UNSHROUDED)
    {
        Value::new(entry, report)
            .warn(kinds::HEARD_NOWHERE, "is heard nowhere: no cell is both revealed and shrouded")
            .fix("SHROUD and UNSHROUDED mean revealed cells, SHROUDED the others; keep one");
    }
}

fn body(own: Own, listing: Entry, report: &mut Report) {
    let sound = &own.definition.sound;
    let [_, body, _] = sound.parts();
    let counts = [(Key::Attack, sound.attack_count), (Key::Decay, sound.decay_count)];
    if body.len() == sound.samples.len() && counts.iter().any(|&(_, count)| count > 0) {
        let lines = counts.iter().filter(|&&(_, count)| count > 0).filter_map(|&(key, _)| own.entry(key));
        let line = lines.min_by_key(|entry| entry.has_key(Key::Control.name())).or(own.entry(Key::Sounds));
        let name = Quoted(format_args!("[{}]", sound.name));
        let counts = format_args!("{} attack and {} decay samples", sound.attack_count, sound.decay_count);
        let message = format_args!("{counts} leave {name} no body, so it gets neither");
        report
            .warn(kinds::NO_BODY, line.unwrap_or(listing).origin, message)
            .fix(format_args!("together they must be fewer than its samples, of which it has {}", body.len()));
    }
    if let Some(entry) = own.entry(Key::Sounds)
        && body.len() > 1
        && !sound.control.intersects(Control::ALL | Control::RANDOM | Control::SEQUENTIAL)
    {
        let first = Quoted(&sound.samples[body.start]);
        let message = format_args!("of these {} body samples only {first} is ever played", body.len());
        report
            .warn(kinds::UNPLAYED_SAMPLES, entry.origin, message)
            .in_value_of(entry)
            .fix("add RANDOM, SEQUENTIAL or ALL to `Control=`");
    }
}
