//! Replaying a scene with edits, from any number of threads.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use ts_sound::trace::{Replayer, Scene};
use ts_sound::{Bank, Result, SoundId, Sources};
use ts_sound_bank::sounds::CHANNELS;

use super::losses::Losses;

/// The rate of the clock that ends voices.
pub const RATE: u32 = 48_000;

/// New values for one sound, and for `Channels`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Edit {
    pub limit: Option<u32>,
    pub priority: Option<u8>,
    pub channels: Option<usize>,
}

/// An edit, and the result of replaying the scene with it.
#[derive(Clone)]
pub struct Trial {
    pub edit: Edit,
    pub losses: Arc<Losses>,
}

pub struct Trials<'a> {
    scene: &'a Scene,
    bank: &'a Bank,
    sources: &'a Sources,
    /// Replayers that no thread is using. Each has already loaded the samples.
    idle: Mutex<Vec<Replayer>>,
    /// Cached replays that change only `Channels`. All sounds share them.
    by_channels: [OnceLock<Result<Arc<Losses>>>; *CHANNELS.end() + 1],
}

impl<'a> Trials<'a> {
    pub fn new(scene: &'a Scene, bank: &'a Bank, sources: &'a Sources, replayer: Replayer) -> Self {
        Self { scene, bank, sources, idle: Mutex::new(vec![replayer]), by_channels: [const { OnceLock::new() }; _] }
    }

    pub fn run(&self, sound: SoundId, edit: Edit) -> Result<Trial> {
        let losses = match edit {
            Edit { limit: None, priority: None, channels: Some(channels) } => {
                self.by_channels[channels].get_or_init(|| self.replay(sound, edit)).clone()
            }
            _ => self.replay(sound, edit),
        };
        Ok(Trial { edit, losses: losses? })
    }

    fn replay(&self, sound: SoundId, edit: Edit) -> Result<Arc<Losses>> {
        let mut bank = self.bank.clone();
        // Copy each definition. Threads that shared one would contend on its reference count.
        self.bank.ids().for_each(|id| _ = bank.edit(id));
        bank.set_channels(edit.channels.unwrap_or(bank.channels()));
        let edited = bank.edit(sound);
        edited.limit = edit.limit.unwrap_or(edited.limit);
        edited.priority = edit.priority.unwrap_or(edited.priority);

        let idle = self.idle.lock().pop();
        // The first replay has already reported the samples that do not load.
        let mut replayer = idle.map_or_else(|| Replayer::new(self.sources.clone(), RATE, |_, _| {}), Ok)?;
        let losses = Losses::of(self.scene, bank, &mut replayer)?;
        self.idle.lock().push(replayer);
        Ok(Arc::new(losses))
    }
}
