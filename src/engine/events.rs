//! Events: what happened to each request, and why.

use std::collections::VecDeque;
use std::sync::Arc;

use ts_sound_bank::sounds::{Sound, SoundId};

use super::levels::Group;
use super::plays::PlayId;
use super::sequencer::Plan;
use crate::samples::Audio;

const MAX_EVENTS: usize = 2048;

/// One step in the life of a play. Its `Display` is a sentence for a modder.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The reason. It is `None` when the play got a free voice or began a rest.
    pub reason: Option<Reason>,
    /// The play that it happened to.
    pub subject: PlayInfo,
    /// The other play, if the event is the result of a contest.
    pub other: Option<PlayInfo>,
    /// The host's clock at the last tick.
    pub time_ms: u32,
    /// The length of the rest that begins, or the time that was spent in the queue.
    pub wait_ms: u32,
    /// The `Channels` in force.
    pub channels: u32,
    /// How many events just before this one were dropped because the log was full.
    pub missed: u32,
}

/// What happened to a play. Every request ends with exactly one of the last four kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// It got its first voice.
    Started,
    /// It lost a contest and waits in the queue.
    Queued,
    /// It waits out a `Delay`.
    Resting,
    /// It got a voice again after a rest.
    Resumed,
    /// It was turned away when it was requested.
    Refused,
    /// It was stopped to make way.
    Displaced,
    /// It was queued or resting, and then got no voice.
    Dropped,
    /// It came to its end, or the game ended it.
    Ended,
}

impl EventKind {
    /// Every kind, and the word that traces have for it.
    pub(crate) const NAMES: [(&str, Self); 8] = [
        ("started", Self::Started),
        ("queued", Self::Queued),
        ("resting", Self::Resting),
        ("resumed", Self::Resumed),
        ("refused", Self::Refused),
        ("displaced", Self::Displaced),
        ("dropped", Self::Dropped),
        ("ended", Self::Ended),
    ];

    /// One word in lower case, such as "refused".
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Whether the play has a voice from here on.
    pub fn gives_voice(self) -> bool {
        matches!(self, Self::Started | Self::Resumed)
    }

    /// Whether the play is over before its time, or was never heard.
    pub fn is_loss(self) -> bool {
        matches!(self, Self::Refused | Self::Displaced | Self::Dropped)
    }

    /// Whether the play is over.
    pub fn is_last(self) -> bool {
        self.is_loss() || self == Self::Ended
    }
}

/// What decided an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The sound was at its `Limit`, so loudness decided between copies.
    Limit,
    /// The sound was at its `Limit`, and `INTERRUPT` let the new copy in.
    Interrupt,
    /// Every voice was in use, so `Priority` decided, or loudness between equals.
    Priority,
    /// The sound's `Volume=` or the caller's volume was 0.
    Inaudible,
    /// None of its samples loads, or the file of a line or a theme does not.
    NoSample,
    /// 1,024 plays were live.
    Full,
    /// The host could not make a buffer for it.
    NoBuffer,
    /// `Channels` was lowered.
    Channels,
    /// It played to its end.
    Finished,
    /// The game stopped it.
    Stopped,
    /// The play was too far from the view to be heard.
    OutOfRange,
    /// The output stood still for longer than the play had left.
    Stalled,
    /// Its file could not be read to the end.
    ReadFailed,
    /// The slider for speech or music was at 0.
    LevelZero,
    /// EVA was muted.
    Muted,
    /// The line was speaking or waiting already.
    Duplicate,
    /// EVA.INI has no such line.
    Unlisted,
    /// Eight lines were waiting, and another came.
    QueueFull,
    /// Only one `STANDARD` line can be queued, and another line won that slot on priority.
    Outranked,
    /// An `INTERRUPT` line came, or one was asked for at once.
    Interrupted,
    /// A theme or quiet was pending already.
    Pending,
    /// The theme has `Normal=no`.
    NotNormal,
    /// The theme's `Side` leaves the player out.
    Side,
    /// The theme's `RequiredAddon` was not running.
    Addon,
    /// The campaign had not reached the theme's `Scenario`.
    Scenario,
    /// The sound's `Type=` hides it at this cell, because of the shroud.
    Shrouded,
}

/// A description of a play at the time of an event.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayInfo {
    /// The play's handle. A refused request also has one, which is already gone.
    pub play: PlayId,
    /// The sound's id in the current table. It is `None` for a stream, a sink, a file image, or a sound that is no
    /// longer listed.
    pub sound: Option<SoundId>,
    /// Its loudness, from 0 to 1.
    pub loudness: f32,
    /// The definition that the play began with, including its name, `Priority=` and `Limit=`.
    pub definition: Arc<Sound>,
    /// Its group.
    pub group: Group,
    /// The key of the emitter that it plays for.
    pub emitter: Option<u64>,
}

/// An event, with the extra facts that a trace needs.
pub(crate) struct Traced {
    pub(crate) event: Event,
    pub(crate) audio: Option<Audio>,
    /// The plan of the voice that the play got at this event.
    pub(crate) plan: Option<Plan>,
    /// The event is an emitter's failed retry. Such events are left out of the log and the counters.
    #[cfg_attr(not(feature = "scenes"), expect(dead_code, reason = "only a replay asks"))]
    pub(crate) is_retry: bool,
}

/// The latest events that have not been polled.
pub(super) struct EventLog {
    events: VecDeque<Event>,
    missed: u32,
    /// While a trace is recorded, the events that it has not taken yet.
    pub(super) traced: Option<Vec<Traced>>,
}

impl EventLog {
    pub(super) fn new() -> Self {
        Self { events: VecDeque::with_capacity(MAX_EVENTS), missed: 0, traced: None }
    }

    pub(super) fn push(&mut self, event: Event) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
            self.missed = self.missed.saturating_add(1);
        }
        self.events.push_back(event);
    }

    #[inline]
    pub(super) fn trace(&mut self, event: &Event, audio: Option<&Audio>, plan: Option<Plan>) {
        if let Some(traced) = &mut self.traced {
            traced.push(Traced { event: event.clone(), audio: audio.cloned(), plan, is_retry: false });
        }
    }

    pub(super) fn trace_retry(&mut self, event: Event) {
        if let Some(traced) = &mut self.traced {
            traced.push(Traced { event, audio: None, plan: None, is_retry: true });
        }
    }

    pub(super) fn poll(&mut self) -> Option<Event> {
        let event = self.events.pop_front()?;
        Some(Event { missed: std::mem::take(&mut self.missed), ..event })
    }
}
