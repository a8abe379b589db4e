//! What the value of each key means in Yuri's Revenge, where that differs.

use std::ops::RangeInclusive;

use ts_sound_formats::ini::{Number, Quoted, Value};
use ts_sound_formats::kinds::{OUT_OF_RANGE, TRAILING_TEXT};

use super::sound::{Control, Sound, SoundType};
use super::values::{self, PRIORITIES};
use crate::kinds;

const NORMAL_PRIORITY: u8 = 50;

/// A sound with the built-in defaults, which is silent.
pub(super) fn defaults() -> Sound {
    let (samples, priority) = (Vec::new(), NORMAL_PRIORITY);
    Sound { samples, priority, volume: 0.8, min_volume: 0.2, range: 10, cell_pixels: 60, limit: 5, ..Sound::named("") }
}

/// Splits a list into items. A comma is not a separator, so it stays part of its item.
fn items<'a>(value: &mut Value<'a, '_>) -> impl Iterator<Item = &'a str> + use<'a> {
    if value.text().contains(',') {
        value
            .warn(kinds::COMMA_IN_LIST, "has a comma, which does not separate a list in this game")
            .fix("write only spaces between items");
    }
    value.text().split_whitespace()
}

pub(super) fn samples(value: &mut Value) -> Option<Vec<String>> {
    let items = items(value);
    values::samples_of(value, items)
}

pub(super) fn priority(value: &mut Value) -> Option<u8> {
    let word = value.text().split_whitespace().next().unwrap_or_default();
    values::look_up(word, PRIORITIES).or_else(|| {
        value
            .warn(kinds::UNKNOWN_VALUE, "is no priority in this game, and is read as NORMAL")
            .suggest(word, PRIORITIES.map(|(name, _)| name))
            .fix("write LOWEST, LOW, NORMAL, HIGH or CRITICAL");
        None
    })
}

pub(super) fn volume(value: &mut Value) -> Option<f64> {
    let number = value.expect(Number::real(value.text()), "a percentage")?;
    value.drop_rest(number.rest.trim_start().trim_start_matches('%'));
    if number.has_point && number.value > 0.0 && number.value <= 1.0 {
        value
            .warn(kinds::FRACTION_AS_PERCENT, format_args!("means {} %: this game takes no fraction", number.value))
            .fix("write a percentage");
    }
    Some(value.clamp(number.value, 0.0..=100.0) / 100.0)
}

pub(super) fn delay(value: &mut Value) -> Option<RangeInclusive<u32>> {
    let ends = whole_ends(value)?;
    let [low, high] = values::span(value, ends, 0.0..=values::MAX_DELAY_MS);
    Some(low as u32..=high as u32)
}

pub(super) fn fshift(value: &mut Value) -> Option<RangeInclusive<i32>> {
    let ends = whole_ends(value)?;
    let [low, high] = values::span(value, ends, values::FSHIFT_BOUNDS);
    Some(low as i32..=high as i32)
}

pub(super) fn vshift(value: &mut Value) -> Option<RangeInclusive<i32>> {
    let most = value.expect(Number::whole(value.text()), "one number from 0 to 100")?;
    if most.value < 0.0 {
        value
            .warn(OUT_OF_RANGE, "has no effect: this game takes one number, the most that a play is made quieter")
            .fix(format_args!("did you mean {}?", Quoted(format_args!("VShift={}", most.value.abs()))));
        return Some(0..=0);
    }
    value.drop_rest(most.rest);
    Some(-(value.clamp(most.value, 0.0..=100.0) as i32)..=0)
}

/// Reads a range as two integers, or as one integer for both ends.
fn whole_ends(value: &mut Value) -> Option<[f64; 2]> {
    let mut numbers = items(value).filter_map(Number::whole);
    let first = value.expect(numbers.next(), "one number, or two for a range")?;
    let second = numbers.next().unwrap_or(first);
    let is_clean = numbers.next().is_none() && [first, second].iter().all(|number| matches!(number.rest, "" | "%"));
    if !is_clean && !value.text().contains(',') {
        let read = format_args!("{} {}", first.value, second.value);
        value.warn(TRAILING_TEXT, format_args!("is read as {}", Quoted(read))).fix("write one or two whole numbers");
    }
    Some([first.value, second.value])
}

pub(super) fn control(value: &mut Value) -> Option<Control> {
    let items = items(value);
    Some(values::flags(value, items, values::CONTROL_WORDS, &["SEQUENTIAL", "QUEUE"]))
}

pub(super) fn sound_type(value: &mut Value) -> Option<SoundType> {
    let items = items(value);
    Some(values::flags(value, items, values::TYPE_WORDS, &["SHROUDED", "UNSHROUDED"]))
}
