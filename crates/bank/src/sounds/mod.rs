//! SOUND.INI as an immutable table of sounds.
//!
//! ```
//! use ts_sound_bank::sounds::Bank;
//! use ts_sound_formats::ini::IniFile;
//!
//! let ini = b"[SoundList]\n1=GUN\n[GUN]\nVolume=80\nPriority=hihg";
//! let (bank, diagnostics) = Bank::load(&[IniFile::new("SOUND.INI", ini)])?;
//! assert_eq!(bank.sound(bank.lookup("gun")?)?.volume, 0.8);
//! assert_eq!(diagnostics[0].fix.as_deref(), Some("did you mean `HIGH`?"));
//! # Ok::<(), ts_sound_formats::error::Error>(())
//! ```

mod clamping;
mod definition;
mod dialect;
#[cfg(test)]
mod real_files;
mod sound;
#[cfg(test)]
mod tests;
mod values;
mod yuris_revenge;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use definition::{Definition, Key, MAX_LIMIT};
pub use dialect::Dialect;
pub use sound::{Control, Sound, SoundId, SoundType};

use hashbrown::HashTable;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::ini::{
    CodePages, Diagnostic, Document, Entry, IniFile, Quoted, Report, Section, Value, closest, fold,
};

use crate::list;

/// The allowed number of voices for effects.
pub const CHANNELS: RangeInclusive<usize> = 4..=32;
const DEFAULT_CHANNELS: usize = 16;

/// The section that gives sounds their ids.
pub const SOUND_LIST: &str = "SoundList";
/// The section that sounds inherit from.
pub const DEFAULTS: &str = "Defaults";
/// The section with [`CHANNELS_KEY`].
pub const GENERAL: &str = "General";
/// The sections that are not a sound's.
pub const OWN_SECTIONS: [&str; 3] = [SOUND_LIST, DEFAULTS, GENERAL];
/// The key that says how many voices effects have.
pub const CHANNELS_KEY: &str = "Channels";
/// What rules and maps write for "no sound".
pub const NO_SOUND: &str = "<none>";

/// The sounds of a game, by id and by name.
#[derive(Clone, Debug)]
pub struct Bank {
    sounds: Vec<Arc<Sound>>,
    /// Sound ids, keyed by the hash of the case-folded name. The name itself is stored only in the sound.
    ids: HashTable<SoundId>,
    hasher: RandomState,
    channels: usize,
    dialect: Dialect,
}

impl Default for Bank {
    fn default() -> Self {
        let (ids, hasher) = Default::default();
        Self { sounds: Vec::new(), ids, hasher, channels: DEFAULT_CHANNELS, dialect: Dialect::default() }
    }
}

impl Bank {
    /// Reads `files`. Later files override earlier ones. Fails only if a size limit is exceeded.
    pub fn load(files: &[IniFile]) -> Result<(Self, Vec<Diagnostic>)> {
        Self::load_as(files, Dialect::OpenTs)
    }

    /// Like [`load`](Self::load), but interprets the keys by the rules of `dialect`.
    pub fn load_as(files: &[IniFile], dialect: Dialect) -> Result<(Self, Vec<Diagnostic>)> {
        let mut report = Report::default();
        let document = Document::read(files, &mut report)?;
        let sounds: Vec<_> =
            definitions(&document, dialect, &mut report)?.map(|(_, definition)| Arc::new(definition.sound)).collect();
        let channels = channels(&document, &mut report);
        drop(document);
        let (mut ids, hasher) = (HashTable::with_capacity(sounds.len()), RandomState::new());
        let hash = |id: &SoundId| hasher.hash_one(fold(&sounds[id.index()].name));
        for (sound, id) in sounds.iter().zip((0..=u16::MAX).map(SoundId::new)) {
            if !sound.name.eq_ignore_ascii_case(NO_SOUND) {
                ids.insert_unique(hash(&id), id, hash);
            }
        }
        Ok((Self { sounds, ids, hasher, channels, dialect }, report.finish(files)))
    }

    /// All sounds, in the order of their ids.
    pub fn sounds(&self) -> &[Arc<Sound>] {
        &self.sounds
    }

    /// The id of each sound.
    pub fn ids(&self) -> impl Iterator<Item = SoundId> + use<> {
        (0..=u16::MAX).take(self.sounds.len()).map(SoundId::new)
    }

    /// Returns the sound with this id. Fails if the id is out of range.
    pub fn sound(&self, id: SoundId) -> Result<&Arc<Sound>> {
        let count = self.sounds.len();
        let unknown =
            || ErrorKind::Argument.because(format_args!("there is no sound {}; the table has {count}", id.index()));
        self.sounds.get(id.index()).ok_or_else(unknown)
    }

    /// The sound listed as `name`, in any letter case.
    pub fn find(&self, name: &str) -> Option<SoundId> {
        let is_named = |id: &SoundId| self.sounds[id.index()].name.eq_ignore_ascii_case(name);
        self.ids.find(self.hasher.hash_one(fold(name)), is_named).copied()
    }

