//! The audio thread's side of the mixer.

use std::sync::Arc;

use super::cell::Cells;
use crate::output::gain::to_i16;
use crate::output::kernels::BLOCK_FRAMES;
use crate::output::resampler::{Plane, Resampler};

const FULL_SCALE: f32 = 32768.0;

/// The sum is left alone up to here.
const KNEE: f32 = 0.9;

/// The built-in mixer, for the audio thread. Rendering never waits, allocates, frees or reads a file. It falls silent
/// when its manager is dropped.
pub struct Mixer {
    cells: Arc<Cells>,
    rate: u32,
    resampler: Box<Resampler>,
    bus: Box<[Plane<BLOCK_FRAMES>; 2]>,
}

impl Mixer {
    pub(super) fn new(cells: Arc<Cells>, rate: u32) -> Self {
        Self { cells, rate, resampler: Resampler::new(), bus: Box::new([Plane::SILENT; 2]) }
    }

    /// Fills `frames` with what comes next, left then right, from -1 to 1.
    pub fn render(&mut self, frames: &mut [[f32; 2]]) {
        self.render_as(frames, |value| value);
    }

    /// Like [`render`](Self::render), in 16 bits.
    pub fn render_i16(&mut self, frames: &mut [[i16; 2]]) {
        self.render_as(frames, |value| to_i16(value * FULL_SCALE));
    }

    fn render_as<T>(&mut self, frames: &mut [[T; 2]], convert: impl Fn(f32) -> T) {
        for frames in frames.chunks_mut(BLOCK_FRAMES) {
            let [left, right] = self.bus.each_mut().map(|plane| &mut plane.0[..frames.len()]);
            left.fill(0.0);
            right.fill(0.0);
            self.cells.for_each_voice(|voice, params| {
                voice.render(params, self.rate, [left, right], &mut self.resampler);
            });
            for side in [&mut *left, &mut *right] {
                if side.iter().fold(false, |is_loud, value| is_loud | (value.abs() > KNEE * FULL_SCALE)) {
                    side.iter_mut().for_each(|value| *value = soft_ceiling(*value / FULL_SCALE) * FULL_SCALE);
                }
            }
            for (frame, (left, right)) in frames.iter_mut().zip(left.iter().zip(right)) {
                *frame = [convert(*left / FULL_SCALE), convert(*right / FULL_SCALE)];
            }
        }
    }
}

/// Above the knee, bends towards 1 with no corner.
#[inline(always)]
fn soft_ceiling(value: f32) -> f32 {
    let under = if value.abs() < KNEE { value.abs() } else { KNEE };
    let over = value.abs() - under;
    (under + over / (1.0 + over * (1.0 / (1.0 - KNEE)))).copysign(value)
}
