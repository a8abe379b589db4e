//! Sounds on the map
//!
//! A play with a place is panned by its position in the view. It fades with its distance from the view, as its Range=
//! and Type= say. Places and the view must use the same coordinates: pixels of the whole map, as it is drawn.

use super::arguments::{Handle, In, finite, versioned};
use super::boundary::{Failure, existed};
use super::plays::{TsPlay, unplaced};
use super::result::TsResult;
use super::shared::{TsSound, call, call_value};
use super::sounds::{TsSoundId, sound_to_play};
use crate::engine::{Falloff, Place, PlayId};

/// A point on the map.
#[repr(C)]
pub struct TsPlace {
    pub struct_size: u32,
    /// In map pixels.
    pub x: i32,
    pub y: i32,
    /// Any number that identifies the map cell to you. The library only passes it to TsSoundConfig.is_revealed.
    pub cell: u32,
}
versioned!(TsPlace);

impl From<TsPlace> for Place {
    fn from(place: TsPlace) -> Self {
        Self::new(place.x, place.y, place.cell)
    }
}

/// Sets the part of the map that is on screen, in map pixels. Call it every frame. It updates the volume and pan of
/// every play that has a place, and restarts emitters that are in range. Until the first call, placed sounds play
/// centred and at full volume, and emitters are silent.
///
/// Returns TS_OK, or TS_ERR_ARGUMENT if the width or the height is not positive.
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

/// Like ts_sound_play, at a point on the map. The play stops if it goes out of range, and does not restart. For a loop
/// that should come back, use an emitter.
///
///   x, y, cell  as in TsPlace
///
/// Returns the play's handle, or 0 if the sound was refused.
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

/// Moves a play, or gives a place to one that had none. If the new place is out of range, the play stops.
///
/// Returns TS_OK, or TS_STALE if the play has already ended.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_place(manager: Handle<TsSound>, play: TsPlay, place: In<TsPlace>) -> TsResult {
    call(manager, |manager| existed(manager.set_place(PlayId(play), place.read("place")?.into())))
}

/// Sets how far plays with a place are panned. It takes effect at the next ts_sound_set_view.
///
///   width  from 0 (mono) to 1. At 1, the default, a sound at the edge of the view is heard on one side only. At 0.75,
///          the far side is 12 dB quieter.
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_pan_width(manager: Handle<TsSound>, width: f32) -> TsResult {
    call(manager, |manager| finite(width, "width").map(|width| manager.set_pan_width(width)))
}

/// As in OpenTS, and the default: sounds fade over 28 cells, and vertical distance counts double.
pub const TS_FALLOFF_RANGE: u32 = 0;
/// As in the original game: full volume up to six cells outside the view, and silence at 1360 pixels in any direction.
pub const TS_FALLOFF_ORIGINAL: u32 = 1;

/// Chooses how distance fades the sounds that have no Range= or Type= of their own. It takes effect at the next
/// ts_sound_set_view.
///
///   falloff  a TS_FALLOFF_* value
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_falloff(manager: Handle<TsSound>, falloff: u32) -> TsResult {
    call(manager, |manager| {
        manager.set_falloff(match falloff {
            TS_FALLOFF_RANGE => Falloff::Range,
            TS_FALLOFF_ORIGINAL => Falloff::Original,
            _ => return Err(Failure::argument(format_args!("there is no falloff {falloff}"))),
        });
        Ok(())
    })
}
