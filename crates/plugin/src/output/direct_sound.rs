//! The few methods of `IDirectSound` and `IDirectSoundBuffer` that the plug-in calls.

use std::ffi::c_void;
use std::fmt;
use std::ptr::{self, NonNull, null_mut};

use windows_sys::Win32::Media::Audio::{WAVE_FORMAT_PCM, WAVEFORMATEX};
use windows_sys::core::HRESULT;

use super::player::Device;
use super::ring::{self, Cursors};
use super::{Frame, Frames, SAMPLE_RATE, frames_in};
use crate::game::state::call;
use crate::windows;

const FRAME_BYTES: u32 = size_of::<Frame>() as u32;

const STEREO: WAVEFORMATEX = WAVEFORMATEX {
    wFormatTag: WAVE_FORMAT_PCM as u16,
    nChannels: 2,
    nSamplesPerSec: SAMPLE_RATE,
    nAvgBytesPerSec: SAMPLE_RATE * FRAME_BYTES,
    nBlockAlign: FRAME_BYTES as u16,
    wBitsPerSample: 16,
    cbSize: 0,
};

const DSBCAPS_GETCURRENTPOSITION2: u32 = 0x1_0000;
const DSBPLAY_LOOPING: u32 = 1;
const DSBSTATUS_PLAYING: u32 = 1;
const DSBSTATUS_BUFFERLOST: u32 = 2;
const DSSCL_PRIORITY: u32 = 2;

/// Wine reports a write cursor this far past the play cursor, but has read nothing past the play cursor.
const WINE_PADDING: Frames = frames_in(10);

/// Each method's place in its interface.
#[derive(Clone, Copy, Debug)]
enum Method {
    AddRef = 1,
    Release = 2,
    CreateSoundBuffer = 3,
    GetCurrentPosition = 4,
    GetFormat = 5,
    SetCooperativeLevel = 6,
    GetStatus = 9,
    Lock = 11,
    Play = 12,
    SetFormat = 14,
    Unlock = 19,
    Restore = 20,
}

/// `DSBUFFERDESC1`.
#[repr(C)]
struct BufferDescription<'a> {
    size: u32,
    flags: u32,
    bytes: u32,
    reserved: u32,
    format: &'a WAVEFORMATEX,
}

pub struct Error(Method, HRESULT);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DirectSound's {:?} failed with {:#010X}", self.0, self.1)
    }
}

/// Calls a method of a COM object. It needs an `unsafe` block.
macro_rules! com {
    ($object:expr, $method:ident $(, $argument:expr => $type:ty)*) => {{
        type Function = extern "system" fn(NonNull<c_void> $(, $type)*) -> HRESULT;
        let function = $object.cast::<*const Function>().read().add(Method::$method as usize).read();
        match function($object $(, $argument)*) {
            0.. => Ok(()),
            failure => Err(Error(Method::$method, failure)),
        }
    }};
}

/// A reference of our own to a COM object, since some mods make the game release its device early.
struct Reference(NonNull<c_void>);

// SAFETY: DirectSound's objects may be called from any thread.
unsafe impl Send for Reference {}

impl Reference {
    /// # Safety
    /// `object` is a live COM object.
    unsafe fn add(object: NonNull<c_void>) -> Self {
        // SAFETY: as the caller promises. It gives a count, and cannot fail.
        let _ = unsafe { com!(object, AddRef) };
        Self(object)
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        // SAFETY: the reference is our own.
        let _ = unsafe { com!(self.0, Release) };
    }
}

/// The device's primary buffer. Where its format counts, everything is mixed down to it.
pub struct PrimaryBuffer {
    buffer: Reference,
    /// Dropped last, because releasing a device frees its buffers.
    _device: Reference,
}

impl PrimaryBuffer {
    /// # Safety
    /// `device` is an `IDirectSound`, and `primary` is its primary buffer.
    pub unsafe fn new(device: NonNull<c_void>, primary: NonNull<c_void>) -> Self {
        // SAFETY: as the caller promises.
        unsafe { Self { buffer: Reference::add(primary), _device: Reference::add(device) } }
    }

    /// Makes it stereo if it is not, and tells whether it now is.
    pub fn make_stereo(&self) -> bool {
        // SAFETY: the buffer is live.
        self.is_stereo()
            || unsafe { com!(self.buffer.0, SetFormat, &STEREO => &WAVEFORMATEX) }.is_ok() && self.is_stereo()
    }

    fn is_stereo(&self) -> bool {
        // With room for a `WAVEFORMATEXTENSIBLE`.
        let mut format = [WAVEFORMATEX::default(); 3];
        let (out, bytes) = (format.as_mut_ptr(), size_of_val(&format));
        // SAFETY: the buffer is live, and the format has the size given.
        let read = unsafe { com!(self.buffer.0, GetFormat, out => *mut WAVEFORMATEX, bytes => usize, 0 => usize) };
        read.is_ok() && format[0].nChannels >= 2
    }
}

