//! Output 2 of 3: your own sound buffers
//!
//! Set TsSoundConfig.buffers, and the manager plays each voice in a ring buffer that you create, as the original game
//! does with DirectSound. ts_sound_dsound.h has these callbacks ready-made for DirectSound, and examples/host.c shows
//! how to write your own.

use std::ptr::null_mut;

use libc::c_void;

use super::arguments::{Handle, In, User, required, versioned};
use super::boundary::{self, FfiResult};
use super::result::TsResult;
use super::shared::{TsSound, call};
use crate::output::{Buffer, BufferApi, BufferError, BufferFormat, BufferStatus, Cursors};

/// Return this from a callback if the buffer's memory was lost. It equals DSERR_BUFFERLOST, 0x88780096.
pub const TS_BUFFER_ERROR_LOST: i32 = -2005401450;
//> // The bits that TsBufferApi.get_status reports. They equal DSBSTATUS_*.

pub const TS_BUFFER_STATUS_PLAYING: u32 = 1;
pub const TS_BUFFER_STATUS_LOST: u32 = 2;
pub const TS_BUFFER_STATUS_LOOPING: u32 = 4;

const FRAME_BYTES: u32 = size_of::<[i16; 2]>() as u32;

/// The format of a buffer to create. It is always signed 16-bit stereo at the manager's sample rate.
#[repr(C)]
pub struct TsBufferFormat {
    pub struct_size: u32,
    pub sample_rate: u32,
    pub channels: u32,
    pub bits: u32,
    /// The size of the buffer.
    pub bytes: u32,
}

/// Callbacks that operate your sound buffers. Each matches a method of IDirectSoundBuffer and uses the same units. They
/// return 0 on success and a negative value, such as an HRESULT, on failure. Only the last two are optional.
///
/// Threads: one thread at a time calls these, from ts_sound_refill, from the worker, or from any other call.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TsBufferApi {
    pub struct_size: u32,
    /// Passed to each callback.
    pub user: *mut c_void,
    /// Create a stopped buffer, and store your handle in `buffer`. It needs a volume control, and a pan control if you
    /// provide set_pan.
    pub create:
        Option<unsafe extern "C" fn(user: *mut c_void, format: *const TsBufferFormat, buffer: *mut *mut c_void) -> i32>,
    /// Stop the buffer and free it.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void, buffer: *mut c_void)>,
    /// Provide memory for writing `bytes` bytes at byte `offset`. If the range wraps around the end of the buffer,
    /// `second` is the part at the start. Otherwise `second` is NULL and `second_bytes` is 0. The library never reads
    /// it.
    pub lock: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            buffer: *mut c_void,
            offset: u32,
            bytes: u32,
            first: *mut *mut c_void,
            first_bytes: *mut u32,
            second: *mut *mut c_void,
            second_bytes: *mut u32,
        ) -> i32,
    >,
    /// The library has finished writing to the memory from `lock`.
    pub unlock: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            buffer: *mut c_void,
            first: *mut c_void,
            first_bytes: u32,
            second: *mut c_void,
            second_bytes: u32,
        ) -> i32,
    >,
    /// Start playing from the play cursor. At the end of the buffer, wrap around if `looping` is nonzero, and otherwise
    /// stop. If the buffer is already playing, only change whether it loops.
    pub play: Option<unsafe extern "C" fn(user: *mut c_void, buffer: *mut c_void, looping: u32) -> i32>,
    /// Stop playing, and leave the play cursor where it is.
    pub stop: Option<unsafe extern "C" fn(user: *mut c_void, buffer: *mut c_void) -> i32>,
    /// Report two byte offsets: the next byte to be heard, and the first byte that is still safe to overwrite.
    pub get_position: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            buffer: *mut c_void,
            play_cursor: *mut u32,
            write_cursor: *mut u32,
        ) -> i32,
    >,
    /// Move the play cursor to a byte offset.
    pub set_position: Option<unsafe extern "C" fn(user: *mut c_void, buffer: *mut c_void, play_cursor: u32) -> i32>,
    /// Report the TS_BUFFER_STATUS_* bits.
    pub get_status: Option<unsafe extern "C" fn(user: *mut c_void, buffer: *mut c_void, status: *mut u32) -> i32>,
    /// Set the volume in hundredths of a decibel, from -10000 (silent) to 0 (full).
    pub set_volume: Option<unsafe extern "C" fn(user: *mut c_void, buffer: *mut c_void, hundredths_db: i32) -> i32>,
    /// Attenuate one side by this many hundredths of a decibel: -10000 leaves only the left side, and 10000 only the
    /// right. If this is NULL, the library applies the pan to the audio that it writes.
    pub set_pan: Option<unsafe extern "C" fn(user: *mut c_void, buffer: *mut c_void, hundredths_db: i32) -> i32>,
    /// Restore the memory of a lost buffer. If this is NULL, the library releases the buffer and creates another.
    pub restore: Option<unsafe extern "C" fn(user: *mut c_void, buffer: *mut c_void) -> i32>,
}
versioned!(TsBufferApi, pointers from user to restore);

