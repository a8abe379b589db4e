//! What the DLL offers: the system's DirectSound, and the entry point of an ASI plug-in. Loading it does nothing.
#![allow(non_snake_case, reason = "Windows names them")]

use std::ffi::CStr;

use windows_sys::Win32::Foundation::E_FAIL;
use windows_sys::core::HRESULT;

use crate::game::sites;
use crate::game::state::call;
use crate::{hooks, windows};

/// Calls the system's function of this name. Every argument is one word, whatever it means.
macro_rules! forward {
    ($name:ident($($argument:ident),*)) => {{
        const NAME: &CStr = match CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes()) {
            Ok(name) => name,
            Err(_) => unreachable!(),
        };
        type Function = extern "system" fn($($argument: usize),*) -> HRESULT;
        // SAFETY: the system's function takes these arguments, and they are the caller's own.
        windows::system_dsound(NAME).map_or(E_FAIL, |function| unsafe { call!(function, Function $(, $argument)*) })
    }};
}

macro_rules! forwarded_exports {
    ($($name:ident($($argument:ident),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "system" fn $name($($argument: usize),*) -> HRESULT {
            forward!($name($($argument),*))
        }
    )*};
}

forwarded_exports! {
    DirectSoundEnumerateA(callback, context);
    DirectSoundEnumerateW(callback, context);
    DllGetClassObject(class, interface, object);
    DirectSoundCaptureCreate(guid, device, outer);
    DirectSoundCaptureEnumerateA(callback, context);
    DirectSoundCaptureEnumerateW(callback, context);
    GetDeviceID(guid, id);
    DirectSoundFullDuplexCreate(input, output, in_format, out_format, window, level, duplex, capture, buffer, outer);
    DirectSoundCreate8(guid, device, outer);
    DirectSoundCaptureCreate8(guid, device, outer);
}

/// The DLL may never be unloaded, since the game's patched code calls into it.
#[unsafe(no_mangle)]
extern "system" fn DllCanUnloadNow() -> HRESULT {
    windows_sys::Win32::Foundation::S_FALSE
}

/// Passes its return address on, in ECX.
#[unsafe(no_mangle)]
#[unsafe(naked)]
unsafe extern "system" fn DirectSoundCreate(_guid: usize, _device: usize, _outer: usize) -> HRESULT {
    std::arch::naked_asm!("mov ecx, [esp]", "jmp {}", sym create)
}

extern "thiscall" fn create(return_address: usize, guid: usize, device: usize, outer: usize) -> HRESULT {
    const CALL_BYTES: usize = 5;
    let result = forward!(DirectSoundCreate(guid, device, outer));
    // A library's call is only forwarded, so that a launcher in the same folder leaves the game's log alone.
    if windows::module_at(return_address) == windows::executable() {
        let is_the_drivers =
            return_address == sites::CREATE_CALL.address() + CALL_BYTES && device == sites::DEVICE.address();
        hooks::start::device_created(is_the_drivers, result);
    }
    result
}

/// An ASI loader calls this as the game starts.
#[unsafe(no_mangle)]
extern "C" fn InitializeASI() {
    hooks::start::loaded_as_asi();
}
