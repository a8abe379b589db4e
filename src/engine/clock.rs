/// One tick moves waits on by no more than this, so that a game that was busy loading drops nothing.
pub(crate) const LONGEST_STEP_MS: u32 = 250;

/// Turns the host's millisecond clock, which starts anywhere, wraps and may step back, into time that has passed.
#[derive(Default)]
pub(super) struct Clock {
    host_ms: u32,
    state: State,
    elapsed_ms: u32,
    game_ms: u64,
}

#[derive(Default, PartialEq)]
enum State {
    /// Before the first tick, and after a pause: how much of the time up to the next tick counts is unknown.
    #[default]
    Starting,
    Running,
    Paused,
}

impl Clock {
    /// The time since the last tick, or nothing while paused.
    pub(super) fn tick(&mut self, host_ms: u32) -> Option<u32> {
        let since = host_ms.wrapping_sub(std::mem::replace(&mut self.host_ms, host_ms));
        self.elapsed_ms = 0;
        let elapsed = match self.state {
            State::Paused => return None,
            State::Starting => 0,
            State::Running => since.cast_signed().max(0).cast_unsigned(),
        };
        (self.state, self.elapsed_ms) = (State::Running, elapsed);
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

    /// What the last tick gave, or 0.
    pub(super) fn elapsed_ms(&self) -> u32 {
        self.elapsed_ms
    }

    /// The sum of all steps.
    pub(super) fn game_ms(&self) -> u64 {
        self.game_ms
    }
}
