//! The voices that the output has been told to play: those of live plays, and the fading tails of stopped ones.

use std::collections::VecDeque;

use super::clock::LONGEST_STEP_MS;
use super::commands::{Gain, Progress, VoiceCommand, VoiceId};
use super::levels::{Group, Levels, Signal};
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

/// The fade of a tail that the output has not been told to end, because the ticks lower its gain.
const UNTIMED: u32 = u32::MAX;
pub(super) const LONGEST_FADE_MS: u32 = UNTIMED - 1;

struct Voice {
    play: Serial,
    signal: Signal,
    /// For a fade in or out.
    envelope: Ramp,
    /// For pausing and resuming with a fade.
    pause_envelope: Ramp,
    paused: bool,
    /// What the output was last told.
    gain: Gain,
    held: bool,
    /// Only a tail has one.
    fade_ms: Option<u32>,
    heard: u64,
    stalled_ms: u64,
}

impl Voice {
    fn wanted_gain(&self, levels: &Levels) -> Gain {
        let Signal { group, loudness, pan } = self.signal;
        let level = (loudness.get() * levels.product(group)) as f32;
        Gain { level: level * self.envelope.now() * self.pause_envelope.now(), pan }
    }
}

pub(super) struct Voices {
    slots: Vec<Option<Voice>>,
    free: Vec<VoiceId>,
    /// Oldest first.
    tails: VecDeque<VoiceId>,
    /// The whole manager is.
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
        let state = self.slots[voice.index()].insert(Voice {
            play: play.serial,
            signal: play.signal(),
            envelope: play.fade_in,
            pause_envelope: Ramp::default(),
            paused: play.paused,
            gain: Gain { level: 0.0, pan: 0.0 },
            held: self.paused || self.paused_groups[play.params.group as usize] || play.paused,
            fade_ms: None,
            heard: 0,
            stalled_ms: 0,
        });
        state.gain = state.wanted_gain(levels);
        let group = state.signal.group;
        self.commands.push((voice, VoiceCommand::Start { audio, plan, group, gain: state.gain, held: state.held }));
        voice
    }

    /// Every voice that is in use, and some that are not.
    pub(super) fn ids(&self) -> impl Iterator<Item = VoiceId> + use<> {
        VoiceId::all().take(self.slots.len())
    }

    /// The live play that has this voice. A tail has none.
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

    /// A voice that is paused with a fade is held once that is over.
    pub(super) fn set_voice_paused(&mut self, voice: VoiceId, paused: bool, fade_ms: u32, levels: &Levels) {
        self.update(voice, levels, |state| {
            let is_silent = state.paused && state.pause_envelope.ms_left() == 0;
            state.pause_envelope = match (paused, fade_ms) {
                (true, _) if is_silent => return,
                (true, 0) => Ramp::at(state.pause_envelope.now()),
                (true, _) => state.pause_envelope.to(0.0, fade_ms),
                (false, _) if is_silent => Ramp::at(0.0).to(1.0, fade_ms),
                (false, _) => state.pause_envelope.to(1.0, fade_ms),
            };
            state.paused = paused;
        });
    }

    pub(super) fn update_all(&mut self, levels: &Levels) {
        self.ids().for_each(|voice| self.update(voice, levels, |_| {}));
    }

    /// Moves a voice's fades on, and tells whether it has faded out.
    pub(super) fn advance(&mut self, voice: VoiceId, ms: u32, levels: &Levels) -> bool {
        let Some(state) = self.slots[voice.index()].as_mut().filter(|state| !state.held) else { return false };
        let is_fading = state.envelope.advance(ms);
        let has_faded_out = is_fading && state.envelope.ms_left() == 0 && state.envelope.target() == 0.0;
        if state.pause_envelope.advance(ms) || is_fading {
            self.update(voice, levels, |_| {});
        }
        has_faded_out
    }

    /// Changes a voice, and tells the output what follows from that.
    fn update(&mut self, voice: VoiceId, levels: &Levels, change: impl FnOnce(&mut Voice)) {
        let Some(state) = &mut self.slots[voice.index()] else { return };
        change(state);
        let gain = state.wanted_gain(levels);
        if std::mem::replace(&mut state.gain, gain) != gain {
            self.commands.push((voice, VoiceCommand::Gain(gain)));
        }
        let held = self.paused
            || self.paused_groups[state.signal.group as usize]
            || state.paused && state.pause_envelope.ms_left() == 0;
        if std::mem::replace(&mut state.held, held) != held {
            self.commands.push((voice, VoiceCommand::Hold(held)));
        }
    }

    /// Lowers a voice to silence over `ms`, unless it will get there sooner.
    pub(super) fn fade_before_decay(&mut self, voice: VoiceId, ms: u32) {
        if let Some(Voice { envelope, .. }) = &mut self.slots[voice.index()]
            && (envelope.target() > 0.0 || envelope.ms_left() > ms)
        {
            *envelope = envelope.to(0.0, ms);
        }
    }

    /// Turns a voice into a tail that the ticks lower to silence.
    pub(super) fn fade_out(&mut self, voice: VoiceId, ms: u32) {
        if ms <= STOP_FADE_MS {
            return self.fade(voice, 0);
        }
        self.fade_before_decay(voice, ms);
        self.fade(voice, UNTIMED);
    }

    /// Turns a voice into a tail. One that is held is silent already, and is cut.
    pub(super) fn fade(&mut self, voice: VoiceId, ms: u32) {
        let Some(state) = self.slots[voice.index()].as_mut().filter(|state| !state.held) else {
            return self.cut(voice);
        };
        let ms = if ms == 0 { STOP_FADE_MS } else { ms }.min(state.fade_ms.unwrap_or(u32::MAX));
        if state.fade_ms.replace(ms).is_none() {
            self.tails.push_back(voice);
        }
        // A tail that was on its way to a pause would never end.
        state.paused = false;
        if ms != UNTIMED {
            self.commands.push((voice, VoiceCommand::Fade(ms)));
        }
        if self.tails.len() > MAX_TAILS
            && let Some(tail) = self.least_heard_tail()
        {
            self.cut(tail);
        }
    }

    /// The newest of equals: in a burst of steals it has not been heard at all, so cutting it cannot click.
    fn least_heard_tail(&self) -> Option<VoiceId> {
        self.tails.iter().rev().copied().min_by_key(|tail| self.slots[tail.index()].as_ref().map(|state| state.heard))
    }

    /// Brings a group's slow fades to an end within `ms`.
    pub(super) fn hurry_tails(&mut self, group: Group, ms: u32) {
        for index in (0..self.tails.len()).rev() {
            let tail = self.tails[index];
            if self.slots[tail.index()].as_ref().is_some_and(|state| state.signal.group == group) {
                self.fade(tail, ms.min(LONGEST_FADE_MS));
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

    /// Watches a voice over one tick, and tells whether it has stood still for longer than it had left to play.
    pub(super) fn is_overdue(&mut self, voice: VoiceId, elapsed_ms: u32, progress: impl FnOnce() -> Progress) -> bool {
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
