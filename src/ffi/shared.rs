//! The manager behind a C handle. It adds locking, detects calls from callbacks, and stops working after a panic.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};
use std::thread;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use try_lock::TryLock;

use super::arguments::{Handle, Opaque};
use super::boundary::{self, Failure, FfiResult};
use super::names::UnknownNames;
use super::result::{TS_ERR_ARGUMENT, TS_ERR_INTERNAL, TS_ERR_REENTRANT, TsResult};
use crate::manager::Manager;
use crate::manager::Worker;
use crate::output::{Mixer, Refiller};

/// The sound manager.
pub struct TsSound {
    /// `None` while it is being destroyed.
    manager: Gate<Option<Manager>>,
    output: OutputHandle,
    worker: OnceLock<Worker>,
    pause_request: AtomicU8,
    poisoned: AtomicBool,
    /// The thread that has called `ts_sound_destroy`, or 0.
    destroyer: AtomicUsize,
    /// How many calls of `ts_sound_work` are in progress.
    host_workers: AtomicUsize,
    pub(super) unknown_names: UnknownNames,
}

/// The part of the output that an audio or timer thread can use without the manager's lock.
pub(super) enum OutputHandle {
    Mixer(TryLock<Mixer>),
    Buffers(Gate<Refiller>),
    /// The manager has an audio thread of its own.
    Device,
}

const NO_REQUEST: u8 = 2;

/// The body of a function that calls the manager and can fail.
pub(super) fn call(manager: Handle<TsSound>, body: impl FnOnce(&mut Manager) -> FfiResult) -> TsResult {
    boundary::result(|| manager.enter(body))
}

/// The body of a function that calls the manager and has no other argument to check.
pub(super) fn call_void(manager: Handle<TsSound>, body: impl FnOnce(&mut Manager)) -> TsResult {
    call(manager, |manager| {
        body(manager);
        Ok(())
    })
}

/// The body of a function that asks the manager for a value, and gives `none` on any failure.
pub(super) fn call_value<T>(manager: Handle<TsSound>, none: T, body: impl FnOnce(&mut Manager) -> FfiResult<T>) -> T {
    boundary::value(none, || manager.enter(body))
}

impl Opaque for TsSound {}

impl Handle<TsSound> {
    /// Runs `body`, and then frees the manager if a callback has destroyed it meanwhile.
    #[inline]
    pub(super) fn with<T>(self, body: impl FnOnce(&TsSound) -> FfiResult<T>) -> FfiResult<T> {
        let sound = self.get("manager")?;
        let result = body(sound);
        let destroyer = sound.destroyer.load(Relaxed);
        if destroyer != 0 && destroyer == this_thread() && !sound.is_in_callback() {
            self.free();
        }
        result
    }

    /// Runs `body` with the manager locked.
    #[inline]
    pub(super) fn enter<T>(self, body: impl FnOnce(&mut Manager) -> FfiResult<T>) -> FfiResult<T> {
        self.with(|sound| sound.enter(body))
    }

    /// Frees the manager now or, from a callback, as soon as the library has finished the work that made the callback.
    pub(super) fn destroy(self) {
        let Ok(sound) = self.get("manager") else { return };
        // The callbacks that close files and release buffers may ask again.
        if sound.destroyer.compare_exchange(0, this_thread(), Relaxed, Relaxed).is_err() {
            return;
        }
        if !sound.is_in_callback() {
            self.free();
        } else if sound.is_on_own_worker() {
            // No call will return on this thread, and a thread cannot wait for its own end.
            _ = thread::Builder::new().spawn(move || self.free());
        }
    }

    #[cold]
    fn free(self) {
        boundary::result(|| self.get("manager")?.shut_down());
        boundary::value((), || {
            drop(self.into_box());
            Ok(())
        });
    }
}

impl TsSound {
    pub(super) fn new(manager: Manager, output: OutputHandle) -> Self {
        Self {
            manager: Gate::new(Some(manager)),
            output,
            worker: OnceLock::new(),
            pause_request: AtomicU8::new(NO_REQUEST),
            poisoned: AtomicBool::new(false),
            destroyer: AtomicUsize::new(0),
            host_workers: AtomicUsize::new(0),
            unknown_names: UnknownNames::default(),
        }
    }

