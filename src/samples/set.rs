use std::ops::Range;
use std::sync::Arc;

use super::clip::Clip;

/// The samples that a play has chosen. They cannot be evicted while this exists.
#[derive(Clone)]
pub(crate) enum SampleSet {
    /// The usual case, which needs no allocation.
    One(Arc<Clip>),
    /// By position in the sound's `Sounds=` list.
    Many(Arc<[Option<Arc<Clip>>]>),
}

impl SampleSet {
    /// Gets each `wanted` sample from `clip`, or fails with the first position that it does not have.
    #[inline]
    pub(super) fn collect(wanted: SampleMask, mut clip: impl FnMut(u8) -> Option<Arc<Clip>>) -> Result<Self, u8> {
        if let (1, Some(position)) = (wanted.len(), wanted.first()) {
            return clip(position).map(Self::One).ok_or(position);
        }
        let mut clips = [const { None }; 32];
        let mut len = 0;
        for position in wanted.iter() {
            clips[usize::from(position)] = Some(clip(position).ok_or(position)?);
            len = usize::from(position) + 1;
        }
        Ok(Self::Many(clips.into_iter().take(len).collect()))
    }

    #[inline]
    pub(crate) fn sample(&self, position: u8) -> &Clip {
        match self {
            Self::One(clip) => clip,
            Self::Many(clips) => clips[usize::from(position)].as_deref().expect("a plan names only chosen samples"),
        }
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

    pub(crate) fn contains(self, index: u8) -> bool {
        self.0 & 1 << index != 0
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
        let rest = Self(self.0 & u32::MAX.unbounded_shl(index.into()));
        (!rest.is_empty()).then(|| rest.0.trailing_zeros() as u8)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = u8> {
        std::iter::successors(self.first(), move |index| self.first_from(index + 1))
    }
}
