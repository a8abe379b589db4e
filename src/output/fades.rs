//! The fades of one voice. They move with the frames that are rendered, so they need no tick.
//!
//! The volume curve is too slow to apply to every frame. It is applied every 5 ms, and the gain is linear in between.

use super::frames_in;
use super::gain::amplitude;
use crate::engine::{AfterFade, Factor, Ramp, Ramps};

const SEGMENT_MS: u32 = 5;

/// Where the fades are and where they are going, in a form that can be passed between threads.
pub(super) type FadeWords = [u32; 16];

const AFTER_FADE_CODES: [Option<AfterFade>; 3] = [None, Some(AfterFade::End), Some(AfterFade::Decay)];

#[derive(Clone, Copy)]
pub(super) struct Fades {
    /// The ramps as they were at the start of the current segment.
    ramps: Ramps,
    /// Set while the voice fades out.
    after_fade: Option<AfterFade>,
    /// The part of the caller's volume that the host's buffer applies, and that is left out of the data.
    host_volume: f32,
    /// `None` while the gain is steady.
    segment: Option<Segment>,
    /// Caches the gain while it is steady, because the volume curve is slow.
    cached_gain: Option<f32>,
    rate: u32,
    /// The time within a second. Segments differ by a frame, so that their lengths add up exactly.
    clock_ms: u16,
    /// While this is false, a change needs no smoothing.
    is_heard: bool,
}

#[derive(Clone, Copy)]
struct Segment {
    end_gain: f32,
    /// How much lower the gain is at each frame.
    slope: f32,
    frames_left: u32,
}

impl Fades {
    #[inline]
    pub(super) fn new(ramps: Ramps, rate: u32) -> Self {
        let mut fades = Self {
            ramps,
            after_fade: None,
            host_volume: 1.0,
            segment: None,
            cached_gain: None,
            rate,
            clock_ms: 0,
            is_heard: false,
        };
        if ramps.iter().any(|ramp| ramp.is_moving()) {
            fades.begin_segment(fades.gain());
        }
        fades
    }

    pub(super) fn is_steady(&self) -> bool {
        self.segment.is_none()
    }

    /// The gain while it is steady, and otherwise 1. The caller applies it, which is faster than a gain for each frame.
    #[inline]
    pub(super) fn steady_gain(&self) -> f32 {
        if self.is_steady() { self.cached_gain.unwrap_or_else(|| self.gain()) } else { 1.0 }
    }

    /// The gain `frame` frames from now while it is changing, and otherwise 1.
    pub(super) fn at(&self, frame: usize) -> f32 {
        self.segment.map_or(1.0, |it| it.end_gain + it.slope * (it.frames_left as i32 - frame as i32) as f32)
    }

    /// How many frames can be rendered before [`advance`](Self::advance) must be called, if there is a limit.
    pub(super) fn frames_left(&self) -> Option<u64> {
        match self.segment {
            Some(segment) => Some(segment.frames_left.into()),
            None => self.has_faded_out().map(|_| 0),
        }
    }

    /// Whether the voice has faded to a pause.
    pub(super) fn is_paused(&self) -> bool {
        self.is_steady() && self.after_fade.is_none() && self.ramp(Factor::Pause).is_silent()
    }

    /// What is to happen, once a fade-out is complete.
    pub(super) fn has_faded_out(&self) -> Option<AfterFade> {
        self.after_fade.filter(|_| self.is_steady() && self.ramp(Factor::Fade).is_silent())
    }

    /// The time left of a fade-out, and what follows it.
    pub(super) fn fade_out_left(&self) -> Option<(u32, AfterFade)> {
        self.after_fade.map(|after| (self.ramp(Factor::Fade).ms_left(), after))
    }

    #[inline]
    pub(super) fn advance(&mut self, frames: u64) {
        self.is_heard = true;
        let Some(segment) = &mut self.segment else {
            self.cached_gain = Some(self.steady_gain());
            return;
        };
        segment.frames_left -= frames as u32;
        if segment.frames_left == 0 {
            let gain = segment.end_gain;
            self.advance_ramps();
            self.clock_ms = (self.clock_ms + SEGMENT_MS as u16) % 1000;
            self.begin_segment(gain);
        }
    }

    /// Notes that the voice is silent, so that the next change takes effect at once.
    pub(super) fn interrupt(&mut self) {
        self.is_heard = false;
    }

    pub(super) fn glide(&mut self, factor: Factor, level: f32, ms: u32) {
        self.set_ramp(factor, self.ramp(factor).to(level, ms));
    }

    pub(super) fn set_ramp(&mut self, factor: Factor, ramp: Ramp) {
        self.change(|fades| {
            // Raising the host's volume would make a burst of the data that is past changing, unless that is silent.
            fades.host_volume = if fades.host_volume() == 0.0 && matches!(factor, Factor::Volume) {
                ramp.target()
            } else {
                fades.host_volume()
            };
            fades.ramps[factor as usize] = ramp;
        });
    }

