//! Music
//!
//! A theme is a music track that THEME.INI lists. The playlist has one current theme and one pending request, and is
//! silent until you play or queue something. The manual's page speech-and-music.md has the rules.

use libc::{c_char, size_t};
use ts_sound_bank::themes::{Theme, ThemeId};

use super::arguments::{Handle, In, Out, versioned};
use super::boundary::{Failure, FfiResult};
use super::events::{TS_REASON_NONE, reason_code};
use super::names::find_name;
use super::result::{TS_REFUSED_UNLISTED, TsResult};
use super::shared::{TsSound, call, call_value, call_void};
use super::sounds::{TsIniFile, with_ini_files, with_names};
use super::speech::side_index;
use super::text::print_to_host;
use crate::manager::Manager;
use crate::music::{Cue, MusicOptions, MusicStatus, Player};

/// Identifies a theme. It is the theme's position in [Themes], counted from 0, or one of the three values below.
pub type TsThemeId = i32;

/// No theme.
pub const TS_THEME_NONE: i32 = -1;
/// The next theme of the playlist.
pub const TS_THEME_NEXT: i32 = -2;
/// Silence. Queuing a theme is then refused until you call ts_sound_music_play or ts_sound_music_stop, or queue
/// TS_THEME_NONE.
pub const TS_THEME_QUIET: i32 = -3;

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

/// Stops the current theme and starts another at once. The music stops when that theme ends. If `theme` is
/// TS_THEME_NEXT or the music level is 0, the request becomes pending, as with ts_sound_music_queue.
///
/// Returns TS_OK, TS_REFUSED_NO_SAMPLE if the theme's file is missing or damaged, or TS_ERR_HOST if a sound buffer
/// could not be created. TS_THEME_NONE gives TS_REFUSED_UNLISTED and leaves the music playing: use ts_sound_music_stop
/// to stop it.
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

/// Fades the current theme out and then starts another, or cross-fades if THEME.INI sets CrossFade=. The playlist then
/// continues by itself. Pass TS_THEME_NEXT to start the playlist, or TS_THEME_NONE to fade out with nothing to follow.
///
/// Returns TS_OK, TS_REFUSED_INAUDIBLE if the music level is 0, or TS_REFUSED_PENDING if a theme or TS_THEME_QUIET is
/// already pending. TS_THEME_NONE and TS_THEME_QUIET replace whatever is pending.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_queue(manager: Handle<TsSound>, theme: TsThemeId) -> TsResult {
    call(manager, |manager| Ok(manager.queue_music(cue(theme)?)?))
}

/// Stops the music. It also clears the pending request, the pause and the position in the playlist.
///
///   fade  nonzero to fade out over the FadeOut= of THEME.INI, or 0 to stop at once
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_stop(manager: Handle<TsSound>, fade: i32) -> TsResult {
    call_void(manager, if fade == 0 { Manager::stop_music } else { Manager::fade_music })
}

//> // The flags of ts_sound_music_set_options. Both are off by default.

/// Pick the next theme at random.
pub const TS_MUSIC_SHUFFLE: u32 = 1;
/// Repeat the current theme.
pub const TS_MUSIC_REPEAT: u32 = 2;

/// Sets shuffle and repeat from TS_MUSIC_* flags. Repeat also applies to the theme that is playing. Returns TS_OK.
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

/// Pauses the current theme and loops another, as during an ion storm. Pass TS_THEME_NONE to fade that theme out and
/// resume the first.
///
/// Returns TS_OK, TS_REFUSED_INAUDIBLE if the music level is 0, TS_REFUSED_NO_SAMPLE or TS_ERR_HOST. On failure nothing
/// changes.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_interrupt(manager: Handle<TsSound>, theme: TsThemeId) -> TsResult {
    call(
        manager,
        |manager| Ok(manager.interrupt_music((theme != TS_THEME_NONE).then(|| theme_id(theme)).transpose()?)?),
    )
}

/// Fades the music out and pauses it if `paused` is nonzero, as for a movie. Pass 0 to resume it. Each fade takes 250
/// ms. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_set_paused(manager: Handle<TsSound>, paused: i32) -> TsResult {
    call_void(manager, |manager| manager.set_music_paused(paused != 0))
}

/// Pass nonzero while a scenario loads, so that the playlist does not start a theme, and 0 afterwards. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_set_loading(manager: Handle<TsSound>, loading: i32) -> TsResult {
    call_void(manager, |manager| manager.set_scenario_loading(loading != 0))
}

/// Lowers the music to the IonStormVolume= of THEME.INI. Use this in a game whose ion storm is a sound and not a theme.
///
///   on     nonzero to lower the music, 0 to restore it
///   glide  nonzero to change gradually over FadeOut=, 0 to change at once
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_set_storm(manager: Handle<TsSound>, on: i32, glide: i32) -> TsResult {
    call_void(manager, |manager| if glide == 0 { manager.set_storm(on != 0) } else { manager.glide_storm(on != 0) })
}

