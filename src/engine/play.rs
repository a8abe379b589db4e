use std::sync::Arc;

use ts_sound_bank::sounds::{Control, Sound, SoundId};

use super::allocator::{Claim, TiePolicy};
use super::commands::VoiceId;
use super::events::{PlayInfo, Reason};
use super::levels::Signal;
use super::loudness::Loudness;
use super::params::PlayParams;
use super::place::Spatial;
use super::plays::Serial;
use super::ramp::Ramp;
use super::registry::NameKey;
use super::resources::Resources;
use super::sequencer::{Plan, Sequencer};
use crate::samples::Audio;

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
    /// An emitter that starts again. It never interrupts or queues, or two emitters would take a voice from each other
    /// forever.
    EmitterRestart(u64),
    /// An emitter that starts again after an attempt that got no voice.
    EmitterRetry(u64),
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
    /// The definition that the play began with. Loading a new list does not change it.
    pub(super) sound: Arc<Sound>,
    /// `None` for a stream, a sink or a file image.
    pub(super) listing: Option<(SoundId, NameKey)>,
    /// A listed sound has none until its samples are chosen.
    pub(super) audio: Option<Audio>,
    pub(super) origin: Origin,
    /// The parameters, updated with the latest volume, pan and place.
    pub(super) params: PlayParams,
    /// The caller's volume at the last tick. It differs from that of `params` during a glide.
    pub(super) volume: Ramp,
    /// The fade-in that the next voice starts with. A fade may last longer than one cycle.
    pub(super) fade_in: Ramp,
    pub(super) spatial: Spatial,
    pub(super) sequencer: Sequencer,
    /// The position of the manager's random generator when the play was requested.
    pub(super) rng_position: u64,
    pub(super) phase: Phase,
    pub(super) paused: bool,
    /// The reason that is reported when its audio runs out.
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

    /// The rule for `Control=QUEUE`: a refused play keeps trying.
    pub(super) fn queues(&self) -> bool {
        self.obeys(Control::QUEUE)
    }

    pub(super) fn tie_policy(&self) -> TiePolicy {
        if self.obeys(Control::INTERRUPT) { TiePolicy::Interrupts } else { TiePolicy::Defers }
    }

    pub(super) fn silenced_by(&self) -> Option<Reason> {
        self.params.silenced_by(&self.sound, self.spatial)
    }

    pub(super) fn loads(&self, index: u8, resources: &mut impl Resources) -> bool {
        self.listing.is_none_or(|(id, _)| resources.loads(id, &self.sound, index))
    }

    pub(super) fn has_sample(&self, resources: &mut impl Resources) -> bool {
        self.sequencer.playable(&self.sound).any(|index| self.loads(index as u8, resources))
    }

    /// Holds on to audio that has been fetched for it.
    pub(super) fn keep(&mut self, audio: Option<Audio>) {
        if audio.is_some() {
            self.audio = audio;
        }
    }

    pub(super) fn next_plan(&mut self) -> Plan {
        self.sequencer.next_plan(&self.sound)
    }

    pub(super) fn claim(&self) -> Claim {
        Claim {
            serial: self.serial,
            group: self.params.group,
            priority: self.sound.priority,
            loudness: self.loudness(),
        }
    }

    pub(super) fn signal(&self) -> Signal {
        let level = self.sound.volume * self.sequencer.loudness_factor() * self.spatial.fade;
        Signal { group: self.params.group, level, pan: self.spatial.pan }
    }

    pub(super) fn info(&self) -> PlayInfo {
        PlayInfo {
            play: self.serial.handle(),
            sound: self.listing.map(|(id, _)| id),
            loudness: self.loudness().get() as f32,
            definition: Arc::clone(&self.sound),
            group: self.params.group,
            emitter: self.emitter(),
        }
    }

    pub(super) fn emitter(&self) -> Option<u64> {
        match self.origin {
            Origin::Game => None,
            Origin::Emitter(key) | Origin::EmitterRestart(key) | Origin::EmitterRetry(key) => Some(key),
        }
    }

    /// Whether this is an emitter's retry that has no voice yet. It is left out of the log and the counters.
    pub(super) fn is_retry(&self) -> bool {
        matches!(self.origin, Origin::EmitterRetry(_)) && !self.sequencer.has_begun()
    }

    fn loudness(&self) -> Loudness {
        Loudness::new(
            self.sound.volume * self.sequencer.loudness_factor() * f64::from(self.volume.now()) * self.spatial.fade,
        )
    }

    /// Whether the sound has `flag`, and this play is not an emitter's restart.
    fn obeys(&self, flag: Control) -> bool {
        self.sound.control.contains(flag) && matches!(self.origin, Origin::Game | Origin::Emitter(_))
    }
}
