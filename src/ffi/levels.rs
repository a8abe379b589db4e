//! Groups, the sliders, and the number of voices.

use super::arguments::{Handle, Out, finite, versioned};
use super::boundary::{Failure, FfiResult};
use super::result::TsResult;
use super::shared::{TsSound, call, call_void};
use crate::engine::{Group, GroupLevels};

/// The groups. Effects and system sounds share the Channels voices; the others are outside them, and keep theirs.
pub const TS_GROUP_EFFECTS: u32 = 0;
pub const TS_GROUP_SPEECH: u32 = 1;
pub const TS_GROUP_MUSIC: u32 = 2;
pub const TS_GROUP_MOVIE: u32 = 3;
/// Effects that ignore the effects slider.
pub const TS_GROUP_SYSTEM: u32 = 4;

/// A group's factors, each from 0 to 1. A play's amplitude is (its loudness x level x duck x master) ^ (5/3).
#[repr(C)]
pub struct TsLevels {
    pub struct_size: u32,
    pub level: f32,
    pub duck: f32,
    pub master: f32,
}
versioned!(TsLevels);

pub(super) fn group(group: u32) -> FfiResult<Group> {
    match group {
        TS_GROUP_EFFECTS => Ok(Group::Effects),
        TS_GROUP_SPEECH => Ok(Group::Speech),
        TS_GROUP_MUSIC => Ok(Group::Music),
        TS_GROUP_MOVIE => Ok(Group::Movie),
        TS_GROUP_SYSTEM => Ok(Group::System),
        _ => Err(Failure::argument(format_args!("there is no group {group}"))),
    }
}

/// Sets a group's slider, from 0 to 1. It reaches plays under way. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_group_level(manager: Handle<TsSound>, group: u32, level: f32) -> TsResult {
    call(manager, |manager| {
        manager.set_group_level(self::group(group)?, finite(level, "level")?);
        Ok(())
    })
}

/// Fades a group's second factor over the ticks of `fade_ms`, as for music under speech. 1 undoes it. Returns TS_OK.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_duck(manager: Handle<TsSound>, group: u32, level: f32, fade_ms: u32) -> TsResult {
    call(manager, |manager| {
        manager.set_duck(self::group(group)?, finite(level, "level")?, fade_ms);
        Ok(())
    })
}

/// Fades the level of everything over the ticks of `fade_ms`. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_master_level(manager: Handle<TsSound>, level: f32, fade_ms: u32) -> TsResult {
    call(manager, |manager| finite(level, "level").map(|level| manager.set_master_level(level, fade_ms)))
}

/// Gives a group's factors as they stand in any fade. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_levels(manager: Handle<TsSound>, group: u32, out: Out<TsLevels>) -> TsResult {
    call(manager, |manager| {
        let GroupLevels { level, duck, master } = manager.levels(self::group(group)?);
        out.fill_struct("out", || Ok(TsLevels { struct_size: 0, level, duck, master }))
    })
}

/// Stops every play of a group as ts_sound_stop does, and hurries any slower fade in it. Its emitters start again at the
/// next view. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_stop_group(manager: Handle<TsSound>, group: u32, fade_ms: u32) -> TsResult {
    call(manager, |manager| self::group(group).map(|group| manager.stop_group(group, fade_ms)))
}

/// Overrides the INI's Channels, clamped to 4..32, or with 0 goes back to it. Plays that no longer fit are displaced.
/// Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_channels(manager: Handle<TsSound>, channels: u32) -> TsResult {
    call_void(manager, |manager| manager.set_channels((channels != 0).then_some(channels as usize)))
}
