//! Lines of a list that the mod's engine ignores, or reads differently from ts-sound.

use std::collections::HashSet;
use std::fmt::Display;

use ts_sound_formats::ini::{Entry, Kind, Number, Origin, Report, Value, words};

use crate::kinds;
use crate::target::Target;

/// How an engine reads a value, and a spelling that avoids the difference.
pub type Difference = (&'static str, &'static str);

pub const WRITE_A_FRACTION: &str = "write a fraction with a point, such as 0.8";

/// Warnings that replace whatever was reported on their lines before. Those earlier diagnostics describe ts-sound's
/// reading of the line, so neither they nor their fixes hold for this engine.
pub struct Differences<'a> {
    pub engine: Target,
    found: Vec<Found<'a>>,
    superseded: HashSet<(u32, u32)>,
}

struct Found<'a> {
    kind: Kind,
    entry: Entry<'a>,
    problem: String,
    fix: String,
}

impl<'a> Differences<'a> {
    pub fn new(engine: Target) -> Self {
        Self { engine, found: Vec::new(), superseded: HashSet::new() }
    }

    /// Reports "`Key=Value` `problem`".
    pub fn add(&mut self, kind: Kind, entry: Entry<'a>, problem: impl Display, fix: impl Display) {
        self.supersede(entry.origin);
        self.found.push(Found { kind, entry, problem: problem.to_string(), fix: fix.to_string() });
    }

    pub fn ignores(&mut self, entry: Entry<'a>, fix: impl Display) {
        let engine = self.engine;
        self.add(kinds::IGNORED_KEY, entry, format_args!("is ignored by {engine}"), fix);
    }

    pub fn reads_differently(&mut self, entry: Entry<'a>, (how, fix): Difference) {
        let engine = self.engine;
        self.add(kinds::READ_DIFFERENTLY, entry, format_args!("means something else to {engine}: {how}"), fix);
    }

    /// Drops the earlier diagnostics about a line without adding one.
    pub fn supersede(&mut self, origin: Origin) {
        self.superseded.insert((origin.file, origin.line));
    }

    pub fn apply(self, report: &mut Report) {
        report.retain(|origin| !self.superseded.contains(&(origin.file, origin.line)));
        for Found { kind, entry, problem, fix } in self.found {
            if kind == kinds::IGNORED_KEY || kind == kinds::WRONG_CASE {
                let message = format_args!("{} {problem}", entry.quoted());
                report.warn(kind, entry.origin, message).about(entry.key).fix(fix);
            } else {
                Value::new(entry, report).warn(kind, problem).fix(fix);
            }
        }
    }
}

/// How `engine` reads the volume of a sound or a theme, if that is not how ts-sound reads it.
pub fn of_volume(engine: Target, value: &str) -> Option<Difference> {
    let number = Number::real(value)?;
    let is_percentage = number.value > 1.0 && number.value < 100.0;
    let how = match engine {
        Target::Original | Target::OpenTs | Target::Vinifera if value.contains(',') => "it has no decimal comma",
        Target::OpenTs if has_affix(value) => IGNORES_AFFIXES,
        Target::Original if is_percentage && !value.contains('%') => "any number above 1 is full volume",
        Target::Vinifera if is_percentage || (number.value <= 1.0 && value.contains('%')) => {
            "it takes a fraction, and any number above 1 is full volume"
        }
        _ => return None,
    };
    Some((how, WRITE_A_FRACTION))
}

pub const IGNORES_AFFIXES: &str = "it ignores a number with a prefix or a suffix";

/// Whether `value` has a number such as `50%`, `500ms`, `$64` or `1Fh`.
pub fn has_affix(value: &str) -> bool {
    words(value).any(|word| Number::real(word).is_some() && word.parse::<f64>().is_err())
}
