//! What one line of a scene or a trace does: a call from the game, or something that only a replay needs.

use std::sync::Arc;

use ts_sound_bank::sounds::{Control, Sound, SoundId};

use crate::engine::{PlayId, PlayInfo, PlayParams};
use crate::manager::{Call, Change, Lookup};
use crate::samples::Repeat;

#[derive(Clone)]
pub(super) enum Action {
    /// A call that names no play. Those that do have their own variants, since a replay has other handles.
    Call(Call),
    Request(Request),
    Change(Label, Change),
    /// With the label that the emitter's play has from then on.
    ReleaseEmitter(u64, Option<PlayId>),
    /// Frees the voices that have ended, between two ticks.
    Reap,
    /// The length of a file of speech or music in the game, or `None` if it did not decode there.
    File(Arc<str>, Option<u32>),
    /// Makes a crowd of emitters spread its retries, as in a game. Traces from 0.1 lack this line, and so do not.
    SpreadRetries,
    /// Sets how many draws the manager's random generator has made.
    RngPosition(u64),
    /// Sets which sample a `SEQUENTIAL` sound plays next.
    SequenceIndex(SoundId, u32),
}

#[derive(Clone)]
pub(super) struct Request {
    pub(super) what: Requested,
    pub(super) params: PlayParams,
    /// What later lines call the play.
    pub(super) label: Option<PlayId>,
    /// The draw that the play takes. With it, an edit that changes earlier plays leaves this one's choices alone.
    pub(super) rng_position: Option<u64>,
}

#[derive(Clone)]
pub(super) enum Requested {
    Sound(SoundId),
    Emitter {
        key: u64,
        sound: SoundId,
        wait_ms: Option<u32>,
    },
    /// The length is for a replay that lacks the file.
    Stream {
        name: Arc<str>,
        lookup: Lookup,
        repeat: Repeat,
        length_ms: u32,
    },
    /// Stands in for audio that only the game had.
    Silence {
        name: Arc<str>,
        repeat: Repeat,
        length_ms: u32,
        priority: u8,
    },
}

/// How a line names a play.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Label {
    Play(PlayId),
    /// Whichever play the emitter has at the time, since a replay may restart it more or less often.
    Emitter(u64),
}

impl Label {
    pub(super) fn of(play: &PlayInfo) -> Self {
        play.emitter.map_or(Self::Play(play.play), Self::Emitter)
    }
}

pub(super) fn repeat_of(sound: &Sound) -> Repeat {
    if sound.control.contains(Control::LOOP) { Repeat::Forever } else { Repeat::Once }
}
