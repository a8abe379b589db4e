//! How far ahead of the device to mix. The lead delays every sound, so it is kept as short as the device allows.

use ts_sound_bank::plugin_settings::MAX_LATENCY_MS;

use super::{Frames, frames_in};

const SHORTEST: Frames = frames_in(6);
const INITIAL: Frames = frames_in(20);
const LONGEST: Frames = frames_in(MAX_LATENCY_MS as i64);

/// Added to the largest demand that was seen.
const MARGIN: Frames = frames_in(3);

/// How long the demand is watched before the lead may shrink.
const FIRST_WINDOW: Frames = frames_in(3000);
const LONGEST_WINDOW: Frames = frames_in(3_600_000);

pub struct Lead {
    frames: Frames,
    shortest: Frames,
    window: Frames,
    window_start: Frames,
    /// The largest demand in this window.
    peak: Frames,
    /// Whether the lead has shrunk since the last underrun.
    has_shrunk: bool,
}

impl Lead {
    /// The player can raise the `minimum`, for a device that runs dry without its cursors showing it.
    pub fn new(now: Frames, minimum: Frames) -> Self {
        Self {
            frames: minimum.max(INITIAL),
            shortest: minimum.max(SHORTEST),
            window: FIRST_WINDOW,
            window_start: now,
            peak: 0,
            has_shrunk: false,
        }
    }

    pub fn frames(&self) -> Frames {
        self.frames
    }

    /// `demand` is the lead that would have been just enough since the last poll.
    pub fn update(&mut self, now: Frames, demand: Frames) {
        let wanted = (demand + MARGIN).min(LONGEST);
        if demand > self.frames {
            // One long stall must not add a long delay, so the lead grows in steps.
            self.frames = wanted.min(2 * self.frames + INITIAL);
            if std::mem::take(&mut self.has_shrunk) {
                // The window was too short to show this demand.
                self.window = (4 * self.window).min(LONGEST_WINDOW);
            }
            self.start_window(now);
            return;
        }
        self.frames = self.frames.max(wanted);
        self.peak = self.peak.max(wanted);
        if now - self.window_start >= self.window {
            let enough = self.peak.max(self.shortest);
            if enough < self.frames {
                self.has_shrunk = true;
                self.frames = enough;
            }
            self.start_window(now);
        }
    }

    fn start_window(&mut self, now: Frames) {
        self.window_start = now;
        self.peak = 0;
    }
}
