//! Plain loops. The other kernels inline those that the compiler vectorises well by itself.

use super::{BLOCK_FRAMES, FRACTION_BITS, Kernel, LANES, ONE, Step};

pub(super) const KERNEL: Kernel = Kernel { widen, widen_stereo, filter, resample, add, mix };

/// A gain on its way to `target`, which it reaches in `frames_left`.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::output) struct Ramp {
    pub(in crate::output) target: f32,
    pub(in crate::output) slope: f32,
    pub(in crate::output) frames_left: i32,
}

impl Ramp {
    #[inline(always)]
    pub(in crate::output) fn at(self, frame: usize) -> f32 {
        self.target - self.slope * (self.frames_left - frame as i32).max(0) as f32
    }
}

#[inline(always)]
pub(super) fn widen(mono: &[i16], out: &mut [f32]) {
    for (out, &value) in out.iter_mut().zip(mono) {
        *out = value.into();
    }
}

#[inline(always)]
pub(super) fn widen_stereo(stereo: &[i16], left: &mut [f32], right: &mut [f32]) {
    for ((left, right), frame) in left.iter_mut().zip(right).zip(stereo.as_chunks::<2>().0) {
        [*left, *right] = frame.map(f32::from);
    }
}

#[inline(always)]
pub(super) fn filter(source: &[f32], taps: &[f32], out: &mut [f32]) {
    out.fill(0.0);
    for (first, tap) in taps.iter().enumerate() {
        out.iter_mut().zip(&source[first..]).for_each(|(out, value)| *out += value * tap);
    }
}

/// The cubic through four frames, between the middle two. It passes through every frame, so a step of 1 copies.
fn resample(source: &[f32], mut position: u64, step: Step, out: &mut [[f32; LANES]]) {
    for out in out.as_flattened_mut() {
        let window = &source[(position >> FRACTION_BITS) as usize..][..4];
        let [a, b, c, d] = [window[0], window[1], window[2], window[3]];
        let t = (position % ONE) as u32 as f32 / ONE as f32;
        let third = (d - a) * (1.0 / 6.0) + (b - c) * 0.5;
        let second = (a + c) * 0.5 - b;
        let first = (c - a) * 0.5 - third;
        *out = b + t * (first + t * (second + t * third));
        position += step.0;
    }
}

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

fn mix(source: &[f32], position: u64, step: Step, gains: [f32; 2], bus: [&mut [f32]; 2]) {
    mix_in_two_passes(|out| resample(source, position, step, out), gains, bus);
}

#[inline(always)]
pub(super) fn mix_in_two_passes(resample: impl FnOnce(&mut [[f32; LANES]]), gains: [f32; 2], bus: [&mut [f32]; 2]) {
    let mut block = [[0.0; LANES]; BLOCK_FRAMES / LANES];
    resample(&mut block[..bus[0].len().div_ceil(LANES)]);
    add([block.as_flattened(); 2], gains.map(|target| Ramp { target, ..Ramp::default() }), bus);
}
