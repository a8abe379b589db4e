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

/// While the gain holds, this many frames are checked at once.
const RUN_FRAMES: usize = 64;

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
    // This is `KNEE + over * RANGE / (over + RANGE)`, divided by the peak, with only one division.
    (KNEE * (over + RANGE) + over * RANGE) / ((KNEE + over) * (over + RANGE))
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
        if self.gain == 1.0 && allows(gains, 1.0) {
            return;
        }
        for gains in gains.chunks_mut(RUN_FRAMES) {
            self.follow(gains);
        }
        for side in bus {
            for (value, gain) in side.iter_mut().zip(&*gains) {
                *value *= gain;
            }
        }
    }

    /// Replaces each allowed gain with the gain to use.
    fn follow(&mut self, gains: &mut [f32]) {
        let Self { mut gain, mut hold_left, .. } = *self;
        let frames = gains.len() as u32;
        if hold_left >= frames && allows(gains, gain) {
            gains.fill(gain);
            hold_left -= frames;
        } else {
            for allowed in gains {
                if hold_left > 0 {
                    hold_left -= 1;
                } else {
                    gain *= self.release;
                }
                if gain > *allowed {
                    gain = *allowed;
                    hold_left = if gain < 1.0 { self.hold_frames } else { 0 };
                }
                *allowed = gain;
            }
        }
        self.gain = gain;
        self.hold_left = hold_left;
    }
}

/// Whether every frame allows `gain`. Unlike `all`, `fold` compiles to SIMD.
fn allows(gains: &[f32], gain: f32) -> bool {
    gains.iter().fold(true, |all, &allowed| all & (allowed >= gain))
}
