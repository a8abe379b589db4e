//! A manager that opens the sound device itself.

use ts_sound_formats::error::Result;

use super::Manager;
use super::config::{Config, SAMPLE_RATES};

impl Manager {
    /// Creates a manager that plays on the system's default sound device, at that device's rate. It starts its own
    /// threads, one of which is the [`Worker`](crate::Worker).
    ///
    /// The manager switches devices when the default changes. A missing device is not an error: plays advance silently
    /// until a device appears, and the next tick logs a message. This function fails in a build without the `device`
    /// feature.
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
