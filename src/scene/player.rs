//! Makes a scene's calls, as the game would.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Kind;
use super::script::Script;
use crate::engine::Fader;
use crate::engine::PlayId;
use crate::manager::{Manager, PlayError};
use crate::samples::Repeat;
use crate::trace::{Call, Change, Request, Source};

/// The cells that are hidden.
pub type Shroud = Arc<Mutex<HashSet<u32>>>;

pub struct Player<'a> {
    pub manager: &'a mut Manager,
    pub script: Script,
    pub view: Option<[i32; 4]>,
    kind: Kind,
    shroud: Shroud,
    /// If not, a trace's streams need not be decoded.
    is_heard: bool,
}

impl<'a> Player<'a> {
    pub fn new(manager: &'a mut Manager, kind: Kind, shroud: Shroud, is_heard: bool) -> Self {
        Self { manager, script: Script::default(), view: None, kind, shroud, is_heard }
    }

    pub fn call(&mut self, call: &Call, now_ms: u32) -> ts_sound_formats::error::Result<()> {
        let manager = &mut *self.manager;
        match *call {
            Call::Request(ref request) => return self.request(request),
            Call::Change(label, change) => {
                self.script.play(label, manager).into_iter().for_each(|play| apply(change, play, manager));
            }
            Call::StopGroup(group, fade_ms) => manager.stop_group(group, fade_ms),
            Call::Pause(paused) => manager.set_paused(paused),
            Call::Level(Fader::Level(group), level, _) => manager.set_group_level(group, level),
            Call::Level(Fader::Duck(group), level, fade_ms) => manager.set_duck(group, level, fade_ms),
            Call::Level(Fader::Master, level, fade_ms) => manager.set_master_level(level, fade_ms),
            Call::Channels(channels) => manager.set_channels(channels),
            Call::View(view @ [left, top, width, height]) => {
                self.view = Some(view);
                manager.set_view(left, top, width, height)?;
            }
            Call::Reveal(cell, true) => _ = self.shroud.lock().remove(&cell),
            Call::Reveal(cell, false) => _ = self.shroud.lock().insert(cell),
            Call::RemoveEmitter(key) => _ = manager.remove_emitter(key),
            Call::MoveEmitter(key, place) => _ = manager.move_emitter(key, place),
            Call::SuspendEmitter(key, suspended) => _ = manager.set_emitter_suspended(key, suspended),
            Call::ClearEmitters => manager.clear_emitters(),
            Call::Luck(draws) => manager.set_luck(draws),
            Call::Turn(ref sound, turn) => {
                manager.find(sound).into_iter().for_each(|id| *manager.engine().turn(id) = turn)
            }
            Call::Tick => manager.tick(now_ms),
            Call::Look => manager.look(),
            // A replay has the same files from start to end.
            Call::Load | Call::Saw(_) => {}
        }
        if let Call::Pause(false) = call
            && self.kind == Kind::Written
        {
            // The clock runs again from the next tick.
            self.manager.tick(now_ms);
        }
        Ok(())
    }

    fn request(
        &mut self,
        &Request { ref name, source, params, label, luck }: &Request,
    ) -> ts_sound_formats::error::Result<()> {
        let manager = &mut *self.manager;
        luck.into_iter().for_each(|draws| manager.set_luck(draws));
        manager.look();
        let play = manager.engine().upcoming_play();
        label.into_iter().for_each(|label| self.script.name(play, label));
        let repeat = |loops| if loops { Repeat::Forever } else { Repeat::Once };
        let answer = match (source, manager.find(name)) {
            (Source::Sound, Some(sound)) => manager.play(sound, params).map(drop),
            (Source::Emitter { key, wait_ms: None }, Some(sound)) => manager.add_emitter(key, sound, params),
            (Source::Emitter { key, wait_ms: Some(wait_ms) }, Some(sound)) => {
                manager.add_waiting_emitter(key, sound, params, wait_ms);
                Ok(())
            }
            // The reader has warned of it.
            (Source::Sound | Source::Emitter { .. }, None) => {
                self.script.forget(play);
                Ok(())
            }
            (Source::Stream { loops, .. }, _) if self.kind == Kind::Written => {
                manager.stream(name, repeat(loops), params).map(drop)
            }
            (Source::Stream { loops, length_ms }, _) => {
                let streamed = self.is_heard.then(|| manager.stream(name, repeat(loops), params));
                if manager.engine().upcoming_play() == play {
                    if let Some(Err(error)) = streamed {
                        manager.warn(&format!("silence stands in for {name}: {error}"));
                    }
                    _ = manager.play_silence(name, (length_ms, repeat(loops)), u8::MAX, params);
                }
                Ok(())
            }
            (Source::Silence { loops, length_ms, priority }, _) => {
                manager.play_silence(name, (length_ms, repeat(loops)), priority, params).map(drop)
            }
        };
        match answer {
            Err(PlayError::Failed(error)) if self.kind == Kind::Written => Err(error),
            // The events tell of it.
            _ => Ok(()),
        }
    }
}

fn apply(change: Change, play: PlayId, manager: &mut Manager) {
    match change {
        Change::Stop(fade_ms) => _ = manager.stop(play, fade_ms),
        Change::Finish => _ = manager.finish(play),
        Change::LeaveLoop => Script::leave_loop(play, manager),
        Change::Volume(volume) => _ = manager.set_volume(play, volume),
        Change::Pan(pan) => _ = manager.set_pan(play, pan),
        Change::Move(place) => _ = manager.set_place(play, place),
        Change::Pause(paused) => _ = manager.set_play_paused(play, paused),
    }
}
