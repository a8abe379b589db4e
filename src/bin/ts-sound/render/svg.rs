//! Draws a timeline. Each shape explains itself under the pointer, and each cause of a loss or a wait has a note.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;

use ts_sound::{Event, EventKind};

use super::timeline::{Band, Bar, Lane, Loss, Picture};
use crate::terminal::{counted, printable, seconds};

const LEFT: f64 = 130.0;
const RIGHT: f64 = 20.0;
const TOP: f64 = 76.0;
const ROW: f64 = 24.0;
const NOTE_ROW: f64 = 18.0;
/// The width of a capital, at the size of the text.
const LETTER: f64 = 8.0;
const PIXELS_PER_MS: f64 = 0.08;
const WIDTHS: Range<f64> = 900.0..16_000.0;
const MAX_NOTES: usize = 40;

const COLOURS: [&str; 12] = [
    "#9ecae9", "#ffbf79", "#a8dba0", "#d6b4e8", "#f2dc7a", "#8fd6cd", "#f5b5cf", "#d8b5a0", "#c2c8f0", "#cfd88a",
    "#f4a9a0", "#cccccc",
];

const STYLE: &str = "text{font:12px sans-serif;fill:#222}.title{font-size:15px;font-weight:bold}\
    .faint{fill:#666}.number{font-size:10px;font-weight:bold;fill:#fff;text-anchor:middle}\
    .row{fill:#f4f4f4}.grid{stroke:#ddd}.voice{stroke:#555;stroke-width:.6}.loss{fill:#c81e1e}\
    .queued,.resting{fill-opacity:.35;stroke:#555}.queued{stroke-dasharray:4 2}.resting{stroke-dasharray:1 2}";

/// What a row holds.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Row<'a> {
    Lane(Lane),
    Refusals(&'a str),
}

struct Canvas<'a> {
    svg: String,
    span_ms: Range<u32>,
    /// Of the part that shows time.
    width: f64,
    /// From the top.
    rows: Vec<Row<'a>>,
    colours: HashMap<&'a str, &'static str>,
}

pub fn draw(title: &str, picture: &Picture, span_ms: Range<u32>) -> String {
    let mut rows: Vec<_> = (0..picture.voices).map(|voice| Row::Lane((Band::Voice, voice))).collect();
    rows.extend(picture.bars.iter().map(|bar| Row::Lane(bar.lane)).chain(picture.losses.iter().map(row_of)));
    rows.sort();
    rows.dedup();
    let width = (f64::from(span_ms.end - span_ms.start) * PIXELS_PER_MS).clamp(WIDTHS.start, WIDTHS.end).round();
    let mut canvas = Canvas { svg: String::new(), span_ms, width, rows, colours: HashMap::new() };

    canvas.text(10.0, 22.0, "title", title);
    canvas.key();
    canvas.grid();
    picture.bars.iter().for_each(|bar| canvas.bar(bar));
    picture.losses.iter().for_each(|loss| canvas.loss(loss));
    let (width, height) = (LEFT + width + RIGHT, canvas.notes(picture));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
        <style>{STYLE}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
        canvas.svg
    )
}

