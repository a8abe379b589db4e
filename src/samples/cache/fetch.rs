//! Gives plays their audio: from the cache, or by starting to decode it.

use std::io::Cursor;
use std::sync::Arc;

use ts_sound_bank::sounds::{Sound, SoundId};
use ts_sound_formats::decode::Decoder;
use ts_sound_formats::error::{Error, Result};

use super::{Cache, Key, Mode};
use crate::samples::catalog::State;
use crate::samples::file::{Kind, sample_frames};
use crate::samples::load::Load;
use crate::samples::loader::{Input, Job, PREFETCH_MS, STEP_MS};
use crate::samples::{Clip, SampleMask, SampleSet, Stream, Warn};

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
            if let State::Added(clip) = &self.catalog.entries[index].state {
                return Some(Arc::clone(clip));
            }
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

    /// Decodes the start of a stream, and keeps it filled for as long as the caller holds it.
    pub(crate) fn feed(&mut self, stream: &Arc<Stream>) {
        self.decode_start(&**stream);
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
        self.decode_start(&load);
        if !load.report(warn)? {
            let is_in_memory = self.mode == Mode::GameThreadAndTimer && load.read_into_memory(&self.files.usage);
            let load = Arc::new(load);
            self.loader.add(Arc::downgrade(&load) as _, if is_in_memory { Input::Memory } else { Input::File });
            self.loads.push((key.clone(), load));
        }
        if self.mode == (Mode::Replay { keeps_audio: false }) {
            clip = Arc::new(clip.without_audio());
        }
        let charge = if let Key::Image(file) = &key { Some(self.files.usage.charge(file.len())) } else { None };
        self.clips.put(key, (Arc::clone(&clip), charge));
        self.trim();
        Ok(clip)
    }

    /// Spends what is left of the call's allowance on a new job, and decodes enough to start it even if nothing is left.
    fn decode_start(&mut self, job: &dyn Job) {
        while self.allowance > 0 && job.lead_ms().is_some() {
            self.allowance = self.allowance.saturating_sub(job.decode(&self.files, STEP_MS));
        }
        job.keep_ahead(&self.files, self.mode.lead_ms(0).max(PREFETCH_MS));
    }
}
