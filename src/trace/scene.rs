//! A scene or a trace, once it is read.

use std::collections::HashSet;
use std::sync::Arc;

use ts_sound_bank::sounds::SoundId;
use ts_sound_bank::speech::Lines;
use ts_sound_bank::themes::Themes;

use super::action::{Action, Label, Request, Requested};
use super::decision::Decision;
use super::text::{MAX_BYTES, MAX_MS};
use crate::engine::{EventKind, Falloff, PlayParams};
use crate::manager::Call;
use crate::music::MusicCall;
use crate::speech::SpeechCall;

/// Timed calls, which a person has written or a game has traced. Its sounds are the ids of the table that it was read
/// with.
pub struct Scene {
    /// What messages call it.
    pub name: String,
    pub(super) kind: Kind,
    /// The seed of the random choices.
    pub seed: u32,
    /// With no end time, the scene runs until everything is silent.
    pub(super) end_ms: Option<u32>,
    /// Where a replay breaks off, if it has not ended by then.
    pub cut_ms: u32,
    /// In the order of their times.
    pub(super) steps: Vec<Step>,
    pub(super) themes: Themes,
    pub(super) lines: Lines,
    /// Whether an endless loop that no emitter owns is finished as soon as it starts, so that it plays one cycle.
    pub finishes_unowned_loops: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A person wrote the scene. The replay supplies the ticks.
    Written,
    /// A game recorded the scene, with its ticks and its decisions.
    Traced,
}

#[derive(Clone)]
pub(super) struct Step {
    pub(super) ms: u32,
    /// The line's number in the file.
    pub(super) number: u32,
    pub(super) line: Line,
}

/// What a timed line says.
#[derive(Clone)]
pub(super) enum Line {
    Action(Arc<Action>),
    /// Ticks have a variant that needs no allocation, because most of a trace is ticks.
    Tick,
    /// What the host answers about a cell from here on.
    Reveal(u32, bool),
    /// What the game's manager made of the call before.
    Saw(Arc<Decision>),
}

impl Step {
    pub(super) fn action(&self) -> Option<&Action> {
        if let Line::Action(action) = &self.line { Some(action) } else { None }
    }

    pub(super) fn decision(&self) -> Option<&Decision> {
        if let Line::Saw(decision) = &self.line { Some(decision) } else { None }
    }
}

impl Scene {
    /// The largest file that is read.
    pub const MAX_BYTES: usize = MAX_BYTES;

    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            kind: Kind::Written,
            seed: 0,
            end_ms: None,
            cut_ms: MAX_MS,
            steps: Vec::new(),
            themes: Themes::default(),
            lines: Lines::default(),
            finishes_unowned_loops: false,
        }
    }

    /// One play of `sound`.
    pub fn of_sound(name: &str, sound: SoundId) -> Self {
        let request =
            Request { what: Requested::Sound(sound), params: PlayParams::default(), label: None, rng_position: None };
        let line = Line::Action(Arc::new(Action::Request(request)));
        Self { steps: vec![Step { ms: 0, number: 1, line }], ..Self::new(name) }
    }

    /// Whether a game wrote it.
    pub fn is_trace(&self) -> bool {
        self.kind == Kind::Traced
    }

    /// Whether it asks for any play.
    pub fn has_requests(&self) -> bool {
        self.requested().next().is_some()
            || self.calls().any(|call| {
                matches!(
                    call,
                    Call::Speech(SpeechCall::Speak(..))
                        | Call::Music(MusicCall::Play(_) | MusicCall::Queue(_) | MusicCall::Interrupt(_))
                )
            })
    }

    /// Whether it has a call for the speech queue or the playlist, and so needs [`set_lists`](Self::set_lists).
    pub fn has_speech_or_music(&self) -> bool {
        self.calls().any(|call| matches!(call, Call::Speech(_) | Call::Music(_)))
    }

    /// Gives it the THEME.INI and the EVA.INI to be replayed with.
    pub fn set_lists(&mut self, themes: Themes, lines: Lines) {
        self.themes = themes;
        self.lines = lines;
    }

    /// Starts the scene with a host's falloff, pan width and number of voices. Its own lines can still change them.
    pub fn start_with(&mut self, falloff: Falloff, pan_width: f32, channels: Option<usize>) {
        let step = |call| Step { ms: 0, number: 1, line: Line::Action(Arc::new(Action::Call(call))) };
        self.steps.splice(..0, [Call::Falloff(falloff), Call::PanWidth(pan_width), Call::Channels(channels)].map(step));
    }

    /// The last falloff that it sets.
    pub fn falloff(&self) -> Falloff {
        let set = self.calls().filter_map(|call| if let Call::Falloff(falloff) = call { Some(*falloff) } else { None });
        set.last().unwrap_or_default()
    }

    /// Whether it overrides the list's `Channels`.
    pub fn sets_channels(&self) -> bool {
        self.calls().any(|call| matches!(call, Call::Channels(Some(_))))
    }

    /// How many decisions of the game's own manager it holds. Only a trace has any.
    pub fn decision_count(&self) -> usize {
        self.steps.iter().filter_map(Step::decision).count()
    }

    /// The recorded decisions, each with its sound's name. As in the game's log, only the first of an emitter's
    /// repeated refusals is included.
    pub fn decisions(&self) -> impl Iterator<Item = (&str, EventKind)> {
        let mut refused = HashSet::new();
        self.steps.iter().filter_map(move |step| {
            if let Some(Action::Request(Request { what: Requested::Emitter { key, .. }, .. })) = step.action() {
                refused.remove(key);
            }
            let decision = step.decision()?;
            match (decision.label, decision.kind) {
                (Label::Emitter(key), EventKind::Refused) => refused.insert(key).then_some(())?,
                (Label::Emitter(key), _) => _ = refused.remove(&key),
                _ => {}
            }
            Some((&*decision.sound, decision.kind))
        })
    }

    /// The name of each file that it may stream.
    pub fn streams(&self) -> impl Iterator<Item = &str> {
        let asked = self.actions().filter_map(|action| match action {
            Action::Request(Request { what: Requested::Stream { name, .. }, .. })
            | Action::Call(Call::Speech(SpeechCall::Speak(name, _))) => Some(&**name),
            _ => None,
        });
        let lines = self.lines.lines().iter();
        let lines = lines.flat_map(|line| line.side_files.iter().map(|(_, file)| file).chain([&line.sound]));
        asked.chain(self.themes.themes().iter().map(|theme| &theme.file).chain(lines).map(String::as_str))
    }

    /// The sound of each emitter that it adds.
    pub fn emitters(&self) -> impl Iterator<Item = SoundId> {
        self.requested()
            .filter_map(|what| if let Requested::Emitter { sound, .. } = what { Some(*sound) } else { None })
    }

    pub(super) fn actions(&self) -> impl Iterator<Item = &Action> {
        self.steps.iter().filter_map(Step::action)
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = &Call> {
        self.actions().filter_map(|action| if let Action::Call(call) = action { Some(call) } else { None })
    }

    fn requested(&self) -> impl Iterator<Item = &Requested> {
        self.actions()
            .filter_map(|action| if let Action::Request(request) = action { Some(&request.what) } else { None })
    }
}
