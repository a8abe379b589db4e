//! THEME.INI as an immutable table of themes.
//!
//! ```
//! use ts_sound_bank::themes::{STOCK_SIDES, Themes};
//! use ts_sound_formats::ini::IniFile;
//!
//! let ini = b"[Themes]\n1=GLOOM\n[GLOOM]\nName=Gloom and Doom\nSide=Nodd";
//! let (themes, diagnostics) = Themes::load(&[IniFile::new("THEME.INI", ini)], &STOCK_SIDES)?;
//! assert_eq!(themes.theme(themes.lookup("Doom")?)?.file, "GLOOM");
//! assert_eq!(diagnostics[0].fix.as_deref(), Some("did you mean `Nod`?"));
//! # Ok::<(), ts_sound_formats::error::Error>(())
//! ```

#[cfg(test)]
mod tests;
mod theme;

pub use theme::{Addon, Theme, ThemeId};
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::ini::{Diagnostic, Document, IniFile, Quoted, Report, closest};

use crate::list::{self, Keys, report_unknown_keys};
use crate::sounds::GENERAL;

/// The section that gives themes their ids.
pub const THEME_LIST: &str = "Themes";
/// The `[Sides]` of the game's own rules.
pub const STOCK_SIDES: [&str; 4] = ["GDI", "Nod", "Civilian", "Mutant"];

const GENERAL_KEYS: [&str; 6] =
    ["FadeOut", "FadeOutSeconds", "CrossFade", "CrossFading", "CrossFadeSeconds", "IonStormVolume"];

/// The `[General]` section.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fades {
    /// How long a theme takes to fade when it is stopped or another is queued.
    pub fade_out_ms: u32,
    /// How long a queued theme and the one before it overlap; 0 if they do not.
    pub cross_fade_ms: u32,
    /// The music's level under the sound of an ion storm, from 0 to 1.
    pub ion_storm_volume: f64,
}

impl Default for Fades {
    fn default() -> Self {
        Self { fade_out_ms: 1500, cross_fade_ms: 0, ion_storm_volume: 0.33 }
    }
}

impl Fades {
    /// Where OpenTS and Vinifera have different keys for one setting, OpenTS's key wins.
    fn read(mut keys: Keys) -> Self {
        keys.section.into_iter().for_each(|general| report_unknown_keys(general, &GENERAL_KEYS, keys.report));
        let [fade_out, fade_out_seconds, cross_fade, cross_fade_seconds] =
            ["FadeOut", "FadeOutSeconds", "CrossFade", "CrossFadeSeconds"]
                .map(|key| keys.read(key, |value| list::seconds(value, 60.0)));
        let is_cross_fading = keys.read("CrossFading", theme::yes_or_no) == Some(true);
        let default = Self::default();
        Self {
            fade_out_ms: fade_out.or(fade_out_seconds).unwrap_or(default.fade_out_ms),
            cross_fade_ms: cross_fade.unwrap_or(if is_cross_fading { cross_fade_seconds.unwrap_or(10_000) } else { 0 }),
            ion_storm_volume: keys.read("IonStormVolume", list::volume).unwrap_or(default.ion_storm_volume),
        }
    }
}

/// The themes of a game, by id and by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Themes {
    themes: Vec<Theme>,
    fades: Fades,
}

impl Themes {
    /// Reads `files`. Later files override earlier ones. A `Side=` that names none of `sides` is reported, but kept.
    /// Fails only if a size limit is exceeded.
    pub fn load(files: &[IniFile], sides: &[impl AsRef<str>]) -> Result<(Self, Vec<Diagnostic>)> {
        let mut report = Report::default();
        let themes = Self::read(&Document::read(files, &mut report)?, sides, &mut report)?;
        Ok((themes, report.finish(files)))
    }

    /// Like [`load`](Self::load), but reads a parsed document and adds any problems to `report`.
    pub fn read(document: &Document, sides: &[impl AsRef<str>], report: &mut Report) -> Result<Self> {
        let sides: Vec<_> = sides.iter().map(AsRef::as_ref).collect();
        let themes = list::listed(document.section(THEME_LIST), THEME_LIST, "theme", report)?
            .into_iter()
            .map(|entry| Theme::read(entry.value, Keys { section: document.section(entry.value), report }, &sides))
            .collect();
        Ok(Self { themes, fades: Fades::read(Keys { section: document.section(GENERAL), report }) })
    }

    /// All themes, in the order of their ids.
    pub fn themes(&self) -> &[Theme] {
        &self.themes
    }

    /// Each theme with its id.
    pub fn iter(&self) -> impl Iterator<Item = (ThemeId, &Theme)> + Clone {
        (0..=u16::MAX).map(ThemeId::new).zip(&self.themes)
    }

    /// Returns the theme with this id. Fails if the id is out of range.
    pub fn theme(&self, id: ThemeId) -> Result<&Theme> {
        let count = self.themes.len();
        let unknown =
            || ErrorKind::Argument.because(format_args!("there is no theme {}; the table has {count}", id.index()));
        self.themes.get(id.index()).ok_or_else(unknown)
    }

    /// The theme listed as `name`, in any letter case.
    pub fn named(&self, name: &str) -> Option<ThemeId> {
        self.iter().find(|(_, theme)| theme.name.eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }

    /// The theme [`named`](Self::named) `text`, or else the first whose title contains it in exact case.
    pub fn find(&self, text: &str) -> Option<ThemeId> {
        let titled = || self.iter().find(|(_, theme)| !text.is_empty() && theme.title.contains(text));
        self.named(text).or_else(|| titled().map(|(id, _)| id))
    }

    /// Like [`Self::find`], but fails with an error that suggests the closest name.
    pub fn lookup(&self, text: &str) -> Result<ThemeId> {
        self.find(text).ok_or_else(|| {
            let meant = closest(text, self.themes.iter().map(|theme| &*theme.name));
            let hint = meant.map(|meant| format!("; did you mean {}?", Quoted(meant))).unwrap_or_default();
            ErrorKind::NotFound.because(format_args!("{} is not in [{THEME_LIST}]{hint}", Quoted(text)))
        })
    }

    /// The `[General]` section.
    pub fn fades(&self) -> Fades {
        self.fades
    }
}
