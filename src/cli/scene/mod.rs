//! Scenes: timed calls that a person has written or a game has traced, and replaying them.

mod calls;
mod player;
mod reader;
mod replay;
mod script;
mod studio;
mod words;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub use replay::{Departure, LINGER_MS, Listener};
pub use studio::{Replayed, Studio};
pub use words::time;

use super::{Outcome, diagnostics};
use crate::bank::Bank;
use crate::trace::{Call, MAX_BYTES, MAX_MS, Request, Source, VERSION};
use crate::{IniFile, PlayParams, Severity};

pub struct Scene {
    pub name: String,
    pub kind: Kind,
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
pub enum Kind {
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

    /// Reads a file, and shows its mistakes on standard error.
    pub fn open(path: &Path, bank: &Bank) -> Outcome<Self> {
        let name = path.display().to_string();
        let mut data = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut data));
        if read.map_err(|error| format!("{name}: {error}"))? > MAX_BYTES {
            return Err(format!("{name}: a scene may be at most {} MiB", MAX_BYTES >> 20).into());
        }
        let file = IniFile::new(&name, &data);
        let (scene, found) = reader::read(file, bank);
        diagnostics::write_each(&mut anstream::stderr(), &found, &[file])?;
        if found.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            return Err(format!("{name} cannot be read as a scene").into());
        }
        if scene.kind == Kind::Written && scene.calls().all(|call| !matches!(call, Call::Request(_))) {
            return Err(format!("{name} plays nothing; write lines such as `1.5s play GUN`").into());
        }
        Ok(scene)
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.steps.iter().map(|step| &step.call)
    }

    pub fn streams(&self) -> impl Iterator<Item = &str> {
        self.names_of(|source| matches!(source, Source::Stream { .. }))
    }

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
