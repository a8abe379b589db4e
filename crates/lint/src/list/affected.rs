//! Which sounds a line of the sound list affects.

use std::collections::HashMap;
use std::sync::Arc;

use ts_sound_bank::sounds::{Bank, DEFAULTS, Key, SoundId, Table};
use ts_sound_formats::ini::{Document, Origin};

pub struct Affected<'a> {
    document: &'a Document,
    bank: &'a Bank,
    /// The lines of `[SoundList]`, and those of `[Defaults]` that have a known key.
    by_line: HashMap<(u32, u32), Arc<[SoundId]>>,
    all: Arc<[SoundId]>,
}

impl<'a> Affected<'a> {
    pub fn new(document: &'a Document, table: &Table, bank: &'a Bank) -> Self {
        let sounds = || bank.ids().zip(&table.sounds);
        let mut by_line: HashMap<_, _> =
            sounds().map(|(id, (listing, _))| (line_of(listing.origin), [id].into())).collect();
        if let Some(defaults) = document.section(DEFAULTS) {
            for key in Key::ALL.iter().map(|key| key.name()).filter(|key| defaults.get(key).is_some()) {
                let overrides = |name| document.section(name).is_some_and(|own| own.get(key).is_some());
                let heirs: Arc<[_]> = sounds().filter(|(_, (it, _))| !overrides(it.value)).map(|(id, _)| id).collect();
                let lines = defaults.entries().filter(|entry| entry.has_key(key));
                by_line.extend(lines.map(|entry| (line_of(entry.origin), heirs.clone())));
            }
        }
        Self { document, bank, by_line, all: bank.ids().collect() }
    }

    pub fn by(&self, line: Origin) -> Arc<[SoundId]> {
        match (self.by_line.get(&line_of(line)), self.document.section_at(line)) {
            (Some(sounds), _) => sounds.clone(),
            (None, Some(section)) if section.name.eq_ignore_ascii_case(DEFAULTS) => self.all.clone(),
            (None, section) => section.and_then(|section| self.bank.find(section.name)).as_slice().into(),
        }
    }
}

fn line_of(origin: Origin) -> (u32, u32) {
    (origin.file, origin.line)
}
