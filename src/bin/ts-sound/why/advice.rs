//! Finds changes that save a sound's plays, by replaying the scene with each.

use std::collections::HashMap;
use std::rc::Rc;

use ts_sound::trace::{Replayer, Scene};
use ts_sound::{Reason, SoundId};
use ts_sound_bank::sounds::{Bank, CHANNELS, MAX_LIMIT};

use super::losses::Losses;
use crate::Outcome;

/// The losses that an edit may cure.
pub const CONTESTS: [Reason; 3] = [Reason::Limit, Reason::Interrupt, Reason::Priority];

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
    pub replayer: Replayer,
    pub as_it_is: Rc<Losses>,
    /// A replay that changes only `Channels` serves every sound.
    pub by_channels: HashMap<usize, Rc<Losses>>,
}

impl Adviser<'_> {
    /// The single changes that help, then the pairs with a `Limit` that help more.
    pub fn advise(&mut self, sound: SoundId) -> Outcome<Vec<Trial>> {
        let lost = |trial: &Trial| trial.losses.lost(sound);
        let start = Trial { edit: Edit::default(), losses: Rc::clone(&self.as_it_is) };
        let mut trials = vec![self.raise_priority(sound, &start)?, self.raise_channels(sound, &start)?];
        // The limit may bite only once the sound wins more voices.
        if self.bank.sounds()[sound.index()].limit > 0 && start.losses.lost_to(sound, &CONTESTS) > 0 {
            let unlimited = self.replay(sound, Edit { limit: Some(0), ..start.edit })?;
            let pairs = [self.raise_priority(sound, &unlimited)?, self.raise_channels(sound, &unlimited)?];
            trials.insert(0, self.fit_limit(sound, unlimited)?);
            let fewest = trials.iter().map(lost).min().unwrap_or(0);
            for pair in pairs.into_iter().filter(|pair| lost(pair) < fewest) {
                trials.push(self.fit_limit(sound, pair)?);
            }
        }
        trials.retain(|trial| lost(trial) < lost(&start));
        Ok(trials)
    }

    /// A `Limit` that does as well as none.
    fn fit_limit(&mut self, sound: SoundId, unlimited: Trial) -> Outcome<Trial> {
        // At its limit a sound contests only its own copies, so the full count of them may be one too few.
        let copies = unlimited.losses.sounds[sound.index()].most_copies as u32;
        for limit in (copies..=copies + 1).filter(|&limit| (1..=MAX_LIMIT as u32).contains(&limit)) {
            let trial = self.replay(sound, Edit { limit: Some(limit), ..unlimited.edit })?;
            if trial.losses.lost(sound) <= unlimited.losses.lost(sound) {
                return Ok(trial);
            }
        }
        Ok(unlimited)
    }

    /// To just above each rival in turn, since beating one may bring it up against the next.
    fn raise_priority(&mut self, sound: SoundId, from: &Trial) -> Outcome<Trial> {
        let (mut best, mut latest) = (from.clone(), from.clone());
        while let Some(priority) = self.next_priority(sound, &latest) {
            latest = self.replay(sound, Edit { priority: Some(priority), ..from.edit })?;
            best = std::cmp::min_by_key(best, latest.clone(), |trial| trial.losses.lost(sound));
        }
        Ok(best)
    }

    fn next_priority(&self, sound: SoundId, Trial { edit, losses }: &Trial) -> Option<u8> {
        let own = edit.priority.unwrap_or(self.bank.sounds()[sound.index()].priority);
        let rival = losses.sounds[sound.index()].strongest_rival.filter(|&rival| rival >= own);
        // It loses to its own copies when every other voice has a sound that outranks it.
        let others = self.bank.sounds().iter().zip(&losses.replayed.counters).enumerate();
        let heard = others.filter(|&(other, (_, counters))| other != sound.index() && counters.started > 0);
        let next_above = heard.map(|(_, (other, _))| other.priority).filter(|&other| other >= own).min();
        rival.or(next_above).filter(|_| losses.lost_to(sound, &[Reason::Priority]) > 0)?.checked_add(1)
    }

    /// To the fewest voices that do as well as the most.
    fn raise_channels(&mut self, sound: SoundId, from: &Trial) -> Outcome<Trial> {
        if from.losses.lost_to(sound, &[Reason::Priority]) == 0 {
            return Ok(from.clone());
        }
        let (mut too_few, mut enough) = (self.bank.channels(), *CHANNELS.end());
        let mut best = self.replay(sound, Edit { channels: Some(enough), ..from.edit })?;
        if best.losses.lost(sound) >= from.losses.lost(sound) {
            return Ok(best);
        }
        while too_few + 1 < enough {
            let channels = too_few.midpoint(enough);
            let trial = self.replay(sound, Edit { channels: Some(channels), ..from.edit })?;
            if trial.losses.lost(sound) <= best.losses.lost(sound) {
                (best, enough) = (trial, channels);
            } else {
                too_few = channels;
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
        let losses = Rc::new(Losses::of(self.scene, bank, &mut self.replayer)?);
        self.by_channels.extend(shared.map(|channels| (channels, Rc::clone(&losses))));
        Ok(Trial { edit, losses })
    }
}
