//! Finds and opens the file of a sample or a stream.

use std::sync::Arc;

use ts_sound_formats::decode::{Decoder, DecoderPool, Format, MAX_SAMPLE_BYTES};
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::{SourceId, Sources};

use super::Warn;
use super::usage::Usage;

/// What any thread needs to load audio.
#[derive(Clone, Default)]
pub(super) struct Files {
    pub(super) sources: Arc<Sources>,
    pub(super) pool: DecoderPool,
    pub(super) usage: Usage,
}

/// How a file will be played.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// It is held in memory, so its size is limited and its length must be known.
    Sample,
    Stream,
}

/// Identifies one copy of a file.
#[derive(Clone, PartialEq)]
pub(super) struct Origin {
    pub(super) source: SourceId,
    pub(super) label: String,
}

/// What opening a file tells about it.
#[derive(Clone)]
pub(super) struct Header {
    pub(super) origin: Origin,
    pub(super) format: Format,
    /// 0 for a stream that does not state its length.
    pub(super) frames: u64,
}

impl Files {
    /// Opens the first file for `name` that can be played. `known` saves counting that file's frames again.
    pub(super) fn open(&self, name: &str, kind: Kind, known: Option<&Header>, warn: Warn) -> Result<(Header, Decoder)> {
        self.sources.first_decoded(name, warn, |file| {
            let origin = Origin { source: file.source, label: file.label };
            let mut decoder = Decoder::open_in(&self.pool, file.reader)?;
            let frames = match known.filter(|known| known.origin == origin && decoder.frames_hint().is_none()) {
                Some(known) => known.frames,
                None if kind == Kind::Sample => sample_frames(&mut decoder)?,
                None => decoder.frames_hint().unwrap_or(0),
            };
            Ok((Header { origin, format: decoder.format(), frames }, decoder))
        })
    }

    /// Opens the same file again, even if another source now overrides it.
    pub(super) fn reopen(&self, name: &str, header: &Header) -> Result<Decoder> {
        self.sources.first_decoded(name, &mut drop, |file| {
            let is_same = header.origin == Origin { source: file.source, label: file.label };
            let decoder = is_same.then(|| Decoder::open_in(&self.pool, file.reader)).transpose()?;
            let changed = || ErrorKind::Io.because("the file has changed");
            decoder.filter(|decoder| decoder.format() == header.format).ok_or_else(changed)
        })
    }
}

/// The length of a sample, if it is within the limit. As a last resort, the file is decoded to count its frames.
pub(super) fn sample_frames(decoder: &mut Decoder) -> Result<u64> {
    let format = decoder.format();
    let known = match decoder.frames_hint() {
        None => decoder.scan_frames(max_frames(format))?,
        stated => stated,
    };
    if let Some(frames @ 1..) = known {
        return check_limit(format, frames).map(|()| frames);
    }
    let mut frames = 0;
    while let len @ 1.. = decoder.read()?.len() {
        frames += (len / format.channels.count()) as u64;
        check_limit(format, frames)?;
    }
    decoder.rewind()?;
    Ok(frames)
}

fn max_frames(format: Format) -> u64 {
    (MAX_SAMPLE_BYTES / size_of::<i16>() / format.channels.count()) as u64
}

pub(super) fn check_limit(format: Format, frames: u64) -> Result<()> {
    if frames <= max_frames(format) {
        return Ok(());
    }
    Err(ErrorKind::TooLarge.because(format_args!(
        "decoded to 16 bits it is over the limit of {} MiB for a sample; a stream has no limit",
        MAX_SAMPLE_BYTES >> 20
    )))
}
