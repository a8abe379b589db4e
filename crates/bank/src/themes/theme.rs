//! One theme, as THEME.INI defines it.

use ts_sound_formats::ini::{Quoted, Value};
use ts_sound_formats::kinds::TRAILING_TEXT;

use crate::kinds;
use crate::list::{self, Keys, report_unknown_keys};

const KEYS: [&str; 10] =
    ["Name", "Artist", "Sound", "Length", "Normal", "Repeat", "Scenario", "Side", "Volume", "RequiredAddon"];

/// A theme's position in `[Themes]`, counted from 0. Maps store these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThemeId(u16);

impl ThemeId {
    /// The id of the theme at `index`.
    pub fn new(index: u16) -> Self {
        Self(index)
    }

    /// The theme's position.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// `RequiredAddon=`: what must be running for a theme to be picked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Addon {
    /// 0: no expansion is required.
    #[default]
    None,
    /// 1 (Firestorm) or -1 (any expansion). Firestorm is the only expansion.
    Firestorm,
    /// Any other number. This requirement is never met.
    Unknown,
}

/// One piece of music.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// The name, as `[Themes]` spells it.
    pub name: String,
    /// `Name=`: what an options screen shows. It may be empty.
    pub title: String,
    /// `Artist=`. It may be empty.
    pub artist: String,
    /// `Sound=`: the file's name without its extension.
    pub file: String,
    /// `Length=` in whole seconds. It is only for display, and does not affect playback.
    pub length_seconds: u32,
    /// `Normal=`: whether it is in the playlist.
    pub is_normal: bool,
    /// `Repeat=`: whether it always loops.
    pub repeats: bool,
    /// `Scenario=`: the first campaign mission that may pick it.
    pub scenario: i32,
    /// `Side=` as written: see [`is_for`](Self::is_for).
    pub sides: Vec<String>,
    /// `Volume=`, from 0 to 1.
    pub volume: f64,
    /// `RequiredAddon=`.
    pub addon: Addon,
}

impl Theme {
    pub(super) fn read(name: &str, mut keys: Keys, sides: &[&str]) -> Self {
        keys.section.into_iter().for_each(|section| report_unknown_keys(section, &KEYS, keys.report));
        Self {
            name: name.into(),
            title: keys.text("Name").unwrap_or_default(),
            artist: keys.text("Artist").unwrap_or_default(),
            file: keys.text("Sound").unwrap_or_else(|| name.into()),
            length_seconds: keys.read("Length", length_seconds).unwrap_or(0),
            is_normal: keys.read("Normal", yes_or_no).unwrap_or(true),
            repeats: keys.read("Repeat", yes_or_no).unwrap_or(false),
            scenario: keys.read("Scenario", |value| value.whole()).unwrap_or(0),
            sides: keys.read("Side", |value| side_names(value, sides)).unwrap_or_default(),
            volume: keys.read("Volume", list::volume).unwrap_or(1.0),
            addon: keys.read("RequiredAddon", addon).unwrap_or_default(),
        }
    }

    /// Returns whether a player of `sides[side]` may hear the theme. A theme that names none of `sides` is allowed for
    /// every side.
    pub fn is_for(&self, sides: &[impl AsRef<str>], side: usize) -> bool {
        let is_named = |side: &dyn AsRef<str>| self.sides.iter().any(|name| name.eq_ignore_ascii_case(side.as_ref()));
        sides.get(side).is_some_and(|side| is_named(side)) || !sides.iter().any(|side| is_named(side))
    }
}

fn length_seconds(value: &mut Value) -> Option<u32> {
    if let Some((minutes, seconds)) = value.text().split_once(':')
        && let (Ok(minutes), Ok(seconds @ 1..60)) = (minutes.trim().parse::<u16>(), seconds.trim().parse::<u32>())
    {
        let hundredths = (seconds * 100).div_ceil(60);
        value
            .warn(TRAILING_TEXT, "is read without its seconds")
            .fix(format_args!("write minutes, as in {minutes}.{hundredths:02}"));
        return Some(u32::from(minutes) * 60);
    }
    // The `1e-6` offsets floating-point error. Without it, 4.1 minutes would truncate to 245 seconds.
    list::real(value, 0.0..=1e6, "a number of minutes").map(|minutes| (minutes * 60.0 + 1e-6) as u32)
}

pub(super) fn yes_or_no(value: &mut Value) -> Option<bool> {
    match value.text().bytes().next()?.to_ascii_uppercase() {
        b'Y' | b'T' | b'1' => Some(true),
        b'N' | b'F' | b'0' => Some(false),
        _ => {
            value.warn(kinds::UNKNOWN_VALUE, "is ignored").fix("write yes or no");
            None
        }
    }
}

fn side_names(value: &mut Value, sides: &[&str]) -> Option<Vec<String>> {
    if value.text().eq_ignore_ascii_case("<none>") {
        return None;
    }
    let names = value.text().split(',').map(str::trim).filter(|name| !name.is_empty());
    let is_known = |name: &str| sides.iter().any(|side| side.eq_ignore_ascii_case(name));
    let outcome = if names.clone().any(is_known) { "which is skipped" } else { "so every side hears the theme" };
    for name in names.clone().filter(|name| !is_known(name)) {
        value
            .warn(kinds::UNKNOWN_SIDE, format_args!("has the unknown side {}, {outcome}", Quoted(name)))
            .suggest(name, sides.iter().copied())
            .fix("write names from the rules' [Sides], with commas between them");
    }
    Some(names.map(String::from).collect())
}

fn addon(value: &mut Value) -> Option<Addon> {
    Some(match value.whole()? {
        0 => Addon::None,
        1 | -1 => Addon::Firestorm,
        _ => {
            value
                .warn(kinds::UNKNOWN_VALUE, "is never met, so the theme is never picked")
                .fix("write 0, 1 for Firestorm or -1 for any");
            Addon::Unknown
        }
    })
}
