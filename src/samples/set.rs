use std::ops::Range;
use std::sync::Arc;

use super::clip::Clip;

/// A sound's samples, in the order of its `Sounds=` line, with a hole where one is not in memory.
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

    /// The set of a sound with one sample.
    pub(crate) fn of(clip: Arc<Clip>) -> Arc<Self> {
        Arc::new(Self::new([Some(clip)]))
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

    /// Those of `among` for which `is_wanted` holds.
    pub(crate) fn of(among: Range<usize>, mut is_wanted: impl FnMut(u8) -> bool) -> Self {
        among.map(|index| index as u8).filter(|&index| is_wanted(index)).fold(Self(0), Self::with)
    }

    pub(crate) fn with(self, index: u8) -> Self {
        Self(self.0 | 1 << index)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn without(self, index: u8) -> Self {
        Self(self.0 & !(1 << index))
    }

    pub(crate) fn contains(self, index: u8) -> bool {
        self.covers(Self::only(index))
    }

    pub(crate) fn covers(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    fn within(self, range: Range<usize>) -> Self {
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
