//! Speech
//!
//! EVA, the game's announcer, speaks one line at a time and queues the others. Without an EVA.INI, a line is named by
//! its file and the queue works as in OpenTS. With one, lines are named and ranked as it says, as in Vinifera. The
//! manual's page speech-and-music.md has the rules.

use libc::{c_char, size_t};
use ts_sound_bank::speech::{Category, Line};

use super::arguments::{Handle, In, Out, finite};
use super::boundary::{Failure, FfiResult};
use super::result::TsResult;
use super::shared::{TsSound, call, call_value, call_void};
use super::sounds::{TsIniFile, with_ini_files, with_names};
use super::text::print_to_host;
use crate::manager::Manager;
use crate::speech::Urgency;

/// A flag for ts_sound_speak. Without an EVA.INI, the line goes ahead of all queued lines except critical ones. With an
/// EVA.INI, it empties the queue and interrupts the line that is playing.
pub const TS_SPEAK_AT_ONCE: u32 = 1;

fn line_of(manager: &Manager, line: TsLineId) -> FfiResult<&Line> {
    let found = usize::try_from(line).ok().and_then(|line| manager.lines().get(line));
    found.ok_or_else(|| Failure::argument(format_args!("there is no line {line}")))
}

pub(super) fn side_index(side: i32) -> FfiResult<usize> {
    side.try_into().map_err(|_| Failure::argument(format_args!("there is no side {side}")))
}

fn line_to_c(line: Option<usize>) -> TsLineId {
    line.map_or(TS_LINE_NONE, |line| line as TsLineId)
}

/// Queues a line of speech.
///
///   line   a file name with no extension or, if an EVA.INI is loaded, a name in its [DialogList]
///   flags  0 or TS_SPEAK_AT_ONCE
///
/// Returns TS_OK if the line is playing or queued, or one of these:
///
///   TS_REFUSED_INAUDIBLE  the speech level is 0, or EVA is muted
///   TS_REFUSED_DUPLICATE  the line is already playing or queued
///   TS_REFUSED_PRIORITY   a more important line is queued
///   TS_REFUSED_UNLISTED   EVA.INI does not list the line
///   TS_REFUSED_NO_SAMPLE  the line should start now, but its file is missing
///   TS_ERR_HOST           the line should start now, but a sound buffer could not be created
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speak(manager: Handle<TsSound>, line: In<c_char>, flags: u32) -> TsResult {
    call(manager, |manager| {
        let urgency = match flags {
            0 => Urgency::InTurn,
            TS_SPEAK_AT_ONCE => Urgency::AtOnce,
            _ => {
                return Err(Failure::argument(format_args!("flags {flags:#x} has a bit that this call does not take")));
            }
        };
        Ok(manager.speak(&line.ini_name(manager, "line")?, urgency)?)
    })
}

/// Stops the current line, closes its file and empties the queue. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speech_stop(manager: Handle<TsSound>) -> TsResult {
    call_void(manager, Manager::stop_speech)
}

/// Returns 1 while a line is playing or queued, and 0 otherwise. It is safe to wait for 0 as long as you keep ticking
/// and nothing is paused, even if a file is missing or the device is lost.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_is_speaking(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.is_speaking().into()))
}

/// Mutes EVA if `muted` is nonzero: new lines whose file names begin with 00- or 01- are refused. Other speech, and
/// lines that are already queued, still play. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speech_set_muted(manager: Handle<TsSound>, muted: i32) -> TsResult {
    call_void(manager, |manager| manager.set_speech_muted(muted != 0))
}

/// Returns 1 if EVA is muted, and 0 otherwise. Store this in your saved games.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speech_is_muted(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.is_speech_muted().into()))
}

/// Stops speech and switches to the speech and music archives of another side. They are searched after all other
/// sources.
///
///   side       a position in [Sides] of the rules: 0 is GDI and 1 is Nod
///   firestorm  nonzero if the Firestorm expansion is being played
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speech_set_side(manager: Handle<TsSound>, side: i32, firestorm: i32) -> TsResult {
    call(manager, |manager| {
        manager.set_speech_side(side_index(side)?, firestorm != 0);
        Ok(())
    })
}

