//! Picks the objects that a scan must read. A map can hold thousands of trees and explosions that make no sound, and
//! fetching each from memory in every frame would take most of the plug-in's time.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::world::{Address, Object, ObjectId};

/// With more watched objects than this, each is read in every second scan. Nobody hears that delay in such a crowd.
pub const CROWD: usize = 256;

/// In a crowd, blocks of this many consecutive ids alternate between odd and even scans. Blocks are faster than single
/// objects, because they are read from memory in sequence.
const BLOCK_IDS: u32 = 32;

/// Scans are numbered from 1. There is one in each frame.
pub type ScanNumber = u64;

#[derive(Default)]
pub struct Watchlist {
    scan: ScanNumber,
    /// The highest id that a scan has read.
    newest: ObjectId,
    /// For each watched object, the number of the scan that must read it. The key is the address, because getting the
    /// id would read the object. The game reuses addresses, which at worst causes a needless read.
    next_scans: HashMap<Address, ScanNumber, FixedState>,
    is_crowded: bool,
}

impl Watchlist {
    /// Returns the objects that this scan must read: watched ones that are due, and new ones. `all` is oldest first.
    pub fn begin_scan<O: Object>(&mut self, all: impl DoubleEndedIterator<Item = O>) -> Vec<O> {
        self.next_scans.retain(|_, next_scan| *next_scan > self.scan);
        self.scan += 1;
        self.is_crowded = self.next_scans.len() > CROWD;

        // Walk back to the first object that an earlier scan saw. An object with no id counts as new.
        let mut newest_first = all.rev().peekable();
        let mut new = Vec::new();
        while let Some(object) = newest_first.next_if(|object| !(1..=self.newest).contains(&object.id())) {
            new.push(object);
        }
        self.newest = new.iter().map(O::id).fold(self.newest, ObjectId::max);

        let is_due = |object: &O| self.next_scans.get(&object.address()) == Some(&self.scan);
        let due_count = self.next_scans.values().filter(|&&next_scan| next_scan == self.scan).count();
        newest_first.rev().filter(is_due).take(due_count).chain(new.into_iter().rev()).collect()
    }

    /// Makes a later scan read this object again, and returns that scan's number.
    pub fn watch(&mut self, object: &impl Object) -> ScanNumber {
        let turn = object.id().unsigned_abs() / BLOCK_IDS % 2;
        let is_its_turn_next = (self.scan + 1) % 2 == u64::from(turn);
        let next_scan = self.scan + if self.is_crowded && !is_its_turn_next { 2 } else { 1 };
        self.next_scans.insert(object.address(), next_scan);
        next_scan
    }

    /// The number of the scan that was begun last.
    pub fn scan(&self) -> ScanNumber {
        self.scan
    }

    /// Makes the next scan read every object.
    pub fn read_all_again(&mut self) {
        self.newest = 0;
    }
}
