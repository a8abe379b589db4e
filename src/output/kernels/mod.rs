//! The inner loops, in the widest form that the processor runs.
//!
//! Positions are fixed point and every frame is computed from its own, so no result depends on where a block begins.

#![allow(unsafe_code)]

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2;
mod portable;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod sse2;
#[cfg(test)]
mod tests;

pub(super) use portable::Ramp;

/// Bits of a position below the point. An `f32` holds that many exactly.
pub(super) const FRACTION_BITS: u32 = 24;
pub(super) const ONE: u64 = 1 << FRACTION_BITS;

/// Resampling works on groups of this many frames.
pub(super) const LANES: usize = 8;

/// Source frames for each output frame, in fixed point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step(pub(super) u64);

impl Step {
    /// Rounded up, so that a sample never lasts a frame longer than it should.
    pub(crate) fn between(source_rate: u32, pitch_shift: i32, output_rate: u32) -> Self {
        let percent = u64::from((100 + pitch_shift).unsigned_abs());
        Self((u64::from(source_rate) * percent * ONE).div_ceil(u64::from(output_rate) * 100))
    }

    pub(crate) fn source_frames(self, output_frames: u64) -> u64 {
        ((u128::from(output_frames) * u128::from(self.0)) >> FRACTION_BITS) as u64
    }
}

/// A voice, its gains and the bus, each left and right.
type Add = unsafe fn([&[f32]; 2], [Ramp; 2], [&mut [f32]; 2]);

/// One set of loops. Only `supported` makes one, and only of loops that this processor can run.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    widen: unsafe fn(&[i16], &mut [f32]),
    widen_stereo: unsafe fn(&[i16], &mut [f32], &mut [f32]),
    resample: unsafe fn(&[f32], u64, Step, &mut [[f32; LANES]]),
    add: Add,
}

impl Kernel {
    pub(super) fn best() -> Self {
        Self::supported().last().unwrap_or(portable::KERNEL)
    }

    /// Slowest first.
    fn supported() -> impl Iterator<Item = Self> {
        [
            Some(portable::KERNEL),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            is_x86_feature_detected!("sse2").then_some(sse2::KERNEL),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")).then_some(avx2::KERNEL),
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn widen(&self, mono: &[i16], out: &mut [f32]) {
        // SAFETY: the processor runs this kernel.
        unsafe { (self.widen)(mono, out) }
    }

    pub(super) fn widen_stereo(&self, stereo: &[i16], left: &mut [f32], right: &mut [f32]) {
        // SAFETY: the processor runs this kernel.
        unsafe { (self.widen_stereo)(stereo, left, right) }
    }

    /// Cubic interpolation. Position 0 is `source[1]`, and `source` reaches 4 + `LANES` values past the last position.
    pub(super) fn resample(&self, source: &[f32], position: u64, step: Step, out: &mut [[f32; LANES]]) {
        let end = u128::from(position) + u128::from(step.0) * (out.len() * LANES) as u128;
        assert!((end >> FRACTION_BITS) + 4 + LANES as u128 <= source.len() as u128);
        // SAFETY: the processor runs this kernel, and `source` is as long as it needs.
        unsafe { (self.resample)(source, position, step, out) }
    }

    /// Adds a voice's left and right to the bus.
    pub(super) fn add(&self, voice: [&[f32]; 2], gains: [Ramp; 2], bus: [&mut [f32]; 2]) {
        // SAFETY: the processor runs this kernel.
        unsafe { (self.add)(voice, gains, bus) }
    }
}
