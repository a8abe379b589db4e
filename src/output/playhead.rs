use super::kernels::{FRACTION_BITS, ONE, Step};
use super::resampler::{Block, FRAMES_AFTER, Resampler};
use super::source::Source;
use crate::engine::{Ending, Plan, Progress};
use crate::samples::{Audio, Extent};

/// A point in a voice, which moves on in frames at the manager's rate. A copy of it renders the same frames again.
#[derive(Clone)]
pub(super) struct Playhead {
    source: Source,
    output_rate: u32,
    pitch_shift: i32,
    /// In the clip under way, in fixed point. It passes a seam only when a frame beyond it is wanted.
    position: u64,
    step: Step,
    fade: Option<Fade>,
}

#[derive(Clone, Copy)]
struct Fade {
    frames_left: u64,
    /// The gain is this times the frames left.
    slope: f32,
}

impl Playhead {
    pub(super) fn new(audio: Audio, plan: Plan, output_rate: u32) -> Self {
        let source = Source::new(audio, plan);
        let step = Step::between(source.clip().0.rate, plan.pitch_shift, output_rate);
        Self { source, output_rate, pitch_shift: plan.pitch_shift, position: 0, step, fade: None }
    }

    /// The next block of up to `most` frames. Nothing once the voice has ended, or while its feed is dry.
    pub(super) fn render<'a>(&mut self, most: usize, resampler: &'a mut Resampler) -> Option<Block<'a>> {
        let frames = self.run(most as u64)?.min(Resampler::longest_block(self.step) as u64);
        let (format, Extent::Whole(end) | Extent::SoFar(end)) = self.source.clip();
        let mut block = resampler.block(format.channels, self.position, self.step, frames as usize, |window| {
            self.source.lay_out(self.frame(), end, window);
        });
        if let Some(Fade { frames_left, slope }) = self.fade {
            block.scale(|frame| slope * (frames_left - frame as u64) as f32);
        }
        self.advance(frames);
        Some(block)
    }

    /// Moves on as rendering would.
    pub(super) fn skip(&mut self, mut frames: u64) {
        while let Some(run) = self.run(frames) {
            self.advance(run);
            frames -= run;
        }
    }

    pub(super) fn finish(&mut self) {
        if self.ending().is_none() {
            // On a seam, the cycle under way is still the one that has just been played.
            self.source.finish(self.position.saturating_sub(self.step.0) >> FRACTION_BITS);
        }
    }

    /// Fades from the present gain to the end of the voice, unless a fade under way gets there sooner.
    pub(super) fn fade(&mut self, frames: u64) {
        let gain = match self.fade {
            Some(fade) if fade.frames_left <= frames => return,
            Some(fade) => fade.slope * fade.frames_left as f32,
            None => 1.0,
        };
        self.fade = Some(Fade { frames_left: frames, slope: gain / frames.max(1) as f32 });
    }

    /// Nothing before this point will be rendered again.
    pub(super) fn release(&self) {
        self.source.release(self.frame());
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        match self.source.clip().1 {
            _ if self.fade.is_some_and(|fade| fade.frames_left == 0) => Some(Ending::Complete),
            Extent::Whole(end) if self.frame() >= end => {
                // What follows the seam may be too short to give a frame.
                let mut scout = self.clone();
                scout.run(1).is_none().then(|| scout.source.ending())
            }
            _ => None,
        }
    }

    /// The progress of a voice that has been `heard` up to `behind` frames before this point.
    pub(super) fn progress(&self, heard: u64, behind: u64) -> Progress {
        let seconds = |frames: u64| frames as f64 / f64::from(self.output_rate);
        let to_end =
            self.source.seconds_left(self.frame()).map(|left| left * 100.0 / f64::from(100 + self.pitch_shift));
        let left = to_end.into_iter().chain(self.fade.map(|fade| seconds(fade.frames_left))).reduce(f64::min);
        let left_ms = left.map(|left| ((left + seconds(behind)) * 1000.0).round() as u64);
        Progress { heard, left_ms, in_decay: self.source.is_in_decay() }
    }

    fn frame(&self) -> u64 {
        self.position >> FRACTION_BITS
    }

    /// Passes any seam that is due, and counts the frames, up to `most`, that can be made before the next.
    fn run(&mut self, most: u64) -> Option<u64> {
        let most = self.fade.map_or(most, |fade| most.min(fade.frames_left));
        if most == 0 {
            return None;
        }
        loop {
            let (format, extent) = self.source.clip();
            let end = ONE
                * match extent {
                    Extent::Whole(frames) => frames,
                    Extent::SoFar(frames) => frames.saturating_sub(FRAMES_AFTER as u64),
                };
            if self.position < end {
                let left = end - self.position;
                return Some(if most.saturating_mul(self.step.0) <= left { most } else { left.div_ceil(self.step.0) });
            }
            self.source.next_clip()?;
            // What was overshot is a time, so it is kept across a change of rate.
            let rate = self.source.clip().0.rate;
            self.position = (self.position - end) * u64::from(rate) / u64::from(format.rate);
            self.step = Step::between(rate, self.pitch_shift, self.output_rate);
        }
    }

    fn advance(&mut self, frames: u64) {
        self.position += frames * self.step.0;
        if let Some(fade) = &mut self.fade {
            fade.frames_left -= frames;
        }
    }
}
