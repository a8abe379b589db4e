//! What a trace needs to know of the engine, and what a replay needs to set.

use ts_sound_bank::sounds::SoundId;

use super::place::Spatial;
use super::play::Phase;
use super::{Engine, Event, Fader, IsRevealed, Party, Plan, PlayId, PlayParams, VoiceCommand};
use crate::samples::Audio;

/// A play that has a voice, as the request that would start it again.
pub(crate) struct UnderWay {
    pub(crate) party: Party,
    pub(crate) audio: Audio,
    pub(crate) params: PlayParams,
    pub(crate) luck: u64,
    pub(crate) paused: bool,
}

impl Engine {
    pub(crate) fn upcoming_play(&self) -> PlayId {
        self.plays.upcoming().handle()
    }

    /// How many draws the manager's rng have made: one for each request.
    pub(crate) fn luck(&self) -> u64 {
        self.rng.splits()
    }

    pub(crate) fn events_logged(&self) -> u64 {
        self.events.logged()
    }

    /// The events after the first `seen`. None of them may have been polled.
    pub(crate) fn events_since(&self, seen: u64) -> impl Iterator<Item = &Event> {
        self.events.since(seen)
    }

    /// What the commands that have not been taken will start for `play`.
    pub(crate) fn starting(&self, play: PlayId) -> Option<(&Audio, &Plan)> {
        let voice = self.voice_of(play)?;
        self.voices.commands.iter().rev().find_map(|command| match command {
            (ordered, VoiceCommand::Start { audio, plan, .. }) if *ordered == voice => Some((audio, plan)),
            _ => None,
        })
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.clock.is_paused()
    }

    pub(crate) fn view(&self) -> Option<[i32; 4]> {
        self.view.map(|view| view.rectangle())
    }

    /// Where a fader is, or is going.
    pub(crate) fn target_level(&mut self, fader: Fader) -> f32 {
        self.levels.target(fader)
    }

    pub(crate) fn turn(&mut self, sound: SoundId) -> &mut u32 {
        &mut self.registry.record(self.registry.key(sound)).turn
    }

    /// Oldest first.
    pub(crate) fn under_way(&self) -> Vec<UnderWay> {
        let plays = self.plays.oldest_first().iter().map(|&serial| &self.plays[serial]);
        let under_way = plays.filter(|play| play.voice().is_some()).map(|play| UnderWay {
            party: play.party(),
            audio: play.audio.clone(),
            params: PlayParams {
                volume: play.volume,
                pan: play.spatial.pan,
                group: play.group,
                place: play.place,
                skips_attack: false,
            },
            luck: play.luck,
            paused: play.paused,
        });
        under_way.collect()
    }

    /// Asks what the next view would ask for a play.
    pub(crate) fn ask_about_shroud(&self, play: PlayId, is_revealed: IsRevealed) {
        if let Some(play) = self.plays.find(play)
            && let Some(place) = play.place
        {
            Spatial::of(&play.sound, place, self.view.as_ref(), is_revealed);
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

#[cfg(feature = "scenes")]
impl Engine {
    pub(crate) fn keep_every_event(&mut self) {
        self.events.room = usize::MAX;
    }

    /// Oldest first.
    pub(crate) fn parties(&self) -> Vec<Party> {
        self.plays.oldest_first().iter().map(|&serial| self.plays[serial].party()).collect()
    }

    pub(crate) fn set_luck(&mut self, seed: u32, draws: u64) {
        if self.luck() != draws {
            self.rng = super::Rng::after(seed, draws);
        }
    }
}
