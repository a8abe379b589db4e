//! How a sound on the map is heard from the view: `Range`, `MinVolume` and `Type`.

use ts_sound_bank::sounds::{Sound, SoundType};
use ts_sound_formats::error::{ErrorKind, Result};

use super::loudness::is_below;

const FAINTEST_FADE: f64 = 0.05;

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

    pub(super) fn fade(&self, sound: &Sound, place: Place) -> f64 {
        let inside = if sound.sound_type.contains(SoundType::LOCAL) { [0.0; 2] } else { self.half_size };
        let outside = |at: i32, axis: usize| ((f64::from(at) - self.centre[axis]).abs() - inside[axis]).max(0.0);
        // The isometric map is drawn half as tall as it is wide.
        let distance = outside(place.x, 0).max(2.0 * outside(place.y, 1));
        let floor = if sound.sound_type.contains(SoundType::GLOBAL) { sound.min_volume } else { 0.0 };
        let fade = (1.0 - distance / f64::from(sound.range_pixels())).max(floor);
        if is_below(fade, FAINTEST_FADE) { 0.0 } else { fade }
    }
}

/// How a play reaches the listener.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spatial {
    pub(super) fade: f64,
    pub(super) pan: f32,
}

impl Spatial {
    pub(super) fn unplaced(pan: f32) -> Self {
        Self { fade: 1.0, pan }
    }

    pub(super) fn of(sound: &Sound, place: Place, view: Option<&View>, is_revealed: IsRevealed) -> Self {
        let fade = view.map_or(1.0, |view| view.fade(sound, place));
        if fade == 0.0 || is_hidden(sound.sound_type, place, is_revealed) {
            return Self { fade: 0.0, pan: 0.0 };
        }
        Self { fade, pan: view.map_or(0.0, |view| view.pan(place)) }
    }
}

fn is_hidden(sound_type: SoundType, place: Place, is_revealed: IsRevealed) -> bool {
    sound_type.intersects(SoundType::SHROUDED | SoundType::UNSHROUDED)
        && sound_type.contains(if is_revealed(place.cell) { SoundType::SHROUDED } else { SoundType::UNSHROUDED })
}
