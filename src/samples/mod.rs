//! Decoded audio on its way to a voice: whole samples from the cache, or a feed that is filled as it plays.

mod cache;
mod clip;
mod ring;
mod set;
mod sink;
mod stream;

use std::sync::Arc;

pub(crate) use cache::Cache;
pub(crate) use clip::Clip;
pub(crate) use ring::{Extent, PcmRing};
pub(crate) use set::{SampleMask, SampleSet};
pub(crate) use sink::Sink;
pub use sink::{SinkFormat, SinkStatus};
pub use stream::Repeat;
pub(crate) use stream::Stream;

/// What a play is heard from. The engine only hands it on to the output.
#[derive(Clone)]
pub(crate) enum Audio {
    Samples(Arc<SampleSet>),
    Ring(Arc<PcmRing>),
}

impl Audio {
    /// The samples that can be played. A feed counts as one.
    pub(crate) fn loaded(&self) -> SampleMask {
        match self {
            Self::Samples(kit) => kit.loaded(),
            Self::Ring(_) => SampleMask::only(0),
        }
    }

    /// A stopped stream closes its file at once, so its fade cannot outlast what its feed holds.
    pub(crate) fn longest_fade_ms(&self) -> u32 {
        match self {
            Self::Samples(_) => u32::MAX,
            Self::Ring(_) => PcmRing::LONGEST_FADE_MS,
        }
    }
}
