//! The event log in a few words, for the tests of speech and music.

use super::{EventKind, PlayError, Reason, Rig, START_MS};

/// Sections written as `[GUN] Limit=2; Priority=50 [BOOM] Volume=80`, each of them listed in `[list]`.
pub fn ini_text(list: &str, ini: &str) -> String {
    let names = ini.split('[').filter_map(|section| Some(section.split_once(']')?.0));
    let listed = names.filter(|name| !["General", "Defaults"].contains(name));
    let entries: String = listed.map(|name| format!("{name}={name}\n")).collect();
    format!("[{list}]\n{entries}{}", ini.replace('[', "\n[").replace(']', "]\n").replace(';', "\n"))
}

#[track_caller]
pub fn refusal_of(answer: Result<(), PlayError>) -> Option<Reason> {
    match answer {
        Ok(()) => None,
        Err(PlayError::Refused(reason)) => Some(reason),
        Err(error) => panic!("{error}"),
    }
}

impl Rig {
    /// "A@1000 B@1600". The times are rounded down to 50 ms, since each start or end may wait for a tick.
    pub fn starts(&mut self) -> String {
        let started = self.events().into_iter().filter(|event| event.kind == EventKind::Started);
        let word = |name: &str, time_ms: u32| format!("{name}@{}", time_ms.wrapping_sub(START_MS) / 50 * 50);
        started.map(|event| word(&event.subject.definition.name, event.time_ms)).collect::<Vec<_>>().join(" ")
    }

    /// "A B".
    pub fn started_names(&mut self) -> String {
        self.starts().split(' ').filter_map(|word| Some(word.split_once('@')?.0)).collect::<Vec<_>>().join(" ")
    }

    /// "A dropped QueueFull by H".
    pub fn losses(&mut self) -> Vec<String> {
        let losses = self.events().into_iter().filter(|event| event.kind.is_loss());
        let words = losses.map(|event| {
            let winner = event.other.map(|other| format!(" by {}", other.definition.name)).unwrap_or_default();
            format!("{} {} {:?}{winner}", event.subject.definition.name, event.kind.name(), event.reason.unwrap())
        });
        words.collect()
    }
}