impl<'a> Canvas<'a> {
    fn key(&mut self) {
        for (x, class, meaning) in
            [(10.0, "voice", "has a voice"), (130.0, "queued", "queued"), (225.0, "resting", "resting")]
        {
            self.add(format_args!(
                r#"<rect class="{class}" x="{x}" y="33" width="24" height="13" fill="{}"/>"#,
                COLOURS[0]
            ));
            self.text(x + 30.0, 44.0, "faint", meaning);
        }
        let losses =
            [(EventKind::Displaced, "displaced"), (EventKind::Refused, "refused"), (EventKind::Dropped, "dropped")];
        for ((kind, meaning), x) in losses.into_iter().zip([335.0, 425.0, 505.0]) {
            self.add(format_args!(r#"<path class="loss" d="M{x} 40{}"/>"#, mark(kind)));
            self.text(x + 10.0, 44.0, "faint", meaning);
        }
    }

    fn grid(&mut self) {
        for (row, number) in self.rows.clone().iter().zip(0..) {
            let (y, width) = (TOP + f64::from(number) * ROW, self.width);
            self.add(format_args!(r#"<rect class="row" x="{LEFT}" y="{y}" width="{width}" height="{}"/>"#, ROW - 2.0));
            let name = match *row {
                Row::Lane((Band::Voice, number)) => format!("voice {}", number + 1),
                Row::Lane((Band::Extra, _)) => "music, speech".into(),
                Row::Lane((Band::Waiting, _)) => "waiting".into(),
                Row::Refusals(sound) => shortened(sound, LEFT - 15.0),
            };
            self.text(10.0, y + 15.0, "", name);
        }
        let Range { start, end } = self.span_ms;
        let steps = (1..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u32.pow(power)));
        let step = steps.into_iter().find(|&ms| f64::from(ms) * self.scale() >= 70.0).unwrap_or(u32::MAX);
        for ms in (start.next_multiple_of(step)..=end).step_by(step as usize) {
            let (x, bottom) = (self.x(ms), self.bottom());
            self.add(format_args!(r#"<path class="grid" d="M{x:.1} {}V{bottom}"/>"#, TOP - 4.0));
            self.text(x - 8.0, TOP - 8.0, "faint", format_args!("{} s", f64::from(ms) / 1000.0));
        }
    }

    fn bar(&mut self, Bar { lane, began, end_ms }: &'a Bar) {
        let name = began.subject.definition.name.as_str();
        let next = COLOURS[self.colours.len() % COLOURS.len()];
        let colour = *self.colours.entry(name).or_insert(next);
        let class = match began.kind {
            EventKind::Queued => "queued",
            EventKind::Resting => "resting",
            _ => "voice",
        };
        let (x, y) = (self.x(began.time_ms), self.y(&Row::Lane(*lane)) + 1.0);
        let (width, height) = ((self.x(*end_ms) - x).max(1.0), ROW - 4.0);
        self.add(format_args!(
            r#"<g><title>{}</title><rect class="{class}" x="{x:.1}" y="{y}" width="{width:.1}" height="{height}" fill="{colour}"/>"#,
            escaped(dated(began))
        ));
        // Clear of the mark of a steal at its start.
        self.text(x + 8.0, y + 14.0, "", shortened(name, width - 10.0));
        self.add("</g>");
    }

    fn loss(&mut self, loss: &Loss) {
        let (x, y) = self.centre(&loss.event, &row_of(loss));
        let (shape, why) = (mark(loss.event.kind), escaped(dated(&loss.event)));
        self.add(format_args!(r#"<path class="loss" d="M{x:.1} {y}{shape}"><title>{why}</title></path>"#));
    }

    /// Explains the first loss or wait of each cause. Gives the picture's height.
    fn notes(&mut self, Picture { bars, losses, .. }: &Picture) -> f64 {
        let waits = bars.iter().filter(|bar| bar.began.kind == EventKind::Queued);
        let mut marks: Vec<_> = waits.map(|bar| (&bar.began, Row::Lane(bar.lane))).collect();
        marks.extend(losses.iter().map(|loss| (&loss.event, row_of(loss))));
        marks.sort_by_key(|(event, _)| event.time_ms);
        let (mut causes, mut numbers) = (Vec::new(), HashMap::new());
        for first @ (event, _) in &marks {
            let rival = event.other.as_ref().map(|other| &other.definition.name);
            let cause = (&event.subject.definition.name, event.kind, event.reason, rival);
            let number = *numbers.entry(cause).or_insert(causes.len());
            causes.resize(causes.len().max(number + 1), (first, 0));
            causes[number].1 += 1;
        }
        let mut y = self.bottom() + 6.0;
        for (number, &((event, row), count)) in (1..).zip(causes.iter().take(MAX_NOTES)) {
            y += NOTE_ROW;
            let (x, mark_y) = self.centre(event, row);
            self.badge(x - 10.0, mark_y - 7.0, number);
            self.badge(17.0, y - 4.0, number);
            let repeats = if count > 1 { format!(" ({count} times)") } else { String::new() };
            self.text(30.0, y, "", format_args!("{}{repeats}", dated(event)));
        }
        if causes.len() > MAX_NOTES {
            y += NOTE_ROW;
            let more = counted(causes.len() - MAX_NOTES, "more cause");
            self.text(30.0, y, "faint", format_args!("And {more}: point at a mark, or run `ts-sound why`."));
        }
        y + 12.0
    }

    fn badge(&mut self, x: f64, y: f64, number: u32) {
        self.add(format_args!(r##"<circle cx="{x:.1}" cy="{y}" r="8" fill="#333"/>"##));
        self.text(x, y + 3.5, "number", number);
    }

    fn text(&mut self, x: f64, y: f64, class: &str, text: impl Display) {
        self.add(format_args!(r#"<text class="{class}" x="{x:.1}" y="{y}">{}</text>"#, escaped(text)));
    }

    fn add(&mut self, element: impl Display) {
        self.svg += &format!("{element}\n");
    }

    fn scale(&self) -> f64 {
        self.width / f64::from((self.span_ms.end - self.span_ms.start).max(1))
    }

    fn x(&self, ms: u32) -> f64 {
        LEFT + f64::from(ms.saturating_sub(self.span_ms.start)) * self.scale()
    }

    fn y(&self, row: &Row) -> f64 {
        TOP + self.rows.partition_point(|above| above < row) as f64 * ROW
    }

    fn centre(&self, event: &Event, row: &Row) -> (f64, f64) {
        (self.x(event.time_ms), self.y(row) + ROW / 2.0 - 1.0)
    }

    fn bottom(&self) -> f64 {
        TOP + self.rows.len() as f64 * ROW
    }
}

fn row_of(loss: &Loss) -> Row<'_> {
    loss.lane.map_or(Row::Refusals(&loss.event.subject.definition.name), Row::Lane)
}

/// A path from the centre of the mark: a bar, a cross or a triangle.
fn mark(kind: EventKind) -> &'static str {
    match kind {
        EventKind::Displaced => "m-2-10h4v20h-4z",
        EventKind::Refused => "m0-2l3-3 2 2-3 3 3 3-2 2-3-3-3 3-2-2 3-3-3-3 2-2z",
        _ => "m-6-5h12l-6 11z",
    }
}

fn dated(event: &Event) -> String {
    format!("{}: {event}", seconds(event.time_ms))
}

/// As much of `name` as fits.
fn shortened(name: &str, pixels: f64) -> String {
    match (pixels / LETTER) as usize {
        room if name.chars().count() <= room => name.into(),
        0..3 => String::new(),
        room => name.chars().take(room - 1).chain(['…']).collect(),
    }
}

/// Whatever a name holds stays text. XML has no way to write a control character, U+FFFE or U+FFFF.
fn escaped(text: impl Display) -> String {
    let text = printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
