//! A sound as the original game reads it: one sample, a priority and a volume.

use ts_sound::Sound;
use ts_sound_bank::sounds::Key;
use ts_sound_formats::ini::{Entry, Number, Section};

pub struct Definition<'a> {
    /// Has the sample and the volume. The game's priorities do not fit its range.
    pub sound: Sound,
    /// Each effective value, with the line that set it.
    pub values: [(Key, String, Option<Entry<'a>>); 2],
}

impl<'a> Definition<'a> {
    /// The game needs the exact letter case of the header and the keys, and has no `[Defaults]`.
    pub fn read(name: &str, section: Option<Section<'a>>) -> Self {
        let entry = |key: Key| {
            let entries = section?.blocks().filter(|block| block.name == name).flat_map(|block| block.entries());
            entries.filter(|entry| entry.key == key.name()).last()
        };
        let (priority_line, volume_line) = (entry(Key::Priority), entry(Key::Volume));
        let priority = priority_line.map_or(10.0, |line| Number::whole(line.value).map_or(0.0, |number| number.value));
        let factor = |line: Entry| match Number::real(line.value) {
            Some(number) if line.value.contains('%') => number.value / 100.0,
            Some(number) => number.value,
            None => 0.0,
        };
        let mut sound = Sound::named(name);
        sound.volume = volume_line.map_or(1.0, factor).clamp(0.0, 1.0);
        let values = [
            (Key::Priority, priority.to_string(), priority_line),
            (Key::Volume, sound.volume.to_string(), volume_line),
        ];
        Self { sound, values }
    }
}
