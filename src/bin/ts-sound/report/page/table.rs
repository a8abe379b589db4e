//! The table, and the line of it that each row shows while it is closed.

use std::collections::BTreeSet;
use std::fmt::Display;

use maud::{Markup, html};
use ts_sound_lint::Checked;

use super::{FILTERS, details, duration, findings};
use crate::report::entry::{BARS, Take};
use crate::report::row::{Row, Status, Subject, Users, count_warnings};
use crate::show::words;
use crate::terminal::printable;

/// Each column's class and heading, and its first sort order if it can be sorted.
const COLUMNS: [(&str, &str, Option<&str>); 13] = [
    ("play", "Play", None),
    ("id number", "Id", Some("ascending")),
    ("name", "Name", Some("ascending")),
    ("wave", "Waveform", None),
    ("length number", "Length", Some("descending")),
    ("level number", "Level", Some("descending")),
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
/// How many of its users a closed row names.
const USERS_IN_ROW: usize = 6;

/// The roles are spelt out because the style changes the table's `display`, and some browsers then drop their own.
pub fn write(rows: &[Row], checked: &Checked) -> Markup {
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
            @for (position, row) in rows.iter().enumerate() {
                @let status = row.status(checked.has_stock_samples);
                tbody class=(classes(row, status)) role="rowgroup" data-words=(own_words(row)) data-terms=(terms(row)) {
                    (summary(row, position, status))
                    tr.details role="row" hidden {
                        td role="cell" colspan=(COLUMNS.len()) { (details::write(row, words::Engine::of(checked))) }
                    }
                }
            }
        }
        p #nothing hidden[!rows.is_empty()] { "No sound matches." }
    }
}

fn classes(row: &Row, status: Status) -> String {
    let filters = FILTERS.iter().filter(|filter| (filter.shows)(row, status)).map(|filter| filter.class);
    filters.chain([row.subject.list()]).collect::<Vec<_>>().join(" ")
}

/// The words that the mod's author chose. The search finds any part of them.
fn own_words(row: &Row) -> String {
    let mut words = BTreeSet::from_iter(row.entry.files.iter().map(|file| &*file.name));
    words.extend(row.uses().iter().map(|used| &*used.section));
    words.extend(row.findings.iter().flat_map(|found| findings::own_words(found)));
    match row.subject {
        Subject::Sound(_) => {}
        Subject::Theme(theme) => words.extend([&*theme.title, &theme.artist]),
        Subject::Line(line) => words.extend([&*line.text]),
    }
    printable(Vec::from_iter(words).join(" "))
}

/// Flags, keys and the names of diagnostics. The search finds only the start of these, so "ore" is not in "ignored".
fn terms(row: &Row) -> String {
    let mut terms = BTreeSet::from_iter(flags(row));
    terms.extend(row.uses().iter().map(|used| &*used.key));
    terms.extend(row.findings.iter().map(|found| found.kind.name));
    printable(Vec::from_iter(terms).join(" "))
}

fn flags<'a>(row: &Row) -> Vec<&'a str> {
    row.sound().map(|sound| sound.control.iter_names().map(|(name, _)| name).collect()).unwrap_or_default()
}

fn summary(row: &Row, position: usize, status: Status) -> Markup {
    let (name, sound, warnings) = (printable(row.subject.name()), row.sound(), count_warnings(&row.findings));
    let volume = words::percent(row.subject.volume());
    let length = |seconds: f64| if seconds.is_finite() { duration(seconds) } else { "∞ loop".into() };
    let plain = |value: Option<u32>| value.map(|value| (value.into(), value));
    html! {
        tr role="row" {
            td.play role="cell" {
                button aria-label={ "Play " (name) } aria-pressed="false" aria-disabled=[(status != Status::Plays).then_some("true")] {}
            }
            (number("id", Some((position as f64, row.id))))
            th.name role="rowheader" {
                button aria-expanded="false" data-list=[sound.is_none().then(|| row.subject.list())] { (name) }
            }
            td.wave role="cell" {
                @match status {
                    Status::Plays => (waveforms(&row.entry.takes)),
                    Status::PerhapsStock => i { "no file here; perhaps stock" },
                    Status::Silent(reason) => i { (reason) },
                }
            }
            (number("length", row.entry.seconds.map(|seconds| (seconds, length(seconds)))))
            (number("level", row.entry.loudness.map(|level| (level.lufs, format!("{:.1} LUFS", level.lufs)))))
            (number("priority", plain(sound.map(|sound| sound.priority.into()))))
            (number("volume", Some((volume, format!("{} %", (volume * 10.0).round() / 10.0)))))
            (number("limit", plain(sound.map(|sound| sound.limit))))
            (number("range", plain(sound.map(|sound| sound.range))))
            td.control role="cell" { (flags(row).join(" ")) }
            td.users role="cell" data-value=(row.uses().len()) { (users(row.users)) }
            td.warnings.number role="cell" data-value=(warnings) {
                @if warnings > 0 { b.warning { (warnings) } } @else if !row.findings.is_empty() { b.note { "note" } }
            }
        }
    }
}

/// A cell with the value that it is sorted by, and its text. An empty cell is sorted last.
fn number(class: &str, cell: Option<(f64, impl Display)>) -> Markup {
    let (value, text) = cell.unzip();
    // JavaScript reads `Infinity`, and not Rust's `inf`.
    let value = value.map(|value| if value.is_finite() { format!("{}", value as f32) } else { "Infinity".into() });
    html! { td class={ (class) " number" } role="cell" data-value=[value] { @if let Some(text) = text { (text) } } }
}

fn users(users: Users) -> Markup {
    html! {
        @match users {
            Users::Lines(uses) => {
                @if uses.len() > 1 { b { (uses.len()) } " " }
                @let sections = uses.chunk_by(|a, b| a.section == b.section).map(|same| printable(&same[0].section));
                (sections.take(USERS_IN_ROW).collect::<Vec<_>>().join(", "))
            }
            Users::Indirect => i title="The game plays it by name, or a key that is not known mentions it." { "indirectly" },
            Users::Nobody => i { "nobody" },
            Users::Unknown => i { "unknown" },
            Users::NotTracked => {},
        }
    }
}

/// One waveform for each take. The style shows the current one.
fn waveforms(takes: &[Take]) -> Markup {
    // The square root keeps a quiet sound's shape visible.
    let bar = |(x, peak): (usize, &f32)| {
        let radius = (peak.sqrt() * WAVE_RADIUS).round();
        format!("M{} -{radius}V{radius}", 3 * x + 1)
    };
    html! {
        svg viewBox={ "0 -16 " (3 * BARS) " 32" } preserveAspectRatio="none" aria-hidden="true" {
            @for (number, take) in takes.iter().enumerate() {
                path.current[number == 0] data-address=(take.address)
                    d=(take.peaks.iter().enumerate().map(bar).collect::<String>()) {}
            }
        }
        @if takes.len() > 1 { small { (takes.len()) " takes" } }
    }
}
