//! Telling a file's format from its first bytes.

use super::aud::Aud;
#[cfg(any(feature = "flac", feature = "mp3", feature = "vorbis"))]
use super::compressed::Compressed;
use super::input::Input;
use super::wav::Wav;
use super::{Codec, malformed};
use crate::error::Result;

/// Enough to see past the zeros that some programs put before an MP3's first frame.
const HEAD_LEN: usize = 4096;
const ID3_HEADER_LEN: usize = 10;
/// Taggers have been known to put a new tag before the old one.
const MAX_ID3_TAGS: usize = 8;

pub(super) fn open(input: &Input) -> Result<Box<dyn Codec>> {
    let mut start = 0;
    let mut head = input.bytes_at(start, HEAD_LEN)?;
    if Aud::is_marked(&head) {
        return Ok(Box::new(Aud::open(input)?));
    }
    for _ in 0..MAX_ID3_TAGS {
        let Some(len) = id3_len(&head) else { break };
        start += len;
        head = input.bytes_at(start, HEAD_LEN)?;
    }

    match head[..] {
        [] if start == 0 => Err(malformed("the file is empty")),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => Ok(Box::new(Wav::open(input, start)?)),
        [b'O', b'g', b'g', b'S', ..] => cfg_select! {
            feature = "vorbis" => Ok(Box::new(Compressed::vorbis(input, start)?)),
            _ => Err(left_out("Ogg Vorbis", "vorbis")),
        },
        [b'f', b'L', b'a', b'C', ..] => cfg_select! {
            feature = "flac" => Ok(Box::new(Compressed::flac(input, start)?)),
            _ => Err(left_out("FLAC", "flac")),
        },
        _ if start > 0 || starts_with_mpeg_frame(&head) => cfg_select! {
            feature = "mp3" => Ok(Box::new(Compressed::mp3(input, start)?)),
            _ => Err(left_out("MP3", "mp3")),
        },
        // An uncompressed AUD has no mark at all, so it is what is left.
        _ if Aud::may_be(&head) => Ok(Box::new(Aud::open(input)?)),
        _ => Err(malformed("not a WAV, Ogg Vorbis, FLAC, MP3 or AUD file")),
    }
}

/// The length of the ID3v2 tag that `head` starts with.
fn id3_len(head: &[u8]) -> Option<u64> {
    const HAS_FOOTER: u8 = 0x10;
    let [b'I', b'D', b'3', 2..=4, _, flags, size @ ..] = head.first_chunk::<ID3_HEADER_LEN>()? else { return None };
    let size = size.iter().fold(0, |size, byte| size << 7 | u64::from(byte & 0x7F));
    Some(size + ID3_HEADER_LEN as u64 * if flags & HAS_FOOTER == 0 { 1 } else { 2 })
}

fn starts_with_mpeg_frame(head: &[u8]) -> bool {
    let zeros = head.iter().take_while(|&&byte| byte == 0).count();
    // 0xFF 0xFE would be a frame of layer I, but is far more often text in UTF-16.
    matches!(head[zeros..], [0xFF, 0xE0..=0xFD, ..])
}

#[cfg(not(all(feature = "flac", feature = "mp3", feature = "vorbis")))]
fn left_out(format: &str, feature: &str) -> crate::error::Error {
    malformed(format_args!("{format} needs the Cargo feature `{feature}`, which this build of ts-sound leaves out"))
}
