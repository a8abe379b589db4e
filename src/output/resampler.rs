//! Turns source frames into frames at the manager's rate, a block at a time.
//!
//! A block's source frames are first laid side by side in a window, with their neighbours from across any seam. The
//! kernels then need to know nothing of loops, seams or streams.

use ts_sound_formats::decode::Channels;

use super::kernels::{FRACTION_BITS, Kernel, LANES, ONE, Step};

pub(super) const BLOCK_FRAMES: usize = 512;

/// The source frames that one block may span.
const WINDOW_FRAMES: usize = 2048;

/// A frame is interpolated from the one before it and the two after it.
pub(super) const FRAMES_BEFORE: usize = 1;
pub(super) const FRAMES_AFTER: usize = 2;

/// One channel of floats, on the scale of 16-bit values. Cache lines are never split.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Plane<const FRAMES: usize>(pub(super) [f32; FRAMES]);

impl<const FRAMES: usize> Plane<FRAMES> {
    pub(super) const SILENT: Self = Self([0.0; FRAMES]);
}

/// The source frames of one block, while they are being laid out.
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
        match self.channels {
            Channels::Mono => self.kernel.widen(pcm, left),
            Channels::Stereo => self.kernel.widen_stereo(pcm, left, right),
        }
        self.filled += self.missing().min(pcm.len() / self.channels.count());
    }

    /// Appends as many frames as are missing.
    pub(super) fn extend(&mut self, frames: impl IntoIterator<Item = [i16; 2]>) {
        for frame in frames.into_iter().take(self.missing()) {
            let [left, right] = frame.map(f32::from);
            self.left[self.filled] = if self.channels == Channels::Mono { (left + right) / 2.0 } else { left };
            self.right[self.filled] = right;
            self.filled += 1;
        }
    }

    /// Past the end of a play its last frame stands in, since a drop to silence would ring.
    fn hold_last_frame(&mut self) {
        for plane in [&mut *self.left, &mut *self.right] {
            let last = plane[self.filled - 1];
            plane[self.filled..].fill(last);
        }
    }
}

/// A block of one voice at the manager's rate.
pub(super) struct Block<'a> {
    left: &'a mut [f32],
    /// Nothing for mono.
    right: Option<&'a mut [f32]>,
}

impl Block<'_> {
    pub(super) fn len(&self) -> usize {
        self.left.len()
    }

    pub(super) fn sides(&self) -> [&[f32]; 2] {
        [self.left, self.right.as_deref().unwrap_or(self.left)]
    }

    pub(super) fn scale(&mut self, gain_at: impl Fn(usize) -> f32) {
        for plane in [Some(&mut *self.left), self.right.as_deref_mut()].into_iter().flatten() {
            plane.iter_mut().enumerate().for_each(|(frame, value)| *value *= gain_at(frame));
        }
    }
}

pub(super) struct Resampler {
    pub(super) kernel: Kernel,
    window: [Plane<{ WINDOW_FRAMES + 2 * LANES }>; 2],
    block: [Plane<BLOCK_FRAMES>; 2],
}

impl Resampler {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self { kernel: Kernel::best(), window: [Plane::SILENT; 2], block: [Plane::SILENT; 2] })
    }

    /// The longest block whose source fits the window.
    pub(super) fn longest_block(step: Step) -> usize {
        let window = WINDOW_FRAMES as u64 * ONE;
        if step.0 * BLOCK_FRAMES as u64 <= window { BLOCK_FRAMES } else { (window / step.0) as usize / LANES * LANES }
    }

    /// Makes `frames` frames. `lay_out` supplies the source, from `FRAMES_BEFORE` the frame that `position` is in.
    pub(super) fn block(
        &mut self,
        channels: Channels,
        position: u64,
        step: Step,
        frames: usize,
        lay_out: impl FnOnce(&mut Window),
    ) -> Block<'_> {
        let fraction = position % ONE;
        let last = ((fraction + (frames as u64 - 1) * step.0) >> FRACTION_BITS) as usize;
        let [left, right] = self.window.each_mut().map(|plane| &mut plane.0[..=FRAMES_BEFORE + last + FRAMES_AFTER]);
        let mut window = Window { kernel: &self.kernel, channels, left, right, filled: 0 };
        lay_out(&mut window);
        if window.missing() > 0 {
            window.hold_last_frame();
        }
        for (source, out) in self.window.iter().zip(&mut self.block).take(channels.count()) {
            self.kernel.resample(&source.0, fraction, step, &mut out.0.as_chunks_mut().0[..frames.div_ceil(LANES)]);
        }
        let [left, right] = self.block.each_mut().map(|plane| &mut plane.0[..frames]);
        Block { left, right: (channels == Channels::Stereo).then_some(right) }
    }
}
