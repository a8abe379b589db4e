//! Writes what the mixer plays to a WAV file.

use std::ops::Range;
use std::path::Path;

use hound::{SampleFormat, WavSpec, WavWriter};
use ts_sound::ErrorKind;
use ts_sound::trace::{Listener, Replayed};

use crate::Outcome;
use crate::terminal::{progress, seconds};

/// The format counts its bytes in 32 bits.
const MAX_FRAMES: u64 = (u32::MAX as u64 - 64) / 4;
const BLOCK_FRAMES: usize = 4096;

/// Has `record` play from the start, and keeps the part within `span_ms`.
pub fn write(
    path: &Path,
    rate: u32,
    span_ms: Range<u32>,
    record: impl FnOnce(Listener) -> ts_sound::Result<Replayed>,
) -> Outcome<()> {
    let [first, end] = [span_ms.start, span_ms.end].map(|ms| u64::from(ms) * u64::from(rate) / 1000);
    if end - first > MAX_FRAMES {
        let length = seconds(span_ms.end - span_ms.start);
        return Err(format!("{length} is more than the 4 GiB that a WAV file holds; use --from and --to").into());
    }
    let about = |error: hound::Error| ErrorKind::Io.because(error).about(path.display());
    let format = WavSpec { channels: 2, sample_rate: rate, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut file = WavWriter::create(path, format).map_err(about)?;
    let progress = progress("Rendering", end);
    let (mut block, mut done) = (vec![[0; 2]; BLOCK_FRAMES], 0);
    record(&mut |mixer, frames| {
        let until = done + frames;
        while done < until {
            let block = &mut block[..(until - done).min(BLOCK_FRAMES as u64) as usize];
            mixer.render_i16(block);
            let kept = block[first.saturating_sub(done).min(block.len() as u64) as usize..].as_flattened();
            let mut writer = file.get_i16_writer(kept.len() as u32);
            kept.iter().for_each(|&value| writer.write_sample(value));
            writer.flush().map_err(about)?;
            done += block.len() as u64;
        }
        progress.set_position(done);
        Ok(())
    })?;
    Ok(file.finalize().map_err(about)?)
}
