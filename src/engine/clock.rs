/// One tick advances rests and the queue by at most this much, so that a slow load does not drop queued plays.
pub(crate) const LONGEST_STEP_MS: u32 = 250;

/// Turns the host's millisecond clock into elapsed time. That clock may start anywhere, wrap, or step back.
#[derive(Default)]
pub(super) struct Clock {
    host_ms: u32,
    state: State,
    elapsed_ms: u32,
    game_ms: u64,
}

#[derive(Default, PartialEq)]
enum State {
    /// The state before the first tick, and after a pause. The time up to the next tick is not counted.
    #[default]
    Starting,
    Running,
    Paused,
}

impl Clock {
    /// Returns the time since the last tick, or `None` while paused.
    pub(super) fn tick(&mut self, host_ms: u32) -> Option<u32> {
        let since = host_ms.wrapping_sub(std::mem::replace(&mut self.host_ms, host_ms));
        self.elapsed_ms = 0;
        let elapsed = match self.state {
            State::Paused => return None,
            State::Starting => 0,
            State::Running => since.cast_signed().max(0).cast_unsigned(),
        };
        self.state = State::Running;
        self.elapsed_ms = elapsed;
        self.game_ms += u64::from(elapsed.min(LONGEST_STEP_MS));
        Some(elapsed)
    }

    pub(super) fn set_paused(&mut self, paused: bool) {
        if paused != self.is_paused() {
            self.state = if paused { State::Paused } else { State::Starting };
        }
    }

    pub(super) fn is_paused(&self) -> bool {
        self.state == State::Paused
    }

    /// The host's clock at the last tick.
    pub(super) fn host_ms(&self) -> u32 {
        self.host_ms
    }

    /// The time that the last tick counted.
    pub(super) fn elapsed_ms(&self) -> u32 {
        self.elapsed_ms
    }

    /// The game's time: the sum of all ticks, each limited to `LONGEST_STEP_MS`.
    pub(super) fn game_ms(&self) -> u64 {
        self.game_ms
    }
}
