//! Files as the game finds them: loose in its search paths, or in any archive that it has mounted.
//! Its file class has no lock, so all of this is for the game's thread.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};

use ts_sound::{FileLayer, FileReader};
use ts_sound_formats::decode::EXTENSIONS;

use super::state::call;
use super::{names, sites};
use crate::windows;

/// The game joins a name to its search paths in buffers of a fixed size.
const LONGEST_NAME: usize = 128;

/// A file up to this size is read whole and closed, and a larger one in pieces of this size.
const CHUNK_BYTES: usize = 64 << 10;

pub struct GameFiles;

impl FileLayer for GameFiles {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn FileReader>>> {
        let Some(mut file) = File::find(name) else { return Ok(None) };
        file.open()?;
        // The game may free a cached archive at any time.
        if file.size > CHUNK_BYTES as u64 && !file.is_cached() {
            return Ok(Some(Box::new(BufReader::with_capacity(CHUNK_BYTES, file))));
        }
        let mut whole = vec![0; file.size as usize];
        file.read_exact(&mut whole)?;
        Ok(Some(Box::new(Cursor::new(whole))))
    }
}

/// The extension under which the game has the sample or stream called `name`.
pub fn audio_extension(name: &str) -> Option<&'static str> {
    EXTENSIONS.into_iter().find(|extension| File::find(&format!("{name}{extension}")).is_some())
}

type Object = *mut u32;

struct File {
    /// Boxed, since the game may point into it.
    object: Box<[u32; sites::FILE_BYTES / 4]>,
    /// The object keeps this, and changes it to upper case.
    name: Vec<u8>,
    size: u64,
    position: u64,
}

impl File {
    /// An archive knows a file by the bytes in the mod's list, and Windows by those in the system's code page.
    fn find(name: &str) -> Option<Self> {
        let spellings = names::in_code_pages(name).into_iter().chain(windows::ansi(name));
        spellings.filter(|name| name.len() <= LONGEST_NAME).find_map(Self::if_available)
    }

    /// Opening a file that is not there would make the game ask for its CD.
    fn if_available(name: Vec<u8>) -> Option<Self> {
        let mut file = Self { object: Box::new([0; _]), name, size: 0, position: 0 };
        let (object, name) = (file.object(), file.name.as_mut_ptr());
        // SAFETY: the executable is 2.03; the object has the class's size, and the name outlives it.
        let is_available = unsafe {
            call!(sites::FILE_CONSTRUCT.address(), extern "thiscall" fn(Object, *mut u8) -> Object, object, name);
            call!(sites::FILE_IS_AVAILABLE.address(), extern "thiscall" fn(Object, i32) -> u8, object, 0)
        };
        (is_available != 0).then_some(file)
    }

    fn open(&mut self) -> io::Result<()> {
        const TO_READ: i32 = 1;
        // SAFETY: the executable is 2.03, and the object is constructed.
        unsafe {
            if call!(sites::FILE_OPEN.address(), extern "thiscall" fn(Object, i32) -> i32, self.object(), TO_READ) == 0
            {
                return Err(io::Error::other("the game cannot open it"));
            }
            let size = call!(sites::FILE_SIZE.address(), extern "thiscall" fn(Object) -> i32, self.object());
            self.size = size.try_into().map_err(|_| io::Error::other("the game cannot tell its size"))?;
        }
        Ok(())
    }

    fn is_cached(&self) -> bool {
        self.object[sites::CACHED_DATA_IN_FILE / 4] != 0
    }

    fn object(&mut self) -> Object {
        self.object.as_mut_ptr()
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        type Method = extern "thiscall" fn(Object, *mut u8, usize) -> isize;
        let wanted = self.size.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        // SAFETY: the executable is 2.03; the object is open, and the buffer has room.
        let count = unsafe { call!(sites::FILE_READ.address(), Method, self.object(), buffer.as_mut_ptr(), wanted) };
        let count = usize::try_from(count).map_err(|_| io::Error::other("the game cannot read it"))?;
        assert!(count <= wanted, "the game read {count} bytes into a buffer of {wanted}");
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        type Method = extern "thiscall" fn(Object, i32, i32) -> i32;
        const FROM_START: i32 = 0;
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        let within = self.position.min(self.size) as i32;
        // SAFETY: the executable is 2.03, and the object is open.
        unsafe { call!(sites::FILE_SEEK.address(), Method, self.object(), within, FROM_START) };
        Ok(self.position)
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // SAFETY: the executable is 2.03, and the object is constructed. Closing one that is not open does nothing.
        unsafe {
            call!(sites::FILE_CLOSE.address(), extern "thiscall" fn(Object), self.object());
            call!(sites::FILE_DESTRUCT.address(), extern "thiscall" fn(Object), self.object());
        }
    }
}
