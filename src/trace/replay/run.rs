//! Takes a manager through a scene, from its first line to its end.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;
use ts_sound_formats::error::Result;

use super::script::{Decaying, Script, dry_output};
use crate::engine::{Event, EventKind, Group, Traced, View};
use crate::manager::{Call, Change, Manager, Playable};
use crate::music::{MusicCall, StopFade};
use crate::output::Mixer;
use crate::speech::{SpeechCall, SpeechSide};
use crate::trace::action::{Action, Label, Request, Requested};
use crate::trace::decision::Decision;
use crate::trace::journal::{Journal, ReplayMode, silence};
use crate::trace::scene::{Kind, Line, Scene, Step};
use crate::trace::text::{MAX_MS, REASONS, word_for};

/// How long a scene's endless loops go on after its last line.
pub const LINGER_MS: u32 = 5000;

/// The time between the ticks of a written scene.
const FRAME_MS: u32 = 10;

/// Takes the mixer, and the number of frames that it must render now.
pub type Listener<'a> = &'a mut dyn FnMut(&mut Mixer, u64) -> Result<()>;

/// The first decision that is not the game's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Divergence {
    /// The trace's line.
    pub line: u32,
    /// Its time.
    pub ms: u32,
    /// What the game decided, in words.
    pub game: Option<String>,
    /// What the replay decided.
    pub replay: Option<String>,
}

/// What a replay is given.
pub(super) struct Setup<'a> {
    pub(super) manager: &'a mut Manager,
    pub(super) scene: &'a Scene,
    pub(super) rate: u32,
    /// The cells that the manager is told are shrouded.
    pub(super) hidden: Arc<Mutex<HashSet<u32>>>,
    pub(super) on_event: &'a mut dyn FnMut(&Event),
    pub(super) listener: Option<(Mixer, Listener<'a>)>,
}

pub(super) struct Run<'a> {
    given: Setup<'a>,
    script: Script,
    decaying: Decaying,
    journal: Journal,
    view: Option<View>,
    /// Whether the live plays may sound otherwise under the same view.
    needs_new_view: bool,
    /// How many requests there have been, unless the scene sets the position of the random generator itself.
    requests: Option<u64>,
    now_ms: u32,
    divergence: Option<Divergence>,
}

impl<'a> Run<'a> {
    pub(super) fn new(given: Setup<'a>) -> Self {
        let (script, decaying, journal) = Default::default();
        let sets_rng =
            given.scene.is_trace() || given.scene.actions().any(|action| matches!(action, Action::RngPosition(_)));
        let requests = (!sets_rng).then_some(0);
        Self {
            given,
            script,
            decaying,
            journal,
            view: None,
            needs_new_view: false,
            requests,
            now_ms: 0,
            divergence: None,
        }
    }

    /// Returns the time at the end, and the first decision that differed from the game's.
    pub(super) fn run(mut self) -> Result<(u32, Option<Divergence>)> {
        let Scene { steps, end_ms, cut_ms, kind, .. } = self.given.scene;
        self.prepare_speech_and_music()?;
        if *kind == Kind::Written {
            self.given.manager.apply(&Call::Tick(0))?;
        }
        let last_ms = end_ms.unwrap_or(*cut_ms).min(*cut_ms);
        let mut calls = steps.chunk_by(|_, next| matches!(next.line, Line::Saw(_))).peekable();
        while let Some(steps) = calls.next_if(|steps| steps[0].ms <= last_ms) {
            self.wait_until(steps[0].ms)?;
            self.take_step(steps, calls.peek().is_none())?;
        }
        match (end_ms, calls.peek()) {
            (None, None) => self.wind_down()?,
            _ => self.wait_until(last_ms)?,
        }
        Ok((self.now_ms, self.divergence))
    }

