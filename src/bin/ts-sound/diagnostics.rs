//! Printing diagnostics: as a compiler does, or as JSON.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde_json::json;
use ts_sound::{Diagnostic, IniFile, Severity};

use super::terminal::{self, level, printable};

/// Of a longer line only the start is shown.
const MAX_LINE_CHARS: usize = 110;
/// How many of a diagnostic's repeats are shown with it.
const SHOWN_REPEATS: usize = 2;

/// A diagnostic about no line in particular.
pub fn general(severity: Severity, message: impl ToString) -> Diagnostic {
    let kind = ts_sound_formats::ini::Kind { name: "general", about: "A message about no line." };
    Diagnostic::new(severity, kind, message.to_string())
}

pub fn write_json(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let entry = |diagnostic: &Diagnostic| {
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            _ => "note",
        };
        let message = diagnostic.advice().to_string();
        json!({ "severity": severity, "file": diagnostic.file, "line": diagnostic.line, "message": message })
    };
    writeln!(out, "{}", terminal::json(&json!({ "diagnostics": diagnostics.iter().map(entry).collect::<Vec<_>>() })))
}

/// Writes each diagnostic with its line of `files`.
pub fn write_each(out: &mut dyn Write, diagnostics: &[Diagnostic], files: &[IniFile]) -> io::Result<()> {
    let lines = Lines::of(diagnostics, files);
    diagnostics.iter().try_for_each(|diagnostic| write_one(out, diagnostic, &[], &lines))
}

/// Like [`write_each`], but the repeats of one cause are folded into the first.
pub fn write_folded(out: &mut dyn Write, diagnostics: &[Diagnostic], files: &[IniFile]) -> io::Result<()> {
    let mut folds: Vec<Vec<&Diagnostic>> = Vec::new();
    let mut positions = HashMap::new();
    for diagnostic in diagnostics {
        let position = *positions.entry(cause(diagnostic)).or_insert(folds.len());
        folds.resize_with(folds.len().max(position + 1), Vec::new);
        folds[position].push(diagnostic);
    }
    let lines = Lines::of(diagnostics, files);
    folds.iter().try_for_each(|fold| write_one(out, fold[0], &fold[1..], &lines))
}

/// What repeats have in common: the message less what it quotes, and the fix. Figures do not count.
fn cause(diagnostic: &Diagnostic) -> String {
    let words = diagnostic.message.split('`').step_by(2).chain(diagnostic.fix.as_deref());
    words.flat_map(str::chars).filter(|c| !c.is_ascii_digit()).collect()
}

fn write_one(out: &mut dyn Write, diagnostic: &Diagnostic, repeats: &[&Diagnostic], lines: &Lines) -> io::Result<()> {
    let mut group = Group::with_title(level(diagnostic.severity).primary_title(printable(&diagnostic.message)));
    if let Some(line) = lines.get(diagnostic) {
        let snippet = Snippet::source(line).path(printable(&diagnostic.file)).line_start(diagnostic.line as usize);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(content(line))));
    } else if !diagnostic.file.is_empty() {
        group = group.element(Origin::path(printable(&diagnostic.file)));
    }
    group = group.elements(diagnostic.fix.iter().map(|fix| Level::HELP.message(printable(fix))));
    if !repeats.is_empty() {
        let mut note = format!("{} more like it", repeats.len());
        note += if repeats.len() > SHOWN_REPEATS { " (--all shows each), among them:" } else { ":" };
        for repeat in repeats.iter().take(SHOWN_REPEATS) {
            let place = if repeat.line == 0 { String::new() } else { format!("{}:{}: ", repeat.file, repeat.line) };
            note = format!("{note}\n{}", printable(place + &repeat.message));
        }
        group = group.element(Level::NOTE.message(note));
    }
    writeln!(out, "{}\n", Renderer::styled().render(&[group]))
}

/// The part of a line that is neither indentation nor comment.
fn content(line: &str) -> Range<usize> {
    let content = line.split(';').next().unwrap_or_default().trim_end();
    content.len() - content.trim_start().len()..content.len()
}

/// The lines that diagnostics are about, by file and number.
struct Lines<'a>(HashMap<(&'a str, u32), Option<String>>);

impl<'a> Lines<'a> {
    fn of(diagnostics: &'a [Diagnostic], files: &[IniFile<'a>]) -> Self {
        let mut lines: HashMap<_, _> = diagnostics.iter().map(|found| ((&*found.file, found.line), None)).collect();
        for file in files {
            file.for_each_line(|number, line| {
                if let Some(wanted) = lines.get_mut(&(file.name(), number)) {
                    let cut = line.char_indices().nth(MAX_LINE_CHARS).map(|(end, _)| format!("{}...", &line[..end]));
                    *wanted = Some(printable(cut.as_deref().unwrap_or(line).trim_end()));
                }
            });
        }
        Self(lines)
    }

    fn get(&self, diagnostic: &'a Diagnostic) -> Option<&str> {
        self.0.get(&(&*diagnostic.file, diagnostic.line))?.as_deref()
    }
}
