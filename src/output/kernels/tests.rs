use std::f64::consts::TAU;

use super::*;

const STEPS: [u64; 10] =
    [44, ONE / 24, 7_707_034, ONE - 1, ONE + 1, 2 * ONE, 36_521_777, 16 * ONE, 16 * ONE + 1, 96 * ONE];

fn noise(count: usize) -> Vec<i16> {
    (1..=count as u32).map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 16) as i16).collect()
}

/// Resamples from a slice that is exactly as long as the kernel may read.
fn resampled(kernel: &Kernel, source: &[i16], start: u64, step: u64, groups: usize) -> Vec<f32> {
    let mut out = vec![[0.0; LANES]; groups];
    kernel.resample(&source[..frames_read(start, Step(step), groups)], start, Step(step), &mut out);
    out.into_flattened()
}

#[test]
fn every_kernel_finds_the_values_of_a_tone_between_its_frames() {
    let tone = |frame: f64| 30_000.0 * (TAU * 0.2 * frame).sin();
    let source: Vec<_> = (0..50_000).map(|frame| tone(f64::from(frame) - TAPS_BEFORE as f64).round() as i16).collect();
    for (which, kernel) in Kernel::supported().enumerate() {
        for step in STEPS {
            for start in [0, ONE / 3, ONE - 1] {
                for (frame, value) in (0..).zip(resampled(&kernel, &source, start, step, BLOCK_FRAMES / LANES)) {
                    let error = f64::from(value) - tone((start + frame * step) as f64 / ONE as f64);
                    assert!(error.abs() < 30.0, "kernel {which}, step {step}, frame {frame}: off by {error}");
                }
            }
        }
    }
}

#[test]
fn every_kernel_gives_the_same_bits() {
    let (source, kernels) = (noise(50_000), Vec::from_iter(Kernel::supported()));
    for step in STEPS {
        for groups in [0, 1, 2, 9, BLOCK_FRAMES / LANES] {
            let run = |kernel| resampled(kernel, &source, ONE - 1, step, groups);
            assert!(kernels.iter().all(|kernel| run(kernel) == run(&kernels[0])), "step {step}, {groups} groups");
        }
    }
}

#[test]
fn mixing_in_one_pass_gives_the_same_bits_as_two() {
    let source = noise(1000);
    for kernel in Kernel::supported() {
        for step in STEPS.into_iter().filter(|&step| step < ONE) {
            let values = resampled(&kernel, &source, ONE - 1, step, BLOCK_FRAMES / LANES);
            for frames in [0, 7, 8, 17, 441, BLOCK_FRAMES] {
                let (mut left, mut right) = ([10.0; BLOCK_FRAMES], [20.0; BLOCK_FRAMES]);
                let bus = [&mut left[..frames], &mut right[..frames]];
                let done = kernel.mix(&source, ONE - 1, Step(step), [0.3, -0.7], bus);
                assert_eq!(done, if kernel.loops.mix.is_some() { frames / LANES * LANES } else { 0 });
                for frame in 0..BLOCK_FRAMES {
                    let value = if frame < done { values[frame] } else { 0.0 };
                    assert_eq!((left[frame], right[frame]), (10.0 + value * 0.3, 20.0 - value * 0.7), "step {step}");
                }
            }
        }
    }
}

#[test]
fn every_phase_keeps_a_constant_exactly_and_cannot_overflow() {
    for taps in TABLE.0.map(|taps| taps.map(i64::from)) {
        assert_eq!(taps.iter().sum::<i64>(), 1 << 15);
        assert!(taps.iter().map(|tap| tap.abs() << 15).sum::<i64>() <= i32::MAX.into());
    }
}

#[test]
fn every_kernel_adds_at_steady_and_moving_gains() {
    let (ones, twos) = ([1.0; 43], [2.0; 43]);
    for kernel in Kernel::supported() {
        for frames_left in [0, 16] {
            let gains = [(1.0, 0.0625), (0.25, -0.03125)].map(|(target, slope)| Ramp { target, slope, frames_left });
            let (mut left, mut right) = ([10.0; 43], [20.0; 43]);
            kernel.add([&ones, &twos], gains, [&mut left, &mut right]);
            for frame in 0..43 {
                let to_go = (frames_left as f32 - frame as f32).max(0.0);
                assert_eq!((left[frame], right[frame]), (11.0 - to_go / 16.0, 20.5 + to_go / 16.0));
            }
        }
    }
}

#[test]
fn every_kernel_filters() {
    let source: Vec<_> = noise(2 * FILTER_LANES + 2).into_iter().map(f32::from).collect();
    let expected: Vec<_> = source.windows(3).map(|three| three[0] - 2.0 * three[1] + 0.5 * three[2]).collect();
    for kernel in Kernel::supported() {
        let mut out = [[9.0; FILTER_LANES]; 2];
        kernel.filter(&source, &[1.0, -2.0, 0.5], &mut out);
        assert_eq!(out.as_flattened(), expected);
    }
}

#[test]
#[should_panic(expected = "source.len()")]
fn a_source_that_is_too_short_is_never_read() {
    Kernel::best().resample(&[0; 19], 0, Step(ONE), &mut [[0.0; LANES]]);
}
