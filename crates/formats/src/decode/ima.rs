//! IMA ADPCM, rounded as the games round it: AUD codec 99, and the blocks in a bag.

use super::{Channels, malformed};
use crate::error::Result;

const STEPS: [i32; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107,
    118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963,
    1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894,
    6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794,
    32767,
];
const STEP_CHANGES: [isize; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];

/// The decoder state that carries over from one AUD chunk to the next.
#[derive(Default)]
pub(super) struct State([Predictor; 2]);

impl State {
    /// Decodes `frames` frames, or as many as `payload` has: a last chunk often announces one too many.
    pub fn decode(&mut self, payload: &[u8], channels: Channels, frames: usize, pcm: &mut Vec<i16>) {
        // The channels are interleaved byte by byte, and the low nibble is the earlier sample.
        let halves = payload.chunks_exact(channels.count()).flat_map(|bytes| [(bytes, 0), (bytes, 4)]);
        for (bytes, shift) in halves.take(frames) {
            pcm.extend(self.0.iter_mut().zip(bytes).map(|(predictor, byte)| predictor.decode(byte >> shift)));
        }
    }
}

/// Decodes a block that is laid out as in a WAV file. It must have room for each channel's header of four bytes.
pub(super) fn decode_block(block: &[u8], channels: Channels, pcm: &mut Vec<i16>) -> Result<()> {
    let (headers, groups) = block.as_chunks::<4>().0.split_at(channels.count());
    let mut state = State::default();
    for (predictor, &[low, high, step_index, _]) in state.0.iter_mut().zip(headers) {
        *predictor = Predictor { sample: i16::from_le_bytes([low, high]), step_index: step_index.into() };
        if predictor.step_index >= STEPS.len() {
            return Err(malformed("an ADPCM block is damaged"));
        }
        pcm.push(predictor.sample);
    }
    // The channels are interleaved in groups of four bytes, which hold eight samples.
    for turn in groups.chunks_exact(channels.count()) {
        for shift in (0..32).step_by(4) {
            let nibbles = turn.iter().map(|&group| (u32::from_le_bytes(group) >> shift) as u8);
            pcm.extend(state.0.iter_mut().zip(nibbles).map(|(predictor, nibble)| predictor.decode(nibble)));
        }
    }
    Ok(())
}

/// The state of one channel's IMA ADPCM decoder. An encoder must track the same state.
#[derive(Clone, Copy, Default)]
pub struct Predictor {
    sample: i16,
    step_index: usize,
}

impl Predictor {
    /// The current step size.
    pub fn step(&self) -> i32 {
        STEPS[self.step_index]
    }

    /// The last sample that was decoded.
    pub fn sample(&self) -> i16 {
        self.sample
    }

    /// Decodes the low four bits of `nibble`.
    pub fn decode(&mut self, nibble: u8) -> i16 {
        let step = STEPS[self.step_index];
        let bit = |index: u8| i32::from(nibble >> index & 1);
        // Each shift truncates separately. A single multiplication, as in ffmpeg, drifts from the game's output.
        let magnitude = (step >> 3) + bit(0) * (step >> 2) + bit(1) * (step >> 1) + bit(2) * step;
        let sample = i32::from(self.sample) + if bit(3) == 0 { magnitude } else { -magnitude };
        self.sample = sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let change = STEP_CHANGES[usize::from(nibble & 7)];
        self.step_index = self.step_index.saturating_add_signed(change).min(STEPS.len() - 1);
        self.sample
    }
}
