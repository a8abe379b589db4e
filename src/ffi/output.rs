//! Output 1 of 3: the built-in mixer
//!
//! This is the default. Call one of these functions from the audio callback of SDL, miniaudio or a similar library.

use libc::size_t;

use super::arguments::{Handle, Out, Zero};
use super::boundary;
use super::result::{TS_OK, TsResult};
use super::shared::TsSound;
use crate::output::Mixer;

fn render<T>(
    manager: Handle<TsSound>,
    mut stereo: Out<T>,
    frames: size_t,
    render: fn(&mut Mixer, &mut [[T; 2]]),
) -> TsResult
where
    [T; 2]: Zero,
{
    let result = boundary::result(|| {
        // SAFETY: the host has room for `frames` pairs.
        let frames = unsafe { stereo.zeroed(frames, "stereo") }?;
        manager.get("manager")?.render(|mixer| render(mixer, frames))
    });
    if result != TS_OK {
        // SAFETY: as above. A fault may have left part of a block.
        let _ = unsafe { stereo.zeroed::<[T; 2]>(frames, "stereo") };
    }
    result
}

/// Mixes the next block of audio, at the manager's sample rate. It never blocks, allocates, reads a file or calls a
/// callback.
///
///   stereo  receives 2 x `frames` values from -1 to 1, interleaved left then right
///   frames  the number of left and right pairs to write
///
/// Returns TS_OK, or TS_ERR_ARGUMENT if the manager uses another output. On any error the block is filled with silence.
///
/// Threads: call it from one audio thread. It runs at the same time as other calls, and does not wait for them.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_render(manager: Handle<TsSound>, stereo: Out<f32>, frames: size_t) -> TsResult {
    render(manager, stereo, frames, Mixer::render)
}

/// Like ts_sound_render, but writes signed 16-bit samples.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_render_s16(manager: Handle<TsSound>, stereo: Out<i16>, frames: size_t) -> TsResult {
    render(manager, stereo, frames, Mixer::render_i16)
}
