//! Starting plays, and controlling them.

use std::fmt;
use std::sync::Arc;

use ts_sound_bank::sounds::{Control, Sound, SoundId};
use ts_sound_formats::error::Error;

use super::Manager;
use crate::engine::{Engine, Group, IsRevealed, Place, PlayId, PlayParams, Reason, Request, Room, clamp};
use crate::samples::{Audio, Repeat, SampleSet};
use crate::trace::{Call, Change};

/// What events call the plays that have no name.
pub(super) const IMAGE_NAME: &str = "(file image)";
pub(super) const SINK_NAME: &str = "(sink)";

/// Why a request gave no play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayError {
    /// The rules turned it away, which is normal in a battle. The event log has the figures.
    Refused(Reason),
    /// Something is wrong with the request, a file or the host.
    Failed(Error),
}

impl From<Error> for PlayError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl fmt::Display for PlayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(reason) => write!(f, "the play was refused: {reason}"),
            Self::Failed(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for PlayError {}

impl Manager {
    /// Requests a sound. A play that is queued or resting is a success. Samples that are not cached are read now.
    pub fn play(&mut self, sound: SoundId, params: PlayParams) -> Result<PlayId, PlayError> {
        let audio = Audio::Samples(self.kit(sound)?);
        self.request(Arc::clone(self.bank.sound(sound)?), Some(sound), audio, params)
    }

    /// Plays the image of an audio file once, with no `Limit`. It is decoded on every call.
    pub fn play_image(&mut self, file: &[u8], priority: u8, params: PlayParams) -> Result<PlayId, PlayError> {
        let kit = SampleSet::new([Some(Arc::new(self.decode_image(IMAGE_NAME, file)?.into()))]);
        self.request(unlisted(IMAGE_NAME, priority, Repeat::Once), None, Audio::Samples(Arc::new(kit)), params)
    }

    /// Ends a play without its decay, over `fade_ms` or else 5 ms. Its handle is gone at once. A stream has closed its
    /// file on return, so it fades for 4 seconds at most.
    pub fn stop(&mut self, play: PlayId, fade_ms: u32) -> bool {
        self.record_change(play, Change::Stop(fade_ms));
        self.control(|engine, _| engine.stop(play, fade_ms))
    }

    /// Stops every play of a group, and hurries any slower fade in it. Its emitters start again at the next view.
    pub fn stop_group(&mut self, group: Group, fade_ms: u32) {
        self.record(|_| Call::StopGroup(group, fade_ms));
        self.command(|engine, _| engine.stop_group(group, fade_ms));
    }

    /// Lets a loop complete its cycle and play its decay, or a sink play what it holds. Other plays are left alone.
    pub fn finish(&mut self, play: PlayId) -> bool {
        self.record_change(play, Change::Finish);
        self.close_sink(play);
        self.control(|engine, _| engine.finish(play))
    }

    /// Breaks off a loop's cycle and goes to its decay at once. Other plays are left alone.
    pub fn leave_loop(&mut self, play: PlayId) -> bool {
        self.notice_ended_voices();
        let in_decay = self.engine.voice_of(play).is_some_and(|voice| self.output.progress(voice).in_decay);
        if in_decay || matches!(self.sink(play), Ok(Some(_))) {
            return true;
        }
        self.record_change(play, Change::LeaveLoop);
        self.control(|engine, _| engine.leave_loop(play))
    }

    /// Changes the caller's volume of a play.
    pub fn set_volume(&mut self, play: PlayId, volume: f32) -> bool {
        let volume = clamp(volume, 0.0);
        self.record_change(play, Change::Volume(volume));
        self.control(|engine, _| engine.set_volume(play, volume))
    }

    /// Changes the pan of a play that has no place.
    pub fn set_pan(&mut self, play: PlayId, pan: f32) -> bool {
        let pan = clamp(pan, -1.0);
        self.record_change(play, Change::Pan(pan));
        self.control(|engine, _| engine.set_pan(play, pan))
    }

    /// Moves a play, or gives it a place. Out of range it stops for good.
    pub fn set_place(&mut self, play: PlayId, place: Place) -> bool {
        self.record_change(play, Change::Move(place));
        self.control(|engine, is_revealed| engine.set_place(play, place, is_revealed))
    }

    /// Freezes one play, which keeps its voice, or lets it go on.
    pub fn set_play_paused(&mut self, play: PlayId, paused: bool) -> bool {
        self.record_change(play, Change::Pause(paused));
        self.control(|engine, _| engine.set_play_paused(play, paused))
    }

    /// Silences and freezes everything, as when the game loses the focus, or lets it go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.record(|_| Call::Pause(paused));
        self.command(|engine, _| engine.set_paused(paused));
    }

    pub(super) fn control(&mut self, act: impl FnOnce(&mut Engine, IsRevealed) -> Option<()>) -> bool {
        self.command(|engine, config| act(engine, &mut config.is_revealed)).is_some()
    }

    pub(super) fn request(
        &mut self,
        sound: Arc<Sound>,
        id: Option<SoundId>,
        audio: Audio,
        params: PlayParams,
    ) -> Result<PlayId, PlayError> {
        self.notice_ended_voices();
        self.record_request(&sound, id.is_some(), &audio, params);
        self.admit(|engine, room, is_revealed| engine.request(Request { sound, id, audio, params, room }, is_revealed))
    }

    /// Lets the engine admit a play, knowing whether the output has room for it.
    pub(super) fn admit<T>(
        &mut self,
        request: impl FnOnce(&mut Engine, Room, IsRevealed) -> Result<T, Reason>,
    ) -> Result<T, PlayError> {
        let reserved = self.output.reserve();
        let room = if reserved.is_ok() { Room::Available } else { Room::NoBuffer };
        let answer = self.command(|engine, config| request(engine, room, &mut config.is_revealed));
        answer.map_err(|reason| match (reason, reserved) {
            (Reason::NoBuffer, Err(error)) => PlayError::Failed(error),
            _ => PlayError::Refused(reason),
        })
    }
}

/// The definition of a play that no INI lists.
pub(super) fn unlisted(name: &str, priority: u8, repeat: Repeat) -> Arc<Sound> {
    let mut sound = Sound::named(name);
    (sound.priority, sound.limit) = (priority, 0);
    sound.control.set(Control::LOOP, repeat == Repeat::Forever);
    Arc::new(sound)
}
