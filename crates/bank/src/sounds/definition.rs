//! Applies a section's keys on top of the defaults.

use ts_sound_formats::ini::{Entry, Report, Section, Value};

use super::dialect::Dialect;
use super::sound::{Control, Sound};
use super::{values, yuris_revenge};
use crate::kinds;
use crate::list::report_unknown_keys;

/// The highest `Limit=`.
pub const MAX_LIMIT: i32 = 128;
pub(super) const MAX_LOOPS: i32 = 100_000;
pub(super) const MAX_RANGE: i32 = 1000;

/// Declares `Key`, whose variants are spelt as the keys are.
macro_rules! keys {
    ($($key:ident)*) => {
        /// A key of a sound's section.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Key {
            $(#[doc = concat!("`", stringify!($key), "=`")] $key,)*
        }

        impl Key {
            /// Every key.
            pub const ALL: &[Self] = &[$(Self::$key,)*];
            const NAMES: &[&str] = &[$(stringify!($key),)*];

            /// The key's name, as the game spells it.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }
    };
}

keys!(Sounds Priority Volume MinVolume Range Limit Loop LoopLimit Delay FShift VShift Control Type Attack Decay);

/// The keys, besides `Sounds`, that have no effect in the `[Defaults]` of Yuri's Revenge.
const NEVER_INHERITED: [Key; 7] =
    [Key::Priority, Key::Loop, Key::Delay, Key::FShift, Key::VShift, Key::Attack, Key::Decay];

/// A sound, and the entry that gave it each value.
#[derive(Clone)]
pub struct Definition<'a> {
    /// The sound.
    pub sound: Sound,
    entries: [Option<Entry<'a>>; Key::ALL.len()],
}

impl<'a> Definition<'a> {
    /// What sounds inherit, given the `[Defaults]` section.
    pub(super) fn defaults(section: Option<Section<'a>>, dialect: Dialect, report: &mut Report) -> Self {
        let sound = if dialect == Dialect::OpenTs { Sound::named("") } else { yuris_revenge::defaults() };
        let mut defaults = Self { sound, entries: Default::default() };
        let Some(section) = section else { return defaults };
        let ignored = if dialect == Dialect::OpenTs { &[][..] } else { &NEVER_INHERITED };
        for entry in [Key::Sounds].iter().chain(ignored).filter_map(|key| section.get(key.name())) {
            // The stock lists have `Priority=NORMAL` here, which is what a sound gets anyway.
            if !(entry.has_key(Key::Priority.name()) && entry.value.eq_ignore_ascii_case("NORMAL")) {
                Value::new(entry, report)
                    .warn(kinds::IGNORED_DEFAULT, "is ignored in [Defaults]")
                    .fix("give each sound its own");
            }
        }
        Reader { section, ignored, report, entries: &mut defaults.entries }.shared_keys(&mut defaults.sound, dialect);
        defaults
    }

    /// Builds the sound `name`. Values that its section does not set are inherited from `self`.
    pub(super) fn derive(
        &self,
        name: &str,
        section: Option<Section<'a>>,
        dialect: Dialect,
        report: &mut Report,
    ) -> Self {
        let samples = if dialect == Dialect::OpenTs { vec![name.into()] } else { Vec::new() };
        let mut sound = Sound { name: name.into(), samples, ..self.sound.clone() };
        let mut entries = self.entries;
        if let Some(section) = section {
            let mut reader = Reader { section, ignored: &[], report, entries: &mut entries };
            let samples = if dialect == Dialect::OpenTs { values::samples } else { yuris_revenge::samples };
            reader.read(Key::Sounds, &mut sound.samples, samples);
            reader.shared_keys(&mut sound, dialect);
        }
        Self { sound, entries }
    }

    /// The entry that the value of `key` came from, or `None` for a built-in default.
    pub fn entry(&self, key: Key) -> Option<Entry<'a>> {
        self.entries[key as usize]
    }
}

struct Reader<'a, 'r> {
    section: Section<'a>,
    ignored: &'r [Key],
    report: &'r mut Report,
    entries: &'r mut [Option<Entry<'a>>],
}