#[derive(Clone, Copy)]
pub(super) struct HostBuffers(TsBufferApi);

// SAFETY: the header says that callbacks run on whichever thread makes a call.
unsafe impl Send for HostBuffers {}

/// Calls one of the host's callbacks, and turns its HRESULT into a result.
macro_rules! host {
    ($api:expr, $callback:ident($($argument:expr),*)) => {
        match $api.0.$callback {
            // SAFETY: the host's own callback, with the arguments that the header promises.
            Some(callback) => check(stringify!($callback), unsafe { callback($api.0.user, $($argument),*) }),
            None => Err(BufferError::Failed(concat!("there is no ", stringify!($callback)).into())),
        }
    };
}

fn check(callback: &str, result: i32) -> Result<(), BufferError> {
    match result {
        0.. => Ok(()),
        TS_BUFFER_ERROR_LOST => Err(BufferError::Lost),
        _ => Err(BufferError::Failed(format!("{callback} returned {result:#010X}"))),
    }
}

impl HostBuffers {
    pub(super) fn from_api(api: &In<TsBufferApi>) -> FfiResult<Option<Box<dyn BufferApi>>> {
        let Some(api) = api.read_unless_null("buffers")? else { return Ok(None) };
        required(api.create, "TsBufferApi.create")?;
        required(api.release, "TsBufferApi.release")?;
        required(api.lock, "TsBufferApi.lock")?;
        required(api.unlock, "TsBufferApi.unlock")?;
        required(api.play, "TsBufferApi.play")?;
        required(api.stop, "TsBufferApi.stop")?;
        required(api.get_position, "TsBufferApi.get_position")?;
        required(api.set_position, "TsBufferApi.set_position")?;
        required(api.get_status, "TsBufferApi.get_status")?;
        required(api.set_volume, "TsBufferApi.set_volume")?;
        Ok(Some(Box::new(Self(api))))
    }
}

impl BufferApi for HostBuffers {
    fn create(&mut self, BufferFormat { sample_rate, frames }: BufferFormat) -> Result<Box<dyn Buffer>, BufferError> {
        let struct_size = size_of::<TsBufferFormat>() as u32;
        let format = TsBufferFormat { struct_size, sample_rate, channels: 2, bits: 16, bytes: frames * FRAME_BYTES };
        let mut buffer = null_mut();
        host!(self, create(&format, &mut buffer))?;
        Ok(Box::new(HostBuffer { api: *self, buffer: User::new(buffer) }))
    }

    fn can_pan(&self) -> bool {
        self.0.set_pan.is_some()
    }
}

struct HostBuffer {
    api: HostBuffers,
    buffer: User,
}

