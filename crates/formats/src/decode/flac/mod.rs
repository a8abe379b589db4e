//! FLAC. Each frame is decoded in the format that its own header states. The file's header only supplies the values
//! that a frame omits.

mod frames;

use std::ops::Range;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_FLAC;
use symphonia::default::codecs::FlacDecoder;

use super::input::Input;
use super::joined::Part;
use super::packets::{self, Damage};
use super::{Codec, Format, Progress, cut_short, malformed};
use crate::error::Result;
use frames::{Encoding, Frame, Frames, Header};

/// Where the first block of metadata has the rate, channels, bits and length, as section 8.2 of RFC 9639 lays them out.
const STREAM_INFO_FORMAT: u64 = 18;
const STREAM_INFO_LEN: usize = 34;
const MAX_METADATA_BLOCKS: usize = 1024;
/// Large enough to contain the last frame of any typical file.
const TAIL_LEN: u64 = 32 << 10;

pub(super) struct Flac {
    frames: Frames,
    first: Option<Frame>,
    stated: Encoding,
    /// The encoding of the last frame that was played.
    encoding: Encoding,
    format: Format,
    frames_hint: Option<u64>,
    /// Whether the last frame was incomplete. If another frame follows, that is a gap. If not, the file is truncated.
    is_cut_short: bool,
    damage: Damage,
}

impl Part for Flac {
    fn open(input: &Input, file: Range<u64>) -> Result<Self> {
        let word = input.bytes_at(file.start + STREAM_INFO_FORMAT, 8)?.try_into().map_err(|_| cut_short())?;
        let (stated, stated_frames) = unpack(u64::from_be_bytes(word));
        let audio = skip_metadata(input, file.start + 4)?..file.end;
        let mut frames = Frames::new(input, audio.clone());
        let first = whole_frame(&mut frames)?.ok_or_else(cut_short)?;
        let (header, encoding) = (first.header, first.header.encoding);
        Ok(Self {
            frames,
            first: Some(Frame { follows: true, ..first }),
            stated,
            encoding,
            format: format_of(encoding.filled_from(stated))?,
            frames_hint: numbered_frames(input, audio, header)?.filter(|&frames| frames == stated_frames),
            is_cut_short: false,
            damage: Damage::default(),
        })
    }

    fn follower(&self) -> Option<u64> {
        self.frames.follower
    }
}

impl Flac {
    /// FLAC frames are independent, so each frame gets a new decoder for its own format.
    fn decode(&mut self, header: Header, bytes: Vec<u8>, pcm: &mut Vec<i16>) -> Result<()> {
        let encoding = header.encoding.filled_from(self.stated);
        let format = format_of(encoding)?;
        let mut info = [0; STREAM_INFO_LEN];
        info[..4].copy_from_slice([header.duration.max(16).to_be_bytes(); 2].as_flattened());
        info[10..18].copy_from_slice(&pack(encoding).to_be_bytes());
        let mut parameters = AudioCodecParameters::new();
        parameters.for_codec(CODEC_ID_FLAC).with_extra_data(info.into());
        packets::decode(&mut FlacDecoder::try_new(&parameters, &Default::default()).map_err(malformed)?, bytes, pcm)?;
        (self.encoding, self.format) = (header.encoding, format);
        Ok(())
    }
}

impl Codec for Flac {
    fn format(&self) -> Format {
        self.format
    }

    fn frames_hint(&self) -> Option<u64> {
        self.frames_hint
    }

    fn next(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        let frame = if self.first.is_some() { self.first.take() } else { self.frames.next()? };
        let Some(Frame { header, bytes, follows }) = frame else {
            self.damage.note(if self.is_cut_short { Err(cut_short()) } else { Ok(()) });
            return self.damage.end();
        };
        // A picture in a tag can hold what looks like a frame.
        let bytes = bytes.filter(|_| follows || header.encoding == self.encoding);
        if bytes.is_none_or(|bytes| self.decode(header, bytes, pcm).is_err()) {
            self.is_cut_short |= follows;
        } else if std::mem::take(&mut self.is_cut_short) || !follows {
            self.damage.note_hole();
        }
        Ok(Progress::More)
    }
}

/// Unpacks the encoding and the length from their 64-bit field in the file's header.
fn unpack(word: u64) -> (Encoding, u64) {
    let [rate, channels, bits] = [word >> 44, (word >> 41 & 7) + 1, (word >> 36 & 31) + 1];
    (Encoding { rate: rate as u32, channels: channels as u8, bits: bits as u8 }, word & ((1 << 36) - 1))
}

fn pack(Encoding { rate, channels, bits }: Encoding) -> u64 {
    u64::from(rate) << 44 | u64::from(channels - 1) << 41 | u64::from(bits - 1) << 36
}

fn format_of(Encoding { rate, channels, bits }: Encoding) -> Result<Format> {
    // The side channel (left minus right) would need 33 bits, which symphonia does not support.
    if (channels, bits) == (2, 32) {
        return Err(malformed("it is a stereo FLAC file of 32 bits; save it with 16 or 24"));
    }
    Format::new(rate, channels.into())
}

fn whole_frame(frames: &mut Frames) -> Result<Option<Frame>> {
    loop {
        match frames.next()? {
            Some(Frame { bytes: None, .. }) => {}
            whole_or_none => return Ok(whole_or_none),
        }
    }
}

/// Computes the length from the frame numbers, if they rise from 0 at every point sampled. In concatenated files they
/// do not.
fn numbered_frames(input: &Input, audio: Range<u64>, first: Header) -> Result<Option<u64>> {
    let tail = audio.start.max(audio.end.saturating_sub(TAIL_LEN));
    let mut ends = vec![first.end(first)];
    for quarters in (1..4).filter(|_| tail > audio.start) {
        let start = audio.start + (tail - audio.start) / 4 * quarters;
        let frame = whole_frame(&mut Frames::new(input, start..start + TAIL_LEN))?;
        ends.extend(frame.map(|frame| frame.header.end(first)));
    }
    let mut frames = Frames::new(input, tail..audio.end);
    while let Some(frame) = whole_frame(&mut frames)? {
        ends.push(frame.header.end(first));
    }
    let counts_up = ends[0] == first.duration.into() && ends.is_sorted() && frames.follower.is_none();
    Ok(ends.pop().filter(|_| counts_up))
}

/// Where the blocks of metadata that start at `position` end.
fn skip_metadata(input: &Input, mut position: u64) -> Result<u64> {
    const IS_LAST: u8 = 0x80;
    for _ in 0..MAX_METADATA_BLOCKS {
        // There is no block type 127, so 0xFF starts a frame: the last block was not flagged as last.
        let [kind @ ..=0xFE, a, b, c] = input.bytes_at(position, 4)?[..] else { break };
        position += 4 + u64::from(u32::from_be_bytes([0, a, b, c]));
        if kind & IS_LAST != 0 {
            break;
        }
    }
    Ok(position)
}
