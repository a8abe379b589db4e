//! One object that has sounds, followed from frame to frame.

use std::sync::Arc;

use fastrand::Rng;
use ts_sound::{Manager, Place};

use super::emitters::{self, Slot, Start};
use super::keys::{SoundName, TypeSounds};
use super::watchlist::ScanNumber;
use super::world::{Kind, Object, ObjectId, Presence, World};
use crate::game::shroud::Coord;

/// A unit pauses for single frames on a journey. It has stopped once it stands still for longer than this.
const LONGEST_PAUSE_FRAMES: u64 = 3;

/// A sound follows its object in steps of a quarter of a cell, which are too small to hear. That saves most moves.
const STEP_LEPTONS: u32 = 64;

pub struct Tracked {
    id: ObjectId,
    sounds: Arc<TypeSounds>,
    /// Where its sounds are.
    position: Option<(Coord, Place)>,
    /// The sound that was started in each slot. A one-shot stays here after its end, so that it is not started again.
    started: [Option<SoundName>; 3],
    journey: Option<Journey>,
    pub has_worked: bool,
    is_inert: bool,
    /// The scan that reads the object next. If that scan does not find it, the object is gone.
    pub next_scan: ScanNumber,
}

struct Journey {
    /// Which sound of `MoveSound=` was drawn.
    choice: usize,
    /// The last scan that found the unit moving.
    last_moved: ScanNumber,
}

/// What all objects share in one scan.
pub struct Scan<'a, W> {
    pub number: ScanNumber,
    pub world: &'a W,
    pub manager: &'a mut Manager,
    pub rng: &'a mut Rng,
    pub start: Start,
}

impl Tracked {
    pub fn new(id: ObjectId, sounds: Arc<TypeSounds>, has_worked: bool) -> Self {
        let started = Default::default();
        Self { id, sounds, position: None, started, journey: None, has_worked, is_inert: false, next_scan: 0 }
    }

    /// Makes the object's emitters match what it does in this frame.
    pub fn update(
        &mut self,
        object: &impl Object,
        sounds: &Arc<TypeSounds>,
        attached: Option<&SoundName>,
        scan: &mut Scan<impl World>,
    ) {
        // An animation with `Next=` goes on as another type.
        if !Arc::ptr_eq(&self.sounds, sounds) {
            self.sounds = Arc::clone(sounds);
        }
        if object.presence() != Presence::OnMap {
            return self.silence(scan.manager);
        }
        let place = self.follow(object.centre(), scan);
        let activity = self.activity(object, sounds, scan);
        for (slot, wanted) in Slot::ALL.into_iter().zip([sounds.ambient.as_ref(), attached, activity]) {
            if self.started[slot as usize].as_ref() != wanted {
                self.end(slot, scan.manager);
                if let Some(sound) = wanted {
                    emitters::start(scan.manager, slot.key(self.id), sound, place, scan.start);
                }
                self.started[slot as usize] = wanted.cloned();
            }
        }
    }

    /// Ends all its sounds. They start anew if the object returns to the map.
    pub fn silence(&mut self, manager: &mut Manager) {
        self.journey = None;
        for slot in Slot::ALL {
            self.end(slot, manager);
        }
    }

    /// Lets the next scan start the slot's sound again.
    pub fn forget(&mut self, slot: Slot) {
        self.started[slot as usize] = None;
    }

    /// The sound to play when the object is removed, and where.
    pub fn stop_sound(&self) -> Option<(&SoundName, Place)> {
        let (_, place) = self.position.filter(|_| !self.is_inert)?;
        Some((self.sounds.stop.as_ref()?, place))
    }

    fn follow(&mut self, centre: Coord, scan: &mut Scan<impl World>) -> Place {
        if let Some((_, place)) = self.position.filter(|&(last, _)| last.distance_to(centre) < STEP_LEPTONS) {
            return place;
        }
        let place = scan.world.place(centre);
        self.position = Some((centre, place));
        for slot in Slot::ALL {
            if self.started[slot as usize].is_some() {
                scan.manager.move_emitter(slot.key(self.id), place);
            }
        }
        place
    }

    fn activity<'a>(
        &mut self,
        object: &impl Object,
        sounds: &'a TypeSounds,
        scan: &mut Scan<impl World>,
    ) -> Option<&'a SoundName> {
        match sounds.kind {
            Kind::Mover if !sounds.moving.is_empty() => self.move_sound(object.is_moving(), &sounds.moving, scan),
            Kind::Building if object.is_working() => {
                self.has_worked = true;
                sounds.working.as_ref()
            }
            Kind::Building if self.has_worked => sounds.not_working.as_ref(),
            Kind::Animation => {
                self.is_inert = object.is_inert();
                sounds.report.as_ref().filter(|_| object.is_running())
            }
            Kind::VoxelAnimation => sounds.report.as_ref(),
            _ => None,
        }
    }

    fn move_sound<'a>(
        &mut self,
        is_moving: bool,
        sounds: &'a [SoundName],
        scan: &mut Scan<impl World>,
    ) -> Option<&'a SoundName> {
        match &mut self.journey {
            None if is_moving => {
                self.journey = Some(Journey { choice: scan.rng.usize(..sounds.len()), last_moved: scan.number })
            }
            None => {}
            Some(journey) if is_moving => journey.last_moved = scan.number,
            Some(journey) if scan.number - journey.last_moved <= LONGEST_PAUSE_FRAMES => {}
            Some(_) => self.journey = None,
        }
        sounds.get(self.journey.as_ref()?.choice)
    }

    fn end(&mut self, slot: Slot, manager: &mut Manager) {
        if self.started[slot as usize].take().is_none() {
            return;
        }
        match slot {
            Slot::Ambient | Slot::Attached => emitters::stop(manager, slot.key(self.id)),
            // A one-shot, such as an engine revving up, plays to its end.
            Slot::Activity => _ = manager.release_emitter(slot.key(self.id)),
        }
    }
}
