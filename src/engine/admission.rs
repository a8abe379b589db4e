//! Admission: how a request becomes a play, and how a play gets a voice.

use std::borrow::Cow;
use std::sync::Arc;

use ts_sound_bank::sounds::{Control, Sound, SoundId};

use super::allocator::{self, Claim, Contest};
use super::events::{EventKind, Reason};
use super::levels::Group;
use super::params::PlayParams;
use super::place::{IsRevealed, Spatial};
use super::play::{Origin, Phase, Play};
use super::plays::{MAX_PLAYS, PlayId, Serial};
use super::ramp::Ramp;
use super::resources::Resources;
use super::sequencer::{Plan, Sequencer};
use super::{Cause, Engine};
use crate::samples::{Audio, Repeat, SampleMask};

pub(crate) struct PlayRequest {
    sound: Arc<Sound>,
    content: Content,
    params: PlayParams,
    spatial: Spatial,
}

/// What a request is for.
pub(crate) enum Content {
    /// A sound from the list. Its samples are fetched only if it wins a voice.
    Listed(SoundId),
    /// A stream, a sink or a file image.
    Unlisted(Audio),
}

/// The definition of a play that no INI lists.
pub(crate) fn unlisted_sound(name: &str, priority: u8, repeat: Repeat) -> Arc<Sound> {
    let mut sound = Sound::named(name);
    sound.priority = priority;
    sound.limit = 0;
    sound.control.set(Control::LOOP, repeat == Repeat::Forever);
    Arc::new(sound)
}

/// Whether a play is refused if the output has no buffer for it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Buffer {
    Required,
    /// A play that starts during a tick has no caller to report to, so it starts without a buffer and retries.
    MayFollow,
}

/// The samples that a play would begin with. Nothing changes until the choice is committed.
struct Choice {
    sequencer: Sequencer,
    sequence_index: u32,
    audio: Option<Audio>,
}

impl PlayRequest {
    pub(crate) fn is_inaudible(&self) -> bool {
        self.params.silenced_by(&self.sound, self.spatial).is_some()
    }
}

impl Engine {
    /// Works out how a sound would be heard from the current view.
    pub(crate) fn prepare(
        &self,
        sound: Arc<Sound>,
        content: Content,
        params: PlayParams,
        is_revealed: IsRevealed,
    ) -> PlayRequest {
        let spatial = match params.place {
            Some(place) => self.listener.hear(&sound, place, is_revealed),
            None => Spatial::unplaced(params.pan),
        };
        PlayRequest { sound, content, params, spatial }
    }

    pub(crate) fn request(&mut self, request: PlayRequest, resources: &mut impl Resources) -> Result<PlayId, Reason> {
        self.request_for(Origin::Game, request, resources)
    }

    pub(super) fn request_for(
        &mut self,
        origin: Origin,
        request: PlayRequest,
        resources: &mut impl Resources,
    ) -> Result<PlayId, Reason> {
        let serial = self.register(origin, request);
        if !self.plays[serial].is_retry() {
            self.count_request(serial);
        }
        match self.receive(serial, resources) {
            Ok(()) => {}
            Err(cause @ (Reason::Limit | Reason::Priority, _)) if self.plays[serial].queues() => {
                self.log(serial, EventKind::Queued, Some(cause), None);
            }
            Err(cause) => {
                let reason = cause.0;
                self.conclude(serial, EventKind::Refused, cause, 0);
                return Err(reason);
            }
        }
        Ok(serial.handle())
    }

    fn count_request(&mut self, serial: Serial) {
        if let Some(key) = self.plays[serial].name_key() {
            self.registry.record(key).counters.count_request();
        }
    }

    fn register(&mut self, origin: Origin, PlayRequest { sound, content, params, spatial }: PlayRequest) -> Serial {
        let (listing, audio) = match content {
            Content::Listed(id) => (Some((id, self.registry.key(id))), None),
            Content::Unlisted(audio) => (None, Some(audio)),
        };
        let serial = self.plays.next_serial();
        self.plays.insert(serial, || Play {
            serial,
            rng_position: self.rng.splits(),
            sequencer: Sequencer::new(&sound, params, self.rng.split()),
            sound,
            listing,
            audio,
            origin,
            params,
            volume: Ramp::at(params.volume),
            fade_in: Ramp::at(0.0).to(1.0, params.fade_in_ms),
            spatial,
            phase: Phase::Queued { waited_ms: 0 },
            paused: false,
            natural_end: Reason::Finished,
        });
        serial
    }

    /// Refuses a new play for the first reason that applies, or lets it rest or start.
    fn receive(&mut self, serial: Serial, resources: &mut impl Resources) -> Result<(), Cause> {
        let live = self.live_plays();
        let play = &mut self.plays[serial];
        if let Some(reason) = play.silenced_by() {
            Err((reason, None))
        } else if live > MAX_PLAYS {
            Err((if play.has_sample(resources) { Reason::Full } else { Reason::NoSample }, None))
        } else if let Some(left_ms) = play.sequencer.predelay(&play.sound).filter(|_| !play.params.skips_predelay) {
            if !play.is_retry() {
                // Fetch its likely samples now, so that the tick which starts it need not read a file.
                let audio = self.choose(serial, resources)?.audio;
                self.plays[serial].keep(audio);
            } else if !play.has_sample(resources) {
                return Err((Reason::NoSample, None));
            }
            self.plays[serial].phase = Phase::Resting { left_ms };
            self.log(serial, EventKind::Resting, None, None);
            Ok(())
        } else {
            self.admit(serial, Buffer::Required, resources)
        }
    }

