//! An output that only keeps time, so that a scene can be replayed without rendering it.

use ts_sound_formats::error::{ErrorKind, Result};

use super::playhead::Playhead;
use super::{MixerOutput, Output, frames_in};
use crate::engine::{Ending, Progress, VoiceCommand, VoiceId};

/// A voice ends when its audio has run out, unless it is scripted: then it ends when it is told to.
pub(crate) struct DryOutput {
    rate: u32,
    /// By voice.
    voices: Vec<Option<DryVoice>>,
    /// The scripted voices that end at the next look.
    due: Vec<(VoiceId, Ending)>,
    /// The answers to the next requests for a buffer, the first one last.
    reservations: Vec<bool>,
    /// Renders the same voices, but decides nothing.
    listener: Option<MixerOutput>,
}

struct DryVoice {
    playhead: Playhead,
    heard: u64,
    held: bool,
    scripted: bool,
}

impl DryOutput {
    pub(crate) fn new(rate: u32, listener: Option<MixerOutput>) -> Self {
        Self { rate, voices: Vec::new(), due: Vec::new(), reservations: Vec::new(), listener }
    }

    pub(crate) fn pass(&mut self, frames: u64) {
        for voice in self.voices.iter_mut().flatten().filter(|voice| !voice.held) {
            voice.playhead.skip(frames);
            voice.playhead.release();
            voice.heard += frames;
        }
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.voices.iter().all(Option::is_none)
    }

    pub(crate) fn is_scripted(&mut self, voice: VoiceId) -> bool {
        self.voice(voice).scripted
    }

    pub(crate) fn set_scripted(&mut self, voice: VoiceId, scripted: bool) {
        self.voice(voice).scripted = scripted;
    }

    pub(crate) fn end_at_next_look(&mut self, voice: VoiceId, ending: Ending) {
        if self.due.iter().all(|&(due, _)| due != voice) {
            self.due.push((voice, ending));
        }
    }

    pub(crate) fn answer_reservations(&mut self, answers: impl DoubleEndedIterator<Item = bool>) {
        self.reservations.clear();
        self.reservations.extend(answers.rev());
    }

    fn voice(&mut self, voice: VoiceId) -> &mut DryVoice {
        self.voices[voice.index()].as_mut().expect("commands are only for voices that have started")
    }
}

impl Output for DryOutput {
    fn apply(&mut self, voice: VoiceId, command: VoiceCommand) {
        let rate = self.rate;
        match &command {
            VoiceCommand::Start { audio, plan, held, .. } => {
                let playhead = Playhead::new(audio.clone(), *plan, rate);
                self.voices.resize_with(self.voices.len().max(voice.index() + 1), || None);
                self.voices[voice.index()] = Some(DryVoice { playhead, heard: 0, held: *held, scripted: false });
            }
            VoiceCommand::Gain(_) => {}
            VoiceCommand::Hold(held) => self.voice(voice).held = *held,
            VoiceCommand::Finish => self.voice(voice).playhead.finish(),
            VoiceCommand::Loop => self.voice(voice).playhead.loop_endlessly(),
            VoiceCommand::Fade(ms) => {
                self.voice(voice).playhead.fade(frames_in(*ms, rate));
                self.set_scripted(voice, false);
            }
            VoiceCommand::Cut => self.voices[voice.index()] = None,
        }
        if let Some(listener) = &mut self.listener {
            listener.apply(voice, command);
        }
    }

    fn find_ended(&mut self, report: &mut dyn FnMut(VoiceId, Ending)) {
        self.due.drain(..).for_each(|(voice, ending)| report(voice, ending));
        for (id, voice) in VoiceId::all().zip(&self.voices) {
            if let Some(ending) = voice.as_ref().filter(|voice| !voice.scripted).and_then(|v| v.playhead.ending()) {
                report(id, ending);
            }
        }
    }

    fn progress(&mut self, voice: VoiceId) -> Progress {
        let DryVoice { playhead, heard, scripted, .. } = self.voice(voice);
        Progress { heard: *heard, left_ms: None, in_decay: !*scripted && playhead.progress(*heard, 0).in_decay }
    }

    fn reserve(&mut self) -> Result<()> {
        match self.reservations.pop() {
            Some(false) => Err(ErrorKind::Host.because("the game could not make a buffer")),
            _ => Ok(()),
        }
    }
}
