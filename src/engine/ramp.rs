//! Levels that move in a straight line over time.

/// A level from 0 to 1 that moves to its target in a straight line.
#[derive(Clone, Copy)]
pub(crate) struct Ramp {
    now: f32,
    target: f32,
    ms_left: u32,
}

impl Default for Ramp {
    fn default() -> Self {
        Self::at(1.0)
    }
}

impl Ramp {
    pub(crate) fn at(value: f32) -> Self {
        Self { now: value, target: value, ms_left: 0 }
    }

    /// A ramp from the current level to `target`, over `ms`.
    #[must_use]
    pub(crate) fn to(self, target: f32, ms: u32) -> Self {
        // A level this low is silent. Making it 0 keeps denormals, which are slow, off the audio thread.
        let target = if target < 1e-9 { 0.0 } else { target };
        Self { now: if ms == 0 { target } else { self.now }, target, ms_left: ms }
    }

    pub(crate) fn now(self) -> f32 {
        self.now
    }

    pub(crate) fn target(self) -> f32 {
        self.target
    }

    pub(crate) fn ms_left(self) -> u32 {
        self.ms_left
    }

    pub(crate) fn is_moving(self) -> bool {
        self.ms_left > 0
    }

    /// Whether it has come to rest at 0.
    pub(crate) fn is_silent(self) -> bool {
        self.ms_left == 0 && self.target == 0.0
    }

    /// Moves on by `ms`. Returns whether it was moving.
    pub(crate) fn advance(&mut self, ms: u32) -> bool {
        if self.ms_left == 0 {
            return false;
        }
        let ms_left = self.ms_left.saturating_sub(ms);
        self.now = self.target + (self.now - self.target) * (ms_left as f32 / self.ms_left as f32);
        self.ms_left = ms_left;
        true
    }
}
