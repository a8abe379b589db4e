//! Tracks how far a voice has been written to its buffer, and the point from which it can be rewritten.

use super::BufferError;
use super::ring::{Motion, Ring};
use crate::engine::{Ending, VoiceProgress};
use crate::output::envelope::Release;
use crate::output::fades::Fades;
use crate::output::gain::{Gains, to_i16};
use crate::output::playhead::Playhead;
use crate::output::resampler::Resampler;

/// Scratch space for rendering frames before they are copied to a buffer. A locked buffer is write-only and must be
/// unlocked quickly.
pub(super) struct Scratch {
    resampler: Box<Resampler>,
    frames: Vec<[i16; 2]>,
    release_frames: u64,
}

impl Scratch {
    pub(super) fn new(frames: u32, rate: u32) -> Self {
        let frames = Vec::with_capacity(frames as usize);
        Self { resampler: Resampler::new(), frames, release_frames: Release::frames(rate) }
    }

    fn render(&mut self, playhead: &mut Playhead, most: usize, gains: Gains) -> &[[i16; 2]] {
        self.frames.clear();
        while let scale = playhead.fades().steady_gain()
            && let Some(block) = playhead.next_block(most - self.frames.len(), &mut self.resampler)
        {
            let gains = gains.map(|gain| gain * scale);
            let [left, right] = block.render();
            self.frames.extend(left.iter().zip(right).map(|(l, r)| [to_i16(l * gains[0]), to_i16(r * gains[1])]));
        }
        &self.frames
    }

    fn collect(&mut self, frames: impl Iterator<Item = [i16; 2]>) -> &[[i16; 2]] {
        self.frames.clear();
        self.frames.extend(frames);
        &self.frames
    }
}

pub(super) struct Track {
    /// The playhead at the write cursor. Changes apply here, and playback resumes from here after a buffer is lost.
    now: Playhead,
    now_at: u64,
    /// The playhead at the end of the written data.
    ahead: Playhead,
    ahead_at: u64,
    /// The ramp to silence after a stream's last written frame. It is heard only if no more frames arrive in time.
    release: Option<Release>,
    /// Silence has been written from `ahead_at` up to this position.
    silent_to: u64,
    /// The play cursor.
    played: u64,
    /// How many of the voice's frames are before the write cursor (`committed`) and before the play cursor (`heard`).
    committed: u64,
    heard: u64,
}

impl Track {
    pub(super) fn new(playhead: Playhead) -> Self {
        Self {
            now: playhead.clone(),
            now_at: 0,
            ahead: playhead,
            ahead_at: 0,
            release: None,
            silent_to: 0,
            played: 0,
            committed: 0,
            heard: 0,
        }
    }

    pub(super) fn progress(&self) -> VoiceProgress {
        self.now.progress(self.heard, self.committed - self.heard)
    }

    pub(super) fn is_unheard(&self) -> bool {
        self.heard == 0
    }

    pub(super) fn is_fading(&self) -> bool {
        self.now.is_fading()
    }

    /// Whether the play cursor has passed all that is written.
    pub(super) fn is_played_out(&self) -> bool {
        self.played >= self.audible_to()
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        let is_releasing = self.audible_to() > self.ahead_at && !self.is_played_out();
        self.now.ending().filter(|_| self.heard == self.committed && !is_releasing)
    }

    /// The frames from the last known play cursor to the voice's end. Returns `None` if the end is not written yet.
    pub(super) fn frames_to_end(&self) -> Option<u64> {
        self.ahead.ending().map(|_| self.audible_to().saturating_sub(self.played))
    }

    /// Follows the ring's cursors.
    pub(super) fn follow(&mut self, ring: &Ring) {
        let passed = ring.committed.min(self.ahead_at).saturating_sub(self.now_at);
        self.now.skip(passed);
        self.now_at += passed;
        self.now.release();
        self.committed += passed;
        self.played = ring.played;
        self.heard = self.heard.max(self.committed.saturating_sub(self.now_at.saturating_sub(ring.played)));
    }

