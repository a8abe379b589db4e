//! The DLL's exports: the system's DirectSound functions, and the entry point of an ASI plug-in.
#![allow(non_snake_case, reason = "Windows names them")]

use std::ffi::CStr;

use windows_sys::Win32::Foundation::{E_FAIL, S_FALSE, TRUE};
use windows_sys::core::{BOOL, HRESULT};

use crate::game::sites;
use crate::game::state::call;
use crate::hooks::start::Caller;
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
    DirectSoundCaptureCreate8(guid, device, outer);
}

/// Only logs, so that there is a log even if the game never calls `DirectSoundCreate`. It patches nothing.
#[unsafe(no_mangle)]
extern "system" fn DllMain(_module: usize, reason: u32, _reserved: usize) -> BOOL {
    const DLL_PROCESS_DETACH: u32 = 0;
    const DLL_PROCESS_ATTACH: u32 = 1;
    match reason {
        DLL_PROCESS_ATTACH => hooks::start::loaded(),
        DLL_PROCESS_DETACH => hooks::start::unloaded(),
        _ => {}
    }
    TRUE
}

/// The DLL must never be unloaded, because the game's patched code calls into it.
#[unsafe(no_mangle)]
extern "system" fn DllCanUnloadNow() -> HRESULT {
    S_FALSE
}

/// Passes its return address on, in ECX.
#[unsafe(no_mangle)]
#[unsafe(naked)]
unsafe extern "system" fn DirectSoundCreate(_guid: usize, _device: usize, _outer: usize) -> HRESULT {
    std::arch::naked_asm!("mov ecx, [esp]", "jmp {}", sym create)
}

extern "thiscall" fn create(return_address: usize, guid: usize, device: usize, outer: usize) -> HRESULT {
    let result = forward!(DirectSoundCreate(guid, device, outer));
    report(return_address, device, result);
    result
}

/// A wrapper may turn the game's call into this one.
#[unsafe(no_mangle)]
unsafe extern "system" fn DirectSoundCreate8(guid: usize, device: usize, outer: usize) -> HRESULT {
    let result = forward!(DirectSoundCreate8(guid, device, outer));
    report(0, device, result);
    result
}

fn report(return_address: usize, device: usize, result: HRESULT) {
    let is_in_program = |address| windows::module_at(address) == windows::executable();
    // A wrapper changes the return address, but usually passes the output pointer on.
    let caller = if device == sites::DEVICE.address() && is_in_program(device) {
        Caller::Driver
    } else if is_in_program(return_address) || is_in_program(device) {
        Caller::Program
    } else {
        Caller::Library
    };
    hooks::start::device_created(caller, result);
}

/// An ASI loader calls this as the game starts.
#[unsafe(no_mangle)]
extern "C" fn InitializeASI() {
    hooks::start::loaded_as_asi();
}