    /// A trace says when its game had an EVA.INI. A written scene has one if it is given one.
    fn prepare_speech_and_music(&mut self) -> Result<()> {
        let Setup { manager, scene, listener, .. } = &mut self.given;
        if !scene.has_speech_or_music() {
            return Ok(());
        }
        manager.playlist.set_themes(scene.themes.clone());
        manager.speech.lines = scene.lines.clone();
        let has = |is_it: fn(&Call) -> bool| scene.calls().any(is_it);
        if scene.lines.lines().is_empty() && has(|call| matches!(call, Call::Speech(SpeechCall::UseList(true)))) {
            manager.warn("the scene needs an EVA.INI and is given none, so no line is listed");
        }
        if scene.themes.themes().is_empty()
            && has(|call| matches!(call, Call::Music(MusicCall::Play(_) | MusicCall::Queue(_))))
        {
            manager.warn("the scene needs a THEME.INI and is given none, so no theme is listed");
        }
        mount_speech(manager, SpeechSide::default());
        match (scene.kind, listener) {
            (Kind::Written, _) => {
                _ = manager.apply(&Call::Speech(SpeechCall::UseList(!scene.lines.lines().is_empty())))?
            }
            (Kind::Traced, None) => manager.tracing.replay_mode = ReplayMode::Silent,
            (Kind::Traced, Some(_)) => manager.tracing.replay_mode = ReplayMode::Audible,
        }
        Ok(())
    }

    /// Carries out the first of `steps`. The other steps are the decisions that the game made for it.
    fn take_step(&mut self, steps: &[Step], is_last: bool) -> Result<()> {
        let scene = self.given.scene;
        let seen: Vec<_> = steps[1..].iter().filter_map(Step::decision).collect();
        let tick = Action::Call(Call::Tick(self.now_ms));
        let action = match &steps[0].line {
            Line::Action(action) => action,
            Line::Tick => &tick,
            &Line::Reveal(cell, is_revealed) => {
                let mut hidden = self.given.hidden.lock();
                self.needs_new_view |= if is_revealed { hidden.remove(&cell) } else { hidden.insert(cell) };
                return Ok(());
            }
            Line::Saw(_) => return Ok(()),
        };
        if let Action::Call(Call::Tick(_)) | Action::Reap = action {
            self.script.cue_endings(&seen, self.given.manager);
        }
        Script::cue_buffers(&seen, self.given.manager);
        match self.act(action) {
            Err(error) if scene.kind == Kind::Written => {
                return Err(error.about(format_args!("{}:{}", scene.name, steps[0].number)));
            }
            // A game continues after an error, and any difference shows in the decisions.
            _ => self.journal.take_from(self.given.manager),
        }
        if let Action::Request(Request { label: Some(label), .. }) = action
            && let Some(own) = self.journal.events[self.journal.reaped..].last()
        {
            self.script.name(own.event.subject.play, *label);
        }
        if scene.kind == Kind::Traced {
            if let Action::Call(Call::Tick(_) | Call::Speech(_) | Call::Music(_)) = action {
                self.script.name_speech_and_music(&seen, &self.journal.events);
            }
            self.decaying.follow(self.given.manager);
            self.script.follow(&seen, &self.journal.events, self.given.manager);
            // A crash may have cut the last call's decisions short.
            let count = if is_last { seen.len() } else { seen.len().max(self.journal.events.len()) };
            self.divergence = self.divergence.take().or_else(|| self.compare(steps, &seen, count));
        }
        self.tell();
        Ok(())
    }

    fn act(&mut self, action: &Action) -> Result<()> {
        let manager = &mut *self.given.manager;
        match *action {
            Action::Call(ref call) => self.call(call)?,
            Action::Request(ref request) => self.request(request)?,
            Action::Change(label, change) => {
                if let Some(play) = self.script.play(label, manager) {
                    if let Change::LeaveLoop = change {
                        self.decaying.watch(play, manager);
                    }
                    manager.apply(&Call::Change(play, change))?;
                }
            }
            Action::ReleaseEmitter(key, label) => {
                if let Some(play) = manager.engine.play_of_emitter(key) {
                    self.decaying.watch(play, manager);
                    if let Some(label) = label {
                        self.script.name(play, label);
                    }
                }
                manager.apply(&Call::ReleaseEmitter(key))?;
            }
            Action::SpreadRetries => manager.engine.set_spreads_retries(true),
            Action::Reap => manager.reap_finished_voices(),
            Action::File(ref name, length_ms) => {
                _ = manager.tracing.recorded_lengths.insert(Arc::clone(name), length_ms)
            }
            Action::RngPosition(draws) => manager.engine.set_rng_position(draws),
            Action::SequenceIndex(sound, index) => manager.engine.set_sequence_index(sound, index),
        }
        Ok(())
    }

