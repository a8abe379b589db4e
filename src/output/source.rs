//! A voice's audio as a run of clips: the samples of its plan in their order, or one feed.

use std::iter;
use std::sync::Arc;

use ts_sound_formats::decode::Format;

use super::resampler::{FRAMES_BEFORE, Window};
use crate::engine::{Cycles, Ending, Plan};
use crate::samples::{Audio, Clip, Extent, PcmRing, SampleSet};

#[derive(Clone)]
pub(super) enum Source {
    Samples(Sequence),
    /// `last_cycle_at` is a frame of the cycle that it ends with, or nothing while it is endless.
    Ring {
        feed: Arc<PcmRing>,
        last_cycle_at: Option<u64>,
    },
}

impl Source {
    pub(super) fn new(audio: Audio, plan: Plan) -> Self {
        match audio {
            Audio::Samples(kit) => Self::Samples(Sequence::new(kit, plan)),
            Audio::Ring(feed) => Self::Ring { feed, last_cycle_at: (plan.cycles != Cycles::Endless).then_some(0) },
        }
    }

    /// The format and length of the clip under way.
    pub(super) fn clip(&self) -> (Format, Extent) {
        match self {
            Self::Samples(sequence) => {
                let sample = sequence.sample(sequence.cue);
                (sample.format, Extent::Whole(sample.frames))
            }
            Self::Ring { feed, last_cycle_at } => (feed.format(), feed.extent(*last_cycle_at)),
        }
    }

    /// Moves on to the next clip, if there is one.
    pub(super) fn next_clip(&mut self) -> Option<()> {
        let Self::Samples(sequence) = self else { return None };
        let next = sequence.cue.next(&sequence.plan)?;
        sequence.previous = Some(std::mem::replace(&mut sequence.cue, next));
        Some(())
    }

    /// How a source ends that is at its last clip.
    pub(super) fn ending(&self) -> Ending {
        match self {
            Self::Samples(sequence) if sequence.cue.cycles == Cycles::OneThenRest => Ending::BeforeRest,
            _ => Ending::Complete,
        }
    }

    pub(super) fn is_in_decay(&self) -> bool {
        matches!(self, Self::Samples(sequence) if sequence.cue.part == Part::Decay)
    }

    /// Makes the cycle that holds `frame` of this clip the last.
    pub(super) fn finish(&mut self, frame: u64) {
        match self {
            Self::Samples(sequence) => sequence.cue.cycles = Cycles::LAST,
            Self::Ring { last_cycle_at, .. } => *last_cycle_at = last_cycle_at.or(Some(frame)),
        }
    }

    /// Lets a feed overwrite what is not needed to play from `frame` on.
    pub(super) fn release(&self, frame: u64) {
        if let Self::Ring { feed, .. } = self {
            feed.release(frame.saturating_sub(FRAMES_BEFORE as u64));
        }
    }

    /// The seconds from `frame` of this clip to the end, unshifted, if there is an end.
    pub(super) fn seconds_left(&self, frame: u64) -> Option<f64> {
        let (format, extent) = self.clip();
        let (end, later) = match (self, extent) {
            (Self::Samples(sequence), Extent::Whole(end) | Extent::SoFar(end)) => (end, sequence.seconds_to_come()?),
            (Self::Ring { .. }, Extent::Whole(end)) => (end, 0.0),
            (Self::Ring { feed, last_cycle_at }, Extent::SoFar(_)) => (feed.likely_end((*last_cycle_at)?), 0.0),
        };
        Some(end.saturating_sub(frame) as f64 / f64::from(format.rate) + later)
    }

    /// Lays out the frames from the one before `frame` on, across seams. At the very start, the first stands in for it.
    pub(super) fn lay_out(&self, frame: u64, end: u64, window: &mut Window) {
        let before = frame.saturating_sub(1);
        match self {
            Self::Samples(sequence) => sequence.lay_out(frame as usize, window),
            Self::Ring { feed, .. } => {
                window.extend(feed.frames(before).take(1));
                window.extend(feed.frames(frame).take((end - frame) as usize));
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct Sequence {
    kit: Arc<SampleSet>,
    plan: Plan,
    cue: Cue,
    previous: Option<Cue>,
}

/// A place in a plan.
#[derive(Clone, Copy)]
struct Cue {
    part: Part,
    sample: u8,
    cycles: Cycles,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Attack,
    Body,
    Decay,
}

impl Cue {
    fn first(plan: &Plan) -> Option<Self> {
        Self::at(Part::Attack, plan.attack, plan.cycles).or_else(|| Self::after_attack(plan, plan.cycles))
    }

    fn next(self, plan: &Plan) -> Option<Self> {
        let next_cycle = || match self.cycles.after_one() {
            Some(cycles) => Self::at(Part::Body, plan.body.first(), cycles),
            None => Self::at(Part::Decay, plan.decay, self.cycles).filter(|_| self.cycles != Cycles::OneThenRest),
        };
        match self.part {
            Part::Attack => Self::after_attack(plan, self.cycles),
            Part::Body => Self::at(Part::Body, plan.body.first_from(self.sample + 1), self.cycles).or_else(next_cycle),
            Part::Decay => None,
        }
    }

    fn after_attack(plan: &Plan, cycles: Cycles) -> Option<Self> {
        Self::at(Part::Body, plan.body.first(), cycles).or(Self::at(Part::Decay, plan.decay, cycles))
    }

    fn at(part: Part, sample: Option<u8>, cycles: Cycles) -> Option<Self> {
        sample.map(|sample| Self { part, sample, cycles })
    }
}

impl Sequence {
    fn new(kit: Arc<SampleSet>, plan: Plan) -> Self {
        Self { kit, plan, cue: Cue::first(&plan).expect("a play with no sample is refused"), previous: None }
    }

    fn sample(&self, cue: Cue) -> &Clip {
        self.kit.sample(cue.sample)
    }

    fn following(&self, from: Cue) -> impl Iterator<Item = &Clip> {
        iter::successors(from.next(&self.plan), |cue| cue.next(&self.plan)).map(|cue| self.sample(cue))
    }

    fn lay_out(&self, frame: usize, window: &mut Window) {
        let sample = self.sample(self.cue);
        if frame == 0 {
            window.extend(self.previous.map_or(frames(sample).next(), |cue| frames(self.sample(cue)).next_back()));
        }
        window.extend_from_pcm(&sample.pcm()[frame.saturating_sub(1) * sample.format.channels.count()..]);
        if window.missing() > 0 {
            window.extend(self.following(self.cue).flat_map(frames));
        }
    }

    /// The length of the samples after this one. Whole cycles are multiplied, since there may be 100,000.
    fn seconds_to_come(&self) -> Option<f64> {
        let seconds = |sample: &Clip| sample.frames as f64 / f64::from(sample.format.rate);
        let (cycles, further) = match self.cue.cycles {
            Cycles::Endless => return None,
            Cycles::Times(count) => (Cycles::LAST, count - 1),
            Cycles::OneThenRest => (Cycles::OneThenRest, 0),
        };
        let cycle: f64 = self.plan.body.iter().map(|index| seconds(self.kit.sample(index))).sum();
        Some(self.following(Cue { cycles, ..self.cue }).map(seconds).sum::<f64>() + f64::from(further) * cycle)
    }
}

fn frames(sample: &Clip) -> impl DoubleEndedIterator<Item = [i16; 2]> {
    sample.pcm().chunks_exact(sample.format.channels.count()).map(|frame| [frame[0], frame[frame.len() - 1]])
}
