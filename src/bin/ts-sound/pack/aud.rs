//! Writing AUD files that the original game's driver plays: 16-bit IMA ADPCM at 22,050 Hz.

use std::fs;
use std::path::Path;

use ts_sound_formats::decode::{Channels, ImaPredictor};

use super::audio::{Audio, interleave};

const RATE: u16 = 22_050;
const STEREO: u8 = 0x01;
const SIXTEEN_BITS: u8 = 0x02;
const IMA_ADPCM: u8 = 99;
const HEADER_LEN: usize = 12;
const CHUNK_MARK: u32 = 0xDEAF;
/// A chunk decodes to four times this. The driver ends a sound early unless that divides its refill of 8,192 bytes.
const CHUNK_LEN: u16 = 512;
/// How many samples are weighed to choose each code. Looking ahead lets the step size grow before a transient.
const LOOKAHEAD: usize = 3;

/// The AUD for the audio file at `path`, with no more channels than `most`.
///
/// The original game's output is mono, and under Wine its driver refuses a stereo file as a "Bad sample format".
pub fn from_file(path: &Path, most: Channels) -> ts_sound::Result<Vec<u8>> {
    let mut audio = Audio::read(path)?;
    if audio.format.channels > most {
        audio.mix_to_mono();
    } else if let Some(file) = fs::read(path).ok().filter(|file| is_ready(file)) {
        // ADPCM is lossy, so a file that is already right is not encoded a second time.
        return Ok(file);
    }
    Ok(encode(&audio.resampled(RATE.into())?))
}

/// Whether `file` is a complete AUD with the format and the chunks that [`encode`] writes.
fn is_ready(file: &[u8]) -> bool {
    let Some((header, body)) = file.split_first_chunk::<HEADER_LEN>() else { return false };
    let field = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
    let mut decoded_len = 0;
    for chunk in body.chunks(8 + usize::from(CHUNK_LEN)) {
        let Some((head, payload)) = chunk.split_first_chunk::<8>() else { return false };
        let (len, decoded) = (field(&head[..2]), field(&head[2..4]));
        // Westwood's own last chunks are often one sample off.
        let slack = if len < CHUNK_LEN.into() { 2 } else { 0 };
        if head[4..] != CHUNK_MARK.to_le_bytes() || len != payload.len() || decoded.abs_diff(4 * len) > slack {
            return false;
        }
        decoded_len += decoded;
    }
    [field(&header[..2]), field(&header[2..6]), field(&header[6..10])] == [RATE.into(), body.len(), decoded_len]
        && [header[10] & !STEREO, header[11]] == [SIXTEEN_BITS, IMA_ADPCM]
}

fn encode(audio: &Audio) -> Vec<u8> {
    let sides: Vec<_> = audio.channels().map(encode_channel).collect();
    // The channels take turns by the byte.
    let payload = interleave(&sides);

    let mut body = Vec::new();
    for chunk in payload.chunks(CHUNK_LEN.into()) {
        let len = chunk.len() as u16;
        body.extend([&len.to_le_bytes()[..], &(4 * len).to_le_bytes(), &CHUNK_MARK.to_le_bytes(), chunk].concat());
    }
    let sizes = [body.len() as u32, 4 * payload.len() as u32].map(u32::to_le_bytes);
    let flags = if sides.len() == 2 { SIXTEEN_BITS | STEREO } else { SIXTEEN_BITS };
    [&RATE.to_le_bytes()[..], sizes.as_flattened(), &[flags, IMA_ADPCM], &body].concat()
}

/// Two samples make a byte, with the earlier one in the low half.
fn encode_channel(mut pcm: Vec<i16>) -> Vec<u8> {
    if pcm.len() % 2 == 1 {
        pcm.push(pcm[pcm.len() - 1]);
    }
    let mut predictor = ImaPredictor::default();
    let mut code = |at: usize| {
        let (_, code) = best_code(predictor, &pcm[at..pcm.len().min(at + LOOKAHEAD)]);
        predictor.decode(code);
        code
    };
    (0..pcm.len()).step_by(2).map(|at| code(at) | code(at + 1) << 4).collect()
}

/// The least squared error with which `ahead` can be encoded, and the first code of that encoding.
fn best_code(predictor: ImaPredictor, ahead: &[i16]) -> (i64, u8) {
    const NEGATIVE: u8 = 8;
    let Some((&target, rest)) = ahead.split_first() else { return (0, 0) };
    let difference = i32::from(target) - i32::from(predictor.sample());
    let nearest = (4 * difference.abs() / predictor.step()).min(7) as u8;
    let sign = if difference < 0 { NEGATIVE } else { 0 };
    let mut best = (i64::MAX, 0);
    for code in [nearest, nearest.saturating_sub(1), (nearest + 1).min(7)].map(|magnitude| sign | magnitude) {
        let mut next = predictor;
        let error = (i64::from(next.decode(code)) - i64::from(target)).pow(2);
        if error < best.0 {
            best = best.min((error + best_code(next, rest).0, code));
        }
    }
    best
}
