//! Sixteen frames at a time, for the usual voice. The arithmetic is that of `avx2`, so the results are too.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::{FRACTION_BITS, Kernel, ONE, Step, avx2};

pub(super) const KERNEL: Kernel = Kernel { mix, ..avx2::KERNEL };

const WIDTH: usize = 16;

/// Processors from before VBMI2 lower their clock for AVX-512, which would cost the game more than it saves.
pub(super) fn is_worthwhile() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vbmi2")
}

/// # Safety
///
/// The arguments have passed `check`, and the sides of the bus have one length.
#[target_feature(enable = "avx512f")]
unsafe fn mix(source: &[f32], mut position: u64, step: Step, gains: [f32; 2], [left, right]: [&mut [f32]; 2]) {
    if step.0 > ONE {
        // SAFETY: as above, and AVX-512 implies AVX2 and FMA.
        return unsafe { (avx2::KERNEL.mix)(source, position, step, gains, [left, right]) };
    }
    let numbers = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    let offsets = _mm512_mullo_epi32(numbers, _mm512_set1_epi32(step.0 as i32));
    let mask = _mm512_set1_epi32(ONE as i32 - 1);
    let sides = [(left.as_mut_ptr(), _mm512_set1_ps(gains[0])), (right.as_mut_ptr(), _mm512_set1_ps(gains[1]))];
    let mut add = |group: usize, on_bus: __mmask16| {
        let lanes = _mm512_add_epi32(_mm512_set1_epi32((position % ONE) as i32), offsets);
        let t = _mm512_mul_ps(_mm512_cvtepi32_ps(_mm512_and_si512(lanes, mask)), _mm512_set1_ps(1.0 / ONE as f32));
        // The frames of a group lie within one load, so a permute does the work of a gather.
        let (first, index) = ((position >> FRACTION_BITS) as usize, _mm512_srli_epi32::<FRACTION_BITS>(lanes));
        // SAFETY: `MARGIN` values follow every position.
        let tap =
            |tap: usize| _mm512_permutexvar_ps(index, unsafe { _mm512_loadu_ps(source.as_ptr().add(first + tap)) });
        let values = cubic([tap(0), tap(1), tap(2), tap(3)], t);
        for (side, gain) in sides {
            // SAFETY: the group begins on the bus, and the mask keeps it there.
            unsafe {
                let at = side.add(group * WIDTH);
                _mm512_mask_storeu_ps(at, on_bus, _mm512_fmadd_ps(values, gain, _mm512_maskz_loadu_ps(on_bus, at)));
            }
        }
        position += WIDTH as u64 * step.0;
    };
    let (whole, rest) = (left.len() / WIDTH, left.len() % WIDTH);
    (0..whole).for_each(|group| add(group, !0));
    if rest > 0 {
        add(whole, !(!0 << rest));
    }
}

/// The cubic through four frames, at `t` of the way between the middle two.
#[inline]
#[target_feature(enable = "avx512f")]
fn cubic([a, b, c, d]: [__m512; 4], t: __m512) -> __m512 {
    let (half, sixth) = (_mm512_set1_ps(0.5), _mm512_set1_ps(1.0 / 6.0));
    let third = _mm512_fmadd_ps(_mm512_sub_ps(d, a), sixth, _mm512_mul_ps(_mm512_sub_ps(b, c), half));
    let second = _mm512_fmsub_ps(_mm512_add_ps(a, c), half, b);
    let first = _mm512_fmsub_ps(_mm512_sub_ps(c, a), half, third);
    _mm512_fmadd_ps(_mm512_fmadd_ps(_mm512_fmadd_ps(third, t, second), t, first), t, b)
}
