//! EVA's queue.

use ts_sound_bank::speech::Line;
use ts_sound_formats::error::Result;

use super::Manager;
use super::call::Call;
use super::playing::PlayError;
use crate::engine::clamp;
use crate::speech::{Speaking, SpeechCall, SpeechSide, Urgency};
use crate::streams::Streams;

/// One line is heard at a time, in the speech group. The rules are OpenTS's, or Vinifera's once there is an EVA.INI.
impl Manager {
    /// Asks for a line: the name of a file without its extension or, if there is an EVA.INI, of one of its lines. The first
    /// line after a game is mounted mounts the speech archives of the side that was set, or else of the first.
    pub fn speak(&mut self, line: &str, urgency: Urgency) -> Result<(), PlayError> {
        self.mount_side_if_needed();
        self.ask_for(Call::Speech(SpeechCall::Speak(line.into(), urgency)))
    }

    /// Drops the lines that wait, and cuts the one that is heard. Its file is closed on return.
    pub fn stop_speech(&mut self) {
        self.tell(Call::Speech(SpeechCall::Stop { fade_ms: 0 }));
    }

    /// Whether a line is heard or waits. It turns false in time whatever becomes of the files or the output.
    pub fn is_speaking(&self) -> bool {
        self.speech.is_speaking(|play| self.is_live(play))
    }

    /// The line that is heard, or is in its `Delay`.
    pub fn speaking(&self) -> Option<Speaking<'_>> {
        self.speech.speaking(|play| self.is_live(play))
    }

    /// Refuses new requests for EVA's own files, whose names begin with `00-` or `01-`.
    pub fn set_speech_muted(&mut self, muted: bool) {
        self.tell(Call::Speech(SpeechCall::Mute(muted)));
    }

    /// Whether EVA is muted, which a saved game should store.
    pub fn is_speech_muted(&self) -> bool {
        self.speech.is_muted()
    }

    /// Stops speech, and puts the archives with the speech and the music of `side` in place of the last side's, behind
    /// all other sources.
    /// `side` is a position in the rules' `[Sides]`, from 0. `firestorm` is whether Firestorm is being played.
    pub fn set_speech_side(&mut self, side: usize, firestorm: bool) {
        self.tell(Call::Speech(SpeechCall::Side(SpeechSide { index: side, firestorm })));
        self.mount_side();
    }

    /// A side's archives are mounted when speech or music is first needed, so that they come behind the host's own.
    pub(super) fn mount_side_if_needed(&mut self) {
        if self.lacks_side_archives {
            self.mount_side();
        }
    }

    fn mount_side(&mut self) {
        let SpeechSide { index, firestorm } = self.speech.side();
        self.lacks_side_archives = false;
        let mut sources = self.sources().clone();
        let change = sources.mount_speech(index, firestorm);
        self.log_diagnostics(&change.warnings);
        self.replace_sources(sources, &change.removed, &change.added);
    }

    /// Has the queue [duck](Self::set_duck) the music to `level` while it speaks, over `fade_ms` each way. 1 turns that off.
    pub fn set_speech_ducking(&mut self, level: f32, fade_ms: u32) {
        self.tell(Call::Speech(SpeechCall::Duck(clamp(level, 0.0), fade_ms)));
    }

    /// The lines of EVA.INI, in the order of their ids.
    pub fn lines(&self) -> &[Line] {
        self.speech.lines.lines()
    }

    /// The id of the line called `name`, in any letter case.
    pub fn find_line(&self, name: &str) -> Option<usize> {
        self.speech.lines.find(name)
    }
}
