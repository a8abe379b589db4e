//! Plain loops. The other kernels inline those that the compiler vectorises well by itself.

use super::sinc::{TAPS, Table, UNITY};
use super::{FILTER_LANES, FRACTION_BITS, LANES, Loops, Step};

pub(super) const LOOPS: Loops = Loops { resample, mix: None, filter, add };

/// A linear gain ramp that reaches `target` in `frames_left` frames.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::output) struct Ramp {
    pub(in crate::output) target: f32,
    pub(in crate::output) slope: f32,
    pub(in crate::output) frames_left: i32,
}

impl Ramp {
    #[inline]
    pub(in crate::output) fn at(self, frame: usize) -> f32 {
        self.target - self.slope * (self.frames_left - frame as i32).max(0) as f32
    }
}

fn resample(table: &Table, source: &[i16], mut position: u64, step: Step, out: &mut [[f32; LANES]]) {
    for out in out.as_flattened_mut() {
        let frames = &source[(position >> FRACTION_BITS) as usize..][..TAPS];
        let products = frames.iter().zip(table.taps(position)).map(|(&frame, &tap)| i32::from(frame) * i32::from(tap));
        *out = products.sum::<i32>() as f32 / UNITY;
        position += step.0;
    }
}

// Inlining compiles this loop again with the caller's instruction set.
#[inline(always)]
pub(super) fn filter(source: &[f32], taps: &[f32], out: &mut [[f32; FILTER_LANES]]) {
    for (group, out) in out.iter_mut().enumerate() {
        let mut sums = [0.0; FILTER_LANES];
        for (tap, frames) in taps.iter().zip(source[group * FILTER_LANES..].array_windows::<FILTER_LANES>()) {
            for (sum, frame) in sums.iter_mut().zip(frames) {
                *sum += frame * tap;
            }
        }
        *out = sums;
    }
}

// Inlining compiles this loop again with the caller's instruction set.
#[inline(always)]
pub(super) fn add(voice: [&[f32]; 2], gains: [Ramp; 2], bus: [&mut [f32]; 2]) {
    let [left, right] = bus;
    let frames = left.iter_mut().zip(right).zip(voice[0].iter().zip(voice[1]));
    if gains[0].frames_left == 0 {
        for ((left, right), (from_left, from_right)) in frames {
            *left += from_left * gains[0].target;
            *right += from_right * gains[1].target;
        }
    } else {
        for (frame, ((left, right), (from_left, from_right))) in frames.enumerate() {
            *left += from_left * gains[0].at(frame);
            *right += from_right * gains[1].at(frame);
        }
    }
}
