//! Counts what became of the effects, for the log's last lines.

use std::fmt;

use ts_sound::{Event, EventKind, Reason};

#[derive(Default)]
pub struct Tally {
    /// By the game. The sounds of objects are not requests.
    pub requested: u64,
    pub most_emitters: usize,
    heard: u64,
    cut_off: u64,
    inaudible: u64,
}

impl Tally {
    pub fn count(&mut self, event: &Event) {
        match (event.subject.sound, event.kind, event.reason) {
            (None, ..) => {}
            (_, EventKind::Started, _) => self.heard += 1,
            (_, EventKind::Displaced, _) => self.cut_off += 1,
            (
                _,
                EventKind::Refused | EventKind::Dropped,
                Some(Reason::Inaudible | Reason::OutOfRange | Reason::Shrouded),
            ) => self.inaudible += 1,
            _ => {}
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { requested, most_emitters, heard, cut_off, inaudible } = self;
        write!(f, "{requested} requested, {inaudible} out of range, {heard} heard, {cut_off} cut off")?;
        if *most_emitters > 0 {
            write!(f, ", {most_emitters} emitters at most")?;
        }
        Ok(())
    }
}
