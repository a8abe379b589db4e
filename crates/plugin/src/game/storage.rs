//! The plug-in's stream in a saved game, which is an OLE compound file. The game ignores streams that it does not know.

use std::ptr::null_mut;

use windows_sys::core::{HRESULT, PCWSTR};
use windows_sys::w;

use super::state::{call, read};

const STREAM_NAME: PCWSTR = w!("ts-sound");

// `STGM_` flags.
const READ: u32 = 0x0;
const WRITE: u32 = 0x1;
const SHARE_EXCLUSIVE: u32 = 0x10;
const CREATE: u32 = 0x1000;

const STG_E_FILENOTFOUND: HRESULT = 0x8003_0002_u32.cast_signed();

// Positions in the method tables of `IUnknown`, `IStorage` and `IStream`.
const RELEASE: usize = 2;
const CREATE_STREAM: usize = 3;
const OPEN_STREAM: usize = 4;
const READ_BYTES: usize = 3;
const WRITE_BYTES: usize = 4;

/// The `IStorage` that the game has open, while it calls a hook.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Storage(usize);

impl Storage {
    pub fn write(self, bytes: &[u8]) -> Result<(), String> {
        type CreateStream = extern "system" fn(usize, PCWSTR, u32, u32, u32, &mut usize) -> HRESULT;
        type Write = extern "system" fn(usize, *const u8, usize, *mut usize) -> HRESULT;
        let (mode, mut stream) = (CREATE | WRITE | SHARE_EXCLUSIVE, 0);
        // SAFETY: these are the methods' signatures, and the stream is used only if it was created.
        unsafe {
            check(call!(method(self.0, CREATE_STREAM), CreateStream, self.0, STREAM_NAME, mode, 0, 0, &mut stream))?;
            let stream = Stream(stream);
            check(call!(method(stream.0, WRITE_BYTES), Write, stream.0, bytes.as_ptr(), bytes.len(), null_mut()))
        }
    }

    /// `None` if the game was saved without the plug-in.
    pub fn read(self) -> Result<Option<Vec<u8>>, String> {
        type OpenStream = extern "system" fn(usize, PCWSTR, usize, u32, u32, &mut usize) -> HRESULT;
        let (mode, mut stream) = (READ | SHARE_EXCLUSIVE, 0);
        // SAFETY: this is the method's signature.
        match unsafe { call!(method(self.0, OPEN_STREAM), OpenStream, self.0, STREAM_NAME, 0, mode, 0, &mut stream) } {
            STG_E_FILENOTFOUND => Ok(None),
            result => check(result).and_then(|()| Stream(stream).read_to_end()).map(Some),
        }
    }
}

/// An open `IStream`.
struct Stream(usize);

impl Stream {
    fn read_to_end(&self) -> Result<Vec<u8>, String> {
        type Read = extern "system" fn(usize, *mut u8, usize, &mut usize) -> HRESULT;
        let (mut bytes, mut chunk) = (Vec::new(), [0; 4096]);
        loop {
            let mut count = 0;
            // SAFETY: this is the method's signature, and the chunk has that length.
            check(unsafe {
                call!(method(self.0, READ_BYTES), Read, self.0, chunk.as_mut_ptr(), chunk.len(), &mut count)
            })?;
            if count == 0 {
                return Ok(bytes);
            }
            bytes.extend(&chunk[..count]);
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: this gives up the one reference that the plug-in holds.
        unsafe { call!(method(self.0, RELEASE), extern "system" fn(usize) -> u32, self.0) };
    }
}

/// # Safety
/// `object` is a COM object that has this many methods.
unsafe fn method(object: usize, position: usize) -> usize {
    // SAFETY: as the caller promises.
    unsafe { read(read::<usize>(object) + position * size_of::<usize>()) }
}

fn check(result: HRESULT) -> Result<(), String> {
    if result < 0 { Err(format!("Windows reports error {result:#010X}")) } else { Ok(()) }
}
