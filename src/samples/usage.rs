//! Counts the memory that audio holds, for the cache's budget.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A total of bytes. Clones share it.
#[derive(Clone, Default)]
pub(super) struct Usage(Arc<AtomicUsize>);

/// Bytes that count in a [`Usage`] until this is dropped.
#[derive(Default)]
pub(super) struct Charge {
    usage: Usage,
    bytes: AtomicUsize,
}

impl Usage {
    pub(super) fn bytes(&self) -> usize {
        self.0.load(Relaxed)
    }

    pub(super) fn charge(&self, bytes: usize) -> Charge {
        self.0.fetch_add(bytes, Relaxed);
        Charge { usage: self.clone(), bytes: bytes.into() }
    }
}

impl Charge {
    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub(super) fn set(&self, bytes: usize) {
        // The addition wraps, so it also subtracts.
        self.usage.0.fetch_add(bytes.wrapping_sub(self.bytes.swap(bytes, Relaxed)), Relaxed);
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
