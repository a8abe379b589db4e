//! The outcomes of a scene's speech lines and themes.

use std::collections::BTreeMap;
use std::io::{self, Write};

use ts_sound::{Event, EventKind, Group};

use crate::terminal::{BOLD, printable, seconds, table};

/// By group, and then by name in upper case.
#[derive(Default)]
pub struct SpeechAndMusic(BTreeMap<(&'static str, String), Outcomes>);

struct Outcomes {
    name: String,
    heard: usize,
    /// The first of each kind and reason, and how many there were.
    losses: Vec<(Event, usize)>,
}

impl SpeechAndMusic {
    /// Counts an event about a line or a theme, and ignores any other.
    pub fn note(&mut self, event: &Event) {
        let noun = match (event.subject.sound, event.subject.group) {
            (None, Group::Speech) => "Line",
            (None, Group::Music) => "Theme",
            _ => return,
        };
        let name = &event.subject.definition.name;
        let outcomes = self.0.entry((noun, name.to_ascii_uppercase()));
        let outcomes = outcomes.or_insert_with(|| Outcomes { name: name.clone(), heard: 0, losses: Vec::new() });
        outcomes.heard += usize::from(event.kind == EventKind::Started);
        if event.kind.is_loss() {
            match outcomes.losses.iter_mut().find(|(first, _)| (first.kind, first.reason) == (event.kind, event.reason))
            {
                Some((_, count)) => *count += 1,
                None => outcomes.losses.push((event.clone(), 1)),
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.keys().any(|(_, known)| known.eq_ignore_ascii_case(name))
    }

    /// Reports on the `chosen` lines and themes, or on all of them if none is chosen.
    pub fn write(&self, out: &mut dyn Write, chosen: &[String]) -> io::Result<()> {
        let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|chosen| chosen.eq_ignore_ascii_case(name));
        for noun in ["Line", "Theme"] {
            let all = self
                .0
                .iter()
                .filter(|((kind, name), _)| *kind == noun && is_chosen(name))
                .map(|(_, outcomes)| outcomes);
            let lost = |outcomes: &Outcomes| outcomes.losses.iter().map(|(_, count)| count).sum::<usize>();
            let row =
                |outcomes: &Outcomes| [outcomes.name.clone(), outcomes.heard.to_string(), lost(outcomes).to_string()];
            let rows: Vec<_> = all.clone().map(row).collect();
            if rows.is_empty() {
                continue;
            }
            writeln!(out)?;
            table(out, [noun, "Heard", "Lost"], &rows)?;
            for Outcomes { name, losses, .. } in all.filter(|outcomes| !outcomes.losses.is_empty()) {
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
