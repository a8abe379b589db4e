//! Finding the frames of an MP3 file among its tags and stray bytes.
//!
//! Symphonia's own reader stops at the length in the first frame, and takes any bytes that look like a header for one.

use std::ops::Range;

use crate::decode::input::Input;
use crate::decode::read_buffer::ReadBuffer;
use crate::decode::{Channels, Format, id3};
use crate::error::Result;

const HEADER_LEN: usize = 4;
const MAX_FRAME_LEN: usize = 1441;
/// After stray bytes, so many frames in a row show that the first is no accident.
const RUN: usize = 3;
const LOOK_AHEAD: usize = RUN * MAX_FRAME_LEN + HEADER_LEN;
/// How much later than it was encoded a sample leaves the decoder.
const DECODER_DELAY: u64 = 529;

/// The header of a frame of layer III.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub format: Format,
    /// The frames of PCM that it decodes to.
    pub duration: u64,
    len: usize,
}

impl Header {
    fn parse(bytes: &[u8]) -> Option<Self> {
        const MPEG_1_KBITS: [u32; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
        const MPEG_2_KBITS: [u32; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
        let &[0xFF, kind, rates, mode, ..] = bytes else { return None };
        let (kbits, duration, halvings) = match kind & 0xFE {
            0xFA => (MPEG_1_KBITS, 1152, 0),
            0xF2 => (MPEG_2_KBITS, 576, 1),
            0xE2 => (MPEG_2_KBITS, 576, 2),
            _ => return None,
        };
        let kbits = kbits.get(usize::from(rates >> 4).checked_sub(1)?)?;
        let rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? >> halvings;
        let channels = if mode >> 6 == 3 { Channels::Mono } else { Channels::Stereo };
        let len = (duration * kbits * 125 / rate) as usize + usize::from(rates >> 1 & 1);
        Some(Self { format: Format { rate, channels }, duration: duration.into(), len })
    }
}

/// What encoders say of a file in a first frame that holds no audio.
#[derive(Clone, Copy, Default)]
pub(super) struct Info {
    /// In frames of PCM, with the delay and the padding. 0 if it is not stated.
    pub duration: u64,
    /// From the start of this frame.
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
    /// Whether it starts where another ended.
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

/// Whether `bytes` start with a run of frames, or with a shorter one that ends the file. Where a frame `is_expected`, the
/// file may end with a tag or within a frame.
fn starts_a_run(mut bytes: &[u8], is_expected: bool) -> bool {
    for count in 0..RUN {
        match Header::parse(bytes).map(|header| bytes.get(header.len..)) {
            Some(Some(rest)) => bytes = rest,
            Some(None) => return is_expected,
            None if is_expected => return bytes.is_empty() || bytes.starts_with(b"TAG") || count > 1,
            None => return bytes.is_empty() && count > 1,
        }
    }
    true
}
