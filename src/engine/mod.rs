//! The rules: which plays live, which have a voice, and what each voice plays.
//!
//! The engine is pure. Requests, time and "this voice has ended" come in; commands for the output and events go out.

mod admission;
mod allocator;
mod clock;
mod commands;
mod emitters;
mod events;
mod explain;
mod inspection;
mod levels;
mod loudness;
mod params;
mod place;
mod play;
mod playback;
mod plays;
mod ramp;
mod registry;
mod reports;
mod resources;
mod rng;
mod sequencer;
mod tick;
mod voices;

use std::sync::Arc;

pub(crate) use admission::{Content, unlisted_sound};
pub(crate) use clock::LONGEST_STEP_MS;
pub(crate) use commands::{AfterFade, Ending, Factor, Gain, Ramps, VoiceCommand, VoiceId, VoiceProgress};
pub use emitters::EmitterInfo;
pub(crate) use emitters::{Emitter, MAX_EMITTERS};
pub(crate) use events::Traced;
pub use events::{Event, EventKind, PlayInfo, Reason};
pub(crate) use inspection::LivePlay;
pub(crate) use levels::Fader;
pub use levels::{Group, GroupLevels};
pub use params::PlayParams;
pub(crate) use params::clamp;
pub use place::{Falloff, Place};
pub(crate) use place::{Listener, View};
pub use play::PlayState;
pub(crate) use playback::END_FADE_MS;
pub use plays::PlayId;
pub(crate) use ramp::Ramp;
pub use registry::Counters;
pub(crate) use resources::Resources;
pub(crate) use rng::Rng;
pub(crate) use sequencer::{Cycles, Plan, longest_play_ms};
pub(crate) use voices::MAX_VOICES;

use clock::Clock;
use emitters::Emitters;
use events::EventLog;
use levels::Levels;
use play::Phase;
use plays::{MAX_PLAYS, Plays, Serial};
use registry::SoundRegistry;

use ts_sound_bank::sounds::{Sound, SoundId};
use voices::{STOP_FADE_MS, Voices};

pub(crate) struct Engine {
    plays: Plays,
    voices: Voices,
    emitters: Emitters,
    registry: SoundRegistry,
    levels: Levels,
    channels: usize,
    listener: Listener,
    clock: Clock,
    seed: u32,
    rng: Rng,
    events: EventLog,
    /// A scratch list for `for_each_play`, kept so that it does not allocate.
    pass: Vec<Serial>,
}

/// The reason for an event, and the other play if there was a contest.
type Cause = (Reason, Option<PlayInfo>);

impl Engine {
    pub(crate) fn new(seed: u32, channels: usize) -> Self {
        Self {
            plays: Plays::new(),
            voices: Voices::new(),
            emitters: Emitters::new(),
            registry: SoundRegistry::default(),
            levels: Levels::default(),
            channels,
            listener: Listener::default(),
            clock: Clock::default(),
            seed,
            rng: Rng::new(seed),
            events: EventLog::new(),
            pass: Vec::with_capacity(MAX_PLAYS),
        }
    }

    /// Takes the sounds of a new table.
    pub(crate) fn register_sounds(&mut self, sounds: &[Arc<Sound>]) {
        self.registry.register_sounds(sounds);
    }

    /// Takes one sound that has been added to the table, or replaced in it.
    pub(crate) fn register_sound(&mut self, id: SoundId, sound: &Arc<Sound>) {
        self.registry.register_sound(id, sound);
        self.emitters.redefine(id, sound);
    }

    pub(crate) fn take_commands(&mut self) -> impl Iterator<Item = (VoiceId, VoiceCommand)> {
        self.voices.commands.drain(..)
    }

    pub(crate) fn poll_event(&mut self) -> Option<Event> {
        self.events.poll()
    }

    pub(crate) fn state(&self, play: PlayId) -> PlayState {
        self.plays.find(play).map_or(PlayState::Gone, |play| play.state())
    }

