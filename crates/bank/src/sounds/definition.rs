//! Laying a section's keys over the defaults.

use ts_sound_formats::ini::{Entry, Quoted, Report, Section, Value};

use super::{Control, Sound, values};

pub const MAX_LIMIT: i32 = 128;
const MAX_LOOPS: i32 = 100_000;

/// Declares `Key`, whose variants are spelt as the keys are.
macro_rules! keys {
    ($($key:ident)*) => {
        /// A key of a sound's section.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Key {
            $($key,)*
        }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$key,)*];
            const NAMES: &[&str] = &[$(stringify!($key),)*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }
    };
}

keys!(Sounds Priority Volume MinVolume Range Limit Loop LoopLimit Delay FShift VShift Control Type Attack Decay);

/// A sound, and the entry that gave it each value.
#[derive(Clone)]
pub struct Definition<'a> {
    pub sound: Sound,
    entries: [Option<&'a Entry>; Key::ALL.len()],
}

impl<'a> Definition<'a> {
    /// What sounds inherit, given the `[Defaults]` section.
    pub(super) fn defaults(section: Option<&'a Section>, report: &mut Report) -> Self {
        let mut defaults = Self { sound: Sound::named(""), entries: Default::default() };
        if let Some(section) = section {
            if let Some(entry) = section.get(Key::Sounds.name()) {
                Value::new(entry, report).warn("is ignored in [Defaults]").fix("give each sound its own");
            }
            defaults.read_shared_keys(section, report);
        }
        defaults
    }

    /// The sound `name`, which inherits from `self` whatever its section does not give.
    pub(super) fn derive(&self, name: &str, section: Option<&'a Section>, report: &mut Report) -> Self {
        let sound = Sound { name: name.into(), samples: vec![name.into()], ..self.sound.clone() };
        let mut definition = Self { sound, entries: self.entries };
        if let Some(section) = section {
            let mut reader = Reader { section, report, entries: &mut definition.entries };
            reader.read(Key::Sounds, &mut definition.sound.samples, values::samples);
            definition.read_shared_keys(section, report);
        }
        definition
    }

    /// The entry that the value of `key` came from, or `None` for a built-in default.
    pub fn entry(&self, key: Key) -> Option<&'a Entry> {
        self.entries[key as usize]
    }

    fn read_shared_keys(&mut self, section: &'a Section, report: &mut Report) {
        report_unknown_keys(section, Key::NAMES, report);
        let sound = &mut self.sound;
        let mut reader = Reader { section, report, entries: &mut self.entries };
        reader.read(Key::Priority, &mut sound.priority, values::priority);
        reader.read(Key::Volume, &mut sound.volume, values::volume);
        reader.read(Key::MinVolume, &mut sound.min_volume, values::volume);
        reader.read(Key::Range, &mut sound.range, |value| values::up_to(value, 1000));
        reader.read(Key::Limit, &mut sound.limit, |value| values::up_to(value, MAX_LIMIT));
        reader.read(Key::Delay, &mut sound.delay_ms, values::delay);
        reader.read(Key::FShift, &mut sound.fshift, values::fshift);
        reader.read(Key::VShift, &mut sound.vshift, values::vshift);
        reader.read(Key::Type, &mut sound.sound_type, values::sound_type);

        if !reader.read(Key::Loop, &mut sound.loop_count, |value| values::count(value, MAX_LOOPS))
            && reader.read(Key::LoopLimit, &mut sound.loop_count, |value| values::up_to(value, MAX_LOOPS))
        {
            reader.credit(Key::Loop, Key::LoopLimit);
        }

        if reader.read(Key::Control, &mut sound.control, values::control) {
            sound.attack_count = sound.control.contains(Control::ATTACK).into();
            sound.decay_count = sound.control.contains(Control::DECAY).into();
            reader.credit(Key::Attack, Key::Control);
            reader.credit(Key::Decay, Key::Control);
        }
        reader.read(Key::Attack, &mut sound.attack_count, values::sample_count);
        reader.read(Key::Decay, &mut sound.decay_count, values::sample_count);
    }
}

struct Reader<'a, 'r> {
    section: &'a Section,
    report: &'r mut Report,
    entries: &'r mut [Option<&'a Entry>],
}

impl Reader<'_, '_> {
    /// Sets `field` if the section has a value for `key` that `meaning` can read, and says whether it had.
    fn read<T>(&mut self, key: Key, field: &mut T, meaning: impl FnOnce(&mut Value) -> Option<T>) -> bool {
        let Some(entry) = self.section.get(key.name()) else { return false };
        let Some(value) = meaning(&mut Value::new(entry, self.report)) else { return false };
        *field = value;
        self.entries[key as usize] = Some(entry);
        true
    }

    /// Notes that the value of `key` came from the entry for `source`.
    fn credit(&mut self, key: Key, source: Key) {
        self.entries[key as usize] = self.entries[source as usize];
    }
}

pub(super) fn report_unknown_keys(section: &Section, known: &[&str], report: &mut Report) {
    let is_unknown = |entry: &&Entry| !known.iter().any(|key| entry.has_key(key)) && !entry.key.starts_with("//");
    for entry in section.entries.iter().filter(is_unknown) {
        report
            .warn(entry.origin, format_args!("the unknown key {} is ignored", Quoted(&entry.key)))
            .suggest(&entry.key, known.iter().copied());
    }
}
