//! The inner loops of resampling and mixing, in the widest form that the processor runs.
//!
//! Every frame is computed from its own fixed-point position, so no result depends on where a block begins. All kernels
//! do the same arithmetic and give the same bits.

#![allow(unsafe_code)]

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2;
mod portable;
mod sinc;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod sse2;
#[cfg(test)]
mod tests;

pub(super) use portable::Ramp;
use sinc::{TABLE, Table};
pub(super) use sinc::{TAPS, TAPS_BEFORE, windowed_sinc};

/// The fractional bits of a position.
pub(super) const FRACTION_BITS: u32 = 24;
pub(super) const ONE: u64 = 1 << FRACTION_BITS;

/// Resampling works on groups of this many frames.
pub(super) const LANES: usize = 8;

/// Filtering works on groups of this many frames.
pub(super) const FILTER_LANES: usize = 32;

/// The most output frames in one block.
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

type Groups<'a> = &'a mut [[f32; LANES]];
type Resample = unsafe fn(&Table, &[i16], u64, Step, &mut [[f32; LANES]]);
type Mix = unsafe fn(&Table, &[i16], u64, Step, [f32; 2], [Groups; 2]);
type Filter = unsafe fn(&[f32], &[f32], &mut [[f32; FILTER_LANES]]);
type Add = unsafe fn([&[f32]; 2], [Ramp; 2], [&mut [f32]; 2]);

/// The loops for one instruction set.
#[derive(Clone, Copy)]
struct Loops {
    resample: Resample,
    /// `resample` and `add` in one pass, where that is faster.
    mix: Option<Mix>,
    filter: Filter,
    add: Add,
}

/// Loops that this processor can run.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    loops: Loops,
    table: &'static Table,
}

impl Kernel {
    /// The first call builds the filter table, so it must not be made on the audio thread.
    pub(super) fn best() -> Self {
        Self::supported().last().expect("the portable loops run anywhere")
    }

    /// The kernels that this processor supports, slowest first.
    fn supported() -> impl Iterator<Item = Self> {
        let loops = [
            Some(portable::LOOPS),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            is_x86_feature_detected!("sse2").then_some(sse2::LOOPS),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2")).then_some(avx2::LOOPS),
        ];
        loops.into_iter().flatten().map(|loops| Self { loops, table: &TABLE })
    }

    /// Interpolates at `position`, which is below `ONE`, and at each `step` after it. Position 0 is
    /// `source[TAPS_BEFORE]`.
    pub(super) fn resample(&self, source: &[i16], position: u64, step: Step, out: &mut [[f32; LANES]]) {
        assert!(frames_read(position, step, out.len()) <= source.len());
        // SAFETY: the processor runs this kernel, and `source` is long enough.
        unsafe { (self.loops.resample)(self.table, source, position, step, out) }
    }

    /// Resamples and adds in one pass, for the usual voice: mono, upsampled, and at steady gains. Returns how many frames
    /// it has added from the start of the bus. The rest, which may be all of them, is left to `resample` and `add`.
    #[inline]
    pub(super) fn mix(
        &self,
        source: &[i16],
        position: u64,
        step: Step,
        gains: [f32; 2],
        bus: [&mut [f32]; 2],
    ) -> usize {
        let Some(mix) = self.loops.mix else { return 0 };
        let bus = bus.map(|side| side.as_chunks_mut().0);
        let groups = bus[0].len();
        assert!(step.0 <= ONE && bus[1].len() == groups && frames_read(position, step, groups) <= source.len());
        // SAFETY: the processor runs this kernel, and the assertion covers what it asks of its arguments.
        unsafe { mix(self.table, source, position, step, gains, bus) };
        groups * LANES
    }

    /// Sets each value of `out` to the sum of `taps` times the source from that frame on.
    pub(super) fn filter(&self, source: &[f32], taps: &[f32], out: &mut [[f32; FILTER_LANES]]) {
        // SAFETY: the processor runs this kernel.
        unsafe { (self.loops.filter)(source, taps, out) }
    }

    /// Adds a voice's left and right to the bus.
    pub(super) fn add(&self, voice: [&[f32]; 2], gains: [Ramp; 2], bus: [&mut [f32]; 2]) {
        // SAFETY: the processor runs this kernel.
        unsafe { (self.loops.add)(voice, gains, bus) }
    }
}

/// How many source frames `Kernel::resample` may read to make `groups` groups.
#[inline]
pub(super) fn frames_read(position: u64, step: Step, groups: usize) -> usize {
    assert!(position < ONE && step.0 < 1 << 40 && groups <= BLOCK_FRAMES / LANES);
    ((position + step.0 * (groups * LANES) as u64) >> FRACTION_BITS) as usize + TAPS
}
