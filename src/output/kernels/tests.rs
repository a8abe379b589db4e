use super::*;

fn noise(count: usize) -> Vec<i16> {
    (1..=count as u32).map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 16) as i16).collect()
}

fn floats(values: &[i16]) -> Vec<f32> {
    values.iter().copied().map(f32::from).collect()
}

/// Lagrange's formula, as in a textbook, through the nodes -1, 0, 1 and 2.
fn reference(source: &[f32], position: f64) -> f64 {
    let (first, t) = (position as usize, position.fract());
    let weight = |node: usize| -> f64 {
        (0..4)
            .filter(|&other| other != node)
            .map(|other| (t + 1.0 - other as f64) / (node as f64 - other as f64))
            .product()
    };
    (0..4).map(|node| weight(node) * f64::from(source[first + node])).sum()
}

#[test]
fn every_kernel_resamples_as_the_scalar_reference_does() {
    let source = floats(&noise(8000));
    for (which, kernel) in Kernel::supported().enumerate() {
        for step in [44, ONE / 24, 7_707_034, ONE - 1, ONE, ONE + 1, 2 * ONE, 36_521_777, 96 * ONE] {
            for start in [0, 1, ONE / 3, ONE - 1] {
                let mut out = [[0.0; LANES]; 9];
                kernel.resample(&source, start, Step(step), &mut out);
                for (frame, &value) in out.as_flattened().iter().enumerate() {
                    let expected = reference(&source, (start + frame as u64 * step) as f64 / ONE as f64);
                    assert!((f64::from(value) - expected).abs() < 0.03, "kernel {which}, step {step}, frame {frame}");
                }
            }
        }
    }
}

#[test]
fn every_kernel_copies_exactly_at_a_step_of_one() {
    let source = floats(&noise(100));
    for kernel in Kernel::supported() {
        let mut out = [[0.0; LANES]; 8];
        kernel.resample(&source, 0, Step(ONE), &mut out);
        assert_eq!(out.as_flattened(), &source[1..65]);
    }
}

#[test]
fn every_kernel_widens_mono_and_stereo() {
    let pcm = noise(86);
    let side = |side: usize| floats(&pcm).into_iter().skip(side).step_by(2).collect::<Vec<_>>();
    for kernel in Kernel::supported() {
        let (mut mono, mut left, mut right) = (vec![0.0; 86], vec![0.0; 43], vec![0.0; 43]);
        kernel.widen(&pcm, &mut mono);
        kernel.widen_stereo(&pcm, &mut left, &mut right);
        assert_eq!((mono, left, right), (floats(&pcm), side(0), side(1)));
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
fn every_kernel_mixes_as_the_scalar_reference_does_and_only_as_far_as_the_bus_goes() {
    let source = floats(&noise(2000));
    for kernel in Kernel::supported() {
        for step in [44, 7_707_034, ONE, 36_521_777] {
            for frames in [0, 1, 7, 8, 15, 16, 17, 441, BLOCK_FRAMES] {
                let (mut left, mut right) = ([10.0; BLOCK_FRAMES], [20.0; BLOCK_FRAMES]);
                kernel.mix(&source, ONE - 1, Step(step), [0.5, -0.25], [&mut left[..frames], &mut right[..frames]]);
                for frame in 0..BLOCK_FRAMES {
                    let position = (ONE - 1 + frame as u64 * step) as f64 / ONE as f64;
                    let value = if frame < frames { reference(&source, position) as f32 } else { 0.0 };
                    let errors = [left[frame] - 10.0 - value / 2.0, right[frame] - 20.0 + value / 4.0];
                    assert!(errors.iter().all(|error| error.abs() < 0.03), "step {step}, frame {frame} of {frames}");
                }
            }
        }
    }
}

#[test]
fn every_kernel_filters() {
    let source = floats(&noise(45));
    let expected: Vec<_> = source.windows(3).map(|three| three[0] - 2.0 * three[1] + 0.5 * three[2]).collect();
    for kernel in Kernel::supported() {
        let mut out = vec![9.0; 43];
        kernel.filter(&source, &[1.0, -2.0, 0.5], &mut out);
        assert_eq!(out, expected);
    }
}

#[test]
#[should_panic(expected = "source.len()")]
fn a_source_that_is_too_short_is_never_read() {
    Kernel::best().resample(&[0.0; 19], 0, Step(ONE), &mut [[0.0; LANES]]);
}
