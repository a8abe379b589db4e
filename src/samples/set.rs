use std::ops::Range;
use std::sync::Arc;

use super::clip::Clip;

/// A sound's samples, in the order of its `Sounds=` line, with a hole where one did not load.
pub(crate) struct SampleSet {
    samples: Box<[Option<Arc<Clip>>]>,
    loaded: SampleMask,
}

impl SampleSet {
    pub(crate) fn new(samples: impl IntoIterator<Item = Option<Arc<Clip>>>) -> Self {
        let samples: Box<[_]> = samples.into_iter().collect();
        let loaded = samples.iter().rev().fold(0, |bits, sample| bits << 1 | u32::from(sample.is_some()));
        Self { samples, loaded: SampleMask(loaded) }
    }

    pub(crate) fn loaded(&self) -> SampleMask {
        self.loaded
    }

    pub(crate) fn sample(&self, index: u8) -> &Clip {
        self.samples[usize::from(index)].as_deref().expect("plans name only samples that loaded")
    }
}

/// Some of the up to 32 samples of a sound, by position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SampleMask(u32);

impl SampleMask {
    pub(crate) fn only(index: u8) -> Self {
        Self(1 << index)
    }

    pub(crate) fn within(self, range: Range<usize>) -> Self {
        let below = |end: usize| ((1u64 << end) - 1) as u32;
        Self(self.0 & below(range.end) & !below(range.start))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub(crate) fn first(self) -> Option<u8> {
        self.first_from(0)
    }

    pub(crate) fn first_from(self, index: u8) -> Option<u8> {
        let rest = self.within(index.into()..32);
        (!rest.is_empty()).then(|| rest.0.trailing_zeros() as u8)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = u8> {
        std::iter::successors(self.first(), move |index| self.first_from(index + 1))
    }
}
