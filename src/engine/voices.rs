//! The voices that the output has been told to play. A voice belongs to a live play, or is a tail: a stopped play that
//! is fading out.

use std::collections::VecDeque;

use super::clock::LONGEST_STEP_MS;
use super::commands::{AfterFade, Factor, Gain, VoiceCommand, VoiceId, VoiceProgress};
use super::levels::{Fader, Group, Levels, Signal};
use super::play::Play;
use super::plays::{MAX_PLAYS, PlayId, Serial};
use super::ramp::Ramp;
use super::sequencer::Plan;
use crate::samples::Audio;

const MAX_TAILS: usize = 32;
pub(crate) const MAX_VOICES: usize = MAX_PLAYS + MAX_TAILS;

/// The shortest fade that does not click.
pub(super) const STOP_FADE_MS: u32 = 5;

/// How much longer than its audio a stall may last before a voice is given up.
const STALL_GRACE_MS: u64 = 500;

struct VoiceState {
    play: Serial,
    signal: Signal,
    paused: bool,
    /// The time left of the fade before a pause.
    pause_in_ms: u32,
    /// What the output was last told.
    gain: Gain,
    held: bool,
    /// Time has passed while the voice was held, so the output's fades are behind the engine's.
    has_missed_ticks: bool,
    /// The length of a tail's fade. A live play's voice has none.
    fade_ms: Option<u32>,
    heard: u64,
    stalled_ms: u64,
}

impl Signal {
    fn gain(self, levels: &Levels) -> Gain {
        Gain { level: (self.level * f64::from(levels.get(Fader::Level(self.group)).now())) as f32, pan: self.pan }
    }
}

pub(super) struct Voices {
    slots: Vec<Option<VoiceState>>,
    free: Vec<VoiceId>,
    /// The fading voices of stopped plays, oldest first.
    tails: VecDeque<VoiceId>,
    /// Whether the whole manager is paused.
    paused: bool,
    paused_groups: [bool; Group::ALL.len()],
    pub(super) commands: Vec<(VoiceId, VoiceCommand)>,
}

impl Voices {
    pub(super) fn new() -> Self {
        Self {
            slots: Vec::with_capacity(MAX_VOICES),
            free: Vec::with_capacity(MAX_VOICES),
            tails: VecDeque::with_capacity(MAX_TAILS + 1),
            paused: false,
            paused_groups: Default::default(),
            commands: Vec::with_capacity(MAX_VOICES),
        }
    }

