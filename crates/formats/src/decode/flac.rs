//! FLAC.
//!
//! Symphonia's reader refuses a file for faults in metadata that we never use, and believes the sizes in its header. So
//! it is shown only the frames, behind a header that is made to fit them.

use std::io::{self, Cursor, Read};
use std::ops::Range;

use symphonia::core::checksum::Crc16Ansi;
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::FormatReader;
use symphonia::core::io::{MediaSourceStream, Monitor, ReadOnlySource};
use symphonia::default::codecs::FlacDecoder;
use symphonia::default::formats::FlacReader;

use super::input::Input;
use super::joined::Part;
use super::packets::{self, Damage};
use super::signature::is_flac;
use super::{Codec, Format, Progress, cut_short, malformed};
use crate::error::{Error, Result};

/// The signature, and the first block of metadata with its header.
const HEADER_LEN: usize = 42;
const MAX_METADATA_BLOCKS: usize = 1024;
/// Holds the last frame of any usual file.
const TAIL_LEN: u64 = 32 << 10;
/// Holds any frame of two channels.
const MAX_FRAME_LEN: usize = 1 << 20;

pub(super) struct Flac {
    input: Input,
    reader: FlacReader<'static>,
    decoder: FlacDecoder,
    format: Format,
    frames_hint: Option<u64>,
    /// The bytes that the reader has not yet given as packets.
    unread: Range<u64>,
    /// When the next packet should start.
    next_time: Option<i64>,
    /// Where the file that is joined to this one starts.
    follower: Option<u64>,
    damage: Damage,
}

impl Part for Flac {
    fn open(input: &Input, file: Range<u64>) -> Result<Self> {
        let mut header: [u8; HEADER_LEN] =
            input.bytes_at(file.start, HEADER_LEN)?.try_into().map_err(|_| cut_short())?;
        let mut audio = skip_metadata(input, file.start + 4)?..file.end;
        let head = input.bytes_at(audio.start, 4096)?;
        let stray = head.windows(2).position(is_sync).unwrap_or(0);
        audio.start += stray as u64;
        let stated_frames = fit_header(&mut header, &head[stray..]);

        let open = |unread| {
            let frames = UpToNextFile { input: input.clone(), unread };
            let file = ReadOnlySource::new(Cursor::new(header).chain(frames));
            FlacReader::try_new(MediaSourceStream::new(Box::new(file), Default::default()), Default::default())
                .map_err(explain)
        };
        let tail = audio.start.max(audio.end.saturating_sub(TAIL_LEN))..audio.end;
        let is_whole =
            head.get(stray + 4) == Some(&0) && next_file(&input.bytes_in(tail.clone(), usize::MAX)?).is_none();
        let frames_hint = open(tail).ok().and_then(end_time).filter(|&end| is_whole && end == stated_frames);

        let reader = open(audio.clone())?;
        let parameters = reader.tracks().first().and_then(|track| track.codec_params.as_ref()?.audio());
        let parameters = parameters.ok_or_else(|| malformed("the file holds no audio"))?;
        let channels = parameters.channels.as_ref().map_or(0, |channels| channels.count());
        let format = Format::new(parameters.sample_rate.unwrap_or(0), channels)?;
        let decoder = FlacDecoder::try_new(parameters, &Default::default()).map_err(explain)?;
        let (input, damage) = (input.clone(), Damage::default());
        Ok(Self { input, reader, decoder, format, frames_hint, unread: audio, next_time: None, follower: None, damage })
    }

    fn follower(&self) -> Option<u64> {
        self.follower
    }
}

impl Flac {
    /// The reader finds a frame by its end, so it misses a last one that is followed by a tag or by anything else.
    fn last_frame(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        let unread = std::mem::take(&mut self.unread);
        let mut rest = self.input.bytes_in(unread.clone(), MAX_FRAME_LEN)?;
        if let Some(at) = next_file(&rest) {
            self.follower = Some(unread.start + at as u64);
            rest.truncate(at);
        }
        if !is_sync(&rest) {
            return self.damage.end();
        }
        // A whole frame ends with the checksum that brings the running one to 0.
        let mut checksum = Crc16Ansi::new(0);
        let is_whole = rest.iter().any(|&byte| {
            checksum.process_byte(byte);
            checksum.crc() == 0
        });
        if !is_whole || packets::decode(&mut self.decoder, rest, pcm).is_err() {
            self.damage.note(Err(cut_short()));
        }
        Ok(Progress::More)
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
        let Some(packet) = self.reader.next_packet().map_err(explain)? else { return self.last_frame(pcm) };
        let end = packet.pts.saturating_add(packet.dur).get();
        if self.next_time.replace(end).is_some_and(|expected| expected != packet.pts.get()) {
            self.damage.note_hole();
            self.unread = 0..0;
        }
        self.unread.start += packet.data.len() as u64;
        self.damage.note(packets::decode(&mut self.decoder, packet.data.into(), pcm));
        Ok(Progress::More)
    }
}

