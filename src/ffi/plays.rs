//! Playing a sound

use libc::{c_void, size_t};

use super::arguments::{Handle, In, Out, finite, versioned};
use super::boundary::{self, Failure, FfiResult, STALE};
use super::levels::{TS_GROUP_EFFECTS, group};
use super::places::TsPlace;
use super::result::TsResult;
use super::shared::{TsSound, call, call_value};
use super::sounds::{TS_SOUND_NONE, TsSoundId, sound_to_play, to_c};
use crate::engine::{PlayId, PlayParams, PlayState};
use crate::manager::Manager;

/// The handle of one play of a sound. 0 means "no play". A handle is never a small integer, so it cannot be mistaken
/// for a sound's id, and its top bit is never set. You do not free a handle, and it is safe to use after its play has
/// ended: functions then do nothing and return TS_STALE.
pub type TsPlay = u32;

/// Plays a sound in the effects group. Its Limit= and Priority= decide whether it gets a voice, and its Control=
/// decides which samples are heard. A sample that is not cached starts to load during this call, and a long one
/// finishes loading over the next ticks.
///
///   sound   an id from ts_sound_find
///   volume  from 0 to 1, multiplied by the sound's Volume=. The scale is the original game's and is not linear: the
///           amplitude is volume ^ (5/3), so 0.5 is -10 dB and 0.25 is -20 dB.
///   pan     -1 is left, 0 is centre and 1 is right
///
/// Returns the play's handle, or 0 if the sound was refused. ts_sound_last_error then says why.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_play(manager: Handle<TsSound>, sound: TsSoundId, volume: f32, pan: f32) -> TsPlay {
    call_value(manager, 0, |manager| {
        let params = unplaced(volume, pan)?;
        Ok(manager.play(sound_to_play(sound)?, params)?.0)
    })
}

//> // The bits of TsPlayParams.flags.

/// Skip the attack sample and start with the body.
pub const TS_PLAY_SKIP_ATTACK: u32 = 1;
/// For ts_sound_stream only: repeat the file until the play is stopped or finished.
pub const TS_PLAY_LOOP: u32 = 2;
/// Play even if the volume is 0, so that the play keeps time and can be turned up later.
pub const TS_PLAY_EVEN_IF_SILENT: u32 = 4;
/// For ts_sound_stream only: the name includes the extension, as in "AOI.VAR".
pub const TS_PLAY_EXACT_NAME: u32 = 8;

/// The options of a play. Start from TS_PLAY_PARAMS_INIT, because a zeroed struct has a volume of 0 and is refused.
#[repr(C)]
pub struct TsPlayParams {
    pub struct_size: u32,
    /// From 0 to 1, as for ts_sound_play.
    pub volume: f32,
    /// From -1 (left) to 1 (right). It is ignored if there is a place.
    pub pan: f32,
    /// A TS_GROUP_* value. 0 is TS_GROUP_EFFECTS.
    pub group: u32,
    /// TS_PLAY_* bits.
    pub flags: u32,
    /// Where the sound is on the map, or NULL. The view then decides its pan and how much distance fades it.
    pub place: In<TsPlace>,
    /// The length of a fade-in, or 0 for none. It follows the volume curve, so half way it is 10 dB down. The play
    /// competes for a voice at its full volume.
    pub fade_in_ms: u32,
    /// Multiplies pitch and speed, from 0.1 to 2, in steps of 0.01. 0 means 1. Sinks ignore it.
    pub pitch: f32,
}
versioned!(TsPlayParams, pointers from place to place);

//> // Full volume, centred, in the effects group: TsPlayParams params = TS_PLAY_PARAMS_INIT;
//> #define TS_PLAY_PARAMS_INIT {sizeof(TsPlayParams), 1.0f, 0.0f, TS_GROUP_EFFECTS, 0, NULL, 0, 0.0f}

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

/// Like ts_sound_play, with more options and a result code.
///
///   params  the options, or NULL for full volume in the effects group
///   out     receives the handle, or 0 on failure. May be NULL.
///
/// Returns TS_OK if the play started, is queued or is resting. Otherwise returns a TS_REFUSED_* value, or TS_ERR_HOST
/// if a sound buffer could not be created.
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

/// Plays an audio file from memory once, with no Limit=. Files are cached by content, so playing one again skips
/// decoding.
///
///   file, size   the whole file, header included. You may free it after the call.
///   priority     from 0 to 255, like Priority=
///   params, out  as for ts_sound_play_ex
///
/// Returns the results of ts_sound_play_ex, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE if it decodes to more than 8 MiB.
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

//> // The results of ts_sound_state.

/// The play has ended or was stopped.
pub const TS_STATE_GONE: i32 = 0;
/// The play has a voice. It may be paused.
pub const TS_STATE_PLAYING: i32 = 1;
/// The play is silent while it waits for its Delay= to pass.
pub const TS_STATE_RESTING: i32 = 2;
/// The play has Control=QUEUE, and is waiting up to two seconds for a voice.
pub const TS_STATE_QUEUED: i32 = 3;

/// Returns a play's TS_STATE_* value. The manager notices that a play has ended at a tick, or when another play starts.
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

/// Returns the id of the sound that a play is playing. Returns TS_SOUND_NONE if the play has ended, or if it is a
/// stream, a sink or a file from memory.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_sound_of(manager: Handle<TsSound>, play: TsPlay) -> TsSoundId {
    call_value(manager, TS_SOUND_NONE, |manager| Ok(to_c(manager.sound_of(PlayId(play)))))
}

/// Returns 1 if a play has a voice, or was stopped and is still fading out. Otherwise returns 0, also while the play is
/// resting or queued. To wait until a play is completely over, wait for both this and ts_sound_state to return 0.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_is_sounding(manager: Handle<TsSound>, play: TsPlay) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.is_sounding(PlayId(play)).into()))
}

/// Gets how long a play has been heard, not counting pauses. The position restarts from 0 after each Delay=, and after
/// ts_sound_leave_loop.
///
///   ms  receives the position in milliseconds, or 0 on failure
///
/// Returns TS_OK, or TS_STALE if the play has ended.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_position(manager: Handle<TsSound>, play: TsPlay, ms: Out<u32>) -> TsResult {
    boundary::result(|| ms.fill("ms", 0, || manager.enter(|manager| manager.position_ms(PlayId(play)).ok_or(STALE))))
}
