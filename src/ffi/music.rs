//! The playlist.

use libc::{c_char, size_t};
use ts_sound_bank::themes::{Theme, ThemeId};

use super::arguments::{Handle, In, Out, versioned};
use super::boundary::{Failure, FfiResult};
use super::events::{TS_REASON_NONE, reason_code};
use super::result::{TS_REFUSED_UNLISTED, TsResult};
use super::shared::{TsSound, call, call_value, call_void};
use super::sounds::{TsIniFile, with_ini_files, with_names};
use super::speech::side_index;
use super::text::print_to_host;
use crate::manager::Manager;
use crate::music::{Cue, MusicOptions, MusicStatus, Player};

/// A theme's position in [Themes], from 0, or TS_THEME_NONE, TS_THEME_NEXT or TS_THEME_QUIET.
pub type TsThemeId = i32;

/// No theme.
pub const TS_THEME_NONE: i32 = -1;
/// Whichever theme comes next.
pub const TS_THEME_NEXT: i32 = -2;
/// Silence, in which no theme is queued until a play, a stop or a queue of TS_THEME_NONE.
pub const TS_THEME_QUIET: i32 = -3;

/// Flags of ts_sound_music_set_options. Both are off at first.
pub const TS_MUSIC_SHUFFLE: u32 = 1;
pub const TS_MUSIC_REPEAT: u32 = 2;

/// The side of no player.
pub const TS_SIDE_NONE: i32 = -1;

/// A theme as read, and whether the playlist would pick it now.
#[repr(C)]
pub struct TsThemeInfo {
    pub struct_size: u32,
    /// TS_REASON_NONE if it is allowed, as those on an options screen are, and else the TS_REASON_* why it is passed over.
    pub objection: i32,
    /// Length=, which is for display.
    pub length_seconds: u32,
    /// Normal= and Repeat=, as 0 or 1.
    pub normal: i32,
    pub repeat: i32,
    pub scenario: i32,
    pub volume: f32,
}
versioned!(TsThemeInfo);

/// What the playlist is doing.
#[repr(C)]
pub struct TsMusicStatus {
    pub struct_size: u32,
    /// The theme that was started last. TS_THEME_NONE once it is stopped, fails to start, or ends with none to follow.
    pub theme: TsThemeId,
    /// What follows it.
    pub pending: TsThemeId,
    /// 1 while a theme is current, paused or fading, unless the music's level is 0.
    pub playing: i32,
    pub paused: i32,
    /// TS_MUSIC_* flags.
    pub options: u32,
}
versioned!(TsMusicStatus);

impl From<MusicStatus> for TsMusicStatus {
    fn from(MusicStatus { is_playing, theme, pending, options, is_paused }: MusicStatus) -> Self {
        Self {
            struct_size: 0,
            theme: theme_to_c(theme),
            pending: match pending {
                Cue::None => TS_THEME_NONE,
                Cue::Next => TS_THEME_NEXT,
                Cue::Quiet => TS_THEME_QUIET,
                Cue::Theme(theme) => theme_to_c(Some(theme)),
            },
            playing: is_playing.into(),
            paused: is_paused.into(),
            options: (u32::from(options.shuffle) * TS_MUSIC_SHUFFLE) | (u32::from(options.repeat) * TS_MUSIC_REPEAT),
        }
    }
}

fn theme_id(theme: TsThemeId) -> FfiResult<ThemeId> {
    u16::try_from(theme).map(ThemeId::new).map_err(|_| Failure::argument(format_args!("there is no theme {theme}")))
}

fn cue(theme: TsThemeId) -> FfiResult<Cue> {
    Ok(match theme {
        TS_THEME_NONE => Cue::None,
        TS_THEME_NEXT => Cue::Next,
        TS_THEME_QUIET => Cue::Quiet,
        _ => Cue::Theme(theme_id(theme)?),
    })
}

fn theme_to_c(theme: Option<ThemeId>) -> TsThemeId {
    theme.map_or(TS_THEME_NONE, |theme| theme.index() as TsThemeId)
}