/// Ducks the music automatically while a line is playing.
///
///   level    the duck of the music group during speech, from 0 to 1. The default is 1, which turns ducking off.
///   fade_ms  the length of the fade down, and of the fade back up
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speech_set_ducking(manager: Handle<TsSound>, level: f32, fade_ms: u32) -> TsResult {
    call(manager, |manager| finite(level, "level").map(|level| manager.set_speech_ducking(level, fade_ms)))
}

/// Identifies a line of EVA.INI. It is the line's position in [DialogList], counted from 0.
pub type TsLineId = i32;

/// The id of "no line".
pub const TS_LINE_NONE: i32 = -1;

/// Returns the id of the line that is playing. Returns TS_LINE_NONE if there is none, or if no EVA.INI is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speaking_line(manager: Handle<TsSound>) -> TsLineId {
    call_value(manager, TS_LINE_NONE, |manager| Ok(line_to_c(manager.speaking().and_then(|it| Some(it.listed?.0)))))
}

/// Copies the name of the line that is playing into `buffer`, and returns its length. The name is empty if no line is
/// playing. See "Strings" at the top.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speaking_name(manager: Handle<TsSound>, buffer: Out<c_char>, capacity: size_t) -> size_t {
    let name = |manager: &mut Manager| Ok(manager.speaking().map_or("", |it| it.name).to_owned());
    // SAFETY: the host gave the two together.
    unsafe { print_to_host(buffer, capacity, || manager.enter(name)) }
}

/// Stops speech and replaces all lines with those in EVA.INI files in memory. With a count of 0, lines are named by
/// their files again. The parameters and results are those of ts_sound_load_ini.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_speech(manager: Handle<TsSound>, files: In<In<TsIniFile>>, count: size_t) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_ini_files(&files, count, |files| manager.load_speech(files).map(drop)) })
}

/// Like ts_sound_load_speech, but reads the files from the sources. Returns TS_ERR_IO if one is missing.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_speech_by_name(
    manager: Handle<TsSound>,
    names: In<In<c_char>>,
    count: size_t,
) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_names(&names, count, |names| manager.load_speech_by_name(names).map(drop)) })
}

/// Returns the number of lines in EVA.INI, or 0 if none is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_line_count(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.lines().len() as i32))
}

/// Returns the id of the line with this name, ignoring letter case, or TS_LINE_NONE if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_line_find(manager: Handle<TsSound>, name: In<c_char>) -> TsLineId {
    call_value(manager, TS_LINE_NONE, |manager| Ok(line_to_c(manager.find_line(&name.ini_name(manager, "name")?))))
}

/// Copies a line's name into `buffer`, and returns its length. Use it to turn the number in a map's trigger into a name
/// for ts_sound_speak. See "Strings" at the top.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_line_name(
    manager: Handle<TsSound>,
    line: TsLineId,
    buffer: Out<c_char>,
    capacity: size_t,
) -> size_t {
    let text = || manager.enter(|manager| Ok(line_of(manager, line)?.name.clone()));
    // SAFETY: the host gave the two together.
    unsafe { print_to_host(buffer, capacity, text) }
}

/// Copies a line's subtitle into `buffer`, and returns its length. It may be empty. See "Strings" at the top.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_line_text(
    manager: Handle<TsSound>,
    line: TsLineId,
    buffer: Out<c_char>,
    capacity: size_t,
) -> size_t {
    let text = || manager.enter(|manager| Ok(line_of(manager, line)?.text.clone()));
    // SAFETY: the host gave the two together.
    unsafe { print_to_host(buffer, capacity, text) }
}

//> // The values of a line's Category=.

pub const TS_CATEGORY_SCENARIO: i32 = 0;
pub const TS_CATEGORY_SYSTEM: i32 = 1;

/// Returns a line's TS_CATEGORY_* value, or TS_CATEGORY_SCENARIO on error.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_line_category(manager: Handle<TsSound>, line: TsLineId) -> i32 {
    call_value(manager, TS_CATEGORY_SCENARIO, |manager| {
        Ok(match line_of(manager, line)?.category {
            Category::Scenario => TS_CATEGORY_SCENARIO,
            Category::System => TS_CATEGORY_SYSTEM,
        })
    })
}
