//! Westwood's AUD files.

mod delta;
mod length;

use std::io::{BufReader, Read, Seek};

use super::input::Input;
use super::{Codec, Format, Progress, cut_short, ima, malformed, u16_at, u32_at};
use crate::error::Result;
use crate::reader::{Window, unreadable};

const HEADER_LEN: usize = 12;
const CHUNK_HEADER_LEN: usize = 8;
const CHUNK_MARK: [u8; 4] = 0xDEAF_u32.to_le_bytes();
const STEREO: u8 = 0x01;
const SIXTEEN_BITS: u8 = 0x02;
const RAW_PACKET_LEN: u64 = 8192;

/// The length of the whole AUD file that starts with `head`, by its header of 12 bytes. `None` if that is no AUD header.
///
/// A game often has only a pointer to a sample. Nothing but the header is read, so check the result against any bound
/// that you know.
///
/// ```
/// use ts_sound_formats::decode::aud_file_len;
///
/// assert_eq!(aud_file_len(b"\x22\x56\x08\x02\0\0\0\x08\0\0\x02\x63"), Some(12 + 520));
/// assert_eq!(aud_file_len(b"RIFF\x24\0\0\0WAVE"), None);
/// ```
pub fn aud_file_len(head: &[u8]) -> Option<usize> {
    let body_len = Aud::may_be(head).then(|| u32_at(head, 2).cast_signed()).filter(|&len| len > 0)?;
    Some(HEADER_LEN + body_len as usize)
}

pub(super) struct Aud {
    body: BufReader<Window<Input>>,
    /// The unread bytes of the body, according to the header.
    promised: u64,
    /// How many of those bytes the file actually contains.
    present: u64,
    format: Format,
    depth: Depth,
    compression: Compression,
    frames_hint: Option<u64>,
    payload: Vec<u8>,
}

enum Compression {
    None,
    /// `room` is what remains of the header's decoded size. The game limits this codec's output to that size.
    Delta {
        room: u64,
    },
    Ima(ima::State),
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Eight,
    Sixteen,
}

impl Aud {
    /// Returns whether `head` has the first chunk's marker. AUD has no other signature.
    pub fn is_marked(head: &[u8]) -> bool {
        head.get(HEADER_LEN + 4..HEADER_LEN + CHUNK_HEADER_LEN) == Some(&CHUNK_MARK)
    }

    /// Whether `head` has flags and a codec that an AUD could have.
    fn may_be(head: &[u8]) -> bool {
        matches!(head.first_chunk::<HEADER_LEN>(), Some([.., 0..=3, 0 | 1 | 99]))
    }

    /// Returns whether `head` is an AUD header even though the file's length does not match it. Any bytes would play as
    /// uncompressed AUD, as loud noise. So for that codec, the decoded size must equal the stored size or be 0.
    pub fn may_have_other_length(head: &[u8]) -> bool {
        Self::may_be(head) && (head[HEADER_LEN - 1] != 0 || [0, u32_at(head, 2)].contains(&u32_at(head, 6)))
    }

    pub fn open(input: &Input) -> Result<Self> {
        let header: [u8; HEADER_LEN] = input.bytes_at(0, HEADER_LEN)?.try_into().map_err(|_| cut_short())?;
        let [.., flags, codec] = header;
        let size_at = |offset| u64::try_from(u32_at(&header, offset).cast_signed()).ok().filter(|&size| size > 0);
        let promised = size_at(2).ok_or_else(|| malformed("the AUD header says that the file holds no audio"))?;
        let decoded_size = size_at(6);

        if flags & !(STEREO | SIXTEEN_BITS) != 0 {
            return Err(malformed(format_args!("the AUD header has the unknown flags {flags:#04x}")));
        }
        let depth = if flags & SIXTEEN_BITS == 0 { Depth::Eight } else { Depth::Sixteen };
        let compression = match (codec, depth) {
            (0, _) => Compression::None,
            (1, Depth::Eight) => Compression::Delta { room: decoded_size.unwrap_or(4 * promised) },
            (1, Depth::Sixteen) => return Err(malformed("AUD codec 1 has 8 bits, but the header says 16")),
            (99, _) => Compression::Ima(ima::State::default()),
            _ => return Err(malformed(format_args!("AUD codec {codec} cannot be played; only 0, 1 and 99 can"))),
        };
        let rate = match u16_at(&header, 0) {
            // The game plays these without resampling.
            20_001..24_000 => 22_050,
            rate => rate.into(),
        };
        let format = Format::new(rate, if flags & STEREO == 0 { 1 } else { 2 })?;

        let body = Window::new(input.clone(), HEADER_LEN as u64..input.len()).map_err(unreadable)?;
        let present = promised.min(body.len());
        let body = BufReader::new(body);
        let mut aud =
            Self { body, promised, present, format, depth, compression, frames_hint: None, payload: Vec::new() };
        aud.frames_hint = aud.count_frames(input)?;
        aud.body.rewind().map_err(unreadable)?;
        Ok(aud)
    }

