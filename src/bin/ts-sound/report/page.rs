//! The page's HTML. The template escapes all that comes from a mod, and none of it goes into a script or a style.

use std::collections::HashMap;
use std::fmt::Display;

use maud::{Markup, PreEscaped, html};
use ts_sound::{Diagnostic, ErrorKind, Severity, Sound};
use ts_sound_lint::{Checked, Use};

use super::entry::{BARS, Entry, Take};
use crate::show::{values, words};
use crate::terminal::{counted, printable, seconds};

/// Tells a report from a page of the user's own.
pub const GENERATOR: &str = "ts-sound report";

/// Each column's class and heading, and how it is sorted at first if it can be.
const COLUMNS: [(&str, &str, Option<&str>); 12] = [
    ("play", "Play", None),
    ("id number", "Id", Some("ascending")),
    ("name", "Sound", Some("ascending")),
    ("wave", "Waveform", None),
    ("length number", "Length", Some("descending")),
    ("priority number", "Priority", Some("descending")),
    ("volume number", "Volume", Some("descending")),
    ("limit number", "Limit", Some("descending")),
    ("range number", "Range", Some("descending")),
    ("control", "Control", Some("descending")),
    ("users", "Used by", Some("descending")),
    ("warnings number", "Warnings", Some("descending")),
];

/// Half a waveform's height, in its own units.
const WAVE_RADIUS: f32 = 15.0;
/// How many of its users a sound's row names. Its details have them all.
const USERS_IN_ROW: usize = 6;

struct Row<'a> {
    entry: &'a Entry,
    sound: &'a Sound,
    uses: &'a [Use],
    findings: Vec<&'a Diagnostic>,
    is_unused: bool,
}

pub fn write(title: &str, checked: &Checked, entries: &[Entry]) -> String {
    let mut findings = HashMap::<_, Vec<_>>::new();
    for found in &checked.findings {
        for sound in found.sounds.iter().copied().map(Some).chain(found.sounds.is_empty().then_some(None)) {
            findings.entry(sound).or_default().push(&found.diagnostic);
        }
    }
    let general = findings.remove(&None).unwrap_or_default();
    let row = |entry| {
        let &Entry { id, .. } = entry;
        let (sound, uses) = (&checked.bank.sounds()[id.index()], checked.uses(id));
        let is_unused = checked.is_unused(id);
        Row { entry, sound, uses, findings: findings.remove(&Some(id)).unwrap_or_default(), is_unused }
    };
    let rows: Vec<_> = entries.iter().map(row).collect();
    html! {
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(GENERATOR);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "The sounds of " (printable(title)) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { "The sounds of " bdi { (printable(title)) } }
                    p { (printable(checked.summary())) }
                    @if !checked.has_stock_samples && entries.iter().any(Entry::has_no_file) { p { (words::PERHAPS_STOCK) } }
                    (about_the_mod(&general))
                }
                main { (toolbar(&rows)) (table(&rows, checked.bank.channels())) }
                script type="module" { (PreEscaped(include_str!("page.js"))) }
            }
        }
    }
    .into_string()
}

fn about_the_mod(findings: &[&Diagnostic]) -> Markup {
    let warnings = count_warnings(findings);
    html! {
        @if !findings.is_empty() {
            details #general {
                summary {
                    "About the mod as a whole: "
                    span.warning[warnings > 0] { (counted(warnings, "warning")) }
                    ", " (counted(findings.len() - warnings, "note"))
                }
                (finding_list(findings))
            }
        }
    }
}

fn toolbar(rows: &[Row]) -> Markup {
    let count = |is_shown: fn(&Row) -> bool| rows.iter().filter(|row| is_shown(row)).count();
    let filters = [
        ("sound", "All", rows.len()),
        ("warned", "With warnings", count(|row| count_warnings(&row.findings) > 0)),
        ("silent", "Silent", count(|row| row.entry.takes.is_empty())),
        ("unused", "Unused", count(|row| row.is_unused)),
    ];
    html! {
        form #toolbar role="search" autocomplete="off" {
            input #search type="search" aria-label="Search" spellcheck="false"
                placeholder="Search sounds, samples, users, warnings";
            fieldset aria-label="Show" {
                @for (class, name, count) in filters {
                    @if count > 0 || class == "sound" {
                        label {
                            input type="radio" name="show" value=(class) checked[class == "sound"];
                            (name) " " b { (count) }
                        }
                    }
                }
            }
            output #status {}
            p.keys { kbd { "/" } " search " kbd { "↑" } kbd { "↓" } " move " kbd { "Space" } " play " kbd { "→" } " details" }
        }
    }
}

/// The roles are spelt out because the style lays the table out as a grid, at which some browsers drop their own.
fn table(rows: &[Row], channels: usize) -> Markup {
    html! {
        table role="table" aria-label="Sounds" {
            thead role="rowgroup" {
                tr role="row" {
                    @for (class, heading, order) in COLUMNS {
                        th class=(class) role="columnheader" aria-sort=[(heading == "Id").then_some("ascending")] {
                            @if let Some(order) = order { button data-order=(order) { (heading) } } @else { (heading) }
                        }
                    }
                }
            }
            @for row in rows {
                tbody.sound.warned[count_warnings(&row.findings) > 0].silent[row.entry.takes.is_empty()].unused[row.is_unused]
                    role="rowgroup" {
                    (summary(row))
                    tr.details role="row" hidden { td role="cell" colspan=(COLUMNS.len()) { (details(row, channels)) } }
                }
            }
        }
        p #nothing hidden[!rows.is_empty()] { "No sound matches." }
    }
}

