//! The audio thread's side of the mixer.

use std::sync::Arc;

use super::cell::Cells;
use super::limiter::{FULL_SCALE, Limiter};
use crate::engine::Group;
use crate::output::gain::to_i16;
use crate::output::kernels::BLOCK_FRAMES;
use crate::output::resampler::{Plane, Resampler};

/// Left and right.
type Bus = [Plane<f32, BLOCK_FRAMES>; 2];

/// The built-in mixer, for the audio thread. Rendering never waits, allocates, frees or reads a file. The mixer falls
/// silent when its manager is dropped.
pub struct Mixer {
    cells: Arc<Cells>,
    rate: u32,
    resampler: Box<Resampler>,
    mix: Box<Bus>,
    /// Speech is summed apart, so that the limiter can keep it audible over a battle.
    speech: Box<Bus>,
    limiter: Limiter,
}

impl Mixer {
    pub(super) fn new(cells: Arc<Cells>, rate: u32) -> Self {
        let bus = || Box::new([Plane([0.0; _]); 2]);
        Self { cells, rate, resampler: Resampler::new(), mix: bus(), speech: bus(), limiter: Limiter::new(rate) }
    }

    /// Fills `frames` with the next frames of the mix, left then right, from -1 to 1.
    pub fn render(&mut self, frames: &mut [[f32; 2]]) {
        self.render_as(frames, |value| value / FULL_SCALE);
    }

    /// Like [`render`](Self::render), in 16 bits.
    pub fn render_i16(&mut self, frames: &mut [[i16; 2]]) {
        self.render_as(frames, to_i16);
    }

    fn render_as<T>(&mut self, frames: &mut [[T; 2]], convert: impl Fn(f32) -> T) {
        for frames in frames.chunks_mut(BLOCK_FRAMES) {
            let [left, right] = self.mix_block(frames.len());
            for (frame, (&left, &right)) in frames.iter_mut().zip(left.iter().zip(right)) {
                *frame = [convert(left), convert(right)];
            }
        }
    }

    fn mix_block(&mut self, frames: usize) -> [&[f32]; 2] {
        let [left, right] = cleared(&mut self.mix, frames);
        let [speech_left, speech_right] = cleared(&mut self.speech, frames);
        self.cells.for_each_voice(|voice, params| {
            let bus = match voice.group {
                Group::Speech => [&mut *speech_left, &mut *speech_right],
                _ => [&mut *left, &mut *right],
            };
            voice.render(params, self.rate, bus, &mut self.resampler);
        });
        self.limiter.process([left, right], [speech_left, speech_right]);
        [left, right]
    }
}

fn cleared(bus: &mut Bus, frames: usize) -> [&mut [f32]; 2] {
    bus.each_mut().map(|plane| {
        plane.0[..frames].fill(0.0);
        &mut plane.0[..frames]
    })
}
