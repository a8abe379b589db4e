//! ts-sound's mix, played through one looping buffer on the game's own DirectSound device.

#[cfg(in_game)]
pub mod direct_sound;
mod ring;
#[cfg(in_game)]
pub mod thread;

/// Twice that of the game's samples.
pub const SAMPLE_RATE: u32 = 44_100;
