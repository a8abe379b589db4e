//! Every call from the game that changes what is heard.

use std::sync::Arc;

use ts_sound_bank::sounds::SoundId;
use ts_sound_formats::error::Error;

use crate::engine::{Fader, Falloff, Group, Place, PlayId, PlayParams, Reason, View};
use crate::music::MusicCall;
use crate::samples::{Repeat, SampleSet, SinkFormat};
use crate::sides::Sides;
use crate::speech::SpeechCall;

/// One call from the game, as data that a trace can record and replay. A bare `u32` is a fade time in milliseconds.
#[derive(Clone)]
pub(crate) enum Call {
    Request(Playable, PlayParams),
    Change(PlayId, Change),
    StopGroup(Group, u32),
    Pause(bool),
    PauseGroup(Group, bool),
    Level(Fader, f32, u32),
    Channels(Option<usize>),
    View(View),
    PanWidth(f32),
    Falloff(Falloff),
    RemoveEmitter(u64),
    ReleaseEmitter(u64),
    MoveEmitter(u64, Place),
    SuspendEmitter(u64, bool),
    ClearEmitters,
    Speech(SpeechCall),
    Music(MusicCall),
    Sides(Sides),
    /// Carries the host's clock.
    Tick(u32),
}

/// What a request asks to play.
#[derive(Clone)]
pub(crate) enum Playable {
    Sound(SoundId),
    /// With `wait_ms`, the emitter is being restored: it starts at the first view after that time, without its attack.
    Emitter {
        key: u64,
        sound: SoundId,
        wait_ms: Option<u32>,
    },
    Stream {
        name: Arc<str>,
        lookup: Lookup,
        repeat: Repeat,
    },
    /// Audio that is already decoded, and that no INI lists.
    Decoded {
        name: Arc<str>,
        samples: SampleSet,
        repeat: Repeat,
        priority: u8,
    },
    Sink(SinkFormat),
}

/// How a stream's name is resolved to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lookup {
    /// The name has no extension. Each audio extension is tried, as for a sample.
    Sample,
    /// The name is the whole file name, such as `AOI.VAR`.
    Exact,
}

/// What can be done to a play. A bare `u32` is a fade time in milliseconds.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Stop(u32),
    /// Like `Stop`, but it follows the volume curve, and it also shortens the fade of a play that is already stopped.
    FadeOut(u32),
    Finish,
    Loop,
    LeaveLoop,
    End,
    Volume(f32, u32),
    Pan(f32),
    Move(Place),
    Pause(bool, u32),
}

/// The result of a call that did not fail.
pub(crate) enum Reply {
    Done,
    /// The play or the emitter no longer exists.
    Stale,
    /// The play is in its decay or is a sink, so this change was made instead, or none.
    Became(Option<Change>),
    Admitted(PlayId),
    Refused(Reason),
    NoBuffer(Error),
}
