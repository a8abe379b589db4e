//! Eight frames at a time.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use super::{BLOCK_FRAMES, FRACTION_BITS, Kernel, LANES, ONE, Ramp, Step, portable};

pub(super) const KERNEL: Kernel = Kernel { widen, widen_stereo, filter, resample, add, mix };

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

#[target_feature(enable = "avx2,fma")]
fn filter(source: &[f32], taps: &[f32], out: &mut [f32]) {
    portable::filter(source, taps, out);
}

/// # Safety
///
/// The arguments have passed `check`.
#[target_feature(enable = "avx2,fma")]
unsafe fn resample(source: &[f32], position: u64, step: Step, out: &mut [[f32; LANES]]) {
    let groups = out.len();
    // SAFETY: as above, and a group holds eight values.
    unsafe { interpolate(source, position, step, groups, |at, values| _mm256_storeu_ps(out[at].as_mut_ptr(), values)) }
}

/// # Safety
///
/// The arguments have passed `check`, and the sides of the bus have one length.
#[target_feature(enable = "avx2,fma")]
unsafe fn mix(source: &[f32], position: u64, step: Step, gains: [f32; 2], [left, right]: [&mut [f32]; 2]) {
    let (groups, whole, rest) = (left.len().div_ceil(LANES), left.len() / LANES, left.len() % LANES);
    let sides = [(left.as_mut_ptr(), _mm256_set1_ps(gains[0])), (right.as_mut_ptr(), _mm256_set1_ps(gains[1]))];
    let in_rest = _mm256_cmpgt_epi32(_mm256_set1_epi32(rest as i32), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    // SAFETY: as above. A whole group has eight values on the bus, and the mask keeps the last within it.
    unsafe {
        interpolate(source, position, step, groups, |group, values| {
            for (side, gain) in sides {
                let at = side.add(group * LANES);
                if group < whole {
                    _mm256_storeu_ps(at, _mm256_fmadd_ps(values, gain, _mm256_loadu_ps(at)));
                } else {
                    _mm256_maskstore_ps(at, in_rest, _mm256_fmadd_ps(values, gain, _mm256_maskload_ps(at, in_rest)));
                }
            }
        });
    }
}

/// Hands each group's number and values to `take`.
///
/// # Safety
///
/// The arguments have passed `check`.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn interpolate(source: &[f32], position: u64, step: Step, groups: usize, take: impl FnMut(usize, __m256)) {
    let (source, frame) = (source.as_ptr(), |position: u64| (position >> FRACTION_BITS) as usize);
    if step.0 > ONE {
        return evaluate(position, step, groups, take, |position, _| {
            // SAFETY: four values follow every position.
            let pair = |lane: u64| unsafe {
                let at = |lane: u64| source.add(frame(position + lane * step.0));
                _mm256_loadu2_m128(at(lane + 4), at(lane))
            };
            cubic(transpose([pair(0), pair(1), pair(2), pair(3)]))
        });
    }
    // The game's usual case. Several frames share a cubic, so each is found once. Those of a group then lie within one
    // load, and a permute does the work of a gather.
    let mut planes = [[MaybeUninit::<__m256>::uninit(); BLOCK_FRAMES / LANES + 2]; 3];
    let last = frame(position + (groups.saturating_sub(1) * LANES) as u64 * step.0);
    for group in 0..=last.div_ceil(LANES) {
        // SAFETY: the last group begins less than `LANES` past a position, and `MARGIN` values follow that.
        let tap = |tap: usize| unsafe { _mm256_loadu_ps(source.add(group * LANES + tap)) };
        let [_, terms @ ..] = cubic([tap(0), tap(1), tap(2), tap(3)]);
        planes.iter_mut().zip(terms).for_each(|(plane, term)| _ = plane[group].write(term));
    }
    let [first, second, third] = planes.each_ref().map(|plane| plane.as_ptr().cast::<f32>());
    evaluate(position, step, groups, take, |position, lanes| {
        let index = _mm256_srli_epi32::<{ FRACTION_BITS as i32 }>(lanes);
        // SAFETY: each plane is written up to `LANES` values past the last group's position.
        let term =
            |plane: *const f32| unsafe { _mm256_permutevar8x32_ps(_mm256_loadu_ps(plane.add(frame(position))), index) };
        [term(source.wrapping_add(1)), term(first), term(second), term(third)]
    });
}

/// The terms of the cubic through four frames, between the middle two, from the constant up.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn cubic([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    let (half, sixth) = (_mm256_set1_ps(0.5), _mm256_set1_ps(1.0 / 6.0));
    let third = _mm256_fmadd_ps(_mm256_sub_ps(d, a), sixth, _mm256_mul_ps(_mm256_sub_ps(b, c), half));
    [b, _mm256_fmsub_ps(_mm256_sub_ps(c, a), half, third), _mm256_fmsub_ps(_mm256_add_ps(a, c), half, b), third]
}

/// `terms` gives each lane's cubic, from a group's position and its lanes' offsets from that frame.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn evaluate(
    mut position: u64,
    step: Step,
    groups: usize,
    mut take: impl FnMut(usize, __m256),
    terms: impl Fn(u64, __m256i) -> [__m256; 4],
) {
    let offsets = _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(step.0 as i32));
    let (stride, mask) = (_mm256_set1_epi32((LANES as u64 * step.0) as i32), _mm256_set1_epi32(ONE as i32 - 1));
    let mut start = _mm256_set1_epi32(position as i32);
    for group in 0..groups {
        let lanes = _mm256_add_epi32(_mm256_and_si256(start, mask), offsets);
        let t = _mm256_mul_ps(_mm256_cvtepi32_ps(_mm256_and_si256(lanes, mask)), _mm256_set1_ps(1.0 / ONE as f32));
        let [constant, first, second, third] = terms(position, lanes);
        take(group, _mm256_fmadd_ps(_mm256_fmadd_ps(_mm256_fmadd_ps(third, t, second), t, first), t, constant));
        position += LANES as u64 * step.0;
        start = _mm256_add_epi32(start, stride);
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
