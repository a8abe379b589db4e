//! Where log messages go.

use std::ffi::CString;

use libc::{c_char, c_void};
use ts_sound_formats::ini::Severity;

use super::arguments::User;
use super::lifecycle::{TS_LOG_ERROR, TS_LOG_NOTE, TS_LOG_WARNING};

/// Passes each message to the host's callback.
pub(super) fn to_host(
    callback: unsafe extern "C" fn(*mut c_void, i32, *const c_char),
    user: User,
) -> impl FnMut(Severity, &str) + Send {
    move |severity, message| {
        let level = match severity {
            Severity::Error => TS_LOG_ERROR,
            Severity::Warning => TS_LOG_WARNING,
            _ => TS_LOG_NOTE,
        };
        let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
        // SAFETY: the host's own callback, with the arguments that the header promises.
        unsafe { callback(user.get(), level, message.as_ptr()) }
    }
}

/// The default on Windows. A game usually has no console there, so a debugger or DebugView gets each message too.
#[cfg(windows)]
pub(super) fn to_debugger(_: Severity, message: &str) {
    use std::io::Write;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn OutputDebugStringW(text: *const u16);
    }
    let line = format!("ts-sound: {message}\n");
    _ = std::io::stderr().write_all(line.as_bytes());
    let wide: Vec<u16> = line.encode_utf16().chain([0]).collect();
    // SAFETY: the text ends with a zero.
    unsafe { OutputDebugStringW(wide.as_ptr()) }
}
