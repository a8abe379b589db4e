//! The one way from the game into the session, and the way back to the game's own driver.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Instant;

use crate::frame_times::FrameTimes;
use crate::game::executable::Patch;
use crate::game::fpu::FpuMode;
use crate::game::state;
use crate::log;
use crate::session::Session;

/// The handle that the playlist gets for a track of ours. The driver's own are 0 to 4.
pub const MUSIC_HANDLE: i32 = 0x7FFF;

static PLUGIN: Mutex<Option<Plugin>> = Mutex::new(None);

struct Plugin {
    session: Session,
    patches: Vec<Patch>,
    times: FrameTimes,
}

/// What came of a hook's call.
pub enum Outcome<T> {
    Done(T),
    /// A hook is running already: the game's file class can show a dialog, which services sound.
    Busy,
    /// ts-sound has just failed, and the game's code is as it was. The hook should call it.
    HandedBack,
}

impl<T> Outcome<T> {
    /// The session's answer, or after a failure that of the game's `original` function. There is none while busy.
    pub fn or_else(self, original: impl FnOnce() -> T) -> Option<T> {
        match self {
            Self::Done(answer) => Some(answer),
            Self::Busy => None,
            Self::HandedBack => Some(original()),
        }
    }
}

pub fn install(session: Session, patches: Vec<Patch>) {
    if let Some(mut plugin) = lock() {
        *plugin = Some(Plugin { session, patches, times: FrameTimes::new() });
    }
}

/// Brings the session up to date, and lets `act` use it.
pub fn enter<T>(act: impl FnOnce(&mut Session) -> T) -> Outcome<T> {
    let entered = Instant::now();
    let Some(mut slot) = lock() else { return Outcome::Busy };
    let Some(plugin) = &mut *slot else { return Outcome::Busy };
    let answer = guarded(|| {
        plugin.session.update(entered)?;
        let answer = act(&mut plugin.session);
        plugin.times.add(state::frame(), entered.elapsed());
        Ok(answer)
    });
    answer.map(Outcome::Done).unwrap_or_else(|| {
        if let Some(plugin) = slot.take() {
            plugin.remove();
        }
        Outcome::HandedBack
    })
}

/// Ends the session, if there is one.
pub fn shut_down() {
    if let Some(plugin) = lock().and_then(|mut slot| slot.take()) {
        log::once(format_args!("Effects: {}.", plugin.session.tally()));
        if plugin.times.frames() > 0 {
            log::once(format_args!("Time on the game's thread, a frame: {}.", plugin.times));
        }
        plugin.remove();
        log::once("Ended with the game.");
    }
}

/// Runs `act` so that no panic reaches the game. After a failure, the log says why the game plays its own sound.
pub fn guarded<T>(act: impl FnOnce() -> Result<T, String>) -> Option<T> {
    let _fpu = FpuMode::default_for_rust();
    let result = catch_unwind(AssertUnwindSafe(act)).unwrap_or_else(|_| Err("ts-sound had an internal error".into()));
    result.inspect_err(|cause| log::once(format_args!("The game plays all its own sound, because {cause}."))).ok()
}

impl Plugin {
    fn remove(self) {
        let Self { session, patches, .. } = self;
        drop(patches);
        state::forget_music(MUSIC_HANDLE);
        guarded(|| {
            drop(session);
            Ok(())
        });
    }
}

fn lock() -> Option<MutexGuard<'static, Option<Plugin>>> {
    match PLUGIN.try_lock() {
        Ok(plugin) => Some(plugin),
        Err(TryLockError::Poisoned(plugin)) => Some(plugin.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}
