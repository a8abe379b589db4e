//! A voice's audio as a sequence of clips: the samples of its plan in order, or one ring.

use std::iter;
use std::sync::Arc;

use ts_sound_formats::decode::Format;

use super::resampler::Window;
use crate::engine::{Cycles, Ending, Plan};
use crate::samples::{Audio, Clip, Extent, PcmRing, SampleSet};

#[derive(Clone)]
pub(super) enum Source {
    Samples(Sequence),
    /// `last_cycle_at` is a frame in the last cycle to play, or `None` while the ring loops.
    Ring {
        ring: Arc<PcmRing>,
        last_cycle_at: Option<u64>,
    },
}

impl Source {
    #[inline(always)]
    pub(super) fn new(audio: Audio, plan: Plan) -> Self {
        match audio {
            Audio::Samples(set) => Self::Samples(Sequence::new(set, plan)),
            Audio::Ring(ring) => Self::Ring { ring, last_cycle_at: (plan.cycles != Cycles::Endless).then_some(0) },
        }
    }

    /// The format and length of the current clip.
    #[inline]
    pub(super) fn clip(&self) -> (Format, Extent) {
        match self {
            Self::Samples(sequence) => {
                let sample = sequence.sample(sequence.cue);
                (sample.format, Extent::Whole(sample.frames()))
            }
            Self::Ring { ring, last_cycle_at } => (ring.format(), ring.extent(*last_cycle_at)),
        }
    }

    /// Moves on to the next clip, if there is one.
    pub(super) fn next_clip(&mut self) -> Option<()> {
        let Self::Samples(sequence) = self else { return None };
        let next = sequence.cue.next(&sequence.plan)?;
        sequence.history.rotate_right(1);
        sequence.history[0] = Some(sequence.cue.sample);
        sequence.cue = next;
        Some(())
    }

    /// How the voice ends after its last clip.
    pub(super) fn ending(&self) -> Ending {
        match self {
            Self::Samples(sequence) if sequence.cue.cycles == Cycles::OneThenRest => Ending::BeforeRest,
            _ => Ending::Complete,
        }
    }

    pub(super) fn is_in_decay(&self) -> bool {
        matches!(self, Self::Samples(sequence) if sequence.cue.part == Part::Decay)
    }

    /// Leaves the current clip for the start of the decay, if there is one.
    pub(super) fn skip_to_decay(&mut self) {
        if let Self::Samples(sequence) = self
            && let Some(decay) = Cue::at(Part::Decay, sequence.plan.decay, Cycles::LAST)
        {
            sequence.cue = decay;
            sequence.history = [None; _];
        }
    }

    /// Makes the cycle that holds `frame` of this clip the last.
    pub(super) fn finish(&mut self, frame: u64) {
        match self {
            Self::Samples(sequence) => sequence.cue.cycles = Cycles::LAST,
            Self::Ring { last_cycle_at, .. } => *last_cycle_at = last_cycle_at.or(Some(frame)),
        }
    }

    pub(super) fn loop_endlessly(&mut self) {
        match self {
            Self::Samples(sequence) => sequence.cue.cycles = Cycles::Endless,
            Self::Ring { last_cycle_at, .. } => *last_cycle_at = None,
        }
    }

    /// Notes that the voice has reached `frame`. A ring may overwrite the frames before it.
    pub(super) fn release(&self, frame: u64) {
        match self {
            Self::Samples(sequence) if sequence.is_decoded => {}
            Self::Samples(sequence) => sequence.sample(sequence.cue).note_played(frame),
            Self::Ring { ring, .. } => ring.release(frame),
        }
    }

    /// Whether all of its clips are fully decoded.
    #[inline]
    pub(super) fn is_decoded(&mut self) -> bool {
        let Self::Samples(sequence) = self else { return true };
        sequence.is_decoded = sequence.is_decoded || sequence.clips().all(Clip::is_complete);
        sequence.is_decoded
    }

    /// The number of decoded frames in the current clip, or `None` if it is complete.
    pub(super) fn decoded_part(&self) -> Option<u64> {
        let Self::Samples(sequence) = self else { return None };
        let clip = sequence.sample(sequence.cue);
        (!clip.is_complete()).then(|| clip.decoded() as u64)
    }

    /// Returns whether this is a stream that ended before the end of its file.
    pub(super) fn is_cut_short(&self) -> bool {
        let (Self::Ring { ring, .. }, Extent::Whole(end)) = (self, self.clip().1) else { return false };
        ring.likely_end(end.saturating_sub(1)) > end
    }

    /// A ring's `frame`, or its last frame if the ring ends sooner.
    pub(super) fn ring_frame(&self, frame: u64) -> Option<[i16; 2]> {
        let Self::Ring { ring, .. } = self else { return None };
        let (Extent::Whole(end) | Extent::SoFar(end)) = self.clip().1;
        ring.frames(frame.min(end.checked_sub(1)?)).next()
    }