    /// Gives a play a voice if it wins its contests, and stops the plays that it beats.
    pub(super) fn admit(
        &mut self,
        serial: Serial,
        buffer: Buffer,
        resources: &mut impl Resources,
    ) -> Result<(), Cause> {
        let play = &self.plays[serial];
        if let Some(reason) = play.silenced_by() {
            return Err((reason, None));
        }
        let contests = self.contests(play);
        let has_begun = play.sequencer.has_begun();
        // Everything that can fail is done before any other play is stopped.
        let mut choice = None;
        if contests.iter().any(|contest| matches!(contest, Contest::LosesTo(..))) {
            if !has_begun && !play.has_sample(resources) {
                return Err((Reason::NoSample, None));
            }
        } else {
            if !has_begun {
                choice = Some(self.choose(serial, resources)?);
            }
            if buffer == Buffer::Required && !resources.reserve_voice() {
                return Err((Reason::NoBuffer, None));
            }
        }
        let mut victory = None;
        for contest in contests {
            match contest {
                Contest::Unopposed => {}
                Contest::LosesTo(winner, reason) => return Err((reason, Some(self.plays[winner].info()))),
                Contest::Beats(loser, reason) => {
                    victory = Some((reason, Some(self.plays[loser].info())));
                    self.conclude(loser, EventKind::Displaced, (reason, Some(self.plays[serial].info())), 0);
                }
            }
        }
        if let Some(choice) = choice {
            if self.plays[serial].is_retry() {
                self.count_request(serial);
            }
            self.commit(serial, choice);
        }
        let plan = self.plays[serial].next_plan();
        self.log(serial, if has_begun { EventKind::Resumed } else { EventKind::Started }, victory, Some(plan));
        self.give_voice(serial, plan);
        Ok(())
    }

    /// Runs the contest for the sound's `Limit=`, and then the contest for a voice.
    fn contests(&self, play: &Play) -> [Contest; 2] {
        let claim = play.claim();
        let at_limit = match play.sound.limit {
            0 => Contest::Unopposed,
            limit => allocator::contest_limit(claim, play.tie_policy(), self.plays.copies_of(play), limit as usize),
        };
        let for_voice = match at_limit {
            Contest::LosesTo(..) => Contest::Unopposed,
            _ if !play.params.group.shares_channels() => Contest::Unopposed,
            _ => allocator::contest_voice(claim, &self.rivals_of(claim.group), at_limit.loser(), self.channels),
        };
        [at_limit, for_voice]
    }

    /// The holders of the voices that a play in `group` competes for. A paused group competes only with itself, so that a
    /// menu is heard while the battle waits.
    fn rivals_of(&self, group: Group) -> Cow<'_, [Claim]> {
        let holders = self.plays.holders();
        if self.is_group_paused(Group::Effects) == self.is_group_paused(Group::System) {
            return holders.into();
        }
        holders.iter().copied().filter(|holder| holder.group == group).collect()
    }

    /// Chooses a play's samples and fetches them. If one then fails to load, the choice is made again without it.
    #[inline(always)]
    fn choose(&self, serial: Serial, resources: &mut impl Resources) -> Result<Choice, Cause> {
        let play = &self.plays[serial];
        let mut failed = SampleMask::default();
        loop {
            let mut sequencer = play.sequencer.clone();
            let mut sequence_index = play.name_key().map_or(0, |key| self.registry.sequence_index(key));
            let loads = |index| !failed.contains(index) && play.loads(index, resources);
            let wanted = sequencer.begin(&play.sound, &mut sequence_index, loads).ok_or((Reason::NoSample, None))?;
            match play.listing.map(|(id, _)| resources.fetch(id, &play.sound, wanted)).transpose() {
                Ok(audio) => return Ok(Choice { sequencer, sequence_index, audio }),
                Err(index) => failed = failed.with(index),
            }
        }
    }

    fn commit(&mut self, serial: Serial, Choice { sequencer, sequence_index, audio }: Choice) {
        let play = &mut self.plays[serial];
        play.sequencer = sequencer;
        play.keep(audio);
        if let Some(key) = play.name_key() {
            self.registry.record(key).sequence_index = sequence_index;
        }
    }

    #[inline(always)]
    pub(super) fn give_voice(&mut self, serial: Serial, plan: Plan) {
        let play = &mut self.plays[serial];
        let audio = play.audio.clone().expect("a play that has begun has its audio");
        play.phase = Phase::Playing(self.voices.start(play, audio, plan, &self.levels));
        self.plays.note_voice_taken(serial);
    }

    /// Sets the number of voices. Plays that no longer fit are displaced in the same order as by a new play.
    pub(crate) fn set_channels(&mut self, channels: usize) {
        self.channels = channels;
        for group in [Group::Effects, Group::System] {
            while self.rivals_of(group).len() > channels
                && let Some(holder) = allocator::first_to_give_way(&self.rivals_of(group))
            {
                self.conclude(holder.serial, EventKind::Displaced, (Reason::Channels, None), 0);
            }
        }
    }
}
