//! The audio thread's state for one voice.

use super::cell::VoiceParams;
use crate::engine::{Ending, Gain, Group};
use crate::output::envelope::Release;
use crate::output::fades::FadeWords;
use crate::output::frames_in;
use crate::output::kernels::Ramp;
use crate::output::playhead::Playhead;
use crate::output::resampler::Resampler;

pub(super) const GLIDE_MS: u32 = 50;

pub(super) struct Voice {
    playhead: Playhead,
    pub(super) group: Group,
    /// The value that `gains` was computed from. The volume curve needs a `powf`, which is done here to keep it off the
    /// game thread.
    gain: Option<Gain>,
    gains: [Ramp; 2],
    release: Release,
    heard: u64,
    /// Whether the voice was cut and has reached silence.
    gone: bool,
}

impl Voice {
    pub(super) fn new(playhead: Playhead, group: Group) -> Self {
        Self {
            playhead,
            group,
            gain: None,
            gains: Default::default(),
            release: Release::default(),
            heard: 0,
            gone: false,
        }
    }

    pub(super) fn heard(&self) -> u64 {
        self.heard
    }

    pub(super) fn set_fades(&mut self, words: FadeWords) {
        self.playhead.fades_mut().set_words(words);
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        let ending = if self.gone { Some(Ending::Complete) } else { self.playhead.ending() };
        ending.filter(|_| self.release.frames_left() == 0)
    }

    /// Mixes the voice's next frames into the bus.
    #[inline]
    pub(super) fn render(
        &mut self,
        params: VoiceParams,
        rate: u32,
        [left, right]: [&mut [f32]; 2],
        resampler: &mut Resampler,
    ) {
        self.follow(params, rate);
        let stopping = params.held || params.cut;
        if stopping && self.heard == 0 {
            self.gone = params.cut;
            return;
        }
        self.playhead.hold(stopping);
        let mut done = 0;
        if self.release.frames_left() == 0 {
            done = self.add_wave([left, right], resampler);
            if self.heard > 0 && (done < left.len() || self.playhead.ending().is_some()) {
                self.run_dry();
            }
        }
        for ((left, right), frame) in left[done..].iter_mut().zip(&mut right[done..]).zip(&mut self.release) {
            (*left, *right) = (*left + frame[0], *right + frame[1]);
        }
        self.gone = params.cut && (done < left.len() || self.playhead.is_stopped());
    }

    fn follow(&mut self, params: VoiceParams, rate: u32) {
        // A voice that has not been heard needs no glide and no fade, so its attack stays sharp.
        let frames = |ms| if self.heard == 0 { 0 } else { frames_in(ms, rate) };
        match params.loops {
            Some(true) => self.playhead.loop_endlessly(),
            Some(false) => self.playhead.finish(),
            None => {}
        }
        if let Some(ms) = params.fade_ms {
            self.playhead.fade(frames(ms));
        }
        if self.gain.replace(params.gain) != Some(params.gain) {
            let frames_left = frames(GLIDE_MS) as i32;
            for (gain, target) in self.gains.iter_mut().zip(params.gain.gains()) {
                *gain = Ramp { target, slope: (target - gain.at(0)) / frames_left.max(1) as f32, frames_left };
            }
        }
    }

    /// Returns the number of frames that were added.
    #[inline]
    fn add_wave(&mut self, [left, right]: [&mut [f32]; 2], resampler: &mut Resampler) -> usize {
        self.playhead.look_ahead(left.len() as u64);
        let mut done = 0;
        while done < left.len()
            && let scale = self.playhead.fades().steady_gain()
            && let Some(block) = self.playhead.next_block(left.len() - done, resampler)
        {
            let gains = self.gains.map(|gain| Ramp { target: gain.target * scale, slope: gain.slope * scale, ..gain });
            let frames = block.len();
            block.add_to([&mut left[done..], &mut right[done..]], gains);
            done += frames;
            for gain in &mut self.gains {
                gain.frames_left = (gain.frames_left - frames as i32).max(0);
            }
        }
        self.heard += done as u64;
        self.playhead.release();
        done
    }

    fn run_dry(&mut self) {
        if let Some(release) = self.playhead.release_ramp(self.gains.map(|gain| gain.at(0))) {
            self.release = release;
            self.playhead.interrupt();
        }
    }
}
