//! The voices that the output has been told to play: those of live plays, and the fading tails of stopped ones.

use std::collections::VecDeque;

use super::clock::LONGEST_STEP_MS;
use super::levels::Levels;
use super::loudness::Loudness;
use super::plays::{MAX_PLAYS, Serial};
use super::{Gain, Group, Plan, PlayId, Progress, VoiceCommand, VoiceId};
use crate::samples::Audio;

const MAX_TAILS: usize = 32;
pub(crate) const MAX_VOICES: usize = MAX_PLAYS + MAX_TAILS;

/// The shortest fade that does not click.
const STOP_FADE_MS: u32 = 5;

/// How much longer than its audio a stall may last before a voice is given up.
const STALL_GRACE_MS: u64 = 500;

/// A play's own part of its mix.
#[derive(Clone, Copy)]
pub(super) struct Signal {
    pub(super) group: Group,
    pub(super) loudness: Loudness,
    pub(super) pan: f32,
}

impl Signal {
    fn gain(self, levels: &Levels) -> Gain {
        Gain { level: (self.loudness.get() * levels.product(self.group)) as f32, pan: self.pan }
    }
}

struct Voice {
    play: Serial,
    signal: Signal,
    gain: Gain,
    held: bool,
    /// Only a tail has one.
    fade_ms: Option<u32>,
    heard: u64,
    stalled_ms: u64,
}

pub(super) struct Voices {
    slots: Vec<Option<Voice>>,
    free: Vec<VoiceId>,
    /// Oldest first.
    tails: VecDeque<VoiceId>,
    pub(super) commands: Vec<(VoiceId, VoiceCommand)>,
}

impl Voices {
    pub(super) fn new() -> Self {
        Self {
            slots: Vec::with_capacity(MAX_VOICES),
            free: Vec::with_capacity(MAX_VOICES),
            tails: VecDeque::with_capacity(MAX_TAILS + 1),
            commands: Vec::with_capacity(MAX_VOICES),
        }
    }

    pub(super) fn start(
        &mut self,
        play: Serial,
        audio: Audio,
        plan: Plan,
        signal: Signal,
        levels: &Levels,
        held: bool,
    ) -> VoiceId {
        let voice = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            VoiceId(self.slots.len() as u16 - 1)
        });
        let gain = signal.gain(levels);
        self.slots[voice.index()] = Some(Voice { play, signal, gain, held, fade_ms: None, heard: 0, stalled_ms: 0 });
        self.commands.push((voice, VoiceCommand::Start { audio, plan, gain, held }));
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
        if let Some(state) = &mut self.slots[voice.index()] {
            state.signal = signal;
            self.update_gain(voice, levels);
        }
    }

    pub(super) fn update_gain(&mut self, voice: VoiceId, levels: &Levels) {
        let Some(state) = &mut self.slots[voice.index()] else { return };
        let gain = state.signal.gain(levels);
        if std::mem::replace(&mut state.gain, gain) != gain {
            self.commands.push((voice, VoiceCommand::Gain(gain)));
        }
    }

    pub(super) fn hold(&mut self, voice: VoiceId, held: bool) {
        if self.slots[voice.index()].as_mut().is_some_and(|state| std::mem::replace(&mut state.held, held) != held) {
            self.commands.push((voice, VoiceCommand::Hold(held)));
        }
    }

    pub(super) fn finish(&mut self, voice: VoiceId) {
        self.commands.push((voice, VoiceCommand::Finish));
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
        self.commands.push((voice, VoiceCommand::Fade(ms)));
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
                self.fade(tail, ms);
            }
        }
    }

    pub(super) fn cut(&mut self, voice: VoiceId) {
        self.tails.retain(|&tail| tail != voice);
        self.slots[voice.index()] = None;
        self.free.push(voice);
        self.commands.push((voice, VoiceCommand::Cut));
    }

    pub(super) fn fade_ms(&self, play: PlayId) -> Option<u32> {
        let mut tails = self.tails.iter().filter_map(|tail| self.slots[tail.index()].as_ref());
        tails.find(|tail| tail.play.handle() == play)?.fade_ms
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
