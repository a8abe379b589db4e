//! Results and errors

use std::ffi::CStr;

use libc::c_char;

use super::boundary;

/// What most functions return. TS_OK is success. A positive value is a normal outcome in which nothing was played or
/// changed: in a battle, many sounds are refused. A negative value is an error.
pub type TsResult = i32;

/// Success.
pub const TS_OK: i32 = 0;
/// The play has ended, or the emitter or source does not exist.
pub const TS_STALE: i32 = 1;
/// There is nothing to report.
pub const TS_EMPTY: i32 = 2;
/// As many copies of the sound are playing as its Limit= allows, and the new copy is no louder than the quietest.
pub const TS_REFUSED_LIMIT: i32 = 3;
/// Every voice is in use, and the sound's Priority= is too low to take one.
pub const TS_REFUSED_PRIORITY: i32 = 4;
/// Nothing would be heard: the volume is 0, or the sound is out of range or hidden by the shroud.
pub const TS_REFUSED_INAUDIBLE: i32 = 5;
/// None of the sound's samples could be loaded, or the id is TS_SOUND_NONE.
pub const TS_REFUSED_NO_SAMPLE: i32 = 6;
/// The manager already has 1024 plays, which is the most that it allows.
pub const TS_REFUSED_FULL: i32 = 7;
/// The speech line is already playing or queued.
pub const TS_REFUSED_DUPLICATE: i32 = 8;
/// Another theme, or TS_THEME_QUIET, is already queued.
pub const TS_REFUSED_PENDING: i32 = 9;
/// The speech line is not listed in EVA.INI, or the theme is TS_THEME_NONE.
pub const TS_REFUSED_UNLISTED: i32 = 10;
/// An argument is invalid: a NULL pointer, an unknown id, group or flag, NaN, infinity, or a bad struct_size.
pub const TS_ERR_ARGUMENT: i32 = -1;
/// A file or a saved game is damaged, or is not in a supported format.
pub const TS_ERR_FORMAT: i32 = -2;
/// A size limit was exceeded.
pub const TS_ERR_TOO_LARGE: i32 = -3;
/// A file is missing or cannot be read.
pub const TS_ERR_IO: i32 = -4;
/// A sound buffer or a thread could not be created, or this build cannot open a sound device.
pub const TS_ERR_HOST: i32 = -5;
/// A callback called a function on its own manager.
pub const TS_ERR_REENTRANT: i32 = -6;
/// The library has hit a bug. Every later call on this manager returns this too. You can still destroy the manager.
pub const TS_ERR_INTERNAL: i32 = -7;

/// Returns the name of a result, such as "TS_REFUSED_LIMIT", or "unknown". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_result_name(result: TsResult) -> *const c_char {
    let name: &CStr = match result {
        TS_OK => c"TS_OK",
        TS_STALE => c"TS_STALE",
        TS_EMPTY => c"TS_EMPTY",
        TS_REFUSED_LIMIT => c"TS_REFUSED_LIMIT",
        TS_REFUSED_PRIORITY => c"TS_REFUSED_PRIORITY",
        TS_REFUSED_INAUDIBLE => c"TS_REFUSED_INAUDIBLE",
        TS_REFUSED_NO_SAMPLE => c"TS_REFUSED_NO_SAMPLE",
        TS_REFUSED_FULL => c"TS_REFUSED_FULL",
        TS_REFUSED_DUPLICATE => c"TS_REFUSED_DUPLICATE",
        TS_REFUSED_PENDING => c"TS_REFUSED_PENDING",
        TS_REFUSED_UNLISTED => c"TS_REFUSED_UNLISTED",
        TS_ERR_ARGUMENT => c"TS_ERR_ARGUMENT",
        TS_ERR_FORMAT => c"TS_ERR_FORMAT",
        TS_ERR_TOO_LARGE => c"TS_ERR_TOO_LARGE",
        TS_ERR_IO => c"TS_ERR_IO",
        TS_ERR_HOST => c"TS_ERR_HOST",
        TS_ERR_REENTRANT => c"TS_ERR_REENTRANT",
        TS_ERR_INTERNAL => c"TS_ERR_INTERNAL",
        _ => c"unknown",
    };
    name.as_ptr()
}

/// Returns a sentence that explains the most recent error or refusal on the calling thread, from any manager. It is
/// never NULL. A call that succeeds does not clear it, and the next failure on this thread overwrites it.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_last_error() -> *const c_char {
    boundary::last_error()
}

/// The version of the binary interface. It changes only when programs built with an older header must be rebuilt.
pub const TS_ABI_VERSION: u32 = 2;

/// Returns the TS_ABI_VERSION of the library that is loaded. If you load the library at run time, check that the two
/// are equal before you call anything else.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_abi_version() -> u32 {
    TS_ABI_VERSION
}
