//! EVA's queue.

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

/// A line's position in EVA.INI's [DialogList], from 0.
pub type TsLineId = i32;

/// No line.
pub const TS_LINE_NONE: i32 = -1;

/// A flag of ts_sound_speak. The line goes ahead of all but critical ones; with an EVA.INI it drops them all, and cuts the
/// one that is speaking.
pub const TS_SPEAK_AT_ONCE: u32 = 1;

/// A line's Category=.
pub const TS_CATEGORY_SCENARIO: i32 = 0;
pub const TS_CATEGORY_SYSTEM: i32 = 1;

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

/// Asks for a line: a file's name without its extension or, once there is an EVA.INI, the name of one of its lines. Returns
/// TS_OK if it is heard or waits; TS_REFUSED_INAUDIBLE at level 0 or when muted; TS_REFUSED_LIMIT if it is speaking or waiting
/// already; TS_REFUSED_PRIORITY if one that waits outranks it; TS_REFUSED_NO_SAMPLE if it is not listed, or is due at once
/// and has no file; or TS_ERR_HOST if it is due at once and there is no buffer. Any thread.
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
        Ok(manager.speak(&line.text("line")?, urgency)?)
    })
}

/// Drops the lines that wait, and cuts the one that is heard. Its file is closed on return. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speech_stop(manager: Handle<TsSound>) -> TsResult {
    call_void(manager, Manager::stop_speech)
}

/// Returns 1 while a line is heard or waits, and else 0, also on an error. While ticks come and nothing is paused, it turns
/// 0 in time whatever becomes of the files or the output. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_is_speaking(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.is_speaking().into()))
}

/// Refuses new requests for EVA's own files, whose names begin with 00- or 01-. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speech_set_muted(manager: Handle<TsSound>, muted: i32) -> TsResult {
    call_void(manager, |manager| manager.set_speech_muted(muted != 0))
}

/// Returns 1 if EVA is muted, which a saved game should store, and else 0. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speech_is_muted(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.is_speech_muted().into()))
}

/// Stops speech, and puts the speech archives of `side` in place of the last side's, behind all other sources. `side` is a
/// position in the rules' [Sides]: 0 is GDI and 1 is Nod. `firestorm` is whether Firestorm is being played. Returns TS_OK.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speech_set_side(manager: Handle<TsSound>, side: i32, firestorm: i32) -> TsResult {
    call(manager, |manager| {
        manager.set_speech_side(side_index(side)?, firestorm != 0);
        Ok(())
    })
}

/// Has the queue set the music group's duck to `level` while it speaks, over `fade_ms` each way. 1, as at first, turns that
/// off. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speech_set_ducking(manager: Handle<TsSound>, level: f32, fade_ms: u32) -> TsResult {
    call(manager, |manager| finite(level, "level").map(|level| manager.set_speech_ducking(level, fade_ms)))
}

/// Returns the line of EVA.INI that is speaking, or TS_LINE_NONE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speaking_line(manager: Handle<TsSound>) -> TsLineId {
    call_value(manager, TS_LINE_NONE, |manager| Ok(line_to_c(manager.speaking().and_then(|it| Some(it.listed?.0)))))
}

/// Copies the name of the line that is speaking, or of its file if there is no EVA.INI, as snprintf would. Returns its full
/// length, or 0 and an empty string if none is. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_speaking_name(manager: Handle<TsSound>, buffer: Out<c_char>, capacity: size_t) -> size_t {
    let name = |manager: &mut Manager| Ok(manager.speaking().map_or("", |it| it.name).to_owned());
    // SAFETY: the host gave the two together.
    unsafe { print_to_host(buffer, capacity, || manager.enter(name)) }
}

/// Stops speech, and replaces the table of lines with that of an EVA.INI. With no lines, OpenTS's rules are back. Returns as
/// ts_sound_load_ini. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_speech(manager: Handle<TsSound>, files: In<In<TsIniFile>>, count: size_t) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_ini_files(&files, count, |files| manager.load_speech(files).map(drop)) })
}

/// As ts_sound_load_speech, with files that are found by name in the sources. Returns TS_ERR_IO too, if one is missing.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_speech_by_name(
    manager: Handle<TsSound>,
    names: In<In<c_char>>,
    count: size_t,
) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_names(&names, count, |names| manager.load_speech_by_name(names)) })
}

/// Returns the number of lines in EVA.INI, or 0. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_line_count(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.lines().len() as i32))
}

/// Returns the line with this name, in any letter case, or TS_LINE_NONE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_line_find(manager: Handle<TsSound>, name: In<c_char>) -> TsLineId {
    call_value(manager, TS_LINE_NONE, |manager| Ok(line_to_c(manager.find_line(&name.text("name")?))))
}

/// As ts_sound_name, for a line. A trigger's number becomes a name for ts_sound_speak this way. Any thread.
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

/// As ts_sound_name, for a line's subtitle, which may be empty. Any thread.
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

/// Returns a line's TS_CATEGORY_*, or TS_CATEGORY_SCENARIO on an error. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_line_category(manager: Handle<TsSound>, line: TsLineId) -> i32 {
    call_value(manager, TS_CATEGORY_SCENARIO, |manager| {
        Ok(match line_of(manager, line)?.category {
            Category::Scenario => TS_CATEGORY_SCENARIO,
            Category::System => TS_CATEGORY_SYSTEM,
        })
    })
}
