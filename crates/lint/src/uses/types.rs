//! Which sections of rules and art the game has a reason to read.

use std::collections::HashMap;
use std::rc::Rc;

use ts_sound_formats::ini::fold;
use ts_sound_formats::layout::{Ini, Section};

/// What the game reads a section as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    AudioVisual,
    CrateRules,
    Levitation,
    /// Any other section with a fixed name.
    General,
    Infantry,
    Vehicle,
    Aircraft,
    Building,
    Terrain,
    Overlay,
    Smudge,
    VoxelAnimation,
    SuperWeapon,
    Weapon,
    Projectile,
    Warhead,
    Animation,
    InfantryArt,
    ProjectileArt,
    Sequence,
}

use Kind::*;

const FIXED: [(&str, Kind); 6] = [
    ("AudioVisual", AudioVisual),
    ("CrateRules", CrateRules),
    ("LEVITATION", Levitation),
    ("General", General),
    ("CombatDamage", General),
    ("SpecialWeapons", General),
];

const LISTS: [(&str, Kind); 14] = [
    ("InfantryTypes", Infantry),
    ("VehicleTypes", Vehicle),
    ("AircraftTypes", Aircraft),
    ("BuildingTypes", Building),
    ("TerrainTypes", Terrain),
    ("OverlayTypes", Overlay),
    ("SmudgeTypes", Smudge),
    ("VoxelAnims", VoxelAnimation),
    ("SuperWeaponTypes", SuperWeapon),
    ("Animations", Animation),
    ("Warheads", Warhead),
    ("Projectiles", Projectile),
    ("Weapons", Weapon),
    ("WeaponTypes", Weapon),
];

/// The keys of the fixed sections that name animations although their names do not show it. Trailing numbers are
/// omitted.
const GENERAL_ANIMATIONS: &str = "AtmosphereEntry BarrelExplode Behind BombParachute BridgeExplosions ChronoBeam \
    ChronoBlast ChronoBlastDest ChronoPlacement ChronoSparkle ControlledAnimationType DamageFireTypes Dig \
    DrainAnimationType DropPod DropPodPuff EMPulseSparkles FlamingInfantry InfantryBrute InfantryExplode \
    InfantryHeadPop InfantryMutate InfantryNuked InfantryVirus IonBeam IonBlast LargeFire MetallicDebris MoveFlash \
    NukeTakeOff OnFire OreTwinkle Parachute SmallFire TreeFire VeinAttack Wake WarpAway WarpIn WarpOut \
    WeatherConBoltExplosion WeatherConBolts WeatherConClouds WebbedInfantry";

impl Kind {
    /// What a message calls a section of this kind.
    pub fn noun(self) -> &'static str {
        match self {
            AudioVisual => "[AudioVisual]",
            CrateRules => "[CrateRules]",
            Levitation => "[LEVITATION]",
            General => "a general section",
            Infantry => "infantry",
            Vehicle => "a vehicle",
            Aircraft => "an aircraft",
            Building => "a building",
            Terrain => "terrain",
            Overlay => "an overlay",
            Smudge => "a smudge",
            VoxelAnimation => "a voxel animation",
            SuperWeapon => "a superweapon",
            Weapon => "a weapon",
            Projectile => "a projectile",
            Warhead => "a warhead",
            Animation => "an animation",
            InfantryArt | ProjectileArt | Sequence => "an art section",
        }
    }

    fn is_in_art(self) -> bool {
        matches!(self, Animation | InfantryArt | ProjectileArt | Sequence)
    }

    /// Returns the kind of the types that `key` creates when it appears in a section of this kind.
    fn named_by(self, key: &str) -> Option<Self> {
        let unnumbered = key.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_techno = matches!(self, Infantry | Vehicle | Aircraft | Building);
        Some(match unnumbered {
            "Sequence" if self == InfantryArt => Sequence,
            "Trailer" if self == ProjectileArt => Animation,
            _ if matches!(self, InfantryArt | ProjectileArt | Sequence) => return None,
            "Image" if self == Infantry => InfantryArt,
            "Image" if self == Projectile => ProjectileArt,
            "Primary" | "Secondary" | "Elite" | "ElitePrimary" | "EliteSecondary" if is_techno => Weapon,
            "DeploysInto" if is_techno => Building,
            "UndeploysInto" | "FreeUnit" | "UnloadingClass" if is_techno => Vehicle,
            "Enslaves" if is_techno => Infantry,
            "Spawns" if is_techno => Aircraft,
            "Spawns" | "Next" if matches!(self, Animation | VoxelAnimation) => Animation,
            "Explosion" | "DeadBodies" | "SplashList" => Animation,
            "DebrisTypes" | "BarrelDebris" => VoxelAnimation,
            key if key.ends_with("VoxelDebris") => VoxelAnimation,
            key if matches!(self, General | AudioVisual) && GENERAL_ANIMATIONS.split(' ').any(|own| own == key) => {
                Animation
            }
            "Projectile" => Projectile,
            key if key.ends_with("SuperWeapon") => return None,
            key if key.ends_with("Weapon") || key.ends_with("WeaponType") => Weapon,
            key if key.ends_with("Warhead") => Warhead,
            key if ["Anim", "Anims", "AnimList", "Animation"].iter().any(|end| key.ends_with(end)) => Animation,
            _ => return None,
        })
    }
}

