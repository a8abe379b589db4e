//! Peak and loudness, by EBU R 128.

use std::fmt;

use ebur128::{Channel, EbuR128, Mode};
use ts_sound_bank::sounds::{Control, Sound};
use ts_sound_formats::decode::{Channels, Format, Sample};

/// R 128 measures in blocks of this length, and has no result for anything shorter.
const BLOCK_MS: u64 = 400;
/// R 128 treats anything quieter as silence.
const GATE_LUFS: f64 = -70.0;
/// The standard's filter has a shelf at 1.7 kHz, and is unstable if that is above half the rate.
const MIN_RATE: u32 = 4000;

/// The game's volume curve: the amplitude is the volume to this power, so half the volume is 10 dB down.
pub const VOLUME_CURVE: f64 = 5.0 / 3.0;

/// How loud some audio is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loudness {
    /// The highest sample, in dB below full scale.
    pub peak_db: f64,
    /// The integrated loudness, in LUFS.
    pub lufs: f64,
}

impl Loudness {
    /// Returns `None` if the sample is silent.
    pub fn of(sample: &Sample) -> Option<Self> {
        let mut meter = Meter::new(sample.format);
        meter.add(&sample.pcm);
        meter.loudness()
    }

    /// The loudest that `sound` gets: its loudest playable sample, at its `Volume` and the top of its `VShift`.
    /// `samples` are in the order of `Sounds=`.
    pub fn as_played(sound: &Sound, samples: &[Option<Self>]) -> Option<Self> {
        let [attacks, body, decays] = sound.parts();
        let uses_all = sound.control.intersects(Control::ALL | Control::RANDOM | Control::SEQUENTIAL);
        let body = samples[body].iter().flatten().take(if uses_all { usize::MAX } else { 1 });
        let loudest =
            samples[attacks].iter().chain(&samples[decays]).flatten().chain(body).copied().reduce(Self::max)?;
        loudest.at_volume(sound.volume * (1.0 + f64::from(*sound.vshift.end()) / 100.0).min(1.0))
    }

    /// The higher peak and the higher loudness.
    pub fn max(self, other: Self) -> Self {
        Self { peak_db: self.peak_db.max(other.peak_db), lufs: self.lufs.max(other.lufs) }
    }

    /// The same audio when the game plays it at `volume`, from 0 to 1. Returns `None` for 0.
    pub fn at_volume(self, volume: f64) -> Option<Self> {
        let change = VOLUME_CURVE * decibels(volume);
        (volume > 0.0).then_some(Self { peak_db: self.peak_db + change, lufs: self.lufs + change })
    }
}

impl fmt::Display for Loudness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} LUFS, peak {:.1} dB", self.lufs, self.peak_db)
    }
}

/// Measures audio that is too long to hold in memory.
pub struct Meter {
    /// `None` at a rate that is too low for the standard's filter.
    state: Option<EbuR128>,
    format: Format,
    frames: u64,
    peak: u16,
}

impl Meter {
    /// A meter that has heard nothing yet.
    pub fn new(format: Format) -> Self {
        let state = EbuR128::new(format.channels.count() as u32, format.rate, Mode::I);
        let mut state = state.ok().filter(|_| format.rate >= MIN_RATE);
        if let (Some(state), Channels::Mono) = (&mut state, format.channels) {
            // The game plays a mono sample on both speakers, so it is as loud as a stereo copy of it.
            state.set_channel(0, Channel::DualMono).expect("there is one channel");
        }
        Self { state, format, frames: 0, peak: 0 }
    }

    /// Takes whole frames, interleaved.
    pub fn add(&mut self, pcm: &[i16]) {
        if let Some(state) = &mut self.state {
            state.add_frames_i16(pcm).expect("the frames are whole");
        }
        self.frames += (pcm.len() / self.format.channels.count()) as u64;
        self.peak = pcm.iter().map(|value| value.unsigned_abs()).fold(self.peak, u16::max);
    }

    /// The length of the audio so far.
    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.format.rate)
    }

    /// Returns `None` if the audio is silent.
    pub fn loudness(&self) -> Option<Loudness> {
        let (state, ms) = (self.state.as_ref()?, self.frames * 1000 / u64::from(self.format.rate));
        let integrated = state.loudness_global().ok().filter(|lufs| lufs.is_finite());
        // Many effects are shorter than one block, and are measured over their own length instead.
        let lufs = integrated.or_else(|| state.loudness_window(ms.clamp(1, BLOCK_MS) as u32).ok())?;
        (lufs > GATE_LUFS).then(|| Loudness { peak_db: decibels(f64::from(self.peak) / 32_768.0), lufs })
    }
}

pub fn decibels(gain: f64) -> f64 {
    20.0 * gain.log10()
}

/// How long a sample stays more than 40 dB below its own peak at the start.
pub fn leading_silence(Sample { format, pcm }: &Sample) -> f64 {
    let peak = pcm.iter().map(|value| value.unsigned_abs()).max().unwrap_or(0);
    let start = pcm.iter().position(|value| value.unsigned_abs() > peak / 100).unwrap_or(0);
    (start / format.channels.count()) as f64 / f64::from(format.rate)
}
