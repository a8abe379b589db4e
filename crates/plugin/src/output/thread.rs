//! The audio thread. The game's thread never mixes, and waits for this thread only at the end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use ts_sound::Mixer;
use windows_sys::Win32::Media::{timeBeginPeriod, timeEndPeriod};
use windows_sys::Win32::System::Threading::{
    GetCurrentThread, SetThreadPriority, Sleep, THREAD_PRIORITY_TIME_CRITICAL,
};

use super::direct_sound::{Buffer, PrimaryBuffer};
use super::player::{Player, System};
use super::{Frame, Frames, SAMPLE_RATE};
use crate::game::state;
use crate::log;

const POLL_MS: u32 = 2;

/// Each movie sets the primary buffer back to mono.
const STEREO_CHECK_INTERVAL: Duration = Duration::from_millis(250);

/// Dropping it ends the thread and releases the buffer.
pub struct AudioThread {
    thread: Option<JoinHandle<()>>,
    is_stopping: Arc<AtomicBool>,
}

impl AudioThread {
    pub fn start(mixer: Mixer, minimum_lead_ms: u32) -> Result<Self, String> {
        let device = state::device().ok_or("the game has no sound device")?;
        // SAFETY: it is the driver's device, which only this thread releases.
        let buffer = unsafe { Buffer::new(device) }.map_err(|error| error.to_string())?;
        // SAFETY: the same holds for the driver's primary buffer.
        let primary = state::primary_buffer().map(|primary| unsafe { PrimaryBuffer::new(device, primary) });
        let primary = primary.filter(PrimaryBuffer::make_stereo);
        if primary.is_none() {
            log::once("warning: the device cannot be set to stereo, so sounds may not be panned");
        }
        let player = Player::new(Game { mixer }, buffer, minimum_lead_ms);

        let is_stopping = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_stopping);
        let thread = thread::Builder::new().name("ts-sound output".into()).spawn(move || run(player, primary, &flag));
        Ok(Self { thread: Some(thread.map_err(|error| format!("no thread can be started: {error}"))?), is_stopping })
    }

    /// Fails if the thread has panicked. It survives any failure of the device.
    pub fn check(&mut self) -> Result<(), String> {
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) {
            return Err("the audio thread had an internal error".into());
        }
        Ok(())
    }
}

impl Drop for AudioThread {
    fn drop(&mut self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        // After a crash on the audio thread, the game's handler ends the driver from that thread.
        if let Some(thread) = self.thread.take().filter(|thread| thread.thread().id() != thread::current().id()) {
            let _ = thread.join();
        }
    }
}

fn run(mut player: Player<Game>, primary: Option<PrimaryBuffer>, is_stopping: &AtomicBool) {
    // SAFETY: neither call takes a pointer.
    unsafe {
        // The game keeps a core busy, and CnCNet's client may give it only one.
        SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
        // By default, Windows rounds a sleep up to 15.6 ms.
        timeBeginPeriod(1);
    }
    let started = Instant::now();
    let mut stereo_checked = started;
    while !is_stopping.load(Ordering::Relaxed) {
        player.poll((started.elapsed().as_secs_f64() * f64::from(SAMPLE_RATE)) as Frames);
        if let Some(primary) = &primary
            && stereo_checked.elapsed() >= STEREO_CHECK_INTERVAL
        {
            stereo_checked = Instant::now();
            primary.make_stereo();
        }
        // SAFETY: it takes no pointer. `thread::sleep` would create a timer object each time.
        unsafe { Sleep(POLL_MS) };
    }
    // SAFETY: it takes no pointer.
    unsafe { timeEndPeriod(1) };
    log::always(player.summary());
}

struct Game {
    mixer: Mixer,
}

impl System for Game {
    type Device = Buffer;

    fn open_default_device(&mut self) -> Option<Buffer> {
        Buffer::on_default_device(state::window())
    }

    fn has_focus(&self) -> bool {
        state::is_audible()
    }

    fn render(&mut self, frames: &mut [Frame]) {
        self.mixer.render_i16(frames);
    }

    fn log(&mut self, line: String) {
        log::always(line);
    }
}
