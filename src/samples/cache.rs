//! Decoded samples, kept within a budget. The sample that was played longest ago is evicted first.

use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use lru::LruCache;
use ts_sound_bank::sounds::{Sound, SoundId};
use ts_sound_formats::decode::{Decoder, DecoderPool};
use ts_sound_formats::error::{Error, ErrorKind, Result};
use ts_sound_formats::files::{SourceId, Sources};

use super::Warn;
use super::catalog::{Catalog, State};
use super::clip::Clip;
use super::file::{Files, Kind, sample_frames};
use super::load::Load;
use super::loader::{Cost, Input, Job, Loader, PREFETCH_MS, STEP_MS};
use super::set::{SampleMask, SampleSet};
use super::stream::Stream;
use super::usage::Charge;

/// How much one call decodes ahead when there is no worker.
const CALL_ALLOWANCE: Cost = 2_400_000;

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
    #[cfg_attr(not(feature = "scenes"), expect(dead_code))]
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

/// Setting up, and reacting to new definitions and sources.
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

/// What is known of a file without decoding it.
impl Cache {
    /// Whether the sample at `position` in a sound's list can be played.
    #[inline]
    pub(crate) fn loads(&mut self, id: SoundId, sound: &Sound, position: u8, warn: Warn) -> bool {
        let index = self.index_of(id, sound, position);
        match self.catalog.entries[index].loads() {
            Some(loads) => loads,
            None => self.probe(index, warn).unwrap_or_else(|error| self.fail(index, sound, &error, warn)),
        }
    }

    /// The length of the sample at `position` in a sound's list, if it can be played.
    pub(crate) fn sample_length(&mut self, id: SoundId, sound: &Sound, position: u8, warn: Warn) -> Option<Duration> {
        let index = self.index_of(id, sound, position);
        self.loads(id, sound, position, warn);
        self.end_call();
        self.catalog.entries[index].state.length()
    }

    /// The length of a stream, if it can be played. It is 0 if the file does not state it.
    pub(crate) fn stream_length_ms(&mut self, name: &str, warn: Warn) -> Option<u32> {
        let index = self.catalog.index(name, Kind::Stream);
        if self.added(name).is_none()
            && let Err(error) = self.probe(index, warn)
        {
            self.note_bad_stream(name, &error, warn);
        }
        self.known_stream_length_ms(name)
    }

    /// Like [`stream_length_ms`](Self::stream_length_ms), but it opens no file.
    pub(crate) fn known_stream_length_ms(&self, name: &str) -> Option<u32> {
        let length = match self.catalog.state(name, Kind::Sample) {
            added @ State::Added(_) => added.length(),
            _ => self.catalog.state(name, Kind::Stream).length(),
        };
        Some(length?.as_millis().try_into().unwrap_or(0))
    }

    /// A missing file is not logged, because many lists name speech and music that few players have.
    pub(crate) fn note_bad_stream(&mut self, name: &str, error: &Error, warn: Warn) {
        let index = self.catalog.index(name, Kind::Stream);
        if self.catalog.entries[index].fail(error) && error.kind() != ErrorKind::NotFound {
            warn(error.to_string());
        }
    }

    #[inline]
    fn index_of(&mut self, id: SoundId, sound: &Sound, position: u8) -> usize {
        match self.sounds.get(id.index()) {
            Some((listed, indices)) if std::ptr::eq(&**listed, sound) => indices[usize::from(position)],
            // The play was requested before the table was replaced.
            _ => self.catalog.index(&sound.samples[usize::from(position)], Kind::Sample),
        }
    }

    #[cold]
    fn probe(&mut self, index: usize, warn: Warn) -> Result<bool> {
        self.catalog.accept(self.loader.take_scanned());
        let entry = &mut self.catalog.entries[index];
        if let Some(loads) = entry.loads() {
            return Ok(loads);
        }
        let (_, decoder) = entry.open(&self.files, warn)?;
        if entry.kind == Kind::Sample {
            self.open_files.push((index, decoder));
        }
        Ok(true)
    }

