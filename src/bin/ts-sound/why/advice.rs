//! Finds changes that prevent a sound's plays from being lost, by replaying the scene with each change.

use std::sync::Arc;

use ts_sound::{Bank, Reason, Result, SoundId};
use ts_sound_bank::sounds::{CHANNELS, MAX_LIMIT};

use super::losses::{CONTESTS, LIMIT_CONTESTS, Losses};
use super::plan::Effort;
use super::trials::{Edit, Trial, Trials};

pub struct Adviser<'a> {
    pub bank: &'a Bank,
    pub as_it_is: &'a Arc<Losses>,
    pub trials: Trials<'a>,
}

impl Adviser<'_> {
    /// The edits with which `sound` loses fewer plays.
    pub fn advise(&self, sound: SoundId, effort: Effort) -> Result<Vec<Trial>> {
        let start = Trial { edit: Edit::default(), losses: Arc::clone(self.as_it_is) };
        let mut trials = match effort {
            Effort::Thorough => self.search(sound, &start)?,
            Effort::Quick => self.try_each_key(sound, &start)?,
        };
        trials.retain(|trial| trial.losses.lost(sound) < start.losses.lost(sound));
        Ok(trials)
    }

    fn try_each_key(&self, sound: SoundId, start: &Trial) -> Result<Vec<Trial>> {
        let edit = start.edit;
        let doubled = (2 * self.bank.sounds()[sound.index()].limit).min(MAX_LIMIT as u32);
        let limit = (start.losses.lost_to(sound, &LIMIT_CONTESTS) > 0).then_some(Edit { limit: Some(doubled), ..edit });
        let priority = self.next_priority(sound, start).map(|priority| Edit { priority: Some(priority), ..edit });
        let channels = (start.losses.lost_to(sound, &[Reason::Priority]) > 0)
            .then_some(Edit { channels: Some(*CHANNELS.end()), ..edit });
        [limit, priority, channels].into_iter().flatten().map(|edit| self.trials.run(sound, edit)).collect()
    }

    /// The best single changes, then the pairs with a `Limit` that help more.
    fn search(&self, sound: SoundId, start: &Trial) -> Result<Vec<Trial>> {
        let lost = |trial: &Trial| trial.losses.lost(sound);
        let mut trials = vec![self.raise_priority(sound, start)?, self.raise_channels(sound, start)?];
        // The `Limit` may only start to matter once the sound wins more voices.
        if self.bank.sounds()[sound.index()].limit > 0 && start.losses.lost_to(sound, &CONTESTS) > 0 {
            let unlimited = self.trials.run(sound, Edit { limit: Some(0), ..start.edit })?;
            let pairs = [self.raise_priority(sound, &unlimited)?, self.raise_channels(sound, &unlimited)?];
            trials.insert(0, self.fit_limit(sound, unlimited)?);
            let fewest = trials.iter().map(lost).min().unwrap_or(0);
            for pair in pairs.into_iter().filter(|pair| lost(pair) < fewest) {
                trials.push(self.fit_limit(sound, pair)?);
            }
        }
        Ok(trials)
    }

    /// Finds a `Limit` that loses no more plays than no limit does.
    fn fit_limit(&self, sound: SoundId, unlimited: Trial) -> Result<Trial> {
        // At its limit a sound competes only with its own copies, so a limit equal to their peak may be one too low.
        let copies = unlimited.losses.sounds[sound.index()].most_copies as u32;
        for limit in (copies..=copies + 1).filter(|&limit| (1..=MAX_LIMIT as u32).contains(&limit)) {
            let trial = self.trials.run(sound, Edit { limit: Some(limit), ..unlimited.edit })?;
            if trial.losses.lost(sound) <= unlimited.losses.lost(sound) {
                return Ok(trial);
            }
        }
        Ok(unlimited)
    }

    /// Raises the priority to just above each rival in turn, since beating one rival may expose the next.
    fn raise_priority(&self, sound: SoundId, from: &Trial) -> Result<Trial> {
        let (mut best, mut latest) = (from.clone(), from.clone());
        while let Some(priority) = self.next_priority(sound, &latest) {
            latest = self.trials.run(sound, Edit { priority: Some(priority), ..from.edit })?;
            best = std::cmp::min_by_key(best, latest.clone(), |trial| trial.losses.lost(sound));
        }
        Ok(best)
    }

    fn next_priority(&self, sound: SoundId, Trial { edit, losses }: &Trial) -> Option<u8> {
        let own = edit.priority.unwrap_or(self.bank.sounds()[sound.index()].priority);
        let rival = losses.sounds[sound.index()].strongest_rival.filter(|&rival| rival >= own);
        // A sound loses to its own copies when every other voice has a sound with a higher priority.
        let others = self.bank.sounds().iter().zip(&losses.replayed.counters).enumerate();
        let heard = others.filter(|&(other, (_, counters))| other != sound.index() && counters.started > 0);
        let next_above = heard.map(|(_, (other, _))| other.priority).filter(|&other| other >= own).min();
        rival.or(next_above).filter(|_| losses.lost_to(sound, &[Reason::Priority]) > 0)?.checked_add(1)
    }

    /// Finds the fewest voices that lose no more plays than the most voices do.
    fn raise_channels(&self, sound: SoundId, from: &Trial) -> Result<Trial> {
        if from.losses.lost_to(sound, &[Reason::Priority]) == 0 {
            return Ok(from.clone());
        }
        let (mut too_few, mut enough) = (self.bank.channels(), *CHANNELS.end());
        let mut best = self.trials.run(sound, Edit { channels: Some(enough), ..from.edit })?;
        if best.losses.lost(sound) >= from.losses.lost(sound) {
            return Ok(best);
        }
        while too_few + 1 < enough {
            let channels = too_few.midpoint(enough);
            let trial = self.trials.run(sound, Edit { channels: Some(channels), ..from.edit })?;
            if trial.losses.lost(sound) <= best.losses.lost(sound) {
                (best, enough) = (trial, channels);
            } else {
                too_few = channels;
            }
        }
        Ok(best)
    }
}
