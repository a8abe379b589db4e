//! What a call found and decided, for a trace.

use super::Driver;
use super::call::Call;
use super::config::IsRevealed;
use crate::engine::{PlayId, Traced};

#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) events: Vec<Traced>,
    /// How many of the first events came of looking for ended voices, before the call itself.
    pub(crate) looked: usize,
    /// Each cell that the host was asked about, and whether it was revealed.
    pub(crate) shroud: Vec<(u32, bool)>,
    /// What speech and music found out about their files, as the calls that tell a replay the same.
    pub(crate) findings: Vec<Call>,
}

pub(super) struct Shroud {
    pub(super) is_revealed: IsRevealed,
    /// Kept only for a trace.
    pub(super) answers: Option<Vec<(u32, bool)>>,
}

impl Shroud {
    pub(super) fn ask(&mut self, cell: u32) -> bool {
        let is_revealed = (self.is_revealed)(cell);
        self.answers.iter_mut().for_each(|answers| answers.push((cell, is_revealed)));
        is_revealed
    }
}

impl Driver {
    pub(crate) fn keep_journal(&mut self, is_kept: bool) {
        self.engine.set_traced(is_kept);
        self.findings = is_kept.then(Vec::new);
        (self.shroud.answers, self.looked) = (is_kept.then(Vec::new), 0);
    }

    /// Puts what has been noted since the last time into `journal`, in place of what it held.
    pub(crate) fn take_journal(&mut self, journal: &mut Journal) {
        journal.events.clear();
        journal.shroud.clear();
        journal.findings.clear();
        self.findings.iter_mut().for_each(|findings| journal.findings.append(findings));
        journal.looked = std::mem::take(&mut self.looked);
        self.engine.traced().into_iter().for_each(|events| journal.events.append(events));
        self.shroud.answers.iter_mut().for_each(|answers| journal.shroud.append(answers));
    }

    pub(super) fn note_finding(&mut self, finding: impl FnOnce() -> Call) {
        if let Some(findings) = &mut self.findings {
            findings.push(finding());
        }
    }

    /// Asks the host what the next view would ask for a play, so that the journal has the answer.
    pub(crate) fn ask_about_shroud(&mut self, play: PlayId) {
        self.engine.ask_about_shroud(play, &mut |cell| self.shroud.ask(cell));
    }
}