    fn frame_len(&self) -> usize {
        self.depth.bytes() * self.format.channels.count()
    }

    /// Reads the next `len` bytes of the body into `self.payload`.
    fn take(&mut self, len: usize) -> Result<()> {
        let past_the_end = || malformed("an AUD chunk runs past the size in the file's header");
        self.promised = self.promised.checked_sub(len as u64).ok_or_else(past_the_end)?;
        self.present = self.present.checked_sub(len as u64).ok_or_else(cut_short)?;
        self.payload.resize(len, 0);
        self.body.read_exact(&mut self.payload).map_err(unreadable)
    }

    fn next_raw(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        let frame_len = self.frame_len();
        if self.promised < frame_len as u64 {
            return Ok(Progress::End);
        }
        let frames = self.present.min(RAW_PACKET_LEN) as usize / frame_len;
        self.take(frames.max(1) * frame_len)?;
        self.depth.widen(&self.payload, pcm);
        Ok(Progress::More)
    }

    fn next_chunk(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        if self.promised == 0 {
            return Ok(Progress::End);
        }
        self.take(CHUNK_HEADER_LEN)?;
        let (len, decoded_len) = (usize::from(u16_at(&self.payload, 0)), usize::from(u16_at(&self.payload, 2)));
        if self.payload[4..] != CHUNK_MARK {
            return Err(malformed("an AUD chunk lacks its mark"));
        }
        if decoded_len == 0 || !decoded_len.is_multiple_of(self.frame_len()) {
            return Err(malformed(format_args!("an AUD chunk gives the impossible decoded size {decoded_len}")));
        }
        self.take(len)?;

        if let Compression::Delta { room } = &mut self.compression {
            let too_long = || malformed("the AUD chunks hold more than the decoded size in the file's header");
            *room = room.checked_sub(decoded_len as u64).ok_or_else(too_long)?;
        }
        let frames = decoded_len / self.frame_len();
        match &mut self.compression {
            Compression::Ima(state) if len != decoded_len => {
                state.decode(&self.payload, self.format.channels, frames, pcm);
                if self.depth == Depth::Eight {
                    pcm.iter_mut().for_each(|sample| *sample &= !0xFF);
                }
            }
            Compression::Delta { .. } if len != decoded_len => {
                let bytes = delta::decode(&self.payload, decoded_len);
                self.depth.widen(&bytes.ok_or_else(|| malformed("an AUD chunk is damaged"))?, pcm);
            }
            _ => self.depth.widen(&self.payload, pcm),
        }
        Ok(Progress::More)
    }
}

impl Codec for Aud {
    fn format(&self) -> Format {
        self.format
    }

    fn frames_hint(&self) -> Option<u64> {
        self.frames_hint
    }

    fn cost_per_value(&self) -> u32 {
        4
    }

    fn next(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        match self.compression {
            Compression::None => self.next_raw(pcm),
            _ => self.next_chunk(pcm),
        }
    }
}

impl Depth {
    fn bytes(self) -> usize {
        match self {
            Self::Eight => 1,
            Self::Sixteen => 2,
        }
    }

    fn widen(self, plain: &[u8], pcm: &mut Vec<i16>) {
        match self {
            Self::Eight => pcm.extend(plain.iter().map(|&byte| (i16::from(byte) - 128) * 256)),
            Self::Sixteen => pcm.extend(plain.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes))),
        }
    }
}