fn summary(Row { entry, sound, uses, findings, is_unused }: &Row) -> Markup {
    let (name, warnings, id) = (printable(&sound.name), count_warnings(findings), entry.id.index());
    let ms = entry.takes.first().map(|take| take.ms);
    let volume = words::percent(sound.volume);
    let control = sound.control.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(" ");
    let mut users: Vec<_> = uses.iter().map(|used| printable(&used.section)).collect();
    users.dedup();
    html! {
        tr role="row" {
            td.play role="cell" { button aria-label={ "Play " (name) } aria-pressed="false" aria-disabled=[ms.is_none().then_some("true")] {} }
            (number("id", id, id))
            th.name role="rowheader" { button.text aria-expanded="false" { (name) } }
            td.wave role="cell" { @if entry.has_no_file() { i { "no file" } } @else { (waveforms(&entry.takes)) } }
            (number("length", ms.unwrap_or(0), ms.map(seconds).unwrap_or_default()))
            (number("priority", sound.priority, sound.priority))
            (number("volume", volume, format_args!("{} %", (volume * 10.0).round() / 10.0)))
            (number("limit", sound.limit, sound.limit))
            (number("range", sound.range, sound.range))
            td.control.text role="cell" { (control) }
            td.users role="cell" data-value=(uses.len()) {
                @if *is_unused { i { "nobody" } } @else if uses.len() > 1 { b { (uses.len()) } " " }
                (users[..users.len().min(USERS_IN_ROW)].join(", "))
            }
            td.warnings.number role="cell" data-value=(warnings) { @if warnings > 0 { b { (warnings) } } }
        }
    }
}

fn number(class: &str, value: impl Display, shown: impl Display) -> Markup {
    html! { td class={ (class) " number" } role="cell" data-value=(value) { (shown) } }
}

/// One for each take, of which the style shows the current one.
fn waveforms(takes: &[Take]) -> Markup {
    // The square root keeps a quiet sound's shape in sight.
    let bar = |(x, peak): (usize, &f32)| {
        let radius = (peak.sqrt() * WAVE_RADIUS).round();
        format!("M{} -{radius}V{radius}", 3 * x + 1)
    };
    html! {
        @if takes.is_empty() { i { "silent" } } @else {
            svg viewBox={ "0 -16 " (3 * BARS) " 32" } aria-hidden="true" {
                @for (number, take) in takes.iter().enumerate() {
                    path.current[number == 0] data-address=(take.address)
                        d=(take.peaks.iter().enumerate().map(bar).collect::<String>()) {}
                }
            }
            @if takes.len() > 1 { small { (takes.len()) " takes" } }
        }
    }
}

fn details(Row { entry, sound, uses, findings, .. }: &Row, channels: usize) -> Markup {
    let loaded: Vec<_> = entry.samples.iter().map(Result::is_ok).collect();
    let parts = sound.parts().into_iter().zip(["attack", "body", "decay"]);
    html! {
        @if !findings.is_empty() { section.wide { h2 { "Warnings and notes" } (finding_list(findings)) } }
        section {
            h2 { "What a play does" }
            @for sentence in words::describe(sound, &loaded, channels) { p { (printable(sentence)) } }
        }
        section {
            h2 { "Values" }
            pre { @for (key, value) in values(sound) { (key.name()) "=" (printable(value)) "\n" } }
        }
        section {
            h2 { "Samples" }
            ul {
                @for (at, part) in parts.flat_map(|(positions, part)| positions.map(move |at| (at, part))) {
                    li {
                        b.text { (printable(&sound.samples[at])) } " " (part)
                        @match &entry.samples[at] {
                            Ok(found) => { ", " (seconds(found.ms)) " " small { (printable(&found.file)) } }
                            Err(error) if error.kind() == ErrorKind::NotFound => { ", " span.warning { "not found" } }
                            Err(error) => { ", " span.warning { "does not load" } " " small { (printable(error)) } }
                        }
                    }
                }
            }
        }
        @if !uses.is_empty() {
            section {
                h2 { "Used by" }
                ul.text {
                    @for Use { file, line, section, key, .. } in *uses {
                        li { b { "[" (printable(section)) "]" } " " (printable(key)) " " (place(file, *line)) " " }
                    }
                }
            }
        }
    }
}

fn finding_list(findings: &[&Diagnostic]) -> Markup {
    html! {
        ul.findings.text {
            @for found in findings {
                li {
                    @if found.severity == Severity::Note { b.note { "note" } } @else { b.warning { "warning" } }
                    " " (with_code(&found.advice().to_string())) " " (place(&found.file, found.line)) " "
                }
            }
        }
    }
}

/// Messages put a mod's own words between backticks.
fn with_code(message: &str) -> Markup {
    let message = printable(message);
    html! {
        @if message.matches('`').count() % 2 == 1 { (message) } @else {
            @for (at, part) in message.split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } }
        }
    }
}

fn place(file: &str, line: u32) -> Markup {
    html! { small { (printable(file)) @if line > 0 { ":" (line) } } }
}

fn count_warnings(findings: &[&Diagnostic]) -> usize {
    findings.iter().filter(|found| found.severity != Severity::Note).count()
}
