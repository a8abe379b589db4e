//! The view, emitters, and saved games.

use std::ops::Bound;
use std::sync::Arc;

use ts_sound_bank::sounds::SoundId;
use ts_sound_formats::error::{ErrorKind, Result};

use super::{Manager, PlayError};
use crate::engine::{Emitter, EmitterInfo, MAX_EMITTERS, Place, PlayParams, View};
use crate::samples::Audio;
use crate::save::{self, SavedEmitter};
use crate::trace::Call;

impl Manager {
    /// Says what is on screen, in map pixels. Call it every frame: placed plays follow it, and emitters that can be
    /// heard start again.
    pub fn set_view(&mut self, left: i32, top: i32, width: i32, height: i32) -> Result<()> {
        let view = View::new(left, top, width, height)?;
        self.notice_ended_voices();
        self.record(|_| Call::View([left, top, width, height]));
        self.command(|engine, config| engine.set_view(view, &mut config.is_revealed));
        let mut after = Bound::Unbounded;
        while let Some((key, sound)) =
            self.engine.next_due_emitter((after, Bound::Unbounded), &mut self.config.is_revealed)
        {
            // The event log tells of those that do not start.
            let _ = self.start_emitter(key, sound);
            after = Bound::Excluded(key);
        }
        Ok(())
    }

    /// Keeps a sound at the place in `params`, under a `key` of the host's choice, in place of any emitter that has it.
    ///
    /// An endless loop is added whether or not it is heard. Any other sound plays once, is refused as a play would be,
    /// and then removes itself. Both wait for the first view.
    pub fn add_emitter(&mut self, key: u64, sound: SoundId, params: PlayParams) -> Result<(), PlayError> {
        let place = params.place.ok_or_else(|| ErrorKind::Argument.because("an emitter needs a place"))?;
        let emitter = Emitter::new(sound, Arc::clone(self.bank.sound(sound)?), place, params);
        self.notice_ended_voices();
        if self.engine.emitters().len() >= MAX_EMITTERS && !self.engine.emitters().contains_key(&key) {
            return Err(ErrorKind::TooLarge
                .because(format_args!("the limit of {MAX_EMITTERS} emitters is reached"))
                .into());
        }
        self.record_emitter(key, sound, params, None);
        self.command(|engine, _| engine.add_emitter(key, emitter));
        match self.engine.next_due_emitter(key..=key, &mut self.config.is_revealed) {
            Some(_) => self.start_emitter(key, sound),
            None => Ok(()),
        }
    }

    /// Removes an emitter and stops its play.
    pub fn remove_emitter(&mut self, key: u64) -> bool {
        self.record(|_| Call::RemoveEmitter(key));
        self.control(|engine, _| engine.remove_emitter(key))
    }

    /// Removes every emitter and stops their plays.
    pub fn clear_emitters(&mut self) {
        self.record(|_| Call::ClearEmitters);
        self.command(|engine, _| engine.clear_emitters());
    }

    /// Moves an emitter and its play.
    pub fn move_emitter(&mut self, key: u64, place: Place) -> bool {
        self.record(|_| Call::MoveEmitter(key, place));
        self.control(|engine, is_revealed| engine.move_emitter(key, place, is_revealed))
    }

    /// Keeps an emitter silent, as while its object is off the map, or lets it start again at the next view.
    pub fn set_emitter_suspended(&mut self, key: u64, suspended: bool) -> bool {
        self.record(|_| Call::SuspendEmitter(key, suspended));
        self.control(|engine, _| engine.set_emitter_suspended(key, suspended))
    }

    /// The emitter under `key`.
    pub fn emitter(&self, key: u64) -> Option<EmitterInfo> {
        Some(self.engine.emitters().get(&key)?.info(key))
    }

    /// All emitters, by rising key.
    pub fn emitters(&self) -> impl ExactSizeIterator<Item = EmitterInfo> {
        self.engine.emitters().iter().map(|(&key, emitter)| emitter.info(key))
    }

    /// The emitters of endless loops, for a saved game.
    pub fn save(&self) -> Result<Vec<u8>> {
        let endless = self.engine.emitters().iter().filter(|(_, emitter)| emitter.is_endless());
        let saved = endless.map(|(&key, emitter)| {
            let EmitterInfo { sound, place, volume, group, suspended, .. } = emitter.info(key);
            SavedEmitter { key, sound: &self.sounds()[sound.index()].name, place, volume, group, suspended }
        });
        save::write(&saved.collect::<Vec<_>>())
    }

    /// Replaces all emitters with those of a save, or on an error none. They start at the next view, without their
    /// attack. One whose sound is no longer listed is dropped with a warning.
    pub fn restore(&mut self, save: &[u8]) -> Result<()> {
        let saved = save::read(save)?;
        self.clear_emitters();
        for SavedEmitter { key, sound, place, volume, group, suspended } in saved {
            match self.find(sound) {
                Some(id) => {
                    let params = PlayParams::default().volume(volume).group(group);
                    let emitter = Emitter::new(id, Arc::clone(&self.sounds()[id.index()]), place, params);
                    self.engine.add_emitter(key, emitter.restored(suspended));
                    self.record_silent_emitter(key);
                }
                None => self.warn_of_lost_emitter(key, sound),
            }
        }
        Ok(())
    }

    pub(super) fn warn_of_lost_emitter(&mut self, key: u64, sound: &str) {
        self.warn(&format!("emitter {key} is dropped, because its sound {sound} is not in [SoundList]"));
    }

    fn start_emitter(&mut self, key: u64, sound: SoundId) -> Result<(), PlayError> {
        let audio = Audio::Samples(self.kit(sound)?);
        self.admit(|engine, room, is_revealed| engine.start_emitter(key, audio, room, is_revealed))
    }
}
