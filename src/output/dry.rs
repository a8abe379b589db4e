//! An output that advances voices without rendering audio, for replaying a scene.

use ts_sound_formats::error::{ErrorKind, Result};

use super::playhead::Playhead;
use super::{MixerOutput, Output, frames_in};
use crate::engine::{AfterFade, Ending, Factor, VoiceCommand, VoiceId, VoiceProgress};

/// A voice ends when its audio runs out. A scripted voice ends only when it is told to.
pub(crate) struct DryOutput {
    rate: u32,
    /// The frames that have passed.
    now: u64,
    /// No voice needs to be checked before this frame, so most ticks of a long replay cost nothing here.
    next_seam: u64,
    /// Indexed by voice id.
    voices: Vec<Option<DryVoice>>,
    /// The scripted voices that the next `find_ended` reports.
    due: Vec<(VoiceId, Ending)>,
    /// The results of the upcoming `reserve` calls, in reverse order.
    reservations: Vec<bool>,
    /// An optional mixer that renders the same voices. It has no effect on when they end.
    listener: Option<MixerOutput>,
}

struct DryVoice {
    playhead: Playhead,
    /// The time at which `playhead` and `heard` were last updated.
    at: u64,
    /// The time at which the voice next crosses a clip boundary or may end.
    seam: u64,
    heard: u64,
    held: bool,
    scripted: bool,
}

impl DryVoice {
    fn unheard(&self, now: u64) -> u64 {
        if self.held { 0 } else { now - self.at }
    }

    /// Catches up with `now` and makes a change. Returns the time of the voice's next seam.
    fn update(&mut self, now: u64, change: impl FnOnce(&mut Self)) -> u64 {
        let frames = self.unheard(now);
        self.playhead.skip(frames);
        self.playhead.release();
        self.heard += frames;
        self.at = now;
        change(self);
        self.seam = match self.playhead.frames_to_seam() {
            1.. if self.held => u64::MAX,
            frames => now + frames,
        };
        self.seam
    }
}

impl DryOutput {
    pub(crate) fn new(rate: u32, listener: Option<MixerOutput>) -> Self {
        Self { rate, now: 0, next_seam: 0, voices: Vec::new(), due: Vec::new(), reservations: Vec::new(), listener }
    }

    pub(crate) fn pass(&mut self, frames: u64) {
        self.now += frames;
        let now = self.now;
        if now >= self.next_seam {
            let seam = |voice: &mut DryVoice| if voice.seam <= now { voice.update(now, |_| {}) } else { voice.seam };
            self.next_seam = self.voices.iter_mut().flatten().map(seam).min().unwrap_or(u64::MAX);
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

    fn change(&mut self, voice: VoiceId, change: impl FnOnce(&mut DryVoice)) {
        let now = self.now;
        self.next_seam = self.voice(voice).update(now, change).min(self.next_seam);
    }

    fn voice(&mut self, voice: VoiceId) -> &mut DryVoice {
        self.voices[voice.index()].as_mut().expect("commands are only for voices that have started")
    }
}

impl Output for DryOutput {
    fn apply(&mut self, voice: VoiceId, command: VoiceCommand) {
        let rate = self.rate;
        match &command {
            VoiceCommand::Start { audio, plan, ramps, held, .. } => {
                let playhead = Playhead::new(audio.clone(), *plan, *ramps, rate);
                self.voices.resize_with(self.voices.len().max(voice.index() + 1), || None);
                self.voices[voice.index()] =
                    Some(DryVoice { playhead, at: self.now, seam: 0, heard: 0, held: *held, scripted: false });
                self.change(voice, |_| {});
            }
            &VoiceCommand::Glide(Factor::Pause, level, ms) => {
                self.change(voice, |voice| voice.playhead.fades_mut().glide(Factor::Pause, level, ms));
            }
            &VoiceCommand::SetRamp(Factor::Pause, ramp) => {
                self.change(voice, |voice| voice.playhead.fades_mut().set_ramp(Factor::Pause, ramp));
            }
            // These do not change when a voice ends.
            VoiceCommand::Gain(_) | VoiceCommand::Volume(_) | VoiceCommand::Glide(..) | VoiceCommand::SetRamp(..) => {}
            &VoiceCommand::FadeOut(ms, after) => {
                self.change(voice, |voice| voice.playhead.fade_out(ms, after));
                if after == AfterFade::End {
                    self.set_scripted(voice, false);
                }
            }
            VoiceCommand::Hold(held) => self.change(voice, |voice| voice.held = *held),
            VoiceCommand::Finish => self.change(voice, |voice| voice.playhead.finish()),
            VoiceCommand::Loop => self.change(voice, |voice| voice.playhead.loop_endlessly()),
            VoiceCommand::Stop(ms) => {
                self.change(voice, |voice| voice.playhead.fade(frames_in(*ms, rate)));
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
        if self.now < self.next_seam {
            return;
        }
        for (id, voice) in VoiceId::all().zip(&self.voices) {
            let at_seam = voice.as_ref().filter(|voice| voice.seam <= self.now && !voice.scripted);
            if let Some(ending) = at_seam.and_then(|voice| voice.playhead.ending()) {
                report(id, ending);
            }
        }
    }

    fn progress(&mut self, voice: VoiceId) -> VoiceProgress {
        let now = self.now;
        let voice = self.voice(voice);
        let in_decay = !voice.scripted && voice.playhead.is_in_decay();
        VoiceProgress { heard: voice.heard + voice.unheard(now), left_ms: None, in_decay, duck_and_master: None }
    }

    fn reserve(&mut self) -> Result<()> {
        match self.reservations.pop() {
            Some(false) => Err(ErrorKind::Host.because("the game could not make a buffer")),
            _ => Ok(()),
        }
    }
}
