//! Faults that can be heard in a sample that decodes.

use ts_sound_formats::decode::Sample;

/// Values up to this size count as silence, to allow for dither.
const SILENCE: i16 = 4;
/// The highest positive value of 8-bit audio, which is treated as full scale.
const FULL_SCALE: u16 = 0x7F00;
/// This many equal frames in a row at full scale count as clipping, rather than a peak that just reaches full scale.
const CLIPPED_RUN: usize = 3;
/// The fraction of a sample that may be clipped before it is reported.
const MAX_CLIPPED: f64 = 0.01;
/// How many frames on each side of a seam show how steep the wave is there.
const EDGE_FRAMES: usize = 128;
/// A seam clicks if it jumps by at least `CLICK` (a tenth of full scale), and by more than `CLICK_RATIO` times the
/// largest step near it.
const CLICK: u16 = 3277;
const CLICK_RATIO: u16 = 3;

pub struct Quality {
    pub is_silent: bool,
    /// The fraction of the sample that is clipped, if it is enough to report.
    pub clipped: Option<f64>,
    start: Edge,
    end: Edge,
}

/// One end of a sample, left and right.
struct Edge {
    level: [i16; 2],
    steepest: [u16; 2],
}

impl Quality {
    pub fn of(Sample { format, pcm }: &Sample) -> Self {
        let channels = format.channels.count();
        let frames = || pcm.chunks_exact(channels).map(|frame| [frame[0], frame[channels - 1]]);
        let (low, high) =
            pcm.iter().fold((i16::MAX, i16::MIN), |(low, high), &value| (low.min(value), high.max(value)));
        let flattened = |side: usize| {
            let (mut count, mut run, mut last) = (0, 0, 0);
            for value in frames().map(|frame| frame[side]) {
                run = if value == last && value.unsigned_abs() >= FULL_SCALE { run + 1 } else { 1 };
                count += if run == CLIPPED_RUN { run } else { usize::from(run > CLIPPED_RUN) };
                last = value;
            }
            count
        };
        let clipped = (0..channels).map(flattened).sum::<usize>() as f64 / pcm.len() as f64;
        Self {
            is_silent: (-SILENCE..=0).contains(&low) && (0..=SILENCE).contains(&high),
            clipped: (clipped > MAX_CLIPPED).then_some(clipped),
            start: Edge::of(frames()),
            end: Edge::of(frames().rev()),
        }
    }

    /// Returns the jump from this sample's end to the start of `next` as a fraction of full scale, or `None` if it does
    /// not click.
    pub fn click_before(&self, next: &Self) -> Option<f64> {
        let click = |side: usize| {
            let jump = self.end.level[side].abs_diff(next.start.level[side]);
            let steepest = self.end.steepest[side].max(next.start.steepest[side]);
            (jump >= CLICK && jump / CLICK_RATIO > steepest).then_some(jump)
        };
        Some(f64::from(click(0).max(click(1))?) / 32768.0)
    }
}

impl Edge {
    /// `frames` run inwards from the edge.
    fn of(frames: impl Iterator<Item = [i16; 2]>) -> Self {
        let frames: Vec<_> = frames.take(EDGE_FRAMES).collect();
        let steepest = |side: usize| frames.windows(2).map(|pair| pair[0][side].abs_diff(pair[1][side])).max();
        Self {
            level: frames.first().copied().unwrap_or_default(),
            steepest: [0, 1].map(|side| steepest(side).unwrap_or(0)),
        }
    }
}
