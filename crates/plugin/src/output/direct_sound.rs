//! The few methods of `IDirectSound` and `IDirectSoundBuffer` that the plug-in calls.

use std::ffi::c_void;
use std::fmt;
use std::ptr::{self, NonNull, null_mut};

use windows_sys::Win32::Media::Audio::{WAVE_FORMAT_PCM, WAVEFORMATEX};
use windows_sys::core::HRESULT;

use super::SAMPLE_RATE;

pub type Frame = [i16; 2];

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
const DSERR_BUFFERLOST: HRESULT = 0x8878_0096_u32.cast_signed();

/// Each method's place in its interface.
#[derive(Clone, Copy, Debug)]
enum Method {
    AddRef = 1,
    Release = 2,
    CreateSoundBuffer = 3,
    GetCurrentPosition = 4,
    GetFormat = 5,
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

impl Error {
    /// Another program has the device for now.
    pub fn is_lost(&self) -> bool {
        self.1 == DSERR_BUFFERLOST
    }
}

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
pub struct PrimaryBuffer(Reference);

impl PrimaryBuffer {
    /// # Safety
    /// `primary` is a primary `IDirectSoundBuffer`.
    pub unsafe fn new(primary: NonNull<c_void>) -> Self {
        // SAFETY: as the caller promises.
        Self(unsafe { Reference::add(primary) })
    }

    /// Makes it stereo if it is not, and tells whether it now is.
    pub fn make_stereo(&self) -> bool {
        // SAFETY: the buffer is live.
        self.is_stereo() || unsafe { com!(self.0.0, SetFormat, &STEREO => &WAVEFORMATEX) }.is_ok() && self.is_stereo()
    }

    fn is_stereo(&self) -> bool {
        // With room for a `WAVEFORMATEXTENSIBLE`.
        let mut format = [WAVEFORMATEX::default(); 3];
        let (out, bytes) = (format.as_mut_ptr(), size_of_val(&format));
        // SAFETY: the buffer is live, and the format has the size given.
        let read = unsafe { com!(self.0.0, GetFormat, out => *mut WAVEFORMATEX, bytes => usize, 0 => usize) };
        read.is_ok() && format[0].nChannels >= 2
    }
}

/// A looping stereo buffer.
pub struct Buffer {
    buffer: Reference,
    /// Last, since a device that goes takes its buffers with it.
    _device: Reference,
}

impl Buffer {
    /// Like the game's own buffers, it is muted while another window has the focus.
    ///
    /// # Safety
    /// `device` is an `IDirectSound`.
    pub unsafe fn new(device: NonNull<c_void>, frames: u32) -> Result<Self, Error> {
        let description = BufferDescription {
            size: size_of::<BufferDescription>() as u32,
            flags: DSBCAPS_GETCURRENTPOSITION2,
            bytes: frames * FRAME_BYTES,
            reserved: 0,
            format: &STEREO,
        };
        let mut buffer = NonNull::dangling();
        // SAFETY: as the caller promises. The buffer is used only after a success, when it is not null.
        unsafe {
            let out = &raw mut buffer;
            com!(device, CreateSoundBuffer,
                &description => &BufferDescription, out => *mut NonNull<c_void>, 0 => usize)?;
            Ok(Self { buffer: Reference(buffer), _device: Reference::add(device) })
        }
    }

    /// Restores the buffer if it is lost, and starts it if it stands still.
    pub fn keep_playing(&mut self) -> Result<(), Error> {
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

    /// The first frame that may be written.
    pub fn write_cursor(&mut self) -> Result<u32, Error> {
        let (mut play, mut write) = (0, 0);
        // SAFETY: the buffer is live.
        unsafe { com!(self.buffer.0, GetCurrentPosition, &mut play => &mut u32, &mut write => &mut u32) }?;
        Ok(write / FRAME_BYTES)
    }

    /// Writes from the frame `at` on, wrapping at the end.
    pub fn write(&mut self, at: u32, frames: &[Frame]) -> Result<(), Error> {
        let (bytes, source) = (size_of_val(frames), frames.as_ptr().cast::<u8>());
        let (mut first, mut first_bytes, mut second, mut second_bytes) = (null_mut(), 0, null_mut(), 0);
        // SAFETY: the buffer is live, and each copy is held to what is locked and to what `frames` has.
        unsafe {
            com!(self.buffer.0, Lock, at * FRAME_BYTES => u32, bytes => usize,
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
