//! Keeps one voice's buffer as the engine wants it, through losses and failures.

use super::pool::Pool;
use super::ring::{Motion, Ring};
use super::track::{Scratch, Track};
use super::{Buffer, BufferError};
use crate::engine::{Ending, Gain, Progress};
use crate::output::gain::pan_gains;
use crate::output::playhead::Playhead;

enum BufferState {
    Empty,
    Lost(Box<dyn Buffer>),
    Ready(Ring),
}

pub(super) struct Voice {
    track: Track,
    state: BufferState,
    pub(super) gain: Gain,
    pub(super) held: bool,
    /// A failure that has not been reported.
    pub(super) failure: Option<String>,
}

impl Voice {
    pub(super) fn new(playhead: Playhead, gain: Gain, held: bool) -> Self {
        Self { track: Track::new(playhead), state: BufferState::Empty, gain, held, failure: None }
    }

    pub(super) fn progress(&self) -> Progress {
        self.track.progress()
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        self.track.ending()
    }

    pub(super) fn observe(&mut self) {
        if self.ending().is_none() {
            self.with_ring(|ring, track| ring.observe().map(|()| track.follow(ring)));
        }
    }

    pub(super) fn rewrite(&mut self, change: impl FnOnce(&mut Playhead)) {
        self.observe();
        self.track.rewrite(change);
    }

    /// A voice that is not being heard is cut, with no fade.
    pub(super) fn fade(&mut self, frames: u64, pool: &mut Pool) {
        self.observe();
        let is_silent = self.track.is_unheard() || !matches!(self.state, BufferState::Ready(_));
        if is_silent {
            self.give_back(pool);
        }
        self.track.rewrite(|playhead| playhead.fade(if is_silent { 0 } else { frames }));
    }

    pub(super) fn give_back(&mut self, pool: &mut Pool) {
        self.track.leave_ring();
        if let BufferState::Ready(ring) = std::mem::replace(&mut self.state, BufferState::Empty) {
            pool.give_back(ring.buffer);
        }
    }

    /// Gets a buffer if need be, fills it, and sets it going.
    pub(super) fn serve(&mut self, pool: &mut Pool, scratch: &mut Scratch) {
        // A loss may only show once the buffer is used, and should not cost a tick of silence.
        for _ in 0..2 {
            self.observe();
            if self.ending().is_some() {
                return;
            }
            self.find_buffer(pool);
            let gains = pan_gains(if pool.can_pan() { 0.0 } else { self.gain.pan });
            self.with_ring(|ring, track| track.fill(ring, gains, scratch));
            self.apply_gain(pool);
            let held = self.held;
            self.with_ring(|ring, track| ring.set_motion(if held { Motion::Stopped } else { track.motion(ring) }));
            if !matches!(self.state, BufferState::Lost(_)) {
                return;
            }
        }
    }

    pub(super) fn apply_gain(&mut self, pool: &Pool) {
        let gain = self.gain;
        self.with_ring(|ring, _| {
            ring.set_volume(gain.volume_db())?;
            if pool.can_pan() { ring.set_pan(gain.pan_db()) } else { Ok(()) }
        });
    }

    fn find_buffer(&mut self, pool: &mut Pool) {
        let buffer = match std::mem::replace(&mut self.state, BufferState::Empty) {
            ready @ BufferState::Ready(_) => return self.state = ready,
            BufferState::Empty if !pool.has_device() => return,
            BufferState::Empty => pool.take(),
            BufferState::Lost(mut buffer) => match buffer.restore().and_then(|()| buffer.stop()) {
                Ok(()) => Ok(buffer),
                Err(BufferError::Lost) => return self.state = BufferState::Lost(buffer),
                Err(BufferError::Failed(_)) => {
                    drop(buffer);
                    pool.take()
                }
            },
        };
        match buffer {
            Ok(buffer) => self.state = BufferState::Ready(Ring::new(buffer, pool.format.frames)),
            Err(error) => self.failure = Some(error.to_string()),
        }
        self.with_ring(|ring, _| ring.buffer.rewind());
    }

    /// A lost buffer is kept to be restored. One that fails otherwise is released, and another is tried next time.
    fn with_ring(&mut self, act: impl FnOnce(&mut Ring, &mut Track) -> Result<(), BufferError>) {
        let BufferState::Ready(ring) = &mut self.state else { return };
        let Err(error) = act(ring, &mut self.track) else { return };
        self.track.leave_ring();
        match (std::mem::replace(&mut self.state, BufferState::Empty), error) {
            (BufferState::Ready(ring), BufferError::Lost) => self.state = BufferState::Lost(ring.buffer),
            (_, error) => self.failure = Some(error.to_string()),
        }
    }
}
