//! Queries. Nothing here changes what is heard.

use std::sync::Arc;

use ts_sound_bank::sounds::{Sound, SoundId};
use ts_sound_formats::error::Result;

use super::Manager;
use super::backend::warner;
use crate::engine::{Counters, Event, PlayId, PlayInfo, PlayState, longest_play_ms};

/// Current usage. Stopped sounds that are still fading out are not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The voices that effects share.
    pub channels: usize,
    /// How many of those voices are held by a play.
    pub voices_in_use: usize,
    /// Plays that are playing, resting or queued, in any group.
    pub live_plays: usize,
    /// The number of emitters, audible or not.
    pub emitters: usize,
    /// The memory that samples hold: those from files, those from memory, and the starts that a worker prefetches.
    pub cache_bytes: usize,
}

impl Manager {
    /// The sounds, in the order of their ids.
    pub fn sounds(&self) -> &[Arc<Sound>] {
        self.bank.sounds()
    }

    /// The definition of a sound.
    pub fn sound(&self, sound: SoundId) -> Result<&Sound> {
        Ok(self.bank.sound(sound)?)
    }

    /// The sound called `name`, in any letter case.
    pub fn find(&self, name: &str) -> Option<SoundId> {
        self.bank.find(name)
    }

    /// A number that changes whenever a list is loaded, since sound ids may have changed then. It starts at 0.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// What a play was doing at the last tick or request.
    pub fn state(&self, play: PlayId) -> PlayState {
        self.engine.state(play)
    }

    /// Returns the sound of a live play. Returns `None` for a stream, a sink or an in-memory file, or if the sound's
    /// name is no longer in the table.
    pub fn sound_of(&self, play: PlayId) -> Option<SoundId> {
        self.current_id(&self.engine.info(play)?)
    }

    /// The length of the longest play of a sound, with its attack, cycles and decay. Pitch shifts and `Delay=` are not
    /// counted. It is `None` for an endless loop, and 0 if none of the samples loads.
    pub fn length_ms(&mut self, sound: SoundId) -> Result<Option<u32>> {
        let definition = self.bank.sound(sound)?;
        let mut warn = warner(&mut self.backend.log);
        let length = |position| self.backend.cache.sample_length(sound, definition, position, &mut warn);
        let lengths: Vec<_> = (0..definition.samples.len() as u8).map(length).collect();
        Ok(longest_play_ms(definition, &lengths))
    }

    /// How long a play has been heard, or `None` if it is gone. Pauses are not counted. The position starts again from 0
    /// after each rest of a `Delay=`, and after [`leave_loop`](Self::leave_loop).
    pub fn position_ms(&mut self, play: PlayId) -> Option<u32> {
        let heard = self.progress(play).map_or(0, |progress| progress.heard);
        let ms = u32::try_from(heard * 1000 / u64::from(self.sample_rate)).unwrap_or(u32::MAX);
        (self.state(play) != PlayState::Gone).then_some(ms)
    }

    /// Whether a play has a voice, or has been stopped and is still fading.
    pub fn is_sounding(&self, play: PlayId) -> bool {
        self.state(play) == PlayState::Playing || self.engine.fade_ms(play).is_some()
    }

    /// Current usage.
    pub fn stats(&self) -> Stats {
        Stats {
            channels: self.engine.channels(),
            voices_in_use: self.engine.voices_in_use(),
            live_plays: self.engine.live_plays(),
            emitters: self.engine.emitters().len(),
            cache_bytes: self.backend.cache.bytes(),
        }
    }

    /// What happened to the requests for a sound. The counts follow the sound's name across reloads.
    pub fn counters(&self, sound: SoundId) -> Result<Counters> {
        self.bank.sound(sound).map(|_| self.engine.counters(sound))
    }

    /// The oldest event that has not been polled. The log keeps the last 2,048.
    pub fn poll_event(&mut self) -> Option<Event> {
        let mut event = self.engine.poll_event()?;
        for info in std::iter::once(&mut event.subject).chain(&mut event.other) {
            info.sound = self.current_id(info);
        }
        Some(event)
    }

    /// Finds a play's sound in the current table. The play may have begun under an earlier one.
    fn current_id(&self, info: &PlayInfo) -> Option<SoundId> {
        let is_current =
            |&id: &SoundId| self.sounds().get(id.index()).is_some_and(|now| Arc::ptr_eq(now, &info.definition));
        Some(info.sound?).filter(is_current).or_else(|| self.find(&info.definition.name))
    }
}
