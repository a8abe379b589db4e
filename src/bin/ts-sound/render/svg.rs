//! Draws a timeline as SVG. Each shape has a tooltip, and each cause of a loss or a wait has a numbered note.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;

use maud::{Markup, html};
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

/// A point in the picture.
type Point = (f64, f64);

/// Where times and rows are drawn.
struct Layout<'a> {
    span_ms: Range<u32>,
    /// The width of the time axis.
    width: f64,
    /// The rows, from top to bottom.
    rows: Vec<Row<'a>>,
}

/// A note, and the mark that it explains.
struct Callout {
    text: String,
    mark: Point,
    /// The centre of its number beside the mark, if that row has room.
    badge: Option<Point>,
}

pub fn draw(title: &str, picture: &Picture, span_ms: Range<u32>) -> String {
    let layout = Layout::new(picture, span_ms);
    let (colours, callouts) = (colours(&picture.bars), layout.callouts(picture));
    let note_y = |number: usize| layout.bottom() + 6.0 + number as f64 * NOTE_ROW;
    let note_ends = callouts.iter().map(|callout| 30.0 + callout.text.chars().count() as f64 * NOTE_LETTER);
    let width = note_ends.fold(LEFT + layout.width, f64::max).ceil() + RIGHT;
    let height = note_y(callouts.len()) + 12.0;
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } {
            style { (STYLE) }
            rect width="100%" height="100%" fill="#fff" {}
            (text((10.0, 22.0), "title", title))
            (key())
            (layout.grid())
            @for bar in &picture.bars { (layout.bar(bar, colours[name_of(&bar.began)])) }
            @for loss in &picture.losses { (layout.loss(loss)) }
            @for (number, callout) in (1..).zip(&callouts) {
                (callout.pointer(number))
                (badge((17.0, note_y(number) - 4.0), number))
                (text((30.0, note_y(number)), "", &callout.text))
            }
        }
    };
    svg.into_string() + "\n"
}

/// Each sound gets the next colour when it first plays.
fn colours(bars: &[Bar]) -> HashMap<&str, &'static str> {
    let mut colours = HashMap::new();
    for bar in bars {
        let next = COLOURS[colours.len() % COLOURS.len()];
        colours.entry(name_of(&bar.began)).or_insert(next);
    }
    colours
}

fn key() -> Markup {
    let bars = [(10.0, "voice", "has a voice"), (130.0, "queued", "queued"), (225.0, "resting", "resting")];
    let losses = [
        (335.0, EventKind::Displaced, "displaced"),
        (425.0, EventKind::Refused, "refused"),
        (505.0, EventKind::Dropped, "dropped"),
    ];
    html! {
        @for (x, class, meaning) in bars {
            rect class=(class) x=(x) y="33" width="24" height="13" fill=(COLOURS[0]) {}
            (text((x + 30.0, 44.0), "faint", meaning))
        }
        @for (x, kind, meaning) in losses {
            path.loss d={ "M" (x) " 40" (mark(kind)) } {}
            (text((x + 10.0, 44.0), "faint", meaning))
        }
    }
}

impl<'a> Layout<'a> {
    fn new(picture: &'a Picture, span_ms: Range<u32>) -> Self {
        let mut rows: Vec<_> = (0..picture.voices).map(|voice| Row::Lane((Band::Voice, voice))).collect();
        rows.extend(picture.bars.iter().map(|bar| Row::Lane(bar.lane)).chain(picture.losses.iter().map(row_of)));
        rows.sort();
        rows.dedup();
        let width = (f64::from(span_ms.end - span_ms.start) * PIXELS_PER_MS).clamp(WIDTHS.start, WIDTHS.end).round();
        Self { span_ms, width, rows }
    }

