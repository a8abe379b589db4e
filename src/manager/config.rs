use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::ops::RangeInclusive;

use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::ini::Severity;

pub(crate) const SAMPLE_RATES: RangeInclusive<u32> = 8000..=192_000;

/// The minimum covers 500 ms between refills, plus the write cursor's lead over the play cursor.
const BUFFER_MS: RangeInclusive<u32> = 600..=2500;

pub(super) type Log = Box<dyn FnMut(Severity, &str) + Send>;
pub(crate) type IsRevealed = Box<dyn FnMut(u32) -> bool + Send>;

/// How a [`Manager`](crate::Manager) is set up.
#[must_use]
pub struct Config {
    pub(crate) sample_rate: u32,
    /// `None` asks for a fresh seed.
    pub(crate) seed: Option<u32>,
    pub(super) cache_bytes: usize,
    pub(crate) buffer_ms: u32,
    pub(super) log: Log,
    pub(super) is_revealed: IsRevealed,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            sample_rate: 48_000,
            seed: None,
            cache_bytes: 64 << 20,
            buffer_ms: 1000,
            // A failed write is ignored: a game without a console has nowhere to report it.
            log: Box::new(|_, message| drop(writeln!(std::io::stderr(), "ts-sound: {message}"))),
            is_revealed: Box::new(|_| true),
        }
    }
}

impl Config {
    /// The output's rate, from 8,000 to 192,000 Hz. The default is 48,000.
    pub fn sample_rate(self, sample_rate: u32) -> Self {
        Self { sample_rate, ..self }
    }

    /// Seeds the random choices: the same seed and the same calls give the same choices. The default is 0, which takes a
    /// fresh seed for each manager. A trace records the seed that was used.
    pub fn seed(self, seed: u32) -> Self {
        Self { seed: (seed != 0).then_some(seed), ..self }
    }

    /// How much decoded audio is kept. The default is 64 MiB.
    pub fn cache_bytes(self, cache_bytes: usize) -> Self {
        Self { cache_bytes, ..self }
    }

    /// The length of each host buffer, from 600 to 2,500 ms. A loop survives a stall of up to this length. The default
    /// is 1,000.
    pub fn buffer_ms(self, buffer_ms: u32) -> Self {
        Self { buffer_ms, ..self }
    }

    /// Sets the callback for INI diagnostics and for warnings about files and buffers. By default they go to standard
    /// error.
    pub fn log(self, log: impl FnMut(Severity, &str) + Send + 'static) -> Self {
        Self { log: Box::new(log), ..self }
    }

    /// Sets the callback that returns whether the player can see a cell. By default every cell is revealed.
    pub fn is_revealed(self, is_revealed: impl FnMut(u32) -> bool + Send + 'static) -> Self {
        Self { is_revealed: Box::new(is_revealed), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        within("sample_rate", self.sample_rate, SAMPLE_RATES)?;
        within("buffer_ms", self.buffer_ms, BUFFER_MS)
    }
}

/// The standard library seeds its hashers from the system's random numbers.
pub(super) fn fresh_seed() -> u32 {
    (RandomState::new().hash_one(()) as u32).max(1)
}

fn within(name: &str, value: u32, range: RangeInclusive<u32>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(ErrorKind::Argument.because(format_args!(
        "{name} is {value}; it must be from {} to {}",
        range.start(),
        range.end()
    )))
}
