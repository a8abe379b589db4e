//! Eight frames at a time.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::{FRACTION_BITS, Kernel, LANES, ONE, Ramp, Step, portable};

pub(super) const KERNEL: Kernel = Kernel { widen, widen_stereo, resample, add };

#[target_feature(enable = "avx2,fma")]
fn widen(mono: &[i16], out: &mut [f32]) {
    portable::widen(mono, out);
}

#[target_feature(enable = "avx2,fma")]
fn widen_stereo(stereo: &[i16], left: &mut [f32], right: &mut [f32]) {
    portable::widen_stereo(stereo, left, right);
}

#[target_feature(enable = "avx2,fma")]
fn add(voice: [&[f32]; 2], gains: [Ramp; 2], bus: [&mut [f32]; 2]) {
    portable::add(voice, gains, bus);
}

/// # Safety
///
/// `source` is as long as `Kernel::resample` asks.
#[target_feature(enable = "avx2,fma")]
unsafe fn resample(source: &[f32], position: u64, step: Step, out: &mut [[f32; LANES]]) {
    let at = |position: u64| source.as_ptr().wrapping_add((position >> FRACTION_BITS) as usize);
    if step.0 <= ONE {
        // The game's usual case. A group's frames lie within one load, so a permute does the work of a gather.
        interpolate(position, step, out, |position, lanes| {
            let index = _mm256_srli_epi32::<{ FRACTION_BITS as i32 }>(lanes);
            // SAFETY: the caller has checked that 4 + `LANES` values follow every position.
            let tap = |tap: usize| _mm256_permutevar8x32_ps(unsafe { _mm256_loadu_ps(at(position).add(tap)) }, index);
            [tap(0), tap(1), tap(2), tap(3)]
        });
    } else {
        interpolate(position, step, out, |position, _| {
            // SAFETY: the caller has checked that four values follow every position.
            let pair = |lane: u64| unsafe {
                _mm256_loadu2_m128(at(position + (lane + 4) * step.0), at(position + lane * step.0))
            };
            transpose([pair(0), pair(1), pair(2), pair(3)])
        });
    }
}

/// `taps` gives the four source frames around each lane, from a group's position and its lanes' offsets from that frame.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn interpolate(mut position: u64, step: Step, out: &mut [[f32; LANES]], taps: impl Fn(u64, __m256i) -> [__m256; 4]) {
    let offsets = _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(step.0 as i32));
    let (stride, mask) = (_mm256_set1_epi32((LANES as u64 * step.0) as i32), _mm256_set1_epi32(ONE as i32 - 1));
    let (half, sixth) = (_mm256_set1_ps(0.5), _mm256_set1_ps(1.0 / 6.0));
    let mut group = _mm256_set1_epi32(position as i32);
    for out in out {
        let lanes = _mm256_add_epi32(_mm256_and_si256(group, mask), offsets);
        let t = _mm256_mul_ps(_mm256_cvtepi32_ps(_mm256_and_si256(lanes, mask)), _mm256_set1_ps(1.0 / ONE as f32));
        let [a, b, c, d] = taps(position, lanes);
        let third = _mm256_fmadd_ps(_mm256_sub_ps(d, a), sixth, _mm256_mul_ps(_mm256_sub_ps(b, c), half));
        let second = _mm256_fmsub_ps(_mm256_add_ps(a, c), half, b);
        let first = _mm256_fmsub_ps(_mm256_sub_ps(c, a), half, third);
        let value = _mm256_fmadd_ps(_mm256_fmadd_ps(_mm256_fmadd_ps(third, t, second), t, first), t, b);
        // SAFETY: `out` holds eight values.
        unsafe { _mm256_storeu_ps(out.as_mut_ptr(), value) };
        position += LANES as u64 * step.0;
        group = _mm256_add_epi32(group, stride);
    }
}

/// Transposes the four by four values in each half.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn transpose([p, q, r, s]: [__m256; 4]) -> [__m256; 4] {
    let (low_pq, low_rs) = (_mm256_unpacklo_ps(p, q), _mm256_unpacklo_ps(r, s));
    let (high_pq, high_rs) = (_mm256_unpackhi_ps(p, q), _mm256_unpackhi_ps(r, s));
    [
        _mm256_shuffle_ps::<0x44>(low_pq, low_rs),
        _mm256_shuffle_ps::<0xEE>(low_pq, low_rs),
        _mm256_shuffle_ps::<0x44>(high_pq, high_rs),
        _mm256_shuffle_ps::<0xEE>(high_pq, high_rs),
    ]
}
