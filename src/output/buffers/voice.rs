//! Keeps one voice's buffer filled and playing, and recovers when the buffer is lost or fails.

use super::pool::Pool;
use super::ring::{Motion, Ring};
use super::track::{Scratch, Track};
use super::{Buffer, BufferError};
use crate::engine::{Ending, Factor, Gain, Ramp, VoiceProgress};
use crate::output::fades::Fades;
use crate::output::gain::pan_gains;
use crate::output::playhead::Playhead;

enum BufferState {
    Empty,
    Lost(Box<dyn Buffer>),
    Ready(Ring),
}

/// How a voice is paused.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hold {
    /// The voice has not been heard yet, and its buffer is stopped.
    Frozen,
    /// The buffer keeps playing while the voice ramps down, unless the ramp would wrap around the buffer's end.
    /// Wrapping needs a looping buffer, which only stops at a refill.
    RampUnlessWrapping,
    /// The buffer keeps playing while the voice ramps down.
    Ramp,
}

/// What a change did to the audio that is already written.
#[derive(PartialEq)]
pub(super) enum Data {
    Unchanged,
    Outdated,
}

pub(super) struct BufferVoice {
    track: Track,
    state: BufferState,
    pub(super) gain: Gain,
    hold: Option<Hold>,
    /// The caller has set its volume to 0, which the host applies at once.
    is_muted: bool,
    /// A failure that has not been reported.
    pub(super) failure: Option<String>,
}

impl BufferVoice {
    pub(super) fn new(mut playhead: Playhead, gain: Gain, held: bool) -> Self {
        let volume = playhead.fades().ramp(Factor::Volume);
        playhead.fades_mut().give_volume_to_host(volume);
        let (track, hold) = (Track::new(playhead), held.then_some(Hold::Frozen));
        Self { track, state: BufferState::Empty, gain, hold, is_muted: volume.is_silent(), failure: None }
    }

    pub(super) fn progress(&self) -> VoiceProgress {
        self.track.progress()
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        self.track.ending()
    }

    /// The frames that a playing voice had left when it was last observed. Returns `None` if its end is not written
    /// yet.
    pub(super) fn frames_to_end(&self) -> Option<u64> {
        self.playing_ring().and_then(|_| self.track.frames_to_end())
    }

    pub(super) fn playing_ring(&self) -> Option<&Ring> {
        let BufferState::Ready(ring) = &self.state else { return None };
        Some(ring).filter(|ring| ring.motion != Motion::Stopped && self.ending().is_none())
    }

    /// Sets or clears the ring's mark.
    pub(super) fn mark(&mut self, marked: bool) {
        if let BufferState::Ready(ring) = &mut self.state {
            ring.mark = marked.then_some(ring.played);
        }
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

    /// Hosts set volumes every frame, so this leaves the data alone when it can.
    pub(super) fn set_volume(&mut self, volume: f32) -> Data {
        let give_to_host = |playhead: &mut Playhead| playhead.fades_mut().give_volume_to_host(Ramp::at(volume));
        let was_muted = std::mem::replace(&mut self.is_muted, volume == 0.0);
        if self.is_muted && was_muted {
            return Data::Unchanged;
        } else if self.is_muted {
            // The data is silenced too, so that a later glide can rise from silence in it.
            self.rewrite(|playhead| playhead.fades_mut().set_ramp(Factor::Volume, Ramp::at(0.0)));
        } else if self.track.fades().is_volume_at_host() {
            self.track.change_in_place(give_to_host);
            return Data::Unchanged;
        } else {
            self.rewrite(give_to_host);
        }
        Data::Outdated
    }

    pub(super) fn change_fades(&mut self, change: impl FnOnce(&mut Fades)) {
        self.rewrite(|playhead| change(playhead.fades_mut()));
        self.is_muted &= self.track.fades().ramp(Factor::Volume).is_silent();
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

    /// A voice that has not been heard needs no ramp, so its attack stays sharp.
    pub(super) fn hold(&mut self, hold: Hold) {
        self.observe();
        self.hold = Some(if self.track.is_unheard() { Hold::Frozen } else { hold });
        if self.hold != Some(Hold::Frozen) {
            self.track.rewrite(|playhead| playhead.hold(true));
        }
    }

    pub(super) fn resume(&mut self, pool: &mut Pool) {
        if self.hold.take().is_some_and(|hold| hold != Hold::Frozen) {
            self.observe();
            if self.playing_ring().is_none() || self.track.is_played_out() {
                self.give_back(pool);
                self.track.interrupt();
            }
            self.track.rewrite(|playhead| playhead.hold(false));
        }
    }

    /// Returns whether the voice is pausing or fading out. Any other voice is only cut because it has ended or the
    /// output has stalled, so it needs no ramp.
    pub(super) fn needs_ramp(&self) -> bool {
        self.playing_ring().is_some() && (self.hold.is_some() || self.track.is_fading())
    }

    pub(super) fn give_back(&mut self, pool: &mut Pool) {
        self.track.leave_ring();
        if let BufferState::Ready(ring) = std::mem::replace(&mut self.state, BufferState::Empty) {
            pool.give_back(ring.buffer);
        }
    }

    /// Acquires a buffer if needed, fills it, and starts it.
    pub(super) fn update(&mut self, pool: &mut Pool, scratch: &mut Scratch) {
        // Try twice: a lost buffer may only be detected when it is used, and that should not cause a tick of silence.
        for _ in 0..2 {
            self.observe();
            if self.ending().is_some() {
                return;
            }
            self.find_buffer(pool);
            let gains = pan_gains(if pool.can_pan() { 0.0 } else { self.gain.pan });
            self.with_ring(|ring, track| track.fill(ring, gains, scratch));
            self.apply_gain(pool);
            let hold = self.hold;
            self.with_ring(|ring, track| ring.set_motion(motion(hold, ring, track)));
            if !matches!(self.state, BufferState::Lost(_)) {
                return;
            }
        }
    }

    pub(super) fn apply_gain(&mut self, pool: &Pool) {
        let volume = if self.is_muted { 0.0 } else { self.track.fades().host_volume() };
        let gain = Gain { level: self.gain.level * volume, ..self.gain };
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

    /// Runs `act` on the ring. A lost buffer is kept so that it can be restored. After any other error, the buffer is
    /// released and a new one is tried next time.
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

fn motion(hold: Option<Hold>, ring: &Ring, track: &Track) -> Motion {
    match hold {
        None => track.motion(ring),
        Some(Hold::Frozen) => Motion::Stopped,
        Some(_) if ring.motion == Motion::Stopped || track.is_played_out() => Motion::Stopped,
        Some(_) if track.fits_lap(ring) => Motion::Once,
        Some(Hold::RampUnlessWrapping) => Motion::Stopped,
        Some(Hold::Ramp) => Motion::Looping,
    }
}
