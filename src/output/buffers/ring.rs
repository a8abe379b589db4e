//! One host buffer, addressed by a frame count that keeps rising as the buffer loops.

use super::{Buffer, BufferError, BufferStatus};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    Stopped,
    /// Playing to the end of the buffer, where it stops by itself.
    Once,
    Looping,
}

pub(super) struct Ring {
    pub(super) buffer: Box<dyn Buffer>,
    pub(super) frames: u64,
    /// The play cursor.
    pub(super) played: u64,
    /// The write cursor: nothing before it can be changed.
    pub(super) committed: u64,
    pub(super) motion: Motion,
    /// An earlier position of the play cursor. Only set if the buffer has played continuously since then.
    pub(super) mark: Option<u64>,
    volume: Option<i32>,
    pan: Option<i32>,
}

impl Ring {
    /// `buffer` must be stopped and rewound.
    pub(super) fn new(buffer: Box<dyn Buffer>, frames: u32) -> Self {
        let frames = frames.into();
        Self { buffer, frames, played: 0, committed: 0, motion: Motion::Stopped, mark: None, volume: None, pan: None }
    }

    /// Writing beyond this would overwrite what has not been played.
    pub(super) fn horizon(&self) -> u64 {
        self.played + self.frames
    }

    /// Where the play cursor next wraps.
    pub(super) fn lap_end(&self) -> u64 {
        (self.played / self.frames + 1) * self.frames
    }

    /// Reads the cursors. A whole lap of the buffer cannot be detected, so after a stall of that length the voice
    /// continues where it was.
    pub(super) fn observe(&mut self) -> Result<(), BufferError> {
        match (self.buffer.status()?, self.motion) {
            (BufferStatus::Stopped, Motion::Once) => {
                self.played = self.lap_end();
                self.motion = Motion::Stopped;
                self.mark = None;
                self.committed = self.committed.max(self.played);
                return Ok(());
            }
            // The host stopped the buffer, most likely by restoring it without telling us.
            (BufferStatus::Stopped, Motion::Looping) => return Err(BufferError::Lost),
            _ => {}
        }
        let cursors = self.buffer.cursors()?;
        let (play, write) = (u64::from(cursors.play), u64::from(cursors.write));
        if play.max(write) > self.frames {
            let cause = format!("cursors at frames {play} and {write} lie outside a buffer of {}", self.frames);
            return Err(BufferError::Failed(cause));
        }
        let ahead = |to: u64, from: u64| (to + self.frames - from % self.frames) % self.frames;
        let moved = ahead(play, self.played);
        let lead = if self.motion == Motion::Stopped { 0 } else { ahead(write, play).min(self.frames / 2) };
        // Some drivers' cursors jitter. Do not mistake a small step back for almost a whole lap forward.
        if moved < self.frames - self.frames / 50 {
            self.played += moved;
            self.committed = self.committed.max(self.played + lead);
        }
        Ok(())
    }

    pub(super) fn write(&mut self, at: u64, frames: &[[i16; 2]]) -> Result<(), BufferError> {
        if frames.is_empty() { Ok(()) } else { self.buffer.write((at % self.frames) as u32, frames) }
    }

    pub(super) fn set_motion(&mut self, motion: Motion) -> Result<(), BufferError> {
        match motion {
            _ if motion == self.motion => return Ok(()),
            Motion::Stopped => self.buffer.stop()?,
            Motion::Once | Motion::Looping => self.buffer.play(motion == Motion::Looping)?,
        }
        self.motion = motion;
        self.mark = None;
        Ok(())
    }

    pub(super) fn set_volume(&mut self, volume: i32) -> Result<(), BufferError> {
        if self.volume.replace(volume) == Some(volume) { Ok(()) } else { self.buffer.set_volume(volume) }
    }

    pub(super) fn set_pan(&mut self, pan: i32) -> Result<(), BufferError> {
        if self.pan.replace(pan) == Some(pan) { Ok(()) } else { self.buffer.set_pan(pan) }
    }
}
