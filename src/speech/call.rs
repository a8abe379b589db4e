use std::sync::Arc;

/// What a game can ask of the speech queue.
#[derive(Clone)]
pub(crate) enum SpeechCall {
    Speak(Arc<str>, Urgency),
    Stop {
        fade_ms: u32,
    },
    Mute(bool),
    /// Changes the side, and stops speech. The caller mounts the side's archives.
    Side(SpeechSide),
    /// The music's level under speech, and how long it takes to get there and back.
    Duck(f32, u32),
    /// Switches EVA.INI's rules on or off, and stops speech.
    UseList(bool),
    /// This and the next are only for a trace that begins in mid-game.
    RestoreLine(Arc<str>, Stage),
    RestoreWaits {
        settle_ms: u32,
        gap_ms: u32,
        is_ducking: bool,
    },
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct SpeechSide {
    /// A position in the rules' `[Sides]`.
    pub(crate) index: usize,
    pub(crate) firestorm: bool,
}

/// How soon a line is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Urgency {
    /// It waits its turn.
    InTurn,
    /// It goes ahead of all but critical lines. With an EVA.INI it drops them all, and cuts the one that is speaking.
    AtOnce,
}

/// How far a line has got.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Waiting(Urgency),
    /// Carries the time left of the line's `Delay=`.
    Delayed(u32),
    Heard,
    /// The line has ended, and no tick has noticed yet.
    Over,
}
