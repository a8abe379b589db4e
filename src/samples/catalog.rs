//! Every sample that has been asked for, by name: whether it loads, and its audio for as long as anything holds that.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use ts_sound_bank::sounds::Sound;
use ts_sound_formats::decode::{DecoderPool, Sample};
use ts_sound_formats::error::{Error, ErrorKind, Result};
use ts_sound_formats::files::{SourceId, Sources};
use ts_sound_formats::ini::fold;

use super::clip::Clip;
use super::file::{Outline, SampleFile};
use super::loader::{Loader, Outcome};

pub(super) type Warn<'a> = &'a mut dyn FnMut(String);

pub(super) struct Catalog {
    pub(super) sources: Arc<Sources>,
    pub(super) loader: Option<Arc<Loader>>,
    pub(super) keeps: Keeps,
    pub(super) pool: DecoderPool,
    /// The host's own samples. They cannot be read again, so they stay, outside the budget.
    added: HashMap<Box<str>, Arc<Clip>>,
    entries: HashMap<Box<str>, Entry>,
    /// Those that the call under way has opened, so that a winner need not open its own again.
    open_files: Vec<(Box<str>, SampleFile)>,
    bytes: Arc<AtomicUsize>,
}

/// What came of looking for a sample in the sources.
enum Entry {
    Found(Outline, Weak<Clip>),
    /// It is absent, or does not decode.
    Missing,
    /// The disk or the host failed, and may not the next time.
    Unreadable,
}

/// Whether a sample loads.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Loads {
    Yes,
    No,
    NotThisTime,
}

/// What is kept of a sample once it is decoded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keeps {
    Audio,
    /// Enough for a replay that nobody hears, however many samples it has.
    #[cfg_attr(not(feature = "scenes"), expect(dead_code))]
    Length,
}

/// Who decodes a sample that is not in memory.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Decoding {
    ByWorkerIfAny,
    Now,
}

