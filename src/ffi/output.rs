//! The calls of the audio and timer threads, and changing the device.

use libc::size_t;

use super::arguments::{Handle, In, Out, Zero};
use super::boundary;
use super::host_buffers::{HostBuffers, TsBufferApi};
use super::result::{TS_OK, TsResult};
use super::shared::{TsSound, call};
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

/// Mixes the next `frames` frames, left then right, from -1 to 1. It never waits, allocates or reads a file. Returns TS_OK,
/// or an error and silence: TS_ERR_ARGUMENT if the manager has host buffers. One audio thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_render(manager: Handle<TsSound>, stereo: Out<f32>, frames: size_t) -> TsResult {
    render(manager, stereo, frames, Mixer::render)
}

/// As ts_sound_render, in 16 bits. One audio thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_render_s16(manager: Handle<TsSound>, stereo: Out<i16>, frames: size_t) -> TsResult {
    render(manager, stereo, frames, Mixer::render_i16)
}

/// Does a tick's work on the host's buffers, refilling and restoring them, so that loops play on while the game loads.
/// One of the two must come every 500 ms. It calls only the buffer callbacks, and does nothing with the built-in mixer.
/// Returns TS_OK. Any thread, typically a timer's; it does not wait for a call that is reading a file.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_refill(manager: Handle<TsSound>) -> TsResult {
    boundary::result(|| manager.with(TsSound::refill))
}

/// Releases every buffer, and goes on from the same place with those of `buffers`. To make a device again, pass null,
/// which leaves plays waiting and new ones failing, and then the new table. Returns TS_OK, or TS_ERR_ARGUMENT if the
/// manager uses the built-in mixer. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_buffers(manager: Handle<TsSound>, buffers: In<TsBufferApi>) -> TsResult {
    call(manager, |manager| Ok(manager.set_buffer_api(HostBuffers::from_api(&buffers)?)?))
}
