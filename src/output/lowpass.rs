//! Takes from a sample of a higher rate what the output cannot carry, which would otherwise fold down into hearing.

use std::f64::consts::{PI, TAU};

use super::kernels::{ONE, Step};

/// As a part of the output's rate. The filter is flat up to 0.38, and more than 20 dB down from 0.5 on.
const CUTOFF: f64 = 0.45;

/// How far the filter looks to each side, in output frames.
const OUTPUT_REACH: u64 = 12;

/// The same in source frames, at most. Only a source of over 21 times the output's rate gets a softer filter for it.
const MAX_REACH: usize = 256;

/// The source frames that the filter needs on each side of one. It is 0 where no filter is needed.
pub(super) fn reach(source_rate: u32, output_rate: u32, step: Step) -> usize {
    if source_rate > output_rate && step.0 > ONE { MAX_REACH.min((OUTPUT_REACH * step.0 / ONE) as usize) } else { 0 }
}

/// A sinc in a Hann window. It is symmetric, so it delays nothing.
pub(super) struct Lowpass {
    /// What `taps` were made for.
    step: u64,
    taps: [f32; 2 * MAX_REACH + 1],
}

impl Lowpass {
    pub(super) fn new() -> Self {
        Self { step: 0, taps: [0.0; _] }
    }

    pub(super) fn taps(&mut self, step: Step, reach: usize) -> &[f32] {
        let taps = &mut self.taps[..=2 * reach];
        if std::mem::replace(&mut self.step, step.0) != step.0 {
            let radians = TAU * CUTOFF * ONE as f64 / step.0 as f64;
            for distance in 0..=reach {
                let x = distance as f64;
                let sinc = if distance == 0 { radians } else { (radians * x).sin() / x };
                let tap = (sinc * (1.0 + (PI * x / (reach + 1) as f64).cos())) as f32;
                (taps[reach - distance], taps[reach + distance]) = (tap, tap);
            }
            let sum: f32 = taps.iter().sum();
            taps.iter_mut().for_each(|tap| *tap /= sum);
        }
        taps
    }
}
