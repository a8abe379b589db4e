//! Two things that cpal leaves undone on Windows.
#![allow(unsafe_code, reason = "calls to Windows, which have no safe wrapper")]

use std::ffi::{c_char, c_void};
use std::sync::Once;

const GET_MODULE_HANDLE_EX_FLAG_PIN: u32 = 1;
const THREAD_PRIORITY_TIME_CRITICAL: i32 = 15;

type Handle = *mut c_void;

/// The one function that is looked up by name.
type CoIncrementMtaUsage = unsafe extern "system" fn(cookie: &mut usize) -> i32;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetModuleHandleExA(flags: u32, name: *const c_char, module: &mut Handle) -> i32;
    fn GetProcAddress(module: Handle, name: *const c_char) -> Option<CoIncrementMtaUsage>;
    fn GetCurrentThread() -> Handle;
    fn SetThreadPriority(thread: Handle, priority: i32) -> i32;
}

/// Keeps cpal's device enumerator valid after the calling thread ends.
///
/// cpal makes one enumerator for the process, but shuts COM down when the thread that made it ends. COM then unloads
/// the enumerator's code, and the next manager would crash.
pub(super) fn keep_enumerator_alive() {
    static KEEP_COM_RUNNING: Once = Once::new();
    let pin = |name: &std::ffi::CStr| {
        let mut module = std::ptr::null_mut();
        // SAFETY: the name is a C string.
        let is_loaded = unsafe { GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, name.as_ptr(), &mut module) } != 0;
        is_loaded.then_some(module)
    };
    pin(c"mmdevapi.dll");
    KEEP_COM_RUNNING.call_once(|| {
        let Some(com) = pin(c"ole32.dll") else { return };
        // SAFETY: the module is pinned, and the function has this signature. Windows 7 does not have it.
        unsafe {
            if let Some(increment) = GetProcAddress(com, c"CoIncrementMTAUsage".as_ptr()) {
                increment(&mut 0);
            }
        }
    });
}

/// Lets the calling thread run ahead of the game's threads, so that a busy frame leaves no gap.
pub(super) fn raise_thread_priority() {
    // SAFETY: the handle stands for the calling thread, and needs no closing.
    unsafe { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL) };
}
