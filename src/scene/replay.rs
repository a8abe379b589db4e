//! Takes a manager through a scene, from its first line to its end.

use ts_sound_formats::error::Result;

use super::player::Player;
use super::script::Script;
use super::{Kind, Scene, Step};
use crate::engine::Event;
use crate::output::Mixer;
use crate::trace::{Call, Decision, KINDS, Label, MAX_MS, REASONS, word_for};

/// How long endless loops go on after the last line.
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

pub struct Replay<'a> {
    player: Player<'a>,
    scene: &'a Scene,
    rate: u32,
    on_event: &'a mut dyn FnMut(&Event),
    listener: Option<(Mixer, Listener<'a>)>,
    now_ms: u32,
    divergence: Option<Divergence>,
}

impl<'a> Replay<'a> {
    pub fn new(
        player: Player<'a>,
        scene: &'a Scene,
        rate: u32,
        on_event: &'a mut dyn FnMut(&Event),
        listener: Option<(Mixer, Listener<'a>)>,
    ) -> Self {
        Self { player, scene, rate, on_event, listener, now_ms: 0, divergence: None }
    }

    /// Gives the time at the end.
    pub fn run(mut self) -> Result<(u32, Option<Divergence>)> {
        let Scene { steps, end_ms, cut_ms, kind, .. } = self.scene;
        if *kind == Kind::Written {
            self.player.manager.tick(0);
        }
        let last_ms = end_ms.unwrap_or(*cut_ms).min(*cut_ms);
        let mut calls = steps.chunk_by(|_, next| matches!(next.call, Call::Saw(_))).peekable();
        while let Some(lines) = calls.next_if(|lines| lines[0].ms <= last_ms) {
            self.wait_until(lines[0].ms)?;
            self.take_step(lines, calls.peek().is_none())?;
        }
        match (end_ms, calls.peek()) {
            (None, None) => self.wind_down()?,
            _ => self.wait_until(last_ms)?,
        }
        Ok((self.now_ms, self.divergence))
    }

    /// Makes the call in the first of `lines`. The others say what the game made of it.
    fn take_step(&mut self, lines: &[Step], is_last: bool) -> Result<()> {
        let seen = lines[1..].iter().filter_map(|step| match &step.call {
            Call::Saw(decision) => Some(&**decision),
            _ => None,
        });
        let seen: Vec<_> = seen.collect();
        match lines[0].call {
            Call::Tick | Call::Look => self.player.script.cue(&seen, self.player.manager),
            _ => Script::cue_buffers(&seen, self.player.manager),
        }
        let called = self.player.call(&lines[0].call, self.now_ms);
        called.map_err(|error| error.about(format_args!("{}:{}", self.scene.name, lines[0].line)))?;
        let events = self.poll();
        if self.scene.kind == Kind::Traced {
            self.player.script.follow(&seen, &events, self.player.manager);
            // A crash may have cut the last call's decisions short.
            let count = if is_last { seen.len() } else { seen.len().max(events.len()) };
            self.divergence = self.divergence.take().or_else(|| self.compare(lines, &seen, &events, count));
        }
        self.tell(events);
        Ok(())
    }

    fn compare(&self, lines: &[Step], seen: &[&Decision], events: &[Event], count: usize) -> Option<Divergence> {
        let is_alike = |at: usize| {
            let pair = seen.get(at).zip(events.get(at));
            pair.is_some_and(|(&game, event)| {
                *game == Decision { plan: game.plan, ..self.player.script.decision(event) }
            })
        };
        let at = (0..count).find(|&at| !is_alike(at))?;
        let game = seen.get(at).map(|decision| in_words(decision));
        let replay = events.get(at).map(|event| in_words(&self.player.script.decision(event)));
        Some(Divergence { line: lines.get(at + 1).unwrap_or(&lines[0]).line, ms: self.now_ms, game, replay })
    }

    fn poll(&mut self) -> Vec<Event> {
        std::iter::from_fn(|| Some(Event { time_ms: self.now_ms, ..self.player.manager.poll_event()? })).collect()
    }

    fn tell(&mut self, events: Vec<Event>) {
        for event in events {
            if event.kind.is_last() {
                self.player.script.forget(event.subject.play);
            }
            (self.on_event)(&event);
        }
    }

    fn wait_until(&mut self, ms: u32) -> Result<()> {
        if self.scene.kind == Kind::Traced {
            return self.pass_time(ms);
        }
        while self.now_ms < ms {
            self.pass_time(ms.min((self.now_ms + 1).next_multiple_of(FRAME_MS)))?;
            self.player.manager.tick(self.now_ms);
            self.player.view.map(|view| self.player.call(&Call::View(view), self.now_ms)).transpose()?;
            let events = self.poll();
            self.tell(events);
        }
        Ok(())
    }

    fn pass_time(&mut self, until_ms: u32) -> Result<()> {
        let frame_at = |ms: u32| u64::from(ms) * u64::from(self.rate) / 1000;
        let frames = frame_at(until_ms) - frame_at(std::mem::replace(&mut self.now_ms, until_ms));
        if frames > 0 {
            self.listener.iter_mut().try_for_each(|(mixer, listener)| listener(mixer, frames))?;
            self.player.manager.dry_output().pass(frames);
        }
        Ok(())
    }

    /// Waits for quiet, and after a time brings to an end whatever would never get there.
    fn wind_down(&mut self) -> Result<()> {
        self.wait_for_quiet(self.now_ms + LINGER_MS)?;
        if self.now_ms == self.scene.cut_ms {
            return Ok(());
        }
        self.player.manager.set_paused(false);
        self.player.manager.clear_emitters();
        for party in self.player.manager.engine().parties() {
            self.player.manager.set_play_paused(party.play, false);
            if party.definition.is_endless() {
                self.player.manager.finish(party.play);
            }
        }
        let events = self.poll();
        self.tell(events);
        self.wait_for_quiet(MAX_MS)
    }

    fn wait_for_quiet(&mut self, latest_ms: u32) -> Result<()> {
        let cut_ms = self.scene.cut_ms;
        while self.now_ms < latest_ms.min(cut_ms) && !self.is_quiet() {
            self.wait_until((self.now_ms + 1).next_multiple_of(FRAME_MS).min(cut_ms))?;
        }
        Ok(())
    }

    fn is_quiet(&mut self) -> bool {
        let stats = self.player.manager.stats();
        stats.live_plays + stats.emitters == 0 && self.player.manager.dry_output().is_silent()
    }
}

/// "GUN #12 refused (limit, against GUN)".
fn in_words(Decision { kind, label, sound, reason, other, .. }: &Decision) -> String {
    let number = if let Label::Play(_) = label { "#" } else { "" };
    let against = other.as_ref().map(|other| format!(", against {other}")).unwrap_or_default();
    let cause = reason.map(|reason| format!(" ({}{against})", word_for(reason, &REASONS))).unwrap_or_default();
    format!("{sound} {number}{label} {}{cause}", word_for(*kind, &KINDS))
}
