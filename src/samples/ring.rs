use ts_sound_formats::decode::Format;

use crate::sync::Ordering::{Acquire, Relaxed, Release};
use crate::sync::{AtomicBool, AtomicU32, AtomicU64};

/// A ring of frames that one thread at a time fills while an output plays it.
///
/// Frames are numbered from the start of the play. They stay readable until they are released, because the buffer
/// output reads ahead and may have to read the same frames again.
pub(crate) struct PcmRing {
    format: Format,
    length_hint: Option<u64>,
    /// Left and right in one word.
    ring: Box<[AtomicU32]>,
    written: AtomicU64,
    released: AtomicU64,
    /// The frames in one cycle of a stream; 0 until the first has been written.
    cycle: AtomicU64,
    closed: AtomicBool,
}

/// The number of frames in a source, and whether more may follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole(u64),
    SoFar(u64),
}

impl PcmRing {
    const SECONDS: usize = 5;

    pub(crate) fn new(format: Format, length_hint: Option<u64>) -> Self {
        Self {
            format,
            length_hint,
            ring: (0..format.rate as usize * Self::SECONDS).map(|_| AtomicU32::new(0)).collect(),
            written: AtomicU64::new(0),
            released: AtomicU64::new(0),
            cycle: AtomicU64::new(0),
            closed: AtomicBool::new(false),
        }
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn written(&self) -> u64 {
        self.written.load(Acquire)
    }

    /// The frames that are written and still needed.
    pub(crate) fn held(&self) -> usize {
        self.written().saturating_sub(self.released.load(Acquire)) as usize
    }

    pub(crate) fn capacity(&self) -> usize {
        self.ring.len()
    }

    pub(crate) fn room(&self) -> usize {
        if self.is_closed() { 0 } else { self.ring.len() - self.held() }
    }

    /// Appends as many frames as there is room for, and returns their number.
    pub(crate) fn write(&self, frames: impl Iterator<Item = [i16; 2]>) -> usize {
        let written = self.written();
        let mut count = 0;
        for (slot, [left, right]) in self.slots(written).take(self.room()).zip(frames) {
            slot.store(u32::from(left as u16) | u32::from(right as u16) << 16, Relaxed);
            count += 1;
        }
        self.written.store(written + count as u64, Release);
        count
    }

    pub(crate) fn cycle(&self) -> Option<u64> {
        Some(self.cycle.load(Acquire)).filter(|&frames| frames > 0)
    }

    /// Notes that a stream has come to the end of its file.
    pub(crate) fn end_cycle(&self) {
        if self.cycle().is_none() {
            self.cycle.store(self.written(), Release);
        }
    }

    pub(crate) fn close(&self) {
        self.closed.store(true, Release);
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.closed.load(Acquire)
    }

    /// How far a reader may go. A voice that is finishing stops with the cycle that holds `last_cycle_at`.
    pub(crate) fn extent(&self, last_cycle_at: Option<u64>) -> Extent {
        // In this order: a closed ring's count is final, and a cycle is noted before the frames that follow it.
        let (closed, written, cycle) = (self.is_closed(), self.written(), self.cycle());
        match last_cycle_at.zip(cycle).map(|(frame, cycle)| end_of_cycle(frame, cycle)) {
            Some(end) if end <= written => Extent::Whole(end),
            _ if closed => Extent::Whole(written),
            _ => Extent::SoFar(written),
        }
    }

    /// An estimate of where the cycle that holds `frame` will end.
    pub(crate) fn likely_end(&self, frame: u64) -> u64 {
        self.cycle().map_or(self.length_hint.unwrap_or(0).max(self.written()), |cycle| end_of_cycle(frame, cycle))
    }

    /// The frames from `first` on. The caller keeps within the extent.
    pub(crate) fn frames(&self, first: u64) -> impl Iterator<Item = [i16; 2]> {
        self.slots(first).map(|slot| slot.load(Relaxed)).map(|word| [word as i16, (word >> 16) as i16])
    }

    /// Lets the frames before `frame` be overwritten.
    pub(crate) fn release(&self, frame: u64) {
        self.released.store(frame, Release);
    }

    fn slots(&self, first: u64) -> impl Iterator<Item = &AtomicU32> {
        let (before, from) = self.ring.split_at((first % self.ring.len() as u64) as usize);
        from.iter().chain(before)
    }
}

fn end_of_cycle(frame: u64, cycle: u64) -> u64 {
    (frame / cycle + 1) * cycle
}
