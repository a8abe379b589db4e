//! Sounds that belong to the game's objects and waypoints. Once a frame, a scan makes the manager's emitters match
//! the objects. These rules are pure: they see the game only through [`World`].

mod emitters;
pub mod keys;
pub mod saved;
#[cfg(test)]
mod tests;
mod tracked;
mod watchlist;
pub mod world;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use emitters::{Slot, Start};
use fastrand::Rng;
use foldhash::fast::FixedState;
use indexmap::IndexMap;
use indexmap::map::Entry;
use keys::{Key, Section, SoundName, TypeSounds};
use saved::{Attachment, Saved, WaypointLoop};
use tracked::{Scan, Tracked};
use ts_sound::{Manager, PlayId, PlayParams, PlayState};
use watchlist::Watchlist;
use world::{Object, ObjectId, Presence, TypeId, World};

use crate::game::shroud::Coord;

/// Whether the player can hear the game. A network game goes on without the focus.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listener {
    Present,
    Away,
}

pub struct ObjectSounds {
    saved: Saved,
    /// A scan looks up each object here and in `tracked`, so both have a fast hash.
    types: HashMap<TypeId, Arc<TypeSounds>, FixedState>,
    /// The entries are in the order of the game's list. A scan then reads them in sequence, which is about twice as
    /// fast as at random, because they are not in the processor's cache.
    tracked: IndexMap<ObjectId, Tracked, FixedState>,
    watchlist: Watchlist,
    /// The emitter's key of each waypoint loop that has been started.
    waypoint_keys: BTreeMap<WaypointLoop, u64>,
    waypoint_loops_started: u64,
    /// Sounds with an end that were played at a waypoint, where a trigger can stop them.
    waypoint_plays: Vec<(i32, PlayId)>,
    next_start: Start,
    /// Never the game's generator, which every player of a network game must draw from alike.
    rng: Rng,
}

impl ObjectSounds {
    pub fn new(seed: u64) -> Self {
        Self {
            saved: Saved::default(),
            types: HashMap::default(),
            tracked: IndexMap::default(),
            watchlist: Watchlist::default(),
            waypoint_keys: BTreeMap::new(),
            waypoint_loops_started: 0,
            waypoint_plays: Vec::new(),
            // Until the game reads a type, a saved game may be loading.
            next_start: Start::Midway,
            rng: Rng::with_seed(seed),
        }
    }

    /// Forgets the scenario. The game clears it before each start, restart and load.
    pub fn clear(&mut self, manager: &mut Manager) {
        manager.clear_emitters();
        *self = Self::new(self.rng.u64(..));
    }

    /// Takes a type's keys from one INI file. The game reads its types only when a scenario starts afresh.
    pub fn read_type(&mut self, section: &Section, keys: &[(Key, String)], manager: &Manager) {
        self.next_start = Start::Fresh;
        self.forget_types();
        for (key, value) in keys {
            self.saved.keys.set(section, *key, value, manager);
        }
    }

    /// Removes every emitter. If another scan comes, it brings the loops back with their current definitions.
    pub fn suspend(&mut self, manager: &mut Manager) {
        manager.clear_emitters();
        self.forget_types();
        self.waypoint_keys.clear();
        if !self.tracked.is_empty() || !self.saved.waypoint_loops.is_empty() {
            self.next_start = Start::Midway;
        }
        for tracked in self.tracked.values_mut() {
            Slot::ALL.into_iter().for_each(|slot| tracked.forget(slot));
        }
    }

    pub fn saved(&self) -> &Saved {
        &self.saved
    }

    pub fn restore(&mut self, saved: Saved, manager: &mut Manager) {
        self.clear(manager);
        self.saved = saved;
    }

    /// Call it after each frame of the game's logic.
    pub fn scan(&mut self, world: &impl World, manager: &mut Manager, listener: Listener) {
        let start = std::mem::replace(&mut self.next_start, Start::Fresh);
        let start = if listener == Listener::Present { start } else { Start::Midway };
        self.update_objects(world, manager, start);
        self.drop_missing_objects(manager, start);
        self.start_waypoint_loops(world, manager, start);
    }

    /// Trigger action 99 with an endless loop. `holder` is the building or the terrain object at the waypoint.
    pub fn loop_at_waypoint(&mut self, waypoint: i32, coord: Coord, holder: Option<ObjectId>, sound: SoundName) {
        if let Some(object) = holder {
            self.add_attachment(object, Attachment { sound, waypoint: Some(waypoint) });
        } else {
            self.saved.waypoint_loops.insert(WaypointLoop { waypoint, coord, sound });
        }
    }