    /// Applies `change` at the write cursor, and discards what was written after it.
    pub(super) fn rewrite(&mut self, change: impl FnOnce(&mut Playhead)) {
        change(&mut self.now);
        self.ahead.clone_from(&self.now);
        self.ahead_at = self.now_at;
        self.silent_to = self.now_at;
    }

    /// Makes a change that leaves the voice's frames as they are.
    pub(super) fn change_in_place(&mut self, change: impl Fn(&mut Playhead)) {
        change(&mut self.now);
        change(&mut self.ahead);
    }

    /// The fades at the write cursor.
    pub(super) fn fades(&self) -> &Fades {
        self.now.fades()
    }

    /// Detaches from the current ring. The voice will continue at the start of another ring.
    pub(super) fn leave_ring(&mut self) {
        self.now_at = 0;
        self.played = 0;
        self.heard = self.committed;
        self.release = None;
        self.rewrite(|_| {});
    }

    /// Refills the part of the ring that has been played. Writes silence where the voice has ended or has run out of
    /// data.
    pub(super) fn fill(&mut self, ring: &mut Ring, gains: Gains, scratch: &mut Scratch) -> Result<(), BufferError> {
        if self.now.look_ahead(ring.frames) {
            self.rewrite(|_| {});
        }
        self.write_voice(ring, gains, scratch)?;
        let mut from = self.ahead_at.max(ring.committed);
        if let Some(release) = self.release {
            // Write the full length of a ramp, to overwrite any earlier ramp in the same place.
            let to = (self.ahead_at + scratch.release_frames).min(ring.horizon()).max(from);
            ring.write(from, scratch.collect((from..to).map(|at| release.at(at - self.ahead_at).map(to_i16))))?;
            from = to;
        }
        let from = from.max(self.silent_to);
        self.silent_to = if self.motion(ring) == Motion::Once { ring.lap_end() } else { ring.horizon() }.max(from);
        ring.write(from, scratch.collect(std::iter::repeat_n([0; 2], (self.silent_to - from) as usize)))
    }

    /// A voice that ends before the ring wraps does not need looping. It then plays correctly however long the game
    /// stalls.
    pub(super) fn motion(&self, ring: &Ring) -> Motion {
        if self.ahead.ending().is_some() && self.fits_lap(ring) { Motion::Once } else { Motion::Looping }
    }

    pub(super) fn fits_lap(&self, ring: &Ring) -> bool {
        self.audible_to() <= ring.lap_end()
    }

    fn write_voice(&mut self, ring: &mut Ring, gains: Gains, scratch: &mut Scratch) -> Result<(), BufferError> {
        // If the write cursor has passed the end of the written data, the voice continues from the cursor.
        let is_overtaken = ring.committed > self.ahead_at;
        let from = if is_overtaken { ring.committed.max(self.audible_to()) } else { self.ahead_at };
        if is_overtaken {
            self.interrupt();
        }
        let frames = scratch.render(&mut self.ahead, ring.horizon().saturating_sub(from) as usize, gains);
        if frames.is_empty() && is_overtaken {
            return Ok(());
        }
        self.now_at += from - self.ahead_at;
        self.ahead_at = from + frames.len() as u64;
        if self.committed > 0 || self.ahead_at > self.now_at {
            self.release = self.ahead.release_ramp(gains);
        }
        ring.write(from, frames)
    }

    /// Makes a voice that has been heard ramp up after a gap. Nothing may be written beyond the write cursor yet.
    pub(super) fn interrupt(&mut self) {
        if self.committed > 0 {
            self.now.interrupt();
            self.ahead.interrupt();
        }
    }

    fn audible_to(&self) -> u64 {
        self.ahead_at + self.release.map_or(0, |release| release.frames_left())
    }
}
