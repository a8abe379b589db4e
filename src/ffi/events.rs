//! Events and diagnostics
//!
//! The manager logs an event for each decision, so that you can find out why a sound was not heard. Every request ends
//! with exactly one of the events REFUSED, DISPLACED, DROPPED and ENDED. A call with a bad argument, a missing file or
//! TS_SOUND_NONE is not a request and has no event. Later releases may add kinds and reasons.

use std::path::Path;

use libc::c_char;

use super::arguments::{Handle, In, Out, versioned};
use super::boundary::Failure;
use super::plays::TsPlay;
use super::result::{TS_EMPTY, TsResult};
use super::shared::{TsSound, call};
use super::sounds::{TsSoundId, sound_id, to_c};
use super::text::print;
use crate::engine::{Counters, Event, EventKind, Reason};

//> // The values of TsEvent.kind.

/// The play got a voice for the first time.
pub const TS_EVENT_STARTED: i32 = 1;
/// The play could not get a voice, and waits for one because it has Control=QUEUE.
pub const TS_EVENT_QUEUED: i32 = 2;
/// The play began to wait for its Delay=.
pub const TS_EVENT_RESTING: i32 = 3;
/// The play got a voice again after a Delay=.
pub const TS_EVENT_RESUMED: i32 = 4;
/// The play was refused when it was requested.
pub const TS_EVENT_REFUSED: i32 = 5;
/// The play was stopped to make room for another.
pub const TS_EVENT_DISPLACED: i32 = 6;
/// The play was queued or resting, and then could not get a voice.
pub const TS_EVENT_DROPPED: i32 = 7;
/// The play reached its end, or the game ended it.
pub const TS_EVENT_ENDED: i32 = 8;

//> // The values of TsEvent.reason.

/// No reason is needed: the play got a free voice, or began a Delay=.
pub const TS_REASON_NONE: i32 = 0;
/// The sound was at its Limit=, so the louder copy won.
pub const TS_REASON_LIMIT: i32 = 1;
/// The sound was at its Limit=, and Control=INTERRUPT let the new copy replace an old one.
pub const TS_REASON_INTERRUPT: i32 = 2;
/// Every voice was in use, so the higher Priority= won. At equal priorities, the clearly louder play won.
pub const TS_REASON_PRIORITY: i32 = 3;
/// The sound's Volume=, or the volume that you passed, was 0.
pub const TS_REASON_INAUDIBLE: i32 = 4;
/// No sample of the sound could be loaded, or the file of a speech line or a theme is missing.
pub const TS_REASON_NO_SAMPLE: i32 = 5;
/// The manager already had 1024 plays.
pub const TS_REASON_FULL: i32 = 6;
/// A sound buffer could not be created.
pub const TS_REASON_NO_BUFFER: i32 = 7;
/// The number of voices was lowered.
pub const TS_REASON_CHANNELS: i32 = 8;
/// The play reached its end.
pub const TS_REASON_FINISHED: i32 = 9;
/// The game stopped the play.
pub const TS_REASON_STOPPED: i32 = 10;
/// The play's place is out of range.
pub const TS_REASON_OUT_OF_RANGE: i32 = 11;
/// The sound's Type= depends on the shroud, and its cell is in the wrong state.
pub const TS_REASON_SHROUDED: i32 = 26;
/// The output stalled for longer than the play had left to run.
pub const TS_REASON_STALLED: i32 = 12;
/// The file of a stream or an endless loop could not be read to its end.
pub const TS_REASON_READ_FAILED: i32 = 13;
/// The level of the speech or music group was 0.
pub const TS_REASON_LEVEL_ZERO: i32 = 14;
/// Speech: EVA was muted.
pub const TS_REASON_MUTED: i32 = 15;
/// Speech: the line was already playing or queued.
pub const TS_REASON_DUPLICATE: i32 = 16;
/// Speech: EVA.INI does not list the line.
pub const TS_REASON_UNLISTED: i32 = 17;
/// Speech: eight lines were queued, and this one was dropped to make room for a new one.
pub const TS_REASON_QUEUE_FULL: i32 = 18;
/// Speech: only one STANDARD line can be queued, and another line won that slot on priority.
pub const TS_REASON_OUTRANKED: i32 = 19;
/// Speech: a line with Control=INTERRUPT or TS_SPEAK_AT_ONCE replaced this one.
pub const TS_REASON_INTERRUPTED: i32 = 20;
/// Music: a theme or TS_THEME_QUIET was already pending.
pub const TS_REASON_PENDING: i32 = 21;
/// Music: the playlist skipped the theme because of its Normal=, Side=, RequiredAddon= or Scenario=.
pub const TS_REASON_NOT_NORMAL: i32 = 22;
pub const TS_REASON_SIDE: i32 = 23;
pub const TS_REASON_ADDON: i32 = 24;
pub const TS_REASON_SCENARIO: i32 = 25;

