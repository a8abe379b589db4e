//! The anti-aliasing filter. A source that is read faster than one frame per output frame holds frequencies that the
//! output cannot carry. They are removed before interpolation, or they would fold down into the audible range.

use super::gain::to_i16;
use super::kernels::{FILTER_LANES, Kernel, ONE, Step, windowed_sinc};
use super::resampler::PLANE_FRAMES;

/// As a fraction of the output's rate. The filter is flat up to 0.4, and 70 dB down from 0.5 on.
const CUTOFF: f32 = 0.443;

/// How far the filter looks to each side, in output frames.
const OUTPUT_REACH: u64 = 24;

/// The same in source frames, at most. This softens the filter of a source at over 21 times the output's rate.
const MAX_REACH: usize = 512;

/// Filtering can raise peaks past full scale, so the filtered frames are stored at this gain.
pub(super) const HEADROOM: f32 = 0.5;

/// The source frames that the filter needs on each side of a frame. It is 0 when no filter is needed.
pub(super) fn reach(step: Step) -> usize {
    if step.0 > ONE { MAX_REACH.min((OUTPUT_REACH * step.0 / ONE) as usize) } else { 0 }
}

/// The filter is symmetric, so it delays nothing.
pub(super) struct Lowpass {
    /// The step that `taps` were designed for.
    step: u64,
    taps: [f32; 2 * MAX_REACH + 1],
    input: [f32; PLANE_FRAMES],
    output: [[f32; FILTER_LANES]; PLANE_FRAMES / FILTER_LANES],
}

impl Lowpass {
    pub(super) fn new() -> Self {
        Self { step: 0, taps: [0.0; _], input: [0.0; _], output: [[0.0; _]; _] }
    }

    /// Filters one channel in place. The result starts at `frames[0]`, and is shorter by `reach` at each end.
    pub(super) fn apply(&mut self, kernel: &Kernel, step: Step, frames: &mut [i16]) {
        let reach = reach(step);
        if self.step != step.0 {
            self.design(step, reach);
        }
        for (input, &frame) in self.input.iter_mut().zip(&*frames) {
            *input = frame.into();
        }
        let output = &mut self.output[..(frames.len() - 2 * reach).div_ceil(FILTER_LANES)];
        kernel.filter(&self.input, &self.taps[..=2 * reach], output);
        for (frame, &output) in frames.iter_mut().zip(output.as_flattened()) {
            *frame = to_i16(output);
        }
    }

    fn design(&mut self, step: Step, reach: usize) {
        self.step = step.0;
        let taps = &mut self.taps[..=2 * reach];
        let cutoff = CUTOFF * ONE as f32 / step.0 as f32;
        for distance in 0..=reach {
            let tap = windowed_sinc(distance as f32, cutoff, (reach + 1) as f32);
            taps[reach - distance] = tap;
            taps[reach + distance] = tap;
        }
        let scale = HEADROOM / taps.iter().sum::<f32>();
        for tap in taps {
            *tap *= scale;
        }
    }
}