fn theme_text(manager: Handle<TsSound>, theme: TsThemeId, text: fn(&Theme) -> &String) -> FfiResult<String> {
    manager.enter(|manager| Ok(text(manager.themes().theme(theme_id(theme)?)?).clone()))
}

/// Cuts the current theme and starts this one, with nothing to follow it. TS_THEME_NEXT, and any theme at level 0, is left
/// pending as a queued one is. Returns TS_OK; TS_REFUSED_NO_SAMPLE if it has no file that decodes; or TS_ERR_HOST if there
/// is no buffer. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_play(manager: Handle<TsSound>, theme: TsThemeId) -> TsResult {
    call(manager, |manager| match cue(theme)? {
        Cue::None => Err(Failure::Fixed(
            TS_REFUSED_UNLISTED,
            "the theme is TS_THEME_NONE, which ts_sound_theme_find returns for a name that is not in [Themes]",
        )),
        cue => Ok(manager.play_music(cue)?),
    })
}

/// Fades the current theme and then starts this one, or cross-fades to it. After that the list runs on by itself. Returns
/// TS_OK; TS_REFUSED_INAUDIBLE at level 0; or TS_REFUSED_LIMIT for a theme or TS_THEME_NEXT while a theme or quiet is pending.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_queue(manager: Handle<TsSound>, theme: TsThemeId) -> TsResult {
    call(manager, |manager| Ok(manager.queue_music(cue(theme)?)?))
}

/// Cuts the current theme or, unless `fade` is 0, fades it over FadeOut, tick by tick. Forgets what was pending, any pause,
/// and the place in the list. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_stop(manager: Handle<TsSound>, fade: i32) -> TsResult {
    call_void(manager, if fade == 0 { Manager::stop_music } else { Manager::fade_music })
}

/// Sets shuffle and repeat. Repeat reaches the current theme at once. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_set_options(manager: Handle<TsSound>, flags: u32) -> TsResult {
    call(manager, |manager| {
        if flags & !(TS_MUSIC_SHUFFLE | TS_MUSIC_REPEAT) != 0 {
            return Err(Failure::argument(format_args!("flags {flags:#x} has a bit that this call does not take")));
        }
        let [shuffle, repeat] = [TS_MUSIC_SHUFFLE, TS_MUSIC_REPEAT].map(|flag| flags & flag != 0);
        manager.set_music_options(MusicOptions { shuffle, repeat });
        Ok(())
    })
}

/// Holds the current theme and loops this one, as an ion storm does. TS_THEME_NONE fades that out and resumes the first.
/// Returns TS_OK; or, with nothing changed, TS_REFUSED_INAUDIBLE at level 0, TS_REFUSED_NO_SAMPLE or TS_ERR_HOST. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_interrupt(manager: Handle<TsSound>, theme: TsThemeId) -> TsResult {
    call(
        manager,
        |manager| Ok(manager.interrupt_music((theme != TS_THEME_NONE).then(|| theme_id(theme)).transpose()?)?),
    )
}

/// Fades the music and holds its place, as for a movie, or fades it in again. That takes 250 ms of ticks, so go on ticking
/// during the movie. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_set_paused(manager: Handle<TsSound>, paused: i32) -> TsResult {
    call_void(manager, |manager| manager.set_music_paused(paused != 0))
}

/// While a scenario is loading, ticks start no theme. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_set_loading(manager: Handle<TsSound>, loading: i32) -> TsResult {
    call_void(manager, |manager| manager.set_scenario_loading(loading != 0))
}

/// Lowers the music to IonStormVolume or brings it back, for a storm that is a sound and not a theme. Unless `glide` is 0,
/// that takes FadeOut. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_set_storm(manager: Handle<TsSound>, on: i32, glide: i32) -> TsResult {
    call_void(manager, |manager| if glide == 0 { manager.set_storm(on != 0) } else { manager.glide_storm(on != 0) })
}

/// Gives what the playlist was doing at the last tick or call. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_status(manager: Handle<TsSound>, out: Out<TsMusicStatus>) -> TsResult {
    call(manager, |manager| out.fill_struct("out", || Ok(manager.music().into())))
}

