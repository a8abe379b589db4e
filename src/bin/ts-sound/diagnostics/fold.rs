//! Groups diagnostics by kind, so that hundreds of them fit on a screen.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use ts_sound::{Diagnostic, Severity};
use ts_sound_formats::ini::{Quoted, fold};

use crate::terminal::printable;

/// How many of a group's subjects are listed, and how wide the lines of that list may be.
const MAX_SUBJECTS: usize = 20;
const SUBJECTS_WIDTH: usize = 66;
/// How many further examples are listed because their fix differs.
const MAX_OTHER_FIXES: usize = 8;
/// How many are listed if nothing else tells the diagnostics of a group apart.
const MAX_REPEATS: usize = 2;

/// The diagnostics of one kind and severity.
pub struct Fold<'a> {
    /// The first one about the most frequent subject.
    pub example: &'a Diagnostic,
    /// A summary of the rest, which is safe to print.
    pub others: Option<String>,
}

/// Warnings come before notes, and larger groups before smaller ones.
pub fn by_kind(diagnostics: &[Diagnostic]) -> Vec<Fold<'_>> {
    let mut groups = largest_first(diagnostics, |found| (found.severity, found.kind));
    groups.sort_by_key(|group| group[0].severity == Severity::Note);
    groups.iter().map(|group| summarise(group)).collect()
}

fn summarise<'a>(group: &[&'a Diagnostic]) -> Fold<'a> {
    let with_subject = group.iter().copied().filter(|found| found.subject.is_some());
    let subjects = largest_first(with_subject, |found| found.subject.as_deref().map(fold));
    let fixes = largest_first(group.iter().copied(), |found| &found.fix);
    let example = subjects.first().unwrap_or(&fixes[0])[0];
    if group.len() == 1 {
        return Fold { example, others: None };
    }

    let mut lines = if subjects.len() > 1 { subject_lines(&subjects) } else { Vec::new() };
    let other_fixes: Vec<_> = fixes.iter().filter(|same| same[0].fix != example.fix).collect();
    lines.extend(other_fixes.iter().take(MAX_OTHER_FIXES).map(|same| match same.len() {
        1 => same[0].to_string(),
        count => format!("{} ({count} like it)", same[0]),
    }));
    if lines.is_empty() {
        let repeats = group.iter().filter(|found| !std::ptr::eq(**found, example)).take(MAX_REPEATS);
        lines.extend(repeats.map(|found| without_fix(found)));
    }
    let lines: Vec<_> = lines.iter().map(printable).collect();
    let others = format!("{} of this kind (--all shows each), among them:\n{}", group.len(), lines.join("\n"));
    Fold { example, others: Some(others) }
}

fn without_fix(found: &Diagnostic) -> String {
    let mut found = found.clone();
    found.fix = None;
    found.to_string()
}

/// "`BOOM` 40 times, `GUN`, and 3 others", in lines that fit a narrow terminal.
fn subject_lines(subjects: &[Vec<&Diagnostic>]) -> Vec<String> {
    let item = |same: &Vec<&Diagnostic>| {
        let name = Quoted(same[0].subject.as_deref().unwrap_or_default());
        if same.len() == 1 { name.to_string() } else { format!("{name} {} times", same.len()) }
    };
    let mut items: Vec<_> = subjects.iter().take(MAX_SUBJECTS).map(item).collect();
    if subjects.len() > MAX_SUBJECTS {
        items.push(format!("and {} more", subjects.len() - MAX_SUBJECTS));
    }
    let mut lines = Vec::<String>::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.chars().count() + item.chars().count() < SUBJECTS_WIDTH => *line += &format!(", {item}"),
            Some(line) => {
                line.push(',');
                lines.push(item);
            }
            None => lines.push(item),
        }
    }
    lines
}

/// Groups `diagnostics` by `key`. Groups of equal size stay in the order of their first members.
fn largest_first<'a, K: Hash + Eq>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    key: impl Fn(&'a Diagnostic) -> K,
) -> Vec<Vec<&'a Diagnostic>> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::new());
    for found in diagnostics {
        let position = *positions.entry(key(found)).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[position].push(found);
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}
