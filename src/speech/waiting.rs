//! The queued lines, and the order in which they are spoken.

use std::cmp::Reverse;
use std::sync::Arc;

use ts_sound_bank::speech::{Control, Line, Priority};

/// How many lines wait in OpenTS.
const MAX_WAITING: usize = 8;
/// Mission accomplished, and mission failed.
const CRITICAL_FILES: [&str; 2] = ["00-I026", "00-I028"];

/// The classes of line, in the order in which they are spoken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Critical,
    /// A line requested "at once" under OpenTS's rules, or with `QUEUED_INTERRUPT` in EVA.INI.
    Urgent,
    /// Only one such line waits.
    Standard,
    Queued,
}

#[derive(Clone)]
pub(super) struct LineRequest {
    pub(super) name: Arc<str>,
    /// Its id in EVA.INI.
    pub(super) id: Option<usize>,
    pub(super) class: Class,
    priority: u8,
}

impl LineRequest {
    pub(super) fn of_file(name: Arc<str>, at_once: bool) -> Self {
        let is_critical = CRITICAL_FILES.iter().any(|file| name.eq_ignore_ascii_case(file));
        let (class, priority) = if is_critical { (Class::Critical, 255) } else { (Class::Queued, 50) };
        Self { name, id: None, class: if at_once { Class::Urgent } else { class }, priority }
    }

    pub(super) fn of_line(id: usize, line: &Line) -> Self {
        let class = match (line.control, line.priority) {
            (Control::Standard, Priority::Critical) => Class::Critical,
            (Control::Standard, _) => Class::Standard,
            (Control::Interrupt | Control::QueuedInterrupt, _) => Class::Urgent,
            (Control::Queue, _) => Class::Queued,
        };
        Self { name: line.name.as_str().into(), id: Some(id), class, priority: line.priority as u8 }
    }

    /// Lines with a lower rank are spoken sooner.
    fn rank(&self) -> (Class, Reverse<u8>) {
        (self.class, Reverse(self.priority))
    }
}

/// The queued lines, oldest first.
#[derive(Default)]
pub(super) struct Waiting(pub(super) Vec<LineRequest>);

impl Waiting {
    pub(super) fn take_next(&mut self) -> Option<LineRequest> {
        let (at, _) = self.0.iter().enumerate().min_by_key(|(_, line)| line.rank())?;
        Some(self.0.remove(at))
    }

    /// If OpenTS's queue is full, removes the oldest of the least important lines.
    pub(super) fn take_loser_if_full(&mut self) -> Option<LineRequest> {
        let (at, _) = self.0.iter().enumerate().min_by_key(|(_, line)| Reverse(line.rank()))?;
        (self.0.len() >= MAX_WAITING).then(|| self.0.remove(at))
    }

    /// A queued line that keeps `newcomer` from taking the slot for a `STANDARD` line.
    pub(super) fn blocker_of(&self, newcomer: &LineRequest) -> Option<&LineRequest> {
        self.0.iter().find(|line| line.rank() <= newcomer.rank())
    }

    pub(super) fn take_standard(&mut self) -> Option<LineRequest> {
        self.0.iter().position(|line| line.class == Class::Standard).map(|at| self.0.remove(at))
    }
}
