//! Decoded samples, kept within a budget. Those of the sound that was played longest ago go first.

use std::sync::Arc;

use ts_sound_bank::sounds::{Sound, SoundId};
use ts_sound_formats::decode::Sample;
use ts_sound_formats::files::{SourceId, Sources};

use super::catalog::{Catalog, Decoding, Loads, Warn};
use super::clip::Clip;
use super::loader::Loader;
use super::lru::Lru;
use super::set::{SampleMask, SampleSet};

pub(crate) struct Cache {
    catalog: Catalog,
    budget: usize,
    /// By sound id, so that playing a cached sound hashes no name.
    slots: Vec<Slot>,
    /// The sounds that hold samples.
    lru: Lru,
}

struct Slot {
    sound: Arc<Sound>,
    probed: SampleMask,
    loads: SampleMask,
    /// What keeps the sound's samples in memory.
    set: Option<Arc<SampleSet>>,
    /// The samples of `set` that are known to be the right ones still.
    current: SampleMask,
}

impl Cache {
    pub(crate) fn new(budget: usize) -> Self {
        Self { catalog: Catalog::new(), budget, slots: Vec::new(), lru: Lru::default() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.catalog.bytes()
    }

    pub(crate) fn is_over_budget(&self) -> bool {
        self.bytes() > self.budget
    }

    pub(crate) fn sources(&self) -> &Arc<Sources> {
        &self.catalog.sources
    }

    /// Leaves decoding to a worker from now on, and gives what that worker is to run.
    pub(crate) fn loader(&mut self) -> &Arc<Loader> {
        self.catalog.loader.get_or_insert_with(|| {
            let loader = Loader::new(Arc::clone(&self.catalog.sources), self.catalog.pool.clone(), self.budget / 4);
            loader.scan(self.slots.iter().map(|slot| Arc::clone(&slot.sound)).collect());
            Arc::new(loader)
        })
    }

    pub(crate) fn loader_if_any(&self) -> Option<&Arc<Loader>> {
        self.catalog.loader.as_ref()
    }

    /// Takes a new table. All that came from files is forgotten, so that an edited file is read afresh.
    pub(crate) fn set_sounds(&mut self, sounds: &[Arc<Sound>]) {
        let none = SampleMask::default();
        let slot = |sound| Slot { sound: Arc::clone(sound), probed: none, loads: none, set: None, current: none };
        (self.slots, self.lru) = (sounds.iter().map(slot).collect(), Lru::default());
        self.catalog.forget_all();
        self.catalog.loader.iter().for_each(|loader| loader.scan(sounds.into()));
    }

    /// Takes one sound that has been added to the table, or replaced in it.
    pub(crate) fn set_sound(&mut self, id: SoundId, sound: &Arc<Sound>) {
        let none = SampleMask::default();
        let slot = Slot { sound: Arc::clone(sound), probed: none, loads: none, set: None, current: none };
        match self.slots.get_mut(id.index()) {
            Some(old) => {
                if std::mem::replace(old, slot).set.is_some() {
                    self.lru.remove(id.index());
                }
            }
            None => self.slots.push(slot),
        }
    }

    /// Takes a table for a replay. The samples are kept if its sounds name the same, and the same is kept of them.
    #[cfg(feature = "scenes")]
    pub(crate) fn edit_sounds(&mut self, sounds: &[Arc<Sound>], keeps: super::catalog::Keeps) {
        let is_alike = |(slot, sound): (&Slot, &Arc<Sound>)| slot.sound.samples == sound.samples;
        if std::mem::replace(&mut self.catalog.keeps, keeps) == keeps
            && self.slots.len() == sounds.len()
            && self.slots.iter().zip(sounds).all(is_alike)
        {
            self.slots.iter_mut().zip(sounds).for_each(|(slot, sound)| slot.sound = Arc::clone(sound));
        } else {
            self.set_sounds(sounds);
        }
    }

    /// Takes new sources. Only the samples for which `is_outdated` holds, given name and source, are read again.
    pub(crate) fn set_sources(&mut self, sources: Sources, is_outdated: impl Fn(&str, SourceId) -> bool) {
        self.catalog.sources = Arc::new(sources);
        self.catalog.forget(&is_outdated);
        self.catalog.loader.iter().for_each(|loader| loader.set_sources(&self.catalog.sources, &is_outdated));
        self.check_again();
    }

    pub(crate) fn add(&mut self, name: &str, sample: Sample) {
        self.catalog.add(name, sample);
        for slot in &mut self.slots {
            (slot.probed, slot.current) = Default::default();
        }
    }

    pub(crate) fn added(&self, name: &str) -> Option<Arc<Clip>> {
        self.catalog.added(name)
    }

    /// Whether the sample at `index` of a sound can be played. Nothing is decoded for this but its first frames.
    #[inline]
    pub(crate) fn loads(&mut self, id: SoundId, sound: &Sound, index: u8, warn: Warn) -> bool {
        match Slot::of(&mut self.slots, id, sound) {
            Some(slot) if slot.probed.contains(index) => slot.loads.contains(index),
            _ => self.probe(id, sound, index, warn),
        }
    }

    #[cold]
    fn probe(&mut self, id: SoundId, sound: &Sound, index: u8, warn: Warn) -> bool {
        let loads = self.catalog.probe(&sound.samples[usize::from(index)], sound, warn);
        if let Some(slot) = Slot::of(&mut self.slots, id, sound).filter(|_| loads != Loads::NotThisTime) {
            slot.probed = slot.probed.with(index);
            slot.loads = if loads == Loads::Yes { slot.loads.with(index) } else { slot.loads.without(index) };
        }
        loads == Loads::Yes
    }

    /// A set with all of the `wanted` samples of a sound, or else one of them that does not load.
    #[inline]
    pub(crate) fn fetch(
        &mut self,
        id: SoundId,
        sound: &Sound,
        wanted: SampleMask,
        decoding: Decoding,
        warn: Warn,
    ) -> Result<Arc<SampleSet>, u8> {
        if let Some(Slot { set: Some(set), current, .. }) = Slot::of(&mut self.slots, id, sound)
            && current.covers(wanted)
        {
            self.lru.touch(id.index());
            return Ok(Arc::clone(set));
        }
        self.fetch_by_name(id, sound, wanted, decoding, warn)
    }

    /// Ends a call that may have read files.
    #[inline]
    pub(crate) fn close_files(&mut self) {
        self.catalog.close_files();
    }

    /// Takes in what the worker has found wrong, and tells whether that touches a sample in memory.
    pub(crate) fn take_outcomes(&mut self, warn: Warn) -> bool {
        let is_outdated = self.catalog.take_outcomes(warn);
        if is_outdated {
            self.check_again();
        }
        is_outdated
    }

    #[cold]
    fn fetch_by_name(
        &mut self,
        id: SoundId,
        sound: &Sound,
        wanted: SampleMask,
        decoding: Decoding,
        warn: Warn,
    ) -> Result<Arc<SampleSet>, u8> {
        let mut clips: Vec<Option<Arc<Clip>>> = Vec::new();
        for (index, name) in (0..).zip(&sound.samples) {
            let mut clip = self.catalog.in_memory(name);
            if clip.is_none() && wanted.contains(index) {
                clip = self.catalog.load(name, sound, decoding, warn);
                if clip.is_none() {
                    Slot::of(&mut self.slots, id, sound)
                        .into_iter()
                        .for_each(|slot| slot.probed = slot.probed.without(index));
                    return Err(index);
                }
            }
            clips.push(clip);
        }
        let set = Arc::new(SampleSet::new(clips));
        if let Some(slot) = Slot::of(&mut self.slots, id, sound) {
            (slot.set, slot.current) = (Some(Arc::clone(&set)), set.loaded());
            (slot.probed, slot.loads) = (slot.probed.union(slot.current), slot.loads.union(slot.current));
            self.lru.touch(id.index());
        }
        self.trim();
        Ok(set)
    }

    /// Drops samples that no play uses until the rest fit the budget.
    pub(crate) fn trim(&mut self) {
        for _ in 0..self.lru.len() {
            let Some(oldest) = self.lru.oldest().filter(|_| self.is_over_budget()) else { return };
            match self.slots[oldest].set.take_if(|set| Arc::strong_count(set) == 1) {
                Some(_) => self.lru.remove(oldest),
                None => self.lru.touch(oldest),
            }
        }
    }

    /// After the catalog has forgotten samples: each sound lets go of those, and keeps the rest.
    fn check_again(&mut self) {
        for (index, slot) in self.slots.iter_mut().enumerate() {
            slot.probed = SampleMask::default();
            if slot.set.is_some() {
                let set = SampleSet::new(slot.sound.samples.iter().map(|name| self.catalog.in_memory(name)));
                slot.current = set.loaded();
                slot.set = (!slot.current.is_empty()).then(|| Arc::new(set));
                if slot.set.is_none() {
                    self.lru.remove(index);
                }
            }
        }
    }
}

impl Slot {
    /// Nothing for the sound of a play that was requested under an earlier table.
    #[inline]
    fn of<'a>(slots: &'a mut [Self], id: SoundId, sound: &Sound) -> Option<&'a mut Self> {
        slots.get_mut(id.index()).filter(|slot| std::ptr::eq(&*slot.sound, sound))
    }
}