    fn fail(&mut self, index: usize, sound: &Sound, error: &Error, warn: Warn) -> bool {
        let entry = &mut self.catalog.entries[index];
        if entry.fail(error) {
            warn(format!("sample {} of {} does not load: {error}", entry.name, sound.name));
        }
        false
    }
}

/// Audio for plays.
impl Cache {
    /// The `wanted` samples of a sound, or else the position of one that does not load. Only these are pinned.
    #[inline]
    pub(crate) fn fetch(
        &mut self,
        id: SoundId,
        sound: &Sound,
        wanted: SampleMask,
        warn: Warn,
    ) -> Result<SampleSet, u8> {
        SampleSet::collect(wanted, |position| {
            let index = self.index_of(id, sound, position);
            match self.clips.get(&self.key(index)) {
                Some((clip, _)) if self.catalog.entries[index].loads().is_some() => Some(Arc::clone(clip)),
                _ => self.load(id, sound, position, warn),
            }
        })
    }

    /// Decodes all of a sound's samples on this thread, and returns those that load.
    pub(crate) fn preload(&mut self, id: SoundId, sound: &Sound, warn: Warn) -> Vec<Arc<Clip>> {
        let positions = 0..sound.samples.len() as u8;
        let mut clips: Vec<_> = positions.filter_map(|position| self.load(id, sound, position, warn)).collect();
        for (_, load) in &self.loads {
            if clips.iter().any(|clip| load.clip.as_ptr() == Arc::as_ptr(clip)) {
                load.decode(&self.files, u32::MAX);
            }
        }
        self.end_call();
        clips.retain(|clip| !clip.has_failed());
        clips
    }

    /// Decodes a file in memory as the sample `name`. It cannot be read again, so it is never evicted.
    pub(crate) fn add(&mut self, name: &str, file: &[u8], warn: Warn) -> Result<()> {
        let (clip, load) = self.open_image(name, file.into())?;
        load.decode(&self.files, u32::MAX);
        load.report(warn)?;
        let index = self.catalog.index(name, Kind::Sample);
        self.clips.pop(&self.key(index));
        self.catalog.entries[index].set(State::Added(clip));
        self.trim();
        Ok(())
    }

    pub(crate) fn added(&self, name: &str) -> Option<Arc<Clip>> {
        let State::Added(clip) = self.catalog.state(name, Kind::Sample) else { return None };
        Some(Arc::clone(clip))
    }

    /// The audio of a file in memory. `name` is for messages.
    pub(crate) fn image(&mut self, name: &str, file: &[u8], warn: Warn) -> Result<Arc<Clip>> {
        let file = Arc::<[u8]>::from(file);
        let key = Key::Image(Arc::clone(&file));
        if let Some((clip, _)) = self.clips.get(&key) {
            return Ok(Arc::clone(clip));
        }
        let (clip, load) = self.open_image(name, file)?;
        self.begin(key, clip, load, warn)
    }

    /// Has a stream kept filled for as long as the caller holds it.
    pub(crate) fn feed(&mut self, stream: &Arc<Stream>) {
        self.decode_ahead(&**stream);
        self.loader.add(Arc::downgrade(stream) as _, Input::File);
    }

    /// Does a tick's decoding. Returns whether a sample has turned out not to load.
    pub(crate) fn tick(&mut self, elapsed_ms: u32, warn: Warn) -> bool {
        self.loader.run(&self.files, self.mode.lead_ms(elapsed_ms), &mut self.allowance);
        let mut has_failure = false;
        self.loads.retain(|(key, load)| match load.report(warn) {
            Ok(is_done) => !is_done,
            Err(error) => {
                warn(format!("a sample does not load: {error}"));
                // The name may have come to mean another file since.
                if let (Some(_), &Key::Sample { index, version }) = (self.clips.pop(key), key)
                    && self.catalog.entries[index].version == version
                {
                    self.catalog.entries[index].fail(&error);
                }
                has_failure = true;
                false
            }
        });
        has_failure
    }

    /// Ends a call that may have read files.
    #[inline]
    pub(crate) fn end_call(&mut self) {
        self.open_files.clear();
        self.allowance = self.mode.allowance();
    }

