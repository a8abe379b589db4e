//! Reads the game's objects, their types and its trigger actions. Nothing here writes to them.
//!
//! None of these handles may be kept after the hook that got it has returned.

use std::ffi::{CString, c_char};

use super::fpu::FpuMode;
use super::shroud::{self, Coord};
use super::sites::{self, layout};
use super::state::{self, NONE, call, list, read, variable};
use crate::objects::keys::{Key, Section};
use crate::objects::world::{self, Address, Kind, Object as _, ObjectId, ObjectType, Presence, TypeId};
use crate::windows;

/// The game's INI reader keeps no more of a line than this.
const LONGEST_VALUE: usize = 512;

/// A unit, a building, an animation or anything else that can be on the map.
#[derive(Clone, Copy)]
pub struct Object(usize);

/// Every object. The scenario must be between two frames, so that no object is half made.
pub fn all() -> impl DoubleEndedIterator<Item = Object> {
    list(sites::OBJECTS).map(Object)
}

/// The objects on the map whose tag has this trigger.
pub fn tagged(trigger: usize) -> impl Iterator<Item = ObjectId> {
    let has_trigger = move |tag: usize| {
        // SAFETY: the site is checked, and the function only compares `trigger` with the tag's own.
        unsafe { call!(sites::TAG_HAS_TRIGGER.address(), extern "thiscall" fn(usize, usize) -> u8, tag, trigger) != 0 }
    };
    let is_tagged = move |object: &Object| {
        let tag = object.field::<usize>(layout::TAG);
        tag != 0 && object.presence() == Presence::OnMap && object.flag(layout::IS_PLACED) && has_trigger(tag)
    };
    all().filter(is_tagged).map(|object| object.id())
}

/// The building in the cell at `coord`, or else its terrain object.
pub fn fixture_at(coord: Coord) -> Option<ObjectId> {
    let cell = state::cell(shroud::cell_under(coord)?)?;
    let object = |address: usize| (address != 0).then_some(Object(address));
    // SAFETY: it is one of the map's cells.
    let first = object(unsafe { read(cell + layout::FIRST_OBJECT_IN_CELL) });
    let find = |kind| {
        std::iter::successors(first, |last| object(last.field(layout::NEXT_IN_CELL))).find(|it| it.kind() == kind)
    };
    find(Kind::Building).or_else(|| find(Kind::Terrain)).map(|object| object.id())
}

/// Whether the game requests this sound because an animation has just started. The caller cannot tell, because
/// Vinifera starts animations with its own code.
pub fn is_animations_report(game_id: i32, coord: Coord) -> bool {
    let has_sound = |object: Object, type_field, sound_field| {
        let object_type = object.field::<usize>(type_field);
        object_type != 0 && Type(object_type).sound(sound_field) == Some(game_id)
    };
    let is_its_animation = |it: Object| has_sound(it, layout::ANIMATION_TYPE, layout::REPORT) && it.centre() == coord;
    let is_its_voxel = |it| has_sound(it, layout::VOXEL_ANIMATION_TYPE, layout::START_SOUND);
    list(sites::ANIMATIONS).map(Object).any(is_its_animation)
        || list(sites::VOXEL_ANIMATIONS).map(Object).any(is_its_voxel)
}

impl Object {
    fn object_type(self) -> Type {
        // SAFETY: the object is whole, and this method only returns a field.
        Type(unsafe { call!(self.method(layout::TYPE_METHOD), extern "thiscall" fn(usize) -> usize, self.0) })
    }

    fn kind(self) -> Kind {
        // SAFETY: every object has this method, which returns a constant.
        match unsafe { call!(self.method(layout::KIND_METHOD), extern "thiscall" fn(usize) -> i32, self.0) } {
            layout::UNIT | layout::AIRCRAFT | layout::INFANTRY => Kind::Mover,
            layout::BUILDING => Kind::Building,
            layout::ANIMATION => Kind::Animation,
            layout::VOXEL_ANIMATION => Kind::VoxelAnimation,
            layout::TERRAIN => Kind::Terrain,
            _ => Kind::Other,
        }
    }

    fn method(self, slot: usize) -> usize {
        // SAFETY: an object starts with the address of its method table, and `slot` is from `layout`.
        unsafe { read(self.field::<usize>(0) + slot) }
    }

    fn flag(self, offset: usize) -> bool {
        self.field::<u8>(offset) != 0
    }

    fn field<T: Copy>(self, offset: usize) -> T {
        // SAFETY: the game has just listed the object, and this file asks only for integers that its kind has.
        unsafe { read(self.0 + offset) }
    }
}

impl world::Object for Object {
    fn address(&self) -> Address {
        self.0
    }

    fn id(&self) -> ObjectId {
        self.field(layout::ID)
    }

    fn type_id(&self) -> Option<TypeId> {
        Some(self.object_type().0).filter(|&address| address != 0)
    }

    fn read_type(&self) -> ObjectType {
        let (kind, object_type) = (self.kind(), self.object_type());
        let files = if kind == Kind::Animation { vec![Ini(sites::ART)] } else { Ini::rules() };
        let report = match kind {
            Kind::Animation => object_type.sound(layout::REPORT),
            Kind::VoxelAnimation => object_type.sound(layout::START_SOUND),
            _ => None,
        };
        let keys = files.iter().flat_map(|&ini| object_type.keys(ini)).collect();
        let has_next = kind == Kind::Animation && object_type.value(files[0], "Next").is_some();
        ObjectType { kind, section: object_type.section(files[0]), report, has_next, keys }
    }