/// The types that exist, by their folded names. The first spelling of each is the header that the game looks for.
#[derive(Clone)]
pub struct Types {
    known: HashMap<Rc<str>, Vec<(Kind, Rc<str>)>>,
}

impl Types {
    pub fn new() -> Self {
        let mut types = Self { known: HashMap::new() };
        for (name, kind) in FIXED {
            types.add(kind, name);
        }
        types
    }

    /// Makes one pass over `rules`, as the game does. Returns the sections that the game reads from `rules`, and the
    /// `art` sections of newly created types.
    pub fn pass<'a>(&mut self, rules: &'a Ini, art: &'a Ini) -> Vec<(Kind, &'a Section)> {
        let mut read = Vec::new();
        for section in &rules.sections {
            let types = self.known.get(&*fold(&section.name)).into_iter().flatten();
            let types = types.filter(|(kind, name)| *name == section.name && !kind.is_in_art());
            read.extend(types.map(|&(kind, _)| (kind, section)));
        }

        let mut add = |kind: Kind, name: &str, read: &mut Vec<_>| {
            let is_new = self.add(kind, name);
            if is_new {
                let ini = if kind.is_in_art() { art } else { rules };
                read.extend(ini.section(name).map(|section| (kind, section)));
            }
            is_new
        };
        for (list, kind) in LISTS {
            for entry in rules.entries(list) {
                let has_image = || rules.section(&entry.value).is_some_and(|section| section.get("Image").is_some());
                if add(kind, &entry.value, &mut read) && kind == Infantry && !has_image() {
                    add(InfantryArt, &entry.value, &mut read);
                }
            }
        }
        let mut next = 0;
        while let Some(&(kind, section)) = read.get(next) {
            for entry in section.in_force() {
                if let Some(named) = kind.named_by(&entry.key) {
                    for name in entry.value.split(',') {
                        add(named, name, &mut read);
                    }
                }
            }
            next += 1;
        }
        read
    }

    /// Returns the header that the game looks for in the rules, if `header` differs from it only in letter case.
    pub fn other_spelling(&self, header: &str) -> Option<&Rc<str>> {
        let types = self.known.get(&*fold(header))?.iter().filter(|(kind, _)| !kind.is_in_art());
        let mut spellings = types.map(|(_, name)| name);
        spellings.clone().next().filter(|_| spellings.all(|name| **name != *header))
    }

    /// Adds a type, and returns whether it is new.
    fn add(&mut self, kind: Kind, name: &str) -> bool {
        let types = self.known.entry(fold(name).into()).or_default();
        let is_new = types.iter().all(|&(known, _)| known != kind);
        if is_new {
            types.push((kind, name.into()));
        }
        is_new
    }
}
