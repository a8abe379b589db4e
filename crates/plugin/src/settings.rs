//! `ts-sound.ini`.

use ts_sound_bank::sounds::CHANNELS;
use ts_sound_formats::ini::{Diagnostic, IniFile, Line, Reader, Report};

use crate::output::LONGEST_LEAD_MS;

pub const FILE_NAME: &str = "ts-sound.ini";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub effects: bool,
    pub speech: bool,
    pub music: bool,
    /// Outranks the sound list's.
    pub channels: Option<usize>,
    /// From 0 (mono) to 1 (a sound at the view's edge is in one ear only).
    pub pan_width: f32,
    /// The least that mixing runs ahead of the device.
    pub latency_ms: u32,
    pub reload: bool,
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
    /// The settings in a file, and a message for each line that is skipped. Section headers mean nothing.
    pub fn read(data: &[u8]) -> (Self, Vec<String>) {
        let (file, mut report) = (IniFile::new(FILE_NAME, data), Report::default());
        let (mut settings, mut mistakes) = (Self::default(), Vec::new());
        Reader { header_is_optional: true, ..Reader::new(&mut report) }.read(&file.text(), |line| {
            if let Line::Entry(entry) = line
                && without_remark(entry.key) == entry.key
                && let Err(cause) = settings.apply(entry.key, without_remark(entry.value))
            {
                let line = entry.origin.line;
                mistakes.push((line, format!("{FILE_NAME}:{line}: {} is skipped: {cause}", entry.quoted())));
            }
        });
        let is_remark =
            |found: &Diagnostic| found.subject.as_deref().is_some_and(|line| without_remark(line).is_empty());
        let skipped = report.finish(&[file]).into_iter().filter(|found| !is_remark(found));
        mistakes.extend(skipped.map(|found| (found.line, found.to_string())));
        mistakes.sort();
        (settings, mistakes.into_iter().map(|(_, message)| message).collect())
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
    let ms = value.trim_end_matches("ms").trim().parse().ok().filter(|&ms| ms <= LONGEST_LEAD_MS);
    ms.ok_or_else(|| format!("write a whole number of milliseconds from 0 to {LONGEST_LEAD_MS}"))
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

    #[test]
    fn the_shipped_file_holds_the_defaults_and_the_manual_shows_it() {
        let shipped = include_str!("../ts-sound.ini");
        assert_eq!(Settings::read(shipped.as_bytes()), (Settings::default(), vec![]));
        let manual = include_str!("../../../docs/plugin.md");
        for (key, _) in shipped.lines().filter(|line| !line.starts_with(';')).filter_map(|line| line.split_once('=')) {
            assert!(manual.contains(&format!("`{key}`")), "{key}");
        }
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
            assert_eq!(Settings::read(file), (expected, vec![]));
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
        let (settings, mistakes) = Settings::read(b"Music=no/yes");
        assert_eq!(settings, Settings::default());
        assert_eq!(mistakes, ["ts-sound.ini:1: `Music=no/yes` is skipped: write yes or no"]);
    }

    #[test]
    fn a_mistake_is_named_and_costs_only_its_line() {
        let (settings, mistakes) = Settings::read(b"Music\nChannels=64\nSpeach=no\nEffects=maybe\nTrace=yes");
        assert_eq!(settings, Settings { trace: true, ..Settings::default() });
        assert_eq!(
            mistakes,
            [
                "ts-sound.ini:1: `Music` has no `=` and is skipped; \
                 join it to the line above, or start it with `;` if it is a comment",
                "ts-sound.ini:2: `Channels=64` is skipped: write a whole number from 4 to 32",
                "ts-sound.ini:3: `Speach=no` is skipped: \
                 the keys are Effects, Speech, Music, Channels, PanWidth, Latency, Reload and Trace",
                "ts-sound.ini:4: `Effects=maybe` is skipped: write yes or no",
            ]
        );
    }
}
