//! Emitters and saved games
//!
//! An emitter keeps a sound at a place, such as a waterfall or a unit's engine. If the sound loops endlessly, the
//! emitter restarts it, without its attack, whenever it is in range and can get a voice. Any other sound plays once,
//! and then the emitter removes itself. Emitters are silent until the first ts_sound_set_view.
//!
//! You identify each emitter by a 64-bit key of your choice. Keys are stored in saved games, so derive them from an
//! object's id and not from its address. Functions that take a key return TS_STALE if no emitter has it.

use libc::{c_void, size_t};
use ts_sound_formats::error::ErrorKind;

use super::arguments::{Handle, In, Out, versioned};
use super::boundary::{self, STALE, existed};
use super::places::TsPlace;
use super::plays::{TsPlay, TsPlayParams};
use super::result::TsResult;
use super::shared::{TsSound, call, call_value, call_void};
use super::sounds::{TS_SOUND_NONE, TsSoundId, sound_to_play, to_c};
use crate::engine::{EmitterInfo, Place};

/// Adds an emitter. If the key is in use, the old emitter is removed first.
///
///   sound   the sound to play. TS_SOUND_NONE only removes the old emitter.
///   params  required, and its `place` must be set
///
/// For an endless loop, returns TS_OK whether or not it can be heard now. For any other sound, returns the results of
/// ts_sound_play_ex. Returns TS_ERR_TOO_LARGE if there are already 4096 emitters.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_add(
    manager: Handle<TsSound>,
    key: u64,
    sound: TsSoundId,
    params: In<TsPlayParams>,
) -> TsResult {
    call(manager, |manager| {
        let params = params.read("params")?.checked(0)?;
        if sound == TS_SOUND_NONE {
            manager.remove_emitter(key);
        }
        Ok(manager.add_emitter(key, sound_to_play(sound)?, params)?)
    })
}

/// Removes an emitter and stops its sound at once, without the decay. Returns TS_OK or TS_STALE.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_remove(manager: Handle<TsSound>, key: u64) -> TsResult {
    call(manager, |manager| existed(manager.remove_emitter(key)))
}

/// Removes an emitter but lets its sound end naturally: a loop plays its decay at once, and any other sound plays to
/// its end. The key can be used again at once. Returns TS_OK or TS_STALE.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_release(manager: Handle<TsSound>, key: u64) -> TsResult {
    call(manager, |manager| existed(manager.release_emitter(key)))
}

/// Removes every emitter and stops their sounds. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_clear(manager: Handle<TsSound>) -> TsResult {
    call_void(manager, |manager| manager.clear_emitters())
}

/// Moves an emitter and its sound. Returns TS_OK or TS_STALE.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_move(manager: Handle<TsSound>, key: u64, place: In<TsPlace>) -> TsResult {
    call(manager, |manager| existed(manager.move_emitter(key, place.read("place")?.into())))
}

/// Silences an emitter if `suspended` is nonzero, for example while its unit is inside a transport. Pass 0 to let it
/// restart at the next ts_sound_set_view. Returns TS_OK or TS_STALE.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_set_suspended(manager: Handle<TsSound>, key: u64, suspended: i32) -> TsResult {
    call(manager, |manager| existed(manager.set_emitter_suspended(key, suspended != 0)))
}

/// The current state of an emitter.
#[repr(C)]
pub struct TsEmitterInfo {
    pub struct_size: u32,
    pub sound: TsSoundId,
    /// Its place.
    pub x: i32,
    pub y: i32,
    pub cell: u32,
    /// The volume and the group that it was added with.
    pub volume: f32,
    pub group: u32,
    /// 1 if it is suspended, otherwise 0.
    pub suspended: i32,
    /// Its current play, or 0 while it is silent.
    pub play: TsPlay,
}
versioned!(TsEmitterInfo);
impl From<EmitterInfo> for TsEmitterInfo {
    fn from(
        EmitterInfo { sound, place: Place { x, y, cell }, volume, group, suspended, play, .. }: EmitterInfo,
    ) -> Self {
        let (sound, play) = (to_c(Some(sound)), play.map_or(0, |play| play.0));
        Self { struct_size: 0, sound, x, y, cell, volume, group: group as u32, suspended: suspended.into(), play }
    }
}

/// Stores an emitter's state in `out`. Returns TS_OK or TS_STALE.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_describe(manager: Handle<TsSound>, key: u64, out: Out<TsEmitterInfo>) -> TsResult {
    call(manager, |manager| out.fill_struct("out", || manager.emitter(key).map(Into::into).ok_or(STALE)))
}

/// Lists the keys of all emitters, in ascending order.
///
///   keys, capacity  an array that receives as many keys as fit. It may be NULL if `capacity` is 0.
///
/// Returns the number of emitters, which may be more than `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_list(manager: Handle<TsSound>, mut keys: Out<u64>, capacity: size_t) -> size_t {
    call_value(manager, 0, |manager| {
        let count = manager.emitters().len();
        // SAFETY: it is within the host's capacity.
        let keys = unsafe { keys.zeroed::<u64>(capacity.min(count), "keys") }?;
        keys.iter_mut().zip(manager.emitters()).for_each(|(key, emitter)| *key = emitter.key);
        Ok(count)
    })
}

/// Serialises the emitters of endless loops, for you to store in a saved game. Nothing else is saved. The data is the
/// same on every platform, and every later release can restore it.
///
///   buffer, capacity  where to write, and its size in bytes. Pass NULL to get only the size.
///   size              receives the size of the data in bytes
///
/// Returns TS_OK, or TS_ERR_TOO_LARGE if the buffer is too small. `size` is set in both cases.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_save(
    manager: Handle<TsSound>,
    mut buffer: Out<c_void>,
    capacity: size_t,
    size: Out<size_t>,
) -> TsResult {
    boundary::result(|| {
        size.set("size", 0)?;
        let save = manager.enter(|manager| Ok(manager.save()?))?;
        size.set("size", save.len())?;
        if buffer.is_null() {
            return Ok(());
        }
        if capacity < save.len() {
            return Err(ErrorKind::TooLarge
                .because(format_args!("the save needs {} bytes, not {capacity}", save.len()))
                .into());
        }
        // SAFETY: it is within the host's capacity.
        unsafe { buffer.zeroed(save.len(), "buffer") }?.copy_from_slice(&save);
        Ok(())
    })
}

/// Replaces all emitters with those that ts_sound_save wrote. They start at the next ts_sound_set_view, without their
/// attacks. Sounds are matched by name, and an emitter whose sound is no longer listed is dropped with a warning.
///
/// Returns TS_OK, TS_ERR_FORMAT if the data is damaged, or TS_ERR_TOO_LARGE. On error nothing changes.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_restore(manager: Handle<TsSound>, data: In<c_void>, size: size_t) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| Ok(manager.restore(unsafe { data.bytes(size, "data") }?)?))
}
