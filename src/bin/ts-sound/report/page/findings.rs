//! Warnings and notes on the page.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};
use ts_sound::{Diagnostic, Severity};

use super::{place, with_code};
use crate::report::row::count_warnings;
use crate::terminal::{counted, printable};

/// The findings that belong to no row, folded by kind. Warnings come first, and the largest group of them.
pub fn about_the_mod(findings: &[&Diagnostic]) -> Markup {
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for &found in findings {
        by_kind.entry(found.kind).or_default().push(found);
    }
    let mut groups: Vec<_> = by_kind.into_iter().collect();
    groups.sort_by_key(|(_, group)| Reverse((count_warnings(group), group.len())));
    html! {
        details #general hidden[findings.is_empty()] {
            summary { "About the mod as a whole: " (tally(findings)) " " mark hidden {} }
            div {
                @for (kind, group) in groups {
                    details {
                        summary { b { (kind.name) } " " (tally(&group)) " " small { (kind.about) } }
                        ul.findings {
                            @for found in by_subject(group) {
                                @let terms = format!("{} {} {}", kind.name, found.message, last_part(&found.file));
                                li data-words=(printable(own_words(found).collect::<Vec<_>>().join(" ")))
                                    data-terms=(printable(terms)) { (item(found)) }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Puts the findings about one name together, with the most frequent name first.
fn by_subject(findings: Vec<&Diagnostic>) -> impl Iterator<Item = &Diagnostic> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for found in findings {
        groups.entry(found.subject.as_deref()).or_default().push(found);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| Reverse(group.len()));
    groups.into_iter().flatten()
}

/// "2 warnings, 1 note".
fn tally(findings: &[&Diagnostic]) -> Markup {
    let warnings = count_warnings(findings);
    let notes = findings.len() - warnings;
    html! {
        @if warnings > 0 { span.warning { (counted(warnings, "warning")) } @if notes > 0 { ", " } }
        @if notes > 0 { (counted(notes, "note")) }
    }
}

pub fn list(findings: &[&Diagnostic]) -> Markup {
    html! { ul.findings { @for found in findings { li { (item(found)) " " small { "[" (found.kind.name) "]" } } } } }
}

fn item(found: &Diagnostic) -> Markup {
    html! {
        @if found.severity == Severity::Note { b.note { "note" } } @else { b.warning { "warning" } }
        " " (with_code(&found.advice().to_string())) " " (place(&found.file, found.line))
    }
}

/// What a finding quotes from the mod, without the folders of a path.
pub fn own_words(found: &Diagnostic) -> impl Iterator<Item = &str> {
    found.message.split('`').skip(1).step_by(2).map(last_part)
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
