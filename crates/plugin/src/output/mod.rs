//! ts-sound's mix, played through one looping DirectSound buffer.
//!
//! `thread` polls a `player`, which replaces the device when it fails. `ring` says what to write where, and `lead`
//! says how far ahead of the device that is. Those three are pure, and `tests` runs them on simulated devices.

#[cfg(in_game)]
pub mod direct_sound;
mod lead;
mod player;
mod ring;
#[cfg(test)]
mod tests;
#[cfg(in_game)]
pub mod thread;

/// Twice that of the game's samples.
pub const SAMPLE_RATE: u32 = 44_100;

type Frame = [i16; 2];

/// A time, a duration or a position, counted in frames.
type Frames = i64;

const fn frames_in(ms: i64) -> Frames {
    SAMPLE_RATE as Frames * ms / 1000
}

const fn ms_in(frames: Frames) -> i64 {
    (frames * 1000 + SAMPLE_RATE as Frames / 2) / SAMPLE_RATE as Frames
}
