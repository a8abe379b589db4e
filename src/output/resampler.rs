//! Turns source frames into frames at the output's rate, a block at a time.
//!
//! A block's source frames are first copied into a window, with their neighbours from across any seam. The kernels
//! then need to know nothing of loops, seams or streams, and the resampler keeps no state for a voice.

use ts_sound_formats::decode::Channels;

use super::envelope::Envelope;
use super::kernels::{BLOCK_FRAMES, FILTER_LANES, FRACTION_BITS, Kernel, LANES, ONE, Ramp, Step, TAPS, TAPS_BEFORE};
use super::lowpass::{self, Lowpass};

/// The source frames that one block may span.
pub(super) const WINDOW_FRAMES: usize = 2048;

/// The window's size. The kernels work on whole groups, and so read a little past what a block needs.
pub(super) const PLANE_FRAMES: usize = WINDOW_FRAMES + 2 * FILTER_LANES;

/// The resampling step, and how many neighbouring source frames are needed on each side.
#[derive(Clone, Copy)]
pub(super) struct Ratio {
    pub(super) step: Step,
    before: u16,
    after: u16,
}

impl Ratio {
    pub(super) fn between(source_rate: u32, pitch_shift: i32, output_rate: u32) -> Self {
        let step = Step::between(source_rate, pitch_shift, output_rate);
        if step.0 == ONE {
            return Self { step, before: 0, after: 0 };
        }
        let reach = lowpass::reach(step);
        Self { step, before: (reach + TAPS_BEFORE) as u16, after: (reach + TAPS - TAPS_BEFORE - 1) as u16 }
    }

    /// How many source frames an output frame needs before the one that it lies in.
    pub(super) fn frames_before(self) -> u64 {
        self.before.into()
    }

    /// How many source frames an output frame needs after the one that it lies in.
    pub(super) fn frames_after(self) -> u64 {
        self.after.into()
    }

    /// The longest block whose source fits the window.
    pub(super) fn longest_block(self) -> usize {
        let (window, step) = ((WINDOW_FRAMES as u64 - self.frames_before() - self.frames_after()) * ONE, self.step.0);
        if step * BLOCK_FRAMES as u64 <= window { BLOCK_FRAMES } else { (window / step) as usize / LANES * LANES }
    }
}

/// One channel's frames, aligned to a cache line. Floats are on the scale of 16-bit values.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Plane<T, const FRAMES: usize>(pub(super) [T; FRAMES]);

/// The source frames of one block, while they are being copied.
pub(super) struct Window<'a> {
    channels: Channels,
    left: &'a mut [i16],
    right: &'a mut [i16],
    filled: usize,
}

impl Window<'_> {
    pub(super) fn missing(&self) -> usize {
        self.left.len() - self.filled
    }

    /// Appends frames from `pcm` until the window is full. `pcm` must have the same channels as the window.
    #[inline]
    pub(super) fn extend_from_pcm(&mut self, pcm: &[i16]) {
        let (left, right) = (&mut self.left[self.filled..], &mut self.right[self.filled..]);
        let count = left.len().min(pcm.len() / self.channels.count());
        match self.channels {
            Channels::Mono => left[..count].copy_from_slice(&pcm[..count]),
            Channels::Stereo => {
                for ((left, right), frame) in left.iter_mut().zip(right).zip(pcm.as_chunks::<2>().0) {
                    [*left, *right] = *frame;
                }
            }
        }
        self.filled += count;
    }

    /// Appends frames until the window is full.
    pub(super) fn extend(&mut self, frames: impl IntoIterator<Item = [i16; 2]>) {
        for [left, right] in frames.into_iter().take(self.missing()) {
            self.left[self.filled] = if self.channels == Channels::Mono { left.midpoint(right) } else { left };
            self.right[self.filled] = right;
            self.filled += 1;
        }
    }

    /// Pads the window with the last frame after a play ends, because a drop to silence would make the filter ring.
    fn hold_last_frame(&mut self) {
        for plane in [&mut *self.left, &mut *self.right] {
            let last = plane[..self.filled].last().copied().unwrap_or_default();
            plane[self.filled..].fill(last);
        }
    }
}

/// Working memory, which all the voices of an output share.
pub(super) struct Resampler {
    kernel: Kernel,
    window: [Plane<i16, PLANE_FRAMES>; 2],
    block: [Plane<f32, BLOCK_FRAMES>; 2],
    lowpass: Lowpass,
}

impl Resampler {
    pub(super) fn new() -> Box<Self> {
        let (window, block) = ([Plane([0; _]); 2], [Plane([0.0; _]); 2]);
        Box::new(Self { kernel: Kernel::best(), window, block, lowpass: Lowpass::new() })
    }

