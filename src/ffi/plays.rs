//! Starting plays, and controlling them.

use libc::{c_void, size_t};

use super::arguments::{Handle, In, Out, finite, versioned};
use super::boundary::{Failure, FfiResult, existed};
use super::levels::{TS_GROUP_EFFECTS, group};
use super::places::TsPlace;
use super::result::TsResult;
use super::shared::{TsSound, call, call_value};
use super::sounds::{TS_SOUND_NONE, TsSoundId, sound_to_play, to_c};
use crate::engine::{PlayId, PlayParams, PlayState};
use crate::manager::Manager;

/// The handle of a play. 0 is none, and the top bit is never set. Once its play is gone, it stays gone.
pub type TsPlay = u32;

/// What ts_sound_state returns. A play rests during a Delay, and is queued while it waits for a voice.
pub const TS_STATE_GONE: i32 = 0;
pub const TS_STATE_PLAYING: i32 = 1;
pub const TS_STATE_RESTING: i32 = 2;
pub const TS_STATE_QUEUED: i32 = 3;

/// A flag of TsPlayParams: start with the body.
pub const TS_PLAY_SKIP_ATTACK: u32 = 1;
/// A flag of TsPlayParams, for ts_sound_stream only: loop until stopped or finished.
pub const TS_PLAY_LOOP: u32 = 2;
/// A flag of TsPlayParams: play even at a volume of 0, so that it keeps time and can be turned up.
pub const TS_PLAY_EVEN_IF_SILENT: u32 = 4;
/// A flag of TsPlayParams, for ts_sound_stream only: the name is the file's whole name, such as AOI.VAR.
pub const TS_PLAY_EXACT_NAME: u32 = 8;

/// How a sound is to be played.
#[repr(C)]
pub struct TsPlayParams {
    pub struct_size: u32,
    /// 0 to 1. Zero is not the default here: it is refused as inaudible.
    pub volume: f32,
    /// -1 (left) to 1 (right).
    pub pan: f32,
    /// A TS_GROUP_*.
    pub group: u32,
    /// TS_PLAY_* bits.
    pub flags: u32,
    /// Null: no place. Otherwise the view decides fade and pan.
    pub place: In<TsPlace>,
    /// The time over which it rises from silence, tick by tick. It competes for a voice at its full volume.
    pub fade_in_ms: u32,
    /// A factor on pitch and speed, 0.1 to 2 in whole percent. The default is 1. A sink ignores it.
    pub pitch: f32,
}
versioned!(TsPlayParams, pointers from place to place);

impl TsPlayParams {
    /// `own_flags` are those that the caller handles itself.
    pub(super) fn checked(&self, own_flags: u32) -> FfiResult<PlayParams> {
        if self.flags & !(TS_PLAY_SKIP_ATTACK | TS_PLAY_EVEN_IF_SILENT | own_flags) != 0 {
            return Err(Failure::argument(format_args!(
                "flags {:#x} has a bit that this call does not take",
                self.flags
            )));
        }
        let mut params = unplaced(self.volume, self.pan)?.group(group(self.group)?).fade_in(self.fade_in_ms);
        match self.pitch {
            0.0 => {}
            0.1..=2.0 => params = params.pitch(self.pitch),
            pitch => return Err(Failure::argument(format_args!("pitch is {pitch}; it must be from 0.1 to 2"))),
        }
        if self.flags & TS_PLAY_EVEN_IF_SILENT != 0 {
            params = params.even_if_silent();
        }
        if self.flags & TS_PLAY_SKIP_ATTACK != 0 {
            params = params.skip_attack();
        }
        Ok(self.place.read_unless_null("place")?.map_or(params, |place| params.place(place.into())))
    }
}

impl In<TsPlayParams> {
    /// The host's parameters or, if the pointer is null, full volume in `group`.
    pub(super) fn or_default(&self, group: u32) -> FfiResult<TsPlayParams> {
        Ok(self.read_unless_null("params")?.unwrap_or(TsPlayParams {
            struct_size: 0,
            volume: 1.0,
            pan: 0.0,
            group,
            flags: 0,
            place: In::NULL,
            fade_in_ms: 0,
            pitch: 0.0,
        }))
    }
}

#[inline]
pub(super) fn unplaced(volume: f32, pan: f32) -> FfiResult<PlayParams> {
    Ok(PlayParams::default().volume(finite(volume, "volume")?).pan(finite(pan, "pan")?))
}

/// The body of a function that starts a play. `*out` is 0 unless it succeeds.
pub(super) fn start(
    manager: Handle<TsSound>,
    out: Out<TsPlay>,
    body: impl FnOnce(&mut Manager) -> FfiResult<PlayId>,
) -> TsResult {
    let mut play = 0;
    let result = call(manager, |manager| {
        play = body(manager)?.0;
        Ok(())
    });
    // The only error is a null `out`, from a host that does not want the handle.
    _ = out.set("out", play);
    result
}

/// Plays a sound as an effect. If it wins a voice, samples that are not cached are read now or by the worker. Returns a
/// handle, or 0 if it was not played: ts_sound_last_error says why,
/// and for any sound but TS_SOUND_NONE so does the event log. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_play(manager: Handle<TsSound>, sound: TsSoundId, volume: f32, pan: f32) -> TsPlay {
    call_value(manager, 0, |manager| {
        let params = unplaced(volume, pan)?;
        Ok(manager.play(sound_to_play(sound)?, params)?.0)
    })
}

