//! Turns the engine's commands into sound. The outputs (the mixer, host buffers and the dry output) share the code that
//! plays a voice.

mod buffers;
#[cfg(feature = "device")]
mod device;
#[cfg(feature = "scenes")]
mod dry;
mod envelope;
mod fades;
mod gain;
mod kernels;
mod lowpass;
mod mixer;
mod playhead;
mod resampler;
mod source;

use std::any::Any;
use std::ops::RangeInclusive;

pub(crate) use buffers::BufferOutput;
pub use buffers::{Buffer, BufferApi, BufferError, BufferFormat, BufferStatus, Cursors, Refiller};
#[cfg(feature = "scenes")]
pub(crate) use dry::DryOutput;
pub(crate) use kernels::Step;
pub use mixer::Mixer;
pub(crate) use mixer::MixerOutput;
#[cfg(feature = "cli")]
pub use resampler::resample;

use crate::engine::{Ending, VoiceCommand, VoiceId, VoiceProgress};
use ts_sound_formats::error::{ErrorKind, Result};

/// The allowed sample rates, and the rate to use if there is no device.
pub(crate) type Rates = (RangeInclusive<u32>, u32);

/// The game thread's side of an output.
pub(crate) trait Output: Any + Send {
    fn apply(&mut self, voice: VoiceId, command: VoiceCommand);

    /// Reports each voice whose last frame has been played.
    fn find_ended(&mut self, report: &mut dyn FnMut(VoiceId, Ending));

    fn progress(&mut self, voice: VoiceId) -> VoiceProgress;

    /// Makes sure that one more voice can start, before any play is stopped for it.
    fn reserve(&mut self) -> Result<()> {
        Ok(())
    }

    /// Writes ahead, for an output that does not pull its audio. Returns a new warning, if there is one.
    fn refill(&mut self) -> Option<String> {
        None
    }

    /// The name of the device, if the output opened one itself.
    fn device_name(&self) -> Option<String> {
        None
    }

    fn set_buffer_api(&mut self, _: Option<Box<dyn BufferApi>>) -> Result<()> {
        Err(ErrorKind::Argument.because("this manager uses the built-in mixer, and has no buffers"))
    }
}

/// The output to the system's sound device, and its rate.
#[cfg(feature = "device")]
pub(crate) fn open_device(rates: Rates) -> Result<(Box<dyn Output>, u32)> {
    let (output, rate) = device::DeviceOutput::open(rates)?;
    Ok((Box::new(output), rate))
}

#[cfg(not(feature = "device"))]
pub(crate) fn open_device(_: Rates) -> Result<(Box<dyn Output>, u32)> {
    Err(ErrorKind::Host
        .because("this ts-sound was built without the feature `device`, so it cannot open a sound device"))
}

/// Converts `ms` to frames at `rate`, rounding up.
fn frames_in(ms: u32, rate: u32) -> u64 {
    (u64::from(ms) * u64::from(rate)).div_ceil(1000)
}
