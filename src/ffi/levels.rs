//! Groups and volume levels
//!
//! Every play belongs to a group, which usually matches a slider on the options screen. The amplitude of a play is (its
//! own volume x group level x group duck x master level) ^ (5/3). Levels range from 0 to 1 and start at 1. They apply
//! to plays that have already started, and they do not affect which effects get a voice.

use super::arguments::{Handle, Out, finite, versioned};
use super::boundary::{Failure, FfiResult};
use super::result::TsResult;
use super::shared::{TsSound, call, call_void};
use crate::engine::{Group, GroupLevels};

/// Sound effects. This group and TS_GROUP_SYSTEM compete for the voices that Channels= allows.
pub const TS_GROUP_EFFECTS: u32 = 0;
/// Speech, music and movie sound. These do not count towards Channels=, and never lose their voice to a higher
/// priority.
pub const TS_GROUP_SPEECH: u32 = 1;
pub const TS_GROUP_MUSIC: u32 = 2;
pub const TS_GROUP_MOVIE: u32 = 3;
/// Sound effects that ignore the effects slider, such as a menu's clicks.
pub const TS_GROUP_SYSTEM: u32 = 4;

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

/// Sets a group's level, from 0 to 1. Call it when the player moves a slider. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_group_level(manager: Handle<TsSound>, group: u32, level: f32) -> TsResult {
    call(manager, |manager| {
        manager.set_group_level(self::group(group)?, finite(level, "level")?);
        Ok(())
    })
}

/// Ducks a group to `level` over `fade_ms`, for example to lower the music under speech. Pass 1 to restore it. The duck
/// is separate from the group's level, so the player's setting is kept. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_duck(manager: Handle<TsSound>, group: u32, level: f32, fade_ms: u32) -> TsResult {
    call(manager, |manager| {
        manager.set_duck(self::group(group)?, finite(level, "level")?, fade_ms);
        Ok(())
    })
}

/// Fades the level of all groups to `level`, from 0 to 1, over `fade_ms`. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_master_level(manager: Handle<TsSound>, level: f32, fade_ms: u32) -> TsResult {
    call(manager, |manager| finite(level, "level").map(|level| manager.set_master_level(level, fade_ms)))
}

/// The factors that apply to a group, each from 0 to 1.
#[repr(C)]
pub struct TsLevels {
    pub struct_size: u32,
    pub level: f32,
    pub duck: f32,
    pub master: f32,
}
versioned!(TsLevels);

/// Stores a group's factors in `out`. During a fade these are the current values, not the targets. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_levels(manager: Handle<TsSound>, group: u32, out: Out<TsLevels>) -> TsResult {
    call(manager, |manager| {
        let GroupLevels { level, duck, master } = manager.levels(self::group(group)?);
        out.fill_struct("out", || Ok(TsLevels { struct_size: 0, level, duck, master }))
    })
}

/// Pauses or resumes one group. Sounds played in it during the pause start on resume. Paused plays do not keep other
/// groups from getting voices, so a menu can pause TS_GROUP_EFFECTS and play its clicks in TS_GROUP_SYSTEM.
/// They still count toward Limit=. If the two groups hold too many voices on resume, the weakest plays are stopped.
///
///   paused  nonzero to pause, 0 to resume
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_group_paused(manager: Handle<TsSound>, group: u32, paused: i32) -> TsResult {
    call(manager, |manager| self::group(group).map(|group| manager.set_group_paused(group, paused != 0)))
}

/// Stops every play in a group as ts_sound_stop does, and shortens any longer fade-out in it. Stopping the music group
/// also stops the playlist, and stopping the speech group also empties its queue. Emitters are not removed, so their
/// loops restart at the next ts_sound_set_view. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_stop_group(manager: Handle<TsSound>, group: u32, fade_ms: u32) -> TsResult {
    call(manager, |manager| self::group(group).map(|group| manager.stop_group(group, fade_ms)))
}

/// Sets how many effects can play at once, overriding Channels= in SOUND.INI. If more are playing, the least important
/// ones are stopped.
///
///   channels  clamped to the range 4 to 32. Pass 0 to use the INI's value again.
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_channels(manager: Handle<TsSound>, channels: u32) -> TsResult {
    call_void(manager, |manager| manager.set_channels((channels != 0).then_some(channels as usize)))
}
