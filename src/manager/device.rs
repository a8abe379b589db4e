//! A manager that opens the sound device itself.

use ts_sound_formats::error::Result;

use super::Manager;
use super::config::{Config, SAMPLE_RATES};

impl Manager {
    /// A manager that plays on the system's default sound device, at that device's rate, with threads of its own.
    /// One of them is the [`Worker`](crate::Worker).
    ///
    /// It follows the default when that changes. Having no device is no error: plays keep time in silence until there
    /// is one, and the log is told at the next tick. In a build without the feature `device`, this fails.
    pub fn with_device(config: Config) -> Result<Self> {
        config.check()?;
        let (output, rate) = crate::output::open_device((SAMPLE_RATES, config.sample_rate))?;
        let mut manager = Self::new(config.sample_rate(rate), output, None);
        manager.spawn_worker()?;
        Ok(manager)
    }

    /// The device that a manager made [`with_device`](Self::with_device) is playing on, if there is one.
    pub fn device_name(&mut self) -> Option<String> {
        self.backend.output.device_name()
    }
}
