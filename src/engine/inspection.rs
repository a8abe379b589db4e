//! What a trace needs to know of the engine, and what a replay needs to set.

use ts_sound_bank::sounds::{Control, SoundId};

use super::Engine;
use super::events::{PlayInfo, Traced};
use super::levels::{Fader, Group};
use super::params::PlayParams;
use super::place::{IsRevealed, Listener};
use super::play::Phase;
use super::plays::PlayId;
use super::rng::Rng;
use crate::samples::Audio;

/// A live play, with what is needed to request it again.
pub(crate) struct LivePlay {
    pub(crate) info: PlayInfo,
    pub(crate) audio: Option<Audio>,
    pub(crate) params: PlayParams,
    pub(crate) rng_position: u64,
    pub(crate) paused: bool,
}

impl Engine {
    /// How many draws the manager's generator has made: one for each request.
    pub(crate) fn rng_position(&self) -> u64 {
        self.rng.splits()
    }

    pub(crate) fn seed(&self) -> u32 {
        self.seed
    }

    pub(crate) fn set_rng_position(&mut self, draws: u64) {
        if self.rng_position() != draws {
            self.rng = Rng::after(self.seed, draws);
        }
    }

    /// Starts or stops keeping each event for a trace.
    pub(crate) fn set_traced(&mut self, is_traced: bool) {
        self.events.traced = is_traced.then(Vec::new);
    }

    /// The events that have been kept for the trace, or `None` if there is no trace.
    pub(crate) fn traced(&mut self) -> Option<&mut Vec<Traced>> {
        self.events.traced.as_mut()
    }

    /// The time that the last tick found to have passed.
    pub(crate) fn elapsed_ms(&self) -> u32 {
        self.clock.elapsed_ms()
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.clock.is_paused()
    }

    /// Whether a play is paused, by itself or with all the others.
    pub(crate) fn is_frozen(&self, play: PlayId) -> bool {
        self.is_paused()
            || self.plays.find(play).is_some_and(|play| play.paused || self.is_group_paused(play.params.group))
    }

    pub(crate) fn is_group_paused(&self, group: Group) -> bool {
        self.voices.is_group_paused(group)
    }

    pub(crate) fn listener(&self) -> &Listener {
        &self.listener
    }

    /// The level that a fader has, or is fading to.
    pub(crate) fn target_level(&self, fader: Fader) -> f32 {
        self.levels.get(fader).target()
    }

    /// Which body sample a `SEQUENTIAL` sound plays next.
    pub(crate) fn sequence_index(&self, sound: SoundId) -> u32 {
        self.registry.sequence_index(self.registry.key(sound))
    }

    #[cfg(feature = "scenes")]
    pub(crate) fn set_sequence_index(&mut self, sound: SoundId, sequence_index: u32) {
        self.registry.record(self.registry.key(sound)).sequence_index = sequence_index;
    }

    /// The live plays, oldest first.
    pub(crate) fn live(&self) -> Vec<LivePlay> {
        let plays = self.plays.oldest_first().iter().map(|&serial| &self.plays[serial]);
        let live = plays.map(|play| LivePlay {
            info: play.info(),
            audio: play.audio.clone(),
            params: PlayParams {
                skips_attack: false,
                skips_predelay: play.sound.control.contains(Control::PREDELAY),
                fade_in_ms: 0,
                plays_if_silent: play.params.plays_if_silent || play.params.volume == 0.0,
                ..play.params
            },
            rng_position: play.rng_position,
            paused: play.paused,
        });
        live.collect()
    }

    /// Asks the host about a play's cell, if the next view would ask.
    pub(crate) fn ask_about_shroud(&self, play: PlayId, is_revealed: IsRevealed) {
        if let Some(play) = self.plays.find(play)
            && let Some(place) = play.params.place
        {
            self.listener.hear(&play.sound, place, is_revealed);
        }
    }

    /// What is left of a play's rest.
    pub(super) fn rest_ms(&self, play: PlayId) -> u32 {
        match self.plays.find(play).map(|play| play.phase) {
            Some(Phase::AboutToRest { ms } | Phase::Resting { left_ms: ms }) => ms,
            _ => 0,
        }
    }
}
