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
    /// Requests a speech line. `line` is a file name without its extension or, if there is an EVA.INI, the name of one
    /// of its lines.
    ///
    /// The first request after a game is mounted also mounts the speech archives of the current side, or of the first
    /// side if none was set.
    pub fn speak(&mut self, line: &str, urgency: Urgency) -> Result<(), PlayError> {
        self.mount_side_if_needed();
        self.ask_for(Call::Speech(SpeechCall::Speak(line.into(), urgency)))
    }

    /// Clears the queue and stops the current line at once. The line's file is closed before this returns.
    pub fn stop_speech(&mut self) {
        self.tell(Call::Speech(SpeechCall::Stop { fade_ms: 0 }));
    }

    /// Returns whether a line is playing or queued. It always becomes false eventually, even if the files or the output
    /// fail.
    pub fn is_speaking(&self) -> bool {
        self.speech.is_speaking(|play| self.is_live(play))
    }

    /// The line that is playing, or is waiting for its `Delay` to pass.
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

    /// Stops speech, and replaces the previous side's speech and music archives with those of `side`. They are searched
    /// after all other sources. `side` is a zero-based index into the rules' `[Sides]`. `firestorm` is whether
    /// Firestorm is being played.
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

    /// [Ducks](Self::set_duck) the music to `level` while a line plays, fading over `fade_ms` in each direction. A
    /// `level` of 1.0 turns ducking off.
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
