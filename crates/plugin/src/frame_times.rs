//! How long the game's thread spends in the plug-in, frame by frame.

use std::fmt;
use std::time::Duration;

const STEP_MICROS: u128 = 5;

/// The last step stands for 10 ms and anything longer.
const STEPS: usize = 2000;

pub struct FrameTimes {
    frame: i32,
    spent: Duration,
    /// How many frames took each number of steps.
    histogram: Vec<u64>,
}

impl FrameTimes {
    pub fn new() -> Self {
        Self { frame: 0, spent: Duration::ZERO, histogram: vec![0; STEPS + 1] }
    }

    /// Frame 0 lasts through the menus and the loading of a scenario, and is left out.
    pub fn add(&mut self, frame: i32, spent: Duration) {
        if frame != self.frame {
            if self.frame != 0 {
                self.histogram[self.spent.as_micros().div_ceil(STEP_MICROS).min(STEPS as u128) as usize] += 1;
            }
            (self.frame, self.spent) = (frame, Duration::ZERO);
        }
        self.spent += spent;
    }

    pub fn frames(&self) -> u64 {
        self.histogram.iter().sum()
    }

    /// The milliseconds that `percent` of the frames stayed within, rounded up to a step.
    fn percentile(&self, percent: u64) -> f64 {
        let (wanted, mut frames) = ((self.frames() * percent).div_ceil(100), 0);
        let steps = self.histogram.iter().take_while(|&count| {
            frames += count;
            frames < wanted
        });
        steps.count() as f64 * STEP_MICROS as f64 / 1000.0
    }
}

impl fmt::Display for FrameTimes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (median, high, frames) = (self.percentile(50), self.percentile(99), self.frames());
        write!(f, "{median:.3} ms at the median and {high:.3} ms at the 99th percentile, over {frames} frames")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frames_calls_add_up_and_the_slowest_hundredth_is_left_out() {
        let mut times = FrameTimes::new();
        times.add(0, Duration::from_secs(1));
        for frame in 1..=100 {
            times.add(frame, Duration::from_micros(5 * frame as u64));
            times.add(frame, Duration::from_micros(if frame == 100 { 60_000 } else { 5 * frame as u64 }));
        }
        times.add(0, Duration::ZERO);
        assert_eq!(times.to_string(), "0.500 ms at the median and 0.990 ms at the 99th percentile, over 100 frames");
    }
}
