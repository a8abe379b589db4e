//! Writes what the mixer plays to a WAV file.

use std::io;
use std::ops::Range;
use std::path::Path;

use ts_sound::ErrorKind;
use ts_sound::trace::{Listener, Replayed};

use crate::terminal::{progress, seconds};
use crate::{Outcome, output, wav};

const BLOCK_FRAMES: usize = 4096;
const FRAME_BYTES: u64 = size_of::<[i16; 2]>() as u64;

/// Runs `record` from the start, and writes only the audio within `span_ms`.
pub fn write(
    path: &Path,
    rate: u32,
    span_ms: Range<u32>,
    record: impl FnOnce(Listener) -> ts_sound::Result<Replayed>,
) -> Outcome<()> {
    let [first, end] = [span_ms.start, span_ms.end].map(|ms| u64::from(ms) * u64::from(rate) / 1000);
    let bytes = (end - first) * FRAME_BYTES;
    if bytes > wav::MAX_DATA_BYTES {
        let length = seconds(span_ms.end - span_ms.start);
        return Err(format!("{length} is more than the 4 GiB that a WAV file holds; use --from and --to").into());
    }
    let progress = progress("Rendering", end);
    Ok(output::write(path, |file| {
        wav::write_header(file, rate, 2, bytes as u32)?;
        let (mut block, mut done) = (vec![[0; 2]; BLOCK_FRAMES], 0);
        record(&mut |mixer, frames| {
            let until = end.min(done + frames);
            while done < until {
                let block = &mut block[..(until - done).min(BLOCK_FRAMES as u64) as usize];
                mixer.render_i16(block);
                let kept = &block[first.saturating_sub(done).min(block.len() as u64) as usize..];
                wav::write_pcm(file, kept.as_flattened()).map_err(|error| ErrorKind::Io.because(error))?;
                done += block.len() as u64;
            }
            progress.set_position(done);
            Ok(())
        })
        .map_err(io::Error::other)?;
        if done < end { Err(io::Error::other("a sample changed while the scene was rendered")) } else { Ok(()) }
    })?)
}
