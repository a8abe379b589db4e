//! What cannot be read back from the game, and so goes into a saved game.
//!
//! The format is UTF-8 text with one record on each line and tabs between the fields. It starts with `ts-sound` and
//! the version, and ends with `end`. Players keep their saves, so every released version must stay readable.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::keys::{Key, Keys, Section, SoundName};
use super::world::ObjectId;
use crate::game::shroud::Coord;

const VERSION: u32 = 1;

/// Stands for the waypoint of a sound that was attached through a tag.
const NO_WAYPOINT: &str = "-";

#[derive(Debug, Default, PartialEq)]
pub struct Saved {
    pub keys: Keys,
    pub attachments: BTreeMap<ObjectId, Attachment>,
    pub waypoint_loops: BTreeSet<WaypointLoop>,
    /// The buildings that have been in service. Only they play their `NotWorkingSound=`.
    pub has_worked: BTreeSet<ObjectId>,
}

/// A sound that a trigger has attached to an object.
#[derive(Debug, PartialEq)]
pub struct Attachment {
    pub sound: SoundName,
    pub waypoint: Option<i32>,
}

/// An endless loop that a trigger has started on open ground.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WaypointLoop {
    pub waypoint: i32,
    pub coord: Coord,
    pub sound: SoundName,
}

impl Saved {
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let damaged = || "it is damaged".to_owned();
        let text = str::from_utf8(bytes).map_err(|_| damaged())?;
        let (version, rest) =
            text.strip_prefix("ts-sound\t").and_then(|rest| rest.split_once('\n')).ok_or_else(damaged)?;
        if version.parse::<u32>().map_err(|_| damaged())? > VERSION {
            return Err(format!("a newer ts-sound wrote it, in format {version}"));
        }
        let mut saved = Self::default();
        for record in rest.strip_suffix("end\n").ok_or_else(damaged)?.lines() {
            saved.read_record(&record.split('\t').collect::<Vec<_>>()).ok_or_else(damaged)?;
        }
        Ok(saved)
    }

    fn read_record(&mut self, fields: &[&str]) -> Option<()> {
        match *fields {
            [file @ ("rules" | "art"), name, key, ref sounds @ ..] => {
                let section = if file == "art" { Section::Art(name.into()) } else { Section::Rules(name.into()) };
                let key = Key::ALL.into_iter().find(|known| known.name() == key)?;
                self.keys.0.insert((section, key), sounds.iter().map(|&sound| sound.into()).collect());
            }
            ["attached", object, waypoint, sound] => {
                let waypoint = if waypoint == NO_WAYPOINT { None } else { Some(waypoint.parse().ok()?) };
                self.attachments.insert(object.parse().ok()?, Attachment { sound: sound.into(), waypoint });
            }
            ["waypoint", waypoint, x, y, z, sound] => {
                let coord = Coord { x: x.parse().ok()?, y: y.parse().ok()?, z: z.parse().ok()? };
                self.waypoint_loops.insert(WaypointLoop {
                    waypoint: waypoint.parse().ok()?,
                    coord,
                    sound: sound.into(),
                });
            }
            ["worked", object] => _ = self.has_worked.insert(object.parse().ok()?),
            _ => return None,
        }
        Some(())
    }
}

/// Writes the stored form.
impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "ts-sound\t{VERSION}")?;
        for ((section, key), sounds) in &self.keys.0 {
            let (file, name) = match section {
                Section::Rules(name) => ("rules", name),
                Section::Art(name) => ("art", name),
            };
            writeln!(f, "{file}\t{name}\t{}\t{}", key.name(), sounds.join("\t"))?;
        }
        for (object, Attachment { sound, waypoint }) in &self.attachments {
            let waypoint = waypoint.map_or(NO_WAYPOINT.into(), |waypoint| waypoint.to_string());
            writeln!(f, "attached\t{object}\t{waypoint}\t{sound}")?;
        }
        for WaypointLoop { waypoint, coord: Coord { x, y, z }, sound } in &self.waypoint_loops {
            writeln!(f, "waypoint\t{waypoint}\t{x}\t{y}\t{z}\t{sound}")?;
        }
        for object in &self.has_worked {
            writeln!(f, "worked\t{object}")?;
        }
        writeln!(f, "end")
    }
}
