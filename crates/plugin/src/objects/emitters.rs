//! Starting and ending the emitters of objects and waypoints.

use ts_sound::{Control, Manager, Place, PlayError, PlayParams, SoundId};

use super::world::ObjectId;
use crate::log;

/// An object plays at most one sound in each slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    /// `AmbientSound=`.
    Ambient,
    /// The sound that a trigger has attached.
    Attached,
    /// The sound of moving, of working or not working, or of an animation running.
    Activity,
}

impl Slot {
    pub const ALL: [Self; 3] = [Self::Ambient, Self::Attached, Self::Activity];

    /// The emitter's key. In a trace, its last digit is the slot and the rest is the object's id.
    pub fn key(self, object: ObjectId) -> u64 {
        u64::from(object.cast_unsigned()) * 10 + self as u64
    }
}

/// The emitter's key for the `number`th loop that has been started at a waypoint.
pub fn waypoint_key(number: u64) -> u64 {
    number * 10 + Slot::ALL.len() as u64
}

/// How sounds start in one frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Fresh,
    /// The player did not hear them begin, as after loading a game. Endless loops skip their attack, and other sounds
    /// are left out.
    Midway,
}

pub fn start(manager: &mut Manager, key: u64, name: &str, place: Place, start: Start) {
    let Some(sound) = manager.find(name) else { return };
    let params = PlayParams::default().place(place);
    let params = match start {
        Start::Fresh => params,
        Start::Midway if is_endless(manager, sound) => params.skip_attack(),
        Start::Midway => return,
    };
    if let Err(PlayError::Failed(error)) = manager.add_emitter(key, sound, params) {
        log::once(format_args!("warning: {name} is left out: {error}"));
    }
}

/// Sends a loop to its decay, and cuts any other sound.
pub fn stop(manager: &mut Manager, key: u64) {
    match manager.emitter(key) {
        Some(emitter) if is_loop(manager, emitter.sound) => manager.release_emitter(key),
        Some(_) => manager.remove_emitter(key),
        None => return,
    };
}

pub fn is_endless(manager: &Manager, sound: SoundId) -> bool {
    manager.sound(sound).is_ok_and(|sound| sound.is_endless())
}

pub fn is_loop(manager: &Manager, sound: SoundId) -> bool {
    manager.sound(sound).is_ok_and(|sound| sound.control.contains(Control::LOOP))
}
