//! SOUND.INI as an immutable table of sounds.

mod definition;
#[cfg(test)]
mod real_files;
mod sound;
#[cfg(test)]
mod tests;
mod values;

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use definition::{Definition, Key, MAX_LIMIT};
pub use sound::{Control, Sound, SoundId, SoundType};

use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::ini::{Diagnostic, Document, Entry, IniFile, Quoted, Report, Section, Value, closest, fold};

/// How many voices effects may be given.
pub const CHANNELS: RangeInclusive<usize> = 4..=32;
const DEFAULT_CHANNELS: usize = 16;
const MAX_SOUNDS: usize = 65_535;

/// What a game calls its lists, in the order that they are laid over each other.
pub const SOUND_INIS: [&str; 2] = ["SOUND.INI", "SOUND01.INI"];

pub const SOUND_LIST: &str = "SoundList";
pub const DEFAULTS: &str = "Defaults";
pub const GENERAL: &str = "General";
/// The sections that are not a sound's.
pub const OWN_SECTIONS: [&str; 3] = [SOUND_LIST, DEFAULTS, GENERAL];
pub const CHANNELS_KEY: &str = "Channels";
/// What rules and maps write for "no sound".
pub const NO_SOUND: &str = "<none>";

#[derive(Clone, Debug)]
pub struct Bank {
    sounds: Vec<Arc<Sound>>,
    ids: HashMap<Box<str>, SoundId>,
    channels: usize,
}

impl Default for Bank {
    fn default() -> Self {
        Self { sounds: Vec::new(), ids: HashMap::new(), channels: DEFAULT_CHANNELS }
    }
}

impl Bank {
    /// Reads `files`, each laid over those before it. Fails only past a limit.
    pub fn load(files: &[IniFile]) -> Result<(Self, Vec<Diagnostic>)> {
        let mut report = Report::default();
        let document = Document::read(files, &mut report)?;
        let table = Table::read(&document, &mut report)?;
        let sounds: Vec<_> = table.sounds.into_iter().map(|(_, definition)| Arc::new(definition.sound)).collect();
        let mut ids: HashMap<_, _> =
            sounds.iter().zip(0..).map(|(sound, id)| (fold(&sound.name), SoundId::new(id))).collect();
        ids.remove(&fold(NO_SOUND));
        Ok((Self { sounds, ids, channels: table.channels }, report.finish(files)))
    }

    /// In the order of their ids.
    pub fn sounds(&self) -> &[Arc<Sound>] {
        &self.sounds
    }

    pub fn sound(&self, id: SoundId) -> Result<&Arc<Sound>> {
        let count = self.sounds.len();
        let unknown =
            || ErrorKind::Argument.because(format_args!("there is no sound {}; the table has {count}", id.index()));
        self.sounds.get(id.index()).ok_or_else(unknown)
    }

    pub fn find(&self, name: &str) -> Option<SoundId> {
        self.ids.get(&fold(name)).copied()
    }

    /// Like [`Self::find`], with an error that names the sound most likely meant.
    pub fn lookup(&self, name: &str) -> Result<SoundId> {
        self.find(name).ok_or_else(|| {
            let meant = closest(name, self.sounds.iter().map(|sound| &*sound.name));
            let hint = meant.map(|meant| format!("; did you mean {}?", Quoted(meant))).unwrap_or_default();
            ErrorKind::NotFound.because(format_args!("{} is not in [{SOUND_LIST}]{hint}", Quoted(name)))
        })
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    pub fn edit(&mut self, id: SoundId) -> &mut Sound {
        Arc::make_mut(&mut self.sounds[id.index()])
    }

    pub fn set_channels(&mut self, channels: usize) {
        self.channels = channels;
    }
}

/// What a document defines, still tied to its lines.
pub struct Table<'a> {
    /// Each sound with the entry that lists it, in the order of their ids.
    pub sounds: Vec<(&'a Entry, Definition<'a>)>,
    pub channels: usize,
}

impl<'a> Table<'a> {
    pub fn read(document: &'a Document, report: &mut Report) -> Result<Self> {
        let listed = document.section(SOUND_LIST).map_or(Ok(Vec::new()), |list| listed(list, report))?;
        let defaults = Definition::defaults(document.section(DEFAULTS), report);
        let define = |entry: &'a Entry| (entry, defaults.derive(&entry.value, document.section(&entry.value), report));
        let sounds = listed.into_iter().map(define).collect();
        let channels = document.section(GENERAL).and_then(|general| channels(general, report));
        Ok(Self { sounds, channels: channels.unwrap_or(DEFAULT_CHANNELS) })
    }
}

/// The entries of `[SoundList]` that give a sound its id.
fn listed<'a>(list: &'a Section, report: &mut Report) -> Result<Vec<&'a Entry>> {
    let mut names = HashSet::new();
    let mut listed = list.merged();
    listed.retain(|entry| names.insert(fold(&entry.value)));
    if listed.len() > MAX_SOUNDS {
        let count = listed.len();
        return Err(ErrorKind::TooLarge.because(format_args!("[SoundList] has {count} sounds; the limit is 65,535")));
    }

    let mut holders = HashMap::new();
    for entry in &list.entries {
        if let Some(earlier) = holders.insert(fold(&entry.key), &entry.value)
            && !names.contains(&fold(earlier))
        {
            Value::new(entry, report)
                .warn(format_args!("uses the key of {} again, which drops that sound", Quoted(earlier)))
                .fix("give each sound a key of its own");
        }
    }
    Ok(listed)
}

fn channels(general: &Section, report: &mut Report) -> Option<usize> {
    definition::report_unknown_keys(general, &[CHANNELS_KEY], report);
    let mut value = Value::new(general.get(CHANNELS_KEY)?, report);
    let channels = usize::try_from(value.whole()?).unwrap_or(0);
    Some(value.hold(channels, CHANNELS))
}
