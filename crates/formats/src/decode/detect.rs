//! Detects a file's format from its first bytes.

use std::ops::Range;

use super::aud::{Aud, aud_file_len};
use super::input::Input;
use super::mp3_header::{self, Header};
use super::signature::{MAX_STRAY_BYTES, has_signature};
use super::wav::{self, Chunks, Wav};
use super::{Codec, id3, malformed};
use crate::error::Result;

const HEAD_LEN: usize = 4096;
/// Taggers have been known to put a new tag before the old one.
const MAX_ID3_TAGS: usize = 8;

pub(super) fn open(input: &Input) -> Result<Box<dyn Codec>> {
    let mut head = input.bytes_at(0, HEAD_LEN)?;
    if head.is_empty() {
        return Err(malformed("the file is empty"));
    }
    // An uncompressed AUD has no marker, and its samples can look like any other format.
    if Aud::is_marked(&head) || aud_file_len(&head).is_some_and(|len| len as u64 == input.len()) {
        return Ok(Box::new(Aud::open(input)?));
    }
    let may_be_aud = Aud::may_have_other_length(&head);

    let mut start = 0;
    for _ in 0..=MAX_ID3_TAGS {
        let padding = head.iter().take_while(|&&byte| byte == 0 || byte.is_ascii_whitespace()).count();
        let skipped = padding as u64 + id3::tag_len(&head[padding..]).unwrap_or(0);
        if skipped == 0 {
            break;
        }
        start += skipped;
        head = input.bytes_at(start, HEAD_LEN)?;
    }

    // A tag may be of a kind that is not known here, or state its length wrongly.
    if !matches!(head[..], [0xFF, 0xE0..=0xFF, ..]) && !has_signature(&head) {
        let from = start.saturating_sub(HEAD_LEN as u64);
        let bytes = input.bytes_at(from, HEAD_LEN + MAX_STRAY_BYTES)?;
        if let Some(at) = (0..bytes.len()).find(|&at| has_signature(&bytes[at..])) {
            start = from + at as u64;
            head = input.bytes_at(start, HEAD_LEN)?;
        }
    }

    if let Some(container) = wav::Container::of(&head) {
        let chunks = Chunks::find(input, start, container)?;
        // A WAV file may be only a wrapper around MP3 or Ogg data.
        let data = chunks.data.start..chunks.data.end.min(input.len());
        let may_wrap = chunks.may_wrap() || looks_compressed(input, data.clone())?;
        let inner = if may_wrap { open_compressed(input, data)? } else { None };
        return inner.map_or_else(|| Ok(Box::new(Wav::open(input, &chunks)?) as _), Ok);
    }
    match (open_compressed(input, start..input.len())?, &head[..]) {
        (Some(codec), _) => Ok(codec),
        (_, [0xFF, 0xE2 | 0xE3 | 0xF2 | 0xF3 | 0xFA | 0xFB, ..]) => {
            Err(malformed("the MP3 file is cut short or damaged"))
        }
        (_, [0xFF, 0xF8, ..]) => Err(malformed("the file is FLAC with no header; encode it again")),
        (_, [0xFF, 0xF9, ..]) => Err(malformed("the file is AAC, or FLAC with no header; encode it again")),
        // 0xFF 0xFE could also start a layer I frame, but is far more often a UTF-16 byte order mark.
        (_, [0xFF, 0xE0..=0xFD, ..]) => Err(malformed("the file is MPEG audio of layer I or II, or AAC, not MP3")),
        _ if may_be_aud => Ok(Box::new(Aud::open(input)?)),
        _ => Err(malformed("not a WAV, Ogg Vorbis, FLAC, MP3 or AUD file")),
    }
}

/// Some tools wrap compressed audio in a WAV header that says PCM. Played as PCM, it would be loud noise.
fn looks_compressed(input: &Input, data: Range<u64>) -> Result<bool> {
    let start = input.bytes_in(data.clone(), id3::HEADER_LEN)?;
    if Header::parse(&start).is_some() {
        return Ok(mp3_header::starts_a_run(&input.bytes_in(data, mp3_header::LOOK_AHEAD)?, false));
    }
    Ok(id3::tag_len(&start).is_some() || has_signature(&start))
}

fn open_compressed(input: &Input, file: Range<u64>) -> Result<Option<Box<dyn Codec>>> {
    match input.bytes_in(file.clone(), 4)?[..] {
        [b'O', b'g', b'g', b'S'] => cfg_select! {
            feature = "vorbis" => Ok(Some(Box::new(super::joined::Joined::<super::vorbis::Vorbis>::open(input, file)?))),
            _ => Err(left_out("Ogg Vorbis", "vorbis")),
        },
        [b'f', b'L', b'a', b'C'] => cfg_select! {
            feature = "flac" => Ok(Some(Box::new(super::joined::Joined::<super::flac::Flac>::open(input, file)?))),
            _ => Err(left_out("FLAC", "flac")),
        },
        #[cfg(not(feature = "mp3"))]
        [0xFF, 0xE0..=0xF7 | 0xFA..=0xFD, ..] => Err(left_out("MP3", "mp3")),
        _ => cfg_select! {
            feature = "mp3" => Ok(super::mp3::Mp3::open(input, file)?.map(|mp3| Box::new(mp3) as _)),
            _ => Ok(None),
        },
    }
}

#[cfg(not(all(feature = "flac", feature = "mp3", feature = "vorbis")))]
fn left_out(format: &str, feature: &str) -> crate::error::Error {
    malformed(format_args!("{format} needs the Cargo feature `{feature}`, which this build of ts-sound leaves out"))
}
