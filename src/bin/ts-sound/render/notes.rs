//! The notes under a timeline: one for each way in which a sound lost a play or had to wait.

use std::collections::HashMap;

use ts_sound::Event;

use crate::terminal::{counted, seconds};

/// How many further rivals a note names.
const MAX_RIVALS: usize = 3;

/// The marks that share a sound, kind and reason, in time order. `P` is the position where each mark is drawn.
pub struct Note<'a, P> {
    pub marks: Vec<(&'a Event, P)>,
}

/// Groups marks into notes, ordered by each note's first mark.
pub fn gather<P>(mut marks: Vec<(&Event, P)>) -> Vec<Note<'_, P>> {
    marks.sort_by_key(|(event, _)| event.time_ms);
    let (mut notes, mut positions) = (Vec::new(), HashMap::new());
    for (event, place) in marks {
        let position =
            *positions.entry((&event.subject.definition.name, event.kind, event.reason)).or_insert_with(|| {
                notes.push(Note { marks: Vec::new() });
                notes.len() - 1
            });
        notes[position].marks.push((event, place));
    }
    notes
}

impl<P> Note<'_, P> {
    /// Explains `example`, which is one of the marks, and sums up the others.
    pub fn text(&self, example: &Event) -> String {
        let mut rivals: Vec<_> = self.marks.iter().filter_map(|(event, _)| rival(event)).collect();
        rivals.retain(|&name| Some(name) != rival(example));
        rivals.sort_unstable();
        rivals.dedup();
        let others = match rivals.len() {
            0 => String::new(),
            1..=MAX_RIVALS => format!(", also against {}", rivals.join(", ")),
            count => format!(", also against {}", counted(count, "other sound")),
        };
        match self.marks.len() {
            1 => dated(example),
            count => format!("{} ({count} times{others})", dated(example)),
        }
    }
}

pub fn dated(event: &Event) -> String {
    format!("{}: {event}", seconds(event.time_ms))
}

fn rival(event: &Event) -> Option<&str> {
    event.other.as_ref().map(|other| &*other.definition.name)
}
