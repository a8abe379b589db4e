//! The interpolation filter: a windowed sinc of 16 taps, tabulated for 1,024 positions between two frames.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use super::{FRACTION_BITS, ONE};

/// The source frames that one output frame is made from.
pub(in crate::output) const TAPS: usize = 16;

/// How many of the taps come before the frame that a position lies in.
pub(in crate::output) const TAPS_BEFORE: usize = TAPS / 2 - 1;

/// Rounding a position to a phase adds noise, 64 dB below a tone of 8 kHz in a source of 22,050 Hz. Twice as many
/// phases would no longer fit a processor's first-level cache.
pub(super) const PHASE_BITS: u32 = 10;
const PHASES: usize = 1 << PHASE_BITS;

/// As a fraction of the source's rate. At 22,050 Hz, 8 kHz loses 0.3 dB, and its image at 14 kHz is 72 dB down.
const CUTOFF: f32 = 0.465;

/// The taps of each phase add up to exactly this, so a constant input gives a constant output. Their magnitudes add
/// up to less than twice this, so no input overflows a sum of 32 bits.
pub(super) const UNITY: f32 = 32768.0;

/// The taps of each phase. No phase straddles a cache line.
#[repr(align(64))]
pub(super) struct Table(pub(super) [[i16; TAPS]; PHASES]);

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(|| Table(std::array::from_fn(taps_of_phase)));

impl Table {
    #[inline]
    pub(super) fn taps(&self, position: u64) -> &[i16; TAPS] {
        &self.0[((position % ONE) >> (FRACTION_BITS - PHASE_BITS)) as usize]
    }
}

fn taps_of_phase(phase: usize) -> [i16; TAPS] {
    let centre = TAPS_BEFORE as f32 + (phase as f32 + 0.5) / PHASES as f32;
    let exact: [f32; TAPS] = std::array::from_fn(|tap| windowed_sinc(tap as f32 - centre, CUTOFF, TAPS as f32 / 2.0));
    let scale = UNITY / exact.iter().sum::<f32>();
    let mut taps = exact.map(|tap| (tap * scale).round() as i16);
    let rounding_error = taps.iter().copied().map(i32::from).sum::<i32>() - UNITY as i32;
    taps[centre.round() as usize] -= rounding_error as i16;
    taps
}

/// A low-pass filter's tap at `distance` frames from its centre, not normalised. `cutoff` is a fraction of the sample
/// rate. The Blackman window reaches zero at `half_width` frames.
pub(in crate::output) fn windowed_sinc(distance: f32, cutoff: f32, half_width: f32) -> f32 {
    let angle = TAU * cutoff * distance;
    let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
    let cosine = (PI * distance / half_width).cos();
    sinc * (0.34 + 0.5 * cosine + 0.16 * cosine * cosine)
}
