//! Decoded audio on its way to a voice: a clip from the cache, or a ring that is filled as it plays.

mod cache;
mod catalog;
mod clip;
mod file;
mod load;
mod loader;
mod ring;
mod set;
mod sink;
mod stream;
mod usage;

use std::sync::Arc;

pub(crate) use cache::{Cache, Mode};
pub(crate) use clip::Clip;
pub(crate) use loader::Loader;
pub(crate) use ring::{Extent, PcmRing};
pub(crate) use set::{SampleMask, SampleSet};
pub(crate) use sink::Sink;
pub use sink::{SinkFormat, SinkStatus};
pub use stream::Repeat;
pub(crate) use stream::{Problem, Stream};

/// Takes a warning for the log.
type Warn<'a> = &'a mut dyn FnMut(String);

/// The audio of a play. The engine only passes it on to the output.
#[derive(Clone)]
pub(crate) enum Audio {
    Samples(SampleSet),
    Ring(Arc<PcmRing>),
}

impl Audio {
    /// Whether decoding has failed for one of the samples in `among`.
    pub(crate) fn has_failed(&self, among: SampleMask) -> bool {
        matches!(self, Self::Samples(samples) if among.iter().any(|index| samples.sample(index).has_failed()))
    }
}