impl Reader<'_, '_> {
    /// Reads the keys that `[Defaults]` may have too.
    fn shared_keys(&mut self, sound: &mut Sound, dialect: Dialect) {
        report_unknown_keys(self.section, Key::NAMES, self.report);
        self.read(Key::Range, &mut sound.range, |value| values::up_to(value, MAX_RANGE));
        self.read(Key::Limit, &mut sound.limit, |value| values::up_to(value, MAX_LIMIT));
        match dialect {
            Dialect::OpenTs => self.opents_keys(sound),
            Dialect::YurisRevenge => self.yuris_revenge_keys(sound),
        }
        sound.states_falloff = [Key::Range, Key::Type].iter().any(|&key| self.entries[key as usize].is_some());
    }

    fn opents_keys(&mut self, sound: &mut Sound) {
        self.read(Key::Priority, &mut sound.priority, values::priority);
        self.read(Key::Volume, &mut sound.volume, values::volume);
        self.read(Key::MinVolume, &mut sound.min_volume, values::volume);
        self.read(Key::Delay, &mut sound.delay_ms, values::delay);
        self.read(Key::FShift, &mut sound.fshift, values::fshift);
        self.read(Key::VShift, &mut sound.vshift, values::vshift);
        self.read(Key::Type, &mut sound.sound_type, values::sound_type);

        if !self.read(Key::Loop, &mut sound.loop_count, |value| values::count(value, MAX_LOOPS))
            && self.read(Key::LoopLimit, &mut sound.loop_count, |value| values::up_to(value, MAX_LOOPS))
        {
            self.credit(Key::Loop, Key::LoopLimit);
        }

        if self.read(Key::Control, &mut sound.control, values::control) {
            sound.attack_count = sound.control.contains(Control::ATTACK).into();
            sound.decay_count = sound.control.contains(Control::DECAY).into();
            self.credit(Key::Attack, Key::Control);
            self.credit(Key::Decay, Key::Control);
        }
        self.read(Key::Attack, &mut sound.attack_count, values::sample_count);
        self.read(Key::Decay, &mut sound.decay_count, values::sample_count);
    }

    fn yuris_revenge_keys(&mut self, sound: &mut Sound) {
        self.read(Key::Priority, &mut sound.priority, yuris_revenge::priority);
        self.read(Key::Volume, &mut sound.volume, yuris_revenge::volume);
        self.read(Key::MinVolume, &mut sound.min_volume, yuris_revenge::volume);
        self.read(Key::Delay, &mut sound.delay_ms, yuris_revenge::delay);
        self.read(Key::FShift, &mut sound.fshift, yuris_revenge::fshift);
        self.read(Key::VShift, &mut sound.vshift, yuris_revenge::vshift);
        self.read(Key::Type, &mut sound.sound_type, yuris_revenge::sound_type);
        self.read(Key::Control, &mut sound.control, yuris_revenge::control);
        self.read(Key::Loop, &mut sound.loop_count, |value| values::count(value, MAX_LOOPS));
        if let Some(entry) = self.section.get(Key::LoopLimit.name()) {
            Value::new(entry, self.report)
                .warn(kinds::UNKNOWN_KEY, "is no key in this game and is ignored")
                .fix("write `Loop=`");
        }

        let counts = [
            (Key::Attack, Control::ATTACK, "ATTACK", &mut sound.attack_count),
            (Key::Decay, Control::DECAY, "DECAY", &mut sound.decay_count),
        ];
        for (key, flag, word, count) in counts {
            let has_flag = sound.control.contains(flag);
            *count = has_flag.into();
            self.credit(key, Key::Control);
            self.read(key, count, |value| match values::sample_count(value)? {
                0 => None,
                written if has_flag => Some(written),
                _ => {
                    value
                        .warn(kinds::COUNT_WITHOUT_FLAG, format_args!("has no effect without {word}"))
                        .fix("add it to `Control=`");
                    None
                }
            });
        }
    }

    /// Sets `field` if the section has a value for `key` that `meaning` can parse. Returns whether it did.
    fn read<T>(&mut self, key: Key, field: &mut T, meaning: impl FnOnce(&mut Value) -> Option<T>) -> bool {
        let Some(entry) = self.section.get(key.name()).filter(|_| !self.ignored.contains(&key)) else { return false };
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
