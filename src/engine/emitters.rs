//! Emitters: sounds that are kept at a place, and that start again whenever they come into range.

use std::collections::BTreeMap;
use std::sync::Arc;

use ts_sound_bank::sounds::{Bank, Sound, SoundId};

use super::Engine;
use super::admission::Content;
use super::events::Reason;
use super::levels::Group;
use super::params::PlayParams;
use super::place::{IsRevealed, Place};
use super::play::{Origin, Play};
use super::plays::PlayId;
use super::resources::Resources;

pub(crate) const MAX_EMITTERS: usize = 4096;
const SHORTEST_RETRY_MS: u32 = 250;

/// With more emitters than this, their retries are spread over time. All in one frame, they would make it slow.
const CROWD: usize = 64;

/// An emitter, as the host sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EmitterInfo {
    /// The key that it was added under.
    pub key: u64,
    /// Its sound.
    pub sound: SoundId,
    /// Where it is.
    pub place: Place,
    /// The caller's volume.
    pub volume: f32,
    /// The slider that it obeys.
    pub group: Group,
    /// Whether it is kept silent.
    pub suspended: bool,
    /// Its play, if one is live.
    pub play: Option<PlayId>,
}

pub(crate) struct Emitter {
    id: SoundId,
    sound: Arc<Sound>,
    place: Place,
    params: PlayParams,
    state: State,
    /// Whether its last attempt to start got no voice.
    was_refused: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// The emitter has not played yet.
    New,
    Playing(PlayId),
    Silent {
        until_ms: u64,
    },
    Suspended,
}

impl State {
    const READY: Self = Self::Silent { until_ms: 0 };
}

impl Emitter {
    pub(crate) fn new(id: SoundId, sound: Arc<Sound>, place: Place, params: PlayParams) -> Self {
        Self { id, sound, place, params, state: State::New, was_refused: false }
    }

    pub(crate) fn is_endless(&self) -> bool {
        self.sound.is_endless()
    }

    pub(crate) fn info(&self, key: u64) -> EmitterInfo {
        let PlayParams { volume, group, .. } = self.params;
        let suspended = self.state == State::Suspended;
        EmitterInfo { key, sound: self.id, place: self.place, volume, group, suspended, play: self.play() }
    }

    pub(crate) fn params(&self) -> PlayParams {
        self.params.place(self.place)
    }

    fn play(&self) -> Option<PlayId> {
        match self.state {
            State::Playing(play) => Some(play),
            _ => None,
        }
    }
}

pub(super) struct Emitters {
    by_key: BTreeMap<u64, Emitter>,
    /// False only in the replay of a scene or a trace that does not ask for it.
    spreads_retries: bool,
}

impl Emitters {
    pub(super) fn new() -> Self {
        Self { by_key: BTreeMap::new(), spreads_retries: true }
    }

    /// Gives the emitters of a sound its new definition.
    pub(super) fn redefine(&mut self, id: SoundId, sound: &Arc<Sound>) {
        for emitter in self.by_key.values_mut().filter(|emitter| emitter.id == id) {
            emitter.sound = Arc::clone(sound);
        }
    }

    pub(super) fn note_end(&mut self, play: &mut Play, reason: Reason, now_ms: u64) {
        let Some(key) = play.emitter() else { return };
        let spread_ms = if self.spreads_retries && self.by_key.len() > CROWD { hash_to_byte(key) } else { 0 };
        let Some(emitter) = self.by_key.get_mut(&key) else { return };
        if !emitter.is_endless() {
            self.by_key.remove(&key);
        } else if matches!(reason, Reason::OutOfRange | Reason::Shrouded | Reason::Stopped) {
            emitter.state = State::READY;
            emitter.was_refused = play.is_retry();
        } else {
            emitter.was_refused = !play.sequencer.has_begun();
            let wait_ms = play.sequencer.draw_delay(&play.sound).max(SHORTEST_RETRY_MS);
            emitter.state = State::Silent { until_ms: now_ms + u64::from(wait_ms) + spread_ms };
        }
    }
}

/// Fibonacci hashing, which gives neighbouring keys values that are far apart.
fn hash_to_byte(key: u64) -> u64 {
    key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56
}

impl Engine {
    #[cfg(feature = "scenes")]
    pub(crate) fn set_spreads_retries(&mut self, spreads: bool) {
        self.emitters.spreads_retries = spreads;
    }

    pub(crate) fn emitters(&self) -> &BTreeMap<u64, Emitter> {
        &self.emitters.by_key
    }

    /// The shortest time for which an emitter with no voice will stay silent. Returns `None` if it has not played yet.
    pub(crate) fn emitter_wait_ms(&self, emitter: &Emitter) -> Option<u32> {
        match emitter.state {
            State::New => None,
            State::Playing(play) => Some(self.rest_ms(play)),
            State::Silent { until_ms } => Some(until_ms.saturating_sub(self.clock.game_ms()) as u32),
            State::Suspended => Some(0),
        }
    }

