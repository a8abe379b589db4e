//! Decoding in the background
//!
//! Without a worker, samples and streams are decoded during your calls, so the first play of a sound can take a few
//! milliseconds. A worker does that on another thread, and also refills your sound buffers, so music continues while
//! the game stalls. It does not change which sounds play. It calls your file and buffer callbacks, but never `log` or
//! `is_revealed`.

use std::time::Duration;

use super::arguments::Handle;
use super::boundary::{self, Failure};
use super::result::{TS_EMPTY, TsResult};
use super::shared::TsSound;

/// Starts a worker thread, which runs until the manager is destroyed. Calling it again does nothing.
///
/// Returns TS_OK, or TS_ERR_HOST if the thread could not be created.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_start_worker(manager: Handle<TsSound>) -> TsResult {
    boundary::result(|| {
        manager.with(|sound| {
            sound.worker()?;
            sound.enter(|manager| Ok(manager.spawn_worker()?))
        })
    })
}

/// Does one small step of the worker's job. Use it instead of ts_sound_start_worker if you want to own the thread, and
/// call it in a loop.
///
///   wait_ms  how long to wait for work if there is none. It never waits for more than 50 ms.
///
/// Returns TS_OK if it did some work, or TS_EMPTY if there was none.
///
/// Threads: it runs at the same time as other calls. Do not call it on the audio thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_work(manager: Handle<TsSound>, wait_ms: u32) -> TsResult {
    boundary::result(|| {
        let has_worked = manager.with(|sound| sound.work(Duration::from_millis(wait_ms.into())))?;
        if has_worked { Ok(()) } else { Err(Failure::Fixed(TS_EMPTY, "there is no work")) }
    })
}
