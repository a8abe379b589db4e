//! A voice's own gain over time: its fades, and the short ramps that keep it from stopping or starting in mid-wave.

use super::fades::Fades;
use super::frames_in;
use crate::engine::{AfterFade, Ramps};

/// The shortest ramp that does not click.
const RAMP_MS: u32 = 5;

/// The length of a `Release`. It makes a stream longer, and this is the most that the library may add.
const RELEASE_MS: u32 = 3;

const NEVER: u64 = u64::MAX;

/// A voice's gain over time. Each frame's gain depends only on this state, so a clone produces the same gains, whatever
/// the block size.
#[derive(Clone, Copy)]
pub(super) struct Envelope {
    ramp_frames: u32,
    /// From 0 to `ramp_frames`. It rises by one each frame, but is never more than the frames to a hold.
    level: u32,
    /// The same for a hole. It is kept apart so that a hole does not change where a hold stops the voice.
    data_level: u32,
    /// The frames until a gap in the decoded data. During the gap, the voice advances silently.
    hole_in: u64,
    /// The frames until the voice is paused.
    hold_in: u64,
    /// The linear fade of a stop.
    fade: Option<Fade>,
    pub(super) fades: Fades,
}

#[derive(Clone, Copy)]
struct Fade {
    frames_left: u64,
    /// The gain is `slope * frames_left`.
    slope: f32,
}

impl Envelope {
    /// Starts at full gain, so that an attack stays sharp.
    #[inline]
    pub(super) fn new(ramps: Ramps, rate: u32) -> Self {
        let ramp_frames = frames_in(RAMP_MS, rate) as u32;
        Self {
            ramp_frames,
            level: ramp_frames,
            data_level: ramp_frames,
            fades: Fades::new(ramps, rate),
            hole_in: NEVER,
            hold_in: NEVER,
            fade: None,
        }
    }

    pub(super) fn ramp_frames(&self) -> u64 {
        self.ramp_frames.into()
    }

    pub(super) fn at(&self, frame: usize) -> f32 {
        // Convert from a signed integer. An unsigned conversion branches, and valgrind reports an error when that
        // branch is moved ahead of the `None` check.
        let fade = self.fade.map_or(1.0, |fade| fade.slope * (fade.frames_left - frame as u64).cast_signed() as f32);
        fade * self.fades.at(frame) * (self.level_at(frame as u64) as f32 / self.ramp_frames as f32)
    }

    /// Whether the gain is 1 for the next `frames`.
    pub(super) fn is_flat(&self, frames: u64) -> bool {
        self.fade.is_none()
            && self.fades.is_steady()
            && self.level_at(0) == self.ramp_frames
            && self.level_at(frames) == self.ramp_frames
    }

    /// The most frames that the next block may have. It is 0 once the voice has faded out, or stands still.
    #[inline]
    pub(super) fn frames_left(&self) -> u64 {
        let until_end = match self.fade {
            Some(fade) => fade.frames_left,
            None if self.fades.is_paused() => 0,
            None => NEVER,
        };
        until_end.min(self.hold_in).min(self.fades.frames_left().unwrap_or(NEVER))
    }

    /// Whether the voice is fading to its end.
    pub(super) fn is_ending(&self) -> bool {
        self.fade.is_some() || matches!(self.fades.fade_out_left(), Some((_, AfterFade::End)))
    }

    #[inline]
    pub(super) fn has_ended(&self) -> bool {
        self.fade_left() == Some(0) || self.fades.has_faded_out() == Some(AfterFade::End)
    }

    pub(super) fn fade_left(&self) -> Option<u64> {
        self.fade.map(|fade| fade.frames_left)
    }

    pub(super) fn advance(&mut self, frames: u64) {
        self.level = self.ramp_at(self.level, self.hold_in, frames);
        self.data_level = self.ramp_at(self.data_level, self.hole_in, frames);
        self.fades.advance(frames);
        for countdown in [&mut self.hole_in, &mut self.hold_in] {
            if *countdown != NEVER {
                *countdown = countdown.saturating_sub(frames);
            }
        }
        if let Some(fade) = &mut self.fade {
            fade.frames_left -= frames;
        }
    }

    /// Fades from the current gain to silence, unless a fade in progress finishes sooner.
    pub(super) fn fade(&mut self, frames: u64) {
        self.fades.cancel_decay();
        let gain = match self.fade {
            Some(fade) if fade.frames_left <= frames => return,
            Some(fade) => fade.slope * fade.frames_left as f32,
            None => 1.0,
        };
        self.fade = Some(Fade { frames_left: frames, slope: gain / frames.max(1) as f32 });
    }

    /// Ramps down and pauses, or resumes and ramps up.
    pub(super) fn hold(&mut self, held: bool) {
        self.hold_in = if held { self.hold_in.min(self.level.into()) } else { NEVER };
    }

    /// Sets the distance to the next gap in the decoded data. Returns whether it changed.
    pub(super) fn set_hole(&mut self, frames_away: Option<u64>) -> bool {
        let hole_in = frames_away.unwrap_or(NEVER);
        std::mem::replace(&mut self.hole_in, hole_in) != hole_in
    }

    /// Records that the voice has gone silent, so that it ramps up when it continues.
    pub(super) fn interrupt(&mut self) {
        self.level = 0;
        self.hold(self.hold_in != NEVER);
    }

    fn level_at(&self, frame: u64) -> u32 {
        self.ramp_at(self.level, self.hold_in, frame).min(self.ramp_at(self.data_level, self.hole_in, frame))
    }

    /// A ramp rises from `level` by one each frame, and falls in time to be 0 after `silent_in` frames.
    fn ramp_at(&self, level: u32, silent_in: u64, frame: u64) -> u32 {
        (u64::from(level) + frame).min(self.ramp_frames()).min(silent_in.saturating_sub(frame)) as u32
    }
}

/// Ramps from a stream's last frame down to silence after an underrun. There is no audio left to fade, and fading
/// earlier would cause a dip in a sink that is written just in time.
#[derive(Clone, Copy, Default)]
pub(super) struct Release {
    /// The decrease per frame, for the left and right channels.
    slope: [f32; 2],
    frames_left: u64,
}

impl Release {
    pub(super) fn frames(rate: u32) -> u64 {
        frames_in(RELEASE_MS, rate)
    }

    pub(super) fn new(from: [f32; 2], rate: u32) -> Self {
        let frames = Self::frames(rate);
        let frames_left = if from == [0.0; 2] { 0 } else { frames };
        Self { slope: from.map(|value| value / frames as f32), frames_left }
    }

    pub(super) fn frames_left(&self) -> u64 {
        self.frames_left
    }

    pub(super) fn at(&self, frame: u64) -> [f32; 2] {
        self.slope.map(|slope| slope * self.frames_left.saturating_sub(frame) as f32)
    }
}

impl Iterator for Release {
    type Item = [f32; 2];

    fn next(&mut self) -> Option<[f32; 2]> {
        let frame = self.at(0);
        self.frames_left = self.frames_left.checked_sub(1)?;
        Some(frame)
    }
}
