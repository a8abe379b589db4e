//! Schedules all decoding. Samples and streams are jobs, and the job that is closest to running out goes first.
//!
//! The game thread always decodes what voices need before its next tick, so no decision depends on a worker. The rest
//! is decoded ahead: by a worker if there is one, and otherwise by the game thread, a few milliseconds in each call.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, ReentrantMutex};

use super::clip::Clip;
use super::file::{Files, Header, Kind};
use super::load::Load;
use super::usage::Usage;

/// How much audio a job decodes before another job gets a turn.
pub(super) const STEP_MS: u32 = 90;

/// How much of a sample a play starts with, while the worker decodes the rest.
pub(super) const PREFETCH_MS: u32 = 150;

/// How far ahead a refill decodes. It covers 500 ms until the next refill, at twice the pitch, from a position that
/// was read at the previous one.
const REFILL_LEAD_MS: u32 = 2000;

/// No host buffer is longer, so audio beyond this lead cannot be written to one yet.
const BUFFERED_MS: u32 = 2500;

const REFILL_PERIOD: Duration = Duration::from_millis(50);

/// Estimated nanoseconds of decoding. Work is counted and not timed, so the same calls always decode the same audio.
pub(super) type Cost = u64;

/// A sample or a stream that is being decoded.
pub(super) trait Job: Send + Sync {
    /// How much audio is ready ahead of the voices. `None` if there is nothing to do, or another thread is doing it.
    fn lead_ms(&self) -> Option<u32>;

    /// Decodes about `ms` more.
    fn decode(&self, files: &Files, ms: u32) -> Cost;

    /// Raises the lead to `lead_ms`. A job that has fallen behind its voice catches up over several calls.
    fn keep_ahead(&self, files: &Files, lead_ms: u32) -> Cost {
        self.lead_ms().filter(|&lead| lead < lead_ms).map_or(0, |lead| self.decode(files, lead_ms - lead))
    }
}

/// Whether a job calls the host's file callbacks, which a timer thread must never do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Input {
    File,
    Memory,
}

#[derive(Default)]
pub(crate) struct Loader {
    /// This lock is never held while a file is read.
    queue: Mutex<Queue>,
    has_work: Condvar,
    /// The worker holds this lock during each step. It contains the time of the worker's last refill.
    working: ReentrantMutex<Cell<Option<Instant>>>,
}

#[derive(Default)]
struct Queue {
    files: Files,
    /// The game thread owns each job, and drops it to cancel it.
    jobs: Vec<(Weak<dyn Job>, Input)>,
    /// The files that an idle worker opens ahead of need, with their indices in the catalog.
    to_scan: VecDeque<(usize, Box<str>, Kind)>,
    scanned: Vec<Scanned>,
    /// How many more bytes prefetches may take.
    prefetch_room: usize,
    is_closed: bool,
}

pub(super) struct Scanned {
    pub(super) index: usize,
    pub(super) header: Header,
    pub(super) prefetch: Option<Arc<Clip>>,
}

impl Loader {
    pub(super) fn add(&self, job: Weak<dyn Job>, input: Input) {
        let mut queue = self.queue.lock();
        queue.jobs.retain(|(job, _)| job.strong_count() > 0);
        queue.jobs.push((job, input));
        self.has_work.notify_one();
    }

    /// The game thread's share at a tick: every job gets a lead of `lead_ms`, and `allowance` is spent on decoding ahead.
    pub(super) fn run(&self, files: &Files, lead_ms: u32, allowance: &mut Cost) {
        let jobs = self.queue.lock().jobs();
        for job in &jobs {
            *allowance = allowance.saturating_sub(job.keep_ahead(files, lead_ms));
        }
        while *allowance > 0
            && let Some((job, _)) = most_urgent(&jobs)
        {
            *allowance = allowance.saturating_sub(job.decode(files, STEP_MS));
        }
    }

    /// The timer thread's share, which keeps samples playing if the game stalls just after starting them.
    pub(crate) fn decode_from_memory(&self) {
        let queue = self.queue.lock();
        let in_memory = queue.jobs.iter().filter(|(_, input)| *input == Input::Memory);
        let jobs: Vec<_> = in_memory.filter_map(|(job, _)| job.upgrade()).collect();
        drop(queue);
        for job in jobs {
            job.keep_ahead(&Files::default(), REFILL_LEAD_MS);
        }
    }

