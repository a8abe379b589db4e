//! Decoding on another thread than the game's.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use ts_sound_formats::error::{ErrorKind, Result};

use super::Manager;
use crate::output::Refiller;
use crate::samples::Loader;

/// Streams and host buffers run down with no notice, so they are looked at this often.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// Decodes samples and streams and tops up the host's buffers, so that the game thread need not.
///
/// It reads from the sources while the game thread may do so too. It never calls the log or asks about the shroud.
#[derive(Clone)]
pub struct Worker {
    loader: Arc<Loader>,
    refiller: Option<Refiller>,
}

impl Worker {
    /// Does a millisecond or two of work, and tells whether there was any. If there was none, it waits for more, for
    /// `wait` or 50 ms at most.
    pub fn work(&self, wait: Duration) -> bool {
        let has_worked = self.loader.step(|| self.refiller.iter().for_each(Refiller::refill));
        if !has_worked {
            self.loader.wait(wait.min(LONGEST_WAIT));
        }
        has_worked
    }

    /// Works until the manager is dropped.
    pub fn run(&self) {
        while !self.loader.is_closed() {
            // A file layer that panics costs one sample, and not all those after it.
            let _ = catch_unwind(AssertUnwindSafe(|| self.work(LONGEST_WAIT)));
        }
    }

    /// Whether the caller is one of the host's callbacks, called by the worker.
    pub(crate) fn is_calling_back(&self) -> bool {
        self.loader.is_working_here()
    }
}

/// Ends the work when the manager goes, so that no callback comes after that.
pub(super) struct Work {
    worker: Worker,
    /// Only the library's own.
    thread: Option<JoinHandle<()>>,
}

impl Drop for Work {
    fn drop(&mut self) {
        self.worker.loader.close();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Manager {
    /// Leaves decoding to a [`Worker`] from now on. The caller must run the worker on a thread of its own. The
    /// manager makes the same decisions as without one.
    pub fn worker(&mut self) -> Worker {
        self.work().worker.clone()
    }

    /// Like [`worker`](Self::worker), but the library starts the thread. It ends when the manager is dropped.
    pub fn spawn_worker(&mut self) -> Result<()> {
        let Work { worker, thread } = self.work();
        if thread.is_none() {
            let worker = worker.clone();
            let spawned = thread::Builder::new().name("ts-sound worker".into()).spawn(move || worker.run());
            *thread = Some(spawned.map_err(|error| ErrorKind::Host.because(error).about("the worker's thread"))?);
        }
        Ok(())
    }

    fn work(&mut self) -> &mut Work {
        self.work.get_or_insert_with(|| {
            let loader = Arc::clone(self.backend.cache.loader());
            self.streams.iter().for_each(|(_, stream)| loader.add_stream(stream));
            Work { worker: Worker { loader, refiller: self.refiller.clone() }, thread: None }
        })
    }
}
