//! Decoding on another thread than the game's.

use std::time::Duration;

use super::arguments::Handle;
use super::boundary::{self, Failure};
use super::result::{TS_EMPTY, TsResult};
use super::shared::TsSound;

/// Starts a thread of the library's, which decodes samples and streams and tops up the host's buffers until the manager is
/// destroyed. No call then waits for a sample, music plays on while the game stalls, and the decisions stay the same.
/// The worker calls the buffer callbacks, one thread at a time as ever, and the file callbacks, also while another thread
/// does so on another file. Returns TS_OK, or TS_ERR_HOST. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_start_worker(manager: Handle<TsSound>) -> TsResult {
    boundary::result(|| {
        manager.with(|sound| {
            sound.worker()?;
            sound.enter(|manager| Ok(manager.spawn_worker()?))
        })
    })
}

/// As ts_sound_start_worker, on a thread of your own: from the first call on, call it again and again. It does a
/// millisecond or two of work and returns TS_OK, or finds none, waits for more for up to `wait_ms` or 50 ms, and returns
/// TS_EMPTY. Any thread but the audio thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_work(manager: Handle<TsSound>, wait_ms: u32) -> TsResult {
    boundary::result(|| {
        let has_worked = manager.with(|sound| sound.work(Duration::from_millis(wait_ms.into())))?;
        if has_worked { Ok(()) } else { Err(Failure::Fixed(TS_EMPTY, "there is no work")) }
    })
}
