//! Scenes: timed calls that a person has written or a game has traced, and replaying them.

mod calls;
mod player;
mod reader;
mod replay;
mod replayer;
mod script;
mod words;

use std::sync::Arc;

pub use replay::{Divergence, LINGER_MS, Listener};
pub use replayer::{Replayed, Replayer};
pub use words::time as parse_time;

use crate::engine::EventKind;
use crate::engine::PlayParams;
use crate::trace::{Call, MAX_BYTES, MAX_MS, Request, Source, VERSION};
use ts_sound_bank::sounds::Bank;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::ini::Diagnostic;
use ts_sound_formats::ini::IniFile;

/// Timed calls, which a person has written or a game has traced.
pub struct Scene {
    /// What messages call it.
    pub name: String,
    kind: Kind,
    /// Another number gives other random choices.
    pub seed: u32,
    /// Without one, it goes on until all is quiet.
    end_ms: Option<u32>,
    /// Where a replay breaks off, if it has not ended by then.
    pub cut_ms: u32,
    version: u32,
    /// In the order of their times.
    steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// By a person. The replay supplies the ticks.
    Written,
    /// By a game, with its ticks and its decisions.
    Traced,
}

struct Step {
    ms: u32,
    line: u32,
    call: Call,
}

impl Scene {
    /// The largest file that is read.
    pub const MAX_BYTES: usize = MAX_BYTES;

    fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            kind: Kind::Written,
            seed: 0,
            end_ms: None,
            cut_ms: MAX_MS,
            version: VERSION,
            steps: Vec::new(),
        }
    }

    /// One play of `sound`.
    pub fn of_sound(sound: &str) -> Self {
        let (name, params) = (sound.into(), PlayParams::default());
        let request = Request { name, source: Source::Sound, params, label: None, luck: None };
        Self { steps: vec![Step { ms: 0, line: 1, call: Call::Request(Arc::new(request)) }], ..Self::new(sound) }
    }

    /// Reads the text of a scene or a trace. It is whole unless one of the diagnostics is an error.
    pub fn read(file: IniFile, bank: &Bank) -> Result<(Self, Vec<Diagnostic>)> {
        if file.data().len() > MAX_BYTES {
            let limit = format_args!("a scene may be at most {} MiB", MAX_BYTES >> 20);
            return Err(ErrorKind::TooLarge.because(limit).about(file.name()));
        }
        Ok(reader::read(file, bank))
    }

    /// Whether a game wrote it.
    pub fn is_trace(&self) -> bool {
        self.kind == Kind::Traced
    }

    /// Whether it asks for any play.
    pub fn has_requests(&self) -> bool {
        self.calls().any(|call| matches!(call, Call::Request(_)))
    }

    /// Whether it overrides the list's `Channels`.
    pub fn sets_channels(&self) -> bool {
        self.calls().any(|call| matches!(call, Call::Channels(Some(_))))
    }

    /// What the game's own manager decided, each with the sound's name. Only a trace has any.
    pub fn decisions(&self) -> impl Iterator<Item = (&str, EventKind)> {
        self.calls().filter_map(|call| match call {
            Call::Saw(decision) => Some((&*decision.sound, decision.kind)),
            _ => None,
        })
    }

    fn calls(&self) -> impl Iterator<Item = &Call> {
        self.steps.iter().map(|step| &step.call)
    }

    /// The name of each file that it streams.
    pub fn streams(&self) -> impl Iterator<Item = &str> {
        self.names_of(|source| matches!(source, Source::Stream { .. }))
    }

    /// The sound of each emitter that it adds.
    pub fn emitters(&self) -> impl Iterator<Item = &str> {
        self.names_of(|source| matches!(source, Source::Emitter { .. }))
    }

    fn names_of(&self, is_wanted: fn(Source) -> bool) -> impl Iterator<Item = &str> {
        self.calls().filter_map(move |call| match call {
            Call::Request(request) if is_wanted(request.source) => Some(&*request.name),
            _ => None,
        })
    }
}
