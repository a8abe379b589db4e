//! Turns source frames into frames at the output's rate, a block at a time.
//!
//! A block's source frames are first copied into a window, with their neighbours from across any seam. The kernels
//! then need to know nothing of loops, seams or streams.

use ts_sound_formats::decode::Channels;

use super::envelope::Envelope;
use super::kernels::{BLOCK_FRAMES, FRACTION_BITS, Kernel, LANES, ONE, Ramp, Step};
use super::lowpass::{self, Lowpass};

/// The source frames that one block may span.
pub(super) const WINDOW_FRAMES: usize = 2048;

/// How a source is read for an output.
#[derive(Clone, Copy)]
pub(super) struct Ratio {
    pub(super) step: Step,
    /// Of the low-pass filter, if there is one.
    reach: u16,
}

impl Ratio {
    pub(super) fn between(source_rate: u32, pitch_shift: i32, output_rate: u32) -> Self {
        let step = Step::between(source_rate, pitch_shift, output_rate);
        Self { step, reach: lowpass::reach(source_rate, output_rate, step) as u16 }
    }

    /// An output frame is made from this many source frames before the one that it lies in.
    pub(super) fn frames_before(self) -> u64 {
        1 + u64::from(self.reach)
    }

    /// And from this many after it.
    pub(super) fn frames_after(self) -> u64 {
        2 + u64::from(self.reach)
    }

    /// The longest block whose source fits the window.
    pub(super) fn longest_block(self) -> usize {
        let (window, step) = ((WINDOW_FRAMES as u64 - 2 * u64::from(self.reach)) * ONE, self.step.0);
        if step * BLOCK_FRAMES as u64 <= window { BLOCK_FRAMES } else { (window / step) as usize / LANES * LANES }
    }
}

/// One channel of floats, on the scale of 16-bit values. Cache lines are never split.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Plane<const FRAMES: usize>(pub(super) [f32; FRAMES]);

impl<const FRAMES: usize> Plane<FRAMES> {
    pub(super) const SILENT: Self = Self([0.0; FRAMES]);
}

/// The source frames of one block, while they are being copied.
pub(super) struct Window<'a> {
    kernel: &'a Kernel,
    channels: Channels,
    left: &'a mut [f32],
    right: &'a mut [f32],
    filled: usize,
}

impl Window<'_> {
    pub(super) fn missing(&self) -> usize {
        self.left.len() - self.filled
    }

    /// Appends as much as is missing of PCM that has the window's own channels.
    pub(super) fn extend_from_pcm(&mut self, pcm: &[i16]) {
        let (left, right) = (&mut self.left[self.filled..], &mut self.right[self.filled..]);
        self.filled += match self.channels {
            Channels::Mono => {
                self.kernel.widen(pcm, left);
                left.len().min(pcm.len())
            }
            Channels::Stereo => {
                self.kernel.widen_stereo(pcm, left, right);
                left.len().min(pcm.len() / 2)
            }
        };
    }

    /// Appends as many frames as are missing.
    pub(super) fn extend<T: Into<f32>>(&mut self, frames: impl IntoIterator<Item = [T; 2]>) {
        for frame in frames.into_iter().take(self.missing()) {
            let [left, right] = frame.map(T::into);
            self.left[self.filled] = if self.channels == Channels::Mono { (left + right) / 2.0 } else { left };
            self.right[self.filled] = right;
            self.filled += 1;
        }
    }

    /// Past the end of a play its last frame stands in, since a drop to silence would ring.
    fn hold_last_frame(&mut self) {
        for plane in [&mut *self.left, &mut *self.right] {
            let last = plane[..self.filled].last().copied().unwrap_or_default();
            plane[self.filled..].fill(last);
        }
    }
}

type WindowPlane = Plane<{ WINDOW_FRAMES + 4 * LANES }>;

pub(super) struct Resampler {
    kernel: Kernel,
    lowpass: Lowpass,
    window: [WindowPlane; 2],
    unfiltered: [WindowPlane; 2],
    block: [Plane<BLOCK_FRAMES>; 2],
}

impl Resampler {
    pub(super) fn new() -> Box<Self> {
        let (window, block) = ([Plane::SILENT; 2], [Plane::SILENT; 2]);
        Box::new(Self { kernel: Kernel::best(), lowpass: Lowpass::new(), window, unfiltered: window, block })
    }

    /// Prepares `frames` frames. `read` supplies the source, from `frames_before` the frame that `position` is in.
    #[inline]
    pub(super) fn block(
        &mut self,
        channels: Channels,
        position: u64,
        ratio: Ratio,
        frames: usize,
        read: impl FnOnce(&mut Window),
    ) -> Block<'_> {
        let (fraction, step, reach) = (position % ONE, ratio.step, usize::from(ratio.reach));
        let last = (fraction + (frames as u64 - 1) * step.0) >> FRACTION_BITS;
        let len = (ratio.frames_before() + last + 1 + ratio.frames_after()) as usize;
        let planes = if reach == 0 { &mut self.window } else { &mut self.unfiltered };
        let [left, right] = planes.each_mut().map(|plane| &mut plane.0[..len]);
        let mut window = Window { kernel: &self.kernel, channels, left, right, filled: 0 };
        read(&mut window);
        if window.missing() > 0 {
            window.hold_last_frame();
        }
        if reach > 0 {
            let taps = self.lowpass.taps(step, reach);
            for (source, out) in self.unfiltered.iter().zip(&mut self.window).take(channels.count()) {
                self.kernel.filter(&source.0, taps, &mut out.0[..len - 2 * reach]);
            }
        }
        Block { resampler: self, channels, fraction, step, frames, envelope: None }
    }
}

/// A block of one voice, ready to be resampled.
pub(super) struct Block<'a> {
    resampler: &'a mut Resampler,
    channels: Channels,
    fraction: u64,
    step: Step,
    frames: usize,
    /// Nothing if it is flat.
    pub(super) envelope: Option<Envelope>,
}

impl<'a> Block<'a> {
    pub(super) fn len(&self) -> usize {
        self.frames
    }

    /// Gives left and right.
    pub(super) fn render(self) -> [&'a [f32]; 2] {
        let Resampler { kernel, window, block, .. } = self.resampler;
        for (source, out) in window.iter().zip(&mut *block).take(self.channels.count()) {
            let groups = &mut out.0.as_chunks_mut().0[..self.frames.div_ceil(LANES)];
            kernel.resample(&source.0, self.fraction, self.step, groups);
            if let Some(envelope) = &self.envelope {
                out.0[..self.frames].iter_mut().enumerate().for_each(|(frame, value)| *value *= envelope.at(frame));
            }
        }
        [0, self.channels.count() - 1].map(|plane| &block[plane].0[..self.frames])
    }

    /// Adds it to the start of the bus.
    #[inline]
    pub(super) fn add_to(self, bus: [&mut [f32]; 2], gains: [Ramp; 2]) {
        let bus = bus.map(|side| &mut side[..self.frames]);
        if self.channels == Channels::Mono && self.envelope.is_none() && gains[0].frames_left == 0 {
            let Resampler { kernel, window, .. } = self.resampler;
            kernel.mix(&window[0].0, self.fraction, self.step, gains.map(|gain| gain.target), bus);
        } else {
            let kernel = self.resampler.kernel;
            kernel.add(self.render(), gains, bus);
        }
    }
}
