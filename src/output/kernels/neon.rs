//! Four frames at a time, for 64-bit Arm.

use std::arch::aarch64::*;

use super::{FRACTION_BITS, Kernel, LANES, ONE, Step, portable};

/// The target has NEON anyway, so the plain loops are vectorised as they stand.
pub(super) const KERNEL: Kernel = Kernel { resample, mix, ..portable::KERNEL };

/// # Safety
///
/// The arguments have passed `check`.
#[target_feature(enable = "neon")]
unsafe fn mix(source: &[f32], position: u64, step: Step, gains: [f32; 2], bus: [&mut [f32]; 2]) {
    // SAFETY: as above.
    portable::mix_in_two_passes(|out| unsafe { resample(source, position, step, out) }, gains, bus);
}

/// # Safety
///
/// The arguments have passed `check`.
#[target_feature(enable = "neon")]
unsafe fn resample(source: &[f32], mut position: u64, step: Step, out: &mut [[f32; LANES]]) {
    let first = [0, 1, 2, 3].map(|lane| (position + lane * step.0) as u32);
    // SAFETY: `first` holds four values.
    let mut lanes = unsafe { vld1q_u32(first.as_ptr()) };
    let (stride, mask) = (vdupq_n_u32((4 * step.0) as u32), vdupq_n_u32(ONE as u32 - 1));
    for out in out.as_flattened_mut().as_chunks_mut::<4>().0 {
        // SAFETY: the caller has checked that four values follow every position.
        let window = |lane: u64| unsafe {
            vld1q_f32(source.as_ptr().add(((position + lane * step.0) >> FRACTION_BITS) as usize))
        };
        let [a, b, c, d] = transpose([window(0), window(1), window(2), window(3)]);
        let t = vcvtq_n_f32_u32::<{ FRACTION_BITS as i32 }>(vandq_u32(lanes, mask));
        let third = vfmaq_n_f32(vmulq_n_f32(vsubq_f32(b, c), 0.5), vsubq_f32(d, a), 1.0 / 6.0);
        let second = vfmaq_n_f32(vnegq_f32(b), vaddq_f32(a, c), 0.5);
        let first = vfmaq_n_f32(vnegq_f32(third), vsubq_f32(c, a), 0.5);
        let value = vfmaq_f32(b, vfmaq_f32(first, vfmaq_f32(second, third, t), t), t);
        // SAFETY: `out` holds four values.
        unsafe { vst1q_f32(out.as_mut_ptr(), value) };
        position += 4 * step.0;
        lanes = vaddq_u32(lanes, stride);
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn transpose([p, q, r, s]: [float32x4_t; 4]) -> [float32x4_t; 4] {
    let (low_pr, low_qs, high_pr, high_qs) = (vzip1q_f32(p, r), vzip1q_f32(q, s), vzip2q_f32(p, r), vzip2q_f32(q, s));
    [vzip1q_f32(low_pr, low_qs), vzip2q_f32(low_pr, low_qs), vzip1q_f32(high_pr, high_qs), vzip2q_f32(high_pr, high_qs)]
}
