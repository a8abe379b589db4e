//! What the host can ask. Nothing here changes what is heard.

use std::sync::Arc;

use ts_sound_bank::sounds::{Sound, SoundId};
use ts_sound_formats::error::Result;

use super::Manager;
use crate::engine::{Counters, Event, Party, PlayId, PlayState};

/// How busy a manager is. Fading tails count nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The voices that effects share.
    pub channels: usize,
    /// Those of them that a play holds.
    pub voices_in_use: usize,
    /// Plays that are playing, resting or queued, in any group.
    pub live_plays: usize,
    /// Emitters, heard or not.
    pub emitters: usize,
    /// The decoded audio that is kept from files.
    pub cache_bytes: usize,
}

impl Manager {
    /// The sounds, in the order of their ids.
    pub fn sounds(&self) -> &[Arc<Sound>] {
        self.driver.bank().sounds()
    }

    /// The definition of a sound.
    pub fn sound(&self, sound: SoundId) -> Result<&Sound> {
        Ok(self.driver.bank().sound(sound)?)
    }

    /// The sound called `name`, in any letter case.
    pub fn find(&self, name: &str) -> Option<SoundId> {
        self.driver.bank().find(name)
    }

    /// 0 at first, and different after each load of definitions, when ids may have changed.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// What a play was doing at the last tick or request.
    pub fn state(&self, play: PlayId) -> PlayState {
        self.driver.engine().state(play)
    }

    /// The sound of a live play, unless it is a stream, a sink or a file image, or its name is gone from the table.
    pub fn sound_of(&self, play: PlayId) -> Option<SoundId> {
        self.current_id(&self.driver.engine().party(play)?)
    }

    /// Whether a play has a voice, or has been stopped and is still fading.
    pub fn is_sounding(&self, play: PlayId) -> bool {
        self.state(play) == PlayState::Playing || self.driver.engine().fade_ms(play).is_some()
    }

    /// How busy the manager is.
    pub fn stats(&self) -> Stats {
        Stats {
            channels: self.driver.engine().channels(),
            voices_in_use: self.driver.engine().voices_in_use(),
            live_plays: self.driver.engine().live_plays(),
            emitters: self.driver.engine().emitters().len(),
            cache_bytes: self.driver.cache_bytes(),
        }
    }

    /// What became of the requests for a sound, under any table that has had its name.
    pub fn counters(&self, sound: SoundId) -> Result<Counters> {
        self.driver.bank().sound(sound).map(|_| self.driver.engine().counters(sound))
    }

    /// The oldest event that has not been polled. The log keeps the last 2,048.
    pub fn poll_event(&mut self) -> Option<Event> {
        let mut event = self.driver.poll_event()?;
        for party in std::iter::once(&mut event.subject).chain(&mut event.other) {
            party.sound = self.current_id(party);
        }
        Some(event)
    }

    /// A play may have begun under an earlier table.
    fn current_id(&self, party: &Party) -> Option<SoundId> {
        let is_current =
            |&id: &SoundId| self.sounds().get(id.index()).is_some_and(|now| Arc::ptr_eq(now, &party.definition));
        Some(party.sound?).filter(is_current).or_else(|| self.find(&party.definition.name))
    }
}
