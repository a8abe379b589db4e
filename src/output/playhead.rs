use super::envelope::{Envelope, Release};
use super::fades::Fades;
use super::frames_in;
use super::gain::Gains;
use super::kernels::{FRACTION_BITS, ONE};
use super::resampler::{Block, Ratio, Resampler};
use super::source::Source;
use crate::engine::{AfterFade, Ending, Factor, Plan, Ramps, VoiceProgress};
use crate::samples::{Audio, Extent};

/// A playback position in a voice, which advances in frames at the manager's rate. A clone renders the same frames
/// again.
#[derive(Clone)]
pub(super) struct Playhead {
    source: Source,
    output_rate: u32,
    pitch_shift: i32,
    /// The position in the current clip, in fixed point. It crosses a seam (a clip boundary) only when a frame beyond
    /// the seam is needed.
    position: u64,
    ratio: Ratio,
    envelope: Envelope,
}

impl Playhead {
    #[inline(always)]
    pub(super) fn new(audio: Audio, plan: Plan, ramps: Ramps, output_rate: u32) -> Self {
        let source = Source::new(audio, plan);
        let ratio = Ratio::between(source.clip().0.rate, plan.pitch_shift, output_rate);
        let mut envelope = Envelope::new(ramps, output_rate);
        if plan.ramps_in {
            envelope.interrupt();
        }
        Self { source, output_rate, pitch_shift: plan.pitch_shift, position: 0, ratio, envelope }
    }

    /// Looks in the next `frames` for a gap that the worker has not decoded yet. Returns whether the gap's position
    /// changed. The voice ramps down before the gap, and advances silently until this is called again.
    #[inline(always)]
    pub(super) fn look_ahead(&mut self, frames: u64) -> bool {
        let hole = if self.source.is_decoded() { None } else { self.find_hole(frames + self.envelope.ramp_frames()) };
        self.envelope.set_hole(hole)
    }

