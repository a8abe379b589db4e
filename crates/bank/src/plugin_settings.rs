//! The plug-in's settings file, `ts-sound.ini`. The command reads it too, so that it describes what the plug-in does.

use ts_sound_formats::ini::{Diagnostic, IniFile, Line, Reader, Report};

use crate::kinds;
use crate::sounds::CHANNELS;

/// The file is beside the plug-in.
pub const FILE_NAME: &str = "ts-sound.ini";

/// The highest value of `Latency`.
pub const MAX_LATENCY_MS: u32 = 500;

/// What a player can set in the plug-in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Whether the plug-in plays the effects. If not, the game does.
    pub effects: bool,
    /// Whether the plug-in plays the speech.
    pub speech: bool,
    /// Whether the plug-in plays the music.
    pub music: bool,
    /// Overrides the sound list's `Channels`.
    pub channels: Option<usize>,
    /// From 0 (mono) to 1 (a sound at the view's edge is in one ear only).
    pub pan_width: f32,
    /// The least that mixing runs ahead of the device.
    pub latency_ms: u32,
    /// Whether the sound list and the samples are read again when one is saved.
    pub reload: bool,
    /// Whether a trace is written.
    pub trace: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            effects: true,
            speech: true,
            music: true,
            channels: None,
            pan_width: 0.74,
            latency_ms: 0,
            reload: false,
            trace: false,
        }
    }
}

impl Settings {
    /// The settings in a file, and a warning for each line that is skipped. Section headers are ignored.
    pub fn read(file: IniFile) -> (Self, Vec<Diagnostic>) {
        let (mut settings, mut bad_lines, mut bad_settings) = (Self::default(), Report::default(), Report::default());
        Reader { header_is_optional: true, ..Reader::new(&mut bad_lines) }.read(&file.text(), |line| {
            if let Line::Entry(entry) = line
                && without_remark(entry.key) == entry.key
                && let Err(fix) = settings.apply(entry.key, without_remark(entry.value))
            {
                let message = format_args!("{} is skipped", entry.quoted());
                bad_settings.warn(kinds::SKIPPED_SETTING, entry.origin, message).about(entry.key).fix(fix);
            }
        });
        let is_remark =
            |found: &Diagnostic| found.subject.as_deref().is_some_and(|line| without_remark(line).is_empty());
        let mut warnings = bad_settings.finish(&[file]);
        warnings.extend(bad_lines.finish(&[file]).into_iter().filter(|found| !is_remark(found)));
        warnings.sort_by_key(|warning| warning.line);
        (settings, warnings)
    }

    fn apply(&mut self, key: &str, value: &str) -> Result<(), String> {
        match (key.to_lowercase().as_str(), value.to_lowercase().as_str()) {
            (_, "") => {}
            ("effects", value) => self.effects = yes_or_no(value)?,
            ("speech", value) => self.speech = yes_or_no(value)?,
            ("music", value) => self.music = yes_or_no(value)?,
            ("channels", value) => self.channels = Some(channels(value)?),
            ("panwidth", value) => self.pan_width = pan_width(value)?,
            ("latency", value) => self.latency_ms = latency(value)?,
            ("reload", value) => self.reload = yes_or_no(value)?,
            ("trace", value) => self.trace = yes_or_no(value)?,
            _ => {
                return Err("the keys are Effects, Speech, Music, Channels, PanWidth, Latency, Reload and Trace".into());
            }
        }
        Ok(())
    }
}

/// Players edit this file, and may start a comment with `#` or `//` as well as with `;`.
fn without_remark(text: &str) -> &str {
    text.split('#').flat_map(|part| part.split("//")).next().unwrap_or_default().trim_end()
}

fn yes_or_no(value: &str) -> Result<bool, &'static str> {
    match value {
        "yes" | "true" | "on" | "1" => Ok(true),
        "no" | "false" | "off" | "0" => Ok(false),
        _ => Err("write yes or no"),
    }
}

fn channels(value: &str) -> Result<usize, String> {
    let channels = value.parse().ok().filter(|channels| CHANNELS.contains(channels));
    channels.ok_or_else(|| format!("write a whole number from {} to {}", CHANNELS.start(), CHANNELS.end()))
}

fn latency(value: &str) -> Result<u32, String> {
    let ms = value.trim_end_matches("ms").trim().parse().ok().filter(|&ms| ms <= MAX_LATENCY_MS);
    ms.ok_or_else(|| format!("write a whole number of milliseconds from 0 to {MAX_LATENCY_MS}"))
}

/// Reads a percentage, or a fraction up to 1, as the sound list reads `Volume=`.
fn pan_width(value: &str) -> Result<f32, &'static str> {
    let number = value.trim_end_matches(['%', ' ']).replace(',', ".").parse::<f32>().ok();
    let number = number.filter(|number| (0.0..=100.0).contains(number)).ok_or("write a percentage from 0% to 100%")?;
    Ok(if value.ends_with('%') || number > 1.0 { number / 100.0 } else { number })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(data: &[u8]) -> (Settings, Vec<String>) {
        let (settings, warnings) = Settings::read(IniFile::new(FILE_NAME, data));
        (settings, warnings.iter().map(Diagnostic::to_string).collect())
    }

    #[test]
    fn a_file_as_notepad_saves_it_reads_as_a_clean_one() {
        let text = "\u{feff}[TS-Sound]\r\n  effects = Off ; café\r\nSPEECH=0\r\n\
                    # Quiet\r\nMusic=false // for now\r\nChannels= 8\r\npanwidth=50 %\r\nLatency=400 ms\r\nReload=YES\r\ntrace=1";
        let expected = Settings {
            effects: false,
            speech: false,
            music: false,
            channels: Some(8),
            pan_width: 0.5,
            latency_ms: 400,
            reload: true,
            trace: true,
        };
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for file in [text.as_bytes(), &utf16, text.replace('\n', "").as_bytes()] {
            assert_eq!(read(file), (expected, vec![]));
        }
    }

    #[test]
    fn the_pan_width_is_a_percentage_or_a_fraction() {
        let widths = ["0", "1%", "25", "0.25", "0,25", "1", "100%"].map(|value| pan_width(value).unwrap());
        assert_eq!(widths, [0.0, 0.01, 0.25, 0.25, 0.25, 1.0, 1.0]);
        assert!(["101", "-5%", "nan", "wide"].iter().all(|value| pan_width(value).is_err()));
    }

    #[test]
    fn one_slash_starts_no_comment() {
        let (settings, mistakes) = read(b"Music=no/yes");
        assert_eq!(settings, Settings::default());
        assert_eq!(mistakes, ["ts-sound.ini:1: `Music=no/yes` is skipped; write yes or no"]);
    }

    #[test]
    fn a_mistake_is_named_and_costs_only_its_line() {
        let (settings, mistakes) = read(b"Music\nChannels=64\nSpeach=no\nEffects=maybe\nTrace=yes");
        assert_eq!(settings, Settings { trace: true, ..Settings::default() });
        assert_eq!(
            mistakes,
            [
                "ts-sound.ini:1: `Music` has no `=` and is skipped; \
                 join it to the line above, or start it with `;` if it is a comment",
                "ts-sound.ini:2: `Channels=64` is skipped; write a whole number from 4 to 32",
                "ts-sound.ini:3: `Speach=no` is skipped; \
                 the keys are Effects, Speech, Music, Channels, PanWidth, Latency, Reload and Trace",
                "ts-sound.ini:4: `Effects=maybe` is skipped; write yes or no",
            ]
        );
    }
}