/// A looping stereo buffer.
pub struct Buffer {
    buffer: Reference,
    /// Dropped last, because releasing a device frees its buffers.
    _device: Reference,
    is_under_wine: bool,
}

impl Buffer {
    /// Like the game's own buffers, it is muted while another window has the focus.
    ///
    /// # Safety
    /// `device` is an `IDirectSound`.
    pub unsafe fn new(device: NonNull<c_void>) -> Result<Self, Error> {
        let description = BufferDescription {
            size: size_of::<BufferDescription>() as u32,
            flags: DSBCAPS_GETCURRENTPOSITION2,
            bytes: ring::FRAMES as u32 * FRAME_BYTES,
            reserved: 0,
            format: &STEREO,
        };
        let mut buffer = NonNull::dangling();
        // SAFETY: as the caller promises. The buffer is used only after a success, when it is not null.
        let mut buffer = unsafe {
            let out = &raw mut buffer;
            com!(device, CreateSoundBuffer,
                &description => &BufferDescription, out => *mut NonNull<c_void>, 0 => usize)?;
            Self { buffer: Reference(buffer), _device: Reference::add(device), is_under_wine: windows::is_wine() }
        };
        // DirectSound does not promise that a new buffer is silent. The player deals with a device that fails.
        let _ = buffer.write(0, &vec![[0; 2]; ring::FRAMES as usize]);
        Ok(buffer)
    }

    /// Opens the system's default device anew. The buffer is heard while `window` has the focus.
    pub fn on_default_device(window: usize) -> Option<Self> {
        type Create = extern "system" fn(usize, &mut Option<NonNull<c_void>>, usize) -> HRESULT;
        let create = windows::system_dsound(c"DirectSoundCreate")?;
        let mut device = None;
        // SAFETY: that is the function's signature. On success it returns an `IDirectSound` with one reference.
        unsafe {
            let result = call!(create, Create, 0, &mut device, 0);
            let device = Reference(device.filter(|_| result >= 0)?);
            com!(device.0, SetCooperativeLevel, window => usize, DSSCL_PRIORITY => u32).ok()?;
            Self::new(device.0).ok()
        }
    }

    /// Restores the buffer if it is lost, and starts it if it has stopped.
    fn keep_playing(&mut self) -> Result<(), Error> {
        let mut status = 0;
        // SAFETY: the buffer is live.
        unsafe {
            com!(self.buffer.0, GetStatus, &mut status => &mut u32)?;
            if status & DSBSTATUS_BUFFERLOST != 0 {
                com!(self.buffer.0, Restore)?;
            }
            if status & DSBSTATUS_PLAYING == 0 {
                com!(self.buffer.0, Play, 0 => u32, 0 => u32, DSBPLAY_LOOPING => u32)?;
            }
        }
        Ok(())
    }
}

impl Device for Buffer {
    type Error = Error;

    fn cursors(&mut self) -> Result<Cursors, Error> {
        self.keep_playing()?;
        let (mut play, mut write) = (0, 0);
        // SAFETY: the buffer is live.
        unsafe { com!(self.buffer.0, GetCurrentPosition, &mut play => &mut u32, &mut write => &mut u32) }?;
        let [play, write] = [play, write].map(|bytes| Frames::from(bytes / FRAME_BYTES));
        let is_padded = self.is_under_wine && (write - play).rem_euclid(ring::FRAMES) == WINE_PADDING;
        Ok(Cursors { play, write: if is_padded { play } else { write } })
    }

    fn write(&mut self, offset: Frames, frames: &[Frame]) -> Result<(), Error> {
        let (bytes, source) = (size_of_val(frames), frames.as_ptr().cast::<u8>());
        let (mut first, mut first_bytes, mut second, mut second_bytes) = (null_mut(), 0, null_mut(), 0);
        // SAFETY: the buffer is live, and each copy is limited to the locked region and to `frames`.
        unsafe {
            com!(self.buffer.0, Lock, offset as u32 * FRAME_BYTES => u32, bytes => usize,
                &mut first => &mut *mut u8, &mut first_bytes => &mut usize,
                &mut second => &mut *mut u8, &mut second_bytes => &mut usize, 0 => u32)?;
            let split = first_bytes.min(bytes);
            ptr::copy_nonoverlapping(source, first, split);
            ptr::copy_nonoverlapping(source.add(split), second, second_bytes.min(bytes - split));
            com!(self.buffer.0, Unlock,
                first => *mut u8, first_bytes => usize, second => *mut u8, second_bytes => usize)
        }
    }
}
