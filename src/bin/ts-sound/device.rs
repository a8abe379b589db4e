//! The sound card.

#[cfg(feature = "playback")]
pub use with_cpal::Device;

#[cfg(feature = "playback")]
mod with_cpal {
    use std::sync::mpsc::{self, Receiver};

    use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
    use cpal::{BufferSize, ErrorKind, Stream, StreamConfig};

    use crate::Outcome;
    use ts_sound::Mixer;

    /// Plays a mixer until it is dropped.
    pub struct Device {
        _stream: Stream,
        errors: Receiver<cpal::Error>,
    }

    impl Device {
        pub fn open(mut mixer: Mixer, rate: u32) -> Outcome<Self> {
            let unusable = |error| format!("the sound card cannot be used: {error}; `ts-sound render` needs none");
            let device = cpal::default_host().default_output_device();
            let device = device.ok_or("there is no sound device; `ts-sound render` writes a file instead")?;
            let config = StreamConfig { channels: 2, sample_rate: rate, buffer_size: BufferSize::Default };
            let (report, errors) = mpsc::channel();
            let render = move |block: &mut [f32], _: &_| mixer.render(block.as_chunks_mut().0);
            let stream = device.build_output_stream(config, render, move |error| _ = report.send(error), None);
            let stream = stream.map_err(unusable)?;
            stream.play().map_err(unusable)?;
            Ok(Self { _stream: stream, errors })
        }

        pub fn check(&self) -> Outcome<()> {
            // The stream goes on after these.
            let passing = [ErrorKind::DeviceChanged, ErrorKind::Xrun, ErrorKind::RealtimeDenied];
            let fatal = self.errors.try_iter().find(|error| !passing.contains(&error.kind()));
            fatal.map_or(Ok(()), |error| Err(format!("the sound card failed: {error}").into()))
        }
    }
}

#[cfg(not(feature = "playback"))]
pub enum Device {}

#[cfg(not(feature = "playback"))]
impl Device {
    pub fn open(_: ts_sound::Mixer, _: u32) -> super::Outcome<Self> {
        Err("this ts-sound was built without `--features playback`; `ts-sound render` writes a file instead".into())
    }

    pub fn check(&self) -> super::Outcome<()> {
        match *self {}
    }
}