    pub(super) fn enter<T>(&self, body: impl FnOnce(&mut Manager) -> FfiResult<T>) -> FfiResult<T> {
        self.check_usable()?;
        let enter = || {
            self.manager.enter(&self.poisoned, |manager| {
                let manager = manager.as_mut().ok_or(Failure::Null("manager"))?;
                let answer = body(manager);
                if self.pause_request.load(Relaxed) != NO_REQUEST {
                    self.apply_pause_request(manager);
                }
                answer
            })
        };
        self.silence_after_panic(enter)
    }

    /// From a callback, the request is stored, and applied when the call in progress ends.
    pub(super) fn set_paused(&self, paused: bool) -> FfiResult {
        self.pause_request.store(paused.into(), Relaxed);
        if self.is_in_callback() { Ok(()) } else { self.enter(|_| Ok(())) }
    }

    pub(super) fn refill(&self) -> FfiResult {
        self.check_usable()?;
        let OutputHandle::Buffers(refiller) = &self.output else { return Ok(()) };
        self.silence_after_panic(|| self.refill_with(refiller))
    }

    fn refill_with(&self, refiller: &Gate<Refiller>) -> FfiResult {
        refiller.enter(&self.poisoned, |refiller| {
            refiller.refill();
            Ok(())
        })?;
        self.apply_pause_request_if_free()
    }

    pub(super) fn work(&self, wait: Duration) -> FfiResult<bool> {
        let worker = self.worker()?;
        self.host_workers.fetch_add(1, Relaxed);
        let has_worked = worker.work(wait);
        self.host_workers.fetch_sub(1, Relaxed);
        self.silence_after_panic(|| self.apply_pause_request_if_free())?;
        Ok(has_worked)
    }

