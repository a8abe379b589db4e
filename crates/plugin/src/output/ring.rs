//! Where in the looping buffer to write next, and how much.
//!
//! A device's cursor moves in steps, of 10 ms on most devices and 200 ms on some. Waiting for each step would need a
//! lead longer than the step. So the clock predicts the cursor between steps, and the lead only covers surprises.
//!
//! Positions here keep counting up across laps of the buffer.

use std::ops::Range;

use super::lead::Lead;
use super::{Frames, frames_in};

/// The length of the buffer.
pub const FRAMES: Frames = frames_in(2000);

/// The prediction runs at most this far past a cursor that stands still.
const LONGEST_STEP: Frames = frames_in(500);

/// Some drivers' cursors jitter. A step back up to this size is not mistaken for almost a whole lap.
const JITTER: Frames = frames_in(50);

/// Offsets in the buffer.
#[derive(Clone, Copy)]
pub struct Cursors {
    /// Everything before this has been played.
    pub play: Frames,
    /// The first frame that may be written.
    pub write: Frames,
}

/// The work for one poll.
pub struct Update {
    /// To be filled with silence, so that a thread that is held up leaves a gap and not an echo.
    pub played: Range<Frames>,
    /// To be filled with the next frames of the mix.
    pub mix: Range<Frames>,
    /// The device has run past the end of the previous mix.
    pub is_underrun: bool,
}

pub struct Ring {
    play: Frames,
    /// The end of the mix that has been written.
    end: Frames,
    /// Where the write cursor was predicted to be at the last poll.
    predicted: Frames,
    phase: Phase,
    lead: Lead,
}

impl Ring {
    pub fn new(now: Frames, cursors: Cursors, lead: Lead) -> Self {
        let write = cursors.play + distance(cursors.play, cursors.write);
        Self { play: cursors.play, end: write, predicted: write, phase: Phase::new(now, write), lead }
    }

    pub fn lead(&self) -> Frames {
        self.lead.frames()
    }

    pub fn advance(&mut self, now: Frames, cursors: Cursors) -> Update {
        let play = self.play + distance(self.play, cursors.play);
        let write = play + distance(play, cursors.write);
        let played = self.play..play;
        self.play = play;

        self.lead.update(now, write - self.predicted);
        self.predicted = self.phase.predict(now, write).min(write + LONGEST_STEP);

        let is_underrun = write > self.end;
        let start = self.end.max(write);
        self.end = (self.predicted + self.lead()).min(play + FRAMES).max(start);
        Update { played, mix: start..self.end, is_underrun }
    }
}

/// How far forward an offset in the buffer is from a position.
fn distance(position: Frames, offset: Frames) -> Frames {
    let forward = (offset - position).rem_euclid(FRAMES);
    if forward > FRAMES - JITTER { 0 } else { forward }
}

/// The most that the cursor has recently been ahead of the clock, which it is just after a step.
///
/// Old readings expire, because the two clocks drift apart and a device can stall.
struct Phase {
    current: Frames,
    previous: Frames,
    period_start: Frames,
}

impl Phase {
    fn new(now: Frames, cursor: Frames) -> Self {
        Self { current: cursor - now, previous: cursor - now, period_start: now }
    }

    fn predict(&mut self, now: Frames, cursor: Frames) -> Frames {
        if now - self.period_start >= LONGEST_STEP {
            self.previous = self.current;
            self.current = Frames::MIN;
            self.period_start = now;
        }
        self.current = self.current.max(cursor - now);
        now + self.current.max(self.previous)
    }
}
