//! Remembers, by name, which samples and streams can be played and how long they are.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use ts_sound_formats::decode::Decoder;
use ts_sound_formats::error::{Error, ErrorKind, Result};
use ts_sound_formats::files::SourceId;
use ts_sound_formats::ini::fold;

use super::Warn;
use super::clip::Clip;
use super::file::{Files, Header, Kind};
use super::loader::Scanned;

#[derive(Default)]
pub(super) struct Catalog {
    /// An entry keeps its index for good, so that playing a sound looks up no name.
    pub(super) entries: Vec<Entry>,
    indices: HashMap<(Kind, Box<str>), usize>,
}

pub(super) struct Entry {
    pub(super) name: Box<str>,
    pub(super) kind: Kind,
    pub(super) state: State,
    /// Changes whenever the name may have come to mean other audio, which makes a cached clip unreachable.
    pub(super) version: u32,
}

pub(super) enum State {
    Unknown,
    /// The host added this sample from memory. It overrides all files.
    Added(Arc<Clip>),
    /// The clip is the start of the sample, if the worker has prefetched it.
    Found(Header, Option<Arc<Clip>>),
    /// The file was found, but a source that was added since may override it.
    Unconfirmed(Header),
    /// After [`ErrorKind::Io`] the file is tried again at each request. After other errors it is not.
    Failed(ErrorKind),
}

impl State {
    pub(super) fn length(&self) -> Option<Duration> {
        let (frames, format) = match self {
            Self::Added(clip) => (clip.frames(), clip.format),
            Self::Found(header, _) | Self::Unconfirmed(header) => (header.frames, header.format),
            Self::Unknown | Self::Failed(_) => return None,
        };
        Some(Duration::from_secs(frames) / format.rate)
    }
}

impl Catalog {
    /// The index of a name's entry, which is created if needed.
    pub(super) fn index(&mut self, name: &str, kind: Kind) -> usize {
        *self.indices.entry((kind, fold(name))).or_insert_with(|| {
            self.entries.push(Entry { name: name.into(), kind, state: State::Unknown, version: 0 });
            self.entries.len() - 1
        })
    }

    pub(super) fn state(&self, name: &str, kind: Kind) -> &State {
        self.indices.get(&(kind, fold(name))).map_or(&State::Unknown, |&index| &self.entries[index].state)
    }

    pub(super) fn accept(&mut self, scanned: Vec<Scanned>) {
        for Scanned { index, header, prefetch } in scanned {
            let entry = &mut self.entries[index];
            if !matches!(entry.state, State::Added(_) | State::Failed(_)) {
                entry.set_found(header, prefetch);
            }
        }
    }

    /// Forgets everything that came from files.
    pub(super) fn forget_all(&mut self) {
        for entry in self.entries.iter_mut().filter(|entry| !matches!(entry.state, State::Added(_))) {
            entry.set(State::Unknown);
        }
    }

    /// Forgets what a change of sources may have made wrong. `is_offered` tells whether a new source may have a name.
    pub(super) fn forget_changed(&mut self, removed: &[SourceId], is_offered: impl Fn(&str) -> bool) {
        for entry in &mut self.entries {
            match &entry.state {
                State::Found(header, _) | State::Unconfirmed(header) if removed.contains(&header.origin.source) => {
                    entry.set(State::Unknown);
                }
                State::Found(header, _) if is_offered(&entry.name) => entry.state = State::Unconfirmed(header.clone()),
                // Finding this out again can take 8 MiB of decoding.
                State::Failed(ErrorKind::TooLarge) if !is_offered(&entry.name) => {}
                State::Failed(_) => entry.set(State::Unknown),
                _ => {}
            }
        }
    }

    pub(super) fn prefetch_bytes(&self) -> usize {
        let bytes = |entry: &Entry| if let State::Found(_, Some(clip)) = &entry.state { clip.bytes() } else { 0 };
        self.entries.iter().map(bytes).sum()
    }
}

impl Entry {
    /// Whether it can be played, or `None` if only opening its file can tell.
    #[inline]
    pub(super) fn loads(&self) -> Option<bool> {
        match self.state {
            State::Added(_) | State::Found(..) => Some(true),
            State::Unknown | State::Unconfirmed(_) | State::Failed(ErrorKind::Io) => None,
            State::Failed(_) => Some(false),
        }
    }

    /// Opens the file, and remembers its header. `warn` is told of copies that were skipped, the first time only.
    pub(super) fn open(&mut self, files: &Files, warn: Warn) -> Result<(Header, Decoder)> {
        let warn = if self.loads().is_some() { &mut drop } else { warn };
        let (header, decoder) = files.open(&self.name, self.kind, self.header(), warn)?;
        self.set_found(header.clone(), None);
        Ok((header, decoder))
    }

    /// Remembers a failure. Returns false if it repeats the last one, which has been logged.
    pub(super) fn fail(&mut self, error: &Error) -> bool {
        let is_new = !matches!(self.state, State::Failed(kind) if kind == error.kind());
        self.set(State::Failed(error.kind()));
        is_new
    }

    pub(super) fn set(&mut self, state: State) {
        self.state = state;
        self.version = self.version.wrapping_add(1);
    }

    fn set_found(&mut self, header: Header, prefetch: Option<Arc<Clip>>) {
        if self.header().is_some_and(|known| known.origin == header.origin) {
            self.state = State::Found(header, prefetch);
        } else {
            self.set(State::Found(header, prefetch));
        }
    }

    fn header(&self) -> Option<&Header> {
        let (State::Found(header, _) | State::Unconfirmed(header)) = &self.state else { return None };
        Some(header)
    }
}
