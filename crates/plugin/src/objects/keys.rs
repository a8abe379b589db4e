//! The keys that give an object type its sounds, such as `AmbientSound=`.

use std::collections::BTreeMap;
use std::sync::Arc;

use ts_sound::{Manager, SoundId};

use super::world::{Kind, ObjectType};
use crate::log;

/// A sound is kept by name, because its id changes when the list is reloaded.
pub type SoundName = Arc<str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Ambient,
    Stop,
    Move,
    Working,
    NotWorking,
}

impl Key {
    pub const ALL: [Self; 5] = [Self::Ambient, Self::Stop, Self::Move, Self::Working, Self::NotWorking];

    /// As it is spelt in the rules, and in a saved game.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ambient => "AmbientSound",
            Self::Stop => "StopSound",
            Self::Move => "MoveSound",
            Self::Working => "WorkingSound",
            Self::NotWorking => "NotWorkingSound",
        }
    }

    fn applies_to(self, kind: Kind) -> bool {
        match self {
            Self::Ambient => true,
            Self::Stop => matches!(kind, Kind::Animation | Kind::VoxelAnimation),
            Self::Move => kind == Kind::Mover,
            Self::Working | Self::NotWorking => kind == Kind::Building,
        }
    }
}

/// Where a type is defined. An animation may have the same name as a type in the rules.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Rules(String),
    Art(String),
}

/// The keys of every type that has any. Only `MoveSound=` holds more than one sound.
#[derive(Debug, Default, PartialEq)]
pub struct Keys(pub BTreeMap<(Section, Key), Vec<SoundName>>);

impl Keys {
    /// Lays a value over the one from an earlier INI file. As with the game's own keys, a value that names no sound
    /// leaves the earlier one in place.
    pub fn set(&mut self, section: &Section, key: Key, value: &str, manager: &Manager) {
        let names = if key == Key::Move { value.split(',').collect() } else { vec![value] };
        let is_listed = |name: &&str| {
            let is_listed = manager.find(name).is_some();
            if !is_listed && !["", "none", "<none>"].iter().any(|none| name.eq_ignore_ascii_case(none)) {
                let (Section::Rules(section) | Section::Art(section)) = section;
                let key = key.name();
                log::once(format_args!("warning: {key}= in [{section}] names {name}, which is not in [SoundList]"));
            }
            is_listed
        };
        let sounds: Vec<_> = names.into_iter().map(str::trim).filter(is_listed).map(SoundName::from).collect();
        if !sounds.is_empty() {
            self.0.insert((section.clone(), key), sounds);
        }
    }
}

/// The sounds of one object type.
pub struct TypeSounds {
    pub kind: Kind,
    pub ambient: Option<SoundName>,
    pub stop: Option<SoundName>,
    pub moving: Vec<SoundName>,
    pub working: Option<SoundName>,
    pub not_working: Option<SoundName>,
    /// Only an endless loop. The game plays any other `Report=` itself.
    pub report: Option<SoundName>,
    /// Whether an object of this type can turn into another type, which may have sounds.
    pub may_change: bool,
}

impl TypeSounds {
    /// `keys` lacks every key after loading a game that was saved without the plug-in. The INI files that the game keeps
    /// in memory fill the gaps.
    pub fn new(object_type: &ObjectType, report: Option<SoundId>, keys: &Keys, manager: &Manager) -> Self {
        let ObjectType { kind, ref section, has_next, .. } = *object_type;
        let mut in_memory = Keys::default();
        for (key, value) in &object_type.keys {
            in_memory.set(section, *key, value, manager);
        }
        let all = |key: Key| {
            let entry = (section.clone(), key);
            let sounds = keys.0.get(&entry).or(in_memory.0.get(&entry));
            sounds.filter(|_| key.applies_to(kind)).cloned().unwrap_or_default()
        };
        let report = report.and_then(|id| manager.sound(id).ok()).filter(|sound| sound.is_endless());
        Self {
            kind,
            ambient: all(Key::Ambient).pop(),
            stop: all(Key::Stop).pop(),
            moving: all(Key::Move),
            working: all(Key::Working).pop(),
            not_working: all(Key::NotWorking).pop(),
            report: report.map(|sound| sound.name.as_str().into()),
            // Two small visceroids merge by giving one of them the large type.
            may_change: has_next || kind == Kind::Mover,
        }
    }

    pub fn is_silent(&self) -> bool {
        let Self { kind: _, ambient, stop, moving, working, not_working, report, may_change: _ } = self;
        moving.is_empty() && [ambient, stop, working, not_working, report].iter().all(|sound| sound.is_none())
    }
}