impl Catalog {
    pub(super) fn new() -> Self {
        Self {
            sources: Arc::default(),
            loader: None,
            keeps: Keeps::Audio,
            pool: DecoderPool::default(),
            added: HashMap::new(),
            entries: HashMap::new(),
            open_files: Vec::new(),
            bytes: Arc::default(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub(super) fn add(&mut self, name: &str, sample: Sample) {
        self.added.insert(fold(name), Arc::new(sample.into()));
    }

    pub(super) fn added(&self, name: &str) -> Option<Arc<Clip>> {
        self.added.get(&fold(name)).cloned()
    }

    /// Forgets all that came from files. Live plays keep their own audio, which no longer counts.
    pub(super) fn forget_all(&mut self) {
        self.entries.clear();
        self.bytes = Arc::default();
    }

    /// Forgets every miss, and each sample for which `is_outdated` holds, given its name and its source.
    pub(super) fn forget(&mut self, is_outdated: impl Fn(&str, SourceId) -> bool) {
        self.entries.retain(|name, entry| matches!(entry, Entry::Found(found, _) if !is_outdated(name, found.source)));
    }

    #[inline]
    pub(super) fn close_files(&mut self) {
        self.open_files.clear();
    }

    /// Opens the sample's file, unless the answer is known. `warn` hears once of one that does not load.
    pub(super) fn probe(&mut self, name: &str, sound: &Sound, warn: Warn) -> Loads {
        let key = fold(name);
        match self.entries.get(&key) {
            _ if self.added.contains_key(&key) => Loads::Yes,
            Some(Entry::Found(..)) => Loads::Yes,
            Some(Entry::Missing) => Loads::No,
            Some(Entry::Unreadable) | None => match self.outline(name, warn) {
                Ok(outline) => {
                    self.entries.insert(key, Entry::Found(outline, Weak::new()));
                    Loads::Yes
                }
                Err(error) => self.note_failure(name, sound, &error, warn),
            },
        }
    }

    /// The sample's audio, if it is in memory.
    pub(super) fn in_memory(&self, name: &str) -> Option<Arc<Clip>> {
        let key = fold(name);
        self.added.get(&key).cloned().or_else(|| match self.entries.get(&key)? {
            Entry::Found(_, clip) => clip.upgrade(),
            _ => None,
        })
    }

    /// Reads a sample that is not in memory.
    pub(super) fn load(&mut self, name: &str, sound: &Sound, decoding: Decoding, warn: Warn) -> Option<Arc<Clip>> {
        (self.probe(name, sound, warn) == Loads::Yes).then_some(())?;
        let key = fold(name);
        let file = self.open_files.extract_if(.., |(open, _)| *open == key).next().map(|(_, file)| file);
        let Some(Entry::Found(outline, in_memory)) = self.entries.get_mut(&key) else { return None };
        let clip = match self.loader.as_ref().filter(|_| decoding == Decoding::ByWorkerIfAny) {
            Some(loader) => {
                let clip = Clip::pending(outline.format, outline.frames, Arc::clone(&outline.prefetch));
                let clip = Arc::new(clip.counted_in(&self.bytes));
                loader.decode(name, &clip, outline.source, file);
                clip
            }
            // The probe has told of any file that is passed over.
            None => match file
                .map_or_else(|| SampleFile::open(name, &self.sources, &self.pool, &mut drop), Ok)
                .and_then(|file| file.finish(warn))
            {
                Ok(sample) => {
                    let clip = Clip::from(sample);
                    Arc::new(match self.keeps {
                        Keeps::Audio => clip.counted_in(&self.bytes),
                        Keeps::Length => Clip::pending(clip.format, clip.frames, Arc::default()),
                    })
                }
                Err(error) => {
                    self.note_failure(name, sound, &error, warn);
                    return None;
                }
            },
        };
        *in_memory = Arc::downgrade(&clip);
        Some(clip)
    }

    /// Takes in what the worker has found wrong. Tells whether a sample in memory is no longer the right one.
    pub(super) fn take_outcomes(&mut self, warn: Warn) -> bool {
        let mut is_outdated = false;
        for (name, decoded, outcome) in self.loader.iter().flat_map(|loader| loader.take_outcomes()) {
            // The name may have come to mean another file since.
            let is_same = |entry: &&mut Entry| matches!(entry, Entry::Found(_, clip) if clip.ptr_eq(&decoded));
            match (outcome, self.entries.get_mut(&fold(&name)).filter(is_same)) {
                (Outcome::Damaged(warning), _) => warn(warning),
                (Outcome::OtherLength(frames), Some(Entry::Found(outline, clip))) => {
                    let len = outline.prefetch.len().min(frames as usize * outline.format.channels.count());
                    (outline.frames, outline.prefetch) = (frames, outline.prefetch[..len].into());
                    (*clip, is_outdated) = (Weak::new(), true);
                }
                (Outcome::Failed(error), entry) => {
                    warn(format!("sample {name} does not load: {error}"));
                    entry.into_iter().for_each(|entry| *entry = Entry::after(&error));
                    is_outdated = true;
                }
                _ => {}
            }
        }
        is_outdated
    }

    fn outline(&mut self, name: &str, warn: Warn) -> Result<Outline> {
        if let Some(scanned) = self.loader.as_ref().and_then(|loader| loader.scanned(name)) {
            scanned.warnings.into_iter().for_each(warn);
            return Ok(scanned.outline);
        }
        let mut file = SampleFile::open(name, &self.sources, &self.pool, warn)?;
        let outline = match &self.loader {
            Some(loader) => loader.outline(name, &mut file)?,
            None => file.outline(),
        };
        self.open_files.push((fold(name), file));
        Ok(outline)
    }

    fn note_failure(&mut self, name: &str, sound: &Sound, error: &Error, warn: Warn) -> Loads {
        if !matches!(self.entries.insert(fold(name), Entry::after(error)), Some(Entry::Unreadable)) {
            warn(format!("sample {name} of {} does not load: {error}", sound.name));
        }
        if error.kind() == ErrorKind::Io { Loads::NotThisTime } else { Loads::No }
    }
}

impl Entry {
    fn after(error: &Error) -> Self {
        if error.kind() == ErrorKind::Io { Self::Unreadable } else { Self::Missing }
    }
}
