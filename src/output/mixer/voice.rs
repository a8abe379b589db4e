//! A voice as the audio thread has it.

use super::cell::VoiceParams;
use crate::engine::Ending;
use crate::output::frames_in;
use crate::output::kernels::Ramp;
use crate::output::playhead::Playhead;
use crate::output::resampler::Resampler;

const GLIDE_MS: u32 = 50;

pub(super) struct Voice {
    playhead: Playhead,
    gains: [Ramp; 2],
    heard: u64,
}

impl Voice {
    pub(super) fn new(playhead: Playhead) -> Self {
        Self { playhead, gains: Default::default(), heard: 0 }
    }

    pub(super) fn heard(&self) -> u64 {
        self.heard
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        self.playhead.ending()
    }

    pub(super) fn follow(&mut self, params: VoiceParams, rate: u32) {
        // What nobody has heard needs no glide and no fade, and its attack stays sharp.
        let frames = |ms| if self.heard == 0 { 0 } else { frames_in(ms, rate) };
        if params.finishing {
            self.playhead.finish();
        }
        if let Some(ms) = params.fade_ms {
            self.playhead.fade(frames(ms));
        }
        if self.gains.map(|gain| gain.target) != params.gains {
            let frames_left = frames(GLIDE_MS) as i32;
            for (gain, target) in self.gains.iter_mut().zip(params.gains) {
                *gain = Ramp { target, slope: (target - gain.at(0)) / frames_left.max(1) as f32, frames_left };
            }
        }
    }

    pub(super) fn add_to(&mut self, [left, right]: [&mut [f32]; 2], resampler: &mut Resampler) {
        let kernel = resampler.kernel;
        let mut done = 0;
        while let Some(block) = self.playhead.render(left.len() - done, resampler) {
            kernel.add(block.sides(), self.gains, [&mut left[done..], &mut right[done..]]);
            done += block.len();
            for gain in &mut self.gains {
                gain.frames_left = (gain.frames_left - block.len() as i32).max(0);
            }
        }
        self.heard += done as u64;
        self.playhead.release();
    }
}
