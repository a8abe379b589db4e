//! Reads an entry's value, and reports the parts that are ignored or clamped.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::diagnostic::Kind;
use super::document::Entry;
use super::number::Number;
use super::report::{Fixable, Quoted, Report};
use crate::kinds;

/// The items of a list, which commas and spaces separate.
pub fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

/// An entry that is being parsed. When a method returns `None`, the entry is ignored and a diagnostic has been
/// reported.
pub struct Value<'a, 'r> {
    /// The entry.
    pub entry: Entry<'a>,
    report: &'r mut Report,
}

impl<'a, 'r> Value<'a, 'r> {
    /// Starts parsing `entry`. Problems are added to `report`.
    pub fn new(entry: Entry<'a>, report: &'r mut Report) -> Self {
        Self { entry, report }
    }

    /// The value as it is written.
    pub fn text(&self) -> &'a str {
        self.entry.value
    }

    /// Reports "`Key=Value` `problem`".
    pub fn warn(&mut self, kind: Kind, problem: impl Display) -> Fixable<'_> {
        let entry = self.entry;
        self.report.warn(kind, entry.origin, format_args!("{} {problem}", entry.quoted())).in_value_of(entry)
    }

    /// Returns `found`. If it is `None`, reports that the value should have been `expected`.
    pub fn expect<T>(&mut self, found: Option<T>, expected: &str) -> Option<T> {
        if found.is_none() {
            self.warn(kinds::NOT_A_NUMBER, "has no number and is ignored").fix(format_args!("write {expected}"));
        }
        found
    }

    /// A whole number, saturated.
    pub fn whole(&mut self) -> Option<i32> {
        let number = self.expect(Number::whole(self.text()), "a whole number")?;
        self.drop_rest(number.rest);
        Some(self.clamp(number.value, i32::MIN.into()..=i32::MAX.into()) as i32)
    }

    /// Reports what is left over after the value has been read.
    pub fn drop_rest(&mut self, rest: &str) {
        let rest = rest.trim_start();
        if !rest.is_empty() {
            self.warn(kinds::TRAILING_TEXT, format_args!("is read without its {}", Quoted(rest))).about(rest);
        }
    }

    /// Clamps `number` to `range`, with a warning if it was outside.
    pub fn clamp<T: Copy + PartialOrd + Display>(&mut self, number: T, range: RangeInclusive<T>) -> T {
        if range.contains(&number) {
            return number;
        }
        let (low, high) = range.into_inner();
        let nearest = if number < low { low } else { high };
        self.warn(kinds::OUT_OF_RANGE, format_args!("is out of range and is clamped to {nearest}"))
            .fix(format_args!("keep within {low} to {high}"));
        nearest
    }
}
