//! What a row shows when it is opened.

use maud::{Markup, html};
use ts_sound::Control;
use ts_sound_lint::{Probe, Use};

use super::{duration, findings, place, with_code};
use crate::report::entry::File;
use crate::report::row::{Row, Subject};
use crate::report::takes::MAX_SECONDS;
use crate::show::{values, words};
use crate::terminal::printable;

pub fn write(row: &Row, engine: words::Engine) -> Markup {
    html! {
        @if !row.findings.is_empty() { section.wide { h2 { "Warnings and notes" } (findings::list(&row.findings)) } }
        section { h2 { "What a play does" } @for sentence in sentences(row, engine) { p { (with_code(&sentence)) } } }
        section { h2 { "Values" } pre { @for (key, value) in settings(row.subject) { (key) "=" (printable(value)) "\n" } } }
        @if !row.entry.files.is_empty() {
            section { h2 { "Files" } ul { @for each in &row.entry.files { li { (file(each)) } } } }
        }
        @if !row.uses().is_empty() {
            section {
                h2 { "Used by" }
                ul {
                    @for Use { file, line, section, key, .. } in row.uses() {
                        li { b { "[" (printable(section)) "]" } " " (printable(key)) " " (place(file, *line)) }
                    }
                }
            }
        }
    }
}

fn sentences(row: &Row, engine: words::Engine) -> Vec<String> {
    let mut sentences = match row.subject {
        Subject::Sound(sound) => {
            let loads = |file: &File| matches!(file.probe, Probe::Found { .. });
            words::describe(sound, &row.entry.files.iter().map(loads).collect::<Vec<_>>(), engine)
        }
        Subject::Theme(theme) => {
            let chosen = if theme.is_normal { "is in the playlist" } else { "plays only when it is asked for" };
            vec![format!("This theme {chosen}{}.", if theme.repeats { ", and repeats" } else { "" })]
        }
        Subject::Line(line) => vec![format!("This line is spoken after a pause of {} ms.", line.delay_ms)],
    };
    sentences.extend(row.entry.loudness.map(words::as_played));
    if !row.entry.takes.is_empty() {
        if row.sound().is_some_and(|sound| sound.control.contains(Control::PREDELAY) && *sound.delay_ms.end() > 0) {
            sentences.push("The button plays it without the first wait.".into());
        }
        if row.entry.seconds.is_some_and(|seconds| seconds > MAX_SECONDS) {
            sentences.push("The button plays only the start.".into());
        }
    }
    sentences
}

/// The effective keys and values.
fn settings(subject: Subject<'_>) -> Vec<(&str, String)> {
    let yes_or_no = |value| if value { "yes" } else { "no" }.to_owned();
    let mut settings = match subject {
        Subject::Sound(sound) => return values(sound).into_iter().map(|(key, value)| (key.name(), value)).collect(),
        Subject::Theme(theme) => vec![
            ("Name", theme.title.clone()),
            ("Artist", theme.artist.clone()),
            ("Sound", theme.file.clone()),
            ("Normal", yes_or_no(theme.is_normal)),
            ("Repeat", yes_or_no(theme.repeats)),
            ("Scenario", theme.scenario.to_string()),
            ("Side", theme.sides.join(",")),
            ("Volume", theme.volume.to_string()),
        ],
        Subject::Line(line) => {
            let sides = line.side_files.iter().map(|(side, file)| (&**side, file.clone()));
            let own = [
                ("Text", line.text.clone()),
                ("Priority", format!("{:?}", line.priority).to_uppercase()),
                ("Volume", line.volume.to_string()),
                ("FShift", line.pitch.to_string()),
            ];
            own.into_iter().chain(sides).collect()
        }
    };
    settings.retain(|(_, value)| !value.is_empty());
    settings
}

fn file(File { name, role, probe }: &File) -> Markup {
    html! {
        b { (printable(name)) } " " @if !role.is_empty() { (printable(role)) ", " }
        @match probe {
            Probe::Found { file, seconds, loudness, .. } => {
                (duration(*seconds)) ", " @if let Some(loudness) = loudness { (loudness) } @else { "silent" }
                br; small { (printable(file)) }
            }
            Probe::Missing => span.warning { "not found" },
            Probe::Unusable(error) => { span.warning { "does not decode" } br; small { (with_code(&error.to_string())) } }
        }
    }
}