/// The bytes of one file's frames. The reader would take some of the next file's for this one's.
struct UpToNextFile {
    input: Input,
    unread: Range<u64>,
}

impl Read for UpToNextFile {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        // With enough beyond to see a signature that starts within.
        let bytes = self.input.bytes_in(self.unread.clone(), out.len() + HEADER_LEN).map_err(io::Error::other)?;
        let len = next_file(&bytes).unwrap_or(bytes.len()).min(out.len());
        out[..len].copy_from_slice(&bytes[..len]);
        self.unread.start += len as u64;
        Ok(len)
    }
}

fn next_file(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).find(|&at| bytes[at] == b'f' && is_flac(&bytes[at..]))
}

fn is_sync(bytes: &[u8]) -> bool {
    matches!(bytes, [0xFF, 0xF8 | 0xF9, ..])
}

/// Where the blocks of metadata that start at `position` end.
fn skip_metadata(input: &Input, mut position: u64) -> Result<u64> {
    const IS_LAST: u8 = 0x80;
    for _ in 0..MAX_METADATA_BLOCKS {
        // No block is of type 127, so that is a frame: the last block lacked its mark.
        let [kind @ ..=0xFE, a, b, c] = input.bytes_at(position, 4)?[..] else { break };
        position += 4 + u64::from(u32::from_be_bytes([0, a, b, c]));
        if kind & IS_LAST != 0 {
            break;
        }
    }
    Ok(position)
}

/// Makes `header` the only metadata, with the format and block sizes of `first_frame` and no other size. Returns the
/// length that it stated. The layout is in sections 8.2 and 9.1 of RFC 9639.
fn fit_header(header: &mut [u8; HEADER_LEN], first_frame: &[u8]) -> u64 {
    header[4..8].copy_from_slice(&[0x80, 0, 0, 34]);
    if let Some(sizes) = block_sizes(first_frame) {
        header[8..12].copy_from_slice(sizes.map(u16::to_be_bytes).as_flattened());
    }
    header[12..18].fill(0);
    let stated_format = u32::from_be_bytes([header[18], header[19], header[20], header[21]]);
    header[18..22].copy_from_slice(&with_format_of(first_frame, stated_format).to_be_bytes());
    let stated_frames =
        header[22..26].iter().fold(u64::from(header[21] & 0x0F), |high, &low| high << 8 | u64::from(low));
    header[21] &= 0xF0;
    header[22..26].fill(0);
    stated_frames
}

/// The header's word for rate, channels and bits, with those that `frame` gives in place of the `stated` ones.
fn with_format_of(frame: &[u8], stated: u32) -> u32 {
    const RATES: [u32; 12] =
        [0, 88_200, 176_400, 192_000, 8000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 96_000];
    const BITS: [u32; 8] = [0, 8, 12, 0, 16, 20, 24, 32];
    let &[0xFF, 0xF8 | 0xF9, rate, layout, ..] = frame else { return stated };
    let rate = RATES.get(usize::from(rate & 15)).copied().filter(|&rate| rate > 0);
    let further_channels = Some(if layout >> 4 < 8 { u32::from(layout >> 4) } else { 1 });
    let further_bits = BITS[usize::from(layout >> 1 & 7)].checked_sub(1);
    let mut format = stated;
    for (value, mask) in [(rate, 0xFFFF_F000_u32), (further_channels, 0xE00), (further_bits, 0x1F0)] {
        format = value.map_or(format, |value| format & !mask | value << mask.trailing_zeros());
    }
    format
}

/// The least and the greatest block size of a file that starts with `frame`.
fn block_sizes(frame: &[u8]) -> Option<[u16; 2]> {
    const LEAST: u16 = 16;
    let &[0xFF, sync @ (0xF8 | 0xF9), sizes, _, number, ..] = frame else { return None };
    if sync == 0xF9 {
        return Some([LEAST, u16::MAX]);
    }
    let size = match (sizes >> 4, frame.get(4 + number.leading_ones().max(1) as usize..)?) {
        (1, _) => 192,
        (code @ 2..=5, _) => 144 << code,
        (6, &[low, ..]) => u16::from(low) + 1,
        (7, &[high, low, ..]) => u16::from_be_bytes([high, low]).checked_add(1)?,
        (code @ 8.., _) => 1 << code,
        _ => return None,
    };
    Some([size.max(LEAST); 2])
}

/// When the last packet ends.
fn end_time(mut reader: FlacReader) -> Option<u64> {
    let last = std::iter::from_fn(|| reader.next_packet().ok()?).last()?;
    last.pts.saturating_add(last.dur).get().try_into().ok()
}

fn explain(fault: Fault) -> Error {
    match fault {
        // A real failure to read is caught by `Input`, so this can only be the end of the file.
        Fault::IoError(_) => cut_short(),
        fault => malformed(fault),
    }
}
