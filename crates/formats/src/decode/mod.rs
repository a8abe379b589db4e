//! Audio files as 16-bit PCM. A file's content picks its decoder, never its name.
//!
//! ```
//! use std::io::Cursor;
//!
//! use ts_sound_formats::decode::Sample;
//!
//! let aud = b"\x22\x56\x02\0\0\0\x02\0\0\0\0\0\x80\xFF";
//! let (sample, warning) = Sample::decode(Box::new(Cursor::new(aud)))?;
//! assert_eq!((sample.format.rate, &*sample.pcm, warning), (22_050, &[0, 32_512][..], None));
//! # Ok::<(), ts_sound_formats::error::Error>(())
//! ```

mod aud;
#[cfg(any(feature = "flac", feature = "mp3", feature = "vorbis"))]
mod convert;
mod decoder;
mod detect;
#[cfg(feature = "flac")]
mod flac;
mod id3;
mod ima;
mod input;
#[cfg(any(feature = "flac", feature = "vorbis"))]
mod joined;
#[cfg(feature = "mp3")]
mod mp3;
mod mp3_header;
#[cfg(any(feature = "flac", feature = "mp3", feature = "vorbis"))]
mod packets;
mod pool;
#[cfg(any(feature = "flac", feature = "mp3"))]
mod read_buffer;
mod sample;
mod signature;
#[cfg(test)]
mod tests;
#[cfg(feature = "vorbis")]
mod vorbis;
mod wav;

use std::fmt;

pub use aud::aud_file_len;
pub use decoder::Decoder;
pub use ima::Predictor as ImaPredictor;
pub use pool::DecoderPool;
pub use sample::{MAX_SAMPLE_BYTES, Sample};
pub(crate) use wav::WESTWOOD_ROUNDING;

use crate::error::{Error, ErrorKind, Result};

/// The extensions that a sample's name is tried with, in order.
pub const EXTENSIONS: [&str; 5] = [".WAV", ".OGG", ".FLAC", ".MP3", ".AUD"];

const MAX_RATE: u32 = 384_000;

/// The rate and channels of decoded audio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// Frames a second, from 1 to 384,000.
    pub rate: u32,
    /// How many samples make a frame.
    pub channels: Channels,
}

impl Format {
    /// The format that a header states, if it can be played.
    pub fn new(rate: u32, channels: usize) -> Result<Self> {
        let channels = match channels {
            1 => Channels::Mono,
            2 => Channels::Stereo,
            count => return Err(malformed(format_args!("has {count} channels; only mono and stereo can be played"))),
        };
        if !(1..=MAX_RATE).contains(&rate) {
            return Err(malformed(format_args!("has a rate of {rate} Hz; it must be from 1 to {MAX_RATE}")));
        }
        Ok(Self { rate, channels })
    }
}

/// Mono or stereo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channels {
    /// One sample a frame.
    Mono,
    /// Left, then right.
    Stereo,
}

impl Channels {
    /// 1 or 2.
    #[inline]
    pub fn count(self) -> usize {
        match self {
            Self::Mono => 1,
            Self::Stereo => 2,
        }
    }
}

/// One pass through a file of one format.
trait Codec: Send {
    fn format(&self) -> Format;

    fn frames_hint(&self) -> Option<u64>;

    /// See [`Decoder::scan_frames`].
    fn scan_frames(&self, _input: &input::Input, _most: u64) -> Result<Option<u64>> {
        Ok(None)
    }

    /// See [`Decoder::cost_per_value`]. The default suits Vorbis, MP3 and FLAC.
    fn cost_per_value(&self) -> u32 {
        16
    }

    /// Decodes the next packet into `pcm`, which is empty. A packet may have no frames. An error ends the sound.
    fn next(&mut self, pcm: &mut Vec<i16>) -> Result<Progress>;
}

enum Progress {
    More,
    End,
}

fn malformed(reason: impl fmt::Display) -> Error {
    ErrorKind::Format.because(reason)
}

fn cut_short() -> Error {
    malformed("the file is cut short")
}

fn u16_at(bytes: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([bytes[offset], bytes[offset + 1]])
}

fn u32_at(bytes: &[u8], offset: usize) -> u32 {
    u32::from(u16_at(bytes, offset)) | u32::from(u16_at(bytes, offset + 2)) << 16
}
