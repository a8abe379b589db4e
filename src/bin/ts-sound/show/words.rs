//! What a play of a sound does, in plain words.

use std::ops::{Range, RangeInclusive};

use ts_sound::{Control, Sound, SoundType};
use ts_sound_lint::{Checked, Loudness, Target};

use crate::terminal::counted;

pub const PERHAPS_STOCK: &str =
    "The game's own archives are not here, so a missing file may be a stock one. Give the game's folder as --source.";

/// What plays the sounds.
#[derive(Clone, Copy)]
pub struct Engine {
    /// `None` stands for the library with its default settings.
    target: Option<Target>,
    channels: usize,
}

impl Engine {
    pub fn of(checked: &Checked) -> Self {
        Self { target: checked.target, channels: checked.bank.channels() }
    }
}

/// A sentence or two for each aspect of a play. `loaded` says for each sample whether it can be played.
pub fn describe(sound: &Sound, loaded: &[bool], Engine { target, channels }: Engine) -> Vec<String> {
    if sound.samples.is_empty() {
        return vec![
            "Nothing is heard, because it has no `Sounds=`: in this game that is how a sound is kept silent.".into(),
        ];
    }
    if target == Some(Target::Original) {
        return vec![
            format!("The original game plays {}.AUD once, in mono, and reads only Priority and Volume.", sound.name),
            "The sound competes by its Priority for five voices, which speech and music use too.".into(),
        ];
    }
    let is_plugin = target == Some(Target::Plugin);
    let caveat = "This is ts-sound's reading. Vinifera has other defaults, and `check` lists where else it differs.";
    let sentences = [
        (target == Some(Target::Vinifera)).then(|| caveat.into()),
        silence(sound, loaded),
        predelay(sound),
        Some(sequence(sound, is_plugin)),
        (is_plugin && sound.is_endless()).then(|| OWNERS.into()),
        rests(sound),
        Some(level(sound)),
        pitch(sound),
        Some(limit(sound)),
        Some(priority(sound, channels)),
        queue(sound),
        Some(if is_plugin && !sound.has_own_falloff() { ORIGINAL_FALLOFF.into() } else { place(sound) }),
        shroud(sound),
    ];
    sentences.into_iter().flatten().collect()
}

const OWNERS: &str = "Only AmbientSound, MoveSound, WorkingSound, NotWorkingSound, an animation's Report, a voxel \
                      animation's StartSound and actions 99 and 138 give it an owner. Anywhere else it plays one cycle.";
const ORIGINAL_FALLOFF: &str = "It has no Range or Type, so it fades as in the original game: it is at full level up to \
                                six cells outside the view, and silent about 28 cells outside it.";

/// A fraction, without the noise of binary arithmetic.
pub fn fraction(fraction: f64) -> String {
    ((fraction * 1e8).round() / 1e8).to_string()
}

pub fn as_played(level: Loudness) -> String {
    format!("At its loudest it plays at {level}.")
}

/// Converts a fraction to a percentage, rounding away floating-point error.
pub fn percent(fraction: f64) -> f64 {
    (fraction * 1e8).round() / 1e6
}

fn silence(sound: &Sound, loaded: &[bool]) -> Option<String> {
    let sentence = if sound.volume == 0.0 {
        "Nothing is heard, because its Volume is 0. The rest holds once that is raised."
    } else if !loaded.contains(&true) {
        "Nothing is heard, because none of its samples can be loaded. The rest holds once they can."
    } else if loaded.contains(&false) {
        "Samples that cannot be loaded are left out; in the body, the next one that loads stands in."
    } else {
        return None;
    };
    Some(sentence.into())
}