    fn presence(&self) -> Presence {
        if !self.flag(layout::IS_ACTIVE) {
            Presence::Removed
        } else if self.flag(layout::IS_IN_LIMBO) {
            Presence::InLimbo
        } else {
            Presence::OnMap
        }
    }

    fn centre(&self) -> Coord {
        type Method = extern "thiscall" fn(usize, &mut Coord) -> usize;
        let (_fpu, mut centre) = (FpuMode::as_in_game(), Coord::default());
        // SAFETY: every object has this method, which writes only to `centre`.
        unsafe { call!(self.method(layout::CENTRE_METHOD), Method, self.0, &mut centre) };
        centre
    }

    fn is_moving(&self) -> bool {
        let (_fpu, locomotor) = (FpuMode::as_in_game(), self.field::<usize>(layout::LOCOMOTOR));
        // SAFETY: the object is a mover, so this is its COM locomotor. The method writes nothing.
        locomotor != 0
            && unsafe {
                let is_moving_now = read(read::<usize>(locomotor) + layout::IS_MOVING_NOW_METHOD);
                call!(is_moving_now, extern "stdcall" fn(usize) -> u8, locomotor) != 0
            }
    }

    fn is_working(&self) -> bool {
        let mission = match self.field(layout::MISSION) {
            NONE => self.field(layout::NEXT_MISSION),
            mission => mission,
        };
        let _fpu = FpuMode::as_in_game();
        // SAFETY: the site is checked, the object is a building, and the function writes nothing.
        let has_power = unsafe { call!(sites::IS_POWERED_ON.address(), extern "thiscall" fn(usize) -> u8, self.0) };
        has_power != 0 && mission != layout::BEING_BUILT && mission != layout::BEING_SOLD
    }

    fn is_running(&self) -> bool {
        self.field::<i32>(layout::START_DELAY) == 0 && !self.flag(layout::IS_HALTED)
    }

    fn is_inert(&self) -> bool {
        self.flag(layout::IS_INERT)
    }
}

/// One of the game's INI objects.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Ini(usize);

impl Ini {
    /// The rules that the game keeps in memory, in the order that it reads them.
    fn rules() -> Vec<Self> {
        let mut files = vec![Self(variable(sites::RULES))];
        if is_firestorm_running() {
            files.push(Self(sites::FIRESTORM_RULES));
        }
        files
    }
}

fn is_firestorm_running() -> bool {
    // SAFETY: the site is checked.
    unsafe { call!(sites::ADDON_ENABLED.address(), extern "fastcall" fn(i32) -> u8, sites::FIRESTORM) != 0 }
}

/// The type of an object.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Type(usize);

impl Type {
    pub fn section(self, ini: Ini) -> Section {
        // SAFETY: every type holds its name there.
        let name = unsafe { state::text(self.0 + layout::TYPE_NAME) };
        if ini.0 == sites::ART { Section::Art(name) } else { Section::Rules(name) }
    }

    /// The sound keys in this type's section of `ini`.
    pub fn keys(self, ini: Ini) -> Vec<(Key, String)> {
        let keys = Key::ALL.into_iter().filter_map(|key| Some((key, self.value(ini, key.name())?)));
        // Vinifera plays `StopSound=` itself.
        keys.filter(|&(key, _)| key != Key::Stop || !windows::is_loaded(c"Vinifera.dll")).collect()
    }

    fn value(self, ini: Ini, key: &str) -> Option<String> {
        type GetString = extern "thiscall" fn(usize, usize, *const c_char, *const c_char, *mut u8, usize) -> i32;
        let (section, key) = (self.0 + layout::TYPE_NAME, CString::new(key).ok()?);
        let mut value = [0; LONGEST_VALUE];
        // SAFETY: the site is checked. The function writes a C string that fits the buffer.
        unsafe {
            let (address, buffer) = (sites::GET_STRING.address(), value.as_mut_ptr());
            let length = call!(address, GetString, ini.0, section, key.as_ptr(), c"".as_ptr(), buffer, LONGEST_VALUE);
            (length > 0).then(|| state::text(buffer as usize))
        }
    }

    fn sound(self, offset: usize) -> Option<i32> {
        // SAFETY: this file asks only for a sound that this kind of type has.
        Some(unsafe { read(self.0 + offset) }).filter(|&game_id| game_id != NONE)
    }
}

/// What a trigger action does to sounds.
#[derive(Clone, Copy)]
pub enum SoundAction {
    PlayAt { waypoint: i32 },
    StopAt { waypoint: i32 },
    Attach { game_id: i32 },
    Detach,
}

impl SoundAction {
    /// # Safety
    /// `action` is the address of a trigger action.
    pub unsafe fn read(action: usize) -> Option<Self> {
        let offsets = [layout::ACTION_NUMBER, layout::ACTION_WAYPOINT, layout::ACTION_SOUND];
        // SAFETY: as the caller promises.
        let [number, waypoint, game_id] = offsets.map(|offset| unsafe { read(action + offset) });
        match number {
            99 => Some(Self::PlayAt { waypoint }),
            137 => Some(Self::StopAt { waypoint }),
            138 => Some(Self::Attach { game_id }),
            139 => Some(Self::Detach),
            _ => None,
        }
    }
}
