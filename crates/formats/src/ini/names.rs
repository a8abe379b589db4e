//! Names, which match in any letter case.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};

use hashbrown::HashTable;

/// Converts a name to the form used for comparison. As in the game, only ASCII letters are case-insensitive.
pub fn fold(name: &str) -> Box<str> {
    name.to_ascii_uppercase().into()
}

/// A name that hashes and compares as its [`fold`] would, without a copy.
pub(super) struct Folded<'a>(pub &'a str);

impl PartialEq for Folded<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(other.0)
    }
}

impl Hash for Folded<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for part in self.0.as_bytes().chunks(32) {
            let folded = &mut [0; 32][..part.len()];
            folded.copy_from_slice(part);
            folded.make_ascii_uppercase();
            hasher.write(folded);
        }
    }
}

/// A hash map from keys to positions. It stores no keys and looks them up by position, so millions take little memory.
#[derive(Debug, Default)]
pub(super) struct Index {
    positions: HashTable<u32>,
    hasher: RandomState,
}

impl Index {
    /// Reserves room, because growing reads every key again. The cap is for files that repeat one key many times.
    pub fn for_up_to(keys: usize) -> Self {
        Self { positions: HashTable::with_capacity(keys.min(100_000)), hasher: RandomState::new() }
    }

    pub fn get<K: Hash + PartialEq>(&self, key: K, key_at: impl Fn(u32) -> K) -> Option<u32> {
        self.positions.find(self.hasher.hash_one(&key), |&other| key_at(other) == key).copied()
    }

    /// Inserts `position`, and returns the position that previously had the same key.
    pub fn insert<K: Hash + PartialEq>(&mut self, position: u32, key_at: impl Fn(u32) -> K) -> Option<u32> {
        let key = key_at(position);
        let hash = self.hasher.hash_one(&key);
        if let Some(earlier) = self.positions.find_mut(hash, |&other| key_at(other) == key) {
            return Some(std::mem::replace(earlier, position));
        }
        self.positions.insert_unique(hash, position, |&other| self.hasher.hash_one(key_at(other)));
        None
    }
}