/// The state of the playlist.
#[repr(C)]
pub struct TsMusicStatus {
    pub struct_size: u32,
    /// The theme that started last. It becomes TS_THEME_NONE when the music is stopped, when a theme fails to start,
    /// and when a theme ends with nothing pending.
    pub theme: TsThemeId,
    /// What plays next: a theme, TS_THEME_NEXT, TS_THEME_QUIET or TS_THEME_NONE.
    pub pending: TsThemeId,
    /// 1 while a theme is playing, paused or fading out. It is 0 while the music level is 0.
    pub playing: i32,
    /// 1 if ts_sound_music_set_paused has paused the music.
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

/// Stores the state of the playlist in `out`. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_music_status(manager: Handle<TsSound>, out: Out<TsMusicStatus>) -> TsResult {
    call(manager, |manager| out.fill_struct("out", || Ok(manager.music().into())))
}

/// For ts_sound_set_player: there is no player yet, so Side= excludes no theme.
pub const TS_SIDE_NONE: i32 = -1;

/// Describes the game in progress, which decides the themes that the playlist may pick.
///
///   side       the player's position in [Sides] of the rules, or TS_SIDE_NONE
///   mission    the number of the campaign mission, or -1 outside a campaign
///   firestorm  nonzero if the Firestorm expansion is being played
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_player(manager: Handle<TsSound>, side: i32, mission: i32, firestorm: i32) -> TsResult {
    call(manager, |manager| {
        let side = (side != TS_SIDE_NONE).then(|| side_index(side)).transpose()?;
        manager.set_player(Player { side, mission: mission.try_into().ok(), firestorm: firestorm != 0 });
        Ok(())
    })
}

/// Sets the names in [Sides] of the rules, in order. Call it before you load themes, because Side= is checked against
/// these names. ts_sound_mount_game does this for you. The default is the sides of Tiberian Sun. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_sides(manager: Handle<TsSound>, names: In<In<c_char>>, count: size_t) -> TsResult {
    let set = |manager: &mut Manager, names: &[&str]| {
        manager.set_sides(names);
        Ok(())
    };
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_names(&names, count, |names| set(manager, names)) })
}

/// Replaces all themes with those in THEME.INI files in memory. The current theme keeps playing if it is still listed.
/// Ids may change. The parameters and results are those of ts_sound_load_ini.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_themes(manager: Handle<TsSound>, files: In<In<TsIniFile>>, count: size_t) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_ini_files(&files, count, |files| manager.load_themes(files).map(drop)) })
}

/// Like ts_sound_load_themes, but reads the files from the sources. Returns TS_ERR_IO if one is missing.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_themes_by_name(
    manager: Handle<TsSound>,
    names: In<In<c_char>>,
    count: size_t,
) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_names(&names, count, |names| manager.load_themes_by_name(names).map(drop)) })
}

/// Returns the number of themes.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_theme_count(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.themes().themes().len() as i32))
}

/// Returns the id of the theme with this name, ignoring letter case. Failing that, returns the first theme whose title
/// contains `name` in exact case, or TS_THEME_NONE. Each unknown name is logged once, apart from "" and "<none>".
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_theme_find(manager: Handle<TsSound>, name: In<c_char>) -> TsThemeId {
    theme_to_c(find_name(manager, name, "[Themes]", |manager, name| manager.themes().find(name)))
}

/// A theme's settings, and whether the playlist may pick it.
#[repr(C)]
pub struct TsThemeInfo {
    pub struct_size: u32,
    /// TS_REASON_NONE if the playlist may pick the theme, and otherwise the TS_REASON_* value that says why not. An
    /// options screen should list the themes that may be picked.
    pub objection: i32,
    /// Length=. It is only for display, and may differ from the length of the file.
    pub length_seconds: u32,
    /// Normal=: 1 if the theme is part of the playlist, otherwise 0.
    pub normal: i32,
    /// Repeat=: 1 if the theme loops, otherwise 0.
    pub repeat: i32,
    /// Scenario=: the first campaign mission in which the playlist may pick it.
    pub scenario: i32,
    /// Volume=, from 0 to 1.
    pub volume: f32,
}
versioned!(TsThemeInfo);

/// Stores a theme's settings in `out`. It may open the theme's file, to check that it can be played.
///
/// Returns TS_OK, or TS_ERR_ARGUMENT if the id is unknown.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_theme_describe(
    manager: Handle<TsSound>,
    theme: TsThemeId,
    out: Out<TsThemeInfo>,
) -> TsResult {
    call(manager, |manager| {
        out.fill_struct("out", || {
            let objection = manager.skip_reason(theme_id(theme)?)?.map_or(TS_REASON_NONE, reason_code);
            let Theme { length_seconds, is_normal, repeats, scenario, volume, .. } =
                *manager.themes().theme(theme_id(theme)?)?;
            let (normal, repeat, volume) = (is_normal.into(), repeats.into(), volume as f32);
            Ok(TsThemeInfo { struct_size: 0, objection, length_seconds, normal, repeat, scenario, volume })
        })
    })
}

/// Copies a theme's name in [Themes] into `buffer`, and returns its length. See "Strings" at the top.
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

/// Like ts_sound_theme_name, for the title in its Name=, which may be empty.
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

/// Like ts_sound_theme_name, for its Artist=, which may be empty.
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