    /// Like [`Self::find`], for a name from a save or a trace. Version 0.1 stored each byte that is not UTF-8 as an escape,
    /// as in `T\xDCR`.
    pub fn find_stored(&self, name: &str) -> Option<SoundId> {
        self.find(name).or_else(|| {
            let (start, escapes) = name.split_once(r"\x")?;
            let mut bytes = start.as_bytes().to_vec();
            for escape in escapes.split(r"\x") {
                let (digits, rest) = escape.split_at_checked(2)?;
                bytes.push(u8::from_str_radix(digits, 16).ok()?);
                bytes.extend(rest.as_bytes());
            }
            CodePages::of_windows().decode(&bytes).find_map(|name| self.find(&name))
        })
    }

    /// Like [`Self::find`], but fails with an error that suggests the closest name.
    pub fn lookup(&self, name: &str) -> Result<SoundId> {
        self.find(name).ok_or_else(|| {
            let meant = closest(name, self.sounds.iter().map(|sound| &*sound.name));
            let hint = meant.map(|meant| format!("; did you mean {}?", Quoted(meant))).unwrap_or_default();
            ErrorKind::NotFound.because(format_args!("{} is not in [{SOUND_LIST}]{hint}", Quoted(name)))
        })
    }

    /// The dialect that its keys were read in.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// How many voices effects have: `[General] Channels`.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Returns a sound for editing. Other tables that share the sound are not affected. Panics if the id is out of
    /// range.
    pub fn edit(&mut self, id: SoundId) -> &mut Sound {
        Arc::make_mut(&mut self.sounds[id.index()])
    }

    /// Adds a sound at the end of the table, or replaces the one of the same name. Numbers are clamped as in SOUND.INI.
    pub fn define(&mut self, sound: Sound) -> Result<SoundId> {
        let sound = Arc::new(clamping::checked(sound)?);
        if let Some(id) = self.find(&sound.name) {
            self.sounds[id.index()] = sound;
            return Ok(id);
        }
        if self.sounds.len() >= list::MAX_LISTED {
            return Err(ErrorKind::TooLarge.because("the limit of 65,535 sounds is reached"));
        }
        let id = SoundId::new(self.sounds.len() as u16);
        self.sounds.push(sound);
        let hash = |id: &SoundId| self.hasher.hash_one(fold(&self.sounds[id.index()].name));
        self.ids.insert_unique(hash(&id), id, hash);
        Ok(id)
    }

    /// Overrides the `Channels` value from the files.
    pub fn set_channels(&mut self, channels: usize) {
        self.channels = channels;
    }
}

/// The sounds that a document defines, with the INI entries that they came from.
pub struct Table<'a> {
    /// Each sound with the entry that lists it, in the order of their ids.
    pub sounds: Vec<(Entry<'a>, Definition<'a>)>,
    /// How many voices effects have.
    pub channels: usize,
}

impl<'a> Table<'a> {
    /// Like [`Bank::load`], but reads a parsed document and adds any problems to `report`.
    pub fn read(document: &'a Document, report: &mut Report) -> Result<Self> {
        Self::read_as(document, Dialect::OpenTs, report)
    }

    /// Like [`read`](Self::read), but interprets the keys by the rules of `dialect`.
    pub fn read_as(document: &'a Document, dialect: Dialect, report: &mut Report) -> Result<Self> {
        let sounds = definitions(document, dialect, report)?.collect();
        Ok(Self { sounds, channels: channels(document, report) })
    }
}

/// Each sound with the entry that lists it, in the order of their ids.
fn definitions<'a>(
    document: &'a Document,
    dialect: Dialect,
    report: &mut Report,
) -> Result<impl Iterator<Item = (Entry<'a>, Definition<'a>)>> {
    let list = document.section(SOUND_LIST);
    let listed = list::listed(list, SOUND_LIST, "sound", report)?;
    let listed_again = list.filter(|_| dialect == Dialect::YurisRevenge).map(listed_again).unwrap_or_default();
    let defaults = Definition::defaults(document.section(DEFAULTS), dialect, report);
    Ok(listed.into_iter().map(move |entry| {
        let mut definition = defaults.derive(entry.value, document.section(entry.value), dialect, report);
        // For a sound that is listed twice, Yuri's Revenge reads the section again and appends its samples again.
        if !listed_again.is_empty() && listed_again.contains(&fold(entry.value)) {
            let samples = &mut definition.sound.samples;
            samples.extend_from_within(..samples.len().min(values::MAX_SAMPLES - samples.len()));
        }
        (entry, definition)
    }))
}

/// The folded names that `[SoundList]` has more than once.
fn listed_again(list: Section) -> HashSet<Box<str>> {
    let mut seen = HashSet::new();
    list.merged().filter_map(|entry| seen.replace(fold(entry.value))).collect()
}

fn channels(document: &Document, report: &mut Report) -> usize {
    let mut written = || {
        let general = document.section(GENERAL)?;
        list::report_unknown_keys(general, &[CHANNELS_KEY], report);
        let mut value = Value::new(general.get(CHANNELS_KEY)?, report);
        let channels = usize::try_from(value.whole()?).unwrap_or(0);
        Some(value.clamp(channels, CHANNELS))
    };
    written().unwrap_or(DEFAULT_CHANNELS)
}
