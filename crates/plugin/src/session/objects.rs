//! Connects the rules for object sounds to the running game.

use ts_sound::{Place, PlayParams, SoundId};

use super::Session;
use crate::game::objects::{self, Ini, SoundAction, Type};
use crate::game::shroud::Coord;
use crate::game::state::{self, TacticalMap};
use crate::game::storage::Storage;
use crate::log;
use crate::objects::Listener;
use crate::objects::keys::SoundName;
use crate::objects::saved::Saved;
use crate::objects::world::{Object, World};
use crate::sound_list::SoundList;

struct Battlefield<'a> {
    map: TacticalMap,
    list: &'a SoundList,
}

impl World for Battlefield<'_> {
    fn objects(&self) -> impl DoubleEndedIterator<Item: Object> {
        objects::all()
    }

    fn place(&self, coord: Coord) -> Place {
        self.map.place(coord)
    }

    fn sound(&self, game_id: i32) -> Option<SoundId> {
        self.list.find(game_id)
    }
}

impl Session {
    /// Call it once the hooks for object sounds are in place.
    pub fn follow_objects(&mut self) {
        self.follows_objects = true;
    }

    pub fn scan_objects(&mut self) {
        let (Some(map), Some(list)) = (TacticalMap::current(), &self.list) else { return };
        if self.is_in_scenario && !state::is_quiet() {
            let listener = if self.is_paused { Listener::Away } else { Listener::Present };
            self.objects.scan(&Battlefield { map, list }, &mut self.manager, listener);
            self.tally.most_emitters = self.tally.most_emitters.max(self.manager.emitters().len());
            self.take_events();
        }
    }

    /// Plays one of the game's sounds at a point on the map, unless an object or a waypoint takes it over.
    pub fn play_effect_at(&mut self, game_id: i32, coord: Coord) {
        let Some(sound) = self.find_sound(game_id) else { return };
        if self.follows_objects && self.manager.sound(sound).is_ok_and(|sound| sound.is_endless()) {
            if let Some((waypoint, name)) = self.action_waypoint.zip(self.sound_name(game_id)) {
                return self.objects.loop_at_waypoint(waypoint, coord, objects::fixture_at(coord), name);
            }
            // The next scan starts it, as the animation's own.
            if objects::is_animations_report(game_id, coord) {
                return;
            }
        }
        let place = TacticalMap::current().map(|map| map.place(coord));
        let play = self.play_effect(game_id, PlayParams::default(), place);
        if let Some((waypoint, play)) = self.action_waypoint.zip(play) {
            self.objects.note_play_at_waypoint(waypoint, play, &self.manager);
        }
    }

    pub fn read_type(&mut self, object_type: Type, ini: Ini) {
        self.objects.read_type(&object_type.section(ini), &object_type.keys(ini), &self.manager);
    }

    pub fn begin_action(&mut self, action: SoundAction, trigger: usize) {
        match action {
            // The game works out the waypoint's coordinate, and requests the sound there.
            SoundAction::PlayAt { waypoint } => self.action_waypoint = Some(waypoint),
            SoundAction::StopAt { waypoint } => self.objects.stop_at_waypoint(waypoint, &mut self.manager),
            SoundAction::Attach { game_id } => {
                let Some(name) = self.sound_name(game_id) else {
                    return log::once(format_args!("warning: a trigger attaches sound {game_id}, which is not listed"));
                };
                for object in objects::tagged(trigger) {
                    self.objects.attach(object, name.clone(), &self.manager);
                }
            }
            SoundAction::Detach => objects::tagged(trigger).for_each(|object| self.objects.detach(object)),
        }
    }

    pub fn end_action(&mut self) {
        self.action_waypoint = None;
    }

    /// A failure here does not fail the game's save.
    pub fn save(&mut self, storage: Storage) {
        if let Err(cause) = storage.write(self.objects.saved().to_string().as_bytes()) {
            log::always(format_args!("warning: the saved game lacks the map's own object sounds, because {cause}"));
        }
    }

    /// The game clears the scenario after this, so the stream is only held until it has finished loading.
    pub fn begin_loading(&mut self, storage: Storage) {
        let saved = storage.read().and_then(|bytes| bytes.map(|bytes| Saved::read(&bytes)).transpose());
        self.loading = saved.unwrap_or_else(|cause| {
            log::always(format_args!("warning: ts-sound's part of the saved game is skipped, because {cause}"));
            None
        });
    }

    pub fn finish_loading(&mut self) {
        self.objects.restore(self.loading.take().unwrap_or_default(), &mut self.manager);
    }

    fn sound_name(&self, game_id: i32) -> Option<SoundName> {
        Some(self.manager.sound(self.find_sound(game_id)?).ok()?.name.as_str().into())
    }
}