    /// Evicts samples that no play has chosen, until the rest fit the budget.
    pub(crate) fn trim(&mut self) {
        for _ in 0..self.clips.len() {
            if !self.is_over_budget() {
                break;
            }
            if let Some((key, cached)) = self.clips.pop_lru().filter(|(_, (clip, _))| Arc::strong_count(clip) > 1) {
                self.clips.put(key, cached);
            }
        }
    }

    #[inline]
    fn key(&self, index: usize) -> Key {
        Key::Sample { index, version: self.catalog.entries[index].version }
    }

    #[cold]
    fn load(&mut self, id: SoundId, sound: &Sound, position: u8, warn: Warn) -> Option<Arc<Clip>> {
        if !self.loads(id, sound, position, warn) {
            return None;
        }
        let index = self.index_of(id, sound, position);
        self.clip(index, warn).inspect_err(|error| _ = self.fail(index, sound, error, warn)).ok()
    }

    /// The clip of a sample that loads.
    fn clip(&mut self, index: usize, warn: Warn) -> Result<Arc<Clip>> {
        if let Some((clip, _)) = self.clips.get(&self.key(index)) {
            return Ok(Arc::clone(clip));
        }
        let entry = &mut self.catalog.entries[index];
        let open_file = self.open_files.extract_if(.., |(open, _)| *open == index).next();
        let (header, decoder) = match (&entry.state, open_file) {
            (State::Added(clip) | State::Found(_, Some(clip)), _) if clip.is_complete() => return Ok(Arc::clone(clip)),
            (State::Found(header, Some(prefetch)), _) => {
                let clip = Arc::new(prefetch.resumed(&self.files.usage));
                let load = Load::unopened(&clip, &entry.name, header.clone());
                return self.begin(self.key(index), clip, load, warn);
            }
            (State::Found(header, None), Some((_, decoder))) => (header.clone(), decoder),
            _ => entry.open(&self.files, warn)?,
        };
        let clip = Arc::new(Clip::new(header.format, header.frames as usize, &self.files.usage));
        let load = Load::new(&clip, decoder, &header.origin.label, Some(header.origin.source));
        self.begin(self.key(index), clip, load, warn)
    }

    fn open_image(&self, name: &str, file: Arc<[u8]>) -> Result<(Arc<Clip>, Load)> {
        let about = |error: Error| error.about(name);
        let mut decoder = Decoder::open_in(&self.files.pool, Box::new(Cursor::new(file))).map_err(about)?;
        let frames = sample_frames(&mut decoder).map_err(about)?;
        let clip = Arc::new(Clip::new(decoder.format(), frames as usize, &self.files.usage));
        let load = Load::new(&clip, decoder, name, None);
        Ok((clip, load))
    }

    /// Decodes the start of a clip, so that no play misses it, and leaves the rest to the loader.
    fn begin(&mut self, key: Key, mut clip: Arc<Clip>, load: Load, warn: Warn) -> Result<Arc<Clip>> {
        self.decode_ahead(&load);
        load.keep_ahead(&self.files, self.mode.lead_ms(0).max(PREFETCH_MS));
        if !load.report(warn)? {
            let is_in_memory = self.mode == Mode::GameThreadAndTimer && load.read_into_memory(&self.files.usage);
            let load = Arc::new(load);
            self.loader.add(Arc::downgrade(&load) as _, if is_in_memory { Input::Memory } else { Input::File });
            self.loads.push((key.clone(), load));
        }
        if self.mode == (Mode::Replay { keeps_audio: false }) {
            clip = Arc::new(Clip::silent(clip.format, clip.frames() as usize));
        }
        let charge = if let Key::Image(file) = &key { Some(self.files.usage.charge(file.len())) } else { None };
        self.clips.put(key, (Arc::clone(&clip), charge));
        self.trim();
        Ok(clip)
    }

    /// Spends what is left of the call's allowance on a new job.
    fn decode_ahead(&mut self, job: &dyn Job) {
        while self.allowance > 0 && job.lead_ms().is_some() {
            self.allowance = self.allowance.saturating_sub(job.decode(&self.files, STEP_MS));
        }
    }
}
