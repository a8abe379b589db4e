//! Files that are decoded into a ring as they play.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use ts_sound_formats::decode::{Decoder, DecoderPool};
use ts_sound_formats::error::Result;
use ts_sound_formats::files::{Opened, SourceId};

use super::file::Files;
use super::loader::{Cost, Job, STEP_MS};
use super::ring::PcmRing;

/// How far ahead a stream is decoded.
const AHEAD_MS: u32 = 3000;

/// A stream that runs dry falls behind, while a sample keeps time. So this much of a stream never counts as its lead.
const RESERVE_MS: u32 = 250;

/// Whether a stream starts over at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeat {
    /// It plays to its end.
    Once,
    /// It loops without a gap until it is stopped or finished.
    Forever,
}

/// An open file and its ring. Either the game thread or the worker fills it.
pub(crate) struct Stream {
    pub(crate) ring: Arc<PcmRing>,
    pub(crate) source: SourceId,
    /// Whether the host gave the file's exact name, which a trace records.
    pub(crate) is_named_exactly: bool,
    label: String,
    pitch_percent: u8,
    loops: AtomicBool,
    /// `None` once the file is closed.
    reader: Mutex<Option<Reader>>,
    problems: Mutex<Vec<Problem>>,
}

struct Reader {
    decoder: Decoder,
    /// Decoded, but not yet in the ring.
    packet: Vec<i16>,
}

pub(crate) enum Problem {
    /// The undamaged part still plays.
    Damage(String),
    /// The play ends with what was decoded before.
    Failure(String),
}

impl Problem {
    pub(crate) fn into_message(self) -> String {
        let (Self::Damage(message) | Self::Failure(message)) = self;
        message
    }
}

impl Stream {
    /// The ring stays empty until the stream is given to the cache to feed.
    pub(crate) fn open(file: Opened, pool: &DecoderPool, repeat: Repeat, pitch_percent: u8) -> Result<Self> {
        let decoder = Decoder::open_in(pool, file.reader)?;
        Ok(Self {
            ring: Arc::new(PcmRing::new(decoder.format(), decoder.frames_hint())),
            source: file.source,
            is_named_exactly: false,
            label: file.label,
            pitch_percent,
            loops: AtomicBool::new(repeat == Repeat::Forever),
            reader: Mutex::new(Some(Reader { decoder, packet: Vec::new() })),
            problems: Mutex::default(),
        })
    }

    pub(crate) fn start_looping(&self) {
        self.loops.store(true, Relaxed);
        self.fill_to(self.frames_in(RESERVE_MS + STEP_MS));
    }

    /// Whether the ring can hold a whole fade of `ms`.
    pub(crate) fn can_hold_fade(&self, ms: u32) -> bool {
        self.frames_in(ms.saturating_add(RESERVE_MS)) <= self.ring.capacity()
    }

    /// Decodes all that a fade of `ms` will play, so that the file can be closed.
    pub(crate) fn fill_for_fade(&self, ms: u32) {
        self.fill_to(self.frames_in(ms.saturating_add(RESERVE_MS)));
    }

    /// Closes the file. What the ring holds still plays.
    pub(crate) fn close(&self) {
        let mut reader = self.reader.lock();
        self.ring.close();
        *reader = None;
    }

    pub(crate) fn take_problems(&self) -> Vec<Problem> {
        std::mem::take(&mut self.problems.lock())
    }

    fn fill_to(&self, frames: usize) -> Cost {
        self.decode_to(frames).unwrap_or_else(|error| {
            self.problems.lock().push(Problem::Failure(error.about(&self.label).to_string()));
            self.close();
            0
        })
    }

    /// How many of the file's frames are played in `ms`, at the stream's pitch.
    fn frames_in(&self, ms: u32) -> usize {
        let frames = u64::from(self.ring.format().rate) * u64::from(ms) * u64::from(self.pitch_percent);
        frames.div_ceil(100_000).try_into().unwrap_or(usize::MAX)
    }

    fn lacks(&self, frames: usize) -> bool {
        self.ring.held() < frames && self.ring.room() > 0 && (self.ring.cycle().is_none() || self.loops.load(Relaxed))
    }

    fn decode_to(&self, frames: usize) -> Result<Cost> {
        let (ring, mut reader) = (&self.ring, self.reader.lock());
        let Some(Reader { decoder, packet }) = &mut *reader else { return Ok(0) };
        let mut cost = 0;
        let channels = ring.format().channels.count();
        while self.lacks(frames) {
            // Starting a decoder over is slow, so a very short loop is copied from its last cycle.
            if let Some(cycle) = ring.cycle().filter(|&frames| frames * 4 < ring.format().rate.into()) {
                ring.write(ring.frames(ring.written() - cycle));
                break;
            }
            if packet.is_empty() {
                packet.extend_from_slice(decoder.read()?);
                cost += packet.len() as Cost * Cost::from(decoder.cost_per_value());
            }
            match ring.cycle() {
                _ if !packet.is_empty() => {
                    let taken = ring.write(packet.chunks_exact(channels).map(|frame| [frame[0], frame[channels - 1]]));
                    packet.drain(..taken * channels);
                }
                None => ring.end_cycle(),
                Some(_) => decoder.rewind()?,
            }
        }
        if let Some(damage) = decoder.take_warning() {
            self.problems.lock().push(Problem::Damage(format!("{}: {damage}", self.label)));
        }
        Ok(cost)
    }
}

impl Job for Stream {
    fn lead_ms(&self) -> Option<u32> {
        let has_work = self.lacks(self.frames_in(AHEAD_MS - STEP_MS)) && !self.reader.is_locked();
        has_work.then(|| ((self.ring.held() * 1000 / self.frames_in(1000)) as u32).saturating_sub(RESERVE_MS))
    }

    fn decode(&self, _: &Files, ms: u32) -> Cost {
        self.fill_to(self.ring.held().max(self.frames_in(RESERVE_MS)) + self.frames_in(ms))
    }
}