    fn request(&mut self, request: &Request) -> Result<()> {
        let manager = &mut *self.given.manager;
        // An edit may restart emitters more or less often. That must not change what the other requests draw.
        if let Some(number) = &mut self.requests {
            manager.engine.set_rng_position(*number << 32);
            *number += 1;
        }
        if let Some(draws) = request.rng_position {
            manager.engine.set_rng_position(draws);
        }
        let stand_in = |name, repeat, length_ms, priority| Playable::Decoded {
            name,
            samples: silence(length_ms),
            repeat,
            priority,
        };
        let playable = match request.what.clone() {
            Requested::Sound(sound) => Playable::Sound(sound),
            Requested::Emitter { key, sound, wait_ms } => Playable::Emitter { key, sound, wait_ms },
            Requested::Silence { name, repeat, length_ms, priority } => stand_in(name, repeat, length_ms, priority),
            Requested::Stream { name, lookup, repeat, .. } if self.given.scene.kind == Kind::Written => {
                Playable::Stream { name, lookup, repeat }
            }
            Requested::Stream { name, lookup, repeat, length_ms } => {
                // A trace's streams are decoded only if someone listens.
                if self.given.listener.is_some() {
                    let stream = Playable::Stream { name: Arc::clone(&name), lookup, repeat };
                    match manager.apply(&Call::Request(stream, request.params)) {
                        Ok(_) => return Ok(()),
                        Err(error) => manager.warn(&format!("silence stands in for {name}: {error}")),
                    }
                }
                stand_in(name, repeat, length_ms, u8::MAX)
            }
        };
        manager.apply(&Call::Request(playable, request.params)).map(drop)
    }

    fn call(&mut self, call: &Call) -> Result<()> {
        let manager = &mut *self.given.manager;
        match *call {
            Call::View(view) => return self.show(view),
            Call::PanWidth(_) | Call::Falloff(_) => self.needs_new_view = true,
            Call::Speech(SpeechCall::Side(side)) => mount_speech(manager, side),
            _ => {}
        }
        manager.apply(call)?;
        if let (Call::Pause(false), Kind::Written) = (call, self.given.scene.kind) {
            // The clock runs again from the next tick.
            manager.apply(&Call::Tick(self.now_ms))?;
        }
        Ok(())
    }

    /// Most views repeat the previous one. Then only the emitters need to be checked.
    fn show(&mut self, view: View) -> Result<()> {
        let has_changed = (self.view.replace(view) != Some(view)) | std::mem::take(&mut self.needs_new_view);
        if has_changed {
            self.given.manager.apply(&Call::View(view))?;
        } else {
            self.given.manager.repeat_view();
        }
        Ok(())
    }

    fn compare(&self, steps: &[Step], seen: &[&Decision], count: usize) -> Option<Divergence> {
        let decision = |at: usize| self.journal.events.get(at).map(|traced| self.script.decision(traced));
        let is_alike = |at| {
            seen.get(at).zip(decision(at)).is_some_and(|(&game, own)| *game == Decision { plan: game.plan, ..own })
        };
        let at = (0..count).find(|&at| !is_alike(at))?;
        let (game, replay) = (seen.get(at).map(|decision| in_words(decision)), decision(at).as_ref().map(in_words));
        Some(Divergence { line: steps.get(at + 1).unwrap_or(&steps[0]).number, ms: self.now_ms, game, replay })
    }

