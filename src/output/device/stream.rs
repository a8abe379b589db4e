//! One device, opened in its own rate, sample format and channels.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Data, Device, DeviceId, ErrorKind, FromSample, SampleFormat, SizedSample, SupportedStreamConfig};

use super::converter::Converter;
use crate::output::Mixer;
use crate::sync::TryLock;

/// The error is a message for the log.
pub(super) type Result<T> = std::result::Result<T, String>;

/// The stream's thread renders the mixer. While there is no stream, the supervisor does.
pub(super) type SharedMixer = Arc<TryLock<Mixer>>;

/// A device that requests no audio for this long has hung. A wireless device may take a second to wake.
const TIMEOUT: Duration = Duration::from_secs(2);

/// A device that is not open yet.
pub(super) struct Endpoint {
    device: Device,
    config: SupportedStreamConfig,
}

pub(super) struct Stream {
    _stream: cpal::Stream,
    pub(super) name: String,
    id: Option<DeviceId>,
    health: Arc<Health>,
    last_pulled: Instant,
}

/// What the stream's thread reports to the supervisor.
#[derive(Default)]
struct Health {
    pulled: AtomicBool,
    failure: OnceLock<cpal::Error>,
}

impl Endpoint {
    pub(super) fn default() -> Result<Self> {
        let host = cpal::default_host();
        let device = host.default_output_device();
        #[cfg(windows)]
        super::windows::keep_enumerator_alive();
        let device = device.ok_or("the system has none")?;
        // Windows 7 opens a device only by its own id, and not as the default.
        let by_id = |error| device.id().ok().and_then(|id| Self::of(host.device_by_id(&id)?).ok()).ok_or(error);
        Self::of(device.clone()).or_else(by_id)
    }

    fn of(device: Device) -> Result<Self> {
        Ok(Self { config: device.default_output_config().map_err(|error| error.to_string())?, device })
    }

    pub(super) fn rate(&self) -> u32 {
        self.config.sample_rate()
    }

    /// If the stream fails later, it wakes the thread that opened it.
    pub(super) fn open(self, mixer: &SharedMixer, mixer_rate: u32, in_mid_wave: bool) -> Result<Stream> {
        let Self { device, config } = &self;
        let (health, channels) = (Arc::new(Health::default()), usize::from(config.channels()));
        let fill = filler(config.sample_format())?;
        let render = {
            let (mixer, health) = (Arc::clone(mixer), Arc::clone(&health));
            let mut converter = Converter::new(mixer_rate, self.rate(), in_mid_wave);
            #[cfg(windows)]
            let first_call = std::sync::Once::new();
            move |data: &mut Data, _: &_| {
                #[cfg(windows)]
                first_call.call_once(super::windows::raise_thread_priority);
                health.pulled.store(true, Relaxed);
                if let Some(mut mixer) = mixer.try_lock() {
                    fill(data, channels, &mut |frames| converter.convert(frames, |frames| mixer.render(frames)));
                }
            }
        };
        let report = {
            let (health, supervisor) = (Arc::clone(&health), thread::current());
            move |error: cpal::Error| {
                let is_recoverable =
                    matches!(error.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied);
                if !is_recoverable && health.failure.set(error).is_ok() {
                    supervisor.unpark();
                }
            }
        };
        let stream =
            device.build_output_stream_raw(config.config(), config.sample_format(), render, report, Some(TIMEOUT));
        let stream = stream.and_then(|stream| stream.play().map(|()| stream)).map_err(|error| error.to_string())?;
        let name = device.description().map_or_else(|_| "the default device".into(), |it| it.name().into());
        Ok(Stream { _stream: stream, name, id: device.id().ok(), health, last_pulled: Instant::now() })
    }
}

impl Stream {
    /// Fails if the stream has to be replaced.
    pub(super) fn check(&mut self) -> Result<()> {
        if self.health.pulled.swap(false, Relaxed) {
            self.last_pulled = Instant::now();
        }
        match self.health.failure.get() {
            Some(error) => Err(error.to_string()),
            None if self.last_pulled.elapsed() >= TIMEOUT => Err(format!("{} has stopped playing", self.name)),
            None if default_id() != self.id => Err(format!("{} is no longer the default", self.name)),
            None => Ok(()),
        }
    }
}

fn default_id() -> Option<DeviceId> {
    cpal::default_host().default_output_device()?.id().ok()
}

/// Fills the device's buffer. The arguments are the buffer, its channel count, and a source of stereo frames.
type Fill = fn(&mut Data, usize, &mut dyn FnMut(&mut [[f32; 2]]));

fn filler(format: SampleFormat) -> Result<Fill> {
    Ok(match format {
        SampleFormat::F32 => fill::<f32>,
        SampleFormat::F64 => fill::<f64>,
        SampleFormat::I8 => fill::<i8>,
        SampleFormat::I16 => fill::<i16>,
        SampleFormat::I24 => fill::<cpal::I24>,
        SampleFormat::I32 => fill::<i32>,
        SampleFormat::U8 => fill::<u8>,
        SampleFormat::U16 => fill::<u16>,
        SampleFormat::U24 => fill::<cpal::U24>,
        SampleFormat::U32 => fill::<u32>,
        _ => return Err(format!("the device takes only samples of the format {format}")),
    })
}

fn fill<T: SizedSample + FromSample<f32>>(data: &mut Data, channels: usize, source: &mut dyn FnMut(&mut [[f32; 2]])) {
    let mut block = [[0.0; 2]; 512];
    // 1.0 itself is out of range for the integer formats.
    let convert = |value: f32| T::from_sample(value.clamp(-1.0, 1.0 - f32::EPSILON));
    for values in data.as_slice_mut::<T>().unwrap_or_default().chunks_mut(block.len() * channels) {
        let block = &mut block[..values.len() / channels];
        source(block);
        for (frame, &mut [left, right]) in values.chunks_exact_mut(channels).zip(block) {
            match frame {
                [mono] => *mono = convert((left + right) / 2.0),
                [front_left, front_right, others @ ..] => {
                    (*front_left, *front_right) = (convert(left), convert(right));
                    others.fill(T::EQUILIBRIUM);
                }
                [] => {}
            }
        }
    }
}
