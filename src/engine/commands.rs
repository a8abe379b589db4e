//! What the engine and an output say to each other.

use super::Group;
use super::sequencer::Plan;
use crate::samples::Audio;

/// A voice, from its `Start` to its `Cut`. Numbers are small and are used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VoiceId(pub(super) u16);

impl VoiceId {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..u16::MAX).map(Self)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

pub(crate) enum VoiceCommand {
    Start {
        audio: Audio,
        plan: Plan,
        group: Group,
        gain: Gain,
        held: bool,
    },
    Gain(Gain),
    /// Freezes the voice in silence, or lets it go on.
    Hold(bool),
    /// Makes the cycle under way the last.
    Finish,
    /// Has the voice go on without end, unless it has ended.
    Loop,
    /// Ends the voice over this many milliseconds, or at once if it has not been heard.
    Fade(u32),
    /// Silences the voice and forgets it. Every voice gets one, also after it has ended.
    Cut,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gain {
    /// Loudness times the group's levels, before the game's volume curve.
    pub(crate) level: f32,
    pub(crate) pan: f32,
}

/// How a voice came to its last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Complete,
    BeforeRest,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    /// The frames that the output has played.
    pub(crate) heard: u64,
    /// Nothing for a voice that loops without end.
    pub(crate) left_ms: Option<u64>,
    pub(crate) in_decay: bool,
}