    fn tell(&mut self) {
        for Traced { event, .. } in self.journal.events.iter_mut().filter(|traced| !traced.is_retry) {
            event.time_ms = self.now_ms;
            (self.given.on_event)(event);
            let play = &event.subject;
            let is_unowned_loop = play.sound.is_some() && play.emitter.is_none() && play.definition.is_endless();
            // A loop that is finished before it has started, as in its `PREDELAY`, would never be heard.
            if self.given.scene.finishes_unowned_loops && is_unowned_loop && event.kind == EventKind::Started {
                self.given.manager.finish(play.play);
            }
        }
        self.script.forget_old_plays(self.given.manager);
    }

    fn wait_until(&mut self, ms: u32) -> Result<()> {
        if self.given.scene.kind == Kind::Traced {
            return self.pass_time(ms);
        }
        while self.now_ms < ms {
            self.pass_time(ms.min((self.now_ms + 1).next_multiple_of(FRAME_MS)))?;
            self.given.manager.apply(&Call::Tick(self.now_ms))?;
            self.view.map(|view| self.show(view)).transpose()?;
            self.journal.take_from(self.given.manager);
            self.tell();
        }
        Ok(())
    }

    fn pass_time(&mut self, until_ms: u32) -> Result<()> {
        let frame_at = |ms: u32| u64::from(ms) * u64::from(self.given.rate) / 1000;
        let frames = frame_at(until_ms) - frame_at(std::mem::replace(&mut self.now_ms, until_ms));
        if frames > 0 {
            self.given.listener.iter_mut().try_for_each(|(mixer, listener)| listener(mixer, frames))?;
            dry_output(self.given.manager).pass(frames);
        }
        Ok(())
    }

    /// Waits for silence. After `LINGER_MS` it ends whatever would play forever.
    fn wind_down(&mut self) -> Result<()> {
        self.wait_for_quiet(self.now_ms + LINGER_MS)?;
        if self.now_ms == self.given.scene.cut_ms {
            return Ok(());
        }
        let mut calls = vec![Call::Pause(false), Call::ClearEmitters];
        calls.extend(Group::ALL.map(|group| Call::PauseGroup(group, false)));
        calls.extend(
            self.given.manager.playlist.is_endless().then_some(Call::Music(MusicCall::Stop(StopFade::FromList))),
        );
        for play in self.given.manager.engine.live() {
            let id = play.info.play;
            calls.push(Call::Change(id, Change::Pause(false, 0)));
            calls.extend(play.info.definition.is_endless().then_some(Call::Change(id, Change::Finish)));
        }
        calls.iter().try_for_each(|call| self.given.manager.apply(call).map(drop))?;
        self.journal.take_from(self.given.manager);
        self.tell();
        self.wait_for_quiet(MAX_MS)
    }

    fn wait_for_quiet(&mut self, latest_ms: u32) -> Result<()> {
        let cut_ms = self.given.scene.cut_ms;
        while self.now_ms < latest_ms.min(cut_ms) && !self.is_quiet() {
            self.wait_until((self.now_ms + 1).next_multiple_of(FRAME_MS).min(cut_ms))?;
        }
        Ok(())
    }

    fn is_quiet(&mut self) -> bool {
        let manager = &mut *self.given.manager;
        let has_more = manager.is_speaking() || manager.playlist.has_more();
        manager.engine.live_plays() + manager.engine.emitters().len() == 0
            && !has_more
            && dry_output(manager).is_silent()
    }
}

fn mount_speech(manager: &mut Manager, SpeechSide { index, firestorm }: SpeechSide) {
    let mut sources = manager.sources().clone();
    let change = sources.mount_speech(index, firestorm);
    change.warnings.iter().for_each(|warning| manager.warn(&warning.to_string()));
    manager.backend.cache.set_sources(sources, &change.removed, &change.added);
}

/// "GUN #12 refused (limit, against GUN)".
fn in_words(Decision { kind, label, sound, reason, other, .. }: &Decision) -> String {
    let number = if let Label::Play(_) = label { "#" } else { "" };
    let against = other.as_ref().map(|other| format!(", against {other}")).unwrap_or_default();
    let cause = reason.map(|reason| format!(" ({}{against})", word_for(reason, &REASONS))).unwrap_or_default();
    format!("{sound} {number}{label} {}{cause}", kind.name())
}
