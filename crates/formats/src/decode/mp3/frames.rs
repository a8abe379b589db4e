//! Finding the frames of an MP3 file among its tags and stray bytes.
//!
//! Symphonia's own reader stops at the length in the first frame, and takes any bytes that look like a header for one.

use std::ops::Range;

use crate::decode::input::Input;
use crate::decode::mp3_header::{HEADER_LEN, Header, LOOK_AHEAD, starts_a_run};
use crate::decode::read_buffer::ReadBuffer;
use crate::decode::{Channels, id3};
use crate::error::Result;

/// The decoder's delay, in PCM frames.
const DECODER_DELAY: u64 = 529;

/// The file information that encoders store in a first frame that has no audio.
#[derive(Clone, Copy, Default)]
pub(super) struct Info {
    /// In frames of PCM, with the delay and the padding. 0 if it is not stated.
    pub duration: u64,
    /// The file's size, counted from the start of this frame.
    pub bytes: Option<u64>,
    pub delay: u64,
    pub padding: u64,
}

impl Info {
    pub fn parse(header: Header, frame: &[u8]) -> Option<Self> {
        let side_info_len = match (header.duration, header.format.channels) {
            (1152, Channels::Stereo) => 32,
            (576, Channels::Mono) => 9,
            _ => 17,
        };
        let word = |bytes: &[u8]| Some(u64::from(u32::from_be_bytes(*bytes.first_chunk()?)));
        if let Some(fields) = frame.get(36..).and_then(|rest| rest.strip_prefix(b"VBRI")) {
            let (bytes, count) = (word(fields.get(6..)?), word(fields.get(10..)?)?);
            return Some(Self { duration: count * header.duration, bytes, ..Self::default() });
        }
        let mut rest = frame.get(HEADER_LEN + side_info_len..)?;
        let start = rest.split_off(..8).filter(|start| start.starts_with(b"Xing") || start.starts_with(b"Info"))?;
        let flags = start[7];
        let [count, bytes, _seek_table, _quality] =
            [(1, 4), (2, 4), (4, 100), (8, 4)].map(|(flag, len)| (flags & flag != 0).then(|| rest.split_off(..len))?);
        let duration = count.and_then(word).unwrap_or(0) * header.duration;
        let info = Self { duration, bytes: bytes.and_then(word), ..Self::default() };
        // LAME's extension, which ffmpeg writes too, has the delay and the padding in twelve bits each.
        let is_lame = [b"LAME", b"Lavf", b"Lavc"].iter().any(|encoder| rest.starts_with(*encoder));
        let Some(trim) = rest.get(20..).and_then(word).filter(|_| is_lame) else { return Some(info) };
        let (delay, padding) = (trim >> 12 & 0xFFF, trim & 0xFFF);
        Some(Self { delay: delay + DECODER_DELAY, padding: padding.saturating_sub(DECODER_DELAY), ..info })
    }
}

pub(super) struct Frame {
    pub header: Header,
    pub bytes: Vec<u8>,
    /// Where in the file it starts.
    pub offset: u64,
    /// Whether this frame starts exactly where another frame ended.
    pub follows: bool,
}

pub(super) struct Frames {
    buffer: ReadBuffer,
    in_step: bool,
    /// Whether the file ends within a frame.
    pub is_cut_short: bool,
}

impl Frames {
    pub fn new(input: &Input, unread: Range<u64>) -> Self {
        Self { buffer: ReadBuffer::new(input, unread), in_step: false, is_cut_short: false }
    }

    /// The next frame, if there is one within `reach` stray bytes.
    pub fn next(&mut self, reach: u64) -> Result<Option<Frame>> {
        for stray in 0..=reach {
            if self.buffer.bytes().len() < LOOK_AHEAD && !self.buffer.has_read_all() {
                self.buffer.fill(2 * LOOK_AHEAD)?;
            }
            let (bytes, follows) = (self.buffer.bytes(), std::mem::take(&mut self.in_step));
            let Range { start: offset, end } = self.buffer.rest();
            match (Header::parse(bytes), id3::tag_len(bytes)) {
                _ if bytes.is_empty() => break,
                (Some(header), _) if bytes.len() < header.len => self.is_cut_short |= follows,
                (Some(header), _) if follows || starts_a_run(bytes, stray == 0) => {
                    let bytes = self.buffer.take(header.len).to_vec();
                    self.in_step = true;
                    return Ok(Some(Frame { header, bytes, offset, follows }));
                }
                (_, Some(len)) if offset + len <= end => {
                    self.buffer.move_to(offset + len..end);
                    self.is_cut_short = false;
                    continue;
                }
                _ => {}
            }
            self.buffer.take(1);
        }
        Ok(None)
    }
}