    /// Does not wait for the lock, whose holder may be reading a file. That call applies the request when it ends.
    fn apply_pause_request_if_free(&self) -> FfiResult {
        if self.pause_request.load(Relaxed) != NO_REQUEST
            && let Some(guard) = self.manager.value.try_lock()
        {
            self.manager.hold(guard, &self.poisoned, |manager| {
                if let Some(manager) = manager {
                    self.apply_pause_request(manager);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Only the first call takes the manager's lock.
    pub(super) fn worker(&self) -> FfiResult<&Worker> {
        self.check_usable()?;
        self.worker.get().map_or_else(|| self.enter(|manager| Ok(self.worker.get_or_init(|| manager.worker()))), Ok)
    }

    pub(super) fn render(&self, render: impl FnOnce(&mut Mixer)) -> FfiResult {
        // The worker is not checked, because that reads a thread-local, whose first use may allocate.
        check_outside_callback(self.manager.is_held_here())?;
        check_not_poisoned(&self.poisoned)?;
        let OutputHandle::Mixer(mixer) = &self.output else {
            return Err(Failure::Fixed(
                TS_ERR_ARGUMENT,
                "this manager plays through host buffers or a device, so it cannot be rendered",
            ));
        };
        let mut mixer = mixer.try_lock().ok_or(Failure::Fixed(TS_ERR_REENTRANT, "another thread is rendering"))?;
        let poison = PoisonOnPanic(&self.poisoned);
        render(&mut mixer);
        poison.disarm();
        Ok(())
    }

    /// Drops the manager under its lock, so that the callbacks which release buffers and files cannot call back in.
    fn shut_down(&self) -> FfiResult {
        self.manager.enter(&AtomicBool::new(false), |manager| {
            *manager = None;
            Ok(())
        })
    }

    /// A poisoned manager takes no more calls, so nothing else would stop its loops. A mixer that the host reads needs no
    /// help, since a render that fails gives silence.
    fn silence_after_panic<T>(&self, body: impl FnOnce() -> T) -> T {
        catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| {
            _ = match &self.output {
                OutputHandle::Mixer(_) => Ok(()),
                OutputHandle::Buffers(refiller) => refiller.enter(&AtomicBool::new(false), |refiller| {
                    refiller.silence();
                    Ok(())
                }),
                OutputHandle::Device => self.shut_down(),
            };
            resume_unwind(payload)
        })
    }

    fn check_usable(&self) -> FfiResult {
        check_outside_callback(self.is_in_callback()).and_then(|()| check_not_poisoned(&self.poisoned))
    }

    fn is_in_callback(&self) -> bool {
        self.is_locked_here() || self.worker.get().is_some_and(Worker::is_calling_back)
    }

    fn is_locked_here(&self) -> bool {
        self.manager.is_held_here()
            || matches!(&self.output, OutputHandle::Buffers(refiller) if refiller.is_held_here())
    }

    /// Whether the callback in progress came from the library's own worker thread, and not from a call of the host's.
    fn is_on_own_worker(&self) -> bool {
        !self.is_locked_here() && self.host_workers.load(Relaxed) == 0
    }

    /// Pausing runs the host's callbacks, which may request another change. The rounds are limited, so that this ends.
    fn apply_pause_request(&self, manager: &mut Manager) {
        let requests = std::iter::repeat_with(|| self.pause_request.swap(NO_REQUEST, Relaxed)).take(4);
        requests.take_while(|&paused| paused != NO_REQUEST).for_each(|paused| manager.set_paused(paused != 0));
    }
}

/// A lock that knows which thread holds it.
pub(super) struct Gate<T> {
    value: Mutex<T>,
    /// The holder's thread id, or 0. Relaxed order is enough, since a thread only compares it with its own id.
    holder: AtomicUsize,
}

impl<T> Gate<T> {
    pub(super) fn new(value: T) -> Self {
        Self { value: Mutex::new(value), holder: AtomicUsize::new(0) }
    }

    fn is_held_here(&self) -> bool {
        let holder = self.holder.load(Relaxed);
        holder != 0 && holder == this_thread()
    }

    fn enter<R>(&self, poisoned: &AtomicBool, body: impl FnOnce(&mut T) -> FfiResult<R>) -> FfiResult<R> {
        self.hold(self.value.lock(), poisoned, body)
    }

    fn hold<R>(
        &self,
        mut value: MutexGuard<T>,
        poisoned: &AtomicBool,
        body: impl FnOnce(&mut T) -> FfiResult<R>,
    ) -> FfiResult<R> {
        struct Holding<'a>(&'a AtomicUsize);
        impl Drop for Holding<'_> {
            fn drop(&mut self) {
                self.0.store(0, Relaxed);
            }
        }
        // The thread that was waited for may have panicked.
        check_not_poisoned(poisoned)?;
        self.holder.store(this_thread(), Relaxed);
        let (_holding, poison) = (Holding(&self.holder), PoisonOnPanic(poisoned));
        let answer = body(&mut value);
        poison.disarm();
        answer
    }
}

/// Marks the manager as poisoned if a panic unwinds past it.
struct PoisonOnPanic<'a>(&'a AtomicBool);

impl PoisonOnPanic<'_> {
    fn disarm(self) {
        std::mem::forget(self);
    }
}

impl Drop for PoisonOnPanic<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

fn check_outside_callback(is_in_callback: bool) -> FfiResult {
    if is_in_callback {
        return Err(Failure::Fixed(TS_ERR_REENTRANT, "a callback may not call its own manager"));
    }
    Ok(())
}

fn check_not_poisoned(poisoned: &AtomicBool) -> FfiResult {
    if poisoned.load(Relaxed) {
        return Err(Failure::Fixed(
            TS_ERR_INTERNAL,
            "this manager stopped after an internal error; destroy it and create another",
        ));
    }
    Ok(())
}

/// The system's id. Rust's own would allocate, and leave a thread-local destructor behind when the library is unloaded.
fn this_thread() -> usize {
    #[cfg(windows)]
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn GetCurrentThreadId() -> u32;
    }
    #[cfg(windows)]
    return GetCurrentThreadId() as usize;
    #[cfg(unix)]
    // SAFETY: it has no preconditions.
    return unsafe { libc::pthread_self() } as usize;
}
