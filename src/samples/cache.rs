use std::collections::HashMap;
use std::sync::Arc;

use ts_sound_bank::sounds::{Sound, SoundId};
use ts_sound_formats::decode::Sample;
use ts_sound_formats::error::ErrorKind;
use ts_sound_formats::files::Sources;

use super::{Clip, SampleSet};

/// Decoded samples, kept within a budget. Those of the sound that was played longest ago go first.
pub(crate) struct Cache {
    budget: usize,
    bytes: usize,
    /// The host's own samples. They cannot be read again, so they stay, outside the budget.
    added: HashMap<String, Arc<Clip>>,
    read: HashMap<String, Reading>,
    /// By sound id, so that playing a cached sound hashes no name.
    kits: Vec<Option<Cached>>,
    uses: u64,
}

/// What came of looking for a sample in the sources.
enum Reading {
    Loaded(Arc<Clip>),
    /// It is absent, or does not decode.
    Missed,
    /// The disk or the host failed, and may not the next time.
    Failed,
}

struct Cached {
    kit: Arc<SampleSet>,
    last_use: u64,
    /// An outdated kit still holds its samples, so that they keep their place in the order of use.
    is_outdated: bool,
}

impl Cache {
    pub(crate) fn new(budget: usize) -> Self {
        Self { budget, bytes: 0, added: HashMap::new(), read: HashMap::new(), kits: Vec::new(), uses: 0 }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn is_over_budget(&self) -> bool {
        self.bytes > self.budget
    }

    pub(crate) fn add(&mut self, name: &str, sample: Sample) {
        self.added.insert(name.to_ascii_uppercase(), Arc::new(sample.into()));
        self.kits.iter_mut().flatten().for_each(|cached| cached.is_outdated = true);
    }

    pub(crate) fn added(&self, name: &str) -> Option<Arc<Clip>> {
        self.added.get(&name.to_ascii_uppercase()).cloned()
    }

    /// Forgets all that came from files, misses too. Live plays keep their own samples.
    pub(crate) fn forget_files(&mut self) {
        self.kits.clear();
        self.read.clear();
        self.bytes = 0;
    }

    /// The samples of a sound. `warn` hears once of each that does not load.
    pub(crate) fn kit(
        &mut self,
        id: SoundId,
        sound: &Sound,
        sources: &Sources,
        warn: &mut dyn FnMut(String),
    ) -> Arc<SampleSet> {
        self.uses += 1;
        if let Some(Some(cached @ Cached { is_outdated: false, .. })) = self.kits.get_mut(id.index()) {
            cached.last_use = self.uses;
            return Arc::clone(&cached.kit);
        }
        let mut is_outdated = false;
        let kit = Arc::new(SampleSet::new(sound.samples.iter().map(|name| {
            self.added(name).or_else(|| {
                let reading = self.read(name, sound, sources, warn);
                is_outdated |= matches!(reading, Reading::Failed);
                if let Reading::Loaded(sample) = reading { Some(Arc::clone(sample)) } else { None }
            })
        })));
        self.kits.resize_with(self.kits.len().max(id.index() + 1), || None);
        self.kits[id.index()] = Some(Cached { kit: Arc::clone(&kit), last_use: self.uses, is_outdated });
        kit
    }

    /// Drops samples that no play uses until the rest fit the budget.
    pub(crate) fn trim(&mut self) {
        while self.is_over_budget() {
            self.drop_unused_samples();
            if !self.is_over_budget() || self.drop_oldest_idle_kit().is_none() {
                return;
            }
        }
    }

    fn read(&mut self, name: &str, sound: &Sound, sources: &Sources, warn: &mut dyn FnMut(String)) -> &Reading {
        let key = name.to_ascii_uppercase();
        let is_new = !self.read.contains_key(&key);
        let reading = self.read.entry(key).or_insert(Reading::Failed);
        if let Reading::Failed = reading {
            *reading = match sources.read_sample(name, warn) {
                Ok((sample, _)) => {
                    self.bytes += size_of_val(&*sample.pcm);
                    Reading::Loaded(Arc::new(sample.into()))
                }
                Err(error) => {
                    if is_new {
                        warn(format!("sample {name} of {} does not load: {error}", sound.name));
                    }
                    if error.kind() == ErrorKind::Io { Reading::Failed } else { Reading::Missed }
                }
            };
        }
        reading
    }

    fn drop_unused_samples(&mut self) {
        self.read.retain(|_, known| match known {
            Reading::Loaded(sample) if Arc::strong_count(sample) == 1 => {
                self.bytes -= size(sample);
                false
            }
            _ => true,
        });
    }

    fn drop_oldest_idle_kit(&mut self) -> Option<Cached> {
        let idle = self.kits.iter_mut().filter(|slot| slot.as_ref().is_some_and(|c| Arc::strong_count(&c.kit) == 1));
        idle.min_by_key(|slot| slot.as_ref().map(|cached| cached.last_use))?.take()
    }
}

fn size(sample: &Clip) -> usize {
    size_of_val(sample.pcm())
}
