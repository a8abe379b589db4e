//! Streams
//!
//! A stream plays a long file while decoding it. Its handle works like that of any other play. At most 32 streams and
//! sinks can be open at once.

use libc::c_char;
use ts_sound_formats::error::ErrorKind;

use super::arguments::{Handle, In, Out};
use super::boundary::{self, Failure, existed};
use super::levels::TS_GROUP_MUSIC;
use super::plays::{TS_PLAY_EXACT_NAME, TS_PLAY_LOOP, TsPlay, TsPlayParams, start};
use super::result::{TS_EMPTY, TsResult};
use super::shared::{TsSound, call};
use crate::engine::PlayId;
use crate::manager::{Lookup, Manager, StreamName};
use crate::samples::Repeat;

/// Streams a file from the sources.
///
///   name    the file's name with no extension, unless you set TS_PLAY_EXACT_NAME
///   params  the options, or NULL for full volume in the music group. If you pass options, set their `group`: in the
///           effects group, a stream takes a voice at priority 255.
///   out     receives the handle, or 0 on failure. May be NULL.
///
/// Returns the results of ts_sound_play_ex, TS_ERR_IO if the file is missing, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE if too
/// many streams are open.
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
        Ok(manager.stream(
            StreamName::new(&name.ini_name(manager, "name")?, lookup(params.flags)),
            repeat,
            params.checked(TS_PLAY_LOOP | TS_PLAY_EXACT_NAME)?,
        )?)
    })
}

fn lookup(flags: u32) -> Lookup {
    if flags & TS_PLAY_EXACT_NAME == 0 { Lookup::Sample } else { Lookup::Exact }
}

/// Checks that a file can be streamed and gets its length, without playing it.
///
///   name   as for ts_sound_stream
///   flags  0 or TS_PLAY_EXACT_NAME
///   ms     receives the length in milliseconds, or 0 on failure or if the file does not state its length
///
/// Returns TS_OK, TS_EMPTY if there is no such file, TS_ERR_FORMAT or TS_ERR_IO.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_stream_length(
    manager: Handle<TsSound>,
    name: In<c_char>,
    flags: u32,
    ms: Out<u32>,
) -> TsResult {
    let length = |manager: &mut Manager| match manager.stream_length_ms(&name.ini_name(manager, "name")?, lookup(flags))
    {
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

/// Makes a stream or a file from memory repeat until it is stopped. ts_sound_finish turns looping off again.
///
/// Returns TS_OK, TS_STALE, or TS_ERR_ARGUMENT for a sound from SOUND.INI, where Control=LOOP decides.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_start_looping(manager: Handle<TsSound>, play: TsPlay) -> TsResult {
    call(manager, |manager| existed(manager.start_looping(PlayId(play))?))
}
