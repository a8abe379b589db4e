//! How a sound on the map is heard from the view: `Range`, `MinVolume` and `Type`.

use ts_sound_bank::sounds::{Sound, SoundType};
use ts_sound_formats::error::{ErrorKind, Result};

use super::events::Reason;
use super::loudness::is_below;

/// A fade below this counts as 0.
const FAINTEST_FADE: f64 = 0.05;

/// The original game plays at full level this many pixels outside the view, across and up or down.
const ORIGINAL_MARGIN: [f64; 2] = [288.0, 144.0];
/// The distance from the view at which the original game falls silent, in pixels.
const ORIGINAL_RANGE: f64 = 1360.0;

/// How a placed sound fades with distance when the list gives it no `Range=` or `Type=`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Falloff {
    /// By the default `Range=`, as in OpenTS. Vertical distance counts double.
    #[default]
    Range,
    /// As in the original game: full level up to six cells outside the view, and silent 1,360 pixels outside it in any
    /// direction.
    Original,
}

/// A point on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// Map pixels to the right.
    pub x: i32,
    /// Map pixels down.
    pub y: i32,
    /// The host's own number for the cell, which it gets back when it is asked about the shroud.
    pub cell: u32,
}

impl Place {
    /// The point `x`, `y` in map pixels, in the host's `cell`.
    pub fn new(x: i32, y: i32, cell: u32) -> Self {
        Self { x, y, cell }
    }
}

/// The part of the map that is on screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    centre: [f64; 2],
    half_size: [f64; 2],
}

/// Asks the host whether a cell is revealed.
pub(crate) type IsRevealed<'a> = &'a mut dyn FnMut(u32) -> bool;

impl View {
    pub(crate) fn new(left: i32, top: i32, width: i32, height: i32) -> Result<Self> {
        if width <= 0 || height <= 0 {
            return Err(ErrorKind::Argument.because(format_args!("a view of {width} by {height} pixels is empty")));
        }
        let half_size = [f64::from(width) / 2.0, f64::from(height) / 2.0];
        Ok(Self { centre: [f64::from(left) + half_size[0], f64::from(top) + half_size[1]], half_size })
    }

    /// Left, top, width and height.
    pub(crate) fn rectangle(&self) -> [i32; 4] {
        let ([x, y], [half_width, half_height]) = (self.centre, self.half_size);
        [x - half_width, y - half_height, 2.0 * half_width, 2.0 * half_height].map(|pixels| pixels as i32)
    }

    fn pan(&self, place: Place) -> f32 {
        ((f64::from(place.x) - self.centre[0]) / self.half_size[0]).clamp(-1.0, 1.0) as f32
    }

    /// How many pixels `place` is from the centre, across and up or down.
    fn distance_from_centre(&self, place: Place) -> [f64; 2] {
        [(f64::from(place.x) - self.centre[0]).abs(), (f64::from(place.y) - self.centre[1]).abs()]
    }

    /// How many pixels `place` is outside the view, across and up or down.
    fn distance_from_edge(&self, place: Place) -> [f64; 2] {
        let from_centre = self.distance_from_centre(place);
        [0, 1].map(|axis| (from_centre[axis] - self.half_size[axis]).max(0.0))
    }

    /// The rule for `Range=`, `MinVolume=`, and `LOCAL` and `GLOBAL` in `Type=`.
    fn fade_by_range(&self, sound: &Sound, place: Place) -> f64 {
        let is_local = sound.sound_type.contains(SoundType::LOCAL);
        let [x, y] = if is_local { self.distance_from_centre(place) } else { self.distance_from_edge(place) };
        // The isometric map is drawn half as tall as it is wide.
        let distance = x.max(2.0 * y);
        let floor = if sound.sound_type.contains(SoundType::GLOBAL) { sound.min_volume } else { 0.0 };
        (1.0 - distance / f64::from(sound.range_pixels())).max(floor)
    }

    fn original_fade(&self, place: Place) -> f64 {
        let [x, y] = self.distance_from_edge(place);
        if x <= ORIGINAL_MARGIN[0] && y <= ORIGINAL_MARGIN[1] { 1.0 } else { 1.0 - x.max(y) / ORIGINAL_RANGE }
    }
}

/// Where the player listens from, and how placed sounds reach them.
#[derive(Clone, Copy)]
pub(crate) struct Listener {
    pub(crate) view: Option<View>,
    pub(crate) pan_width: f32,
    pub(crate) falloff: Falloff,
}

impl Default for Listener {
    fn default() -> Self {
        Self { view: None, pan_width: 1.0, falloff: Falloff::default() }
    }
}

impl Listener {
    /// The factor by which distance lowers a sound. It is 1 until there is a view.
    pub(super) fn fade(&self, sound: &Sound, place: Place) -> f64 {
        let fade = match &self.view {
            None => 1.0,
            Some(view) if self.falloff == Falloff::Original && !sound.has_own_falloff() => view.original_fade(place),
            Some(view) => view.fade_by_range(sound, place),
        };
        if is_below(fade, FAINTEST_FADE) { 0.0 } else { fade }
    }

    pub(super) fn hear(&self, sound: &Sound, place: Place, is_revealed: IsRevealed) -> Spatial {
        let fade = self.fade(sound, place);
        if fade == 0.0 {
            Spatial::silent(Reason::OutOfRange)
        } else if is_hidden(sound.sound_type, place, is_revealed) {
            Spatial::silent(Reason::Shrouded)
        } else {
            Spatial { fade, pan: self.view.map_or(0.0, |view| view.pan(place) * self.pan_width), silenced_by: None }
        }
    }
}

/// How a play reaches the listener.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spatial {
    pub(super) fade: f64,
    pub(super) pan: f32,
    /// Why the fade is 0, if it is.
    pub(super) silenced_by: Option<Reason>,
}

impl Spatial {
    pub(super) fn unplaced(pan: f32) -> Self {
        Self { fade: 1.0, pan, silenced_by: None }
    }

    fn silent(reason: Reason) -> Self {
        Self { fade: 0.0, pan: 0.0, silenced_by: Some(reason) }
    }
}

/// The rule for `SHROUDED` and `UNSHROUDED` in `Type=`.
fn is_hidden(sound_type: SoundType, place: Place, is_revealed: IsRevealed) -> bool {
    sound_type.intersects(SoundType::SHROUDED | SoundType::UNSHROUDED)
        && sound_type.contains(if is_revealed(place.cell) { SoundType::SHROUDED } else { SoundType::UNSHROUDED })
}
