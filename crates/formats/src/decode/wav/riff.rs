//! Finding a WAV file's chunks.
//!
//! Symphonia's own reader refuses sizes that were never filled in, and drops a last ADPCM block that is not full.

use std::ops::Range;

use crate::decode::input::Input;
use crate::decode::{malformed, u32_at};
use crate::error::Result;

/// The id of an empty chunk of our own, which marks a sample from a bag: its ADPCM is rounded as the games round it.
pub(crate) const WESTWOOD_ROUNDING: [u8; 4] = *b"GABA";

const FILE_HEADER_LEN: u64 = 12;
const CHUNK_HEADER_LEN: u64 = 8;
/// The length of `WAVEFORMATEXTENSIBLE`, which has all that is needed.
const MAX_FORMAT_LEN: u64 = 40;
const MAX_CHUNKS: usize = 1024;
/// A program that cannot go back to fill in a size leaves 0, or a number near 2 or 4 GiB.
const HUGE: u64 = 0x7FFF_0000;

pub(super) struct Chunks {
    pub format: Vec<u8>,
    /// The frame count in the `fact` chunk.
    pub frames: Option<u64>,
    /// Where the audio is. It ends past the end of a file that is cut short.
    pub data: Range<u64>,
    pub has_westwood_rounding: bool,
}

impl Chunks {
    /// The size of the whole file in its header is ignored: it is often wrong, and never needed.
    pub fn find(input: &Input, start: u64) -> Result<Self> {
        let (mut format, mut frames, mut data) = (None, None, None);
        let mut has_westwood_rounding = false;
        let mut position = start + FILE_HEADER_LEN;
        for _ in 0..MAX_CHUNKS {
            let Some((id, body)) = chunk_at(input, position)? else { break };
            let len = body.end - body.start;
            position = body.end + if len % 2 == 1 && has_pad_byte(input, body.end)? { 1 } else { 0 };
            match &id {
                b"fmt " => format = Some(input.bytes_at(body.start, len.min(MAX_FORMAT_LEN) as usize)?),
                b"fact" => frames = input.bytes_at(body.start, 4)?.try_into().ok().map(u32::from_le_bytes),
                b"data" if is_unfilled(input, &body)? => data = Some(body.start..input.len()),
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
        Ok(Self { format, frames: frames.map(u64::from), data, has_westwood_rounding })
    }
}

fn chunk_at(input: &Input, position: u64) -> Result<Option<([u8; 4], Range<u64>)>> {
    let header = input.bytes_at(position, CHUNK_HEADER_LEN as usize)?;
    let [a, b, c, d, _, _, _, _] = header[..] else { return Ok(None) };
    let start = position + CHUNK_HEADER_LEN;
    Ok(Some(([a, b, c, d], start..start + u64::from(u32_at(&header, 4)))))
}

/// A chunk of odd size should be followed by a zero. Some programs write another byte, and some none.
fn has_pad_byte(input: &Input, position: u64) -> Result<bool> {
    let next = input.bytes_at(position, 5)?;
    Ok(matches!(next.split_first(), Some((0, _) | (_, b"fmt " | b"fact" | b"data" | b"LIST"))))
}

fn is_unfilled(input: &Input, data: &Range<u64>) -> Result<bool> {
    if !data.is_empty() {
        return Ok(data.end - data.start >= HUGE && data.end > input.len());
    }
    let is_text = |id: [u8; 4]| id.iter().all(|byte| matches!(byte, b' '..=b'~'));
    let chunk_follows = chunk_at(input, data.end)?.is_some_and(|(id, body)| is_text(id) && body.end <= input.len());
    Ok(!chunk_follows)
}
