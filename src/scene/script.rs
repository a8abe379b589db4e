//! Keeps a replay in step with the game that it was traced from.
//!
//! A game's voices end by its sound card's clock, which no replay has. So a voice that starts as it did in the game is
//! *scripted*: it ends where the trace says. One that an edit has changed ends by the replay's own clock.

use std::collections::HashMap;

use crate::engine::{Ending, VoiceId};
use crate::engine::{Event, EventKind, PlayId, Reason};
use crate::manager::Manager;
use crate::trace::{Decision, Label};

/// Which of the replay's live plays goes by which of the scene's labels.
#[derive(Default)]
pub struct Script {
    plays: HashMap<u32, PlayId>,
    labels: HashMap<PlayId, u32>,
}

impl Script {
    pub fn name(&mut self, play: PlayId, label: u32) {
        self.plays.insert(label, play);
        self.labels.insert(play, label);
    }

    pub fn forget(&mut self, play: PlayId) {
        if let Some(label) = self.labels.remove(&play)
            && self.plays.get(&label) == Some(&play)
        {
            self.plays.remove(&label);
        }
    }

    pub fn play(&self, label: Label, manager: &Manager) -> Option<PlayId> {
        match label {
            Label::Play(number) => self.plays.get(&number).copied(),
            Label::Emitter(key) => manager.emitter(key)?.play,
        }
    }

    /// An event as a trace would have it, less the plan.
    pub fn decision(&self, event: &Event) -> Decision {
        let label = self.labels.get(&event.subject.play).map(|&number| Label::Play(number));
        Decision::of(event, label.unwrap_or(Label::of(&event.subject)))
    }

    /// Before a call: has the output answer as the game's did.
    pub fn cue(&self, seen: &[&Decision], manager: &mut Manager) {
        for decision in seen {
            let ending = match (decision.kind, decision.reason) {
                (EventKind::Ended, Some(Reason::Finished | Reason::Stalled | Reason::ReadFailed)) => Ending::Complete,
                (EventKind::Resting, _) => Ending::BeforeRest,
                _ => continue,
            };
            if let Some((play, voice)) = self.voice(decision.label, manager)
                && manager.dry_output().is_scripted(voice)
            {
                manager.engine().note_early_end(play, decision.reason.unwrap_or(Reason::Finished));
                manager.dry_output().end_at_next_look(voice, ending);
            }
        }
    }

    /// Before a request or a view: each play that it makes asks for a buffer once.
    pub fn cue_buffers(seen: &[&Decision], manager: &mut Manager) {
        let first_events = seen.iter().filter(|seen| !matches!(seen.kind, EventKind::Displaced | EventKind::Ended));
        manager.dry_output().answer_reservations(first_events.map(|seen| seen.reason != Some(Reason::NoBuffer)));
    }

    /// After a call: scripts the voices that started as in the game, and frees those that only the game has lost.
    pub fn follow(&self, seen: &[&Decision], events: &[Event], manager: &mut Manager) {
        for decision in seen {
            let Some((play, voice)) = self.voice(decision.label, manager) else { continue };
            let start = events.iter().find(|event| event.subject.play == play && event.kind.gives_voice());
            let output = manager.dry_output();
            let is_alike = |start: &Event| {
                // No edit reaches a stream, and what stands in for one has another checksum.
                start.subject.sound.is_none() || decision.plan.is_none_or(|plan| plan == output.checksum(voice))
            };
            let scripted = decision.kind.gives_voice() && start.is_some_and(is_alike);
            output.set_scripted(voice, scripted);
        }
    }

    /// Leaving a loop gives a play a new voice, with no event.
    pub fn leave_loop(play: PlayId, manager: &mut Manager) {
        let scripted = manager.engine().voice_of(play).is_some_and(|voice| manager.dry_output().is_scripted(voice));
        manager.leave_loop(play);
        if let Some(voice) = manager.engine().voice_of(play) {
            manager.dry_output().set_scripted(voice, scripted);
        }
    }

    fn voice(&self, label: Label, manager: &mut Manager) -> Option<(PlayId, VoiceId)> {
        let play = self.play(label, manager)?;
        Some((play, manager.engine().voice_of(play)?))
    }
}
