/// A factor from 0 to 1 that moves to its target in a straight line, tick by tick.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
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
    pub(super) fn at(value: f32) -> Self {
        Self { now: value, target: value, ms_left: 0 }
    }

    /// From where it is now to `target`, over `ms`.
    #[must_use]
    pub(super) fn to(self, target: f32, ms: u32) -> Self {
        Self { now: if ms == 0 { target } else { self.now }, target, ms_left: ms }
    }

    pub(super) fn now(self) -> f32 {
        self.now
    }

    pub(super) fn target(self) -> f32 {
        self.target
    }

    pub(super) fn ms_left(self) -> u32 {
        self.ms_left
    }

    /// Moves on, and tells whether it was under way.
    pub(super) fn advance(&mut self, ms: u32) -> bool {
        if self.ms_left == 0 {
            return false;
        }
        let ms_left = self.ms_left.saturating_sub(ms);
        self.now = self.target + (self.now - self.target) * (ms_left as f32 / self.ms_left as f32);
        self.ms_left = ms_left;
        true
    }
}
