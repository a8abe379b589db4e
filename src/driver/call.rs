//! Everything that a game can ask which changes what is heard.

use std::sync::Arc;

use ts_sound_bank::sounds::SoundId;
use ts_sound_formats::error::Error;

use crate::engine::{Fader, Group, Party, Place, PlayId, PlayParams, Reason, View};
use crate::music::MusicCall;
use crate::samples::{Repeat, SampleSet, SinkFormat};
use crate::sides::Sides;
use crate::speech::SpeechCall;

/// The only way to reach the engine, so a trace that holds the calls holds the whole game.
#[derive(Clone)]
pub(crate) enum Call {
    Request(Request),
    Change(Label, Change),
    StopGroup(Group, u32),
    Pause(bool),
    Level(Fader, f32, u32),
    Channels(Option<usize>),
    View(View),
    RemoveEmitter(u64),
    MoveEmitter(u64, Place),
    SuspendEmitter(u64, bool),
    ClearEmitters,
    Speech(SpeechCall),
    Music(MusicCall),
    Sides(Sides),
    /// Tells a replay the length of a file of speech or music in the game, or that it did not decode there.
    File(Arc<str>, Option<u32>),
    /// With the host's clock.
    Tick(u32),
    /// Finds the voices that have ended, outside a tick.
    Look,
    /// A new table has been loaded.
    Load,
    /// Sets how many draws the manager's generator has made.
    Luck(u64),
    /// Sets a sound's place in its `SEQUENTIAL` body.
    Turn(SoundId, u32),
}

#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) source: Source,
    pub(crate) params: PlayParams,
    /// What a scene calls the play.
    pub(crate) label: Option<PlayId>,
    /// The draw that it takes, so that more or fewer emitter restarts before it do not change its luck.
    pub(crate) luck: Option<u64>,
}

#[derive(Clone)]
pub(crate) enum Source {
    Sound(SoundId),
    /// One with a wait is not new: it starts at the first view after that, without its attack.
    Emitter {
        key: u64,
        sound: SoundId,
        wait_ms: Option<u32>,
    },
    /// A trace notes the length, for a replay that lacks the file.
    Stream {
        name: Arc<str>,
        lookup: Lookup,
        repeat: Repeat,
        length_ms: u32,
    },
    Image {
        samples: Arc<SampleSet>,
        priority: u8,
    },
    Sink(SinkFormat),
    /// Stands in for audio that only the game had.
    Silence {
        name: Arc<str>,
        repeat: Repeat,
        length_ms: u32,
        priority: u8,
    },
}

/// How a stream's name leads to its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lookup {
    /// As a sample's does: each audio extension is tried.
    Sample,
    /// It is the whole name of the file, such as `AOI.VAR`.
    Exact,
}

/// What names a play.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    Play(PlayId),
    /// Whichever play the emitter has at the time, since a replay may restart it more or less often.
    Emitter(u64),
}

/// What can be done to a play. Numbers are milliseconds.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Stop(u32),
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

/// What came of a call that was not an error.
pub(crate) enum Reply {
    Done,
    /// The play or the emitter is gone.
    Stale,
    /// The change that was made in its place, if any, because the play was in its decay or is a sink.
    Became(Option<Change>),
    Admitted(PlayId),
    Refused(Reason),
    NoBuffer(Error),
}

impl Call {
    pub(crate) fn request(source: Source, params: PlayParams) -> Self {
        Self::Request(Request { source, params, label: None, luck: None })
    }
}

impl Label {
    pub(crate) fn of(play: &Party) -> Self {
        play.emitter.map_or(Self::Play(play.play), Self::Emitter)
    }
}