/// Plays a sound with a group, flags or a place. Returns TS_OK and a handle, also if the play is queued or resting; or else
/// a TS_REFUSED_*, or TS_ERR_HOST if no buffer could be made, and a handle of 0. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_play_ex(
    manager: Handle<TsSound>,
    sound: TsSoundId,
    params: In<TsPlayParams>,
    out: Out<TsPlay>,
) -> TsResult {
    start(manager, out, |manager| {
        let params = params.or_default(TS_GROUP_EFFECTS)?.checked(0)?;
        Ok(manager.play(sound_to_play(sound)?, params)?)
    })
}

/// Plays the image of an audio file once, with a `priority` clamped to 0..255 and no Limit. The image may be freed on
/// return. The latest images are kept decoded, and known again by their bytes.
/// Returns as ts_sound_play_ex, or TS_ERR_FORMAT or TS_ERR_TOO_LARGE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_play_image(
    manager: Handle<TsSound>,
    file: In<c_void>,
    size: size_t,
    priority: i32,
    params: In<TsPlayParams>,
    out: Out<TsPlay>,
) -> TsResult {
    start(manager, out, |manager| {
        // SAFETY: the host gave the two together.
        let file = unsafe { file.bytes(size, "file") }?;
        Ok(manager.play_image(file, priority.clamp(0, 255) as u8, params.or_default(TS_GROUP_EFFECTS)?.checked(0)?)?)
    })
}

/// Returns a play's TS_STATE_* as of the last tick or request, and TS_STATE_GONE on an error. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_state(manager: Handle<TsSound>, play: TsPlay) -> i32 {
    call_value(manager, TS_STATE_GONE, |manager| {
        Ok(match manager.state(PlayId(play)) {
            PlayState::Gone => TS_STATE_GONE,
            PlayState::Playing => TS_STATE_PLAYING,
            PlayState::Resting => TS_STATE_RESTING,
            PlayState::Queued => TS_STATE_QUEUED,
        })
    })
}

/// Returns the sound of a live play, or TS_SOUND_NONE if it is gone or is a stream, a sink or an image. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_sound_of(manager: Handle<TsSound>, play: TsPlay) -> TsSoundId {
    call_value(manager, TS_SOUND_NONE, |manager| Ok(to_c(manager.sound_of(PlayId(play)))))
}

/// Returns 1 while a play has a voice, or has been stopped and is still fading as of the last tick; else 0. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_is_sounding(manager: Handle<TsSound>, play: TsPlay) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.is_sounding(PlayId(play)).into()))
}

/// Fades a play out over `fade_ms`, or 5 ms if that is 0, without its decay. The handle is gone at once. A stream has
/// closed its file on return, so it fades for 4000 ms at most. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_stop(manager: Handle<TsSound>, play: TsPlay, fade_ms: u32) -> TsResult {
    call(manager, |manager| existed(manager.stop(PlayId(play), fade_ms)))
}

/// Lets a loop complete its cycle and play its decay, or a sink play what it holds. Other plays are left alone.
/// Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_finish(manager: Handle<TsSound>, play: TsPlay) -> TsResult {
    call(manager, |manager| existed(manager.finish(PlayId(play))))
}

/// Breaks off a loop's cycle and goes to its decay at once. Other plays are left alone. Returns TS_OK or TS_STALE.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_leave_loop(manager: Handle<TsSound>, play: TsPlay) -> TsResult {
    call(manager, |manager| existed(manager.leave_loop(PlayId(play))))
}

/// Fades any play over 250 ms and then plays its decay at full level, as OpenTS's End does. With no decay to come, the
/// handle is gone at once. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_end(manager: Handle<TsSound>, play: TsPlay) -> TsResult {
    call(manager, |manager| existed(manager.end(PlayId(play))))
}

/// Changes the caller's volume of a play. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_volume(manager: Handle<TsSound>, play: TsPlay, volume: f32) -> TsResult {
    call(manager, |manager| existed(manager.set_volume(PlayId(play), finite(volume, "volume")?)))
}

/// Moves the caller's volume of a play in a straight line over `ms`, tick by tick. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_glide_volume(manager: Handle<TsSound>, play: TsPlay, volume: f32, ms: u32) -> TsResult {
    call(manager, |manager| existed(manager.glide_volume(PlayId(play), finite(volume, "volume")?, ms)))
}

/// Changes the pan of a play, unless it has a place. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_pan(manager: Handle<TsSound>, play: TsPlay, pan: f32) -> TsResult {
    call(manager, |manager| existed(manager.set_pan(PlayId(play), finite(pan, "pan")?)))
}

/// Freezes one play, which keeps its voice, or with 0 lets it go on. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_play_paused(manager: Handle<TsSound>, play: TsPlay, paused: i32) -> TsResult {
    call(manager, |manager| existed(manager.set_play_paused(PlayId(play), paused != 0)))
}

/// Fades a play over `ms` and then freezes it, or with 0 lets it go on and fades it in. Returns TS_OK or TS_STALE.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_fade_play_paused(manager: Handle<TsSound>, play: TsPlay, paused: i32, ms: u32) -> TsResult {
    call(manager, |manager| existed(manager.fade_play_paused(PlayId(play), paused != 0, ms)))
}
