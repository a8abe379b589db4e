//! Keeps a replay in step with the game that it was traced from.
//!
//! A game's voices end by its sound card's clock, which no replay has. So a voice that starts as it did in the game is
//! *scripted*: it ends where the trace says. One that an edit has changed ends by the replay's own clock.

use std::any::Any;
use std::collections::HashMap;

use crate::engine::{Ending, EventKind, PlayId, Reason, Traced, VoiceId};
use crate::manager::Manager;
use crate::output::DryOutput;
use crate::trace::action::Label;
use crate::trace::decision::Decision;

/// Maps the scene's labels to the replay's live plays.
#[derive(Default)]
pub(super) struct Script {
    plays: HashMap<PlayId, PlayId>,
    labels: HashMap<PlayId, PlayId>,
}

pub(super) fn dry_output(manager: &mut Manager) -> &mut DryOutput {
    (&mut *manager.backend.output as &mut dyn Any).downcast_mut().expect("a replay has a dry output")
}

impl Script {
    pub(super) fn name(&mut self, play: PlayId, label: PlayId) {
        self.plays.insert(label, play);
        self.labels.insert(play, label);
    }

    /// The speech queue and the playlist start plays that no line of a trace names. Each takes the label of the game's
    /// first new play with the same name.
    pub(super) fn name_speech_and_music(&mut self, seen: &[&Decision], events: &[Traced]) {
        for Traced { event, .. } in events.iter().filter(|traced| traced.event.subject.sound.is_none()) {
            let label = seen.iter().find_map(|decision| match decision.label {
                Label::Play(label) if *decision.sound == event.subject.definition.name => {
                    Some(label).filter(|label| !self.plays.contains_key(label))
                }
                _ => None,
            });
            if let Some(label) = label.filter(|_| !self.labels.contains_key(&event.subject.play)) {
                self.name(event.subject.play, label);
            }
        }
    }

    /// Forgets the plays that can no longer be heard, once there are enough of them to be worth it.
    pub(super) fn forget_old_plays(&mut self, manager: &Manager) {
        let engine = &manager.engine;
        if self.labels.len() > 2 * engine.live_plays() + 256 {
            let is_needed = |play| engine.info(play).is_some() || engine.fade_ms(play).is_some();
            self.labels.retain(|&play, _| is_needed(play));
            self.plays.retain(|_, &mut play| is_needed(play));
        }
    }

    /// The replay's play for a label of the scene.
    pub(super) fn play(&self, label: Label, manager: &Manager) -> Option<PlayId> {
        match label {
            Label::Play(label) => self.plays.get(&label).copied(),
            Label::Emitter(key) => manager.engine.play_of_emitter(key),
        }
    }

    /// An event as a trace would have it.
    pub(super) fn decision(&self, traced: &Traced) -> Decision {
        let subject = &traced.event.subject;
        Decision::of(traced, self.labels.get(&subject.play).map_or(Label::of(subject), |&label| Label::Play(label)))
    }

    /// Before a tick or a `look` line: ends the voices that ended in the game.
    pub(super) fn cue_endings(&self, seen: &[&Decision], manager: &mut Manager) {
        for decision in seen {
            let ending = match (decision.kind, decision.reason) {
                (EventKind::Ended, Some(Reason::Finished | Reason::Stalled | Reason::ReadFailed)) => Ending::Complete,
                (EventKind::Resting, _) => Ending::BeforeRest,
                _ => continue,
            };
            if let Some((play, voice)) = self.voice(decision.label, manager)
                && dry_output(manager).is_scripted(voice)
            {
                manager.engine.note_early_end(play, decision.reason.unwrap_or(Reason::Finished));
                dry_output(manager).end_at_next_look(voice, ending);
            }
        }
    }

    /// Before any call: each play that wins asks for a buffer once, and gets the answer that the game's did.
    pub(super) fn cue_buffers(seen: &[&Decision], manager: &mut Manager) {
        let winners =
            seen.iter().filter(|seen| seen.kind == EventKind::Started || seen.reason == Some(Reason::NoBuffer));
        dry_output(manager).answer_reservations(winners.map(|seen| seen.kind == EventKind::Started));
    }

    /// After a call: marks as scripted the voices that started as in the game. A voice that only the game has lost is
    /// no longer scripted.
    pub(super) fn follow(&self, seen: &[&Decision], events: &[Traced], manager: &mut Manager) {
        for decision in seen {
            let Some((play, voice)) = self.voice(decision.label, manager) else { continue };
            let start = events.iter().find(|start| start.event.subject.play == play && start.event.kind.gives_voice());
            let is_alike = |start: &Traced| {
                // INI edits cannot change a stream, and the silence that stands in for one has another checksum.
                start.event.subject.sound.is_none() || decision.has_plan_of(start)
            };
            dry_output(manager).set_scripted(voice, decision.kind.gives_voice() && start.is_some_and(is_alike));
        }
    }

    fn voice(&self, label: Label, manager: &Manager) -> Option<(PlayId, VoiceId)> {
        let play = self.play(label, manager)?;
        Some((play, manager.engine.voice_of(play)?))
    }
}

/// The plays that have left their loop. Each gets a new voice for its decay with no event, and the new voice is
/// scripted if the old one was.
#[derive(Default)]
pub(super) struct Decaying(Vec<(PlayId, VoiceId)>);

impl Decaying {
    pub(super) fn watch(&mut self, play: PlayId, manager: &mut Manager) {
        let voice = manager.engine.voice_of(play).filter(|&voice| dry_output(manager).is_scripted(voice));
        self.0.extend(voice.map(|voice| (play, voice)));
    }

    pub(super) fn follow(&mut self, manager: &mut Manager) {
        self.0.retain(|&(play, old)| {
            let voice = manager.engine.voice_of(play);
            if let Some(voice) = voice {
                dry_output(manager).set_scripted(voice, true);
            }
            voice == Some(old)
        });
    }
}
