//! Finds changes that save a sound's plays, by replaying the scene with each.

use std::collections::HashMap;
use std::rc::Rc;

use super::losses::Losses;
use crate::bank::{Bank, CHANNELS, MAX_LIMIT};
use crate::cli::Outcome;
use crate::cli::scene::{Scene, Studio};
use crate::{Reason, SoundId};

const AT_LIMIT: [Reason; 2] = [Reason::Limit, Reason::Interrupt];

/// New values for one sound, and for `Channels`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Edit {
    pub limit: Option<u32>,
    pub priority: Option<u8>,
    pub channels: Option<usize>,
}

/// An edit, and what the replay with it gave.
#[derive(Clone)]
pub struct Trial {
    pub edit: Edit,
    pub losses: Rc<Losses>,
}

pub struct Adviser<'a> {
    pub scene: &'a Scene,
    pub bank: &'a Bank,
    pub studio: Studio,
    pub as_it_is: Rc<Losses>,
    /// A replay that changes only `Channels` serves every sound.
    pub by_channels: HashMap<usize, Rc<Losses>>,
}

impl Adviser<'_> {
    /// The single changes that help, then a pair of them if that helps more.
    pub fn advise(&mut self, sound: SoundId) -> Outcome<Vec<Trial>> {
        let start = Trial { edit: Edit::default(), losses: Rc::clone(&self.as_it_is) };
        let limit = self.raise_limit(sound, &start)?;
        let priority = self.raise_priority(sound, &start)?;
        let channels = self.raise_channels(sound, &start)?;
        let mut trials = vec![limit.clone(), priority.clone(), channels.clone()];

        let lost = |trial: &Trial| trial.losses.lost(sound);
        let fewest = trials.iter().map(lost).min().unwrap_or(0);
        let pairs = [
            self.raise_priority(sound, &limit)?,
            self.raise_channels(sound, &limit)?,
            self.raise_limit(sound, &priority)?,
            self.raise_limit(sound, &channels)?,
        ];
        trials.extend(pairs.into_iter().min_by_key(lost).filter(|pair| lost(pair) < fewest));
        trials.retain(|trial| lost(trial) < lost(&start));
        Ok(trials)
    }

    /// To as many copies as it has with no limit.
    fn raise_limit(&mut self, sound: SoundId, from: &Trial) -> Outcome<Trial> {
        if from.losses.lost_to(sound, &AT_LIMIT) == 0 {
            return Ok(from.clone());
        }
        let free = self.replay(sound, Edit { limit: Some(0), ..from.edit })?;
        // At its limit a sound contests only its own copies, so the full count of them may be one too few.
        let copies = free.losses.sounds[sound.index()].most_copies as u32;
        for limit in (copies..=copies + 1).filter(|&limit| (1..=MAX_LIMIT as u32).contains(&limit)) {
            let trial = self.replay(sound, Edit { limit: Some(limit), ..from.edit })?;
            if trial.losses.lost_to(sound, &AT_LIMIT) == 0 {
                return Ok(trial);
            }
        }
        Ok(free)
    }

    /// To just above each rival in turn, since beating one may bring it up against the next.
    fn raise_priority(&mut self, sound: SoundId, from: &Trial) -> Outcome<Trial> {
        let (mut best, mut latest) = (from.clone(), from.clone());
        let mut priority = self.bank.sounds()[sound.index()].priority;
        while let Some(rival) = latest.losses.sounds[sound.index()].strongest_rival
            && rival.saturating_add(1) > priority
        {
            priority = rival.saturating_add(1);
            latest = self.replay(sound, Edit { priority: Some(priority), ..from.edit })?;
            best = better(sound, best, latest.clone(), Reason::Priority);
        }
        Ok(best)
    }

    /// To the fewest voices that do as well as the most.
    fn raise_channels(&mut self, sound: SoundId, from: &Trial) -> Outcome<Trial> {
        let mut best = from.clone();
        for channels in self.bank.channels() + 1..=*CHANNELS.end() {
            if best.losses.lost_to(sound, &[Reason::Priority]) == 0 {
                break;
            }
            let trial = self.replay(sound, Edit { channels: Some(channels), ..from.edit })?;
            let has_voices_to_spare = trial.losses.most_voices < channels;
            best = better(sound, best, trial, Reason::Priority);
            if has_voices_to_spare {
                break;
            }
        }
        Ok(best)
    }

    fn replay(&mut self, sound: SoundId, edit: Edit) -> Outcome<Trial> {
        let shared = edit.channels.filter(|_| edit.limit.is_none() && edit.priority.is_none());
        if let Some(losses) = shared.and_then(|channels| self.by_channels.get(&channels)) {
            return Ok(Trial { edit, losses: Rc::clone(losses) });
        }
        let mut bank = self.bank.clone();
        bank.set_channels(edit.channels.unwrap_or(bank.channels()));
        let edited = bank.edit(sound);
        (edited.limit, edited.priority) =
            (edit.limit.unwrap_or(edited.limit), edit.priority.unwrap_or(edited.priority));
        let losses = Rc::new(Losses::of(self.scene, bank, &mut self.studio)?);
        self.by_channels.extend(shared.map(|channels| (channels, Rc::clone(&losses))));
        Ok(Trial { edit, losses })
    }
}

/// The one that loses fewer plays, then fewer for `reason`, which leaves a second change something to gain.
fn better(sound: SoundId, smaller_edit: Trial, larger_edit: Trial, reason: Reason) -> Trial {
    let cost = |trial: &Trial| (trial.losses.lost(sound), trial.losses.lost_to(sound, &[reason]));
    std::cmp::min_by_key(smaller_edit, larger_edit, cost)
}