fn sequence(sound: &Sound, is_plugin: bool) -> String {
    let [attack, body, decay] = sound.parts();
    let names = |part: &Range<usize>| sound.samples[part.clone()].join(", ");
    let drawn = |part: &Range<usize>| match part.len() {
        0 => None,
        1 => Some(names(part)),
        _ => Some(format!("one of {} at random", names(part))),
    };
    let has = |flag| sound.control.contains(flag);
    let (choice, is_chosen) = match &sound.samples[body.clone()] {
        [only] => (only.clone(), false),
        _ if has(Control::ALL) => (format!("{} in order", names(&body)), false),
        _ if has(Control::RANDOM) => (drawn(&body).unwrap_or_default(), true),
        _ if has(Control::SEQUENTIAL) => (format!("the next in turn of {}", names(&body)), true),
        several => (format!("{} (never the other body samples)", several[0]), false),
    };
    let same = if is_chosen { ", the same one each time" } else { "" };
    let cycles = match sound.loop_count {
        count if !has(Control::LOOP) || count == 1 => " once".into(),
        0 if is_plugin => format!(" over and over while an object or a trigger owns it{same}"),
        0 => format!(" over and over until the game ends it{same}"),
        count => format!(" {count} times{same}"),
    };
    let steps: Vec<_> = [drawn(&attack), Some(choice + &cycles), drawn(&decay)].into_iter().flatten().collect();
    format!("It plays {}.", steps.join("; then "))
}

/// Formats the `Delay`, if it is not zero and the sound has `flag`.
fn delay(sound: &Sound, flag: Control) -> Option<String> {
    (sound.control.contains(flag) && *sound.delay_ms.end() > 0).then(|| span(&sound.delay_ms, "ms"))
}

fn predelay(sound: &Sound) -> Option<String> {
    Some(format!("It first waits {}, and only then asks for a voice.", delay(sound, Control::PREDELAY)?))
}

fn rests(sound: &Sound) -> Option<String> {
    let delay = delay(sound, Control::LOOP).filter(|_| sound.loop_count != 1)?;
    Some(format!("Between cycles it gives up its voice and rests {delay}. If it then gets no voice, it ends."))
}

fn level(sound: &Sound) -> String {
    let shifted = |shift: i32| percent(sound.volume * (1.0 + f64::from(shift) / 100.0).min(1.0));
    format!("Its volume is {}.", span(&(shifted(*sound.vshift.start())..=shifted(*sound.vshift.end())), "%"))
}

fn pitch(sound: &Sound) -> Option<String> {
    let speed = 100 + sound.fshift.start()..=100 + sound.fshift.end();
    (sound.fshift != (0..=0)).then(|| format!("Its pitch and speed are {} of the sample's.", span(&speed, "%")))
}

fn span<T: std::fmt::Display + PartialEq>(range: &RangeInclusive<T>, unit: &str) -> String {
    let (low, high) = (range.start(), range.end());
    if low == high { format!("{low} {unit}") } else { format!("{low} to {high} {unit}") }
}

fn limit(sound: &Sound) -> String {
    let victim =
        if sound.control.contains(Control::INTERRUPT) { "as loud as itself or quieter" } else { "quieter than itself" };
    match sound.limit {
        0 => "Any number of copies may play at once.".into(),
        limit => {
            format!("At most {limit} may play at once. One more stops a copy that is {victim}, or else is refused.")
        }
    }
}

fn priority(sound: &Sound, channels: usize) -> String {
    let victim = if sound.priority == 0 { "a sound" } else { "a sound of lower priority, or one" };
    let equal = "of equal priority that is over a tenth quieter";
    format!("With all {channels} voices busy it replaces {victim} {equal}. If there is none, it is refused.")
}

fn queue(sound: &Sound) -> Option<String> {
    let waits = sound.control.contains(Control::QUEUE) && delay(sound, Control::PREDELAY).is_none();
    waits.then(|| "When refused, it keeps trying for 2 seconds.".into())
}

fn place(sound: &Sound) -> String {
    let from = if sound.sound_type.contains(SoundType::LOCAL) { "centre" } else { "edge" };
    let floor = if sound.sound_type.contains(SoundType::GLOBAL) && sound.min_volume >= 0.05 {
        format!(", but never below {} % of its volume", percent(sound.min_volume))
    } else {
        String::new()
    };
    let range = counted(sound.range.max(1) as usize, "cell");
    format!("At a place on the map, it fades over {range} from the {from} of the view{floor}.")
}

fn shroud(sound: &Sound) -> Option<String> {
    let cells = match [SoundType::UNSHROUDED, SoundType::SHROUDED].map(|flag| sound.sound_type.contains(flag)) {
        [false, false] => return None,
        [true, false] => "only if its cell is revealed",
        [false, true] => "only if its cell is still shrouded",
        [true, true] => "in no cell at all",
    };
    Some(format!("There it is heard {cells}."))
}
