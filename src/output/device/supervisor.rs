//! The thread that opens the device, and replaces it when it fails or the default changes. While there is no device,
//! this thread keeps playback advancing.
//!
//! All system calls are made on this thread, because they can block, and on Windows they initialise COM.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use ts_sound_formats::error::{ErrorKind, Result};

use super::stream::{self, Endpoint, SharedMixer, Stream};
use crate::output::{MixerOutput, Rates};
use crate::sync::TryLock;

/// How often to check the stream, or to look for a device while there is none.
const CHECK: Duration = Duration::from_secs(1);

/// How often the mixer is advanced while there is no device.
const PERIOD: Duration = Duration::from_millis(10);

/// The most time to catch up on at once, in case the whole system has been asleep.
const LONGEST_STEP: Duration = Duration::from_secs(1);

/// How long a device may take to play its queued audio.
const DRAIN: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Status {
    pub(super) device_name: Option<String>,
    /// A warning that has not been logged yet.
    pub(super) warning: Option<String>,
}

#[derive(Default)]
struct Shared {
    /// This lock is never held during a call to the system.
    status: Mutex<Status>,
    stopping: AtomicBool,
}

pub(super) struct Supervisor {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Supervisor {
    /// Starts the thread and returns the mixer and its rate. Blocks until the device is open or is known to be missing.
    pub(super) fn start((allowed, fallback): Rates) -> Result<(Self, (MixerOutput, u32))> {
        let (shared, (started, answer)) = (Arc::new(Shared::default()), mpsc::sync_channel(1));
        let run = {
            let shared = Arc::clone(&shared);
            move || {
                let endpoint = catch_panic(Endpoint::default);
                let rate = endpoint.as_ref().map_or(fallback, |it| it.rate().clamp(*allowed.start(), *allowed.end()));
                let (output, mixer) = MixerOutput::new(rate);
                let mut supervision = Supervision { shared, mixer: Arc::new(TryLock::new(mixer)), rate };
                let stream = supervision.open(endpoint, false).inspect_err(|cause| supervision.warn(cause)).ok();
                _ = started.send((output, rate));
                supervision.run(stream);
            }
        };
        let failed = |cause: &dyn std::fmt::Display| {
            ErrorKind::Host.because(format_args!("the sound device's thread could not be started: {cause}"))
        };
        let thread =
            thread::Builder::new().name("ts-sound device".into()).spawn(run).map_err(|error| failed(&error))?;
        Ok((Self { shared, thread: Some(thread) }, answer.recv().map_err(|error| failed(&error))?))
    }

    pub(super) fn status(&self) -> MutexGuard<'_, Status> {
        self.shared.status.lock()
    }
}

/// Joins the thread, so that the library can be unloaded once the manager is dropped.
impl Drop for Supervisor {
    fn drop(&mut self) {
        self.shared.stopping.store(true, Relaxed);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            _ = thread.join();
        }
    }
}

/// The thread's own state.
struct Supervision {
    shared: Arc<Shared>,
    mixer: SharedMixer,
    rate: u32,
}

impl Supervision {
    fn run(&mut self, mut stream: Option<Stream>) {
        while !self.is_stopping() {
            stream = match stream {
                Some(stream) => self.play(stream),
                None => self.keep_time(),
            };
        }
        if stream.is_some() {
            thread::sleep(DRAIN);
        }
    }

    /// Waits for the next check, and returns the stream to continue with.
    fn play(&mut self, mut stream: Stream) -> Option<Stream> {
        thread::park_timeout(CHECK);
        let Err(cause) = catch_panic(|| stream.check()) else { return Some(stream) };
        drop(stream);
        self.open(catch_panic(Endpoint::default), true).inspect_err(|_| self.warn(&cause)).ok()
    }

    /// Advances the mixer in real time, until a device can be opened.
    fn keep_time(&mut self) -> Option<Stream> {
        let (mut passed, mut tried) = (Instant::now(), Instant::now());
        let (mut frames_due, mut unheard) = (0.0, [[0.0; 2]; 512]);
        while !self.is_stopping() {
            thread::park_timeout(PERIOD);
            let now = Instant::now();
            frames_due +=
                (now - std::mem::replace(&mut passed, now)).min(LONGEST_STEP).as_secs_f64() * f64::from(self.rate);
            while frames_due >= 1.0 {
                let frames = unheard.len().min(frames_due as usize);
                if let Some(mut mixer) = self.mixer.try_lock() {
                    mixer.render(&mut unheard[..frames]);
                }
                frames_due -= frames as f64;
            }
            if tried.elapsed() >= CHECK {
                match self.open(catch_panic(Endpoint::default), true) {
                    Ok(stream) => return Some(stream),
                    Err(_) => tried = Instant::now(),
                }
            }
        }
        None
    }

    fn open(&mut self, endpoint: stream::Result<Endpoint>, in_mid_wave: bool) -> stream::Result<Stream> {
        let stream = endpoint.and_then(|endpoint| catch_panic(|| endpoint.open(&self.mixer, self.rate, in_mid_wave)));
        self.shared.status.lock().device_name = stream.as_ref().ok().map(|stream| stream.name.clone());
        stream
    }

    fn warn(&self, cause: &str) {
        let warning = format!("there is no sound device, so sounds run silently until one appears: {cause}");
        self.shared.status.lock().warning = Some(warning);
    }

    fn is_stopping(&self) -> bool {
        self.shared.stopping.load(Relaxed)
    }
}

/// cpal panics on some failures of the system, such as a Windows with no audio service.
fn catch_panic<T>(call: impl FnOnce() -> stream::Result<T>) -> stream::Result<T> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| Err("the system's sound service failed".into()))
}
