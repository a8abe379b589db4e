//! What the rules need to know about the game. `game::objects` reads it from memory, and the tests make it up.

use ts_sound::{Place, SoundId};

use super::keys::{Key, Section};
use crate::game::shroud::Coord;

/// Unique within a scenario, and the same after a saved game is loaded. A newer object has a higher id. An id below 1
/// means none, and such an object never has a sound.
pub type ObjectId = i32;

/// Where an object is in memory.
pub type Address = usize;

/// Identifies an object's type until the scenario is cleared.
pub type TypeId = usize;

/// The running scenario, between two frames.
pub trait World {
    /// The game adds each new object at the end.
    fn objects(&self) -> impl DoubleEndedIterator<Item: Object>;

    fn place(&self, coord: Coord) -> Place;

    /// The sound that has this id in the game's own list.
    fn sound(&self, game_id: i32) -> Option<SoundId>;
}

pub trait Object {
    /// This is the only method that does not read the object.
    fn address(&self) -> Address;

    fn id(&self) -> ObjectId;

    fn type_id(&self) -> Option<TypeId>;

    /// Only for an object that has a type. This is slow, so it is called once for each type.
    fn read_type(&self) -> ObjectType;

    fn presence(&self) -> Presence;

    fn centre(&self) -> Coord;

    /// Only for a [`Kind::Mover`]. It is false for single frames in the middle of a journey.
    fn is_moving(&self) -> bool;

    /// Only for a [`Kind::Building`]: whether it is fully built, has power and is not being sold.
    fn is_working(&self) -> bool;

    /// Only for a [`Kind::Animation`]: whether it has started, and low power has not halted it.
    fn is_running(&self) -> bool;

    /// Only for a [`Kind::Animation`]: whether a trigger made it. The game plays its `Report=` before it becomes inert.
    fn is_inert(&self) -> bool;
}

#[derive(Clone)]
pub struct ObjectType {
    pub kind: Kind,
    pub section: Section,
    /// The game's id for an animation's `Report=`, or for a voxel animation's `StartSound=`.
    pub report: Option<i32>,
    /// Whether it is an animation with `Next=`, which goes on as another type.
    pub has_next: bool,
    /// The keys in the INI files that the game keeps in memory, in the order it reads them. The map is not kept.
    pub keys: Vec<(Key, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A vehicle, a soldier or an aircraft.
    Mover,
    Building,
    Animation,
    VoxelAnimation,
    Terrain,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    OnMap,
    /// It is in a factory or a transport, for example.
    InLimbo,
    /// It is about to be deleted.
    Removed,
}
