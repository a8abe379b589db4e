use std::sync::Arc;

use ts_sound_bank::sounds::{Control, Sound, SoundId};

use super::allocator::{Claim, TiePolicy};
use super::loudness::Loudness;
use super::place::Spatial;
use super::plays::Serial;
use super::registry::NameKey;
use super::sequencer::Sequencer;
use super::voices::Signal;
use super::{Group, Party, Place, Reason, VoiceId};
use crate::samples::Audio;

/// How a sound is to be played. The default is full volume, in the centre, as an effect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct PlayParams {
    pub(crate) volume: f32,
    pub(crate) pan: f32,
    pub(crate) group: Group,
    pub(crate) place: Option<Place>,
    pub(crate) skips_attack: bool,
}

impl Default for PlayParams {
    fn default() -> Self {
        Self { volume: 1.0, pan: 0.0, group: Group::Effects, place: None, skips_attack: false }
    }
}

impl PlayParams {
    /// The caller's volume, held to 0..1.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume: clamp(volume, 0.0), ..self }
    }

    /// From -1 (left) to 1 (right). A placed play ignores it.
    pub fn pan(self, pan: f32) -> Self {
        Self { pan: clamp(pan, -1.0), ..self }
    }

    /// The slider that the play obeys.
    pub fn group(self, group: Group) -> Self {
        Self { group, ..self }
    }

    /// Puts the play on the map, where the view decides its fade and pan.
    pub fn place(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Starts with the body.
    pub fn skip_attack(self) -> Self {
        Self { skips_attack: true, ..self }
    }
}

/// Holds a volume or a pan to `least`..1. NaN counts as 0.
pub(crate) fn clamp(value: f32, least: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(least, 1.0) }
}

/// What a play is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayState {
    /// It is over, for good.
    Gone,
    /// It has a voice.
    Playing,
    /// It waits out a `Delay`, before its first cycle or between two.
    Resting,
    /// It waits for a voice.
    Queued,
}

/// Who asked for a play.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Game,
    Emitter(u64),
    /// Ignores `INTERRUPT` and `QUEUE`, or emitters would stop each other for ever.
    EmitterRestart(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Queued {
        waited_ms: u32,
    },
    /// A cycle has ended, and the rest that follows counts from the next tick.
    AboutToRest {
        ms: u32,
    },
    Resting {
        left_ms: u32,
    },
    Playing(VoiceId),
}

/// One request for a sound, for as long as it lives.
pub(super) struct Play {
    pub(super) serial: Serial,
    /// The definition that it began with, whatever has been loaded since.
    pub(super) sound: Arc<Sound>,
    /// Nothing for a stream, a sink or a file image.
    pub(super) listing: Option<(SoundId, NameKey)>,
    pub(super) audio: Audio,
    pub(super) origin: Origin,
    pub(super) group: Group,
    pub(super) volume: f32,
    pub(super) place: Option<Place>,
    pub(super) spatial: Spatial,
    pub(super) sequencer: Sequencer,
    /// Which of the manager's draws it took.
    pub(super) luck: u64,
    pub(super) phase: Phase,
    pub(super) paused: bool,
    /// Why it will have ended, when its audio runs out.
    pub(super) natural_end: Reason,
}

impl Play {
    pub(super) fn name_key(&self) -> Option<NameKey> {
        self.listing.map(|(_, key)| key)
    }

    pub(super) fn voice(&self) -> Option<VoiceId> {
        match self.phase {
            Phase::Playing(voice) => Some(voice),
            _ => None,
        }
    }

    pub(super) fn state(&self) -> PlayState {
        match self.phase {
            Phase::Queued { .. } => PlayState::Queued,
            Phase::AboutToRest { .. } | Phase::Resting { .. } => PlayState::Resting,
            Phase::Playing(_) => PlayState::Playing,
        }
    }

    pub(super) fn loops(&self) -> bool {
        self.sound.control.contains(Control::LOOP)
    }

    pub(super) fn queues(&self) -> bool {
        self.insists(Control::QUEUE)
    }

    pub(super) fn tie_policy(&self) -> TiePolicy {
        if self.insists(Control::INTERRUPT) { TiePolicy::Interrupts } else { TiePolicy::Defers }
    }

    pub(super) fn is_inaudible(&self) -> bool {
        self.sound.volume == 0.0 || self.volume == 0.0 || self.spatial.fade == 0.0
    }

    pub(super) fn claim(&self) -> Claim {
        Claim { serial: self.serial, priority: self.sound.priority, loudness: self.loudness() }
    }

    pub(super) fn signal(&self) -> Signal {
        Signal { group: self.group, loudness: self.loudness(), pan: self.spatial.pan }
    }

    pub(super) fn party(&self) -> Party {
        Party {
            play: self.serial.handle(),
            sound: self.listing.map(|(id, _)| id),
            loudness: self.loudness().get() as f32,
            definition: Arc::clone(&self.sound),
            group: self.group,
            emitter: self.emitter(),
        }
    }

    pub(super) fn emitter(&self) -> Option<u64> {
        match self.origin {
            Origin::Game => None,
            Origin::Emitter(key) | Origin::EmitterRestart(key) => Some(key),
        }
    }

    fn loudness(&self) -> Loudness {
        Loudness::new(self.sound.volume * self.sequencer.loudness_factor() * f64::from(self.volume) * self.spatial.fade)
    }

    fn insists(&self, flag: Control) -> bool {
        self.sound.control.contains(flag) && !matches!(self.origin, Origin::EmitterRestart(_))
    }
}
