//! A manager that opens the sound device itself.

use libc::{c_char, size_t};

use super::arguments::{Handle, In, Out};
use super::boundary::{self, Failure, FfiResult};
use super::lifecycle::TsSoundConfig;
use super::result::TsResult;
use super::shared::{OutputHandle, TsSound};
use super::text::print_to_host;
use crate::manager::Manager;

fn create_with_device(host: Option<TsSoundConfig>) -> FfiResult<TsSound> {
    if host.as_ref().is_some_and(|host| !host.buffers.is_null()) {
        return Err(Failure::argument("a manager with a device of its own takes no buffers"));
    }
    #[cfg(all(windows, feature = "device"))]
    keep_wasapi_loaded();
    super::lifecycle::assemble(host, |config| Ok((Manager::with_device(config)?, OutputHandle::Device)))
}

/// cpal keeps one object of this library's for good, but COM may unload the library when a manager's thread ends.
#[cfg(all(windows, feature = "device"))]
fn keep_wasapi_loaded() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn LoadLibraryA(name: *const c_char) -> *mut libc::c_void;
    }
    // SAFETY: the name is a C string.
    unsafe { LoadLibraryA(c"mmdevapi.dll".as_ptr()) };
}

/// As ts_sound_create, for a manager that plays on the system's default sound device, at that device's rate, with threads
/// of its own. It follows the default when that changes. With no device, plays keep time in silence until there is one.
/// Returns TS_OK, TS_ERR_ARGUMENT, or TS_ERR_HOST in a build without the feature `device`. Any thread, but not in DllMain.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_create_with_device(config: In<TsSoundConfig>, out: Out<Handle<TsSound>>) -> TsResult {
    boundary::result(|| {
        let create = || create_with_device(config.read_unless_null("config")?);
        out.fill("out", Handle::NULL, || Ok(Handle::new(create()?)))
    })
}

/// Copies the name of the device that such a manager is playing on, as snprintf does. Returns its length, which is 0
/// while there is none. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_device_name(manager: Handle<TsSound>, buffer: Out<c_char>, capacity: size_t) -> size_t {
    let name = || manager.enter(|manager| Ok(manager.device_name().unwrap_or_default()));
    // SAFETY: it is the host's capacity.
    unsafe { print_to_host(buffer, capacity, name) }
}
