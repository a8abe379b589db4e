//! Sinks, for movie sound
//!
//! A sink is a play whose PCM audio you supply as it goes. It buffers five seconds, and is silent while it is empty.
//! Functions that take a sink return TS_STALE once it has ended.

use libc::{c_void, size_t};

use super::arguments::{Handle, In, Out, versioned};
use super::boundary::{self, Failure, STALE};
use super::levels::TS_GROUP_MOVIE;
use super::plays::{TsPlay, TsPlayParams, start};
use super::result::TsResult;
use super::shared::{TsSound, call};
use crate::engine::PlayId;
use crate::manager::Manager;
use crate::samples::{SinkFormat, SinkStatus};

/// The format of a sink's audio. 8-bit samples are unsigned, and 16-bit samples are signed. Stereo is left then right.
#[repr(C)]
pub struct TsSinkFormat {
    pub struct_size: u32,
    /// In Hz, from 1000 to 384000.
    pub sample_rate: u32,
    /// 1 or 2.
    pub channels: u32,
    /// 8 or 16.
    pub bits: u32,
}
versioned!(TsSinkFormat);

/// Opens a sink. End it with ts_sound_finish to hear the remaining audio, or with ts_sound_stop.
///
///   params  the options, or NULL for full volume in the movie group
///   out     receives the handle, or 0 on failure
///
/// Returns the results of ts_sound_play_ex, or TS_ERR_TOO_LARGE if too many streams and sinks are open.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_sink_open(
    manager: Handle<TsSound>,
    format: In<TsSinkFormat>,
    params: In<TsPlayParams>,
    out: Out<TsPlay>,
) -> TsResult {
    let is_handle_wanted = !out.is_null();
    start(manager, out, |manager| {
        // Without its handle, a sink could never be written to or ended.
        if !is_handle_wanted {
            return Err(Failure::Null("out"));
        }
        let TsSinkFormat { sample_rate, channels, bits, .. } = format.read("format")?;
        Ok(manager
            .open_sink(SinkFormat::new(sample_rate, channels, bits)?, params.or_default(TS_GROUP_MOVIE)?.checked(0)?)?)
    })
}

/// Appends audio to a sink, as much as fits. If the sink's rate is not the manager's, its last few frames are held back
/// until more audio follows or the sink is finished.
///
///   pcm, bytes  a whole number of frames in the sink's format
///   taken       receives the number of bytes that were accepted. Write the rest later.
///
/// Returns TS_OK or TS_STALE.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_sink_write(
    manager: Handle<TsSound>,
    sink: TsPlay,
    pcm: In<c_void>,
    bytes: size_t,
    taken: Out<size_t>,
) -> TsResult {
    let write = |manager: &mut Manager| {
        // SAFETY: the host gave the two together.
        manager.write_sink(PlayId(sink), unsafe { pcm.bytes(bytes, "pcm") }?)?.ok_or(STALE)
    };
    boundary::result(|| taken.fill("taken", 0, || manager.enter(write)))
}

/// A sink's progress. Frames are counted at the sink's own sample rate.
#[repr(C)]
pub struct TsSinkStatus {
    pub struct_size: u32,
    /// How many bytes ts_sound_sink_write would accept now.
    pub room_bytes: u32,
    /// How many frames have been played. With the built-in mixer this counts rendered frames, so subtract the latency
    /// of your audio device.
    pub frames_heard: u64,
    pub frames_written: u64,
}
versioned!(TsSinkStatus);

/// Stores a sink's progress in `out`. Returns TS_OK or TS_STALE.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_sink_status(manager: Handle<TsSound>, sink: TsPlay, out: Out<TsSinkStatus>) -> TsResult {
    call(manager, |manager| {
        out.fill_struct("out", || {
            let status = manager.sink_status(PlayId(sink))?.ok_or(STALE)?;
            let SinkStatus { frames_heard, frames_written, room_bytes } = status;
            Ok(TsSinkStatus { struct_size: 0, room_bytes: room_bytes as u32, frames_heard, frames_written })
        })
    })
}

/// Gets the time that a movie's picture should follow. Normally this is the position of the audio. If the audio has
/// started and then stalls, because the track is short or the device is lost, the clock keeps running on `now_ms`. It
/// returns to the audio's position when that moves again, and it stands still during a pause.
///
///   now_ms  the clock that you pass to ts_sound_tick
///   frames  receives the time, in frames at the sink's sample rate
///
/// Returns TS_OK or TS_STALE.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_sink_clock(
    manager: Handle<TsSound>,
    sink: TsPlay,
    now_ms: u32,
    frames: Out<u64>,
) -> TsResult {
    let read = |manager: &mut Manager| manager.sink_clock(PlayId(sink), now_ms)?.ok_or(STALE);
    boundary::result(|| frames.fill("frames", 0, || manager.enter(read)))
}
