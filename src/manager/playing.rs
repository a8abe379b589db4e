//! Starting plays, and controlling them.

use std::fmt;

use ts_sound_bank::sounds::SoundId;
use ts_sound_formats::error::Error;

use super::Manager;
use super::call::{Call, Change, Playable, Reply};
use super::samples::IMAGE_NAME;
use crate::engine::{Group, Place, PlayId, PlayParams, PlayState, Reason, clamp};
use crate::music::{MusicCall, StopFade};
use crate::samples::Repeat;
use crate::speech::SpeechCall;

/// Why a request did not produce a play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayError {
    /// The rules refused it, which is normal in a battle. The event log has the details.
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
    /// Requests a sound. The call also succeeds if the play is queued or resting. Samples are decoded only when the
    /// play wins a voice: by the worker if there is one, and otherwise immediately.
    #[inline]
    pub fn play(&mut self, sound: SoundId, params: PlayParams) -> Result<PlayId, PlayError> {
        self.request(Playable::Sound(sound), params)
    }

    /// Plays an audio file from memory once, with no `Limit=`. In-memory files are cached by content, so playing one
    /// again skips decoding.
    pub fn play_image(&mut self, file: &[u8], priority: u8, params: PlayParams) -> Result<PlayId, PlayError> {
        let samples = self.image(file)?;
        self.request(Playable::Decoded { name: IMAGE_NAME.into(), samples, repeat: Repeat::Once, priority }, params)
    }

    /// Stops a play without its decay. It fades over `fade_ms`, or over 5 ms if that is 0, and its handle is gone at once.
    ///
    /// Stopping it again with a shorter time shortens the fade. With 0, a stream has closed its file on return.
    pub fn stop(&mut self, play: PlayId, fade_ms: u32) -> bool {
        match self.state(play) {
            PlayState::Gone => {
                self.engine.fades_longer_than(play, fade_ms) && self.change(play, Change::FadeOut(fade_ms))
            }
            _ => self.change(play, Change::Stop(fade_ms)),
        }
    }

    /// Stops every play of a group, and shortens any longer fade in it. Stopping the music also stops the playlist, and
    /// stopping speech also drops the lines that wait. The group's emitters start again at the next view.
    pub fn stop_group(&mut self, group: Group, fade_ms: u32) {
        if group == Group::Music {
            self.tell(Call::Music(MusicCall::Stop(StopFade::Ms(fade_ms))));
        } else if group == Group::Speech && !self.speech.is_idle() {
            self.tell(Call::Speech(SpeechCall::Stop { fade_ms }));
        }
        self.tell(Call::StopGroup(group, fade_ms));
    }

    /// Lets a loop complete its cycle and play its decay, or lets a sink play its buffered audio. Has no effect on
    /// other plays.
    pub fn finish(&mut self, play: PlayId) -> bool {
        self.change(play, Change::Finish)
    }

    /// Leaves a loop's current cycle, and goes to its decay at once. Other plays are not changed.
    pub fn leave_loop(&mut self, play: PlayId) -> bool {
        self.change(play, Change::LeaveLoop)
    }

    /// Fades a play over 250 ms, and then plays its decay at full level, as OpenTS's `End` does. If it has no decay
    /// left to play, its handle is gone at once.
    pub fn end(&mut self, play: PlayId) -> bool {
        self.change(play, Change::End)
    }

    /// Changes the caller's volume of a play.
    pub fn set_volume(&mut self, play: PlayId, volume: f32) -> bool {
        self.glide_volume(play, volume, 0)
    }

    /// Moves the caller's volume of a play in a straight line over `ms`.
    pub fn glide_volume(&mut self, play: PlayId, volume: f32, ms: u32) -> bool {
        self.change(play, Change::Volume(clamp(volume, 0.0), ms))
    }

    /// Changes the pan of a play that has no place.
    pub fn set_pan(&mut self, play: PlayId, pan: f32) -> bool {
        self.change(play, Change::Pan(clamp(pan, -1.0)))
    }

    /// Moves a play, or gives it a place. A play that moves out of range stops, and does not start again.
    pub fn set_place(&mut self, play: PlayId, place: Place) -> bool {
        self.change(play, Change::Move(place))
    }

    /// Pauses or resumes one play. A paused play keeps its voice.
    pub fn set_play_paused(&mut self, play: PlayId, paused: bool) -> bool {
        self.fade_play_paused(play, paused, 0)
    }

    /// Fades a play out over `ms` and then pauses it, or resumes it and fades it in.
    pub fn fade_play_paused(&mut self, play: PlayId, paused: bool, ms: u32) -> bool {
        self.change(play, Change::Pause(paused, ms))
    }

    /// Pauses or resumes all audio, for example when the game loses focus.
    pub fn set_paused(&mut self, paused: bool) {
        self.tell(Call::Pause(paused));
    }

    /// Silences and freezes one group, or resumes it. Plays that are requested in it meanwhile are heard on resume.
    ///
    /// A paused group does not compete for voices with the others. So a menu's clicks in [`Group::System`] are heard
    /// while the effects wait.
    pub fn set_group_paused(&mut self, group: Group, paused: bool) {
        self.tell(Call::PauseGroup(group, paused));
    }

    pub(super) fn change(&mut self, play: PlayId, change: Change) -> bool {
        self.tell(Call::Change(play, change))
    }

    #[inline(always)]
    pub(super) fn request(&mut self, playable: Playable, params: PlayParams) -> Result<PlayId, PlayError> {
        Ok(play_of(self.call(Call::Request(playable, params))?)?.expect("only an emitter is added with no handle"))
    }

    /// Makes a call that the rules may refuse, and that gives no handle.
    pub(super) fn ask_for(&mut self, call: Call) -> Result<(), PlayError> {
        play_of(self.call(call)?).map(drop)
    }
}

#[inline(always)]
fn play_of(reply: Reply) -> Result<Option<PlayId>, PlayError> {
    match reply {
        Reply::Admitted(play) => Ok(Some(play)),
        Reply::Refused(reason) => Err(PlayError::Refused(reason)),
        Reply::NoBuffer(error) => Err(PlayError::Failed(error)),
        _ => Ok(None),
    }
}