/// Something that happened to a play, with the values that decided it.
#[repr(C)]
pub struct TsEvent {
    pub struct_size: u32,
    /// A TS_EVENT_* value.
    pub kind: i32,
    /// A TS_REASON_* value.
    pub reason: i32,
    /// How many events before this one were discarded because the log was full.
    pub missed: u32,
    /// The `now_ms` of the last tick before the event.
    pub time_ms: u32,
    /// The play that the event is about. A refused request also gets a handle here, which is already stale.
    pub play: TsPlay,
    /// Its sound, or TS_SOUND_NONE for a stream, a sink or a file from memory.
    pub sound: TsSoundId,
    /// Its Priority=.
    pub priority: i32,
    /// Its loudness from 0 to 1: the product of Volume=, VShift=, the volume that you passed and the distance fade.
    pub loudness: f32,
    /// The play that it competed with, or 0, followed by the same values for that play.
    pub other_play: TsPlay,
    pub other_sound: TsSoundId,
    pub other_priority: i32,
    pub other_loudness: f32,
    /// The sound's Limit=.
    pub limit: i32,
    /// The number of voices at the time.
    pub channels: i32,
    /// For TS_EVENT_RESTING, the length of the delay. Otherwise, how long the play was queued.
    pub wait_ms: u32,
    /// The event as an English sentence. Do not parse it, because the wording may change.
    pub text: [c_char; 256],
}
versioned!(TsEvent);

impl From<Event> for TsEvent {
    fn from(event: Event) -> Self {
        let mut text = [0; 256];
        print(&mut text, &event);
        let (subject, other) = (&event.subject, event.other.as_ref());
        Self {
            struct_size: 0,
            kind: kind_code(event.kind),
            reason: event.reason.map_or(TS_REASON_NONE, reason_code),
            missed: event.missed,
            time_ms: event.time_ms,
            play: subject.play.0,
            sound: to_c(subject.sound),
            priority: subject.definition.priority.into(),
            loudness: subject.loudness,
            other_play: other.map_or(0, |other| other.play.0),
            other_sound: to_c(other.and_then(|other| other.sound)),
            other_priority: other.map_or(0, |other| other.definition.priority.into()),
            other_loudness: other.map_or(0.0, |other| other.loudness),
            limit: subject.definition.limit.cast_signed(),
            channels: event.channels.cast_signed(),
            wait_ms: event.wait_ms,
            text: text.map(|byte| byte as c_char),
        }
    }
}

fn kind_code(kind: EventKind) -> i32 {
    match kind {
        EventKind::Started => TS_EVENT_STARTED,
        EventKind::Queued => TS_EVENT_QUEUED,
        EventKind::Resting => TS_EVENT_RESTING,
        EventKind::Resumed => TS_EVENT_RESUMED,
        EventKind::Refused => TS_EVENT_REFUSED,
        EventKind::Displaced => TS_EVENT_DISPLACED,
        EventKind::Dropped => TS_EVENT_DROPPED,
        EventKind::Ended => TS_EVENT_ENDED,
    }
}

