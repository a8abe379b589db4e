//! Streams and PCM sinks.

use libc::{c_char, c_void, size_t};

use super::arguments::{In, Out, versioned};
use super::boundary::{self, Failure};
use super::plays::{TS_PLAY_LOOP, TsPlay, TsPlayParams, start};
use super::result::{TS_STALE, TsResult};
use super::shared::{TsSound, call};
use crate::engine::PlayId;
use crate::samples::{Repeat, SinkFormat, SinkStatus};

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
    /// The clock for a movie's picture: the sink's own frames that have passed the play cursor, or have been rendered.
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
    manager: Out<TsSound>,
    name: In<c_char>,
    params: In<TsPlayParams>,
    out: Out<TsPlay>,
) -> TsResult {
    start(manager, out, |manager| {
        let params = params.read("params")?;
        let repeat = if params.flags & TS_PLAY_LOOP == 0 { Repeat::Once } else { Repeat::Forever };
        Ok(manager.stream(&name.text("name")?, repeat, params.checked(TS_PLAY_LOOP)?)?)
    })
}

/// Starts a play that sounds whatever is written to it, for a movie. It holds five seconds, and waits in silence when it has
/// nothing. End it with ts_sound_finish or ts_sound_stop. Returns as ts_sound_play_ex, or TS_ERR_TOO_LARGE past 32 streams
/// and sinks. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_sink_open(
    manager: Out<TsSound>,
    format: In<TsSinkFormat>,
    params: In<TsPlayParams>,
    out: Out<TsPlay>,
) -> TsResult {
    start(manager, out, |manager| {
        let TsSinkFormat { sample_rate, channels, bits, .. } = format.read("format")?;
        Ok(manager.open_sink(SinkFormat::new(sample_rate, channels, bits)?, params.read("params")?.checked(0)?)?)
    })
}

/// Gives a sink as much of `pcm`, which must be whole frames, as it has room for, and counts those bytes in `taken`. The
/// last two frames are heard once more follow or the sink is finished. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_sink_write(
    manager: Out<TsSound>,
    sink: TsPlay,
    pcm: In<c_void>,
    bytes: size_t,
    taken: Out<size_t>,
) -> TsResult {
    let write = |manager: &mut crate::manager::Manager| {
        manager.write_sink(PlayId(sink), pcm.bytes(bytes, "pcm")?)?.ok_or(Failure::Quiet(TS_STALE))
    };
    boundary::result(|| taken.fill("taken", 0, || manager.get("manager")?.enter(write)))
}

/// Gives a sink's clock and room as of this moment. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_sink_status(manager: Out<TsSound>, sink: TsPlay, out: Out<TsSinkStatus>) -> TsResult {
    call(manager, |manager| {
        out.fill_struct("out", || {
            let status = manager.sink_status(PlayId(sink))?.ok_or(Failure::Quiet(TS_STALE))?;
            let SinkStatus { frames_heard, frames_written, room_bytes } = status;
            Ok(TsSinkStatus { struct_size: 0, room_bytes: room_bytes as u32, frames_heard, frames_written })
        })
    })
}
