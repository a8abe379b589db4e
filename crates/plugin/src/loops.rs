//! Two rules for every effect that loops: it pauses in the game's menu, and it cannot go on for ever without an owner.

use std::collections::BTreeSet;

use ts_sound::{Control, Event, EventKind, Manager, PlayId};

use crate::log;

#[derive(Default)]
pub struct Loops {
    live: BTreeSet<PlayId>,
    is_paused: bool,
}

impl Loops {
    /// Call it with each of the manager's events.
    pub fn note(&mut self, event: &Event, manager: &mut Manager) {
        let (play, sound) = (event.subject.play, &event.subject.definition);
        if !sound.control.contains(Control::LOOP) {
            return;
        }
        if event.kind.is_last() {
            self.live.remove(&play);
        } else if self.live.insert(play) && self.is_paused {
            manager.set_play_paused(play, true);
        }
        // Nothing would ever stop it, so it plays one cycle. It would not be heard at all if it were finished while it
        // is still queued or in its `PREDELAY`.
        if event.kind == EventKind::Started && sound.is_endless() && event.subject.emitter.is_none() {
            log::once(format_args!("note: {} plays one cycle where no object or waypoint owns it", sound.name));
            manager.finish(play);
        }
    }

    /// Other effects play to their end, which frees their voices for the menu's own sounds.
    pub fn set_paused(&mut self, is_paused: bool, manager: &mut Manager) {
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused {
            for &play in &self.live {
                manager.set_play_paused(play, is_paused);
            }
        }
    }
}
