//! The work that a worker takes off the game thread: filling streams, decoding samples, and scanning the table.
//!
//! No decision waits for it. A play starts on its sample's prefetch and keeps time whatever is decoded, and what the
//! scan has not reached the game thread finds out for itself.

use std::cell::Cell;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, ReentrantMutex};
use ts_sound_bank::sounds::Sound;
use ts_sound_formats::decode::DecoderPool;
use ts_sound_formats::error::{Error, ErrorKind, Result};
use ts_sound_formats::files::{SourceId, Sources};
use ts_sound_formats::ini::fold;

use super::clip::Clip;
use super::file::{Outline, SampleFile};
use super::stream::Stream;

/// How much of a sample is decoded before the other jobs have a turn.
const SLICE_MS: u64 = 1000;

const REFILL_PERIOD: Duration = Duration::from_millis(50);

pub(crate) struct Loader {
    /// Never held while a file is read, so the game thread does not wait for one.
    jobs: Mutex<Jobs>,
    has_jobs: Condvar,
    pool: DecoderPool,
    /// Held during a step. The host's callbacks run under it, and may ask whether they do. It has the time of the last
    /// refill.
    working: ReentrantMutex<Cell<Instant>>,
}

struct Jobs {
    sources: Arc<Sources>,
    streams: Vec<Weak<Stream>>,
    /// Those that have not been begun come first.
    loads: VecDeque<Load>,
    scan: Scan,
    outcomes: Vec<(String, Weak<Clip>, Outcome)>,
    is_closed: bool,
}

struct Load {
    name: String,
    clip: Weak<Clip>,
    /// As they were when the play began.
    sources: Arc<Sources>,
    source: SourceId,
    file: Option<SampleFile>,
    slices: u64,
}

/// Finds out ahead of need whether each sample of the table loads.
struct Scan {
    sounds: Arc<[Arc<Sound>]>,
    /// The next sound, and its next sample.
    next: (usize, usize),
    found: HashMap<Box<str>, Scanned>,
    /// The bytes that all prefetches may take. Past that, a cold play may lose its first milliseconds.
    prefetch_budget: usize,
    prefetch_bytes: usize,
}

#[derive(Clone)]
pub(super) struct Scanned {
    pub(super) outline: Outline,
    /// For the log, once a play asks for the sample.
    pub(super) warnings: Vec<String>,
}

/// What decoding found that a sample's first frames did not show.
pub(super) enum Outcome {
    Damaged(String),
    OtherLength(u64),
    Failed(Error),
}

impl Loader {
    pub(super) fn new(sources: Arc<Sources>, pool: DecoderPool, prefetch_budget: usize) -> Self {
        let scan =
            Scan { sounds: Arc::default(), next: (0, 0), found: HashMap::new(), prefetch_budget, prefetch_bytes: 0 };
        let (streams, loads, outcomes) = Default::default();
        let jobs = Mutex::new(Jobs { sources, streams, loads, scan, outcomes, is_closed: false });
        Self { jobs, has_jobs: Condvar::new(), pool, working: ReentrantMutex::new(Cell::new(Instant::now())) }
    }

    /// Does the most urgent piece of work, and tells whether there was any. Then it calls `refill`, but seldom in the midst
    /// of the scan, whose steps are many and change nothing that is heard.
    pub(crate) fn step(&self, refill: impl FnOnce()) -> bool {
        let refilled_at = self.working.lock();
        if self.is_closed() {
            return false;
        }
        let is_for_voice = self.fill_stream() || self.decode_slice();
        let has_scanned = !is_for_voice && self.scan_next();
        if !has_scanned || refilled_at.get().elapsed() > REFILL_PERIOD {
            refilled_at.set(Instant::now());
            refill();
        }
        is_for_voice || has_scanned
    }

