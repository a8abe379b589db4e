//! Eight frames at a time. One instruction multiplies all 16 taps of a frame.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::hint::black_box;

use super::sinc::{PHASE_BITS, TAPS, Table, UNITY};
use super::{FILTER_LANES, FRACTION_BITS, Groups, LANES, Loops, ONE, Ramp, Step, portable, sse2};

/// A group's positions must fit in 32 bits.
const MAX_STEP: u64 = 16 * ONE;

pub(super) const LOOPS: Loops = Loops { resample, mix: Some(mix), filter, add };

#[target_feature(enable = "avx2")]
fn add(voice: [&[f32]; 2], gains: [Ramp; 2], bus: [&mut [f32]; 2]) {
    portable::add(voice, gains, bus);
}

#[target_feature(enable = "avx2")]
fn filter(source: &[f32], taps: &[f32], out: &mut [[f32; FILTER_LANES]]) {
    portable::filter(source, taps, out);
}

/// # Safety
///
/// `source` is as long as `frames_read` says.
#[target_feature(enable = "avx2,bmi2")]
unsafe fn resample(table: &Table, source: &[i16], position: u64, step: Step, out: &mut [[f32; LANES]]) {
    if step.0 > MAX_STEP {
        // SAFETY: the caller's promise is passed on, and AVX2 implies SSE2.
        return unsafe { (sse2::LOOPS.resample)(table, source, position, step, out) };
    }
    let (groups, scale) = (out.len(), _mm256_set1_ps(1.0 / UNITY));
    let out = out.as_mut_ptr();
    // SAFETY: the caller's promise is passed on, and each group of `out` holds eight values.
    unsafe {
        interpolate(table, source, position, step, groups, |group, sums| {
            _mm256_storeu_ps(out.add(group).cast(), _mm256_mul_ps(sums, scale));
        });
    }
}

/// # Safety
///
/// `source` is as long as `frames_read` says, `step` is at most `ONE`, and the sides of the bus have one length.
#[target_feature(enable = "avx2,bmi2")]
unsafe fn mix(table: &Table, source: &[i16], position: u64, step: Step, gains: [f32; 2], bus: [Groups; 2]) {
    let [left, right] = bus;
    let groups = left.len();
    let sides =
        [(left.as_mut_ptr(), _mm256_set1_ps(gains[0] / UNITY)), (right.as_mut_ptr(), _mm256_set1_ps(gains[1] / UNITY))];
    // SAFETY: the caller's promise is passed on, and each group of the bus holds eight values.
    unsafe {
        interpolate(table, source, position, step, groups, |group, sums| {
            for (side, gain) in sides {
                let at = side.add(group).cast();
                _mm256_storeu_ps(at, _mm256_add_ps(_mm256_loadu_ps(at), _mm256_mul_ps(sums, gain)));
            }
        });
    }
}

/// Calls `take` with the index of each group and its values times `UNITY`.
///
/// # Safety
///
/// `source` is as long as `frames_read` says, and `step` is at most `MAX_STEP`.
#[inline]
#[target_feature(enable = "avx2,bmi2")]
unsafe fn interpolate(
    table: &Table,
    source: &[i16],
    position: u64,
    step: Step,
    groups: usize,
    mut take: impl FnMut(usize, __m256),
) {
    const PHASE_BYTES: usize = size_of::<[i16; TAPS]>();
    // A shift by a register needs no copy of its operand, so hiding these constants saves two instructions a frame.
    // 32-bit x86 has a register to spare for only one of them.
    let to_frame = if usize::BITS == 64 { black_box(FRACTION_BITS) } else { FRACTION_BITS };
    let to_phase = black_box(FRACTION_BITS - PHASE_BITS - PHASE_BYTES.ilog2());
    let (mut source, mut position, step) = (source.as_ptr(), position as usize, step.0 as usize);
    let pair = |a, b| _mm256_add_epi32(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    let quad = |a, b| _mm256_add_epi32(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    let mut previous = [_mm256_setzero_si256(); 2];
    let finish = |[first, second]: [__m256i; 2]| {
        let crossed = _mm256_permute2x128_si256::<0x21>(first, second);
        _mm256_cvtepi32_ps(_mm256_add_epi32(crossed, _mm256_blend_epi32::<0xF0>(first, second)))
    };
    for group in 0..groups {
        // Returns eight partial sums of the next frame.
        let mut next = || {
            let phase = (position >> to_phase) & (size_of::<Table>() - PHASE_BYTES);
            // SAFETY: 16 frames follow every position, and `phase` is the offset of 16 aligned taps in the table.
            let products = unsafe {
                let frames = _mm256_loadu_si256(source.add(position >> to_frame).cast());
                _mm256_madd_epi16(frames, *table.0.as_ptr().byte_add(phase).cast())
            };
            position += step;
            products
        };
        let halves =
            [quad(pair(next(), next()), pair(next(), next())), quad(pair(next(), next()), pair(next(), next()))];
        // Finishing each group one turn late hides the latency of its sums, which saves a tenth of the time.
        if group > 0 {
            take(group - 1, finish(previous));
        }
        previous = halves;
        if usize::BITS < 64 {
            // Moving the whole frames into the pointer keeps the position within 32 bits.
            source = source.wrapping_add(position >> FRACTION_BITS);
            position %= ONE as usize;
        }
    }
    if groups > 0 {
        take(groups - 1, finish(previous));
    }
}
