//! How the plays of each sound were lost in one replay.

use std::collections::{BTreeMap, HashSet};

use ts_sound::trace::{Replayed, Replayer, Scene};
use ts_sound::{Counters, Event, EventKind, Reason, SoundId};
use ts_sound_bank::sounds::Bank;

use crate::Outcome;

pub struct Losses {
    pub replayed: Replayed,
    /// By sound id.
    pub sounds: Vec<SoundLosses>,
    /// The most voices that effects had at once.
    pub most_voices: usize,
}

#[derive(Clone, Default)]
pub struct SoundLosses {
    /// In the order in which they first came.
    pub causes: Vec<Cause>,
    /// The highest `Priority` of another sound that it lost to.
    pub strongest_rival: Option<u8>,
    /// The most copies that counted toward its `Limit` at once.
    pub most_copies: usize,
    copies: usize,
}

#[derive(Clone)]
pub struct Cause {
    /// The first loss of this kind and reason.
    pub first: Event,
    pub count: usize,
    /// How often each sound won, by its name and `Priority`.
    pub rivals: BTreeMap<(String, u8), usize>,
}

impl Losses {
    pub fn of(scene: &Scene, bank: Bank, replayer: &mut Replayer) -> Outcome<Self> {
        let mut sounds = vec![SoundLosses::default(); bank.sounds().len()];
        let (mut begun, mut holders, mut most_voices) = (HashSet::new(), HashSet::new(), 0);
        let replayed = replayer.replay(scene, bank, |event| {
            let play = event.subject.play;
            if event.kind.gives_voice() && event.subject.group.shares_channels() {
                holders.insert(play);
                most_voices = most_voices.max(holders.len());
            } else {
                holders.remove(&play);
            }
            let Some(sound) = event.subject.sound.map(|id| &mut sounds[id.index()]) else { return };
            if event.kind == EventKind::Started && begun.insert(play) {
                sound.copies += 1;
                sound.most_copies = sound.most_copies.max(sound.copies);
            } else if event.kind.is_last() && begun.remove(&play) {
                sound.copies -= 1;
            }
            if event.kind.is_loss() {
                sound.add(event);
            }
        })?;
        Ok(Self { replayed, sounds, most_voices })
    }

    pub fn counters(&self, sound: SoundId) -> Counters {
        self.replayed.counters[sound.index()]
    }

    pub fn lost(&self, sound: SoundId) -> u32 {
        let Counters { refused, displaced, dropped, .. } = self.counters(sound);
        refused + displaced + dropped
    }

    /// How many plays of a sound were lost for one of `reasons`.
    pub fn lost_to(&self, sound: SoundId, reasons: &[Reason]) -> usize {
        let causes = self.sounds[sound.index()].causes.iter();
        causes.filter(|cause| reasons.iter().any(|&reason| cause.first.reason == Some(reason))).map(|c| c.count).sum()
    }
}

impl SoundLosses {
    fn add(&mut self, event: &Event) {
        let is_alike = |cause: &Cause| (cause.first.kind, cause.first.reason) == (event.kind, event.reason);
        let at = self.causes.iter().position(is_alike).unwrap_or_else(|| {
            self.causes.push(Cause { first: event.clone(), count: 0, rivals: BTreeMap::new() });
            self.causes.len() - 1
        });
        self.causes[at].count += 1;
        if let (Some(Reason::Priority), Some(rival)) = (event.reason, &event.other) {
            let priority = rival.definition.priority;
            *self.causes[at].rivals.entry((rival.definition.name.clone(), priority)).or_default() += 1;
            if rival.sound != event.subject.sound {
                self.strongest_rival = self.strongest_rival.max(Some(priority));
            }
        }
    }
}
