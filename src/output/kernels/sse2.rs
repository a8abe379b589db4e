//! Four frames at a time, for any x86 processor of this century.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::{FRACTION_BITS, Kernel, LANES, ONE, Step, portable};

/// Rust's x86 targets have SSE2 anyway, so the plain loops are vectorised as they stand.
pub(super) const KERNEL: Kernel = Kernel { resample, mix, ..portable::KERNEL };

/// # Safety
///
/// The arguments have passed `check`.
#[target_feature(enable = "sse2")]
unsafe fn mix(source: &[f32], position: u64, step: Step, gains: [f32; 2], bus: [&mut [f32]; 2]) {
    // SAFETY: as above.
    portable::mix_in_two_passes(|out| unsafe { resample(source, position, step, out) }, gains, bus);
}

/// # Safety
///
/// The arguments have passed `check`.
#[target_feature(enable = "sse2")]
unsafe fn resample(source: &[f32], mut position: u64, step: Step, out: &mut [[f32; LANES]]) {
    let offset = |lane: u64| (lane * step.0) as i32;
    let offsets = _mm_setr_epi32(0, offset(1), offset(2), offset(3));
    let (half, sixth) = (_mm_set1_ps(0.5), _mm_set1_ps(1.0 / 6.0));
    for out in out.as_flattened_mut().as_chunks_mut::<4>().0 {
        // SAFETY: the caller has checked that four values follow every position.
        let window = |lane: u64| unsafe {
            _mm_loadu_ps(source.as_ptr().add(((position + lane * step.0) >> FRACTION_BITS) as usize))
        };
        let (mut a, mut b, mut c, mut d) = (window(0), window(1), window(2), window(3));
        _MM_TRANSPOSE4_PS(&mut a, &mut b, &mut c, &mut d);
        let fraction =
            _mm_and_si128(_mm_add_epi32(_mm_set1_epi32(position as i32), offsets), _mm_set1_epi32(ONE as i32 - 1));
        let t = _mm_mul_ps(_mm_cvtepi32_ps(fraction), _mm_set1_ps(1.0 / ONE as f32));
        let third = _mm_add_ps(_mm_mul_ps(_mm_sub_ps(d, a), sixth), _mm_mul_ps(_mm_sub_ps(b, c), half));
        let second = _mm_sub_ps(_mm_mul_ps(_mm_add_ps(a, c), half), b);
        let first = _mm_sub_ps(_mm_mul_ps(_mm_sub_ps(c, a), half), third);
        let value = [second, first, b].into_iter().fold(third, |sum, term| _mm_add_ps(_mm_mul_ps(sum, t), term));
        // SAFETY: `out` holds four values.
        unsafe { _mm_storeu_ps(out.as_mut_ptr(), value) };
        position += 4 * step.0;
    }
}