/// Says who is playing what, which decides the themes that are allowed. `side` is a position in the rules' [Sides], or
/// TS_SIDE_NONE. `mission` is the mission's number in a campaign, and else negative. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_player(manager: Handle<TsSound>, side: i32, mission: i32, firestorm: i32) -> TsResult {
    call(manager, |manager| {
        let side = (side != TS_SIDE_NONE).then(|| side_index(side)).transpose()?;
        manager.set_player(Player { side, mission: mission.try_into().ok(), firestorm: firestorm != 0 });
        Ok(())
    })
}

/// Gives the names in the rules' [Sides], in order. ts_sound_mount_game reads them itself; otherwise they are the game's own
/// until this. Side= is checked against them when themes are loaded. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_sides(manager: Handle<TsSound>, names: In<In<c_char>>, count: size_t) -> TsResult {
    let set = |manager: &mut Manager, names: &[&str]| {
        manager.set_sides(names);
        Ok(())
    };
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_names(&names, count, |names| set(manager, names)) })
}

/// Replaces the table of themes with that of THEME.INI and any files laid over it. The music goes on if its theme is still
/// listed; ids may change. Returns as ts_sound_load_ini. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_themes(manager: Handle<TsSound>, files: In<In<TsIniFile>>, count: size_t) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_ini_files(&files, count, |files| manager.load_themes(files).map(drop)) })
}

/// As ts_sound_load_themes, with files that are found by name in the sources. Returns TS_ERR_IO too, if one is missing.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_themes_by_name(
    manager: Handle<TsSound>,
    names: In<In<c_char>>,
    count: size_t,
) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_names(&names, count, |names| manager.load_themes_by_name(names)) })
}

/// Returns the number of themes, or 0 on an error. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_theme_count(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.themes().themes().len() as i32))
}

/// Returns the theme with this name in any letter case, or else the first whose title contains it in exact case, or
/// TS_THEME_NONE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_theme_find(manager: Handle<TsSound>, name: In<c_char>) -> TsThemeId {
    call_value(manager, TS_THEME_NONE, |manager| Ok(theme_to_c(manager.themes().find(&name.text("name")?))))
}

/// Gives a theme's definition. Its file is tried once after each change of sources. Returns TS_OK, or TS_ERR_ARGUMENT for an
/// unknown id. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_theme_describe(
    manager: Handle<TsSound>,
    theme: TsThemeId,
    out: Out<TsThemeInfo>,
) -> TsResult {
    call(manager, |manager| {
        out.fill_struct("out", || {
            let objection = manager.objection_to(theme_id(theme)?)?.map_or(TS_REASON_NONE, reason_code);
            let Theme { length_seconds, is_normal, repeats, scenario, volume, .. } =
                *manager.themes().theme(theme_id(theme)?)?;
            let (normal, repeat, volume) = (is_normal.into(), repeats.into(), volume as f32);
            Ok(TsThemeInfo { struct_size: 0, objection, length_seconds, normal, repeat, scenario, volume })
        })
    })
}

/// As ts_sound_name, for a theme's name in [Themes]. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_theme_name(
    manager: Handle<TsSound>,
    theme: TsThemeId,
    buffer: Out<c_char>,
    capacity: size_t,
) -> size_t {
    // SAFETY: the host gave the two together.
    unsafe { print_to_host(buffer, capacity, || theme_text(manager, theme, |theme| &theme.name)) }
}

/// As ts_sound_name, for a theme's title, which may be empty. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_theme_title(
    manager: Handle<TsSound>,
    theme: TsThemeId,
    buffer: Out<c_char>,
    capacity: size_t,
) -> size_t {
    // SAFETY: the host gave the two together.
    unsafe { print_to_host(buffer, capacity, || theme_text(manager, theme, |theme| &theme.title)) }
}

/// As ts_sound_name, for a theme's artist, which may be empty. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_theme_artist(
    manager: Handle<TsSound>,
    theme: TsThemeId,
    buffer: Out<c_char>,
    capacity: size_t,
) -> size_t {
    // SAFETY: the host gave the two together.
    unsafe { print_to_host(buffer, capacity, || theme_text(manager, theme, |theme| &theme.artist)) }
}
