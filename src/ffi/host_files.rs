//! The host's file callbacks, as a `FileLayer`.

use std::ffi::CString;
use std::io::{self, Read, Seek, SeekFrom};
use std::ptr::null_mut;

use libc::{c_char, c_void};
use ts_sound_formats::files::FileLayer;
use ts_sound_formats::reader::FileReader;

use super::arguments::{In, User, required, versioned};
use super::boundary::FfiResult;

/// The host's own files. Callbacks return 0 for success and below 0 for failure. Unless there is a worker they are
/// called by one thread at a time, and never from ts_sound_refill or ts_sound_render.
/// A file may be open several times at once, each with its own position.
#[repr(C)]
pub struct TsFileApi {
    pub struct_size: u32,
    pub user: *mut c_void,
    /// Opens a file at its start and gives its size, or returns TS_EMPTY if it is not there. `name` is a plain file name,
    /// to be matched in any letter case.
    pub open: Option<
        unsafe extern "C" fn(user: *mut c_void, name: *const c_char, file: *mut *mut c_void, size: *mut u64) -> i32,
    >,
    /// Reads up to `bytes` bytes, and at least one unless the file is at its end.
    pub read: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            file: *mut c_void,
            buffer: *mut c_void,
            bytes: u32,
            bytes_read: *mut u32,
        ) -> i32,
    >,
    /// Moves to `offset` from the start.
    pub seek: Option<unsafe extern "C" fn(user: *mut c_void, file: *mut c_void, offset: u64) -> i32>,
    pub close: Option<unsafe extern "C" fn(user: *mut c_void, file: *mut c_void)>,
}
versioned!(TsFileApi, pointers from user to close);

#[derive(Clone, Copy)]
pub(super) struct HostFiles {
    user: User,
    open: unsafe extern "C" fn(*mut c_void, *const c_char, *mut *mut c_void, *mut u64) -> i32,
    read: unsafe extern "C" fn(*mut c_void, *mut c_void, *mut c_void, u32, *mut u32) -> i32,
    seek: unsafe extern "C" fn(*mut c_void, *mut c_void, u64) -> i32,
    close: unsafe extern "C" fn(*mut c_void, *mut c_void),
}

impl HostFiles {
    pub(super) fn from_api(api: &In<TsFileApi>) -> FfiResult<Self> {
        let api = api.read("files")?;
        Ok(Self {
            user: User::new(api.user),
            open: required(api.open, "TsFileApi.open")?,
            read: required(api.read, "TsFileApi.read")?,
            seek: required(api.seek, "TsFileApi.seek")?,
            close: required(api.close, "TsFileApi.close")?,
        })
    }
}

fn check(callback: &str, result: i32) -> io::Result<i32> {
    if result < 0 { Err(io::Error::other(format!("the host's {callback} returned {result}"))) } else { Ok(result) }
}

impl FileLayer for HostFiles {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn FileReader>>> {
        let (name, mut file, mut size) = (CString::new(name)?, null_mut(), 0);
        // SAFETY: the host's own callback, with the arguments that the header promises.
        let is_there =
            check("open", unsafe { (self.open)(self.user.get(), name.as_ptr(), &mut file, &mut size) })? == 0;
        Ok(is_there.then(|| {
            Box::new(HostFile { api: *self, file: User::new(file), size, position: 0, host_at: Some(0) }) as _
        }))
    }
}

struct HostFile {
    api: HostFiles,
    file: User,
    size: u64,
    position: u64,
    /// The host is asked to seek only to read, and so never past the end. Unknown after a failure.
    host_at: Option<u64>,
}

impl Read for HostFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.size.saturating_sub(self.position).min(buffer.len() as u64).min(u32::MAX.into()) as u32;
        if wanted == 0 {
            return Ok(0);
        }
        let (user, file, mut got) = (self.api.user.get(), self.file.get(), 0);
        if self.host_at.take() != Some(self.position) {
            // SAFETY: the host's own callback, on a file that is open.
            check("seek", unsafe { (self.api.seek)(user, file, self.position) })?;
        }
        // SAFETY: as above, and `buffer` has room for `wanted` bytes.
        check("read", unsafe { (self.api.read)(user, file, buffer.as_mut_ptr().cast(), wanted, &mut got) })?;
        if got > wanted {
            return Err(io::Error::other(format!("the host's read gave {got} bytes where {wanted} were asked for")));
        }
        self.position += u64::from(got);
        self.host_at = Some(self.position);
        Ok(got as usize)
    }
}

impl Seek for HostFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl Drop for HostFile {
    fn drop(&mut self) {
        // SAFETY: the host's own callback, once for each file that it opened.
        unsafe { (self.api.close)(self.api.user.get(), self.file.get()) }
    }
}
