//! The commands that the engine sends to an output, and what the output reports back.

use super::Group;
use super::ramp::Ramp;
use super::sequencer::Plan;
use crate::samples::Audio;

/// Identifies a voice from its `Start` command to its `Cut`. The numbers are small, and are reused.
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
        ramps: Ramps,
        held: bool,
    },
    Gain(Gain),
    /// Sets the caller's volume at once.
    Volume(f32),
    /// Moves a factor from wherever the output has it to this level, over this many milliseconds.
    Glide(Factor, f32, u32),
    /// Replaces a factor, including its current level.
    SetRamp(Factor, Ramp),
    /// Lowers [`Factor::Fade`] to 0 over this many milliseconds, unless it will get there sooner.
    FadeOut(u32, AfterFade),
    /// Freezes the voice in silence, or resumes it.
    Hold(bool),
    /// Makes the current cycle the last one.
    Finish,
    /// Makes the voice loop endlessly, unless it has already ended.
    Loop,
    /// Ends the voice with a linear fade over this many milliseconds, or at once if it has not been heard.
    Stop(u32),
    /// Silences the voice and frees it. Every voice gets this command, even one that has ended.
    Cut,
}

/// A part of a voice's level that can fade. The output runs these fades, so that they continue without ticks.
#[derive(Clone, Copy)]
pub(crate) enum Factor {
    /// The caller's volume.
    Volume,
    Duck,
    Master,
    /// A fade in or out.
    Fade,
    /// The fade around a pause. The voice stands still while this is 0.
    Pause,
}

/// One ramp for each [`Factor`], in that order.
pub(crate) type Ramps = [Ramp; 5];

/// What a voice does when it has faded out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AfterFade {
    End,
    /// It plays its decay at full level.
    Decay,
}

/// The part of a voice's level and pan that does not fade.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gain {
    /// `Volume=` times its shift, the distance fade and the group's slider, before the game's volume curve.
    pub(crate) level: f32,
    pub(crate) pan: f32,
}

/// How a voice came to its last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Complete,
    BeforeRest,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct VoiceProgress {
    /// The frames that the output has played.
    pub(crate) heard: u64,
    /// The time until the voice ends, or `None` if it loops endlessly.
    pub(crate) left_ms: Option<u64>,
    pub(crate) in_decay: bool,
    /// How far the voice's duck and master fades have got, if the output runs them.
    pub(crate) duck_and_master: Option<[Ramp; 2]>,
}
