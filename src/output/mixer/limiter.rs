//! Keeps the mix within full scale by lowering its gain, so that the wave keeps its shape.
//!
//! The gain drops at once for a new peak, holds, and then recovers slowly. There is no look-ahead, so the limiter adds
//! no delay. The edge that rises to a new peak is rounded off instead, and later waves of that height pass unbent.

use crate::output::frames_in;
use crate::output::kernels::BLOCK_FRAMES;

pub(super) const FULL_SCALE: f32 = 32768.0;

/// A mix up to here is left exactly as it is.
const KNEE: f32 = 0.9 * FULL_SCALE;

/// The other sounds are ducked so that they and speech stay within this together. The gain that speech shares with
/// them then never falls below `1 / 1.8`, which is -5.1 dB.
const SPEECH_AND_REST: f32 = 1.8 * FULL_SCALE;

/// Speech that is too loud by itself still leaves the other sounds this much.
const LEAST_ROOM: f32 = 0.25 * FULL_SCALE;

/// Longer than a cycle of the lowest audible tone, so that the gain does not follow the wave.
const HOLD_MS: u32 = 50;

const RELEASE_DB_PER_SECOND: f32 = 12.0;

/// Left and right.
type Bus<'a> = [&'a mut [f32]; 2];

pub(super) struct Limiter {
    /// The gain of everything but speech.
    ducking: Follower,
    /// The gain of the whole mix.
    master: Follower,
}

impl Limiter {
    pub(super) fn new(rate: u32) -> Self {
        Self { ducking: Follower::new(rate), master: Follower::new(rate) }
    }

    /// Adds `speech` to `mix`, and limits the sum.
    pub(super) fn process(&mut self, [left, right]: Bus, speech: [&[f32]; 2]) {
        let gains = &mut [0.0; BLOCK_FRAMES][..left.len()];
        for ((gain, rest), speech) in gains.iter_mut().zip(peaks([left, right])).zip(peaks(speech)) {
            let room = larger(SPEECH_AND_REST - speech, LEAST_ROOM);
            *gain = room / larger(rest, room);
        }
        self.ducking.apply(gains, [left, right]);

        for (side, speech) in [&mut *left, &mut *right].into_iter().zip(speech) {
            for (value, speech) in side.iter_mut().zip(speech) {
                *value += speech;
            }
        }

        for (gain, peak) in gains.iter_mut().zip(peaks([left, right])) {
            *gain = gain_for(peak);
        }
        self.master.apply(gains, [left, right]);
    }
}

/// The louder side of each frame.
fn peaks([left, right]: [&[f32]; 2]) -> impl Iterator<Item = f32> {
    left.iter().zip(right).map(|(left, right)| larger(left.abs(), right.abs()))
}

/// The gain that brings `peak` within full scale. Above the knee, the result bends towards full scale with no corner.
fn gain_for(peak: f32) -> f32 {
    // Stopping one 16-bit step short of full scale leaves room for rounding errors.
    const RANGE: f32 = FULL_SCALE - 1.0 - KNEE;
    let over = larger(peak - KNEE, 0.0);
    (KNEE + over * RANGE / (over + RANGE)) / (KNEE + over)
}

/// `f32::max` also handles NaN, which makes it slower. A mix has no NaN.
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// A gain that falls at once, holds, and recovers slowly.
struct Follower {
    gain: f32,
    hold_left: u32,
    hold_frames: u32,
    /// The factor by which the gain recovers in one frame.
    release: f32,
}

impl Follower {
    fn new(rate: u32) -> Self {
        let release = 10f32.powf(RELEASE_DB_PER_SECOND / 20.0 / rate as f32);
        Self { gain: 1.0, hold_left: 0, hold_frames: frames_in(HOLD_MS, rate) as u32, release }
    }

    /// Scales the bus. `gains` holds the highest gain that each frame allows, and is overwritten.
    fn apply(&mut self, gains: &mut [f32], bus: Bus) {
        let is_idle = self.gain == 1.0 && gains.iter().fold(true, |all, &gain| all & (gain == 1.0));
        if is_idle {
            return;
        }
        for gain in &mut *gains {
            *gain = self.follow(*gain);
        }
        for side in bus {
            for (value, gain) in side.iter_mut().zip(&*gains) {
                *value *= gain;
            }
        }
    }

    fn follow(&mut self, allowed: f32) -> f32 {
        if self.hold_left > 0 {
            self.hold_left -= 1;
        } else {
            self.gain *= self.release;
        }
        if self.gain > allowed {
            self.gain = allowed;
            self.hold_left = if allowed < 1.0 { self.hold_frames } else { 0 };
        }
        self.gain
    }
}
