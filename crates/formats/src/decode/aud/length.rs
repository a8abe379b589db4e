//! How many frames an AUD file decodes to. Its header often says one too many, and knows nothing of a cut.

use super::{Aud, CHUNK_HEADER_LEN, CHUNK_MARK, Compression, HEADER_LEN};
use crate::decode::input::Input;
use crate::decode::u16_at;
use crate::error::Result;

/// The most that is read to count them.
const MAX_READ: u64 = 64 << 10;

impl Aud {
    /// For a file of which nothing has been read yet.
    pub(super) fn count_frames(&self, input: &Input) -> Result<Option<u64>> {
        let mut body = HEADER_LEN as u64..HEADER_LEN as u64 + self.present;
        let (mut frames, mut room) = (0, u64::MAX);
        match self.compression {
            Compression::None => return Ok(Some(self.present / self.frame_len() as u64)),
            Compression::Delta { .. } if self.present > MAX_READ => return Ok(None),
            Compression::Delta { room: bytes } => room = bytes / self.frame_len() as u64,
            Compression::Ima(_) if self.present <= MAX_READ => {}
            // Encoders make all chunks but the last alike. If these are, one starts where the first's size predicts.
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

    /// The whole length and the frames of the chunk that `bytes` start with, if its header is sound.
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
