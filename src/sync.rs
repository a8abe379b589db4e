//! The primitives that the game thread and the audio thread share. `tests/loom.rs` puts checked ones in their place.

pub(crate) use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64, AtomicUsize, Ordering};

/// A value that one thread has at a time, and that nobody ever waits for.
pub(crate) use try_lock::TryLock;
