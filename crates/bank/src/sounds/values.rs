//! What the value of each key means.

use std::ops::RangeInclusive;

use bitflags::Flags;
use ts_sound_formats::ini::{Number, Quoted, Value, words};
use ts_sound_formats::kinds::{OUT_OF_RANGE, TRAILING_TEXT};

use super::sound::{Control, SoundType};
use crate::kinds;
pub(super) use crate::list::{look_up, volume};

pub(super) const MAX_SAMPLES: usize = 32;
pub(super) const FSHIFT_BOUNDS: RangeInclusive<f64> = -50.0..=100.0;
pub(super) const MAX_DELAY_MS: f64 = 24.0 * 60.0 * 60.0 * 1000.0;

pub(super) const PRIORITIES: [(&str, u8); 5] =
    [("LOWEST", 0), ("LOW", 10), ("NORMAL", 50), ("HIGH", 100), ("CRITICAL", 255)];

/// The words of `Control=` and `Type=` that are not the name of a flag.
pub(super) const CONTROL_WORDS: &[(&str, Control)] = &[("NORMAL", Control::empty())];
pub(super) const TYPE_WORDS: &[(&str, SoundType)] = &[
    ("SHROUD", SoundType::UNSHROUDED),
    ("NORMAL", SoundType::empty()),
    ("UNSHROUD", SoundType::empty()),
    ("VIOLENT", SoundType::empty()),
    ("MOVEMENT", SoundType::empty()),
    ("QUIET", SoundType::empty()),
    ("LOUD", SoundType::empty()),
    ("PLAYER", SoundType::empty()),
    ("NOISE_SHY", SoundType::empty()),
    ("NOISESHY", SoundType::empty()),
    ("GUN_SHY", SoundType::empty()),
    ("GUNSHY", SoundType::empty()),
    ("AMBIENT", SoundType::empty()),
];

pub(super) fn samples(value: &mut Value) -> Option<Vec<String>> {
    samples_of(value, words(value.text()))
}

pub(super) fn samples_of<'a>(value: &mut Value, items: impl Iterator<Item = &'a str>) -> Option<Vec<String>> {
    let mut names = items.map(|word| word.trim_start_matches(['$', '#'])).filter(|name| !name.is_empty());
    let samples: Vec<_> = names.by_ref().take(MAX_SAMPLES).map(String::from).collect();
    if let Some(next) = names.next() {
        value.warn(
            kinds::TOO_MANY_SAMPLES,
            format_args!("has more than {MAX_SAMPLES} samples: those from {} on are dropped", Quoted(next)),
        );
    }
    if samples.is_empty() {
        value.warn(kinds::NO_SAMPLE_NAME, "names no sample and is ignored");
        return None;
    }
    Some(samples)
}

pub(super) fn priority(value: &mut Value) -> Option<u8> {
    let mut words = words(value.text());
    let word = words.next().unwrap_or_default();
    let priority = if let Some(named) = look_up(word, PRIORITIES) {
        named
    } else if let Some(number) = Number::real(word) {
        value.drop_rest(number.rest);
        value.clamp(number.value.trunc(), 0.0..=255.0) as u8
    } else {
        value
            .warn(kinds::UNKNOWN_VALUE, "is no priority and is ignored")
            .suggest(word, PRIORITIES.map(|(name, _)| name))
            .fix("write LOWEST, LOW, NORMAL, HIGH, CRITICAL or a number from 0 to 255");
        return None;
    };
    value.drop_rest(words.next().unwrap_or_default());
    Some(priority)
}

/// A whole number clamped to `0..=max`.
pub(super) fn up_to(value: &mut Value, max: i32) -> Option<u32> {
    let number = value.whole()?;
    Some(value.clamp(number, 0..=max).unsigned_abs())
}

/// Like [`up_to`], but a negative number counts as absent.
pub(super) fn count(value: &mut Value, max: i32) -> Option<u32> {
    let number = value.whole()?;
    if number < 0 {
        value.warn(OUT_OF_RANGE, "is negative and is ignored");
        return None;
    }
    Some(value.clamp(number, 0..=max).unsigned_abs())
}

