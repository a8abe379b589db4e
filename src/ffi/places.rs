//! The view, emitters, and saved games.

use libc::{c_void, size_t};
use ts_sound_formats::error::ErrorKind;

use super::arguments::{Handle, In, Out, versioned};
use super::boundary::{self, STALE, existed};
use super::plays::{TsPlay, TsPlayParams, unplaced};
use super::result::TsResult;
use super::shared::{TsSound, call, call_value, call_void};
use super::sounds::{TS_SOUND_NONE, TsSoundId, sound_to_play, to_c};
use crate::engine::{EmitterInfo, Place, PlayId};

/// A point on the map.
#[repr(C)]
pub struct TsPlace {
    pub struct_size: u32,
    /// In map pixels, as the view is.
    pub x: i32,
    pub y: i32,
    /// The host's own number for the cell, which is_revealed gets back.
    pub cell: u32,
}
versioned!(TsPlace);

impl From<TsPlace> for Place {
    fn from(place: TsPlace) -> Self {
        Self::new(place.x, place.y, place.cell)
    }
}

/// An emitter as it stands.
#[repr(C)]
pub struct TsEmitterInfo {
    pub struct_size: u32,
    pub sound: TsSoundId,
    pub x: i32,
    pub y: i32,
    pub cell: u32,
    pub volume: f32,
    pub group: u32,
    pub suspended: i32,
    /// Its live play, or 0.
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

/// Says what is on screen, in map pixels. Call it every frame: placed plays follow it, and emitters that can be heard start
/// again. Returns TS_OK, or TS_ERR_ARGUMENT for an empty view. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_view(
    manager: Handle<TsSound>,
    left: i32,
    top: i32,
    width: i32,
    height: i32,
) -> TsResult {
    call(manager, |manager| Ok(manager.set_view(left, top, width, height)?))
}

/// Plays a sound at a point on the map.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_play_at(
    manager: Handle<TsSound>,
    sound: TsSoundId,
    volume: f32,
    x: i32,
    y: i32,
    cell: u32,
) -> TsPlay {
    call_value(manager, 0, |manager| {
        let params = unplaced(volume, 0.0)?.place(Place::new(x, y, cell));
        Ok(manager.play(sound_to_play(sound)?, params)?.0)
    })
}

/// Moves a play, or gives it a place. Out of range it stops for good. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_place(manager: Handle<TsSound>, play: TsPlay, place: In<TsPlace>) -> TsResult {
    call(manager, |manager| existed(manager.set_place(PlayId(play), place.read("place")?.into())))
}

/// Keeps a sound at the place in `params`, under a key of the host's choice, in place of any emitter that has it. Emitters
/// wait for the first view. An endless loop returns TS_OK whether or not it is heard, and starts again whenever it can be.
/// Any other sound plays once, returns as ts_sound_play_ex, and removes itself; TS_SOUND_NONE only frees the key.
/// Past 4096: TS_ERR_TOO_LARGE. Any thread.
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

/// Removes an emitter and stops its play. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_remove(manager: Handle<TsSound>, key: u64) -> TsResult {
    call(manager, |manager| existed(manager.remove_emitter(key)))
}

/// Removes every emitter and stops their plays. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_clear(manager: Handle<TsSound>) -> TsResult {
    call_void(manager, |manager| manager.clear_emitters())
}

/// Moves an emitter and its play. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_move(manager: Handle<TsSound>, key: u64, place: In<TsPlace>) -> TsResult {
    call(manager, |manager| existed(manager.move_emitter(key, place.read("place")?.into())))
}

/// Keeps an emitter silent, as while its object is off the map, or with 0 lets it start again at the next view.
/// Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_set_suspended(manager: Handle<TsSound>, key: u64, suspended: i32) -> TsResult {
    call(manager, |manager| existed(manager.set_emitter_suspended(key, suspended != 0)))
}

/// Gives an emitter as it stands. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_describe(manager: Handle<TsSound>, key: u64, out: Out<TsEmitterInfo>) -> TsResult {
    call(manager, |manager| out.fill_struct("out", || manager.emitter(key).map(Into::into).ok_or(STALE)))
}

/// Copies the emitters' keys in rising order, as many as fit; `keys` may be null if `capacity` is 0. Returns how many
/// emitters there are, or 0 on an error. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_emitter_list(manager: Handle<TsSound>, mut keys: Out<u64>, capacity: size_t) -> size_t {
    call_value(manager, 0, |manager| {
        let count = manager.emitters().len();
        if capacity > 0 {
            // SAFETY: it is within the host's capacity.
            let keys = unsafe { keys.zeroed::<u64>(capacity.min(count), "keys") }?;
            keys.iter_mut().zip(manager.emitters()).for_each(|(key, emitter)| *key = emitter.key);
        }
        Ok(count)
    })
}

/// Writes the emitters of endless loops for a saved game, and gives their `size`. With a null buffer it only gives the size.
/// Returns TS_OK, or TS_ERR_TOO_LARGE and the size needed if `capacity` is less. Any thread.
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

/// Replaces all emitters with those of a save. They start at the next view, without their attack. Returns TS_OK, or
/// TS_ERR_FORMAT or TS_ERR_TOO_LARGE with nothing changed. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_restore(manager: Handle<TsSound>, data: In<c_void>, size: size_t) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| Ok(manager.restore(unsafe { data.bytes(size, "data") }?)?))
}