    /// The worker's share: one step of the most urgent job, or else one file of the scan. Returns whether there was any.
    pub(crate) fn step(&self, refill: impl FnOnce()) -> bool {
        let refilled_at = self.working.lock();
        let queue = self.queue.lock();
        if queue.is_closed {
            return false;
        }
        let (files, jobs) = (queue.files.clone(), queue.jobs());
        drop(queue);
        let urgent = most_urgent(&jobs).inspect(|(job, _)| _ = job.decode(&files, STEP_MS));
        let has_worked = urgent.is_some() || self.scan_next();
        let is_due = refilled_at.get().is_none_or(|time| time.elapsed() > REFILL_PERIOD);
        if is_due || !has_worked || urgent.is_some_and(|(_, lead_ms)| lead_ms < BUFFERED_MS) {
            refilled_at.set(Some(Instant::now()));
            refill();
        }
        has_worked
    }

    /// Returns when there is work for the worker, or after `timeout`.
    pub(crate) fn wait(&self, timeout: Duration) {
        // A job that is dropped here closes its file, and removing a source must be able to wait for that.
        let working = self.working.lock();
        let mut queue = self.queue.lock();
        let is_idle = !queue.is_closed && queue.to_scan.is_empty() && most_urgent(&queue.jobs()).is_none();
        drop(working);
        if is_idle {
            self.has_work.wait_for(&mut queue, timeout);
        }
    }

    /// Returns when the worker has finished its present step.
    pub(super) fn wait_for_step(&self) {
        drop(self.working.lock());
    }

    pub(crate) fn is_working_here(&self) -> bool {
        self.working.is_owned_by_current_thread()
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.queue.lock().is_closed
    }

    /// Drops all work. After this returns, the worker calls no callback.
    pub(crate) fn close(&self) {
        let old = std::mem::replace(&mut *self.queue.lock(), Queue { is_closed: true, ..Queue::default() });
        self.has_work.notify_all();
        self.wait_for_step();
        drop(old);
    }

    /// Switches to new sources, and discards the scan of the old ones.
    pub(super) fn set_files(&self, files: Files, prefetch_room: usize) {
        let mut queue = self.queue.lock();
        queue.files = files;
        queue.prefetch_room = prefetch_room;
        queue.to_scan.clear();
        queue.scanned.clear();
    }

    pub(super) fn scan(&self, index: usize, name: &str, kind: Kind) {
        let to_scan = &mut self.queue.lock().to_scan;
        // There are few themes, and a shuffle needs all of them at once.
        match kind {
            Kind::Stream => to_scan.push_front((index, name.into(), kind)),
            Kind::Sample => to_scan.push_back((index, name.into(), kind)),
        }
        self.has_work.notify_one();
    }

    pub(super) fn take_scanned(&self) -> Vec<Scanned> {
        std::mem::take(&mut self.queue.lock().scanned)
    }

    fn scan_next(&self) -> bool {
        let mut queue = self.queue.lock();
        let Some((index, name, kind)) = queue.to_scan.pop_front() else { return false };
        let (files, has_room) = (queue.files.clone(), queue.prefetch_room > 0);
        drop(queue);
        let Some((header, mut prefetch)) = scan_file(&files, &name, kind, has_room) else { return true };
        let mut queue = self.queue.lock();
        if Arc::ptr_eq(&files.sources, &queue.files.sources) {
            let bytes = prefetch.as_deref().map_or(0, Clip::bytes);
            prefetch.take_if(|_| bytes > queue.prefetch_room);
            queue.prefetch_room = queue.prefetch_room.saturating_sub(bytes);
            queue.scanned.push(Scanned { index, header, prefetch });
        }
        true
    }
}

impl Queue {
    fn jobs(&self) -> Vec<Arc<dyn Job>> {
        self.jobs.iter().filter_map(|(job, _)| job.upgrade()).collect()
    }
}

fn most_urgent(jobs: &[Arc<dyn Job>]) -> Option<(&dyn Job, u32)> {
    jobs.iter().filter_map(|job| Some((&**job, job.lead_ms()?))).min_by_key(|&(_, lead_ms)| lead_ms)
}

/// Returns `None` for a file with any problem. The first play then opens it again, and logs the problem.
fn scan_file(files: &Files, name: &str, kind: Kind, has_room: bool) -> Option<(Header, Option<Arc<Clip>>)> {
    let mut is_clean = true;
    let (header, decoder) = files.open(name, kind, None, &mut |_| is_clean = false).ok().filter(|_| is_clean)?;
    if kind == Kind::Stream || !has_room {
        return Some((header, None));
    }
    let clip = Arc::new(Clip::new(header.format, header.frames as usize, &Usage::default()));
    let load = Load::new(&clip, decoder, name, None);
    load.decode(files, PREFETCH_MS);
    load.report(&mut |_| is_clean = false).ok().filter(|_| is_clean)?;
    Some((header, Some(Arc::new(Arc::into_inner(clip)?.into_prefetch(&files.usage)))))
}