    pub(super) fn fade_out(&mut self, ms: u32, after: AfterFade) {
        let ramp = self.ramp(Factor::Fade);
        let is_sooner = self.after_fade.is_some() && ramp.ms_left() <= ms;
        self.change(|fades| {
            fades.after_fade = Some(after);
            fades.ramps[Factor::Fade as usize] = if is_sooner { ramp } else { ramp.to(0.0, ms) };
        });
    }

    /// Makes any fade-out end the voice, instead of leading to its decay.
    pub(super) fn cancel_decay(&mut self) {
        self.after_fade = self.after_fade.and(Some(AfterFade::End));
    }

    /// Returns to full level after a fade-out.
    pub(super) fn restart(&mut self) {
        self.interrupt();
        self.after_fade = None;
        self.set_ramp(Factor::Fade, Ramp::default());
    }

    /// The volume that the host's buffer must apply. Data cannot go above full scale, so the host's volume follows a
    /// glide that rises above it.
    pub(super) fn host_volume(&self) -> f32 {
        self.host_volume.max(self.ramp(Factor::Volume).now())
    }

    /// Leaves as much of the caller's volume to the host's buffer as a glide under way allows.
    pub(super) fn give_volume_to_host(&mut self, ramp: Ramp) {
        self.change(|fades| {
            fades.ramps[Factor::Volume as usize] = ramp;
            fades.host_volume = ramp.now().max(ramp.target());
        });
    }

    /// Whether the data is the same at any volume but 0.
    pub(super) fn is_volume_at_host(&self) -> bool {
        !self.ramp(Factor::Volume).is_moving() && self.volume_in_data() == 1.0
    }

    pub(super) fn ramp(&self, factor: Factor) -> Ramp {
        self.ramps[factor as usize]
    }

    pub(super) fn to_words(self) -> FadeWords {
        let mut words = FadeWords::default();
        let [ramp_words @ .., after_fade] = &mut words;
        for (words, ramp) in ramp_words.as_chunks_mut().0.iter_mut().zip(self.ramps) {
            *words = [ramp.now().to_bits(), ramp.target().to_bits(), ramp.ms_left()];
        }
        *after_fade = AFTER_FADE_CODES.iter().position(|&code| code == self.after_fade).unwrap_or_default() as u32;
        words
    }

    pub(super) fn set_words(&mut self, [ramp_words @ .., after_fade]: FadeWords) {
        // The sender's copy may have reached the decay first. This copy must still get there.
        let is_behind = self.after_fade == Some(AfterFade::Decay) && AFTER_FADE_CODES[after_fade as usize].is_none();
        let own_fade = self.ramp(Factor::Fade);
        self.change(|fades| {
            for (ramp, &[now, target, ms]) in fades.ramps.iter_mut().zip(ramp_words.as_chunks().0) {
                *ramp = Ramp::at(f32::from_bits(now)).to(f32::from_bits(target), ms);
            }
            if is_behind {
                fades.ramps[Factor::Fade as usize] = own_fade;
            } else {
                fades.after_fade = AFTER_FADE_CODES[after_fade as usize];
            }
        });
    }

    /// A segment under way is left to finish, so the gain never jumps.
    fn change(&mut self, change: impl FnOnce(&mut Self)) {
        let gain_before = self.gain();
        change(self);
        if !self.is_heard {
            self.begin_segment(self.gain());
        } else if self.is_steady() {
            self.begin_segment(gain_before);
        }
    }

    fn begin_segment(&mut self, gain: f32) {
        self.segment = None;
        self.cached_gain = None;
        if gain == 0.0 && (self.is_paused() || self.has_faded_out().is_some()) {
            return;
        }
        let mut at_end = *self;
        let is_moving = at_end.advance_ramps();
        let end_gain = at_end.gain();
        if is_moving || end_gain != gain {
            let start_ms = u32::from(self.clock_ms);
            let frames = (frames_in(start_ms + SEGMENT_MS, self.rate) - frames_in(start_ms, self.rate)) as u32;
            self.segment = Some(Segment { end_gain, slope: (gain - end_gain) / frames as f32, frames_left: frames });
        }
    }

    /// Returns whether any ramp was moving.
    fn advance_ramps(&mut self) -> bool {
        self.ramps.iter_mut().fold(false, |is_moving, ramp| ramp.advance(SEGMENT_MS) | is_moving)
    }

    #[inline]
    fn gain(&self) -> f32 {
        let [_, others @ ..] = self.ramps;
        amplitude(others.iter().fold(self.volume_in_data(), |level, ramp| level * ramp.now()))
    }

    fn volume_in_data(&self) -> f32 {
        let volume = self.ramp(Factor::Volume).now();
        if volume == 0.0 { 0.0 } else { volume / self.host_volume() }
    }
}
