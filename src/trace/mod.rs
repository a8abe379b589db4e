//! Scenes and traces: timed calls as text, which a person writes or a game records, and replaying them.
//!
//! Decisions follow from the calls, the random draws, the shroud and what the output reports, so a trace holds all four.
//! [`Manager::trace`](crate::Manager::trace) writes one. Reading and replaying need the feature `scenes`.

mod action;
mod decision;
mod journal;
#[cfg(feature = "scenes")]
mod read;
mod recorder;
#[cfg(feature = "scenes")]
mod replay;
#[cfg(feature = "scenes")]
mod scene;
mod snapshot;
mod text;

pub(crate) use journal::{Finding, ReplayMode, Shroud, Tracing, silence};
#[cfg(feature = "scenes")]
pub use {
    read::parse_time,
    replay::{Divergence, LINGER_MS, Listener, Replayed, Replayer},
    scene::Scene,
};
