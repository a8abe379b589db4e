//! Reading through your own file system

use std::ffi::CString;
use std::io::{self, Read, Seek, SeekFrom};
use std::ptr::null_mut;
use std::sync::Arc;

use libc::{c_char, c_void};
use ts_sound_formats::files::FileLayer;
use ts_sound_formats::reader::FileReader;

use super::arguments::{Handle, In, User, required, versioned};
use super::boundary::FfiResult;
use super::result::TsResult;
use super::shared::{TsSound, call};

/// Callbacks through which the manager reads your files. All four are required. They return 0 on success and a negative
/// value on failure. One file may be open several times, and each `file` needs its own read position.
///
/// Threads: without a worker, one thread at a time calls these. With a worker, two threads may call them at once, for
/// different open files. ts_sound_refill and ts_sound_render never call them.
#[repr(C)]
pub struct TsFileApi {
    pub struct_size: u32,
    /// Passed to each callback.
    pub user: *mut c_void,
    /// Open the file `name`, which has no folder, ignoring letter case. Store your handle in `file` and the length in
    /// bytes in `size`. Return TS_EMPTY if there is no such file.
    pub open: Option<
        unsafe extern "C" fn(user: *mut c_void, name: *const c_char, file: *mut *mut c_void, size: *mut u64) -> i32,
    >,
    /// Read up to `bytes` bytes, and store the count in `bytes_read`. A count of 0 means the end of the file.
    pub read: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            file: *mut c_void,
            buffer: *mut c_void,
            bytes: u32,
            bytes_read: *mut u32,
        ) -> i32,
    >,
    /// Move the read position to `offset` bytes from the start of the file.
    pub seek: Option<unsafe extern "C" fn(user: *mut c_void, file: *mut c_void, offset: u64) -> i32>,
    /// Close the file.
    pub close: Option<unsafe extern "C" fn(user: *mut c_void, file: *mut c_void)>,
}
versioned!(TsFileApi, pointers from user to close);

#[derive(Clone, Copy)]
struct HostFiles {
    user: User,
    open: unsafe extern "C" fn(*mut c_void, *const c_char, *mut *mut c_void, *mut u64) -> i32,
    read: unsafe extern "C" fn(*mut c_void, *mut c_void, *mut c_void, u32, *mut u32) -> i32,
    seek: unsafe extern "C" fn(*mut c_void, *mut c_void, u64) -> i32,
    close: unsafe extern "C" fn(*mut c_void, *mut c_void),
}

impl HostFiles {
    fn from_api(api: &In<TsFileApi>) -> FfiResult<Self> {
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

/// Adds your file callbacks as a source. Call it again with the same name if your files change: that replaces the
/// source and drops its samples from the cache. Streams that are already open keep their files.
///
///   name  what messages and ts_sound_remove_source call this source
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_add_files(manager: Handle<TsSound>, name: In<c_char>, files: In<TsFileApi>) -> TsResult {
    call(manager, |manager| {
        manager.add_file_layer(&name.text("name")?, Arc::new(HostFiles::from_api(&files)?));
        Ok(())
    })
}
