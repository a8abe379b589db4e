//! Converts frames that have a different rate or channel count to the file's format.

use super::{Channels, Format, malformed};
use crate::error::Result;

/// A packet grows by this much at most when it is brought to the file's rate.
const MAX_RATE_RATIO: u32 = 24;

pub(super) struct Converter {
    format: Format,
    previous: [i16; 2],
    /// How far past `previous` the next output frame is, in input frames times the output's rate.
    phase: u32,
}

impl Converter {
    pub fn to(format: Format) -> Self {
        Self { format, previous: [0; 2], phase: 0 }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Interpolates linearly. Frames of a higher rate would alias, so they are dropped with an error.
    pub fn convert(&mut self, from: Format, pcm: &mut Vec<i16>) -> Result<()> {
        if from == self.format {
            return Ok(());
        }
        let rate = self.format.rate;
        if !(from.rate..=from.rate * MAX_RATE_RATIO).contains(&rate) {
            pcm.clear();
            let cause = format_args!("a part at {} Hz is left out, because the file plays at {rate} Hz", from.rate);
            return Err(malformed(format_args!("{cause}; save the whole file at one rate")));
        }
        for frame in std::mem::take(pcm).chunks_exact(from.channels.count()) {
            let next = [frame[0], frame[frame.len() - 1]];
            while self.phase < rate {
                let weight = ((self.phase + from.rate).min(rate) as f32) / rate as f32;
                let [left, right] =
                    [0, 1].map(|side| f32::from(self.previous[side]) * (1.0 - weight) + f32::from(next[side]) * weight);
                match self.format.channels {
                    Channels::Mono => pcm.push(left.midpoint(right) as i16),
                    Channels::Stereo => pcm.extend([left as i16, right as i16]),
                }
                self.phase += from.rate;
            }
            (self.previous, self.phase) = (next, self.phase - rate);
        }
        Ok(())
    }
}
