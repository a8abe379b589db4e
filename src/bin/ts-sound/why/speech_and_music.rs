//! What became of a scene's lines and themes.

use std::collections::BTreeMap;
use std::io::{self, Write};

use ts_sound::{Event, EventKind, Group};

use crate::terminal::{BOLD, printable, seconds, table};

/// By group, and then by name in upper case.
#[derive(Default)]
pub struct SpeechAndMusic(BTreeMap<(&'static str, String), Fate>);

struct Fate {
    name: String,
    heard: usize,
    /// The first of each kind and reason, and how many there were.
    losses: Vec<(Event, usize)>,
}

impl SpeechAndMusic {
    /// Passes over an event about anything else.
    pub fn note(&mut self, event: &Event) {
        let noun = match (event.subject.sound, event.subject.group) {
            (None, Group::Speech) => "Line",
            (None, Group::Music) => "Theme",
            _ => return,
        };
        let name = &event.subject.definition.name;
        let fate = self.0.entry((noun, name.to_ascii_uppercase()));
        let fate = fate.or_insert_with(|| Fate { name: name.clone(), heard: 0, losses: Vec::new() });
        fate.heard += usize::from(event.kind == EventKind::Started);
        if event.kind.is_loss() {
            match fate.losses.iter_mut().find(|(first, _)| (first.kind, first.reason) == (event.kind, event.reason)) {
                Some((_, count)) => *count += 1,
                None => fate.losses.push((event.clone(), 1)),
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.keys().any(|(_, known)| known.eq_ignore_ascii_case(name))
    }

    /// Tells of those that are `chosen`, or of all if none is.
    pub fn write(&self, out: &mut dyn Write, chosen: &[String]) -> io::Result<()> {
        let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|chosen| chosen.eq_ignore_ascii_case(name));
        for noun in ["Line", "Theme"] {
            let fates =
                self.0.iter().filter(|((kind, name), _)| *kind == noun && is_chosen(name)).map(|(_, fate)| fate);
            let lost = |fate: &Fate| fate.losses.iter().map(|(_, count)| count).sum::<usize>();
            let row = |fate: &Fate| [fate.name.clone(), fate.heard.to_string(), lost(fate).to_string()];
            let rows: Vec<_> = fates.clone().map(row).collect();
            if rows.is_empty() {
                continue;
            }
            writeln!(out)?;
            table(out, [noun, "Heard", "Lost"], &rows)?;
            for Fate { name, losses, .. } in fates.filter(|fate| !fate.losses.is_empty()) {
                writeln!(out, "\n{BOLD}{}{BOLD:#}", printable(name))?;
                for (first, count) in losses {
                    let (verb, at) = (first.kind.name(), seconds(first.time_ms));
                    writeln!(out, "  {count} {verb}, first at {at}: {}", printable(cause(first)))?;
                }
            }
        }
        Ok(())
    }
}

/// What follows "NAME #1 was refused: " in the event's sentence.
fn cause(event: &Event) -> String {
    let sentence = event.to_string();
    let after_name = sentence.strip_prefix(&event.subject.to_string()).unwrap_or(&sentence);
    after_name.split_once(": ").map_or(after_name, |(_, cause)| cause).into()
}
