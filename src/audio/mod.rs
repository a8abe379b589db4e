//! Decoded audio on its way to a voice: whole samples from the cache, or a feed that is filled as it plays.

mod cache;
mod feed;
mod kit;
mod sink;
mod stream;

use std::sync::Arc;

pub(crate) use cache::Cache;
pub(crate) use feed::{Extent, Feed};
pub(crate) use kit::{Kit, SampleSet};
pub(crate) use sink::Sink;
pub use sink::{SinkFormat, SinkStatus};
pub use stream::Repeat;
pub(crate) use stream::Stream;

/// What a play is heard from. The engine only hands it on to the output.
#[derive(Clone)]
pub(crate) enum Audio {
    Kit(Arc<Kit>),
    Feed(Arc<Feed>),
}

impl Audio {
    /// The samples that can be played. A feed counts as one.
    pub(crate) fn loaded(&self) -> SampleSet {
        match self {
            Self::Kit(kit) => kit.loaded(),
            Self::Feed(_) => SampleSet::only(0),
        }
    }

    /// A stopped stream closes its file at once, so its fade cannot outlast what its feed holds.
    pub(crate) fn longest_fade_ms(&self) -> u32 {
        match self {
            Self::Kit(_) => u32::MAX,
            Self::Feed(_) => Feed::LONGEST_FADE_MS,
        }
    }
}
