//! Output 3 of 3: the system's sound device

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
    let sound = super::lifecycle::assemble(host, |config| Ok((Manager::with_device(config)?, OutputHandle::Device)))?;
    // This manager has started a worker. The handle must know it, to detect calls from that thread's callbacks.
    sound.worker()?;
    Ok(sound)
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

/// Like ts_sound_create, but the manager opens the default sound device and plays on threads of its own. It uses the
/// device's sample rate, and follows the default device when that changes. If there is no device, sounds run silently
/// until one appears. It also starts a worker: see ts_sound_start_worker. `config->buffers` must be NULL.
///
/// Returns TS_OK, TS_ERR_ARGUMENT, or TS_ERR_HOST if the library was built without the feature `device`.
///
/// Threads: do not create or destroy such a manager in DllMain.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_create_with_device(config: In<TsSoundConfig>, out: Out<Handle<TsSound>>) -> TsResult {
    boundary::result(|| {
        let create = || create_with_device(config.read_unless_null("config")?);
        out.fill("out", Handle::NULL, || Ok(Handle::new(create()?)))
    })
}

/// Copies the name of the device in use into `buffer`, and returns its length. The name is empty while there is no
/// device. See "Strings" at the top.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_device_name(manager: Handle<TsSound>, buffer: Out<c_char>, capacity: size_t) -> size_t {
    let name = || manager.enter(|manager| Ok(manager.device_name().unwrap_or_default()));
    // SAFETY: it is the host's capacity.
    unsafe { print_to_host(buffer, capacity, name) }
}
