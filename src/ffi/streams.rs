//! Streams and PCM sinks.

use libc::{c_char, c_void, size_t};

use super::arguments::{Handle, In, Out, versioned};
use super::boundary::{self, Failure, STALE, existed};
use super::levels::{TS_GROUP_MOVIE, TS_GROUP_MUSIC};
use super::plays::{TS_PLAY_EXACT_NAME, TS_PLAY_LOOP, TsPlay, TsPlayParams, start};
use super::result::{TS_EMPTY, TsResult};
use super::shared::{TsSound, call};
use crate::driver::Lookup;
use crate::engine::PlayId;
use crate::manager::Manager;
use crate::samples::{Repeat, SinkFormat, SinkStatus};
use ts_sound_formats::error::ErrorKind;

/// The PCM that a sink takes: unsigned if 8-bit, signed if 16-bit, left first.
#[repr(C)]
pub struct TsSinkFormat {
    pub struct_size: u32,
    /// 1000 to 384000.
    pub sample_rate: u32,
    /// 1 or 2.
    pub channels: u32,
    /// 8 or 16.
    pub bits: u32,
}
versioned!(TsSinkFormat);

/// How far a sink has got.
#[repr(C)]
pub struct TsSinkStatus {
    pub struct_size: u32,
    /// What a write would take now.
    pub room_bytes: u32,
    /// The sink's own frames that have passed the play cursor, or have been rendered.
    /// With the built-in mixer, subtract your device's latency.
    pub frames_heard: u64,
    pub frames_written: u64,
}
versioned!(TsSinkStatus);

/// Plays a file from the sources, decoding it at each tick, for music and speech. `name` is looked up as a sample's is. The
/// handle is a play's like any other. Returns as ts_sound_play_ex, or TS_ERR_IO, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE past 32
/// streams and sinks. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_stream(
    manager: Handle<TsSound>,
    name: In<c_char>,
    params: In<TsPlayParams>,
    out: Out<TsPlay>,
) -> TsResult {
    start(manager, out, |manager| {
        let params = params.or_default(TS_GROUP_MUSIC)?;
        let repeat = if params.flags & TS_PLAY_LOOP == 0 { Repeat::Once } else { Repeat::Forever };
        Ok(manager.stream_by(
            &name.text("name")?,
            lookup(params.flags),
            repeat,
            params.checked(TS_PLAY_LOOP | TS_PLAY_EXACT_NAME)?,
        )?)
    })
}

fn lookup(flags: u32) -> Lookup {
    if flags & TS_PLAY_EXACT_NAME == 0 { Lookup::Sample } else { Lookup::Exact }
}

/// Finds whether ts_sound_stream would find a file for `name` that decodes, and gives its length, or 0 if it states none.
/// `flags` is 0 or TS_PLAY_EXACT_NAME. Returns TS_OK; or TS_EMPTY if there is no such file, TS_ERR_FORMAT or TS_ERR_IO, and
/// a length of 0. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_stream_length(
    manager: Handle<TsSound>,
    name: In<c_char>,
    flags: u32,
    ms: Out<u32>,
) -> TsResult {
    let length = |manager: &mut Manager| match manager.stream_length_ms(&name.text("name")?, lookup(flags)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Failure::Fixed(TS_EMPTY, "no source has such a file")),
        length => Ok(length?.unwrap_or(0)),
    };
    boundary::result(|| {
        ms.fill("ms", 0, || match flags {
            0 | TS_PLAY_EXACT_NAME => manager.enter(length),
            _ => Err(Failure::argument(format_args!("flags {flags:#x} has a bit that this call does not take"))),
        })
    })
}

/// Has a stream or an image loop until it is stopped or finished, also after a ts_sound_finish. Other plays are left alone.
/// Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_start_looping(manager: Handle<TsSound>, play: TsPlay) -> TsResult {
    call(manager, |manager| existed(manager.start_looping(PlayId(play))))
}

/// Starts a play that sounds whatever is written to it, for a movie. It holds five seconds, and waits in silence when it has
/// nothing. End it with ts_sound_finish or ts_sound_stop. Returns as ts_sound_play_ex, or TS_ERR_TOO_LARGE past 32 streams
/// and sinks. Any thread.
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

/// Gives a sink as much of `pcm`, which must be whole frames, as it has room for, and counts those bytes in `taken`. The
/// last two frames are heard once more follow or the sink is finished. Returns TS_OK or TS_STALE. Any thread.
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

/// Gives a sink's clock and room as of this moment. Returns TS_OK or TS_STALE. Any thread.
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

/// Gives the clock for a movie's picture, in the sink's frames. It follows the sound. Once some has been heard, it runs on by
/// `now_ms` whenever the sound stands still, as when the track is short or the device is lost, and returns to the sound when
/// that moves. A pause does not count. Returns TS_OK or TS_STALE. Any thread.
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
