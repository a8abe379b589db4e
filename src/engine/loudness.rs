/// How loud a play is, from 0 to 1, before group and master levels.
///
/// It compares as the decimals that a modder wrote would: 0.72 is exactly a tenth below 0.8, not a rounding error more.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loudness(f64);

/// Above the error of an `f32` volume, and far below any difference that can be heard.
const ROUNDING: f64 = 1e-6;

/// Whether `value` is below `bound` by more than rounding explains.
pub(super) fn is_below(value: f64, bound: f64) -> bool {
    value < bound * (1.0 - ROUNDING)
}

impl Loudness {
    pub(super) fn new(value: f64) -> Self {
        Self(value.clamp(0.0, 1.0))
    }

    pub(super) fn get(self) -> f64 {
        self.0
    }

    pub(super) fn min(self, other: Self) -> Self {
        if other.0 < self.0 { other } else { self }
    }

    pub(super) fn is_above(self, other: Self) -> bool {
        is_below(other.0, self.0)
    }

    pub(super) fn is_over_a_tenth_below(self, other: Self) -> bool {
        is_below(self.0, other.0 * 0.9)
    }

    pub(super) fn is_within_a_percent_of(self, other: Self) -> bool {
        !is_below(self.0, other.0 * 0.99) && !is_below(other.0 * 1.01, self.0)
    }
}
