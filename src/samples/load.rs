//! Decodes a sample's file into its clip, a step at a time.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use ts_sound_formats::decode::Decoder;
use ts_sound_formats::error::Result;
use ts_sound_formats::files::SourceId;

use super::Warn;
use super::clip::Clip;
use super::file::{Files, Header, check_limit};
use super::loader::{Cost, Job};
use super::usage::{Charge, Usage};

/// The largest file that is read into memory in one call. That takes about a millisecond.
const MAX_FILE_IN_MEMORY: u64 = 2 << 20;

pub(super) struct Load {
    /// Weak, so that a clip can be evicted before it is complete.
    pub(super) clip: Weak<Clip>,
    /// `None` for a file image.
    pub(super) source: Option<SourceId>,
    state: Mutex<State>,
}

enum State {
    /// The clip began as a copy of a prefetch, so the game thread did not have to open the file.
    Unopened(Box<str>, Header),
    Open(Reader),
    /// It holds a warning if the file was damaged.
    Done(Result<Option<String>>),
}

struct Reader {
    decoder: Decoder,
    label: String,
    /// The number of values at the start of the file that the clip already has.
    skip: usize,
    /// Decoded audio that does not fill a chunk yet.
    pending: Vec<i16>,
    /// The file's bytes, if it is in memory.
    charge: Charge,
}

impl Load {
    pub(super) fn new(clip: &Arc<Clip>, decoder: Decoder, label: &str, source: Option<SourceId>) -> Self {
        Self { clip: Arc::downgrade(clip), source, state: Mutex::new(State::open(clip, decoder, label)) }
    }

    pub(super) fn unopened(clip: &Arc<Clip>, name: &str, header: Header) -> Self {
        let source = Some(header.origin.source);
        Self { clip: Arc::downgrade(clip), source, state: Mutex::new(State::Unopened(name.into(), header)) }
    }

    /// Reads a small file into memory, so that the remaining steps need no file callback. Returns whether it did.
    pub(super) fn read_into_memory(&self, usage: &Usage) -> bool {
        let State::Open(reader) = &mut *self.state.lock() else { return false };
        let len = reader.decoder.file_len();
        // The decoder remembers a failure, and the next step reports it.
        let is_in_memory = len <= MAX_FILE_IN_MEMORY && reader.decoder.read_into_memory().is_ok();
        if is_in_memory {
            reader.charge = usage.charge(len as usize);
        }
        is_in_memory
    }

    /// Returns whether the load is done, or why it failed. `warn` is told of damage. This never waits for another thread.
    pub(super) fn report(&self, warn: Warn) -> Result<bool> {
        let mut state = self.state.try_lock();
        let Some(State::Done(outcome)) = state.as_deref_mut() else { return Ok(false) };
        if let Some(damage) = std::mem::replace(outcome, Ok(None))? {
            warn(damage);
        }
        Ok(true)
    }
}

impl Job for Load {
    fn lead_ms(&self) -> Option<u32> {
        if let State::Done(_) = *self.state.try_lock()? {
            return None;
        }
        // For an evicted clip, the one step left is to close the file.
        Some(self.clip.upgrade().map_or(0, |clip| (clip.lead() as u64 * 1000 / u64::from(clip.format.rate)) as u32))
    }

    fn decode(&self, files: &Files, ms: u32) -> Cost {
        let mut state = self.state.lock();
        let Some(clip) = self.clip.upgrade() else {
            *state = State::Done(Ok(None));
            return 0;
        };
        state.advance(&clip, files, ms).unwrap_or_else(|error| {
            clip.fail();
            *state = State::Done(Err(error));
            0
        })
    }
}

impl State {
    fn open(clip: &Clip, decoder: Decoder, label: &str) -> Self {
        let skip = clip.decoded() * clip.format.channels.count();
        Self::Open(Reader { decoder, label: label.into(), skip, pending: Vec::new(), charge: Charge::default() })
    }

    fn advance(&mut self, clip: &Clip, files: &Files, ms: u32) -> Result<Cost> {
        if let Self::Unopened(name, header) = self {
            *self = Self::open(clip, files.reopen(name, header)?, &header.origin.label);
        }
        let Self::Open(reader) = self else { return Ok(0) };
        let cost = reader.decode(clip, ms).map_err(|error| error.about(&reader.label))?;
        if clip.is_complete() {
            *self = Self::Done(Ok(reader.decoder.take_warning().map(|damage| format!("{}: {damage}", reader.label))));
        }
        Ok(cost)
    }
}

impl Reader {
    fn decode(&mut self, clip: &Clip, ms: u32) -> Result<Cost> {
        let target = clip.decoded() as u64 + (u64::from(ms) * u64::from(clip.format.rate)).div_ceil(1000);
        let mut values = 0;
        while (clip.decoded() as u64) < target {
            let packet = self.decoder.read()?;
            if packet.is_empty() {
                clip.complete(&self.pending);
                break;
            }
            values += packet.len() as u64;
            let skipped = self.skip.min(packet.len());
            self.skip -= skipped;
            self.pending.extend_from_slice(&packet[skipped..]);
            check_limit(clip.format, (clip.decoded() + self.pending.len() / clip.format.channels.count()) as u64)?;
            clip.append(&mut self.pending);
        }
        Ok(values * u64::from(self.decoder.cost_per_value()))
    }
}
