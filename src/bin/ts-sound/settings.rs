//! `--set`: changes from the command line, as one more INI file.

use std::fmt;
use std::str::FromStr;

use ts_sound::IniFile;
use ts_sound_bank::sounds::{Bank, CHANNELS_KEY, DEFAULTS, Dialect, GENERAL, Key, OWN_SECTIONS, SOUND_LIST};
use ts_sound_formats::ini::{Quoted, closest};

use super::Outcome;

/// What messages call the INI file that the settings make.
pub const FILE_NAME: &str = "--set";

/// `Key=Value`, or `Section.Key=Value`.
#[derive(Clone)]
pub struct Setting {
    section: Option<String>,
    key: String,
    value: String,
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
        let (section, key) = name.rsplit_once('.').map_or((None, name), |(section, key)| (Some(section.trim()), key));
        let (key, value) = (key.trim(), value.trim());
        if key.is_empty() || value.is_empty() {
            return Err("it needs a key before the `=` and a value after it");
        }
        if text.contains([';', '\r', '\n']) || name.contains(['[', ']']) {
            return Err("give one change, with no brackets or `;`, such as GUN.Volume=50");
        }
        Ok(Self { section: section.map(String::from), key: key.into(), value: value.into() })
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.section.iter().try_for_each(|section| write!(f, "{section}."))?;
        write!(f, "{}={}", self.key, self.value)
    }
}

/// Returns INI text that overrides `files` with `settings`. Fails if a setting would not have its stated effect.
pub fn overlay(settings: &[Setting], sound: Option<&str>, files: &[IniFile], dialect: Dialect) -> Outcome<String> {
    let sections = settings.iter().map(|setting| setting.section(sound)).collect::<Outcome<Vec<_>>>()?;
    let text: String = settings.iter().zip(&sections).map(|(setting, section)| setting.text(section)).collect();
    let (bank, _) = Bank::load_as(&[files, &[IniFile::new(FILE_NAME, text.as_bytes())]].concat(), dialect)?;
    for (setting, section) in settings.iter().zip(&sections) {
        setting.verify(section, &bank).map_err(|cause| format!("{FILE_NAME} {setting}: {cause}"))?;
    }
    Ok(settings.iter().zip(sections).map(|(setting, section)| setting.text_in_exact_case(section, &bank)).collect())
}

/// The error for a name that is not among the `listed` sounds.
pub fn no_such_sound<'a>(name: &str, listed: impl IntoIterator<Item = &'a str>) -> String {
    let hint = closest(name, listed).map(|meant| format!("; did you mean {}?", Quoted(meant)));
    format!("{} is not in [{SOUND_LIST}]{}", Quoted(name), hint.unwrap_or_default())
}

impl Setting {
    pub fn is_channels(&self) -> bool {
        self.key.eq_ignore_ascii_case(CHANNELS_KEY)
    }

    fn section<'a>(&'a self, sound: Option<&'a str>) -> Outcome<&'a str> {
        let general = self.is_channels().then_some(GENERAL);
        let section = self.section.as_deref().or(general).or(sound);
        Ok(section
            .ok_or_else(|| format!("{FILE_NAME} {self}: name a sound, as in GUN.{self}, or {DEFAULTS}.{self}"))?)
    }

    fn text(&self, section: &str) -> String {
        format!("[{section}]\n{}={}\n", self.key, self.value)
    }

    /// Some engines need the exact letter case, which the user should not have to type.
    fn text_in_exact_case(&self, section: &str, bank: &Bank) -> String {
        let mut sections = OWN_SECTIONS.into_iter().chain(bank.sounds().iter().map(|sound| &*sound.name));
        let section = sections.find(|name| name.eq_ignore_ascii_case(section)).unwrap_or(section);
        let key = Key::ALL.iter().map(|key| key.name()).find(|key| key.eq_ignore_ascii_case(&self.key));
        Self { key: key.unwrap_or(&self.key).into(), ..self.clone() }.text(section)
    }

    /// Reads the setting alone, so that every diagnostic is about it.
    fn verify(&self, section: &str, bank: &Bank) -> Outcome<()> {
        let mut text = self.text(section);
        if !OWN_SECTIONS.iter().any(|own| own.eq_ignore_ascii_case(section)) {
            bank.lookup(section)?;
            text += &format!("[{SOUND_LIST}]\n0={section}");
        }
        let (_, diagnostics) = Bank::load_as(&[IniFile::new(FILE_NAME, text.as_bytes())], bank.dialect())?;
        diagnostics.first().map_or(Ok(()), |mistake| Err(mistake.advice().to_string().into()))
    }
}
