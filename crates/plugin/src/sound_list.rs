//! The game's sound list as ts-sound has read it, and the way from the game's ids to ts-sound's.

use std::sync::Arc;

use ts_sound::{Manager, SoundId};
use ts_sound_formats::decode::EXTENSIONS;

use crate::game::files::{GameFiles, audio_extension};
use crate::game::{names, state};
use crate::log;
use crate::watcher::Watcher;

/// Where a loose list or sample can be: the game's folder, and the usual search paths of CnCNet and Vinifera.
const FOLDERS: [&str; 4] = [".", "INI", "MIX", "SOUNDS"];

pub struct SoundList {
    file_name: String,
    /// By the game's id. The two readers can number a list differently, and an edit renumbers only ours.
    ids: Vec<Option<SoundId>>,
    /// Those that had no file when they were last looked for.
    absent_samples: Vec<String>,
    watcher: Option<Watcher>,
}

impl SoundList {
    /// Reads the list and its samples, so that a battle waits for no file.
    pub fn load(manager: &mut Manager) -> ts_sound::Result<Self> {
        let mut list =
            Self { file_name: state::sound_list_name(), ids: Vec::new(), absent_samples: Vec::new(), watcher: None };
        list.read(manager)?;
        manager.preload_all();
        Ok(list)
    }

    pub fn watch(&mut self) {
        let folders = FOLDERS.into_iter().flat_map(std::path::absolute).collect();
        match Watcher::new(folders, &[&EXTENSIONS[..], &[&self.file_name]].concat()) {
            Ok(watcher) => self.watcher = Some(watcher),
            Err(error) => log::once(format_args!("warning: {} cannot be watched: {error}", self.file_name)),
        }
    }

    /// Samples are then read again as they are needed.
    pub fn reload_if_saved(&mut self, manager: &mut Manager) {
        if self.watcher.as_ref().is_some_and(Watcher::take_save)
            && let Err(error) = self.read(manager)
        {
            log::always(format_args!("warning: the sound list stays as it was: {error}"));
        }
    }

    /// A mod may keep effects in a side's archives, which the game mounts for each scenario.
    pub fn look_in_new_archives(&mut self, manager: &mut Manager) {
        if self.absent_samples.iter().any(|sample| audio_extension(sample).is_some()) {
            add_game_files(manager);
            manager.preload_all();
            self.absent_samples = absent_samples(manager);
        }
    }

    /// The game passes -1 for no sound, and checks no other bound.
    pub fn find(&self, game_id: i32) -> Option<SoundId> {
        *self.ids.get(usize::try_from(game_id).ok()?)?
    }

    fn read(&mut self, manager: &mut Manager) -> ts_sound::Result<()> {
        let file_name = &self.file_name;
        manager.load_ini_by_name(&[file_name])?;
        names::use_code_pages_of(manager);
        let (sounds, channels) = (manager.sounds().len(), manager.stats().channels);
        log::always(format_args!("Read {file_name}: {sounds} sounds, {channels} channels."));
        let find = |name: &Vec<u8>| {
            names::find_sound(manager, name).or_else(|| {
                let name = names::decode(name);
                log::once(format_args!("warning: {name} is silent, as [SoundList] in {file_name} does not have it"));
                None
            })
        };
        self.ids = state::sound_names().iter().map(find).collect();
        self.absent_samples = absent_samples(manager);
        Ok(())
    }
}

/// Makes ts-sound forget which files it has read or missed.
pub fn add_game_files(manager: &mut Manager) {
    manager.add_file_layer("the game's files", Arc::new(GameFiles));
}

fn absent_samples(manager: &Manager) -> Vec<String> {
    let samples = manager.sounds().iter().flat_map(|sound| &sound.samples);
    samples.filter(|sample| audio_extension(sample).is_none()).cloned().collect()
}
