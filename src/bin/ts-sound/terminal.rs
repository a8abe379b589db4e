//! Text for a person at a terminal.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};

use annotate_snippets::{Group, Level, Renderer};
use clap::builder::styling::Style;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ts_sound::Severity;

use crate::output::IgnoreClosedPipe;

pub const BOLD: Style = Style::new().bold();
/// A longer cell overflows its column instead of widening it.
pub const MAX_COLUMN_WIDTH: usize = 40;

/// Replaces the characters that a terminal would obey. All text from a user's files must go through this.
pub fn printable(text: impl Display) -> String {
    let harmless = |c: char| match c {
        '\t' => ' ',
        c if steers_terminal(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.to_string().chars().map(harmless).collect()
}

pub fn is_printable(arguments: &[OsString]) -> bool {
    !arguments.iter().any(|argument| argument.to_string_lossy().contains(steers_terminal))
}

/// Control characters, line separators, and the marks that reorder the text around them.
fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `value` as JSON text that is safe to print. `serde_json` escapes only the ASCII control characters below a space.
pub fn json(value: &serde_json::Value) -> String {
    let mut text = String::new();
    for c in format!("{value:#}").chars() {
        if c != '\n' && steers_terminal(c) {
            text += &format!("\\u{:04x}", u32::from(c));
        } else {
            text.push(c);
        }
    }
    text
}

/// "1 sound", "2 sounds".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "1.25 s".
pub fn seconds(ms: u32) -> String {
    format!("{}.{:02} s", ms / 1000, ms % 1000 / 10)
}

/// A bar on standard error, which is drawn only on a terminal and is gone when it is dropped.
pub fn progress(what: &'static str, steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent} %, {eta} left").expect("the template is fixed");
    ProgressBar::new(steps).with_style(style).with_message(what).with_finish(ProgressFinish::AndClear)
}

pub fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    }
}

pub fn stderr() -> impl Write {
    IgnoreClosedPipe(anstream::stderr())
}

/// Writes one line to standard error.
pub fn complain(severity: Severity, message: impl Display) {
    let line = Renderer::styled().render(&[Group::with_title(level(severity).primary_title(printable(message)))]);
    // If standard error is closed, there is nowhere to report that.
    let _ = writeln!(stderr(), "{line}");
}

/// Writes a heading and rows in aligned columns.
pub fn table<const N: usize>(out: &mut dyn Write, heading: [&str; N], rows: &[[String; N]]) -> io::Result<()> {
    let width = |column: usize| {
        let widths = rows.iter().map(|row| row[column].chars().count()).filter(|&width| width <= MAX_COLUMN_WIDTH);
        widths.fold(heading[column].len(), usize::max)
    };
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |cells: [&str; N]| {
        let cells: String = cells.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        printable(cells.trim_end())
    };
    writeln!(out, "{BOLD}{}{BOLD:#}", line(heading))?;
    rows.iter().try_for_each(|row| writeln!(out, "{}", line(row.each_ref().map(String::as_str))))
}