    /// Returns the next block of up to `most` frames. Returns `None` if the voice has ended, is paused, or its ring is
    /// empty.
    #[inline(always)]
    pub(super) fn next_block<'a>(&mut self, most: usize, resampler: &'a mut Resampler) -> Option<Block<'a>> {
        let frames = self.run(self.envelope.frames_left().min(most as u64))?.min(self.ratio.longest_block() as u64);
        let (format, Extent::Whole(end) | Extent::SoFar(end)) = self.source.clip();
        let mut block = resampler.block(format.channels, self.position, self.ratio, frames as usize, |window| {
            self.source.read(self.frame(), self.ratio.frames_before(), end, window);
        });
        if !self.envelope.is_flat(frames) {
            block.envelope = Some(self.envelope);
        }
        self.advance(frames);
        Some(block)
    }

    /// Advances by `frames` without rendering them.
    pub(super) fn skip(&mut self, mut frames: u64) {
        while let Some(run) = self.run(self.envelope.frames_left().min(frames)) {
            self.advance(run);
            frames -= run;
        }
    }

    /// The frames until the playhead crosses a seam or may end. Returns 0 for a ring, where that can happen at any
    /// time.
    #[cfg(feature = "scenes")]
    pub(super) fn frames_to_seam(&self) -> u64 {
        let (Source::Samples(_), (_, Extent::Whole(end))) = (&self.source, self.source.clip()) else { return 0 };
        let frames = (ONE * end).saturating_sub(self.position).div_ceil(self.ratio.step.0);
        frames.min(self.envelope.frames_left())
    }

    #[cfg(feature = "scenes")]
    pub(super) fn is_in_decay(&self) -> bool {
        self.source.is_in_decay()
    }

    pub(super) fn finish(&mut self) {
        if self.ending().is_none() {
            // Exactly on a seam, the cycle that has just been played still counts as the current one.
            self.source.finish(self.position.saturating_sub(self.ratio.step.0) >> FRACTION_BITS);
        }
    }

    pub(super) fn loop_endlessly(&mut self) {
        self.source.loop_endlessly();
    }

    /// Fades out from the current gain and ends the voice, unless a fade in progress finishes sooner.
    pub(super) fn fade(&mut self, frames: u64) {
        self.envelope.fade(frames);
    }

    pub(super) fn fades(&self) -> &Fades {
        &self.envelope.fades
    }

    pub(super) fn fades_mut(&mut self) -> &mut Fades {
        if self.is_stopped() {
            self.envelope.fades.interrupt();
        }
        &mut self.envelope.fades
    }

    /// A voice that will reach its decay within `ms` anyway is left alone, or it would play that part twice.
    pub(super) fn fade_out(&mut self, ms: u32, after: AfterFade) {
        if after == AfterFade::Decay {
            let mut later = self.clone();
            later.hold(false);
            later.skip(frames_in(ms, self.output_rate));
            if later.source.is_in_decay() {
                return;
            }
        }
        self.fades_mut().fade_out(ms, after);
    }

    pub(super) fn is_fading(&self) -> bool {
        self.envelope.is_ending()
    }

    /// Ramps down and pauses, or resumes and ramps up.
    pub(super) fn hold(&mut self, held: bool) {
        self.envelope.hold(held);
    }

    /// Returns whether a pause or a fade has stopped the voice.
    pub(super) fn is_stopped(&self) -> bool {
        self.envelope.frames_left() == 0
    }

    /// Records that the voice has gone silent here, so that it ramps up when it continues.
    pub(super) fn interrupt(&mut self) {
        self.envelope.interrupt();
    }

    /// Returns the ramp to silence to use if a ring has no data past this point. A ring that was played to its end
    /// needs no ramp.
    pub(super) fn release_ramp(&self, gains: Gains) -> Option<Release> {
        let frame = self.source.ring_frame(self.frame())?;
        let is_whole = self.ending().is_some() && !self.is_fading() && !self.source.is_cut_short();
        let gain = if is_whole { 0.0 } else { self.envelope.at(0) * self.fades().steady_gain() };
        Some(Release::new([0, 1].map(|side| f32::from(frame[side]) * gains[side] * gain), self.output_rate))
    }

    /// Lets the source discard the frames before this point, which will not be rendered again.
    pub(super) fn release(&self) {
        self.source.release(self.frame().saturating_sub(self.ratio.frames_before()));
    }

    #[inline(always)]
    pub(super) fn ending(&self) -> Option<Ending> {
        match self.source.clip().1 {
            _ if self.envelope.has_ended() => Some(Ending::Complete),
            Extent::Whole(end) if self.frame() >= end => self.ending_at_seam(),
            _ => None,
        }
    }

    /// The progress of a voice that has been `heard` up to `behind` frames before this point.
    pub(super) fn progress(&self, heard: u64, behind: u64) -> VoiceProgress {
        let seconds = |frames: u64| frames as f64 / f64::from(self.output_rate);
        let to_end =
            self.source.seconds_left(self.frame()).map(|left| left * 100.0 / f64::from(100 + self.pitch_shift));
        let fade_out = self.fades().fade_out_left().map(|(ms, _)| f64::from(ms) / 1000.0);
        let left = [to_end, self.envelope.fade_left().map(seconds), fade_out].into_iter().flatten().reduce(f64::min);
        let left_ms = left.map(|left| ((left + seconds(behind)) * 1000.0).round() as u64);
        let duck_and_master = Some([Factor::Duck, Factor::Master].map(|factor| self.fades().ramp(factor)));
        VoiceProgress { heard, left_ms, in_decay: self.source.is_in_decay(), duck_and_master }
    }

    fn frame(&self) -> u64 {
        self.position >> FRACTION_BITS
    }

    /// Checks whether the voice ends at this seam. What follows the seam may be too short to produce a frame.
    #[cold]
    fn ending_at_seam(&self) -> Option<Ending> {
        let mut copy = self.clone();
        copy.run(1).is_none().then(|| copy.source.ending())
    }

    /// Returns the distance to the first frame that is not decoded yet, if it is within the next `frames`.
    #[cold]
    fn find_hole(&self, frames: u64) -> Option<u64> {
        let (mut copy, mut done) = (self.clone(), 0);
        while let Some(run) = copy.run(frames - done) {
            if let Some(decoded) = copy.source.decoded_part() {
                let end = ONE * decoded.saturating_sub(copy.ratio.frames_after());
                let left = end.saturating_sub(copy.position).div_ceil(copy.ratio.step.0);
                if left < run {
                    return Some(done + left);
                }
            }
            copy.position += run * copy.ratio.step.0;
            done += run;
        }
        None
    }

    /// Crosses a seam if the playhead is on one. Returns how many frames, up to `most`, can be rendered before the next
    /// seam.
    #[inline(always)]
    fn run(&mut self, most: u64) -> Option<u64> {
        if most == 0 {
            return None;
        }
        loop {
            let (format, extent) = self.source.clip();
            let end = ONE
                * match extent {
                    Extent::Whole(frames) => frames,
                    Extent::SoFar(frames) => frames.saturating_sub(self.ratio.frames_after()),
                };
            if self.position < end {
                let (left, step) = (end - self.position, self.ratio.step.0);
                return Some(if most.saturating_mul(step) <= left { most } else { left.div_ceil(step) });
            }
            self.source.next_clip()?;
            // The overshoot past the seam is a duration, so rescale it to the new clip's rate.
            let rate = self.source.clip().0.rate;
            self.position = (self.position - end) * u64::from(rate) / u64::from(format.rate);
            self.ratio = Ratio::between(rate, self.pitch_shift, self.output_rate);
        }
    }

    fn advance(&mut self, frames: u64) {
        self.position += frames * self.ratio.step.0;
        self.envelope.advance(frames);
        if self.fades().has_faded_out() == Some(AfterFade::Decay) {
            self.skip_to_decay();
        }
    }

    #[cold]
    fn skip_to_decay(&mut self) {
        if !self.source.is_in_decay() {
            self.source.skip_to_decay();
            self.position = 0;
            self.ratio = Ratio::between(self.source.clip().0.rate, self.pitch_shift, self.output_rate);
        }
        self.envelope.fades.restart();
        self.envelope.interrupt();
    }
}
