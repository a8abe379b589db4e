//! Open files, and byte ranges within them.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use crate::error::{Error, ErrorKind};

/// An open file. A read may return fewer bytes than were asked for.
pub trait FileReader: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> FileReader for T {}

pub(crate) fn unreadable(error: io::Error) -> Error {
    ErrorKind::Io.because(error)
}

/// A byte range of a file that reads like a separate file.
///
/// Its length is fixed at creation, so reads are never short. If the underlying file ends early, that is a read error.
/// This distinguishes a failed read from a file that was saved truncated.
pub(crate) struct Window<R> {
    file: R,
    start: u64,
    len: u64,
    position: u64,
}

impl<R: Read + Seek> Window<R> {
    pub fn new(mut file: R, range: Range<u64>) -> io::Result<Self> {
        file.seek(SeekFrom::Start(range.start))?;
        Ok(Self { file, start: range.start, len: range.end.saturating_sub(range.start), position: 0 })
    }

    pub fn whole(mut file: R) -> io::Result<Self> {
        let len = file.seek(SeekFrom::End(0))?;
        Self::new(file, 0..len)
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// Up to `most` bytes from `offset`: fewer only at the end.
    pub fn bytes_at(&mut self, offset: u64, most: usize) -> io::Result<Vec<u8>> {
        self.seek(SeekFrom::Start(offset))?;
        let mut bytes = vec![0; self.left(most)];
        self.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn left(&self, most: usize) -> usize {
        self.len.saturating_sub(self.position).min(most as u64) as usize
    }
}

impl<R: Read + Seek> Read for Window<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.left(bytes.len());
        self.file.read_exact(&mut bytes[..count]).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("the file became shorter while it was being read"),
            _ => error,
        })?;
        self.position += count as u64;
        Ok(count)
    }
}

impl<R: Read + Seek> Seek for Window<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = target(to, self.position, self.len)?;
        // A host's file need not allow a seek past its end.
        self.file.seek(SeekFrom::Start(self.start + position.min(self.len)))?;
        self.position = position;
        Ok(position)
    }
}

/// A prefix followed by a byte range of a file, read as one file.
pub(crate) struct Prefixed<R> {
    prefix: Vec<u8>,
    rest: Window<R>,
    position: u64,
}

impl<R> Prefixed<R> {
    /// `rest` must be at its start.
    pub fn new(prefix: Vec<u8>, rest: Window<R>) -> Self {
        Self { prefix, rest, position: 0 }
    }
}

impl<R: Read + Seek> Read for Prefixed<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = if self.position < self.prefix.len() as u64 {
            (&self.prefix[self.position as usize..]).read(bytes)?
        } else {
            self.rest.read(bytes)?
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl<R: Read + Seek> Seek for Prefixed<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let prefix_len = self.prefix.len() as u64;
        let position = target(to, self.position, prefix_len + self.rest.len())?;
        self.rest.seek(SeekFrom::Start(position.saturating_sub(prefix_len)))?;
        self.position = position;
        Ok(position)
    }
}

/// Returns the position after a seek from `position` in a file of `len` bytes.
fn target(to: SeekFrom, position: u64, len: u64) -> io::Result<u64> {
    let target = match to {
        SeekFrom::Start(offset) => Some(offset),
        SeekFrom::End(offset) => len.checked_add_signed(offset),
        SeekFrom::Current(offset) => position.checked_add_signed(offset),
    };
    Ok(target.ok_or(io::ErrorKind::InvalidInput)?)
}
