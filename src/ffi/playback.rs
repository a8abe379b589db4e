//! Ending and changing a play
//!
//! A looping sound can have three parts: an attack, a body that repeats, and a decay. The ways to end a play differ in
//! which of these are still heard:
//!
//!   Function             The current cycle        The decay                   The handle
//!   -------------------  -----------------------  --------------------------  ----------------------------
//!   ts_sound_stop        fades over fade_ms       is skipped                  is stale at once
//!   ts_sound_finish      plays to its end         follows                     is valid until the play ends
//!   ts_sound_leave_loop  fades over 5 ms          starts at once              is valid until the play ends
//!   ts_sound_end         fades over 250 ms        follows, at full volume     is valid only during a decay
//!
//! Every function in this section returns TS_OK, or TS_STALE if the play has already ended.

use super::arguments::{Handle, finite};
use super::boundary::existed;
use super::plays::TsPlay;
use super::result::TsResult;
use super::shared::{TsSound, call};
use crate::engine::PlayId;

/// Stops a play, and frees its voice at once. The handle is then stale, with one exception: a second stop with a
/// shorter time shortens the fade. That call returns TS_OK.
///
///   fade_ms  the length of the fade-out, over which the amplitude falls in a straight line. 0 fades over 5 ms, which
///            avoids a click, and closes a stream's file before the call returns.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_stop(manager: Handle<TsSound>, play: TsPlay, fade_ms: u32) -> TsResult {
    call(manager, |manager| existed(manager.stop(PlayId(play), fade_ms)))
}

/// Lets a loop complete its current cycle and then play its decay. A sink plays the audio that it still holds. Other
/// plays are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_finish(manager: Handle<TsSound>, play: TsPlay) -> TsResult {
    call(manager, |manager| existed(manager.finish(PlayId(play))))
}

/// Cuts a loop's current cycle short and plays its decay at once. Plays that do not loop are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_leave_loop(manager: Handle<TsSound>, play: TsPlay) -> TsResult {
    call(manager, |manager| existed(manager.leave_loop(PlayId(play))))
}

/// Fades any play out over 250 ms, and then plays its decay if it has one. This is what End does in OpenTS.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_end(manager: Handle<TsSound>, play: TsPlay) -> TsResult {
    call(manager, |manager| existed(manager.end(PlayId(play))))
}

/// Replaces the volume that the play was started with, from 0 to 1. The built-in mixer smooths the change over 50 ms.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_volume(manager: Handle<TsSound>, play: TsPlay, volume: f32) -> TsResult {
    call(manager, |manager| existed(manager.set_volume(PlayId(play), finite(volume, "volume")?)))
}

/// Like ts_sound_set_volume, but moves to the new volume gradually, over `ms` milliseconds. On host buffers, a
/// rise above the play's earlier volume uses the buffer's volume, so it moves only at each tick or refill.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_glide_volume(manager: Handle<TsSound>, play: TsPlay, volume: f32, ms: u32) -> TsResult {
    call(manager, |manager| existed(manager.glide_volume(PlayId(play), finite(volume, "volume")?, ms)))
}

/// Sets a play's pan, from -1 (left) to 1 (right). It has no effect on a play that has a place.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_pan(manager: Handle<TsSound>, play: TsPlay, pan: f32) -> TsResult {
    call(manager, |manager| existed(manager.set_pan(PlayId(play), finite(pan, "pan")?)))
}

/// Pauses one play if `paused` is nonzero, and resumes it otherwise. A paused play keeps its voice.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_play_paused(manager: Handle<TsSound>, play: TsPlay, paused: i32) -> TsResult {
    call(manager, |manager| existed(manager.set_play_paused(PlayId(play), paused != 0)))
}

/// Like ts_sound_set_play_paused, but fades out before pausing, or fades in after resuming, over `ms` milliseconds.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_fade_play_paused(manager: Handle<TsSound>, play: TsPlay, paused: i32, ms: u32) -> TsResult {
    call(manager, |manager| existed(manager.fade_play_paused(PlayId(play), paused != 0, ms)))
}