    /// Returns when there is a new job, or after `timeout`.
    pub(crate) fn wait(&self, timeout: Duration) {
        let mut jobs = self.jobs.lock();
        if !jobs.is_closed && jobs.loads.is_empty() && jobs.scan.next.0 == jobs.scan.sounds.len() {
            self.has_jobs.wait_for(&mut jobs, timeout);
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.jobs.lock().is_closed
    }

    pub(crate) fn is_working_here(&self) -> bool {
        self.working.is_owned_by_current_thread()
    }

    /// Drops all work. On return no file is open, and none will be.
    pub(crate) fn close(&self) {
        self.jobs.lock().is_closed = true;
        let _working = self.working.lock();
        let mut jobs = self.jobs.lock();
        let dropped = (std::mem::take(&mut jobs.loads), std::mem::take(&mut jobs.sources));
        drop((jobs, dropped));
        self.has_jobs.notify_all();
    }

    /// Completes the samples that come from `removed`, and has the others let go of those sources.
    pub(crate) fn finish_loads(&self, removed: &[SourceId]) {
        let _working = self.working.lock();
        let mut jobs = self.jobs.lock();
        let mut others: VecDeque<_>;
        (jobs.loads, others) = jobs.loads.drain(..).partition(|load| removed.contains(&load.source));
        drop(jobs);
        while self.decode_slice() {}
        for load in &mut others {
            removed.iter().for_each(|&source| drop(Arc::make_mut(&mut load.sources).remove(source)));
        }
        self.change(|jobs| jobs.loads.append(&mut others));
    }

    pub(crate) fn add_stream(&self, stream: &Arc<Stream>) {
        self.change(|jobs| {
            jobs.streams.retain(|stream| stream.strong_count() > 0);
            jobs.streams.push(Arc::downgrade(stream));
        });
    }

    /// Has `clip` decoded, from `file` if that is open already.
    pub(super) fn decode(&self, name: &str, clip: &Arc<Clip>, source: SourceId, file: Option<SampleFile>) {
        if clip.pcm().len() < clip.len() {
            self.change(|jobs| {
                let (clip, sources) = (Arc::downgrade(clip), Arc::clone(&jobs.sources));
                let at = jobs.loads.partition_point(|load| load.slices == 0);
                jobs.loads.insert(at, Load { name: name.into(), clip, sources, source, file, slices: 0 });
            });
        }
    }

    pub(super) fn scan(&self, sounds: Arc<[Arc<Sound>]>) {
        self.change(|jobs| {
            jobs.scan.sounds = sounds;
            jobs.scan.start_over(|_, _| true);
        });
    }

    pub(super) fn set_sources(&self, sources: &Arc<Sources>, is_outdated: impl Fn(&str, SourceId) -> bool) {
        self.change(|jobs| {
            jobs.sources = Arc::clone(sources);
            jobs.scan.start_over(is_outdated);
        });
    }

    pub(super) fn scanned(&self, name: &str) -> Option<Scanned> {
        self.jobs.lock().scan.found.get(&fold(name)).cloned()
    }

    /// Does for one sample what the scan would have done.
    pub(super) fn outline(&self, name: &str, file: &mut SampleFile) -> Result<Outline> {
        let scanned = Scanned { outline: file.outline_with_prefetch()?, warnings: Vec::new() };
        Ok(self.jobs.lock().scan.keep(name, scanned).outline.clone())
    }

    pub(super) fn take_outcomes(&self) -> Vec<(String, Weak<Clip>, Outcome)> {
        std::mem::take(&mut self.jobs.lock().outcomes)
    }

    fn change(&self, change: impl FnOnce(&mut Jobs)) {
        change(&mut self.jobs.lock());
        self.has_jobs.notify_one();
    }

    /// A stream with little left comes before the samples, and one with enough after them.
    fn fill_stream(&self) -> bool {
        let jobs = self.jobs.lock();
        let enough_ms = if jobs.loads.is_empty() { Stream::AHEAD_MS } else { Stream::AHEAD_MS / 3 };
        let stream = jobs.streams.iter().filter_map(Weak::upgrade).find(|stream| stream.lacks_slice(enough_ms));
        drop(jobs);
        stream.map(|stream| stream.fill_slice()).is_some()
    }

    fn decode_slice(&self) -> bool {
        let Some(mut load) = self.jobs.lock().loads.pop_front() else { return false };
        let Some(clip) = load.clip.upgrade() else { return true };
        let mut outcomes = Vec::new();
        let is_done = load.advance(&clip, &self.pool, &mut outcomes).unwrap_or_else(|error| {
            clip.note_failure();
            outcomes.push(Outcome::Failed(error));
            true
        });
        let mut jobs = self.jobs.lock();
        for outcome in outcomes {
            if !matches!(outcome, Outcome::Damaged(_)) {
                jobs.scan.found.remove(&fold(&load.name));
            }
            jobs.outcomes.push((load.name.clone(), Weak::clone(&load.clip), outcome));
        }
        if !is_done {
            jobs.loads.push_back(load);
        }
        true
    }

    fn scan_next(&self) -> bool {
        let mut jobs = self.jobs.lock();
        let Some(name) = jobs.scan.next_name() else { return false };
        let (sources, sounds) = (Arc::clone(&jobs.sources), Arc::clone(&jobs.scan.sounds));
        if jobs.scan.found.contains_key(&fold(&name)) {
            return true;
        }
        drop(jobs);
        let mut warnings = Vec::new();
        let file = SampleFile::open(&name, &sources, &self.pool, &mut |warning| warnings.push(warning));
        let outline = file.and_then(|mut file| file.outline_with_prefetch());
        let mut jobs = self.jobs.lock();
        let is_current = Arc::ptr_eq(&sources, &jobs.sources) && Arc::ptr_eq(&sounds, &jobs.scan.sounds);
        // A miss is left for a play to find, since the host may have the file by then.
        if is_current && let Ok(outline) = outline {
            jobs.scan.keep(&name, Scanned { outline, warnings });
        }
        true
    }
}

impl Load {
    /// Decodes one more slice, and tells whether that was the last.
    fn advance(&mut self, clip: &Clip, pool: &DecoderPool, outcomes: &mut Vec<Outcome>) -> Result<bool> {
        let mut file =
            self.file.take().map_or_else(|| SampleFile::open(&self.name, &self.sources, pool, &mut drop), Ok)?;
        if file.outline().format != clip.format {
            return Err(ErrorKind::Io.because("its file has changed"));
        }
        self.slices += 1;
        // A long sample is heard from a copy of its first two slices while the rest is decoded.
        let is_long = clip.len() > file.len_of(4 * SLICE_MS);
        file.decode_to(if is_long { file.len_of((self.slices + 1) * SLICE_MS) } else { usize::MAX })?;
        if !file.is_whole() {
            clip.publish_start(&file.pcm()[..file.pcm().len().min(clip.len())]);
            self.file = Some(file);
            return Ok(false);
        }
        let mut pcm = file.finish(&mut |warning| outcomes.push(Outcome::Damaged(warning)))?.pcm.into_vec();
        if pcm.len() != clip.len() {
            outcomes.push(Outcome::OtherLength((pcm.len() / clip.format.channels.count()) as u64));
            pcm.resize(clip.len(), 0);
        }
        clip.publish_whole(pcm.into());
        Ok(true)
    }
}

impl Scan {
    fn next_name(&mut self) -> Option<String> {
        loop {
            let (sound, sample) = self.next;
            let name = self.sounds.get(sound)?.samples.get(sample);
            self.next = if name.is_some() { (sound, sample + 1) } else { (sound + 1, 0) };
            if name.is_some() {
                return name.cloned();
            }
        }
    }

    fn keep(&mut self, name: &str, mut scanned: Scanned) -> &Scanned {
        self.found.entry(fold(name)).or_insert_with(|| {
            let prefetch = &mut scanned.outline.prefetch;
            if self.prefetch_bytes + size_of_val(&**prefetch) > self.prefetch_budget {
                *prefetch = Arc::default();
            }
            self.prefetch_bytes += size_of_val(&**prefetch);
            scanned
        })
    }

    /// Forgets the samples for which `is_outdated` holds.
    fn start_over(&mut self, is_outdated: impl Fn(&str, SourceId) -> bool) {
        self.found.retain(|name, scanned| !is_outdated(name, scanned.outline.source));
        let outlines = self.found.values().map(|scanned| &scanned.outline);
        (self.next, self.prefetch_bytes) = ((0, 0), outlines.map(|found| size_of_val(&*found.prefetch)).sum());
    }
}
