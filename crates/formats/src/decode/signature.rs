//! File signatures, long enough that audio data does not match them by accident.

use super::wav::Container;

/// How many stray bytes may precede the audio. If a tag states the wrong size, its cover picture becomes stray bytes.
pub(super) const MAX_STRAY_BYTES: usize = 1 << 20;

/// Includes the header of the first metadata block, which is always 34 bytes long.
const FLAC: [&[u8]; 2] = [b"fLaC\0\0\0\x22", b"fLaC\x80\0\0\x22"];
/// Includes the version and the first-page flag.
const OGG: &[u8] = b"OggS\0\x02";

pub(super) fn has_signature(bytes: &[u8]) -> bool {
    is_flac(bytes) || bytes.starts_with(OGG) || Container::of(bytes).is_some()
}

pub(super) fn is_flac(bytes: &[u8]) -> bool {
    FLAC.iter().any(|signature| bytes.starts_with(signature))
}
