//! Eight frames at a time. One instruction multiplies all 16 taps of a frame.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::hint::black_box;

use super::sinc::{PHASE_BITS, TAPS, Table, UNITY};
use super::{FILTER_LANES, FRACTION_BITS, LANES, Loops, ONE, Ramp, Step, portable, sse2};

pub(super) const LOOPS: Loops = Loops { resample, filter, add };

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
    if step.0 >= 16 * ONE {
        // A group's positions would not fit in 32 bits.
        // SAFETY: the caller's promise is passed on, and AVX2 implies SSE2.
        return unsafe { (sse2::LOOPS.resample)(table, source, position, step, out) };
    }
    const PHASE_BYTES: usize = size_of::<[i16; TAPS]>();
    let [to_frame, to_phase] = black_box([FRACTION_BITS, FRACTION_BITS - PHASE_BITS - PHASE_BYTES.ilog2()]);
    let (mut position, step) = (position as usize, step.0 as usize);
    let mut source = source.as_ptr();
    for out in out {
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
        let pair = |a, b| _mm256_add_epi32(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
        let quad = |a, b| _mm256_add_epi32(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
        let first = quad(pair(next(), next()), pair(next(), next()));
        let second = quad(pair(next(), next()), pair(next(), next()));
        let crossed = _mm256_permute2x128_si256::<0x21>(first, second);
        let sums = _mm256_add_epi32(crossed, _mm256_blend_epi32::<0xF0>(first, second));
        // SAFETY: `out` holds eight values.
        unsafe {
            _mm256_storeu_ps(out.as_mut_ptr(), _mm256_mul_ps(_mm256_cvtepi32_ps(sums), _mm256_set1_ps(1.0 / UNITY)))
        };
        if usize::BITS < 64 {
            source = source.wrapping_add(position >> FRACTION_BITS);
            position %= ONE as usize;
        }
    }
}
