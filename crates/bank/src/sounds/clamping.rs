//! Holds a sound that a host has defined to the limits of one that was read from SOUND.INI.

use std::ops::RangeInclusive;

use ts_sound_formats::error::{ErrorKind, Result};

use super::NO_SOUND;
use super::definition::{MAX_LIMIT, MAX_LOOPS, MAX_RANGE};
use super::sound::Sound;
use super::values::{FSHIFT_BOUNDS, MAX_DELAY_MS, MAX_SAMPLES};

pub(super) fn checked(sound: Sound) -> Result<Sound> {
    if sound.name.is_empty() || sound.name.eq_ignore_ascii_case(NO_SOUND) {
        return Err(ErrorKind::Argument.because("a sound needs a name"));
    }
    if sound.samples.len() > MAX_SAMPLES {
        let cause = format!("it has {} samples; the limit is {MAX_SAMPLES}", sound.samples.len());
        return Err(ErrorKind::TooLarge.because(cause).about(&sound.name));
    }
    if sound.volume.is_nan() || sound.min_volume.is_nan() {
        return Err(ErrorKind::Argument.because("a volume is not a number").about(&sound.name));
    }
    Ok(Sound {
        volume: sound.volume.clamp(0.0, 1.0),
        min_volume: sound.min_volume.clamp(0.0, 1.0),
        range: sound.range.min(MAX_RANGE.unsigned_abs()),
        cell_pixels: sound.cell_pixels.max(1),
        limit: sound.limit.min(MAX_LIMIT.unsigned_abs()),
        loop_count: sound.loop_count.min(MAX_LOOPS.unsigned_abs()),
        delay_ms: clamp_range(&sound.delay_ms, 0, MAX_DELAY_MS as u32),
        fshift: clamp_range(&sound.fshift, *FSHIFT_BOUNDS.start() as i32, *FSHIFT_BOUNDS.end() as i32),
        vshift: clamp_range(&sound.vshift, -100, 100),
        ..sound
    })
}

/// Clamps both ends, and puts them in order.
fn clamp_range<T: Ord + Copy>(range: &RangeInclusive<T>, min: T, max: T) -> RangeInclusive<T> {
    let [a, b] = [range.start(), range.end()].map(|&end| end.clamp(min, max));
    a.min(b)..=a.max(b)
}
