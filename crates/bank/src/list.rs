//! What the lists of sounds, themes and lines have in common.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::ini::{Entry, Number, Quoted, Report, Section, Value, fold};

use crate::kinds;

pub const MAX_LISTED: usize = 65_535;

/// Returns the entries of the list section `name`. Each entry assigns an id to one `noun`.
pub fn listed<'a>(list: Option<Section<'a>>, name: &str, noun: &str, report: &mut Report) -> Result<Vec<Entry<'a>>> {
    let Some(list) = list else { return Ok(Vec::new()) };
    let mut all = list.listed();
    let listed: Vec<_> = all.by_ref().take(MAX_LISTED).collect();
    if let count @ 1.. = all.count() {
        let count = MAX_LISTED + count;
        return Err(ErrorKind::TooLarge.because(format_args!("[{name}] has {count} {noun}s; the limit is 65,535")));
    }

    if listed.len() == list.entries().count() {
        return Ok(listed);
    }
    let names: HashSet<_> = listed.iter().map(|entry| fold(entry.value)).collect();
    for (earlier, entry) in list.replacements().filter(|(earlier, _)| !names.contains(&fold(earlier.value))) {
        Value::new(entry, report)
            .warn(
                kinds::REUSED_LIST_KEY,
                format_args!("uses the key of {} again, which drops that {noun}", Quoted(earlier.value)),
            )
            .about(earlier.value)
            .fix(format_args!("give each {noun} a key of its own"));
    }
    Ok(listed)
}

/// The keys of a section that may be absent.
pub struct Keys<'a, 'r> {
    pub section: Option<Section<'a>>,
    pub report: &'r mut Report,
}

impl Keys<'_, '_> {
    /// Parses the value of `key` with `meaning`. Returns `None` if the key is absent or `meaning` rejects it.
    pub fn read<T>(&mut self, key: &str, meaning: impl FnOnce(&mut Value) -> Option<T>) -> Option<T> {
        meaning(&mut Value::new(self.section?.get(key)?, self.report))
    }

    pub fn text(&mut self, key: &str) -> Option<String> {
        self.read(key, |value| Some(value.text().into()))
    }
}

/// A number with or without a fraction, clamped to `range`.
pub fn real(value: &mut Value, range: RangeInclusive<f64>, expected: &str) -> Option<f64> {
    let text = value.text().replacen(',', ".", 1);
    let number = value.expect(Number::real(&text), expected)?;
    value.drop_rest(number.rest);
    Some(value.clamp(number.value, range))
}

/// Parses a number of seconds, clamped to `most`, and returns it in milliseconds.
pub fn seconds(value: &mut Value, most: f64) -> Option<u32> {
    real(value, 0.0..=most, "a number of seconds").map(|seconds| (seconds * 1000.0).round() as u32)
}

pub fn volume(value: &mut Value) -> Option<f64> {
    let text = value.text().replacen(',', ".", 1);
    let number = value.expect(Number::real(&text), "a percentage, or a fraction up to 1")?;
    let after_percent = number.rest.trim_start().strip_prefix('%');
    value.drop_rest(after_percent.unwrap_or(number.rest));
    let is_percent = after_percent.is_some() || number.value > 1.0;
    Some(value.clamp(number.value, 0.0..=100.0) / if is_percent { 100.0 } else { 1.0 })
}

pub fn look_up<T>(word: &str, known: impl IntoIterator<Item = (&'static str, T)>) -> Option<T> {
    known.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, meaning)| meaning)
}

pub fn report_unknown_keys(section: Section, known: &[&str], report: &mut Report) {
    let is_unknown = |entry: &Entry| !known.iter().any(|key| entry.has_key(key)) && !entry.key.starts_with("//");
    for entry in section.entries().filter(is_unknown) {
        report
            .warn(kinds::UNKNOWN_KEY, entry.origin, format_args!("the unknown key {} is ignored", Quoted(entry.key)))
            .suggest(entry.key, known.iter().copied());
    }
}
