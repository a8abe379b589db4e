//! The audio thread. The game's thread never mixes, and never waits for it until the end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use ts_sound::Mixer;
use windows_sys::Win32::System::Threading::{GetCurrentThread, SetThreadPriority, THREAD_PRIORITY_TIME_CRITICAL};

use super::direct_sound::{Buffer, Error, Frame, PrimaryBuffer};
use super::ring::{self, Ring};
use crate::game::state;
use crate::log;

const PERIOD: Duration = Duration::from_millis(10);

/// Each movie sets the primary buffer back to mono.
const PERIODS_BETWEEN_STEREO_CHECKS: u32 = 25;

/// How long the device may keep failing before the game gets its own driver back.
const PATIENCE: Duration = Duration::from_secs(2);

/// Dropping it ends the thread and releases the buffer.
pub struct AudioThread {
    thread: Option<JoinHandle<Result<(), Error>>>,
    is_wanted: Arc<AtomicBool>,
}

impl AudioThread {
    pub fn start(mixer: Mixer) -> Result<Self, String> {
        let device = state::device().ok_or("the game has no sound device")?;
        // SAFETY: it is the driver's device, which only this thread releases.
        let buffer = unsafe { Buffer::new(device, ring::FRAMES) }.map_err(|error| error.to_string())?;
        // SAFETY: likewise its primary buffer.
        let primary = state::primary_buffer().map(|primary| unsafe { PrimaryBuffer::new(primary) });
        let primary = primary.filter(PrimaryBuffer::make_stereo);
        if primary.is_none() {
            log::once("warning: the device cannot be set to stereo, so sounds may not be panned");
        }
        let block = vec![[0; 2]; ring::FRAMES as usize];
        let mut output = Output { mixer, primary, buffer, ring: Ring::new(), block };
        output.buffer.write(0, &output.block).and_then(|()| output.top_up()).or_else(forgive_loss)?;

        let is_wanted = Arc::new(AtomicBool::new(true));
        let flag = Arc::clone(&is_wanted);
        let thread = thread::Builder::new().name("ts-sound output".into()).spawn(move || output.run(&flag));
        Ok(Self { thread: Some(thread.map_err(|error| format!("no thread can be started: {error}"))?), is_wanted })
    }

    /// Fails if the thread has.
    pub fn check(&mut self) -> Result<(), String> {
        match self.thread.take_if(|thread| thread.is_finished()).map(JoinHandle::join) {
            None => Ok(()),
            Some(Ok(result)) => result.map_err(|error| error.to_string()),
            Some(Err(_)) => Err("the audio thread had an internal error".into()),
        }
    }
}

impl Drop for AudioThread {
    fn drop(&mut self) {
        self.is_wanted.store(false, Ordering::Relaxed);
        // After a crash on the audio thread, the game's handler ends the driver from there.
        if let Some(thread) = self.thread.take().filter(|thread| thread.thread().id() != thread::current().id()) {
            let _ = thread.join();
        }
    }
}

fn forgive_loss(error: Error) -> Result<(), String> {
    if error.is_lost() { Ok(()) } else { Err(error.to_string()) }
}

struct Output {
    mixer: Mixer,
    /// Before the buffer, which holds their device.
    primary: Option<PrimaryBuffer>,
    buffer: Buffer,
    ring: Ring,
    block: Vec<Frame>,
}

impl Output {
    fn run(mut self, is_wanted: &AtomicBool) -> Result<(), Error> {
        // SAFETY: it takes no pointer. The game keeps a core busy, and CnCNet's client may give it only one.
        unsafe { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL) };
        let mut failing_since = None;
        for period in (0..PERIODS_BETWEEN_STEREO_CHECKS).cycle().take_while(|_| is_wanted.load(Ordering::Relaxed)) {
            if let (0, Some(primary)) = (period, &self.primary) {
                primary.make_stereo();
            }
            match self.top_up() {
                Err(error) if !error.is_lost() => {
                    if failing_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                        return Err(error);
                    }
                }
                _ => failing_since = None,
            }
            thread::sleep(PERIOD);
        }
        Ok(())
    }

    fn top_up(&mut self) -> Result<(), Error> {
        self.buffer.keep_playing()?;
        let write = self.ring.advance(self.buffer.write_cursor()? % ring::FRAMES);
        let block = &mut self.block[..(write.frames + write.silence) as usize];
        block.fill([0; 2]);
        // Without the focus the game makes no call, so it is here that everything is made to stand still.
        if state::is_audible() {
            self.mixer.render_i16(&mut block[..write.frames as usize]);
        }
        self.buffer.write(write.at, block)
    }
}
