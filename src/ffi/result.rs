//! Result codes and the last error.

use std::ffi::CStr;

use libc::c_char;

use super::boundary;

/// 0 is success. Above 0 is a normal outcome, in which nothing was played. Below 0 is an error.
pub type TsResult = i32;

/// The version of this interface. It changes only when programs built with an older header must be rebuilt.
pub const TS_ABI_VERSION: u32 = 2;

/// Values of TsResult.
pub const TS_OK: i32 = 0;
/// The play, emitter or source no longer exists.
pub const TS_STALE: i32 = 1;
/// There is nothing to report.
pub const TS_EMPTY: i32 = 2;
/// The sound is at its Limit, and the new copy is no louder than the quietest.
pub const TS_REFUSED_LIMIT: i32 = 3;
/// Every voice is held by a play that it cannot displace.
pub const TS_REFUSED_PRIORITY: i32 = 4;
/// Its Volume, the caller's volume or its fade is 0.
pub const TS_REFUSED_INAUDIBLE: i32 = 5;
/// None of its samples loads, or the sound is TS_SOUND_NONE.
pub const TS_REFUSED_NO_SAMPLE: i32 = 6;
/// 1024 plays are live.
pub const TS_REFUSED_FULL: i32 = 7;
/// The speech line is already playing or queued.
pub const TS_REFUSED_DUPLICATE: i32 = 8;
/// Another theme, or TS_THEME_QUIET, is already queued.
pub const TS_REFUSED_PENDING: i32 = 9;
/// The speech line or the theme is not listed in its INI file.
pub const TS_REFUSED_UNLISTED: i32 = 10;
/// A null pointer, an unknown id, group or flag, NaN, infinity, or a bad struct_size.
pub const TS_ERR_ARGUMENT: i32 = -1;
/// A file or a save is not what it should be.
pub const TS_ERR_FORMAT: i32 = -2;
/// A limit was passed.
pub const TS_ERR_TOO_LARGE: i32 = -3;
/// A file is missing or cannot be read.
pub const TS_ERR_IO: i32 = -4;
/// The host could not make a sound buffer, the system could not start a thread, or this build cannot open a device.
pub const TS_ERR_HOST: i32 = -5;
/// A callback called back into its manager.
pub const TS_ERR_REENTRANT: i32 = -6;
/// A fault in the library. The manager answers every later call with this, and can still be destroyed.
pub const TS_ERR_INTERNAL: i32 = -7;

/// The TS_ABI_VERSION of the library that is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_abi_version() -> u32 {
    TS_ABI_VERSION
}

/// The constant's own name, such as "TS_REFUSED_LIMIT", or "unknown". Never null. Any thread.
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

/// A sentence about this thread's last result other than TS_OK, which stays until its next. Never null. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_last_error() -> *const c_char {
    boundary::last_error()
}
