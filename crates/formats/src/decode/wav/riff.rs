//! Finding a WAV file's chunks.
//!
//! Symphonia's own reader refuses sizes that were never filled in, and drops a last ADPCM block that is not full.

use std::ops::Range;

use crate::decode::input::Input;
use crate::decode::malformed;
use crate::error::Result;

/// The id of an empty chunk that this crate adds to a sample from a bag. It selects the games' ADPCM rounding.
pub(crate) const WESTWOOD_ROUNDING: [u8; 4] = *b"GABA";

/// The length of `WAVEFORMATEXTENSIBLE`, which has all that is needed.
const MAX_FORMAT_LEN: usize = 40;
/// The encoding code that announces `WAVEFORMATEXTENSIBLE`.
const EXTENSIBLE: u64 = 0xFFFE;
const MAX_CHUNKS: usize = 1024;
/// A program that cannot go back to fill in a size leaves 0, or a number near 2 or 4 GiB.
const HUGE: u64 = 0x7FFF_0000;

/// The sorts of WAV file.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::decode) enum Container {
    /// Standard RIFF, and RF64, which repeats its sizes in 64 bits.
    Riff,
    /// Big-endian RIFF.
    Rifx,
    /// Sony's, with ids of 16 bytes and sizes of 8.
    Wave64,
}

impl Container {
    pub fn of(head: &[u8]) -> Option<Self> {
        match (head.get(..4)?, head.get(8..12)?, head.get(24..28)) {
            (b"RIFF" | b"RF64" | b"BW64", b"WAVE", _) => Some(Self::Riff),
            (b"RIFX", b"WAVE", _) => Some(Self::Rifx),
            (b"riff", _, Some(b"wave")) => Some(Self::Wave64),
            _ => None,
        }
    }

    /// Reads `bytes` as an integer in this container's byte order.
    pub fn number(self, bytes: &[u8]) -> u64 {
        let append = |high: u64, &low: &u8| high << 8 | u64::from(low);
        if self == Self::Rifx { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) }
    }

    fn chunk_at(self, input: &Input, position: u64) -> Result<Option<([u8; 4], Range<u64>)>> {
        let (size, counted) = if self == Self::Wave64 { (16..24, 24) } else { (4..8, 0) };
        let header = input.bytes_at(position, size.end)?;
        let (Some(&id), Some(size)) = (header.first_chunk(), header.get(size)) else { return Ok(None) };
        let start = position + header.len() as u64;
        Ok(Some((id, start..start + self.number(size).saturating_sub(counted).min(1 << 62))))
    }

    /// A chunk of odd size should be followed by a zero. Some programs write another byte, and some none.
    fn padding_after(self, input: &Input, body: &Range<u64>) -> Result<u64> {
        let len = body.end - body.start;
        if self == Self::Wave64 {
            return Ok(len.next_multiple_of(8) - len);
        }
        let next = if len % 2 == 1 { input.bytes_at(body.end, 5)? } else { Vec::new() };
        Ok(matches!(next.split_first(), Some((..b'0' | 0x7F.., _) | (_, b"fmt " | b"fact" | b"data" | b"LIST"))).into())
    }

    fn is_unfilled(self, input: &Input, data: &Range<u64>) -> Result<bool> {
        if !data.is_empty() {
            return Ok(data.end - data.start >= HUGE && data.end > input.len());
        }
        let is_text = |id: [u8; 4]| id.iter().all(|byte| matches!(byte, b' '..=b'~'));
        let next = self.chunk_at(input, data.end)?;
        Ok(!next.is_some_and(|(id, body)| is_text(id) && body.end <= input.len()))
    }
}

pub(in crate::decode) struct Chunks {
    pub container: Container,
    pub format: Vec<u8>,
    /// The frame count in the `fact` chunk.
    pub frames: Option<u64>,
    /// Where the audio is. It ends past the end of a file that is cut short.
    pub data: Range<u64>,
    pub has_westwood_rounding: bool,
}

impl Chunks {
    /// Finds the chunks. The total size in the file's header is ignored: it is often wrong, and never needed.
    pub fn find(input: &Input, start: u64, container: Container) -> Result<Self> {
        let (mut format, mut frames, mut data, mut long_data_len) = (None, None, None, 0);
        let mut has_westwood_rounding = false;
        let mut position = start + if container == Container::Wave64 { 40 } else { 12 };
        for _ in 0..MAX_CHUNKS {
            let Some((id, mut body)) = container.chunk_at(input, position)? else { break };
            if id == *b"data" && body.end - body.start == u32::MAX.into() && long_data_len > 0 {
                body.end = body.start + long_data_len;
            }
            position = body.end + container.padding_after(input, &body)?;
            match &id {
                b"fmt " => format = Some(input.bytes_in(body, MAX_FORMAT_LEN)?),
                b"fact" => frames = Some(container.number(&input.bytes_in(body, 4)?)),
                b"ds64" => long_data_len = container.number(&input.bytes_at(body.start + 8, 7)?),
                b"data" if container.is_unfilled(input, &body)? => data = Some(body.start..input.len()),
                b"data" => data = Some(body),
                &WESTWOOD_ROUNDING => has_westwood_rounding = true,
                _ => {}
            }
            if format.is_some() && data.is_some() {
                break;
            }
        }
        let lacks = |id| malformed(format_args!("the WAV file is cut short or damaged: it has no `{id}` chunk"));
        let (format, data) = (format.ok_or_else(|| lacks("fmt"))?, data.ok_or_else(|| lacks("data"))?);
        if format.len() < 16 {
            return Err(malformed("the WAV file's `fmt` chunk is too short"));
        }
        Ok(Self { container, format, frames, data, has_westwood_rounding })
    }

    /// The number at `bytes` of the `fmt` chunk.
    pub fn field(&self, bytes: Range<usize>) -> u64 {
        self.container.number(&self.format[bytes])
    }

    /// The format tag, which identifies the encoding.
    pub fn tag(&self) -> u16 {
        match self.field(0..2) {
            // In big-endian files, programs disagree on which half of the word holds the tag.
            EXTENSIBLE if self.format.len() >= 28 => (self.field(24..26) | self.field(26..28)) as u16,
            tag => tag as u16,
        }
    }

    /// How many bits of a PCM sample are used. The extensible format states this apart from the bits that are stored.
    pub fn valid_bits(&self) -> u64 {
        let stored = self.field(14..16);
        let is_extensible = self.field(0..2) == EXTENSIBLE && self.format.len() >= 20;
        if is_extensible && (1..stored).contains(&self.field(18..20)) { self.field(18..20) } else { stored }
    }

    /// Whether its encoding is MPEG audio, or Vorbis as whole Ogg pages.
    pub fn may_wrap(&self) -> bool {
        matches!(self.tag(), 0x50 | 0x55 | 0x674F | 0x676F)
    }
}
