//! The little that the plug-in asks of Windows.

use std::ffi::{CStr, OsString, c_void};
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use windows_sys::Win32::Globalization::{CP_ACP, WideCharToMultiByte};
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, GetModuleFileNameW,
    GetModuleHandleA, GetModuleHandleExW, GetModuleHandleW, GetProcAddress, LoadLibraryW,
};
use windows_sys::Win32::System::SystemInformation::GetSystemDirectoryW;
use windows_sys::{s, w};

/// In UTF-16 units.
const LONGEST_PATH: usize = 1 << 15;

/// Where the program is loaded.
pub fn executable() -> usize {
    // SAFETY: null names the program.
    unsafe { GetModuleHandleW(null()) as usize }
}

pub fn is_loaded(library: &CStr) -> bool {
    // SAFETY: the name is a C string.
    !unsafe { GetModuleHandleA(library.as_ptr().cast()) }.is_null()
}

/// Where the module that holds `address` is loaded, or 0.
pub fn module_at(address: usize) -> usize {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let mut module = null_mut();
    // SAFETY: with these flags the address is only compared.
    unsafe { GetModuleHandleExW(flags, address as *const u16, &mut module) };
    module as usize
}

/// The path of a file in the plug-in's own folder.
pub fn beside_plugin(file_name: &str) -> PathBuf {
    let (module, mut path) = (module_at(beside_plugin as *const () as usize), vec![0; LONGEST_PATH]);
    // SAFETY: the buffer has that length.
    let length = unsafe { GetModuleFileNameW(module as *mut c_void, path.as_mut_ptr(), LONGEST_PATH as u32) };
    PathBuf::from(OsString::from_wide(&path[..length as usize])).with_file_name(file_name)
}

/// The address of a function in the system's own `dsound.dll`.
pub fn system_dsound(function: &CStr) -> Option<usize> {
    static LIBRARY: LazyLock<usize> = LazyLock::new(|| {
        let mut path = vec![0; LONGEST_PATH];
        // SAFETY: the buffer has that length, and the path that is made of it ends in a zero.
        unsafe {
            let length = GetSystemDirectoryW(path.as_mut_ptr(), LONGEST_PATH as u32);
            path.truncate(length as usize);
            path.extend("\\dsound.dll\0".encode_utf16());
            LoadLibraryW(path.as_ptr()) as usize
        }
    });
    let library = Some(*LIBRARY).filter(|&library| library != 0)?;
    // SAFETY: the library is never freed.
    unsafe { GetProcAddress(library as *mut c_void, function.as_ptr().cast()) }.map(|function| function as usize)
}

/// Whether the game runs under Wine.
pub fn is_wine() -> bool {
    // SAFETY: both names end in a zero, and every process has `ntdll.dll` loaded.
    unsafe { GetProcAddress(GetModuleHandleW(w!("ntdll.dll")), s!("wine_get_version")).is_some() }
}

/// `text` as a C string in the system's code page, which is how the game names files.
pub fn ansi(text: &str) -> Option<Vec<u8>> {
    let wide: Vec<u16> = text.encode_utf16().chain([0]).collect();
    let mut bytes = vec![0; wide.len() * 3];
    let (units, room) = (wide.len().try_into().ok()?, bytes.len().try_into().ok()?);
    // SAFETY: both buffers have the lengths given.
    let length =
        unsafe { WideCharToMultiByte(CP_ACP, 0, wide.as_ptr(), units, bytes.as_mut_ptr(), room, null(), null_mut()) };
    bytes.truncate(length as usize);
    (length > 0).then_some(bytes)
}
