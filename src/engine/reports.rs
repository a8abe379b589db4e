//! Events for what the speech queue and the playlist decide.

use super::Engine;
use super::admission::unlisted_sound;
use super::events::{Event, EventKind, PlayInfo, Reason};
use super::levels::Group;
use super::plays::PlayId;
use crate::samples::Repeat;

impl Engine {
    /// Logs an event for a line or a theme that never became a play. Like any refused request, it gets a handle that is
    /// already gone.
    pub(crate) fn report(&mut self, name: &str, group: Group, kind: EventKind, reason: Reason, winner: Option<&str>) {
        let event = Event {
            kind,
            reason: Some(reason),
            subject: info(self.plays.next_serial().handle(), name, group),
            other: winner.map(|name| info(PlayId::NONE, name, group)),
            time_ms: self.clock.host_ms(),
            wait_ms: 0,
            channels: self.channels as u32,
            missed: 0,
        };
        self.events.trace(&event, None, None);
        self.events.push(event);
    }

    /// Fades a line out over `ms`, to make way for the line `by`.
    pub(crate) fn interrupt(&mut self, play: PlayId, ms: u32, by: &str) {
        let Some((serial, voice)) = self.plays.find(play).map(|play| (play.serial, play.voice())) else { return };
        if let Some(voice) = voice {
            self.voices.fade_out(voice, ms);
        }
        let winner = info(PlayId::NONE, by, Group::Speech);
        self.conclude(serial, EventKind::Displaced, (Reason::Interrupted, Some(winner)), ms);
    }
}

fn info(play: PlayId, name: &str, group: Group) -> PlayInfo {
    let definition = unlisted_sound(name, u8::MAX, Repeat::Once);
    PlayInfo { play, sound: None, loudness: 1.0, definition, group, emitter: None }
}
