use std::sync::Arc;

use ts_sound_formats::decode::{Channels, Format};
use ts_sound_formats::error::{ErrorKind, Result};

use super::ring::PcmRing;

/// How long a movie's clock waits for the device to start.
const START_GRACE_MS: u64 = 500;

/// The PCM that a sink takes: unsigned if 8-bit, signed and little-endian if 16-bit, left first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SinkFormat {
    format: Format,
    bytes_per_value: usize,
}

impl SinkFormat {
    /// Takes 1,000 to 384,000 Hz, 1 or 2 channels, and 8 or 16 bits.
    pub fn new(sample_rate: u32, channels: u32, bits: u32) -> Result<Self> {
        let refuse = |cause| Err(ErrorKind::Argument.because(cause));
        let channels = match channels {
            1 => Channels::Mono,
            2 => Channels::Stereo,
            _ => return refuse(format!("a sink takes 1 or 2 channels, not {channels}")),
        };
        if !matches!(bits, 8 | 16) {
            return refuse(format!("a sink takes 8 or 16 bits, not {bits}"));
        }
        if !(1000..=384_000).contains(&sample_rate) {
            return refuse(format!("a sink takes 1000 to 384000 Hz, not {sample_rate}"));
        }
        Ok(Self { format: Format { rate: sample_rate, channels }, bytes_per_value: bits as usize / 8 })
    }

    fn frame_bytes(self) -> usize {
        self.bytes_per_value * self.format.channels.count()
    }
}

/// How far a sink has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SinkStatus {
    /// The sink's own frames that the output has played: the clock for a movie's picture.
    pub frames_heard: u64,
    /// The frames that have been written in all.
    pub frames_written: u64,
    /// The bytes that a write would take now.
    pub room_bytes: usize,
}

/// A ring that the host fills with PCM of its own.
pub(crate) struct Sink {
    pub(crate) ring: Arc<PcmRing>,
    format: SinkFormat,
    clock: MovieClock,
}

/// Follows the sound, and the host's time whenever the sound stands still.
#[derive(Default)]
struct MovieClock {
    frames_heard: u64,
    standing_ms: u64,
    /// The host's time at the last reading. Nothing after a pause, whose time does not count.
    read_at_ms: Option<u32>,
}

impl Sink {
    pub(crate) fn new(format: SinkFormat) -> Self {
        Self { ring: Arc::new(PcmRing::new(format.format, None)), format, clock: MovieClock::default() }
    }

    /// Takes as many frames as there is room for, and counts their bytes.
    pub(crate) fn write(&self, pcm: &[u8]) -> Result<usize> {
        let (width, frame_bytes) = (self.format.bytes_per_value, self.format.frame_bytes());
        if !pcm.len().is_multiple_of(frame_bytes) {
            let cause = format!("{} bytes are not whole frames of {frame_bytes} bytes", pcm.len());
            return Err(ErrorKind::Argument.because(cause));
        }
        let value = |bytes: &[u8]| match *bytes {
            [low, high] => i16::from_le_bytes([low, high]),
            _ => (i16::from(bytes[0]) - 128) * 256,
        };
        let frames = pcm.chunks_exact(frame_bytes);
        let frames = frames.map(|frame| [value(&frame[..width]), value(&frame[frame_bytes - width..])]);
        Ok(self.ring.write(frames) * frame_bytes)
    }

    /// Reads the movie's clock, in the sink's frames. `now_ms` is nothing while the sink is paused.
    pub(crate) fn clock(&mut self, frames_heard: u64, now_ms: Option<u32>) -> u64 {
        let MovieClock { frames_heard: before, standing_ms, read_at_ms } = self.clock;
        let elapsed_ms = now_ms.zip(read_at_ms).map_or(0, |(now, then)| now.wrapping_sub(then).cast_signed().max(0));
        let is_standing = frames_heard == before && self.ring.written() > 0;
        let standing_ms = if is_standing { standing_ms + u64::from(elapsed_ms.unsigned_abs()) } else { 0 };
        self.clock = MovieClock { frames_heard, standing_ms, read_at_ms: now_ms };
        let ahead_ms = if frames_heard == 0 { standing_ms.saturating_sub(START_GRACE_MS) } else { standing_ms };
        frames_heard + ahead_ms * u64::from(self.format.format.rate) / 1000
    }

    /// Keeps a pause out of the clock, even if that is not read meanwhile.
    pub(crate) fn note_pause(&mut self) {
        self.clock.read_at_ms = None;
    }

    pub(crate) fn status(&self, frames_heard: u64) -> SinkStatus {
        let frames_written = self.ring.written();
        let room_bytes = self.ring.room() * self.format.frame_bytes();
        SinkStatus { frames_heard: frames_heard.min(frames_written), frames_written, room_bytes }
    }
}
