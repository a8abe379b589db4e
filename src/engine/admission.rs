//! From a request to a voice.

use std::sync::Arc;

use ts_sound_bank::sounds::{Sound, SoundId};

use super::allocator::{self, Contest};
use super::place::Spatial;
use super::play::{Origin, Phase, Play};
use super::plays::{MAX_PLAYS, Serial};
use super::sequencer::Sequencer;
use super::{Cause, Engine, EventKind, IsRevealed, PlayId, PlayParams, Reason, Room};
use crate::samples::Audio;

pub(crate) struct Request {
    pub(crate) sound: Arc<Sound>,
    /// Nothing for a stream, a sink or a file image.
    pub(crate) id: Option<SoundId>,
    pub(crate) audio: Audio,
    pub(crate) params: PlayParams,
    pub(crate) room: Room,
}

impl Engine {
    pub(crate) fn request(&mut self, request: Request, is_revealed: IsRevealed) -> Result<PlayId, Reason> {
        self.request_for(Origin::Game, request, is_revealed)
    }

    pub(super) fn request_for(
        &mut self,
        origin: Origin,
        request: Request,
        is_revealed: IsRevealed,
    ) -> Result<PlayId, Reason> {
        let room = request.room;
        let serial = self.register(origin, request, is_revealed);
        match self.receive(serial, room) {
            Ok(()) => {}
            Err(cause @ (Reason::Limit | Reason::Priority, _)) if self.plays[serial].queues() => {
                self.log(serial, EventKind::Queued, Some(cause));
            }
            Err(cause) => {
                let reason = cause.0;
                self.conclude(serial, EventKind::Refused, cause, 0);
                return Err(reason);
            }
        }
        Ok(serial.handle())
    }

    fn register(&mut self, origin: Origin, request: Request, is_revealed: IsRevealed) -> Serial {
        let Request { sound, id, audio, params, .. } = request;
        let listing = id.map(|id| (id, self.registry.key(id)));
        if let Some((_, key)) = listing {
            self.registry.record(key).counters.count_request();
        }
        let [_, body, decays] = sound.parts();
        let playable = audio.loaded().within(if params.skips_attack { body.start } else { 0 }..decays.end);
        let spatial = match params.place {
            Some(place) => Spatial::of(&sound, place, self.view.as_ref(), is_revealed),
            None => Spatial::unplaced(params.pan),
        };
        let serial = self.plays.next_serial();
        self.plays.insert(Play {
            serial,
            luck: self.rng.splits(),
            sequencer: Sequencer::new(&sound, playable, self.rng.split()),
            sound,
            listing,
            audio,
            origin,
            group: params.group,
            volume: params.volume,
            place: params.place,
            spatial,
            phase: Phase::Queued { waited_ms: 0 },
            paused: false,
            natural_end: Reason::Finished,
        });
        serial
    }

    /// Turns a new play away for the first reason that applies, or lets it rest or start.
    fn receive(&mut self, serial: Serial, room: Room) -> Result<(), Cause> {
        let live = self.live_plays();
        let play = &mut self.plays[serial];
        if play.is_inaudible() {
            Err((Reason::Inaudible, None))
        } else if !play.sequencer.has_samples() {
            Err((Reason::NoSample, None))
        } else if live > MAX_PLAYS {
            Err((Reason::Full, None))
        } else if let Some(left_ms) = play.sequencer.predelay(&play.sound) {
            play.phase = Phase::Resting { left_ms };
            self.log(serial, EventKind::Resting, None);
            Ok(())
        } else {
            self.admit(serial, room)
        }
    }

    /// Gives a play a voice if it wins its contests, and stops the plays that it beats.
    pub(super) fn admit(&mut self, serial: Serial, room: Room) -> Result<(), Cause> {
        let play = &self.plays[serial];
        if play.is_inaudible() {
            return Err((Reason::Inaudible, None));
        }
        let (claim, limit) = (play.claim(), play.sound.limit as usize);
        let at_limit = allocator::contest_limit(claim, play.tie_policy(), self.plays.copies_of(play), limit);
        let for_voice = match at_limit {
            Contest::LosesTo(..) => Contest::Unopposed,
            _ if !play.group.shares_channels() => Contest::Unopposed,
            _ => allocator::contest_voice(claim, self.plays.holders(), at_limit.loser(), self.channels),
        };
        let contests = [at_limit, for_voice];
        if room == Room::NoBuffer && !contests.iter().any(|contest| matches!(contest, Contest::LosesTo(..))) {
            return Err((Reason::NoBuffer, None));
        }
        let mut victory = None;
        for contest in contests {
            match contest {
                Contest::Unopposed => {}
                Contest::LosesTo(winner, reason) => return Err((reason, Some(self.plays[winner].party()))),
                Contest::Beats(loser, reason) => {
                    victory = Some((reason, Some(self.plays[loser].party())));
                    self.conclude(loser, EventKind::Displaced, (reason, Some(self.plays[serial].party())), 0);
                }
            }
        }
        let kind = if self.plays[serial].sequencer.has_begun() { EventKind::Resumed } else { EventKind::Started };
        self.log(serial, kind, victory);
        self.give_voice(serial);
        Ok(())
    }

    pub(super) fn give_voice(&mut self, serial: Serial) {
        let play = &mut self.plays[serial];
        let mut no_turn = 0;
        let turn = play.name_key().map_or(&mut no_turn, |key| &mut self.registry.record(key).turn);
        let plan = play.sequencer.next_plan(&play.sound, turn);
        let held = self.clock.is_paused() || play.paused;
        let voice = self.voices.start(serial, play.audio.clone(), plan, play.signal(), &self.levels, held);
        play.phase = Phase::Playing(voice);
        self.plays.note_voice_taken(serial);
    }

    /// Sets the number of voices. Plays that no longer fit give way as they would to a newcomer.
    pub(crate) fn set_channels(&mut self, channels: usize) {
        self.channels = channels;
        while self.plays.voices_in_use() > channels
            && let Some(holder) = allocator::first_to_give_way(self.plays.holders())
        {
            self.conclude(holder.serial, EventKind::Displaced, (Reason::Channels, None), 0);
        }
    }
}
