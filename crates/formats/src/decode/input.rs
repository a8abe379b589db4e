use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::DecoderPool;
use crate::error::{Error, ErrorKind, Result};
use crate::reader::{FileReader, Window, unreadable};

/// The file being decoded. Clones share the file, so that it outlives the codec that reads it.
///
/// Read errors are recorded here, because symphonia may mistake them for damage or for the end of the file.
#[derive(Clone)]
pub(super) struct Input {
    shared: Arc<Mutex<Shared>>,
    #[cfg_attr(not(feature = "vorbis"), expect(dead_code))]
    pub pool: DecoderPool,
}

struct Shared {
    file: Window<Box<dyn FileReader>>,
    failure: Option<Error>,
}

impl Input {
    pub fn new(reader: Box<dyn FileReader>, pool: DecoderPool) -> Result<Self> {
        let file = Window::whole(reader).map_err(unreadable)?;
        Ok(Self { shared: Arc::new(Mutex::new(Shared { file, failure: None })), pool })
    }

    pub fn len(&self) -> u64 {
        self.shared.lock().file.len()
    }

    /// Up to `most` bytes from `offset`: fewer only at the end.
    pub fn bytes_at(&self, offset: u64, most: usize) -> Result<Vec<u8>> {
        self.watch(|file| file.bytes_at(offset, most)).map_err(unreadable)
    }

    /// Up to `most` bytes from the start of `range`.
    pub fn bytes_in(&self, range: Range<u64>, most: usize) -> Result<Vec<u8>> {
        if range.is_empty() {
            return Ok(Vec::new());
        }
        self.bytes_at(range.start, (range.end - range.start).min(most as u64) as usize)
    }

    pub fn read_into_memory(&self) -> io::Result<()> {
        self.watch(|file| {
            let position = file.stream_position()?;
            let bytes = file.bytes_at(0, usize::MAX)?;
            *file = Window::whole(Box::new(Cursor::new(bytes)) as _)?;
            file.seek(SeekFrom::Start(position)).map(drop)
        })
    }

    pub fn take_failure(&self) -> Option<Error> {
        self.shared.lock().failure.take()
    }

    fn watch<T>(&self, access: impl FnOnce(&mut Window<Box<dyn FileReader>>) -> io::Result<T>) -> io::Result<T> {
        let shared = &mut *self.shared.lock();
        access(&mut shared.file).inspect_err(|error| _ = shared.failure.get_or_insert(ErrorKind::Io.because(error)))
    }
}

impl Read for Input {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.watch(|file| file.read(bytes))
    }
}

impl Seek for Input {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.watch(|file| file.seek(to))
    }
}
