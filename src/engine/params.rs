use ts_sound_bank::sounds::Sound;

use super::events::Reason;
use super::levels::Group;
use super::place::{Place, Spatial};

/// How a sound is to be played. The default is full volume, in the centre, as an effect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct PlayParams {
    pub(crate) volume: f32,
    pub(crate) pan: f32,
    pub(crate) group: Group,
    pub(crate) place: Option<Place>,
    pub(crate) fade_in_ms: u32,
    pub(crate) pitch_percent: u8,
    pub(crate) skips_attack: bool,
    /// Set for a play that already had its voice when a trace began.
    pub(crate) skips_predelay: bool,
    pub(crate) plays_if_silent: bool,
}

impl Default for PlayParams {
    fn default() -> Self {
        Self {
            volume: 1.0,
            pan: 0.0,
            group: Group::Effects,
            place: None,
            fade_in_ms: 0,
            pitch_percent: 100,
            skips_attack: false,
            skips_predelay: false,
            plays_if_silent: false,
        }
    }
}

impl PlayParams {
    /// The caller's volume, clamped to 0..1.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume: clamp(volume, 0.0), ..self }
    }

    /// From -1 (left) to 1 (right). A placed play ignores it.
    pub fn pan(self, pan: f32) -> Self {
        Self { pan: clamp(pan, -1.0), ..self }
    }

    /// The group, which decides the slider that applies.
    pub fn group(self, group: Group) -> Self {
        Self { group, ..self }
    }

    /// Puts the play on the map, where the view decides its fade and pan.
    pub fn place(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Skips the attack, and starts with the body.
    pub fn skip_attack(self) -> Self {
        Self { skips_attack: true, ..self }
    }

    /// Fades in from silence over `ms`. The play competes for a voice at its full volume.
    pub fn fade_in(self, ms: u32) -> Self {
        Self { fade_in_ms: ms, ..self }
    }

    /// A factor on pitch and speed, in whole percent. With any `FShift` it is clamped to 0.1..2.
    pub fn pitch(self, factor: f32) -> Self {
        Self { pitch_percent: ((factor * 100.0).round() as u8).clamp(10, 200), ..self }
    }

    /// Plays even at a volume of 0, so that it keeps time and can be turned up.
    pub fn even_if_silent(self) -> Self {
        Self { plays_if_silent: true, ..self }
    }

    /// Why a play with these parameters cannot be heard, if it cannot.
    pub(super) fn silenced_by(&self, sound: &Sound, spatial: Spatial) -> Option<Reason> {
        let has_no_volume = sound.volume == 0.0 || self.volume == 0.0 && !self.plays_if_silent;
        if has_no_volume { Some(Reason::Inaudible) } else { spatial.silenced_by }
    }
}

/// Clamps a volume or a pan to `least`..1. NaN counts as 0.
pub(crate) fn clamp(value: f32, least: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(least, 1.0) }
}
