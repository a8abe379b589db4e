//! The sliders, and the number of voices.

use ts_sound_bank::sounds::CHANNELS;

use super::Manager;
use super::call::Call;
use crate::engine::{Fader, Group, GroupLevels, clamp};

/// A play's amplitude is (its loudness x its group's level x its group's duck x the master level) ^ (5/3). So a level
/// of 0.5 is 10 dB down. Fades run in the output, and need no tick.
impl Manager {
    /// Sets a group's slider.
    pub fn set_group_level(&mut self, group: Group, level: f32) {
        self.set_fader(Fader::Level(group), level, 0);
    }

    /// Ducks a group to `level` over `fade_ms`. Pass 1.0 to restore it.
    pub fn set_duck(&mut self, group: Group, level: f32, fade_ms: u32) {
        self.set_fader(Fader::Duck(group), level, fade_ms);
    }

    /// Fades the master level, which applies to every group.
    pub fn set_master_level(&mut self, level: f32, fade_ms: u32) {
        self.set_fader(Fader::Master, level, fade_ms);
    }

    /// The factors that apply to a group now.
    pub fn levels(&self, group: Group) -> GroupLevels {
        self.engine.levels(group)
    }

    /// Overrides the INI's `Channels`, clamped to 4..32. Pass `None` to restore the INI's value. Plays that no longer
    /// fit are displaced.
    pub fn set_channels(&mut self, channels: Option<usize>) {
        self.tell(Call::Channels(channels.map(|channels| channels.clamp(*CHANNELS.start(), *CHANNELS.end()))));
    }

    fn set_fader(&mut self, fader: Fader, level: f32, fade_ms: u32) {
        self.tell(Call::Level(fader, clamp(level, 0.0), fade_ms));
    }
}
