//! A voice laid out along a ring: how far it is written, and the point from which it can be written again.

use super::BufferError;
use super::ring::{Motion, Ring};
use crate::engine::{Ending, Progress};
use crate::output::gain::{Gains, to_i16};
use crate::output::playhead::Playhead;
use crate::output::resampler::Resampler;

/// Where frames are made before they are copied, since a locked buffer is write-only and must not be held long.
pub(super) struct Scratch {
    resampler: Box<Resampler>,
    frames: Vec<[i16; 2]>,
}

impl Scratch {
    pub(super) fn new(frames: u32) -> Self {
        Self { resampler: Resampler::new(), frames: Vec::with_capacity(frames as usize) }
    }

    fn render(&mut self, playhead: &mut Playhead, most: usize, gains: Gains) -> &[[i16; 2]] {
        self.frames.clear();
        while let Some(block) = playhead.render(most - self.frames.len(), &mut self.resampler) {
            let [left, right] = block.sides();
            self.frames.extend(left.iter().zip(right).map(|(l, r)| [to_i16(l * gains[0]), to_i16(r * gains[1])]));
        }
        &self.frames
    }

    fn silence(&mut self, count: usize) -> &[[i16; 2]] {
        self.frames.clear();
        self.frames.resize(count, [0; 2]);
        &self.frames
    }
}

pub(super) struct Track {
    /// The voice at the write cursor, which is "now": changes apply here, and a lost buffer goes on from here.
    now: Playhead,
    now_at: u64,
    /// The voice at the end of what is written.
    ahead: Playhead,
    ahead_at: u64,
    /// Silence is written from the end of the voice's frames up to here.
    silent_to: u64,
    /// The voice's own frames that are before the write cursor, and those that are before the play cursor.
    committed: u64,
    heard: u64,
}

impl Track {
    pub(super) fn new(playhead: Playhead) -> Self {
        Self { ahead: playhead.clone(), now: playhead, now_at: 0, ahead_at: 0, silent_to: 0, committed: 0, heard: 0 }
    }

    pub(super) fn progress(&self) -> Progress {
        self.now.progress(self.heard, self.committed - self.heard)
    }

    pub(super) fn is_unheard(&self) -> bool {
        self.heard == 0
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        self.now.ending().filter(|_| self.heard == self.committed)
    }

    /// Follows the ring's cursors.
    pub(super) fn follow(&mut self, ring: &Ring) {
        let passed = ring.committed.min(self.ahead_at).saturating_sub(self.now_at);
        self.now.skip(passed);
        self.now_at += passed;
        self.now.release();
        self.committed += passed;
        self.heard = self.heard.max(self.committed.saturating_sub(self.now_at.saturating_sub(ring.played)));
    }

    /// Changes the voice from now on, and gives up what was written beyond.
    pub(super) fn rewrite(&mut self, change: impl FnOnce(&mut Playhead)) {
        change(&mut self.now);
        self.ahead.clone_from(&self.now);
        (self.ahead_at, self.silent_to) = (self.now_at, self.now_at);
    }

    /// Gives up a ring. The voice will go on at the start of another.
    pub(super) fn leave_ring(&mut self) {
        (self.now_at, self.heard) = (0, self.committed);
        self.rewrite(|_| {});
    }

    /// Fills all of the ring that has been played: with the voice, and with silence where it has ended or is dry.
    pub(super) fn fill(&mut self, ring: &mut Ring, gains: Gains, scratch: &mut Scratch) -> Result<(), BufferError> {
        let horizon = ring.horizon();
        let from = self.ahead_at.max(ring.committed);
        let frames = scratch.render(&mut self.ahead, horizon.saturating_sub(from) as usize, gains);
        if !frames.is_empty() {
            // If the write cursor has overtaken the voice, the voice goes on from there.
            self.now_at += from - self.ahead_at;
            self.ahead_at = from + frames.len() as u64;
            ring.write(from, frames)?;
        }
        let from = self.silent_to.max(self.ahead_at).max(ring.committed);
        self.silent_to = if self.motion(ring) == Motion::Once { ring.lap_end() } else { horizon }.max(from);
        ring.write(from, scratch.silence((self.silent_to - from) as usize))
    }

    /// A voice that ends before the ring wraps needs no looping, and is then right however long the game stalls.
    pub(super) fn motion(&self, ring: &Ring) -> Motion {
        if self.ahead.ending().is_some() && self.ahead_at <= ring.lap_end() { Motion::Once } else { Motion::Looping }
    }
}
