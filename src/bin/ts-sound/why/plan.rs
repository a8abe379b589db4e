//! Decides how many changes to try, so that even a long scene takes only seconds.
//!
//! The budget counts events instead of time, so that the same files give the same answer on every machine.

use ts_sound::{Reason, SoundId};

use super::losses::{LIMIT_CONTESTS, Losses};

/// The work that all replays together may take, in events.
const BUDGET: u64 = 8_000_000;
/// Replaying this much idle time costs about as much as one event.
const MS_PER_EVENT: u64 = 100;
/// Roughly how many replays it takes to find the smallest changes for one sound.
const REPLAYS_PER_SEARCH: u64 = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Searches for the smallest change that gives the best result, and for pairs of changes.
    Thorough,
    /// Tries one value for each key.
    Quick,
}

pub struct Plan {
    pub effort: Effort,
    /// How many of the sounds that lost plays get changes tried, starting with the worst affected.
    pub sounds: usize,
}

impl Plan {
    pub fn thorough(losers: &[SoundId]) -> Self {
        Self { effort: Effort::Thorough, sounds: losers.len() }
    }

    pub fn within_budget(as_it_is: &Losses, losers: &[SoundId]) -> Self {
        let replays = BUDGET / (as_it_is.events + u64::from(as_it_is.replayed.end_ms) / MS_PER_EVENT).max(1);
        let keys_to_try = |&sound: &SoundId| {
            let has_lost_to = |reasons| u64::from(as_it_is.lost_to(sound, reasons) > 0);
            has_lost_to(&LIMIT_CONTESTS[..]) + has_lost_to(&[Reason::Priority])
        };
        if losers.iter().filter(|sound| keys_to_try(sound) > 0).count() as u64 * REPLAYS_PER_SEARCH <= replays {
            return Self::thorough(losers);
        }
        let mut needed = 0;
        let fitting = losers.iter().take_while(|sound| {
            needed += keys_to_try(sound);
            needed <= replays
        });
        Self { effort: Effort::Quick, sounds: fitting.count().max(1) }
    }
}
