//! Recognising the executable, and patching its code.

use std::{io, ptr};

use windows_sys::Win32::System::Diagnostics::Debug::{FlushInstructionCache, IMAGE_NT_HEADERS32, IMAGE_SECTION_HEADER};
use windows_sys::Win32::System::Memory::{PAGE_EXECUTE_READWRITE, VirtualProtect};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use super::sites::{self, CALL, JUMP, Site, branch};
use super::state::read;
use crate::windows;

const RETURN: u8 = 0xC3;

/// Where a module's first header says where its second is.
const NT_HEADERS_OFFSET: usize = 0x3C;

/// Names the build, if it is one that the plug-in can work in. Time stamps and checksums are of no use, since each mod
/// builds its own executable.
pub fn recognise() -> Result<&'static str, String> {
    let base = windows::executable();
    // SAFETY: Windows has loaded this module, so its headers are whole and stay mapped.
    let (headers, sections) = unsafe {
        let at = base + read::<usize>(base + NT_HEADERS_OFFSET);
        let headers = read::<IMAGE_NT_HEADERS32>(at);
        let first = at + std::mem::offset_of!(IMAGE_NT_HEADERS32, OptionalHeader);
        let first = (first + usize::from(headers.FileHeader.SizeOfOptionalHeader)) as *const IMAGE_SECTION_HEADER;
        (headers, std::slice::from_raw_parts(first, headers.FileHeader.NumberOfSections.into()))
    };
    let entry_point = base + headers.OptionalHeader.AddressOfEntryPoint as usize;
    // SAFETY: both of the union's fields are one `u32`.
    let code_bytes = sections.first().map_or(0, |code| unsafe { code.Misc.VirtualSize } as usize);
    if (base, entry_point, code_bytes) != (sites::IMAGE_BASE, sites::ENTRY_POINT, sites::CODE_BYTES) {
        return Err(format!(
            "this program is not Tiberian Sun 2.03: it lies at {base:#X}, starts at {entry_point:#X} and has \
             {code_bytes:#X} bytes of code"
        ));
    }
    // SAFETY: it lies in the code, whose place and size are now known.
    if unsafe { read::<u8>(sites::DRIVER_CONSTRUCTOR) == RETURN } {
        return Err("Vinifera's own audio engine is in use".into());
    }
    let is_cncnet = sections.iter().any(|section| section.Name == *b".p_text\0");
    Ok(if is_cncnet { "Tiberian Sun 2.03 with CnCNet's patches" } else { "Tiberian Sun 2.03" })
}

/// Fails at the first site that does not hold the game's own code.
pub fn check(sites: &[Site]) -> Result<(), String> {
    // SAFETY: the executable is 2.03.
    sites.iter().try_for_each(|site| site.check(unsafe { read(site.address()) }))
}

/// A site that leads to a hook. Dropping it puts the game's code back.
pub struct Patch {
    at: usize,
    original: [u8; 5],
    written: [u8; 5],
}

impl Patch {
    /// # Safety
    /// The site is checked, no other thread is at it, and `hook` takes the arguments of what it stands in for.
    pub unsafe fn new(site: Site, hook: *const ()) -> Result<Self, String> {
        let at = site.address();
        let written = branch(if matches!(site, Site::Call(..)) { CALL } else { JUMP }, at, hook as usize);
        // SAFETY: as the caller promises.
        unsafe {
            let original = read(at);
            write_code(at, written).map_err(|error| format!("the code at {at:#X} cannot be written to: {error}"))?;
            Ok(Self { at, original, written })
        }
    }
}

impl Drop for Patch {
    fn drop(&mut self) {
        // SAFETY: these are the bytes that were there, and patches are dropped on the thread that runs them.
        unsafe {
            // Someone who has patched over ours keeps theirs.
            if read::<[u8; 5]>(self.at) == self.written {
                let _ = write_code(self.at, self.original);
            }
        }
    }
}

/// # Safety
/// As for [`Patch::new`].
unsafe fn write_code(at: usize, bytes: [u8; 5]) -> io::Result<()> {
    let (code, mut protection) = (at as *mut [u8; 5], 0);
    // SAFETY: the page is written only once it is writable, and stays executable for other threads meanwhile.
    unsafe {
        if VirtualProtect(code.cast(), bytes.len(), PAGE_EXECUTE_READWRITE, &mut protection) == 0 {
            return Err(io::Error::last_os_error());
        }
        ptr::write_volatile(code, bytes);
        VirtualProtect(code.cast(), bytes.len(), protection, &mut protection);
        FlushInstructionCache(GetCurrentProcess(), code.cast(), bytes.len());
    }
    Ok(())
}