    /// Prepares a block of `frames` frames. `read` supplies the source frames, starting `frames_before` frames before
    /// `position`.
    #[inline]
    pub(super) fn block(
        &mut self,
        channels: Channels,
        position: u64,
        ratio: Ratio,
        frames: usize,
        read: impl FnOnce(&mut Window),
    ) -> Block<'_> {
        let (fraction, step) = (position % ONE, ratio.step);
        let last = (fraction + (frames as u64 - 1) * step.0) >> FRACTION_BITS;
        let len = (ratio.frames_before() + last + 1 + ratio.frames_after()) as usize;
        let [left, right] = self.window.each_mut().map(|plane| &mut plane.0[..len]);
        let mut window = Window { channels, left, right, filled: 0 };
        read(&mut window);
        if window.missing() > 0 {
            window.hold_last_frame();
        }
        if step.0 > ONE {
            for plane in &mut self.window[..channels.count()] {
                self.lowpass.apply(&self.kernel, step, &mut plane.0[..len]);
            }
        }
        Block { resampler: self, channels, position: fraction, step, frames, envelope: None }
    }
}

/// A block of one voice, ready to be resampled.
pub(super) struct Block<'a> {
    resampler: &'a mut Resampler,
    channels: Channels,
    /// The first frame's position in the window.
    position: u64,
    step: Step,
    frames: usize,
    /// `None` if the envelope is flat.
    pub(super) envelope: Option<Envelope>,
}

impl<'a> Block<'a> {
    pub(super) fn len(&self) -> usize {
        self.frames
    }

    /// Returns left and right, resampled and with the envelope applied.
    pub(super) fn render(self) -> [&'a [f32]; 2] {
        let Resampler { kernel, window, block, .. } = self.resampler;
        let (first, fraction) = ((self.position >> FRACTION_BITS) as usize, self.position % ONE);
        for (source, out) in window.iter().zip(&mut *block).take(self.channels.count()) {
            let source = &source.0[first..];
            if self.step.0 == ONE {
                for (out, &frame) in out.0[..self.frames].iter_mut().zip(source) {
                    *out = frame.into();
                }
            } else {
                let groups = &mut out.0.as_chunks_mut().0[..self.frames.div_ceil(LANES)];
                kernel.resample(source, fraction, self.step, groups);
            }
            let out = &mut out.0[..self.frames];
            if self.step.0 > ONE {
                for value in &mut *out {
                    *value /= lowpass::HEADROOM;
                }
            }
            if let Some(envelope) = &self.envelope {
                for (frame, value) in out.iter_mut().enumerate() {
                    *value *= envelope.at(frame);
                }
            }
        }
        [0, self.channels.count() - 1].map(|plane| &block[plane].0[..self.frames])
    }

    /// Adds the block to the start of the bus.
    #[inline]
    pub(super) fn add_to(mut self, bus: [&mut [f32]; 2], gains: [Ramp; 2]) {
        let [left, right] = bus.map(|side| &mut side[..self.frames]);
        let kernel = self.resampler.kernel;
        let mut done = 0;
        if self.channels == Channels::Mono && self.step.0 < ONE && self.envelope.is_none() && gains[0].frames_left == 0
        {
            let source = &self.resampler.window[0].0;
            done = kernel.mix(source, self.position, self.step, gains.map(|gain| gain.target), [left, right]);
            self.position += done as u64 * self.step.0;
            self.frames -= done;
        }
        if self.frames > 0 {
            kernel.add(self.render(), gains, [&mut left[done..], &mut right[done..]]);
        }
    }
}

/// Converts one channel of a whole sample to another rate, as the mixer would. Peaks past full scale are clipped.
///
/// # Panics
///
/// Panics if a rate is 0, or if `from_rate` is over 100 times `to_rate`.
#[cfg(feature = "cli")]
pub fn resample(channel: &[i16], from_rate: u32, to_rate: u32) -> Vec<i16> {
    assert!(from_rate > 0 && from_rate.div_ceil(100) <= to_rate, "cannot resample {from_rate} Hz to {to_rate} Hz");
    let (mut resampler, ratio) = (Resampler::new(), Ratio::between(from_rate, 0, to_rate));
    let mut out = vec![0; (channel.len() as u64 * u64::from(to_rate)).div_ceil(from_rate.into()) as usize];
    let mut position = 0;
    for out in out.chunks_mut(ratio.longest_block()) {
        let (frame, before) = ((position >> FRACTION_BITS) as usize, ratio.frames_before() as usize);
        let block = resampler.block(Channels::Mono, position, ratio, out.len(), |window| {
            window.extend(std::iter::repeat_n([channel[0]; 2], before.saturating_sub(frame)));
            window.extend_from_pcm(&channel[frame.saturating_sub(before).min(channel.len() - 1)..]);
        });
        for (out, &value) in out.iter_mut().zip(block.render()[0]) {
            *out = super::gain::to_i16(value);
        }
        position += out.len() as u64 * ratio.step.0;
    }
    out
}
