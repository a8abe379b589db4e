//! Decoded samples, kept within a budget. The sample that was played longest ago is evicted first.

mod fetch;
mod lookup;

use std::sync::Arc;

use lru::LruCache;
use ts_sound_bank::sounds::{Sound, SoundId};
use ts_sound_formats::decode::{Decoder, DecoderPool};
use ts_sound_formats::files::{SourceId, Sources};

use super::catalog::Catalog;
use super::clip::Clip;
use super::file::{Files, Kind};
use super::load::Load;
use super::loader::{Cost, Job, Loader, PREFETCH_MS};
use super::usage::Charge;

/// How much one call decodes ahead when there is no worker. Opening the first Ogg file takes as long again.
const CALL_ALLOWANCE: Cost = 2_000_000;

/// The most lead that a tick insists on. With a stream's reserve, it covers two seconds until the next tick.
const MAX_LEAD_MS: u32 = 2000;

/// Who decodes ahead of the voices.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    GameThread,
    /// As above, and the host's timer thread can continue from files that are in memory.
    GameThreadAndTimer,
    Worker,
    /// A replay decodes each sample at once. If nobody listens, it keeps only the lengths.
    Replay {
        keeps_audio: bool,
    },
}

impl Mode {
    fn allowance(self) -> Cost {
        match self {
            Self::GameThread | Self::GameThreadAndTimer => CALL_ALLOWANCE,
            Self::Worker => 0,
            Self::Replay { .. } => Cost::MAX,
        }
    }

    /// The lead that the game thread insists on, given the time since the previous tick.
    fn lead_ms(self, elapsed_ms: u32) -> u32 {
        let margin_ms = if self == Self::Worker { PREFETCH_MS / 3 } else { 250 };
        elapsed_ms.saturating_mul(3).saturating_add(margin_ms).min(MAX_LEAD_MS)
    }
}

pub(crate) struct Cache {
    pub(crate) loader: Arc<Loader>,
    files: Files,
    budget: usize,
    mode: Mode,
    /// What is left of the present call's allowance.
    allowance: Cost,
    catalog: Catalog,
    /// By id: each sound, and the catalog index of each of its samples.
    sounds: Vec<(Arc<Sound>, Box<[usize]>)>,
    /// The catalog indices of the themes' files.
    themes: Vec<usize>,
    /// The charge is for the bytes in an image's key.
    clips: LruCache<Key, (Arc<Clip>, Option<Charge>)>,
    loads: Vec<(Key, Arc<Load>)>,
    /// The files that the present call has opened, so that a play that wins does not open its file twice.
    open_files: Vec<(usize, Decoder)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Sample {
        index: usize,
        version: u32,
    },
    /// A file in the host's memory is known by its bytes, because the host may reuse the address.
    Image(Arc<[u8]>),
}

impl Cache {
    pub(crate) fn new(budget: usize, mode: Mode) -> Self {
        Self {
            loader: Arc::default(),
            files: Files::default(),
            budget,
            mode,
            allowance: mode.allowance(),
            catalog: Catalog::default(),
            sounds: Vec::new(),
            themes: Vec::new(),
            clips: LruCache::unbounded(),
            loads: Vec::new(),
            open_files: Vec::new(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.files.usage.bytes()
    }

    pub(crate) fn is_over_budget(&self) -> bool {
        self.bytes() > self.budget
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.files.sources
    }

    pub(crate) fn decoder_pool(&self) -> &DecoderPool {
        &self.files.pool
    }

    pub(crate) fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        self.allowance = mode.allowance();
        self.restart_scan();
    }

    /// Takes a new table. Everything that came from files is forgotten, so a file that was saved again is read afresh.
    pub(crate) fn set_sounds(&mut self, sounds: &[Arc<Sound>]) {
        self.catalog.forget_all();
        self.drop_outdated_clips();
        self.index_sounds(sounds);
        self.restart_scan();
    }

    /// Takes one sound that was added to the table, or replaced in it.
    pub(crate) fn set_sound(&mut self, id: SoundId, sound: &Arc<Sound>) {
        let indexed = self.indexed(sound);
        indexed.1.iter().for_each(|&index| self.scan(index));
        match self.sounds.get_mut(id.index()) {
            Some(old) => *old = indexed,
            None => self.sounds.push(indexed),
        }
    }

    /// Takes the table for another replay, which can reuse the samples of the previous one.
    #[cfg(feature = "scenes")]
    pub(crate) fn set_replay(&mut self, sounds: &[Arc<Sound>], keeps_audio: bool) {
        if self.mode != (Mode::Replay { keeps_audio }) {
            self.set_mode(Mode::Replay { keeps_audio });
            self.set_sounds(&[]);
        }
        self.index_sounds(sounds);
    }

    /// Names the themes' files, for a worker to open before a shuffle needs them.
    pub(crate) fn set_themes<'a>(&mut self, files: impl Iterator<Item = &'a str>) {
        self.themes = files.map(|file| self.catalog.index(file, Kind::Stream)).collect();
        self.themes.iter().for_each(|&index| self.scan(index));
    }

    /// Switches to `sources`. A source that was replaced is in both lists. On return, no file of a removed source is open.
    pub(crate) fn set_sources(&mut self, sources: Sources, removed: &[SourceId], added: &[SourceId]) {
        self.catalog.accept(self.loader.take_scanned());
        self.catalog.forget_changed(removed, |name| added.iter().any(|&source| sources.provides(source, name)));
        self.drop_outdated_clips();
        // A voice that is playing from a removed source needs the rest of its sample now.
        for (_, load) in self.loads.iter().filter(|(_, load)| load.source.is_some_and(|id| removed.contains(&id))) {
            load.decode(&self.files, u32::MAX);
        }
        self.files.sources = Arc::new(sources);
        self.restart_scan();
        if !removed.is_empty() {
            self.loader.wait_for_step();
        }
    }

    fn index_sounds(&mut self, sounds: &[Arc<Sound>]) {
        self.sounds = sounds.iter().map(|sound| self.indexed(sound)).collect();
    }

    fn indexed(&mut self, sound: &Arc<Sound>) -> (Arc<Sound>, Box<[usize]>) {
        (Arc::clone(sound), sound.samples.iter().map(|name| self.catalog.index(name, Kind::Sample)).collect())
    }

    fn restart_scan(&mut self) {
        // The loader recognises results of the previous scan by the address of their sources.
        self.files.sources = Arc::new(self.sources().clone());
        self.loader.set_files(self.files.clone(), (self.budget / 4).saturating_sub(self.catalog.prefetch_bytes()));
        if self.mode == Mode::Worker {
            let mut is_seen = vec![false; self.catalog.entries.len()];
            let listed = self.sounds.iter().flat_map(|(_, indices)| indices).chain(&self.themes);
            listed.filter(|&&index| !std::mem::replace(&mut is_seen[index], true)).for_each(|&index| self.scan(index));
        }
    }

    fn scan(&self, index: usize) {
        let entry = &self.catalog.entries[index];
        if self.mode == Mode::Worker && entry.loads().is_none() {
            self.loader.scan(index, &entry.name, entry.kind);
        }
    }

    fn drop_outdated_clips(&mut self) {
        self.clips.retain(|key, _| match *key {
            Key::Sample { index, version } => self.catalog.entries[index].version == version,
            Key::Image(_) => true,
        });
    }
}