impl Buffer for HostBuffer {
    fn write(&mut self, offset: u32, frames: &[[i16; 2]]) -> Result<(), BufferError> {
        let (buffer, bytes) = (self.buffer.get(), size_of_val(frames) as u32);
        let (mut first, mut first_bytes, mut second, mut second_bytes) = (null_mut(), 0, null_mut(), 0);
        host!(
            self.api,
            lock(buffer, offset * FRAME_BYTES, bytes, &mut first, &mut first_bytes, &mut second, &mut second_bytes)
        )?;
        let parts = [(first, first_bytes), (second, second_bytes)];
        let granted: u64 = parts.iter().filter(|(part, _)| !part.is_null()).map(|&(_, bytes)| u64::from(bytes)).sum();
        if granted != u64::from(bytes) || first_bytes.checked_add(second_bytes) != Some(bytes) {
            host!(self.api, unlock(buffer, first, 0, second, 0))?;
            return Err(BufferError::Failed(format!("lock gave {granted} bytes where {bytes} were asked for")));
        }
        let mut from = frames.as_ptr().cast::<u8>();
        for (part, bytes) in parts.into_iter().filter(|&(_, bytes)| bytes > 0) {
            // SAFETY: the host has lent these bytes until the unlock, and the parts add up to `frames`.
            unsafe {
                from.copy_to_nonoverlapping(part.cast(), bytes as usize);
                from = from.add(bytes as usize);
            }
        }
        host!(self.api, unlock(buffer, first, first_bytes, second, second_bytes))
    }

    fn play(&mut self, looping: bool) -> Result<(), BufferError> {
        host!(self.api, play(self.buffer.get(), looping.into()))
    }

    fn stop(&mut self) -> Result<(), BufferError> {
        host!(self.api, stop(self.buffer.get()))
    }

    fn rewind(&mut self) -> Result<(), BufferError> {
        host!(self.api, set_position(self.buffer.get(), 0))
    }

    fn cursors(&mut self) -> Result<Cursors, BufferError> {
        let (mut play, mut write) = (0, 0);
        host!(self.api, get_position(self.buffer.get(), &mut play, &mut write))?;
        // A frame that a cursor is in the middle of has not been played, and may not be written.
        Ok(Cursors { play: play / FRAME_BYTES, write: write.div_ceil(FRAME_BYTES) })
    }

    fn status(&mut self) -> Result<BufferStatus, BufferError> {
        let mut status = 0;
        host!(self.api, get_status(self.buffer.get(), &mut status))?;
        match (status & TS_BUFFER_STATUS_LOST, status & (TS_BUFFER_STATUS_PLAYING | TS_BUFFER_STATUS_LOOPING)) {
            (0, 0 | TS_BUFFER_STATUS_LOOPING) => Ok(BufferStatus::Stopped),
            (0, _) => Ok(BufferStatus::Playing),
            _ => Err(BufferError::Lost),
        }
    }

    fn set_volume(&mut self, hundredths_db: i32) -> Result<(), BufferError> {
        host!(self.api, set_volume(self.buffer.get(), hundredths_db))
    }

    fn set_pan(&mut self, hundredths_db: i32) -> Result<(), BufferError> {
        host!(self.api, set_pan(self.buffer.get(), hundredths_db))
    }

    fn restore(&mut self) -> Result<(), BufferError> {
        host!(self.api, restore(self.buffer.get()))
    }
}

impl Drop for HostBuffer {
    fn drop(&mut self) {
        if let Some(release) = self.api.0.release {
            // SAFETY: the host's own callback, once for each buffer that it made.
            unsafe { release(self.api.0.user, self.buffer.get()) }
        }
    }
}

/// Refills your sound buffers and restores lost ones, as ts_sound_tick also does. Loops need one of the two calls at
/// least every 500 ms, so call this from a timer if the game can stall for longer. It calls only the buffer callbacks,
/// and does nothing if the manager uses another output. Returns TS_OK.
///
/// Threads: it does not wait for a call that is reading a file.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_refill(manager: Handle<TsSound>) -> TsResult {
    boundary::result(|| manager.with(TsSound::refill))
}

/// Releases every buffer and switches to new callbacks. Sounds continue from where they were. To recreate your device,
/// call this with NULL, and then with the new callbacks. In between, sounds are suspended and play calls fail.
///
/// Returns TS_OK, or TS_ERR_ARGUMENT if the manager was not created with buffer callbacks.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_buffers(manager: Handle<TsSound>, buffers: In<TsBufferApi>) -> TsResult {
    call(manager, |manager| Ok(manager.set_buffer_api(HostBuffers::from_api(&buffers)?)?))
}
