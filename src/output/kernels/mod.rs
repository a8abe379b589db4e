//! The inner loops, in the widest form that the processor runs.
//!
//! Positions are fixed point and every frame is computed from its own, so no result depends on where a block begins.

#![allow(unsafe_code)]

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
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

/// And on at most this many at once.
pub(super) const BLOCK_FRAMES: usize = 512;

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

/// A mono source, its position and step, its gains, and the bus.
type Mix = unsafe fn(&[f32], u64, Step, [f32; 2], [&mut [f32]; 2]);

/// One set of loops. Only `supported` makes one, and only of loops that this processor can run.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    widen: unsafe fn(&[i16], &mut [f32]),
    widen_stereo: unsafe fn(&[i16], &mut [f32], &mut [f32]),
    resample: unsafe fn(&[f32], u64, Step, &mut [[f32; LANES]]),
    filter: unsafe fn(&[f32], &[f32], &mut [f32]),
    add: Add,
    mix: Mix,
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
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            avx512::is_worthwhile().then_some(avx512::KERNEL),
            #[cfg(target_arch = "aarch64")]
            std::arch::is_aarch64_feature_detected!("neon").then_some(neon::KERNEL),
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

    /// Each of `out` is the sum of `taps` times the source from that frame on.
    pub(super) fn filter(&self, source: &[f32], taps: &[f32], out: &mut [f32]) {
        // SAFETY: the processor runs this kernel.
        unsafe { (self.filter)(source, taps, out) }
    }

    /// Cubic interpolation. Position 0 is `source[1]`, and `source` reaches `MARGIN` values past the last position.
    pub(super) fn resample(&self, source: &[f32], position: u64, step: Step, out: &mut [[f32; LANES]]) {
        check(source, position, step, out.len());
        // SAFETY: the processor runs this kernel, and `source` is as long as it needs.
        unsafe { (self.resample)(source, position, step, out) }
    }

    /// Adds a voice's left and right to the bus.
    pub(super) fn add(&self, voice: [&[f32]; 2], gains: [Ramp; 2], bus: [&mut [f32]; 2]) {
        // SAFETY: the processor runs this kernel.
        unsafe { (self.add)(voice, gains, bus) }
    }

    /// `resample` and `add` in one pass, for the usual voice: mono, at steady gains.
    pub(super) fn mix(&self, source: &[f32], position: u64, step: Step, gains: [f32; 2], bus: [&mut [f32]; 2]) {
        assert_eq!(bus[0].len(), bus[1].len());
        check(source, position, step, bus[0].len().div_ceil(LANES));
        // SAFETY: the processor runs this kernel, and `source` is as long as it needs.
        unsafe { (self.mix)(source, position, step, gains, bus) }
    }
}

/// A kernel may read this far past a position, for values that it does not use.
const MARGIN: usize = 4 + 2 * LANES;

/// What the kernels count on.
#[inline(always)]
fn check(source: &[f32], position: u64, step: Step, groups: usize) {
    assert!(position < ONE && step.0 < 1 << 48 && groups <= BLOCK_FRAMES / LANES);
    let end = (position + step.0 * (groups * LANES) as u64) >> FRACTION_BITS;
    assert!(end + MARGIN as u64 <= source.len() as u64);
}
