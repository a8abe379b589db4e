//! Counts the frames that an AUD file decodes to. The header often states one too many, and is wrong if the file is
//! truncated.

use super::{Aud, CHUNK_HEADER_LEN, CHUNK_MARK, Compression, HEADER_LEN};
use crate::decode::input::Input;
use crate::decode::u16_at;
use crate::error::Result;

/// The maximum number of bytes to read when counting frames.
const MAX_READ: u64 = 64 << 10;

impl Aud {
    /// Counts the frames. Call this before any of the body has been read.
    pub(super) fn count_frames(&self, input: &Input) -> Result<Option<u64>> {
        let mut body = HEADER_LEN as u64..HEADER_LEN as u64 + self.present;
        let (mut frames, mut room) = (0, u64::MAX);
        match self.compression {
            Compression::None => return Ok(Some(self.present / self.frame_len() as u64)),
            Compression::Delta { .. } if self.present > MAX_READ => return Ok(None),
            Compression::Delta { room: bytes } => room = bytes / self.frame_len() as u64,
            Compression::Ima(_) if self.present <= MAX_READ => {}
            // Encoders make all chunks but the last the same size. If so, the first chunk's size predicts where a later
            // chunk starts.
            Compression::Ima(_) => {
                let Some((len, each)) = self.chunk(&input.bytes_in(body.clone(), CHUNK_HEADER_LEN)?) else {
                    return Ok(None);
                };
                let skipped = (self.present / len as u64).saturating_sub(1);
                (body.start, frames) = (body.start + skipped * len as u64, skipped * each);
                if self.chunk(&input.bytes_in(body.clone(), CHUNK_HEADER_LEN)?) != Some((len, each)) {
                    return Ok(None);
                }
            }
        }
        let bytes = input.bytes_in(body, usize::MAX)?;
        let mut rest = &bytes[..];
        while let Some((len, more)) = self.chunk(rest).filter(|&(len, more)| len <= rest.len() && frames + more <= room)
        {
            (rest, frames) = (&rest[len..], frames + more);
        }
        Ok(Some(frames))
    }

    /// Returns the total length and the frame count of the chunk at the start of `bytes`, or `None` if its header is
    /// invalid.
    fn chunk(&self, bytes: &[u8]) -> Option<(usize, u64)> {
        let header = bytes.first_chunk::<CHUNK_HEADER_LEN>().filter(|header| header.ends_with(&CHUNK_MARK))?;
        let (len, decoded_len) = (usize::from(u16_at(header, 0)), usize::from(u16_at(header, 2)));
        let frames = match self.compression {
            _ if decoded_len == 0 || !decoded_len.is_multiple_of(self.frame_len()) => return None,
            Compression::Ima(_) if len != decoded_len => {
                (decoded_len / self.frame_len()).min(len / self.format.channels.count() * 2)
            }
            _ => decoded_len / self.frame_len(),
        };
        Some((CHUNK_HEADER_LEN + len, frames as u64))
    }
}