pub(super) fn reason_code(reason: Reason) -> i32 {
    match reason {
        Reason::Limit => TS_REASON_LIMIT,
        Reason::Interrupt => TS_REASON_INTERRUPT,
        Reason::Priority => TS_REASON_PRIORITY,
        Reason::Inaudible => TS_REASON_INAUDIBLE,
        Reason::Shrouded => TS_REASON_SHROUDED,
        Reason::NoSample => TS_REASON_NO_SAMPLE,
        Reason::Full => TS_REASON_FULL,
        Reason::NoBuffer => TS_REASON_NO_BUFFER,
        Reason::Channels => TS_REASON_CHANNELS,
        Reason::Finished => TS_REASON_FINISHED,
        Reason::Stopped => TS_REASON_STOPPED,
        Reason::OutOfRange => TS_REASON_OUT_OF_RANGE,
        Reason::Stalled => TS_REASON_STALLED,
        Reason::ReadFailed => TS_REASON_READ_FAILED,
        Reason::LevelZero => TS_REASON_LEVEL_ZERO,
        Reason::Muted => TS_REASON_MUTED,
        Reason::Duplicate => TS_REASON_DUPLICATE,
        Reason::Unlisted => TS_REASON_UNLISTED,
        Reason::QueueFull => TS_REASON_QUEUE_FULL,
        Reason::Outranked => TS_REASON_OUTRANKED,
        Reason::Interrupted => TS_REASON_INTERRUPTED,
        Reason::Pending => TS_REASON_PENDING,
        Reason::NotNormal => TS_REASON_NOT_NORMAL,
        Reason::Side => TS_REASON_SIDE,
        Reason::Addon => TS_REASON_ADDON,
        Reason::Scenario => TS_REASON_SCENARIO,
    }
}

/// Removes the oldest event from the log and stores it in `out`. Polling is optional, and the log keeps the last 2048
/// events. If an emitter is refused many times in a row, only the first refusal is logged and counted.
///
/// Returns TS_OK, or TS_EMPTY if the log is empty.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_poll_event(manager: Handle<TsSound>, out: Out<TsEvent>) -> TsResult {
    call(manager, |manager| {
        out.fill_struct("out", || {
            manager.poll_event().map(Into::into).ok_or(Failure::Fixed(TS_EMPTY, "there is no event to report"))
        })
    })
}

/// Starts recording every call and decision in a text file, which the commands `ts-sound why` and `ts-sound render` can
/// replay. The file is written at each tick. If a write fails, the trace ends with a warning.
///
///   utf8_path  the file to create or overwrite, or NULL to stop recording. Any earlier trace ends.
///
/// Returns TS_OK, or TS_ERR_IO if the file cannot be created. On error an earlier trace continues.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_trace(manager: Handle<TsSound>, utf8_path: In<c_char>) -> TsResult {
    call(manager, |manager| {
        let path = (!utf8_path.is_null()).then(|| utf8_path.path("utf8_path")).transpose()?;
        Ok(manager.trace(path.map(Path::new))?)
    })
}

/// Current usage. Stopped sounds that are still fading out are not counted.
#[repr(C)]
pub struct TsSoundStats {
    pub struct_size: u32,
    /// The number of voices for effects, and how many of them are in use.
    pub channels: u32,
    pub voices_in_use: u32,
    /// The number of plays that are playing, resting or queued, in all groups.
    pub live_plays: u32,
    pub emitters: u32,
    /// The memory that samples use, which counts against TsSoundConfig.cache_bytes.
    pub cache_bytes: u32,
}
versioned!(TsSoundStats);

/// Stores the manager's current usage in `out`. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_stats(manager: Handle<TsSound>, out: Out<TsSoundStats>) -> TsResult {
    call(manager, |manager| {
        let stats = manager.stats();
        let [channels, voices_in_use, live_plays, emitters, cache_bytes] =
            [stats.channels, stats.voices_in_use, stats.live_plays, stats.emitters, stats.cache_bytes]
                .map(|count| count.try_into().unwrap_or(u32::MAX));
        out.fill_struct("out", || {
            Ok(TsSoundStats { struct_size: 0, channels, voices_in_use, live_plays, emitters, cache_bytes })
        })
    })
}

/// How often a sound was requested, and how often each TS_EVENT_* outcome followed. The counts survive a reload of the
/// INI, and wrap around at 2^32.
#[repr(C)]
pub struct TsSoundCounters {
    pub struct_size: u32,
    pub requested: u32,
    pub started: u32,
    pub refused: u32,
    pub displaced: u32,
    pub dropped: u32,
}
versioned!(TsSoundCounters);

/// Stores a sound's counters in `out`. Returns TS_OK, or TS_ERR_ARGUMENT if the id is unknown.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_counters(manager: Handle<TsSound>, sound: TsSoundId, out: Out<TsSoundCounters>) -> TsResult {
    call(manager, |manager| {
        let Counters { requested, started, refused, displaced, dropped } = manager.counters(sound_id(sound)?)?;
        out.fill_struct("out", || {
            Ok(TsSoundCounters { struct_size: 0, requested, started, refused, displaced, dropped })
        })
    })
}