pub(super) fn sample_count(value: &mut Value) -> Option<u8> {
    count(value, MAX_SAMPLES as i32).map(|count| count as u8)
}

pub(super) fn delay(value: &mut Value) -> Option<RangeInclusive<u32>> {
    let (first, second) = one_or_two(value, |number| number.rest == "ms" && !number.has_point)?;
    let second = second.unwrap_or(first);
    let unit_ms = if first.has_point || second.has_point { 1000.0 } else { 1.0 };
    let [low, high] = span(value, [first.value * unit_ms, second.value * unit_ms], 0.0..=MAX_DELAY_MS);
    Some(low as u32..=high as u32)
}

pub(super) fn fshift(value: &mut Value) -> Option<RangeInclusive<i32>> {
    shift(value, |n| [-n, n], FSHIFT_BOUNDS)
}

pub(super) fn vshift(value: &mut Value) -> Option<RangeInclusive<i32>> {
    shift(value, |n| [-n, 0.0], -100.0..=100.0)
}

fn shift(value: &mut Value, alone: fn(f64) -> [f64; 2], bounds: RangeInclusive<f64>) -> Option<RangeInclusive<i32>> {
    let ends = match one_or_two(value, |number| number.rest == "%")? {
        (only, None) => alone(only.value.abs()),
        (first, Some(second)) => [first.value, second.value],
    };
    let [low, high] = span(value, ends, bounds);
    Some(low as i32..=high as i32)
}

/// Reads the first one or two numbers of a list. Each may be followed by its unit.
fn one_or_two<'a>(value: &mut Value<'a, '_>, has_unit: fn(Number) -> bool) -> Option<(Number<'a>, Option<Number<'a>>)> {
    let mut numbers = words(value.text()).filter_map(Number::real);
    let (first, second) = (value.expect(numbers.next(), "one number, or two for a range")?, numbers.next());
    let used = [Some(first), second].into_iter().flatten();
    let is_clean = used.clone().all(|number| number.rest.is_empty() || has_unit(number));
    if !is_clean || words(value.text()).count() > used.clone().count() {
        let read = std::fmt::from_fn(|f| {
            write!(f, "{}", first.value)?;
            second.iter().try_for_each(|second| write!(f, " {}", second.value))
        });
        value
            .warn(TRAILING_TEXT, format_args!("is read as {}", Quoted(read)))
            .fix("write one number, or two with a space between");
    }
    Some((first, second))
}

/// Sorts the two ends of a range, rounds them and clamps them to `bounds`.
pub(super) fn span(value: &mut Value, [a, b]: [f64; 2], bounds: RangeInclusive<f64>) -> [f64; 2] {
    let low = value.clamp(a.min(b).round(), bounds.clone());
    [low, if a == b { low } else { value.clamp(a.max(b).round(), bounds) }]
}

pub(super) fn control(value: &mut Value) -> Option<Control> {
    Some(flags(value, words(value.text()), CONTROL_WORDS, &[]))
}

pub(super) fn sound_type(value: &mut Value) -> Option<SoundType> {
    Some(flags(value, words(value.text()), TYPE_WORDS, &[]))
}

/// Parses `items` as flags. The flags named in `lacking` are treated as unknown.
pub(super) fn flags<'a, F: Flags + Copy>(
    value: &mut Value,
    items: impl Iterator<Item = &'a str>,
    other_words: &[(&'static str, F)],
    lacking: &[&str],
) -> F {
    let named = || F::FLAGS.iter().map(|flag| (flag.name(), *flag.value())).filter(|(name, _)| !lacking.contains(name));
    let known = || named().chain(other_words.iter().copied());
    let mut flags = F::empty();
    for word in items {
        match look_up(word, known()) {
            Some(flag) => flags.insert(flag),
            None => {
                let names = || known().map(|(name, _)| name);
                let all = std::fmt::from_fn(|f| names().try_for_each(|name| write!(f, " {name}")));
                value
                    .warn(kinds::UNKNOWN_FLAG, format_args!("has the unknown flag {}, which is left out", Quoted(word)))
                    .suggest(word, names())
                    .fix(format_args!("the flags are{all}"));
            }
        }
    }
    flags
}
