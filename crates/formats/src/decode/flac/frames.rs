//! Finding the frames of a FLAC file among its tags and stray bytes. Their layout is in section 9 of RFC 9639.
//!
//! Symphonia's own reader refuses a file for faults in metadata that we never use, drops frames whose numbers do not rise,
//! and misses a last frame that a tag follows.

use std::ops::Range;

use symphonia::core::checksum::{Crc8Ccitt, Crc16Ansi};
use symphonia::core::io::Monitor;

use crate::decode::input::Input;
use crate::decode::read_buffer::ReadBuffer;
use crate::decode::signature::is_flac;
use crate::error::Result;

const MAX_HEADER_LEN: usize = 16;
/// Large enough for any stereo frame.
const MAX_FRAME_LEN: usize = 1 << 20;
/// Audio data can look like a frame header, and a steady tone can do so in every period. It is very unlikely to
/// resemble its own frame's header more often than this.
const MAX_LIKE_HEADERS: usize = 2;
/// How many bytes may be searched without a match for each byte consumed. This keeps the time linear in the file's
/// length.
const LOOKAHEAD_PER_BYTE: usize = 8;
const READ_LEN: usize = 16 << 10;

/// How samples are stored. In a frame header, a rate or bit depth of 0 means "use the file's value".
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Encoding {
    pub rate: u32,
    pub channels: u8,
    pub bits: u8,
}

impl Encoding {
    pub fn filled_from(self, file: Self) -> Self {
        let rate = if self.rate == 0 { file.rate } else { self.rate };
        Self { rate, bits: if self.bits == 0 { file.bits } else { self.bits }, ..self }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub encoding: Encoding,
    /// The frames of PCM that it decodes to.
    pub duration: u16,
    /// The index of the first PCM frame if the block size varies, and otherwise the index of the block.
    number: u64,
    block_size_varies: bool,
}

impl Header {
    fn parse(bytes: &[u8]) -> Option<Self> {
        const RATES: [u32; 12] =
            [0, 88_200, 176_400, 192_000, 8000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 96_000];
        let &[0xFF, sync @ (0xF8 | 0xF9), sizes, layout, first, ref rest @ ..] = bytes else { return None };
        // The number uses UTF-8's variable-length encoding.
        let (more, mut rest) = rest.split_at_checked(first.leading_ones().saturating_sub(1) as usize)?;
        let number = more
            .iter()
            .fold(u64::from(first) & 0x7F >> first.leading_ones(), |number, byte| number << 6 | u64::from(byte & 0x3F));
        let mut read = |len| Some(rest.split_off(..len)?.iter().fold(0, |high, &low| high << 8 | u32::from(low)));
        let duration = match sizes >> 4 {
            0 => return None,
            1 => 192,
            code @ 2..=5 => 144 << code,
            code @ (6 | 7) => read(usize::from(code) - 5)? + 1,
            code => 1 << code,
        };
        let rate = match sizes & 15 {
            12 => read(1)? * 1000,
            13 => read(2)?,
            14 => read(2)? * 10,
            code => *RATES.get(usize::from(code))?,
        };
        let channels = *[1, 2, 3, 4, 5, 6, 7, 8, 2, 2, 2].get(usize::from(layout >> 4))?;
        let bits =
            [Some(0), Some(8), Some(12), None, Some(16), Some(20), Some(24), Some(32)][usize::from(layout >> 1 & 7)]?;
        let (encoding, duration) = (Encoding { rate, channels, bits }, duration.try_into().ok()?);
        let mut checksum = Crc8Ccitt::new(0);
        checksum.process_buf_bytes(bytes.get(..=bytes.len() - rest.len())?);
        (checksum.crc() == 0).then_some(Self { encoding, duration, number, block_size_varies: sync == 0xF9 })
    }

    fn is_like(self, other: Self) -> bool {
        (self.encoding, self.duration) == (other.encoding, other.duration)
    }

