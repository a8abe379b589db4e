//! Decoded audio on its way to a voice: whole samples from the cache, or a ring that is filled as it plays.

mod cache;
mod catalog;
mod clip;
mod file;
mod images;
mod loader;
mod lru;
mod ring;
mod set;
mod sink;
mod stream;

use std::sync::Arc;

pub(crate) use cache::Cache;
pub(crate) use catalog::Decoding;
#[cfg(feature = "scenes")]
pub(crate) use catalog::Keeps;
pub(crate) use clip::Clip;
pub(crate) use images::Images;
pub(crate) use loader::Loader;
pub(crate) use ring::{Extent, PcmRing};
pub(crate) use set::{SampleMask, SampleSet};
pub(crate) use sink::Sink;
pub use sink::{SinkFormat, SinkStatus};
pub use stream::Repeat;
pub(crate) use stream::{Problem, Stream};

/// What a play is heard from. The engine only hands it on to the output.
#[derive(Clone)]
pub(crate) enum Audio {
    Samples(Arc<SampleSet>),
    Ring(Arc<PcmRing>),
}

impl Audio {
    /// Whether the worker has had to give up on one of the samples `among`.
    pub(crate) fn has_failed(&self, among: SampleMask) -> bool {
        matches!(self, Self::Samples(samples) if among.iter().any(|index| samples.sample(index).has_failed()))
    }
}