    fn grid(&self) -> Markup {
        let name = |row: &Row| match *row {
            Row::Lane((Band::Voice, number)) => format!("voice {}", number + 1),
            Row::Lane((Band::Extra, _)) => "music, speech".into(),
            Row::Lane((Band::Waiting, _)) => "waiting".into(),
            Row::Refusals(sound) => shortened(sound, LEFT - 15.0),
        };
        let Range { start, end } = self.span_ms;
        let mut steps = (1..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u32.pow(power)));
        let step = steps.find(|&ms| f64::from(ms) * self.scale() >= 70.0).unwrap_or(u32::MAX);
        html! {
            @for row in &self.rows {
                rect.row x=(LEFT) y=(self.y(row)) width=(self.width) height=(ROW - 2.0) {}
                (text((10.0, self.y(row) + 15.0), "", name(row)))
            }
            @for ms in (start.next_multiple_of(step)..=end).step_by(step as usize) {
                path.grid d={ "M" (tenths(self.x(ms))) " " (TOP - 4.0) "V" (self.bottom()) } {}
                (text((self.x(ms) - 8.0, TOP - 8.0), "faint", format_args!("{} s", f64::from(ms) / 1000.0)))
            }
        }
    }

    fn bar(&self, Bar { lane, began, end_ms }: &Bar, colour: &str) -> Markup {
        let class = match began.kind {
            EventKind::Queued => "queued",
            EventKind::Resting => "resting",
            _ => "voice",
        };
        let (x, y) = (self.x(began.time_ms), self.y(&Row::Lane(*lane)) + 1.0);
        let width = (self.x(*end_ms) - x).max(1.0);
        html! {
            g {
                title { (xml_text(dated(began))) }
                rect class=(class) x=(tenths(x)) y=(y) width=(tenths(width)) height=(ROW - 4.0) fill=(colour) {}
                // The name is indented, to clear the mark of a steal at the bar's start.
                (text((x + 8.0, y + 14.0), "", shortened(name_of(began), width - 10.0)))
            }
        }
    }

    fn loss(&self, loss: &Loss) -> Markup {
        let (x, y) = self.centre(&loss.event, &row_of(loss));
        html! {
            path.loss d={ "M" (tenths(x)) " " (y) (mark(loss.event.kind)) } { title { (xml_text(dated(&loss.event))) } }
        }
    }

    /// One for each cause of a loss or a wait.
    fn callouts(&self, Picture { bars, losses, .. }: &Picture) -> Vec<Callout> {
        let waits = bars.iter().filter(|bar| bar.began.kind == EventKind::Queued);
        let waits = waits.map(|bar| (&bar.began, Row::Lane(bar.lane)));
        let marks = waits.chain(losses.iter().map(|loss| (&loss.event, row_of(loss))));
        let mut callouts = Vec::new();
        for note in notes::gather(marks.map(|(event, row)| (event, self.centre(event, &row))).collect()) {
            let with_room = note.marks.iter().find(|&&(_, mark)| self.has_room(beside(mark), &callouts));
            let &(example, mark) = with_room.unwrap_or(&note.marks[0]);
            callouts.push(Callout { text: note.text(example), mark, badge: self.place_badge(mark, &callouts) });
        }
        callouts
    }

    /// The place nearest to `mark` that the other badges of its row leave free.
    fn place_badge(&self, mark: Point, others: &[Callout]) -> Option<Point> {
        let (x, y) = beside(mark);
        let shifts = (0..=(self.width / BADGE) as i32).flat_map(|step| [step, -step]);
        shifts.map(|step| (x + f64::from(step) * BADGE, y)).find(|&place| self.has_room(place, others))
    }

    fn has_room(&self, (x, y): Point, others: &[Callout]) -> bool {
        let is_clear = |(other_x, other_y): Point| other_y != y || (other_x - x).abs() >= BADGE;
        (LEFT - BADGE..LEFT + self.width).contains(&x) && others.iter().filter_map(|other| other.badge).all(is_clear)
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

    fn centre(&self, event: &Event, row: &Row) -> Point {
        (self.x(event.time_ms), self.y(row) + ROW / 2.0 - 1.0)
    }

    fn bottom(&self) -> f64 {
        TOP + self.rows.len() as f64 * ROW
    }
}

impl Callout {
    /// The badge on the timeline, with a line to the mark if it is not right beside it.
    fn pointer(&self, number: usize) -> Markup {
        html! {
            @if let Some(place) = self.badge {
                @if place != beside(self.mark) {
                    path.leader d={ "M" (tenths(place.0)) " " (self.mark.1) "H" (tenths(self.mark.0)) } {}
                }
                (badge(place, number))
            }
        }
    }
}

fn badge((x, y): Point, number: usize) -> Markup {
    let width = if number < 100 { 16.0 } else { BADGE };
    html! {
        rect.badge x=(tenths(x - width / 2.0)) y=(y - 8.0) width=(width) height="16" rx="8" {}
        (text((x, y + 3.5), "number", number))
    }
}

/// Each text ends a line of the file, which keeps the lines short enough for an editor.
fn text((x, y): Point, class: &str, words: impl Display) -> Markup {
    html! { text class=(class) x=(tenths(x)) y=(y) { (xml_text(words)) } "\n" }
}

fn tenths(value: f64) -> String {
    format!("{value:.1}")
}

fn name_of(event: &Event) -> &str {
    &event.subject.definition.name
}

/// Where a mark's badge goes if there is room.
fn beside((x, y): Point) -> Point {
    (x - 12.0, y - 7.0)
}

fn row_of(loss: &Loss) -> Row<'_> {
    loss.lane.map_or(Row::Refusals(name_of(&loss.event)), Row::Lane)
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

/// Replaces the characters that XML cannot hold even when escaped: control characters, U+FFFE and U+FFFF.
fn xml_text(text: impl Display) -> String {
    printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
