//! Converts from the mixer's sample rate to the device's. The rates differ only after a change of device.

use ts_sound_formats::decode::Channels;

use crate::output::gain::to_i16;
use crate::output::kernels::{FRACTION_BITS, ONE};
use crate::output::resampler::{Ratio, Resampler, WINDOW_FRAMES};

/// The resampler reads 16-bit frames.
const FULL_SCALE: f32 = 32768.0;

const FADE_IN_SECONDS: f32 = 0.005;

pub(super) struct Converter {
    ratio: Ratio,
    resampler: Box<Resampler>,
    /// Mixed frames, starting `frames_before` frames ahead of the one at `position`.
    mixed: Vec<[f32; 2]>,
    position: u64,
    /// It rises to 1 by `gain_step` each frame.
    gain: f32,
    gain_step: f32,
}

impl Converter {
    /// If sounds may be playing already (`in_mid_wave`), the output fades in to avoid a click.
    pub(super) fn new(mixer_rate: u32, device_rate: u32, in_mid_wave: bool) -> Self {
        let ratio = Ratio::between(mixer_rate, 0, device_rate);
        let gain = if in_mid_wave { 0.0 } else { 1.0 };
        let gain_step = 1.0 / (FADE_IN_SECONDS * device_rate as f32);
        let mut mixed = Vec::with_capacity(2 * WINDOW_FRAMES);
        mixed.resize(ratio.frames_before() as usize, [0.0; 2]);
        Self { ratio, resampler: Resampler::new(), mixed, position: 0, gain, gain_step }
    }

    /// Fills `out`, and calls `mix` for as many frames as that needs.
    pub(super) fn convert(&mut self, out: &mut [[f32; 2]], mut mix: impl FnMut(&mut [[f32; 2]])) {
        if self.ratio.step.0 == ONE {
            mix(out);
        } else {
            out.chunks_mut(self.ratio.longest_block()).for_each(|out| self.resample(out, &mut mix));
        }
        for frame in out {
            if self.gain >= 1.0 {
                break;
            }
            *frame = frame.map(|value| value * self.gain);
            self.gain += self.gain_step;
        }
    }

    fn resample(&mut self, out: &mut [[f32; 2]], mix: &mut impl FnMut(&mut [[f32; 2]])) {
        let end = self.position + out.len() as u64 * self.ratio.step.0;
        let (passed, had) = (end >> FRACTION_BITS, self.mixed.len());
        self.mixed.resize((self.ratio.frames_before() + passed + 1 + self.ratio.frames_after()) as usize, [0.0; 2]);
        mix(&mut self.mixed[had..]);
        let block = self.resampler.block(Channels::Stereo, self.position, self.ratio, out.len(), |window| {
            window.extend(self.mixed.iter().map(|frame| frame.map(|value| to_i16(value * FULL_SCALE))));
        });
        let [left, right] = block.render();
        for (frame, (left, right)) in out.iter_mut().zip(left.iter().zip(right)) {
            // Interpolation can overshoot the mixer's ceiling a little.
            *frame = [left, right].map(|value| (value / FULL_SCALE).clamp(-1.0, 1.0));
        }
        self.mixed.drain(..passed as usize);
        self.position = end % ONE;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_keeps_its_pitch_and_sides_at_any_rate_in_blocks_of_any_length() {
        let tone =
            |frame: usize, rate: u32| (std::f64::consts::TAU * 440.0 * frame as f64 / f64::from(rate)).sin() as f32;
        for (from, to) in [(48_000, 48_000), (48_000, 44_100), (44_100, 96_000), (192_000, 8000), (8000, 384_000)] {
            let (mut converter, mut frames) = (Converter::new(from, to, true), 0..);
            let mut out = vec![[9.0; 2]; to as usize / 10];
            for block in out.chunks_mut(333).flat_map(|block| block.chunks_mut(331)) {
                converter.convert(block, |mixed| mixed.fill_with(|| [tone(frames.next().unwrap(), from), 0.5]));
            }
            assert_eq!(out[0], [0.0; 2]);
            for (at, [left, right]) in out.into_iter().enumerate().skip(to as usize / 200 + 1) {
                assert!((left - tone(at, to)).abs() < 0.002 && (right - 0.5).abs() < 0.001, "{from} to {to}, at {at}");
            }
        }
    }
}
