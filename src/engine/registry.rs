use std::collections::HashMap;
use std::sync::Arc;

use ts_sound_bank::sounds::{Sound, SoundId};

use super::events::EventKind;

/// A sound's identity across reloads, in which its id may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NameKey(u32);

/// What happened to the requests for one sound since the manager was created. Counts wrap at 2^32.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// All requests.
    pub requested: u32,
    /// Those that got a voice.
    pub started: u32,
    /// Those that were turned away at once.
    pub refused: u32,
    /// Those that were stopped for another play.
    pub displaced: u32,
    /// Those that waited, and then got no voice.
    pub dropped: u32,
}

impl Counters {
    pub(super) fn count_request(&mut self) {
        self.requested = self.requested.wrapping_add(1);
    }

    /// Counts an event. Requests are counted separately, because they have no event of their own.
    pub fn count(&mut self, kind: EventKind) {
        let counter = match kind {
            EventKind::Started => &mut self.started,
            EventKind::Refused => &mut self.refused,
            EventKind::Displaced => &mut self.displaced,
            EventKind::Dropped => &mut self.dropped,
            EventKind::Queued | EventKind::Resting | EventKind::Resumed | EventKind::Ended => return,
        };
        *counter = counter.wrapping_add(1);
    }
}

/// The state of a sound that outlasts its plays.
#[derive(Default)]
pub(super) struct Record {
    pub(super) sequence_index: u32,
    pub(super) counters: Counters,
}

/// Every sound name that has been loaded, and its record.
#[derive(Default)]
pub(super) struct SoundRegistry {
    by_name: HashMap<String, NameKey>,
    by_id: Vec<NameKey>,
    records: Vec<Record>,
}

impl SoundRegistry {
    pub(super) fn register_sounds(&mut self, sounds: &[Arc<Sound>]) {
        self.by_name.reserve(sounds.len().saturating_sub(self.by_name.len()));
        self.by_id = sounds.iter().map(|sound| self.key_for(sound)).collect();
    }

    /// Takes a sound that has been added at the end of the table. One that was replaced keeps its name and its key.
    pub(super) fn register_sound(&mut self, id: SoundId, sound: &Sound) {
        if id.index() == self.by_id.len() {
            let key = self.key_for(sound);
            self.by_id.push(key);
        }
    }

    fn key_for(&mut self, sound: &Sound) -> NameKey {
        *self.by_name.entry(sound.name.to_ascii_uppercase()).or_insert_with(|| {
            self.records.push(Record::default());
            NameKey(self.records.len() as u32 - 1)
        })
    }

    pub(super) fn key(&self, id: SoundId) -> NameKey {
        self.by_id[id.index()]
    }

    pub(super) fn record(&mut self, key: NameKey) -> &mut Record {
        &mut self.records[key.0 as usize]
    }

    pub(super) fn sequence_index(&self, key: NameKey) -> u32 {
        self.records[key.0 as usize].sequence_index
    }

    pub(super) fn counters(&self, id: SoundId) -> Counters {
        self.records[self.key(id).0 as usize].counters
    }
}
