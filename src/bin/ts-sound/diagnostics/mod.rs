//! Prints diagnostics as a compiler does, or as JSON.

mod fold;
mod source;

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde_json::json;
pub use source::{SourceLine, SourceLines};
use ts_sound::{Diagnostic, IniFile, Severity};

use super::terminal::{self, level, printable};

pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "note",
    }
}

pub fn write_json(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let entry = |diagnostic: &Diagnostic| {
        json!({
            "severity": severity_name(diagnostic.severity),
            "name": diagnostic.kind.name,
            "file": diagnostic.file,
            "line": diagnostic.line,
            "column": diagnostic.column,
            "message": diagnostic.advice().to_string(),
        })
    };
    writeln!(out, "{}", terminal::json(&json!({ "diagnostics": diagnostics.iter().map(entry).collect::<Vec<_>>() })))
}

/// Writes each diagnostic with its line of `files`.
pub fn write_each(out: &mut dyn Write, diagnostics: &[Diagnostic], files: &[IniFile]) -> io::Result<()> {
    let lines = SourceLines::of(diagnostics, files);
    diagnostics.iter().try_for_each(|diagnostic| write_one(out, diagnostic, None, &lines))
}

/// Writes one example of each kind, with a summary of the others. Warnings come first, and the largest group of them.
pub fn write_folded(out: &mut dyn Write, diagnostics: &[Diagnostic], files: &[IniFile]) -> io::Result<()> {
    let lines = SourceLines::of(diagnostics, files);
    fold::by_kind(diagnostics).into_iter().try_for_each(|fold| write_one(out, fold.example, fold.others, &lines))
}

fn write_one(out: &mut dyn Write, found: &Diagnostic, note: Option<String>, lines: &SourceLines) -> io::Result<()> {
    let title = level(found.severity).primary_title(printable(&found.message)).id(found.kind.name);
    let mut group = Group::with_title(title);
    if let Some((text, span)) = lines.get(found).and_then(|line| line.excerpt(found)) {
        let snippet = Snippet::source(text).path(printable(&found.file)).line_start(found.line as usize);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
    } else if !found.file.is_empty() {
        let origin = Origin::path(printable(&found.file)).line(found.line as usize);
        group = group.element(origin.char_column(found.column as usize));
    }
    if let Some(fix) = &found.fix {
        group = group.element(Level::HELP.message(printable(fix)));
    }
    if let Some(note) = note {
        group = group.element(Level::NOTE.message(note));
    }
    writeln!(out, "{}\n", Renderer::styled().render(&[group]))
}
