//! The headers of MP3 frames. A build without the MP3 decoder needs them too, so that it never plays MP3 data as PCM.

use super::{Channels, Format};

pub(super) const HEADER_LEN: usize = 4;
const MAX_FRAME_LEN: usize = 1441;
/// After stray bytes, this many consecutive frames show that the first header is not an accidental match.
const RUN: usize = 3;
pub(super) const LOOK_AHEAD: usize = RUN * MAX_FRAME_LEN + HEADER_LEN;

/// The header of a frame of layer III.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "mp3"), expect(dead_code))]
pub(super) struct Header {
    pub format: Format,
    /// The frames of PCM that it decodes to.
    pub duration: u64,
    pub len: usize,
}

impl Header {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        const MPEG_1_KBITS: [u32; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
        const MPEG_2_KBITS: [u32; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
        let &[0xFF, kind, rates, mode, ..] = bytes else { return None };
        let (kbits, duration, halvings) = match kind & 0xFE {
            0xFA => (MPEG_1_KBITS, 1152, 0),
            0xF2 => (MPEG_2_KBITS, 576, 1),
            0xE2 => (MPEG_2_KBITS, 576, 2),
            _ => return None,
        };
        let kbits = kbits.get(usize::from(rates >> 4).checked_sub(1)?)?;
        let rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? >> halvings;
        let channels = if mode >> 6 == 3 { Channels::Mono } else { Channels::Stereo };
        let len = (duration * kbits * 125 / rate) as usize + usize::from(rates >> 1 & 1);
        Some(Self { format: Format { rate, channels }, duration: duration.into(), len })
    }
}

/// Whether `bytes` start with a run of frames, or with a shorter one that ends the file. Where a frame `is_expected`, the
/// file may end with a tag or within a frame.
pub(super) fn starts_a_run(mut bytes: &[u8], is_expected: bool) -> bool {
    for count in 0..RUN {
        match Header::parse(bytes).map(|header| bytes.get(header.len..)) {
            Some(Some(rest)) => bytes = rest,
            Some(None) => return is_expected,
            None if is_expected => return bytes.is_empty() || bytes.starts_with(b"TAG") || count > 1,
            None => return bytes.is_empty() && count > 1,
        }
    }
    true
}
