//! The view, emitters, and saved games.

use ts_sound_bank::sounds::SoundId;
use ts_sound_formats::error::Result;

use super::Manager;
use super::call::{Call, Playable};
use super::playing::PlayError;
use crate::engine::{EmitterInfo, Falloff, Place, PlayParams, View, clamp};
use crate::save::{self, SavedEmitter};

impl Manager {
    /// Sets the visible area, in map pixels. Call it every frame: plays that have a place are updated from it, and
    /// audible emitters restart.
    pub fn set_view(&mut self, left: i32, top: i32, width: i32, height: i32) -> Result<()> {
        self.call(Call::View(View::new(left, top, width, height)?)).map(drop)
    }

    /// Sets how far placed sounds are panned, from 0 (mono) to 1. At 1, the default, a sound at the edge of the view is
    /// heard in one ear only. At 0.75 the far ear is 12 dB down. Live plays follow at the next view.
    pub fn set_pan_width(&mut self, width: f32) {
        self.tell(Call::PanWidth(clamp(width, 0.0)));
    }

    /// Sets how placed sounds fade with distance when the list gives them no `Range=` or `Type=`. Live plays follow at
    /// the next view.
    pub fn set_falloff(&mut self, falloff: Falloff) {
        self.tell(Call::Falloff(falloff));
    }

    /// Adds an emitter, which keeps a sound at the place in `params`. The host chooses `key`. An existing emitter with
    /// the same key is replaced.
    ///
    /// An endless loop is added whether or not it is audible. Any other sound can be refused like a normal play; it
    /// plays once, and then its emitter is removed. Neither kind starts before the first view is set.
    pub fn add_emitter(&mut self, key: u64, sound: SoundId, params: PlayParams) -> Result<(), PlayError> {
        self.ask_for(Call::Request(Playable::Emitter { key, sound, wait_ms: None }, params))
    }

    /// Removes an emitter and stops its play.
    pub fn remove_emitter(&mut self, key: u64) -> bool {
        self.tell(Call::RemoveEmitter(key))
    }

    /// Removes an emitter and lets its play end naturally: a loop goes to its decay at once, and any other sound plays
    /// to its end. The key is free on return.
    pub fn release_emitter(&mut self, key: u64) -> bool {
        self.tell(Call::ReleaseEmitter(key))
    }

    /// Removes every emitter and stops their plays.
    pub fn clear_emitters(&mut self) {
        self.tell(Call::ClearEmitters);
    }

    /// Moves an emitter and its play.
    pub fn move_emitter(&mut self, key: u64, place: Place) -> bool {
        self.tell(Call::MoveEmitter(key, place))
    }

    /// Suspends an emitter, for example while its object is off the map, or resumes it. A suspended emitter is silent.
    /// A resumed emitter can start again at the next view.
    pub fn set_emitter_suspended(&mut self, key: u64, suspended: bool) -> bool {
        self.tell(Call::SuspendEmitter(key, suspended))
    }

    /// The emitter under `key`.
    pub fn emitter(&self, key: u64) -> Option<EmitterInfo> {
        Some(self.engine.emitters().get(&key)?.info(key))
    }

    /// All emitters, in ascending order of key.
    pub fn emitters(&self) -> impl ExactSizeIterator<Item = EmitterInfo> {
        self.engine.emitters().iter().map(|(&key, emitter)| emitter.info(key))
    }

    /// Serializes the emitters of endless loops, for a saved game.
    pub fn save(&self) -> Result<Vec<u8>> {
        let endless = self.engine.emitters().iter().filter(|(_, emitter)| emitter.is_endless());
        let saved = endless.map(|(&key, emitter)| {
            let EmitterInfo { sound, place, volume, group, suspended, .. } = emitter.info(key);
            SavedEmitter { key, sound: &self.sounds()[sound.index()].name, place, volume, group, suspended }
        });
        save::write(&saved.collect::<Vec<_>>())
    }

    /// Replaces all emitters with those in `save`. On error, nothing changes. The next view starts the emitters at
    /// their loop bodies, skipping the attack. An emitter whose sound is no longer in the list is dropped and logged.
    pub fn restore(&mut self, save: &[u8]) -> Result<()> {
        let saved = save::read(save)?;
        self.clear_emitters();
        for SavedEmitter { key, sound, place, volume, group, suspended } in saved {
            match self.bank.find_stored(sound) {
                Some(id) => {
                    let params = PlayParams::default().volume(volume).group(group).place(place);
                    self.call(Call::Request(Playable::Emitter { key, sound: id, wait_ms: Some(0) }, params))?;
                    if suspended {
                        self.set_emitter_suspended(key, true);
                    }
                }
                None => self.warn_of_lost_emitter(key, sound),
            }
        }
        Ok(())
    }

    pub(super) fn warn_of_lost_emitter(&mut self, key: u64, sound: &str) {
        self.warn(&format!("emitter {key} is dropped, because its sound {sound} is not in [SoundList]"));
    }

    pub(super) fn warn_of_missing_view(&mut self) {
        if self.engine.listener().view.is_none()
            && !self.engine.emitters().is_empty()
            && !self.has_warned_of_missing_view
        {
            self.has_warned_of_missing_view = true;
            self.warn("emitters are silent because no view has been set; call ts_sound_set_view every frame");
        }
    }
}
