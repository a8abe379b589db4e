//! Splits one line of a scene into words, and parses their values.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::str::FromStr;

use ts_sound_formats::ini::{Quoted, closest};

use crate::engine::Place;

/// A value, or what is wrong with the line.
pub type Read<T> = Result<T, String>;

/// No line of a trace comes near this.
const MAX_WORDS: usize = 64;

/// The words of a line that have not been consumed yet.
pub struct Words<'a> {
    plain: VecDeque<Cow<'a, str>>,
    options: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    /// The options and flags that the parser looked for. Used to suggest a correction for a misspelt one.
    asked: Vec<&'static str>,
}

impl<'a> Words<'a> {
    pub fn of(mut line: &'a str) -> Read<Self> {
        let mut words = Self { plain: VecDeque::new(), options: Vec::new(), asked: Vec::new() };
        while let Some(word) = next_word(&mut line)? {
            if let Some(rest) = line.trim_start().strip_prefix('=') {
                line = rest;
                let value = next_word(&mut line)?.ok_or_else(|| format!("{} has no value", Quoted(&word)))?;
                words.options.push((word, value));
            } else {
                words.plain.push_back(word);
            }
            if words.plain.len() + words.options.len() > MAX_WORDS {
                return Err(format!("a line may have {MAX_WORDS} words at most"));
            }
        }
        Ok(words)
    }

    pub fn is_empty(&self) -> bool {
        self.plain.is_empty() && self.options.is_empty()
    }

    pub fn next_if_any<T>(&mut self, read: impl FnOnce(&str) -> Read<T>) -> Read<Option<T>> {
        self.plain.pop_front().map(|word| read(&word)).transpose()
    }

    pub fn next<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Read<T>) -> Read<T> {
        self.next_if_any(read)?.ok_or_else(|| format!("{what} is missing"))
    }

    pub fn option<T>(&mut self, key: &'static str, read: impl FnOnce(&str) -> Read<T>) -> Read<Option<T>> {
        self.asked.push(key);
        let mut given = self.options.extract_if(.., |(given, _)| given.eq_ignore_ascii_case(key));
        match (given.next(), given.next()) {
            (_, Some(_)) => Err(format!("`{key}=` is given twice")),
            (first, None) => first.map(|(_, value)| read(&value)).transpose(),
        }
    }

    pub fn flag(&mut self, flag: &'static str) -> bool {
        self.asked.push(flag);
        let found = self.plain.iter().position(|word| word.eq_ignore_ascii_case(flag));
        found.and_then(|at| self.plain.remove(at)).is_some()
    }

    /// Fails if a word was not understood.
    pub fn finish(self) -> Read<()> {
        match (self.options.first(), self.plain.front()) {
            (Some((key, _)), _) => Err(unknown("an option of this line", key, self.asked)),
            (_, Some(word)) if self.asked.iter().any(|key| key.eq_ignore_ascii_case(word)) => {
                Err(format!("{} is out of place; an option is written `key=value`", Quoted(word)))
            }
            (_, Some(word)) => Err(format!("{} is one word too many{}", Quoted(word), hint(word, self.asked))),
            (None, None) => Ok(()),
        }
    }
}

/// A word is either a JSON string, or extends to the next whitespace that does not follow a comma.
fn next_word<'a>(line: &mut &'a str) -> Read<Option<Cow<'a, str>>> {
    let rest = line.trim_start();
    let (word, end) = match rest.chars().next() {
        None | Some(';' | '#') => return Ok(None),
        Some('=') => return Err("an `=` has no key before it".into()),
        Some('"') => {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            let word = strings.next().and_then(Result::ok).ok_or("a quoted name never closes, or has a stray `\\`")?;
            (word.into(), strings.byte_offset())
        }
        Some(_) => {
            let mut follows_comma = false;
            let ends = |c: char| {
                follows_comma = c == ',' || follows_comma && c.is_whitespace();
                c == ';' || c == '=' || c.is_whitespace() && !follows_comma
            };
            let end = rest.find(ends).unwrap_or(rest.len());
            (rest[..end].into(), end)
        }
    };
    *line = &rest[end..];
    Ok(Some(word))
}

pub fn unknown<'k>(what: &str, word: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    format!("{} is not {what}{}", Quoted(word), hint(word, known))
}

fn hint<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    closest(word, known).map(|meant| format!("; did you mean {}?", Quoted(meant))).unwrap_or_default()
}

pub fn one_of<T: Copy>(word: &str, known: &[(&'static str, T)]) -> Read<T> {
    let names = || known.iter().map(|&(name, _)| name);
    let found = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, value)| value);
    found.ok_or_else(|| unknown(&format!("one of {}", names().collect::<Vec<_>>().join(", ")), word, names()))
}

pub fn whole<T: FromStr>(word: &str) -> Read<T> {
    word.trim().parse().map_err(|_| format!("{} is not a whole number that fits here", Quoted(word)))
}

/// Parses a time such as `1500`, `1500ms` or `1.5s` into milliseconds.
pub fn time(word: &str) -> Read<u32> {
    let lower = word.to_ascii_lowercase();
    let ms = match lower.strip_suffix('s') {
        Some(seconds) if !seconds.ends_with('m') => {
            let ms = seconds.parse().map(|seconds: f64| (seconds * 1000.0).round());
            ms.ok().filter(|ms| (0.0..=u32::MAX.into()).contains(ms)).map(|ms| ms as u32)
        }
        _ => lower.strip_suffix("ms").unwrap_or(&lower).parse().ok(),
    };
    ms.ok_or_else(|| format!("{} is not a time; write milliseconds as `1500`, or seconds as `1.5s`", Quoted(word)))
}

/// The `fade=` option, or 0.
pub fn fade(words: &mut Words) -> Read<u32> {
    words.option("fade", time).map(Option::unwrap_or_default)
}

pub fn pitch(word: &str) -> Read<f32> {
    let factor = word.parse().ok().filter(|factor| (0.1..=2.0).contains(factor));
    factor.ok_or_else(|| format!("{} is not a pitch from 0.1 to 2", Quoted(word)))
}

pub fn level(word: &str) -> Read<f32> {
    fraction(word, 0.0).ok_or_else(|| format!("{} is not a level from 0 to 1, such as `0.5` or `50%`", Quoted(word)))
}

pub fn pan(word: &str) -> Read<f32> {
    fraction(word, -1.0).ok_or_else(|| format!("{} is not a pan from -1 (left) to 1 (right)", Quoted(word)))
}

fn fraction(word: &str, least: f32) -> Option<f32> {
    let (number, full) = word.strip_suffix('%').map_or((word, 1.0), |percent| (percent, 100.0));
    Some(number.parse::<f32>().ok()? / full).filter(|value| (least..=1.0).contains(value))
}

pub fn place(word: &str) -> Read<Place> {
    match word.splitn(4, ',').collect::<Vec<_>>()[..] {
        [x, y] => Ok(Place::new(whole(x)?, whole(y)?, 0)),
        [x, y, cell] => Ok(Place::new(whole(x)?, whole(y)?, whole(cell)?)),
        _ => Err(format!("{} is not a place; write `X,Y` or `X,Y,CELL`", Quoted(word))),
    }
}
