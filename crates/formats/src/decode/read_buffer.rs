use std::ops::Range;

use super::input::Input;
use crate::error::Result;

/// A part of a file, read ahead so that frames can be looked for in it.
pub(super) struct ReadBuffer {
    input: Input,
    /// What is not yet in the buffer.
    unread: Range<u64>,
    buffer: Vec<u8>,
    /// How many bytes of the buffer have been consumed.
    used: usize,
}

impl ReadBuffer {
    pub fn new(input: &Input, unread: Range<u64>) -> Self {
        Self { input: input.clone(), unread, buffer: Vec::new(), used: 0 }
    }

    /// The bytes that have been read but not consumed.
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.used..]
    }

    /// The range of the file that has not been consumed yet.
    pub fn rest(&self) -> Range<u64> {
        self.unread.start - self.bytes().len() as u64..self.unread.end
    }

    pub fn has_read_all(&self) -> bool {
        self.unread.is_empty()
    }

    /// Reads up to `most` bytes more.
    pub fn fill(&mut self, most: usize) -> Result<()> {
        let more = self.input.bytes_in(self.unread.clone(), most)?;
        self.unread.start += more.len() as u64;
        if more.len() < most {
            self.unread.end = self.unread.start;
        }
        self.buffer.drain(..std::mem::take(&mut self.used));
        self.buffer.extend(more);
        Ok(())
    }

    /// Consumes `len` bytes and returns them.
    pub fn take(&mut self, len: usize) -> &[u8] {
        self.used += len;
        &self.buffer[self.used - len..self.used]
    }

    /// Ends the part after the next `len` buffered bytes.
    #[cfg(feature = "flac")]
    pub fn truncate(&mut self, len: usize) {
        let end = self.rest().start + len as u64;
        self.buffer.truncate(self.used + len);
        self.unread = end..end;
    }

    /// Goes on with another part of the file.
    #[cfg(feature = "mp3")]
    pub fn move_to(&mut self, part: Range<u64>) {
        *self = Self::new(&self.input, part);
    }
}
