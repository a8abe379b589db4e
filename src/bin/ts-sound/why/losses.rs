//! How the plays of each sound were lost in one replay.

use std::collections::BTreeMap;

use ts_sound::trace::{Replayed, Replayer, Scene};
use ts_sound::{Bank, Counters, Event, EventKind, PlayId, Reason, Result, SoundId};

/// The reasons for a loss that an edit to the list may remove.
pub const CONTESTS: [Reason; 3] = [Reason::Limit, Reason::Interrupt, Reason::Priority];
pub const LIMIT_CONTESTS: [Reason; 2] = [Reason::Limit, Reason::Interrupt];

pub struct Losses {
    pub replayed: Replayed,
    /// By sound id.
    pub sounds: Vec<SoundLosses>,
    /// The most voices that effects had at once.
    pub most_voices: usize,
    /// How many events the replay had.
    pub events: u64,
}

#[derive(Clone, Default)]
pub struct SoundLosses {
    /// The causes, in order of first occurrence.
    pub causes: Vec<Cause>,
    /// The highest `Priority` of another sound that it lost to.
    pub strongest_rival: Option<u8>,
    /// The most copies that counted toward its `Limit` at once.
    pub most_copies: usize,
    copies: Vec<PlayId>,
}

#[derive(Clone)]
pub struct Cause {
    /// The first loss of this kind and reason.
    pub first: Event,
    pub count: usize,
    /// How often each sound won, by its name and then its `Priority`.
    pub rivals: BTreeMap<String, BTreeMap<u8, usize>>,
}

impl Losses {
    pub fn of(scene: &Scene, bank: Bank, replayer: &mut Replayer) -> Result<Self> {
        let mut sounds = vec![SoundLosses::default(); bank.sounds().len()];
        let (mut holders, mut most_voices, mut events) = (Vec::new(), 0, 0);
        let replayed = replayer.replay(scene, bank, |event| {
            events += 1;
            let play = event.subject.play;
            if event.kind.gives_voice() && event.subject.group.shares_channels() {
                holders.push(play);
                most_voices = most_voices.max(holders.len());
            } else {
                remove(&mut holders, play);
            }
            let Some(sound) = event.subject.sound.map(|id| &mut sounds[id.index()]) else { return };
            if event.kind == EventKind::Started {
                sound.copies.push(play);
                sound.most_copies = sound.most_copies.max(sound.copies.len());
            } else if event.kind.is_last() {
                remove(&mut sound.copies, play);
            }
            if event.kind.is_loss() {
                sound.add(event);
            }
        })?;
        Ok(Self { replayed, sounds, most_voices, events })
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
            let (rivals, name) = (&mut self.causes[at].rivals, &rival.definition.name);
            match rivals.get_mut(name) {
                Some(wins) => *wins.entry(priority).or_default() += 1,
                None => _ = rivals.insert(name.clone(), [(priority, 1)].into()),
            }
            if rival.sound != event.subject.sound {
                self.strongest_rival = self.strongest_rival.max(Some(priority));
            }
        }
    }
}

fn remove(plays: &mut Vec<PlayId>, play: PlayId) {
    if let Some(at) = plays.iter().position(|&other| other == play) {
        plays.swap_remove(at);
    }
}