    /// Trigger action 99 with any other sound, which plays as it does without the plug-in.
    pub fn note_play_at_waypoint(&mut self, waypoint: i32, play: PlayId, manager: &Manager) {
        self.waypoint_plays.retain(|&(_, play)| manager.state(play) != PlayState::Gone);
        self.waypoint_plays.push((waypoint, play));
    }

    /// Trigger action 137.
    pub fn stop_at_waypoint(&mut self, waypoint: i32, manager: &mut Manager) {
        self.saved.attachments.retain(|_, attachment| attachment.waypoint != Some(waypoint));
        self.saved.waypoint_loops.retain(|placed| placed.waypoint != waypoint);
        for (_, key) in self.waypoint_keys.extract_if(.., |placed, _| placed.waypoint == waypoint) {
            emitters::stop(manager, key);
        }
        for (_, play) in self.waypoint_plays.extract_if(.., |&mut (at, _)| at == waypoint) {
            if manager.sound_of(play).is_some_and(|sound| emitters::is_loop(manager, sound)) {
                manager.leave_loop(play);
            } else {
                manager.stop(play, 0);
            }
        }
    }

    /// Trigger action 138, for one object.
    pub fn attach(&mut self, object: ObjectId, sound: SoundName, manager: &Manager) {
        self.add_attachment(object, Attachment { sound, waypoint: None });
        // A one-shot that has ended plays again.
        if let Some(tracked) = self.tracked.get_mut(&object)
            && manager.emitter(Slot::Attached.key(object)).is_none()
        {
            tracked.forget(Slot::Attached);
        }
    }

    /// Trigger action 139, for one object.
    pub fn detach(&mut self, object: ObjectId) {
        self.saved.attachments.remove(&object);
    }

    fn forget_types(&mut self) {
        self.types.clear();
        self.watchlist.read_all_again();
    }

    fn add_attachment(&mut self, object: ObjectId, attachment: Attachment) {
        self.saved.attachments.insert(object, attachment);
        if !self.tracked.contains_key(&object) {
            self.watchlist.read_all_again();
        }
    }

    fn update_objects(&mut self, world: &impl World, manager: &mut Manager, start: Start) {
        let objects = self.watchlist.begin_scan(world.objects()).into_iter();
        let mut scan = Scan { number: self.watchlist.scan(), world, manager, rng: &mut self.rng, start };
        let objects = objects.filter(|object| object.presence() != Presence::Removed);
        // In a short loop of its own, the processor can fetch many objects from memory at once.
        let typed: Vec<_> = objects.filter_map(|object| Some((object.type_id()?, object))).collect();
        for (type_id, object) in typed {
            let sounds = self.types.entry(type_id).or_insert_with(|| {
                let object_type = object.read_type();
                let report = object_type.report.and_then(|game_id| world.sound(game_id));
                Arc::new(TypeSounds::new(&object_type, report, &self.saved.keys, scan.manager))
            });
            let id = object.id();
            let attached = self.saved.attachments.get(&id).map(|attachment| &attachment.sound);
            let tracked = match self.tracked.entry(id) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(_) if sounds.is_silent() && attached.is_none() => {
                    if sounds.may_change {
                        self.watchlist.watch(&object);
                    }
                    continue;
                }
                Entry::Vacant(entry) => {
                    entry.insert(Tracked::new(id, Arc::clone(sounds), self.saved.has_worked.contains(&id)))
                }
            };
            let had_worked = tracked.has_worked;
            tracked.next_scan = self.watchlist.watch(&object);
            tracked.update(&object, sounds, attached, &mut scan);
            if tracked.has_worked && !had_worked {
                self.saved.has_worked.insert(id);
            }
        }
    }

    fn drop_missing_objects(&mut self, manager: &mut Manager, start: Start) {
        for (id, mut tracked) in self.tracked.extract_if(.., |_, tracked| tracked.next_scan <= self.watchlist.scan()) {
            tracked.silence(manager);
            self.saved.attachments.remove(&id);
            self.saved.has_worked.remove(&id);
            if let Some((name, place)) = tracked.stop_sound().filter(|_| start == Start::Fresh)
                && let Some(sound) = manager.find(name)
            {
                // A refusal is normal in a battle.
                _ = manager.play(sound, PlayParams::default().place(place));
            }
        }
    }

    fn start_waypoint_loops(&mut self, world: &impl World, manager: &mut Manager, start: Start) {
        for placed in &self.saved.waypoint_loops {
            if !self.waypoint_keys.contains_key(placed) {
                self.waypoint_loops_started += 1;
                let key = emitters::waypoint_key(self.waypoint_loops_started);
                self.waypoint_keys.insert(placed.clone(), key);
                emitters::start(manager, key, &placed.sound, world.place(placed.coord), start);
            }
        }
    }
}
