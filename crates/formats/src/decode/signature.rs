//! The bytes that a file starts with, in forms so long that no audio matches them by accident.

use super::wav::Container;

/// How many stray bytes may come before the audio. A tag that misstates its size leaves its cover picture as such.
pub(super) const MAX_STRAY_BYTES: usize = 1 << 20;

/// With the header of the first block of metadata, which always has 34 bytes.
const FLAC: [&[u8]; 2] = [b"fLaC\0\0\0\x22", b"fLaC\x80\0\0\x22"];
/// With the version, and the flag of a first page.
const OGG: &[u8] = b"OggS\0\x02";

pub(super) fn has_signature(bytes: &[u8]) -> bool {
    is_flac(bytes) || bytes.starts_with(OGG) || Container::of(bytes).is_some()
}

pub(super) fn is_flac(bytes: &[u8]) -> bool {
    FLAC.iter().any(|signature| bytes.starts_with(signature))
}
