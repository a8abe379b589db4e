//! The page's HTML. The template escapes everything that comes from a mod, and none of it goes into a script or a style.

mod details;
mod findings;
mod table;

use maud::{Markup, PreEscaped, html};
use ts_sound::Diagnostic;
use ts_sound_lint::Checked;

use super::row::{Row, Status, Users, count_warnings};
use crate::show::words::PERHAPS_STOCK;
use crate::terminal::printable;

/// A button that narrows the table to the rows with its class.
struct Filter {
    class: &'static str,
    label: &'static str,
    shows: fn(&Row, Status) -> bool,
}

const FILTERS: [Filter; 6] = [
    Filter { class: "row", label: "All", shows: |_, _| true },
    Filter { class: "plays", label: "Plays", shows: |_, status| status == Status::Plays },
    Filter { class: "warned", label: "With warnings", shows: |row, _| count_warnings(&row.findings) > 0 },
    Filter { class: "silent", label: "Silent", shows: |_, status| matches!(status, Status::Silent(_)) },
    Filter { class: "stock", label: "Perhaps stock", shows: |_, status| status == Status::PerhapsStock },
    Filter { class: "unused", label: "Unused", shows: |row, _| row.users == Users::Nobody },
];

/// The page from `<html>` on. `general` are the findings that belong to no row.
pub fn write(title: &str, checked: &Checked, rows: &[Row], general: &[&Diagnostic]) -> String {
    let lacks_stock = rows.iter().any(|row| row.status(checked.has_stock_samples) == Status::PerhapsStock);
    html! {
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "The sounds of " (printable(title)) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { "The sounds of " bdi { (printable(title)) } }
                    p { (with_code(&checked.summary())) }
                    @if lacks_stock { p { (with_code(PERHAPS_STOCK)) } }
                    @if let Some(reason) = why_unused_is_unknown(checked) { p #unused-reason { (reason) } }
                }
                main { (toolbar(rows, checked)) (findings::about_the_mod(general)) (table::write(rows, checked)) }
                script type="module" { (PreEscaped(include_str!("page.js"))) }
            }
        }
    }
    .into_string()
}

fn why_unused_is_unknown(checked: &Checked) -> Option<String> {
    let missing = match (checked.has_rules, checked.has_art) {
        _ if checked.knows_all_uses => return None,
        (false, false) => "the rules and the art file were",
        (false, true) => "the rules file was",
        (true, false) => "the art file was",
        (true, true) => "some of the rules or the art were",
    };
    Some(format!("Unused sounds cannot be told, because {missing} not found. Any sound may be used there."))
}

/// The script counts the rows of each filter.
fn toolbar(rows: &[Row], checked: &Checked) -> Markup {
    let mut lists: Vec<_> = rows.iter().map(|row| row.subject.list()).collect();
    lists.dedup();
    html! {
        form #toolbar role="search" autocomplete="off" {
            input #search name="search" type="search" aria-label="Search" spellcheck="false"
                placeholder="Search names, samples, users, warnings";
            select name="list" aria-label="List" hidden[lists.len() < 2] {
                option value="row" { "all lists" }
                @for list in lists { option { (list) } }
            }
            fieldset aria-label="Show" {
                @for Filter { class, label, .. } in FILTERS {
                    @let is_unknown = class == "unused" && !checked.knows_all_uses;
                    @if class != "stock" || !checked.has_stock_samples {
                        label title=[why_unused_is_unknown(checked).filter(|_| is_unknown)] {
                            input type="radio" name="show" value=(class) checked[class == "row"] disabled[is_unknown];
                            (label) " " b { @if is_unknown { "?" } }
                        }
                    }
                }
            }
            output #status {}
            p.keys { kbd { "/" } " search " kbd { "↑" } kbd { "↓" } " move " kbd { "Space" } " play " kbd { "→" } " details" }
        }
    }
}

/// Shows the parts of `message` that are between backticks as code.
fn with_code(message: &str) -> Markup {
    html! {
        @for (at, part) in printable(message).split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } }
    }
}

fn place(file: &str, line: u32) -> Markup {
    html! { small { (printable(file)) @if line > 0 { ":" (line) } } }
}

/// "0.25 s", or "12 min" from ten minutes up.
fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match whole {
        0..600 => format!("{seconds:.2} s"),
        _ => format!("{} min", (whole + 30) / 60),
    }
}
