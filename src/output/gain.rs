//! The game's volume curve and its pan law, as gains and in DirectSound's hundredths of a decibel.

use crate::engine::Gain;

/// Amplitude is level to this power, as in the original game.
const CURVE: f32 = 5.0 / 3.0;

/// Gains below this, -140 dB, are 0, so that no product in the mixer is ever a denormal.
const FAINTEST: f32 = 1e-7;

/// The curve maps this level to less than `FAINTEST`. A much lower level would map to a denormal.
const FAINTEST_LEVEL: f32 = 1e-5;

const SILENT_DB: f64 = -10_000.0;

/// Left and right.
pub(super) type Gains = [f32; 2];

/// Pan only lowers the far side.
pub(super) fn pan_gains(pan: f32) -> Gains {
    [(1.0 - pan).min(1.0), (1.0 + pan).min(1.0)]
}

/// The game's volume curve.
#[inline]
pub(super) fn amplitude(level: f32) -> f32 {
    match level {
        1.0 => 1.0,
        ..FAINTEST_LEVEL => 0.0,
        _ => level.powf(CURVE),
    }
}

impl Gain {
    pub(super) fn gains(self) -> Gains {
        let amplitude = amplitude(self.level);
        pan_gains(self.pan).map(|side| side * amplitude).map(|gain| if gain < FAINTEST { 0.0 } else { gain })
    }

    pub(super) fn volume_db(self) -> i32 {
        (10_000.0 / 3.0 * f64::from(self.level).log10()).max(SILENT_DB) as i32
    }

    pub(super) fn pan_db(self) -> i32 {
        let far_side = (2000.0 * (1.0 - f64::from(self.pan.abs())).log10()).max(SILENT_DB);
        far_side.copysign(self.pan.into()) as i32
    }
}

/// The nearest 16-bit value.
#[inline(always)]
pub(super) fn to_i16(value: f32) -> i16 {
    // Adding 1.5 x 2^23 leaves the rounded integer in the low bits. Unlike `round`, it compiles to SIMD everywhere.
    (value.clamp(-32768.0, 32767.0) + 12_582_912.0).to_bits() as i16
}
