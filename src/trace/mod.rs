//! A trace: what a game asked of its manager, and what was decided, written as a scene that the command can replay.
//!
//! Decisions follow from the calls, the rng, the shroud and what the output reports, so a trace holds all four.

mod call;
mod recorder;
mod text;

#[cfg(feature = "scenes")]
pub use crate::scene::{Divergence, LINGER_MS, Listener, Replayed, Replayer, Scene, parse_time};
pub(crate) use call::{Call, Change, Decision, Label, Request, Source, checksum};
pub(crate) use recorder::Recorder;
#[cfg(feature = "scenes")]
pub(crate) use text::{GROUPS, KINDS, REASONS, word_for};

/// The version of the scene format that is written, and the latest that is read.
pub(crate) const VERSION: u32 = 1;

/// The limits of a scene. A trace stops short of them, so that every trace can be opened.
pub(crate) const MAX_BYTES: usize = 256 << 20;
pub(crate) const MAX_LINES: usize = 10_000_000;
pub(crate) const MAX_MS: u32 = 24 * 60 * 60 * 1000;
