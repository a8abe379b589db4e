//! What a manager notes for a trace, and what a replay tells it in place of the game's files.

use std::collections::HashMap;
use std::sync::Arc;

use ts_sound_formats::decode::{Channels, Format};

use super::recorder::Recorder;
use crate::engine::Traced;
use crate::manager::{IsRevealed, Manager};
use crate::samples::{Clip, SampleSet};

/// What one call found and decided.
#[derive(Default)]
pub(super) struct Journal {
    pub(super) events: Vec<Traced>,
    /// How many of the first events are of voices that had ended before the call.
    pub(super) reaped: usize,
    /// Each cell that the host was asked about, and whether it was revealed.
    pub(super) shroud: Vec<(u32, bool)>,
    pub(super) findings: Vec<Finding>,
}

/// Something that speech or music learned from a file, which a replay may not have.
pub(crate) enum Finding {
    /// The length of a file, or `None` if it does not decode.
    File(Arc<str>, Option<u32>),
    /// A fading theme has ended.
    ThemeRanOut,
}

/// Where a manager learns about the files of speech and music.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(not(feature = "scenes"), expect(dead_code, reason = "only a replay changes the mode"))]
pub(crate) enum ReplayMode {
    /// From the files and the output, as in a game.
    #[default]
    Off,
    /// From a trace. Silence stands in for each file.
    Silent,
    /// From a trace, but the files that exist are played.
    Audible,
}

/// The state that a manager keeps for recording or replaying a trace.
#[derive(Default)]
pub(crate) struct Tracing {
    pub(super) recorder: Option<Box<Recorder>>,
    reaped: usize,
    /// `None` unless a journal is kept.
    findings: Option<Vec<Finding>>,
    pub(crate) replay_mode: ReplayMode,
    /// The `file` lines of the trace that is being replayed.
    pub(super) recorded_lengths: HashMap<Arc<str>, Option<u32>>,
}

impl Tracing {
    #[inline]
    pub(crate) fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    pub(crate) fn note(&mut self, finding: impl FnOnce() -> Finding) {
        if let Some(findings) = &mut self.findings {
            findings.push(finding());
        }
    }

    pub(crate) fn note_reaped(&mut self, event_count: usize) {
        self.reaped = event_count;
    }

    /// What the trace says of a file, if anything. The inner `None` means that it did not decode in the game.
    pub(crate) fn recorded_length_ms(&self, file: &str) -> Option<Option<u32>> {
        self.recorded_lengths.get(file).copied()
    }
}

/// The host's shroud callback. Its answers are noted while a journal is kept.
pub(crate) struct Shroud {
    callback: IsRevealed,
    answers: Option<Vec<(u32, bool)>>,
}

impl Shroud {
    pub(crate) fn new(callback: IsRevealed) -> Self {
        Self { callback, answers: None }
    }

    pub(crate) fn is_revealed(&mut self, cell: u32) -> bool {
        let is_revealed = (self.callback)(cell);
        if let Some(answers) = &mut self.answers {
            answers.push((cell, is_revealed));
        }
        is_revealed
    }
}

impl Journal {
    /// Makes `manager` start or stop noting what its calls find and decide.
    pub(super) fn keep(manager: &mut Manager, is_kept: bool) {
        manager.engine.set_traced(is_kept);
        manager.tracing.reaped = 0;
        manager.tracing.findings = is_kept.then(Vec::new);
        manager.shroud.answers = is_kept.then(Vec::new);
    }

    /// Replaces the contents with what `manager` has noted since the last time.
    pub(super) fn take_from(&mut self, manager: &mut Manager) {
        fn refill<T>(list: &mut Vec<T>, noted: Option<&mut Vec<T>>) {
            list.clear();
            if let Some(noted) = noted {
                list.append(noted);
            }
        }
        self.reaped = std::mem::take(&mut manager.tracing.reaped);
        refill(&mut self.events, manager.engine.traced());
        refill(&mut self.shroud, manager.shroud.answers.as_mut());
        refill(&mut self.findings, manager.tracing.findings.as_mut());
    }
}

/// Stands in for audio that only the game had.
pub(crate) fn silence(length_ms: u32) -> SampleSet {
    // Longer silences get a lower rate, so that their frames can be counted in 32 bits.
    let rate = (10_000_000 / length_ms.max(1)).clamp(1, 1000);
    let frames = (u64::from(length_ms) * u64::from(rate)).div_ceil(1000).max(1);
    SampleSet::One(Arc::new(Clip::silent(Format { rate, channels: Channels::Mono }, frames as usize)))
}
