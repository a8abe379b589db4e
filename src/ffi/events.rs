//! The event log, and other ways to see what the manager is doing.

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

/// Kinds of TsEvent. A play got its first voice.
pub const TS_EVENT_STARTED: i32 = 1;
/// It lost a contest, and waits in the queue.
pub const TS_EVENT_QUEUED: i32 = 2;
/// It waits out a Delay.
pub const TS_EVENT_RESTING: i32 = 3;
/// It got a voice again after a rest.
pub const TS_EVENT_RESUMED: i32 = 4;
/// It was turned away when it was requested. Each request ends in this or one of the next three.
pub const TS_EVENT_REFUSED: i32 = 5;
/// It was stopped to make way.
pub const TS_EVENT_DISPLACED: i32 = 6;
/// It was queued or resting, and then got no voice.
pub const TS_EVENT_DROPPED: i32 = 7;
/// It came to its end, or the game ended it.
pub const TS_EVENT_ENDED: i32 = 8;

/// Reasons for a TsEvent. A play got a free voice, or began a rest.
pub const TS_REASON_NONE: i32 = 0;
/// The sound was at its Limit, so loudness decided between copies.
pub const TS_REASON_LIMIT: i32 = 1;
/// The sound was at its Limit, and INTERRUPT let the new copy in.
pub const TS_REASON_INTERRUPT: i32 = 2;
/// Every voice was in use, so Priority decided, or loudness between equals.
pub const TS_REASON_PRIORITY: i32 = 3;
/// As the TS_REFUSED_* of the same names.
pub const TS_REASON_INAUDIBLE: i32 = 4;
pub const TS_REASON_NO_SAMPLE: i32 = 5;
pub const TS_REASON_FULL: i32 = 6;
/// The host could not make a buffer.
pub const TS_REASON_NO_BUFFER: i32 = 7;
/// Channels was lowered.
pub const TS_REASON_CHANNELS: i32 = 8;
/// It played to its end.
pub const TS_REASON_FINISHED: i32 = 9;
/// The game stopped it.
pub const TS_REASON_STOPPED: i32 = 10;
/// It went out of range, or the shroud changed.
pub const TS_REASON_OUT_OF_RANGE: i32 = 11;
/// The output stood still for longer than the play had left.
pub const TS_REASON_STALLED: i32 = 12;
/// A stream's file could not be read to the end.
pub const TS_REASON_READ_FAILED: i32 = 13;
/// The slider for speech or music was at 0.
pub const TS_REASON_LEVEL_ZERO: i32 = 14;
/// Why a line is lost. One that has no file has TS_REASON_NO_SAMPLE, as has such a theme. EVA was muted.
pub const TS_REASON_MUTED: i32 = 15;
/// It was speaking or waiting already.
pub const TS_REASON_DUPLICATE: i32 = 16;
/// EVA.INI does not list it.
pub const TS_REASON_UNLISTED: i32 = 17;
/// Eight lines were waiting, and another came.
pub const TS_REASON_QUEUE_FULL: i32 = 18;
/// Another line had the better claim to the one place for a STANDARD line.
pub const TS_REASON_OUTRANKED: i32 = 19;
/// An INTERRUPT line came, or one was asked for at once.
pub const TS_REASON_INTERRUPTED: i32 = 20;
/// Why a theme is passed over. A theme or quiet was pending already.
pub const TS_REASON_PENDING: i32 = 21;
/// Its Normal=, Side=, RequiredAddon= or Scenario= rules it out.
pub const TS_REASON_NOT_NORMAL: i32 = 22;
pub const TS_REASON_SIDE: i32 = 23;
pub const TS_REASON_ADDON: i32 = 24;
pub const TS_REASON_SCENARIO: i32 = 25;

/// One step in the life of a play, with the figures that decided it.
#[repr(C)]
pub struct TsEvent {
    pub struct_size: u32,
    /// A TS_EVENT_*.
    pub kind: i32,
    /// A TS_REASON_*.
    pub reason: i32,
    /// The events just before this one that the log had no room to keep.
    pub missed: u32,
    /// The host's clock at the last tick.
    pub time_ms: u32,
    /// The play that it happened to. A refused request has a handle here too, which is gone already.
    pub play: TsPlay,
    /// TS_SOUND_NONE for a stream, a sink or an image.
    pub sound: TsSoundId,
    pub priority: i32,
    pub loudness: f32,
    /// The play on the other side of a contest, or 0.
    pub other_play: TsPlay,
    pub other_sound: TsSoundId,
    pub other_priority: i32,
    pub other_loudness: f32,
    /// The sound's Limit, and the Channels in force.
    pub limit: i32,
    pub channels: i32,
    /// The length of the rest that begins, or the time that was spent in the queue.
    pub wait_ms: u32,
    /// All of it as a sentence for people, in UTF-8. The wording may change.
    pub text: [c_char; 256],
}
versioned!(TsEvent);

/// How busy a manager is. Fading tails count nowhere.
#[repr(C)]
pub struct TsSoundStats {
    pub struct_size: u32,
    pub channels: u32,
    /// Of the Channels voices.
    pub voices_in_use: u32,
    /// Playing, resting or queued, in any group.
    pub live_plays: u32,
    pub emitters: u32,
    /// The decoded audio that is kept from files.
    pub cache_bytes: u32,
}
versioned!(TsSoundStats);

/// How many requests there were for a sound, and how many met each fate. They last across reloads, and wrap.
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

/// Gives the oldest event that has not been polled. The log keeps the last 2048, and polling is optional. Of an emitter
/// that is refused again and again, only the first refusal is logged and counted. Returns TS_OK or TS_EMPTY. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_poll_event(manager: Handle<TsSound>, out: Out<TsEvent>) -> TsResult {
    call(manager, |manager| {
        out.fill_struct("out", || {
            manager.poll_event().map(Into::into).ok_or(Failure::Fixed(TS_EMPTY, "there is no event to report"))
        })
    })
}

/// Writes every call and decision from now on to a text file, for `ts-sound why` and `ts-sound render`. A file that is
/// there is replaced. Null ends the trace, as does another that starts. Each tick writes the frame before it; if that
/// fails, the trace ends with a warning. Returns TS_OK, or TS_ERR_IO with nothing changed. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_trace(manager: Handle<TsSound>, utf8_path: In<c_char>) -> TsResult {
    call(manager, |manager| {
        let path = (!utf8_path.is_null()).then(|| utf8_path.path("utf8_path")).transpose()?;
        Ok(manager.trace(path.map(Path::new))?)
    })
}

/// Gives how busy the manager is. Returns TS_OK. Any thread.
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

/// Gives what became of the requests for a sound. Returns TS_OK, or TS_ERR_ARGUMENT for an unknown id. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_counters(manager: Handle<TsSound>, sound: TsSoundId, out: Out<TsSoundCounters>) -> TsResult {
    call(manager, |manager| {
        let Counters { requested, started, refused, displaced, dropped } = manager.counters(sound_id(sound)?)?;
        out.fill_struct("out", || {
            Ok(TsSoundCounters { struct_size: 0, requested, started, refused, displaced, dropped })
        })
    })
}