    pub(crate) fn info(&self, play: PlayId) -> Option<PlayInfo> {
        Some(self.plays.find(play)?.info())
    }

    pub(crate) fn voice_of(&self, play: PlayId) -> Option<VoiceId> {
        self.plays.find(play)?.voice()
    }

    /// The length of the fade of a play that has been stopped and can still be heard.
    pub(crate) fn fade_ms(&self, play: PlayId) -> Option<u32> {
        self.voices.fade_ms(play)
    }

    /// Whether a stopped play is still fading, over a longer time than a stop with `fade_ms` would take.
    pub(crate) fn fades_longer_than(&self, play: PlayId, fade_ms: u32) -> bool {
        self.fade_ms(play).is_some_and(|ms| ms > fade_ms.max(STOP_FADE_MS))
    }

    pub(crate) fn channels(&self) -> usize {
        self.channels
    }

    pub(crate) fn voices_in_use(&self) -> usize {
        self.plays.voices_in_use()
    }

    pub(crate) fn live_plays(&self) -> usize {
        self.plays.oldest_first().len()
    }

    pub(crate) fn counters(&self, sound: SoundId) -> Counters {
        self.registry.counters(sound)
    }

    pub(crate) fn levels(&self, group: Group) -> GroupLevels {
        self.levels.of(group)
    }

    /// Visits the plays, oldest first. A play that an earlier visit has ended is skipped.
    fn for_each_play(&mut self, mut visit: impl FnMut(&mut Self, Serial)) {
        let mut pass = std::mem::take(&mut self.pass);
        pass.extend_from_slice(self.plays.oldest_first());
        for serial in pass.drain(..) {
            if self.plays.find(serial.handle()).is_some() {
                visit(self, serial);
            }
        }
        self.pass = pass;
    }

    /// Ends a play with its last event. A voice that it still has fades over `fade_ms`.
    fn conclude(&mut self, serial: Serial, kind: EventKind, cause: Cause, fade_ms: u32) {
        let reason = cause.0;
        self.log(serial, kind, Some(cause), None);
        self.remove(serial, reason, fade_ms);
    }

    fn end(&mut self, serial: Serial, reason: Reason) {
        self.conclude(serial, EventKind::Ended, (reason, None), 0);
    }

    /// Every play is removed here.
    fn remove(&mut self, serial: Serial, reason: Reason, fade_ms: u32) {
        let play = &mut self.plays[serial];
        if let Some(voice) = play.voice().filter(|&voice| self.voices.play_of(voice) == Some(serial)) {
            self.voices.stop(voice, fade_ms);
        }
        self.emitters.note_end(play, reason, self.clock.game_ms());
        self.plays.remove(serial);
    }

    /// `plan` is given if the play gets a voice at this event.
    #[inline]
    fn log(&mut self, serial: Serial, kind: EventKind, cause: Option<Cause>, plan: Option<Plan>) {
        let (play, event) = (&self.plays[serial], self.event(serial, kind, cause));
        if play.is_retry() {
            return self.events.trace_retry(event);
        }
        if let Some(key) = play.name_key() {
            self.registry.record(key).counters.count(kind);
        }
        self.events.trace(&event, play.audio.as_ref(), plan);
        self.events.push(event);
    }

    #[inline(always)]
    fn event(&self, serial: Serial, kind: EventKind, cause: Option<Cause>) -> Event {
        let play = &self.plays[serial];
        let wait_ms = match play.phase {
            Phase::Queued { waited_ms } => waited_ms,
            Phase::AboutToRest { ms } | Phase::Resting { left_ms: ms } if kind == EventKind::Resting => ms,
            _ => 0,
        };
        let (reason, other) = cause.unzip();
        Event {
            kind,
            reason,
            subject: play.info(),
            other: other.flatten(),
            time_ms: self.clock.host_ms(),
            wait_ms,
            channels: self.channels as u32,
            missed: 0,
        }
    }
}
