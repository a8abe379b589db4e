use std::ops::RangeInclusive;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

/// Random draws that are the same on every platform.
#[derive(Clone)]
pub(crate) struct Rng {
    generator: Pcg32,
    splits: u64,
}

impl Rng {
    pub(super) fn new(seed: u32) -> Self {
        Self::after(seed, 0)
    }

    /// The generator as it is after `splits` calls of `split`. Each of them takes two steps.
    pub(crate) fn after(seed: u32, splits: u64) -> Self {
        let mut generator = Pcg32::seed_from_u64(seed.into());
        generator.advance(splits.wrapping_mul(2));
        Self { generator, splits }
    }

    pub(super) fn splits(&self) -> u64 {
        self.splits
    }

    /// Makes a generator for one play. Each play has its own, so editing one sound does not change the random choices
    /// of the others.
    pub(super) fn split(&mut self) -> Self {
        self.splits = self.splits.wrapping_add(1);
        Self { generator: Pcg32::new(self.generator.next_u64(), 0), splits: 0 }
    }

    pub(crate) fn below(&mut self, count: u32) -> u32 {
        match count {
            0 | 1 => 0,
            _ => ((u128::from(self.generator.next_u64()) * u128::from(count)) >> 64) as u32,
        }
    }

    pub(super) fn shift(&mut self, percent: &RangeInclusive<i32>) -> i32 {
        percent.start().wrapping_add_unsigned(self.below(percent.end().abs_diff(*percent.start()) + 1))
    }

    pub(super) fn delay(&mut self, ms: &RangeInclusive<u32>) -> u32 {
        ms.start() + self.below(ms.end() - ms.start() + 1)
    }
}
