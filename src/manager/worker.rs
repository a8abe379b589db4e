//! Decoding on a thread other than the game's.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use ts_sound_formats::error::{ErrorKind, Result};

use super::Manager;
use crate::output::Refiller;
use crate::samples::{Loader, Mode};

/// Nothing signals that a stream or a host buffer is running low, so the worker checks this often.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// Decodes samples and streams ahead of their voices, and refills the host's buffers.
///
/// The worker reads from the sources while the game thread may be reading another file. It never calls the log or the
/// shroud callback.
#[derive(Clone)]
pub struct Worker {
    loader: Arc<Loader>,
    refiller: Option<Refiller>,
}

impl Worker {
    /// Does one small step of work, and returns whether there was any. If there was none, it first waits for new work,
    /// for `wait` or 50 ms, whichever is shorter.
    pub fn work(&self, wait: Duration) -> bool {
        let has_worked = self.loader.step(|| {
            if let Some(refiller) = &self.refiller {
                refiller.refill();
            }
        });
        if !has_worked {
            self.loader.wait(wait.min(LONGEST_WAIT));
        }
        has_worked
    }

    /// Works until the manager is dropped.
    pub fn run(&self) {
        while !self.loader.is_closed() {
            // A panic in a file layer must not end the worker.
            let _ = catch_unwind(AssertUnwindSafe(|| self.work(LONGEST_WAIT)));
        }
    }

    /// Returns whether the caller is inside a host callback that the worker invoked.
    pub(crate) fn is_calling_back(&self) -> bool {
        self.loader.is_working_here()
    }
}

/// Stops the worker when the manager is dropped, so that no callback comes after that.
pub(super) struct Work {
    worker: Worker,
    /// `None` if the host runs the worker on its own thread.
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
            self.backend.cache.set_mode(Mode::Worker);
            let loader = Arc::clone(&self.backend.cache.loader);
            Work { worker: Worker { loader, refiller: self.refiller.clone() }, thread: None }
        })
    }
}
