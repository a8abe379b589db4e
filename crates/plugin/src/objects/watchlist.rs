//! Picks the objects that a scan must read. A map can hold thousands of trees and explosions that make no sound, and
//! fetching each from memory in every frame would take most of the plug-in's time.

use std::collections::HashSet;

use foldhash::fast::FixedState;

use super::world::{Address, Object, ObjectId};

/// With the default, the next scan reads every object.
#[derive(Default)]
pub struct Watchlist {
    /// The highest id that a scan has read.
    newest: ObjectId,
    /// The game reuses addresses. That is harmless here, because it only causes an object to be read.
    addresses: HashSet<Address, FixedState>,
}

impl Watchlist {
    /// Returns the objects that are new, and those that have been watched since the last call. `all` is oldest first.
    pub fn take<O: Object>(&mut self, mut all: Vec<O>) -> Vec<O> {
        let is_old = |object: &O| (1..=self.newest).contains(&object.id());
        let new = all.split_off(all.iter().rposition(is_old).map_or(0, |last_old| last_old + 1));
        self.newest = new.iter().map(O::id).fold(self.newest, ObjectId::max);
        all.retain(|object| self.addresses.contains(&object.address()));
        self.addresses.clear();
        all.extend(new);
        all
    }

    /// Makes the next scan read this object again.
    pub fn watch(&mut self, object: &impl Object) {
        self.addresses.insert(object.address());
    }
}