    #[inline(always)]
    pub(super) fn start(&mut self, play: &Play, audio: Audio, plan: Plan, levels: &Levels) -> VoiceId {
        let voice = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            VoiceId(self.slots.len() as u16 - 1)
        });
        let (signal, group) = (play.signal(), play.params.group);
        let gain = signal.gain(levels);
        let held = self.paused || self.is_group_paused(group) || play.paused;
        self.slots[voice.index()] = Some(VoiceState {
            play: play.serial,
            signal,
            paused: play.paused,
            pause_in_ms: 0,
            gain,
            held,
            has_missed_ticks: false,
            fade_ms: None,
            heard: 0,
            stalled_ms: 0,
        });
        let (duck, master) = (levels.get(Fader::Duck(group)), levels.get(Fader::Master));
        let ramps = [play.volume, duck, master, play.fade_in, Ramp::default()];
        self.commands.push((voice, VoiceCommand::Start { audio, plan, group, gain, ramps, held }));
        voice
    }

    /// Every voice that is in use, and some that are not.
    pub(super) fn ids(&self) -> impl Iterator<Item = VoiceId> + use<> {
        VoiceId::all().take(self.slots.len())
    }

    /// The live play that has this voice, or `None` for a tail.
    pub(super) fn play_of(&self, voice: VoiceId) -> Option<Serial> {
        self.slots[voice.index()].as_ref().filter(|state| state.fade_ms.is_none()).map(|state| state.play)
    }

    pub(super) fn set_signal(&mut self, voice: VoiceId, signal: Signal, levels: &Levels) {
        self.update(voice, levels, |state| state.signal = signal);
    }

    pub(super) fn set_paused(&mut self, paused: bool, levels: &Levels) {
        self.paused = paused;
        self.update_all(levels);
    }

    pub(super) fn set_group_paused(&mut self, group: Group, paused: bool, levels: &Levels) {
        self.paused_groups[group as usize] = paused;
        self.update_all(levels);
    }

    pub(super) fn is_group_paused(&self, group: Group) -> bool {
        self.paused_groups[group as usize]
    }

    /// A voice that is paused with a fade is held once the fade is over.
    pub(super) fn set_voice_paused(&mut self, voice: VoiceId, paused: bool, fade_ms: u32, levels: &Levels) {
        let Some(state) = &mut self.slots[voice.index()] else { return };
        let is_silent = state.paused && state.pause_in_ms == 0;
        let command = match (paused, fade_ms) {
            (true, _) if is_silent => return,
            (true, 0) => None,
            (true, _) => Some(VoiceCommand::Glide(Factor::Pause, 0.0, fade_ms)),
            (false, _) if is_silent => Some(VoiceCommand::SetRamp(Factor::Pause, Ramp::at(0.0).to(1.0, fade_ms))),
            (false, _) => Some(VoiceCommand::Glide(Factor::Pause, 1.0, fade_ms)),
        };
        state.paused = paused;
        state.pause_in_ms = if paused { fade_ms } else { 0 };
        self.commands.extend(command.map(|command| (voice, command)));
        self.update(voice, levels, |_| {});
    }

    /// Fades a factor of each voice in `group`, or of every voice.
    pub(super) fn glide(&mut self, group: Option<Group>, factor: Factor, level: f32, ms: u32) {
        for (voice, state) in VoiceId::all().zip(&self.slots) {
            if state.as_ref().is_some_and(|state| group.is_none_or(|group| group == state.signal.group)) {
                self.commands.push((voice, VoiceCommand::Glide(factor, level, ms)));
            }
        }
    }

    pub(super) fn update_all(&mut self, levels: &Levels) {
        self.ids().for_each(|voice| self.update(voice, levels, |_| {}));
    }

    /// Holds the voices whose fade before a pause is over.
    pub(super) fn advance(&mut self, ms: u32, levels: &Levels) {
        for voice in self.ids() {
            let Some(state) = &mut self.slots[voice.index()] else { continue };
            state.has_missed_ticks |= state.held;
            if !state.held && state.pause_in_ms > 0 {
                self.update(voice, levels, |state| state.pause_in_ms = state.pause_in_ms.saturating_sub(ms));
            }
        }
    }

    /// Changes a voice, and sends the output any command that follows from the change.
    fn update(&mut self, voice: VoiceId, levels: &Levels, change: impl FnOnce(&mut VoiceState)) {
        let Some(state) = &mut self.slots[voice.index()] else { return };
        change(state);
        let gain = state.signal.gain(levels);
        if std::mem::replace(&mut state.gain, gain) != gain {
            self.commands.push((voice, VoiceCommand::Gain(gain)));
        }
        let held =
            self.paused || self.paused_groups[state.signal.group as usize] || state.paused && state.pause_in_ms == 0;
        if !held && std::mem::take(&mut state.has_missed_ticks) {
            for (factor, fader) in [(Factor::Duck, Fader::Duck(state.signal.group)), (Factor::Master, Fader::Master)] {
                self.commands.push((voice, VoiceCommand::SetRamp(factor, levels.get(fader))));
            }
        }
        if std::mem::replace(&mut state.held, held) != held {
            self.commands.push((voice, VoiceCommand::Hold(held)));
        }
    }

    /// Turns a voice into a tail that fades along the volume curve.
    pub(super) fn fade_out(&mut self, voice: VoiceId, ms: u32) {
        if ms <= STOP_FADE_MS {
            self.stop(voice, 0);
        } else {
            self.make_tail(voice, ms, VoiceCommand::FadeOut(ms, AfterFade::End));
        }
    }

    /// Turns a voice into a tail whose amplitude falls in a straight line.
    pub(super) fn stop(&mut self, voice: VoiceId, ms: u32) {
        let ms = if ms == 0 { STOP_FADE_MS } else { ms };
        self.make_tail(voice, ms, VoiceCommand::Stop(ms));
    }

    /// A voice that is held is silent already, so it is cut. A tail's fade is never made longer.
    fn make_tail(&mut self, voice: VoiceId, ms: u32, fade: VoiceCommand) {
        let Some(state) = self.slots[voice.index()].as_mut().filter(|state| !state.held) else {
            return self.cut(voice);
        };
        match state.fade_ms {
            Some(earlier_ms) if earlier_ms <= ms => return,
            Some(_) => {}
            None => self.tails.push_back(voice),
        }
        state.fade_ms = Some(ms);
        // A tail that was on its way to a pause would never end.
        state.paused = false;
        self.commands.push((voice, fade));
        if self.tails.len() > MAX_TAILS
            && let Some(tail) = self.least_heard_tail()
        {
            self.cut(tail);
        }
    }

    /// Among equals this picks the newest. In a burst of displacements it has not been heard yet, so cutting it cannot
    /// click.
    fn least_heard_tail(&self) -> Option<VoiceId> {
        self.tails.iter().rev().copied().min_by_key(|tail| self.slots[tail.index()].as_ref().map(|state| state.heard))
    }

    /// Shortens the fades of a group's tails to `ms` at most.
    pub(super) fn hurry_tails(&mut self, group: Group, ms: u32) {
        for index in (0..self.tails.len()).rev() {
            let tail = self.tails[index];
            if self.slots[tail.index()].as_ref().is_some_and(|state| state.signal.group == group) {
                self.stop(tail, ms);
            }
        }
    }

    pub(super) fn cut(&mut self, voice: VoiceId) {
        self.tails.retain(|&tail| tail != voice);
        self.slots[voice.index()] = None;
        self.free.push(voice);
        self.commands.push((voice, VoiceCommand::Cut));
    }

    pub(super) fn tail_of(&self, play: PlayId) -> Option<VoiceId> {
        let is_its = |tail: &VoiceId| self.slots[tail.index()].as_ref().is_some_and(|tail| tail.play.handle() == play);
        self.tails.iter().copied().rfind(is_its)
    }

    pub(super) fn fade_ms(&self, play: PlayId) -> Option<u32> {
        self.slots[self.tail_of(play)?.index()].as_ref()?.fade_ms
    }

    /// Checks a voice at a tick. Returns true if it has stood still for longer than it had left to play.
    pub(super) fn is_overdue(
        &mut self,
        voice: VoiceId,
        elapsed_ms: u32,
        progress: impl FnOnce() -> VoiceProgress,
    ) -> bool {
        let Some(state) = self.slots[voice.index()].as_mut().filter(|state| !state.held) else { return false };
        let progress = progress();
        state.stalled_ms = match state.stalled_ms {
            // A sink that is open may only be waiting for more to play.
            _ if progress.heard != state.heard || progress.left_ms.is_none() => 0,
            // The whole process may have been suspended, and the output with it.
            0 => elapsed_ms.min(LONGEST_STEP_MS).into(),
            stalled_ms => stalled_ms + u64::from(elapsed_ms),
        };
        state.heard = progress.heard;
        progress.left_ms.is_some_and(|left_ms| state.stalled_ms >= left_ms.saturating_add(STALL_GRACE_MS))
    }
}
