//! Draws a timeline. Each shape explains itself under the pointer, and each cause of a loss or a wait has a note.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;

use ts_sound::{Event, EventKind};

use super::notes::{self, dated};
use super::timeline::{Band, Bar, Lane, Loss, Picture};
use crate::terminal::printable;

const LEFT: f64 = 130.0;
const RIGHT: f64 = 20.0;
const TOP: f64 = 76.0;
const ROW: f64 = 24.0;
const NOTE_ROW: f64 = 18.0;
/// The width of a capital, at the size of the text.
const LETTER: f64 = 8.0;
const PIXELS_PER_MS: f64 = 0.08;
const WIDTHS: Range<f64> = 900.0..16_000.0;
/// The mean width of a letter in a sentence, at most.
const NOTE_LETTER: f64 = 6.6;
const BADGE: f64 = 20.0;

const COLOURS: [&str; 12] = [
    "#9ecae9", "#ffbf79", "#a8dba0", "#d6b4e8", "#f2dc7a", "#8fd6cd", "#f5b5cf", "#d8b5a0", "#c2c8f0", "#cfd88a",
    "#f4a9a0", "#cccccc",
];

const STYLE: &str = "text{font:12px sans-serif;fill:#222}.title{font-size:15px;font-weight:bold}\
    .faint{fill:#666}.number{font-size:10px;font-weight:bold;fill:#fff;text-anchor:middle}.badge{fill:#333}.leader{stroke:#333}\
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
    /// The centres of the badges on the rows.
    badges: Vec<(f64, f64)>,
}

pub fn draw(title: &str, picture: &Picture, span_ms: Range<u32>) -> String {
    let mut rows: Vec<_> = (0..picture.voices).map(|voice| Row::Lane((Band::Voice, voice))).collect();
    rows.extend(picture.bars.iter().map(|bar| Row::Lane(bar.lane)).chain(picture.losses.iter().map(row_of)));
    rows.sort();
    rows.dedup();
    let width = (f64::from(span_ms.end - span_ms.start) * PIXELS_PER_MS).clamp(WIDTHS.start, WIDTHS.end).round();
    let mut canvas = Canvas { svg: String::new(), span_ms, width, rows, colours: HashMap::new(), badges: Vec::new() };

    canvas.text(10.0, 22.0, "title", title);
    canvas.key();
    canvas.grid();
    picture.bars.iter().for_each(|bar| canvas.bar(bar));
    picture.losses.iter().for_each(|loss| canvas.loss(loss));
    let (right, height) = canvas.notes(picture);
    let width = right.max(LEFT + width).ceil() + RIGHT;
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

    /// Explains a loss or a wait of each cause. Gives the right end of the longest note, and the picture's height.
    fn notes(&mut self, Picture { bars, losses, .. }: &Picture) -> (f64, f64) {
        let waits = bars.iter().filter(|bar| bar.began.kind == EventKind::Queued);
        let waits = waits.map(|bar| (&bar.began, Row::Lane(bar.lane)));
        let marks = waits.chain(losses.iter().map(|loss| (&loss.event, row_of(loss))));
        let notes = notes::gather(marks.map(|(event, row)| (event, self.centre(event, &row))).collect());
        let (mut right, mut y) = (0.0_f64, self.bottom() + 6.0);
        for (number, note) in (1..).zip(notes) {
            let with_room = note.marks.iter().find(|&&(_, mark)| self.has_room(beside(mark)));
            let &(example, mark) = with_room.unwrap_or(&note.marks[0]);
            self.point_out(mark, number);
            y += NOTE_ROW;
            let text = note.text(example);
            right = right.max(30.0 + text.chars().count() as f64 * NOTE_LETTER);
            self.badge((17.0, y - 4.0), number);
            self.text(30.0, y, "", text);
        }
        (right, y + 12.0)
    }

    /// Puts a badge as near to a mark as the other badges of its row allow.
    fn point_out(&mut self, mark @ (mark_x, _): (f64, f64), number: u32) {
        let (x, y) = beside(mark);
        let shifts = (0..=(self.width / BADGE) as i32).flat_map(|step| [step, -step]);
        let mut places = shifts.map(|step| (x + f64::from(step) * BADGE, y));
        let Some(place @ (badge_x, _)) = places.find(|&place| self.has_room(place)) else { return };
        if badge_x != x {
            self.add(format_args!(r#"<path class="leader" d="M{badge_x:.1} {}H{mark_x:.1}"/>"#, y + 7.0));
        }
        self.badges.push(place);
        self.badge(place, number);
    }

    fn has_room(&self, (x, y): (f64, f64)) -> bool {
        let is_clear = |&(other_x, other_y): &(f64, f64)| other_y != y || (other_x - x).abs() >= BADGE;
        (LEFT - BADGE..LEFT + self.width).contains(&x) && self.badges.iter().all(is_clear)
    }

    fn badge(&mut self, (x, y): (f64, f64), number: u32) {
        let width = if number < 100 { 16.0 } else { BADGE };
        let (left, top) = (x - width / 2.0, y - 8.0);
        self.add(format_args!(r#"<rect class="badge" x="{left:.1}" y="{top}" width="{width}" height="16" rx="8"/>"#));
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

/// Where a mark's badge goes if there is room.
fn beside((x, y): (f64, f64)) -> (f64, f64) {
    (x - 12.0, y - 7.0)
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