    /// The PCM position at which this frame ends, according to its header. `first` is the file's first header.
    pub fn end(self, first: Self) -> u64 {
        self.number * if self.block_size_varies { 1 } else { u64::from(first.duration) } + u64::from(self.duration)
    }
}

pub(super) struct Frame {
    pub header: Header,
    /// The frame's bytes, possibly followed by stray bytes. `None` if the frame is damaged or truncated.
    pub bytes: Option<Vec<u8>>,
    /// Whether this frame starts exactly where a complete frame ended.
    pub follows: bool,
}

pub(super) struct Frames {
    buffer: ReadBuffer,
    in_step: bool,
    /// How many bytes may be searched for a frame's end.
    lookahead: usize,
    /// Where the next concatenated file starts, once it has been found.
    pub follower: Option<u64>,
}

impl Frames {
    pub fn new(input: &Input, unread: Range<u64>) -> Self {
        Self { buffer: ReadBuffer::new(input, unread), in_step: false, lookahead: MAX_FRAME_LEN, follower: None }
    }

    pub fn next(&mut self) -> Result<Option<Frame>> {
        let header = loop {
            let stray = self.next_header(0)?;
            self.buffer.take(stray);
            match Header::parse(self.buffer.bytes()) {
                Some(header) => break header,
                None if self.buffer.bytes().is_empty() => return Ok(None),
                None => {}
            }
        };
        let follows = std::mem::take(&mut self.in_step);
        if let Some(len) = self.whole_len(header)? {
            self.in_step = true;
            return Ok(Some(Frame { header, bytes: Some(self.take(len)), follows }));
        }
        let len = self.next_header(1)?;
        Ok(Some(Frame { header, bytes: up_to_checksum(self.take(len)), follows }))
    }

    /// Finds a frame's length, which FLAC does not store. A frame ends just before a header, at a point where the
    /// running checksum is 0.
    fn whole_len(&mut self, header: Header) -> Result<Option<usize>> {
        let (mut checksum, mut len, mut like_headers) = (Crc16Ansi::new(0), 0, 0);
        while len <= self.lookahead && like_headers <= MAX_LIKE_HEADERS {
            let end = self.next_header(len + 1)?;
            let bytes = self.buffer.bytes();
            checksum.process_buf_bytes(&bytes[len..end]);
            len = end;
            if checksum.crc() == 0 {
                return Ok(Some(len));
            }
            let Some(next) = Header::parse(&bytes[len..]).filter(|_| len < MAX_FRAME_LEN) else { break };
            like_headers += usize::from(next.is_like(header));
        }
        self.lookahead = self.lookahead.saturating_sub(len);
        Ok(None)
    }

    fn take(&mut self, len: usize) -> Vec<u8> {
        self.lookahead = (self.lookahead + LOOKAHEAD_PER_BYTE * len).min(MAX_FRAME_LEN);
        self.buffer.take(len).to_vec()
    }

    /// Returns the offset of the first header at or after `least`. The end of the file and the maximum frame length
    /// also count as headers.
    fn next_header(&mut self, mut least: usize) -> Result<usize> {
        loop {
            let bytes = self.buffer.bytes();
            let end = bytes.len().saturating_sub(if self.buffer.has_read_all() { 0 } else { MAX_HEADER_LEN });
            let end = end.min(MAX_FRAME_LEN);
            let found = (least..end).find(|&at| bytes[at] == 0xFF && Header::parse(&bytes[at..]).is_some());
            if found.is_some() || end == MAX_FRAME_LEN || self.buffer.has_read_all() {
                return Ok(found.unwrap_or(end));
            }
            least = least.max(end);
            self.fill()?;
        }
    }

    fn fill(&mut self) -> Result<()> {
        // A signature may have begun at the end of what was read before.
        let searched = self.buffer.bytes().len().saturating_sub(MAX_HEADER_LEN);
        self.buffer.fill(READ_LEN)?;
        let bytes = self.buffer.bytes();
        if let Some(at) = (searched..bytes.len()).find(|&at| bytes[at] == b'f' && is_flac(&bytes[at..])) {
            self.buffer.truncate(at);
            self.follower = Some(self.buffer.rest().end);
        }
        Ok(())
    }
}

/// Truncates `bytes` at the last point where the checksum allows a frame to end. If the match is accidental, the result
/// will fail to decode.
fn up_to_checksum(mut bytes: Vec<u8>) -> Option<Vec<u8>> {
    let mut checksum = Crc16Ansi::new(0);
    let ends = (0..bytes.len()).filter(|&at| {
        checksum.process_byte(bytes[at]);
        checksum.crc() == 0
    });
    let len = ends.last()? + 1;
    bytes.truncate(len);
    Some(bytes)
}
