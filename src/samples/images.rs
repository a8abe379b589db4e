//! File images that the host has played, so that one played again is not decoded again.

use std::collections::VecDeque;
use std::sync::Arc;

use ts_sound_formats::decode::Sample;

use super::clip::Clip;
use super::set::SampleSet;

const MAX_IMAGES: usize = 128;
const MAX_BYTES: usize = 4 << 20;

/// Images are known by their bytes, since a host may put another at the same address.
#[derive(Default)]
pub(crate) struct Images {
    /// The latest is first.
    kept: VecDeque<(Box<[u8]>, Arc<SampleSet>)>,
}

impl Images {
    pub(crate) fn find(&mut self, file: &[u8]) -> Option<Arc<SampleSet>> {
        let found = self.kept.remove(self.kept.iter().position(|(kept, _)| **kept == *file)?)?;
        Some(Arc::clone(&self.kept.push_front_mut(found).1))
    }

    /// The latest is kept whatever its size, and the others as far as they fit.
    pub(crate) fn keep(&mut self, file: &[u8], sample: Sample) -> Arc<SampleSet> {
        let set = SampleSet::of(Arc::new(Clip::from(sample)));
        self.kept.push_front((file.into(), Arc::clone(&set)));
        let totals = self.kept.iter().scan(0, |bytes, (file, set)| {
            *bytes += file.len() + set.sample(0).bytes();
            Some(*bytes)
        });
        self.kept.truncate(totals.take_while(|&bytes| bytes <= MAX_BYTES).count().clamp(1, MAX_IMAGES));
        set
    }
}