    /// The seconds from `frame` of this clip to the end, ignoring pitch. `None` for an endless loop.
    pub(super) fn seconds_left(&self, frame: u64) -> Option<f64> {
        let (format, extent) = self.clip();
        let (end, later) = match (self, extent) {
            (Self::Samples(sequence), Extent::Whole(end) | Extent::SoFar(end)) => (end, sequence.seconds_to_come()?),
            (Self::Ring { .. }, Extent::Whole(end)) => (end, 0.0),
            (Self::Ring { ring, last_cycle_at }, Extent::SoFar(_)) => (ring.likely_end((*last_cycle_at)?), 0.0),
        };
        Some(end.saturating_sub(frame) as f64 / f64::from(format.rate) + later)
    }

    /// Fills `window`, starting `before` frames before `frame` and crossing seams. The first frame pads the start.
    #[inline]
    pub(super) fn read(&self, frame: u64, before: u64, end: u64, window: &mut Window) {
        let (first, lacking) = (frame.saturating_sub(before), before.saturating_sub(frame));
        match self {
            Self::Samples(sequence) => sequence.read(first, lacking, window),
            Self::Ring { ring, .. } => {
                window.extend((0..lacking).filter_map(|_| ring.frames(0).next()));
                window.extend(ring.frames(first).take((end - first) as usize));
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct Sequence {
    set: SampleSet,
    plan: Plan,
    cue: Cue,
    /// The samples that were played before this one, latest first. The resampler's filter can span several short ones.
    history: [Option<u8>; 8],
    /// Cached, to avoid checking each clip again.
    is_decoded: bool,
}

/// A position in a plan.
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
    #[inline(always)]
    fn new(set: SampleSet, plan: Plan) -> Self {
        let cue = Cue::first(&plan).expect("a play with no sample is refused");
        Self { set, plan, cue, history: [None; _], is_decoded: false }
    }

    fn sample(&self, cue: Cue) -> &Clip {
        self.set.sample(cue.sample)
    }

    fn following(&self, from: Cue) -> impl Iterator<Item = &Clip> {
        iter::successors(from.next(&self.plan), |cue| cue.next(&self.plan)).map(|cue| self.sample(cue))
    }

    fn clips(&self) -> impl Iterator<Item = &Clip> {
        let Plan { attack, body, decay, .. } = self.plan;
        attack.into_iter().chain(body.iter()).chain(decay).map(|index| self.set.sample(index))
    }

    /// Copies `lacking` frames from before this clip, and then this clip's frames starting at `first`.
    #[inline]
    fn read(&self, first: u64, lacking: u64, window: &mut Window) {
        let clip = self.sample(self.cue);
        if lacking > 0 {
            window.extend((1..=lacking).rev().map(|back| self.frame_before_clip(back)));
        }
        let mut next = first;
        while window.missing() > 0
            && let pcm @ [_, ..] = clip.pcm_from(next)
        {
            window.extend_from_pcm(pcm);
            next += (pcm.len() / clip.format.channels.count()) as u64;
        }
        if window.missing() > 0 {
            window.extend(self.following(self.cue).flat_map(|clip| (0..clip.frames()).map(|at| frame(clip, at))));
        }
    }

    /// The frame that was played `back` frames before this clip began. The first frame stands in before a play's start.
    fn frame_before_clip(&self, mut back: u64) -> [i16; 2] {
        let mut clip = self.sample(self.cue);
        for sample in self.history {
            let Some(sample) = sample else { return frame(clip, 0) };
            clip = self.set.sample(sample);
            if back <= clip.frames() {
                break;
            }
            back -= clip.frames();
        }
        // Only a very short loop reaches past the history, so its oldest sample repeats.
        frame(clip, clip.frames() - 1 - (back - 1) % clip.frames())
    }

    /// The total length of the samples after this one. Whole cycles are multiplied rather than iterated, since there
    /// may be 100,000.
    fn seconds_to_come(&self) -> Option<f64> {
        let seconds = |sample: &Clip| sample.frames() as f64 / f64::from(sample.format.rate);
        let (cycles, further) = match self.cue.cycles {
            Cycles::Endless => return None,
            Cycles::Times(count) => (Cycles::LAST, count - 1),
            Cycles::OneThenRest => (Cycles::OneThenRest, 0),
        };
        let cycle: f64 = self.plan.body.iter().map(|index| seconds(self.set.sample(index))).sum();
        Some(self.following(Cue { cycles, ..self.cue }).map(seconds).sum::<f64>() + f64::from(further) * cycle)
    }
}

/// One frame of a clip, or silence if that frame is not decoded.
fn frame(clip: &Clip, at: u64) -> [i16; 2] {
    let channels = clip.format.channels.count();
    clip.pcm_from(at).get(..channels).map_or([0; 2], |frame| [frame[0], frame[channels - 1]])
}
