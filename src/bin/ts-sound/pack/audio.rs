//! A whole audio file in memory. Unlike a sample, it may be as long as a song.

use std::fs::File;
use std::path::Path;

use ts_sound::{ErrorKind, Result, Severity};
use ts_sound_formats::decode::{Channels, Decoder, Format};

use crate::terminal::complain;

/// 512 MiB of 16-bit samples, or about 50 minutes from a CD.
const MAX_SAMPLES: u64 = 1 << 28;

pub struct Audio {
    pub format: Format,
    /// Interleaved, and never empty.
    pub pcm: Vec<i16>,
}

impl Audio {
    pub fn read(path: &Path) -> Result<Self> {
        // Opening a named pipe would block.
        if path.exists() && !path.is_file() {
            return Err(ErrorKind::Argument.because("it is not a regular file"));
        }
        let mut decoder = Decoder::open(Box::new(File::open(path).map_err(|error| ErrorKind::Io.because(error))?))?;
        let mut pcm = Vec::new();
        while let packet @ [_, ..] = decoder.read()? {
            check_length((pcm.len() + packet.len()) as u64)?;
            pcm.extend_from_slice(packet);
        }
        if let Some(warning) = decoder.take_warning() {
            complain(Severity::Warning, format_args!("{}: {warning}", path.display()));
        }
        Ok(Self { format: decoder.format(), pcm })
    }

    pub fn resampled(self, rate: u32) -> Result<Self> {
        if rate == self.format.rate {
            return Ok(self);
        }
        check_length(self.pcm.len() as u64 * u64::from(rate) / u64::from(self.format.rate))?;
        let sides: Vec<_> = self.channels().map(|side| ts_sound::resample(&side, self.format.rate, rate)).collect();
        Ok(Self { format: Format { rate, ..self.format }, pcm: interleave(&sides) })
    }

    pub fn mix_to_mono(&mut self) {
        let frames = self.pcm.chunks_exact(self.format.channels.count());
        self.pcm = frames.map(|frame| frame[0].midpoint(frame[frame.len() - 1])).collect();
        self.format.channels = Channels::Mono;
    }

    /// The samples of each channel.
    pub fn channels(&self) -> impl Iterator<Item = Vec<i16>> {
        let count = self.format.channels.count();
        (0..count).map(move |side| self.pcm[side..].iter().step_by(count).copied().collect())
    }
}

/// One value from each of `sides` in turn.
pub fn interleave<T: Copy>(sides: &[Vec<T>]) -> Vec<T> {
    (0..sides[0].len()).flat_map(|at| sides.iter().map(move |side| side[at])).collect()
}

fn check_length(samples: u64) -> Result<()> {
    if samples > MAX_SAMPLES {
        return Err(ErrorKind::TooLarge.because("decoded to 16 bits, it is over the limit of 512 MiB"));
    }
    Ok(())
}
