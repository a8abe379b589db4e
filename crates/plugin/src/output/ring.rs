//! Where in the looping buffer to write next, and how much.

use super::SAMPLE_RATE;

const fn frames_in(ms: u32) -> u32 {
    SAMPLE_RATE * ms / 1000
}

pub const FRAMES: u32 = frames_in(1000);

/// How far the mix runs ahead of the write cursor, which is what it adds to a sound's delay.
const SHORTEST_LEAD: u32 = frames_in(40);
const LONGEST_LEAD: u32 = frames_in(160);
const LEAD_STEP: u32 = frames_in(20);

/// The lead shrinks a step after this long without an underrun.
const CALM_FRAMES: u32 = frames_in(20_000);

/// From `at` on: frames of the mix, then silence. So a thread that is held up leaves a gap, and no echo.
#[derive(Debug, PartialEq, Eq)]
pub struct Write {
    pub at: u32,
    pub frames: u32,
    pub silence: u32,
}

pub struct Ring {
    /// The write cursor at the last look, once there has been one.
    cursor: Option<u32>,
    /// How much of the mix lay beyond it.
    queued: u32,
    lead: u32,
    calm: u32,
}

impl Ring {
    pub fn new() -> Self {
        Self { cursor: None, queued: 0, lead: SHORTEST_LEAD, calm: 0 }
    }

    pub fn advance(&mut self, write_cursor: u32) -> Write {
        let last = self.cursor.unwrap_or(write_cursor);
        let moved = (write_cursor + FRAMES - last) % FRAMES;
        // Some drivers' cursors jitter, and a small step back is not nearly a whole lap.
        let (cursor, moved) = if moved > FRAMES - LEAD_STEP { (last, 0) } else { (write_cursor, moved) };
        self.calm += moved;
        if moved > self.queued {
            (self.lead, self.calm) = ((self.lead + LEAD_STEP).min(LONGEST_LEAD), 0);
        } else if self.calm > CALM_FRAMES {
            (self.lead, self.calm) = ((self.lead - LEAD_STEP).max(SHORTEST_LEAD), 0);
        }
        let left = self.queued.saturating_sub(moved);
        let frames = self.lead.saturating_sub(left);
        (self.cursor, self.queued) = (Some(cursor), left + frames);
        Write { at: (cursor + left) % FRAMES, frames, silence: FRAMES * 3 / 4 - self.queued }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Moves the cursor by each of `steps_ms`, and gives the milliseconds that were skipped and mixed at each.
    fn run(steps_ms: impl IntoIterator<Item = i32>) -> Vec<(u32, u32)> {
        let (mut ring, mut cursor) = (Ring::new(), 0_i32);
        let mut end = ring.advance(0).frames;
        let step = |ms: i32| {
            cursor = (cursor + ms * 441 / 10).rem_euclid(FRAMES as i32);
            let write = ring.advance(cursor as u32);
            let skipped = (write.at + FRAMES - end) % FRAMES;
            end = (write.at + write.frames) % FRAMES;
            (skipped * 10 / 441, write.frames * 10 / 441)
        };
        steps_ms.into_iter().map(step).collect()
    }

    #[test]
    fn writes_join_up_lap_after_lap() {
        assert_eq!(run([30; 100]), [(0, 30); 100]);
    }

    #[test]
    fn a_cursor_that_steps_back_loses_nothing() {
        assert_eq!(run([10, -10, 20]), [(0, 10), (0, 0), (0, 10)]);
    }

    #[test]
    fn an_underrun_skips_to_the_cursor_and_lengthens_the_lead_for_a_while() {
        let writes = run([50, 50].into_iter().chain([10; 2100]));
        assert_eq!(writes[..2], [(10, 60), (0, 50)]);
        assert!(writes[2..].iter().all(|&(skipped, _)| skipped == 0));
        assert_eq!(writes[2..].iter().map(|&(_, mixed)| mixed).sum::<u32>(), 21_000 - 20);
    }
}