    pub(crate) fn is_out_of_range(&self, emitter: &Emitter) -> bool {
        self.listener.fade(&emitter.sound, emitter.place) == 0.0
    }

    /// Adds an emitter that will start after `wait_ms`, without its attack.
    pub(crate) fn add_waiting_emitter(&mut self, key: u64, emitter: Emitter, wait_ms: u32) {
        let state = State::Silent { until_ms: self.clock.game_ms() + u64::from(wait_ms) };
        self.add_emitter(key, Emitter { state, ..emitter });
    }

    pub(crate) fn add_emitter(&mut self, key: u64, emitter: Emitter) {
        self.remove_emitter(key);
        self.emitters.by_key.insert(key, emitter);
    }

    pub(crate) fn remove_emitter(&mut self, key: u64) -> Option<()> {
        if let Some(play) = self.emitters.by_key.remove(&key)?.play() {
            self.stop(play, 0);
        }
        Some(())
    }

    /// Removes an emitter, and returns its play, which continues like one that the game requested.
    pub(crate) fn detach_emitter(&mut self, key: u64) -> Option<Option<PlayId>> {
        let play = self.emitters.by_key.remove(&key)?.play();
        if let Some(serial) = play.and_then(|play| self.serial(play)) {
            self.plays[serial].origin = Origin::Game;
        }
        Some(play)
    }

    pub(crate) fn play_of_emitter(&self, key: u64) -> Option<PlayId> {
        self.emitters.by_key.get(&key)?.play()
    }

    pub(crate) fn clear_emitters(&mut self) {
        while let Some((&key, _)) = self.emitters.by_key.first_key_value() {
            self.remove_emitter(key);
        }
    }

    pub(crate) fn move_emitter(&mut self, key: u64, place: Place, is_revealed: IsRevealed) -> Option<()> {
        let emitter = self.emitters.by_key.get_mut(&key)?;
        emitter.place = place;
        if let Some(play) = emitter.play() {
            self.set_place(play, place, is_revealed);
        }
        Some(())
    }

    pub(crate) fn set_emitter_suspended(&mut self, key: u64, suspended: bool) -> Option<()> {
        if let Some(play) = self.emitters.by_key.get(&key)?.play().filter(|_| suspended) {
            self.stop(play, 0);
        }
        // If the sound plays only once, stopping it has removed its emitter.
        if let Some(emitter) = self.emitters.by_key.get_mut(&key)
            && suspended != (emitter.state == State::Suspended)
        {
            emitter.state = if suspended { State::Suspended } else { State::READY };
        }
        Some(())
    }

    /// Looks up each emitter's sound by name in a new table. Returns the emitters whose sound is no longer listed.
    pub(crate) fn rebind_emitters(&mut self, bank: &Bank) -> Vec<(u64, Arc<Sound>)> {
        let mut gone = Vec::new();
        for (&key, emitter) in &mut self.emitters.by_key {
            match bank.find(&emitter.sound.name) {
                Some(id) => (emitter.id, emitter.sound) = (id, Arc::clone(&bank.sounds()[id.index()])),
                None => gone.push((key, Arc::clone(&emitter.sound))),
            }
        }
        gone
    }

    /// The first emitter among `keys` that should start now.
    pub(crate) fn next_due_emitter(
        &mut self,
        keys: impl std::ops::RangeBounds<u64>,
        is_revealed: IsRevealed,
    ) -> Option<u64> {
        self.listener.view?;
        let now_ms = self.clock.game_ms();
        for (&key, emitter) in self.emitters.by_key.range_mut(keys) {
            match emitter.state {
                State::New => {}
                State::Silent { until_ms } if until_ms <= now_ms => {}
                _ => continue,
            }
            let spatial = self.listener.hear(&emitter.sound, emitter.place, is_revealed);
            if emitter.params.silenced_by(&emitter.sound, spatial).is_none() || !emitter.is_endless() {
                return Some(key);
            }
            emitter.state = State::READY;
        }
        None
    }

    /// Starts an emitter that is due. A refusal is not an error for an endless loop, because it will try again.
    pub(crate) fn start_emitter(
        &mut self,
        key: u64,
        is_revealed: IsRevealed,
        resources: &mut impl Resources,
    ) -> Result<(), Reason> {
        let emitter = &self.emitters.by_key[&key];
        let again = PlayParams { skips_predelay: false, ..emitter.params.skip_attack() };
        let (origin, params) = match emitter.state {
            State::New => (Origin::Emitter(key), emitter.params),
            _ if emitter.was_refused => (Origin::EmitterRetry(key), again),
            _ => (Origin::EmitterRestart(key), again),
        };
        let (sound, params) = (Arc::clone(&emitter.sound), params.place(emitter.place));
        let request = self.prepare(sound, Content::Listed(emitter.id), params, is_revealed);
        match (self.request_for(origin, request, resources), self.emitters.by_key.get_mut(&key)) {
            (Ok(play), Some(emitter)) => emitter.state = State::Playing(play),
            (Err(reason), None) => return Err(reason),
            _ => {}
        }
        Ok(())
    }
}
