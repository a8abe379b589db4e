//! Writes 16-bit WAV files without seeking, so that the output can be a pipe.

use std::io::{self, Write};

/// WAV stores its size in 32 bits, and that size includes the rest of the header.
pub const MAX_DATA_BYTES: u64 = u32::MAX as u64 - 64;

/// A whole file. `pcm` is interleaved.
pub fn write(out: &mut dyn Write, rate: u32, channels: u16, pcm: &[i16]) -> io::Result<()> {
    write_header(out, rate, channels, size_of_val(pcm) as u32)?;
    write_pcm(out, pcm)
}

pub fn write_header(out: &mut dyn Write, rate: u32, channels: u16, data_bytes: u32) -> io::Result<()> {
    const PCM: u16 = 1;
    const BITS: u16 = 16;
    let frame_bytes = channels * BITS / 8;
    let format = [
        &PCM.to_le_bytes()[..],
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(frame_bytes)).to_le_bytes(),
        &frame_bytes.to_le_bytes(),
        &BITS.to_le_bytes(),
    ]
    .concat();
    let format_bytes = format.len() as u32;
    let head = [b"WAVEfmt ", &format_bytes.to_le_bytes()[..], &format, b"data", &data_bytes.to_le_bytes()].concat();
    out.write_all(&[b"RIFF", &(head.len() as u32 + data_bytes).to_le_bytes()[..], &head].concat())
}

pub fn write_pcm(out: &mut dyn Write, pcm: &[i16]) -> io::Result<()> {
    out.write_all(pcm.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened())
}
