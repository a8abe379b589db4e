//! The SSE2 kernel, which processes four frames at a time.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::sinc::{Table, UNITY};
use super::{FRACTION_BITS, LANES, Loops, Step, portable};

/// Rust's x86 targets have SSE2 anyway, so the other loops are vectorised as they stand.
pub(super) const LOOPS: Loops = Loops { resample, ..portable::LOOPS };

/// # Safety
///
/// `source` is as long as `frames_read` says.
#[target_feature(enable = "sse2")]
unsafe fn resample(table: &Table, source: &[i16], mut position: u64, step: Step, out: &mut [[f32; LANES]]) {
    // Returns four partial sums of the next frame.
    let mut next = || {
        let taps = table.taps(position).as_ptr().cast::<__m128i>();
        // SAFETY: 16 frames follow every position, and a phase of the table is 16 aligned taps.
        let [low, high] = unsafe {
            let frames = source.as_ptr().add((position >> FRACTION_BITS) as usize).cast::<__m128i>();
            [0, 1].map(|half| _mm_madd_epi16(_mm_loadu_si128(frames.add(half)), *taps.add(half)))
        };
        position += step.0;
        _mm_add_epi32(low, high)
    };
    let pair = |a, b| _mm_add_epi32(_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b));
    for out in out.as_flattened_mut().as_chunks_mut::<4>().0 {
        let (first, second) = (pair(next(), next()), pair(next(), next()));
        let sums = _mm_add_epi32(_mm_unpacklo_epi64(first, second), _mm_unpackhi_epi64(first, second));
        // SAFETY: `out` holds four values.
        unsafe { _mm_storeu_ps(out.as_mut_ptr(), _mm_mul_ps(_mm_cvtepi32_ps(sums), _mm_set1_ps(1.0 / UNITY))) };
    }
}
