//! The speech queue. It follows OpenTS's rules, or Vinifera's when there is an EVA.INI. It is pure: calls and time come
//! in, and it acts through [`Streams`].

mod call;
mod waiting;

use std::sync::Arc;

pub use call::Urgency;
pub(crate) use call::{SpeechCall, SpeechSide, Stage};
use ts_sound_bank::speech::{self, Control, Line, Lines};
use waiting::{Class, LineRequest, Waiting};

use crate::engine::{EventKind, Group, PlayId, PlayParams, Reason};
use crate::samples::Repeat;
use crate::sides::Sides;
use crate::streams::{Streams, Subject};

/// How long the first request waits for more important ones.
const SETTLE_MS: u32 = 1000;
const GAP_MS: u32 = 500;
const INTERRUPT_FADE_MS: u32 = 250;
/// The prefixes of the file names of EVA's own lines.
const EVA_PREFIXES: [&str; 2] = ["00-", "01-"];

/// The line that is speaking.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Speaking<'a> {
    /// The name of the line, or of its file if there is no EVA.INI.
    pub name: &'a str,
    /// Its id in EVA.INI, and its definition with the subtitle.
    pub listed: Option<(usize, &'a Line)>,
}

#[derive(Clone, Copy)]
enum Turn {
    Delayed { left_ms: u32 },
    Heard(PlayId),
}

#[derive(Default)]
pub(crate) struct Speech {
    pub(crate) lines: Lines,
    pub(crate) sides: Sides,
    uses_list: bool,
    side: SpeechSide,
    muted: bool,
    /// The music's level under speech, and the time of its fade.
    duck: Option<(f32, u32)>,
    is_ducking: bool,
    waiting: Waiting,
    speaking: Option<(LineRequest, Turn)>,
    /// The last line that was interrupted, which may still be fading.
    interrupted: Option<PlayId>,
    settle_ms: u32,
    gap_ms: u32,
}

impl Speech {
    pub(crate) fn apply(&mut self, call: &SpeechCall, streams: &mut impl Streams) -> Result<(), Reason> {
        let mut outcome = Ok(());
        match *call {
            SpeechCall::Speak(ref name, urgency) => outcome = self.speak(name, urgency, streams),
            SpeechCall::Stop { fade_ms } => self.stop(fade_ms, streams),
            SpeechCall::Mute(muted) => self.muted = muted,
            SpeechCall::Side(side) => {
                self.stop(0, streams);
                self.side = side;
            }
            SpeechCall::Duck(level, fade_ms) => {
                self.release_duck(streams);
                self.duck = (level < 1.0).then_some((level, fade_ms));
            }
            SpeechCall::UseList(uses_list) => {
                self.stop(0, streams);
                self.uses_list = uses_list;
            }
            SpeechCall::RestoreLine(ref name, stage) => outcome = self.restore(name, stage, streams),
            SpeechCall::RestoreWaits { settle_ms, gap_ms, is_ducking } => {
                self.settle_ms = settle_ms;
                self.gap_ms = gap_ms;
                self.is_ducking = is_ducking;
            }
        }
        self.update_duck(streams);
        outcome
    }

    /// Whether a tick has nothing to do. A gap after the last line does not count, because the next request cancels it.
    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.speaking.is_none() && self.waiting.0.is_empty()
    }

    pub(crate) fn tick(&mut self, elapsed_ms: u32, streams: &mut impl Streams) {
        self.settle_ms = self.settle_ms.saturating_sub(elapsed_ms);
        self.gap_ms = self.gap_ms.saturating_sub(elapsed_ms);
        match self.speaking.take() {
            Some((_, Turn::Heard(play))) if !streams.is_live(play) => {
                self.gap_ms = if self.uses_list { 0 } else { GAP_MS };
            }
            Some((line, Turn::Delayed { left_ms })) => {
                _ = self.begin(line, left_ms.saturating_sub(elapsed_ms), streams);
            }
            unchanged => self.speaking = unchanged,
        }
        while self.speaking.is_none()
            && self.settle_ms + self.gap_ms == 0
            && let Some(line) = self.waiting.take_next()
        {
            // If the line cannot start, an event reports it and the next line is tried.
            _ = self.take_turn(line, streams);
        }
        self.update_duck(streams);
    }

    /// Whether a line is heard or waits.
    pub(crate) fn is_speaking(&self, is_live: impl Fn(PlayId) -> bool) -> bool {
        self.current(is_live).is_some() || !self.waiting.0.is_empty()
    }

    pub(crate) fn speaking(&self, is_live: impl Fn(PlayId) -> bool) -> Option<Speaking<'_>> {
        let request = self.current(is_live)?;
        Some(Speaking { name: &request.name, listed: request.id.zip(self.line(request)) })
    }

    pub(crate) fn is_muted(&self) -> bool {
        self.muted
    }

    pub(crate) fn side(&self) -> SpeechSide {
        self.side
    }

    /// The calls that would bring a new queue to this state. Each comes with any play that it starts, and that play's
    /// file.
    pub(crate) fn snapshot(&self, is_live: impl Fn(PlayId) -> bool) -> Vec<(SpeechCall, Option<(PlayId, &str)>)> {
        let restore = |line: &LineRequest, stage| SpeechCall::RestoreLine(Arc::clone(&line.name), stage);
        let urgency = |line: &LineRequest| if line.class == Class::Urgent { Urgency::AtOnce } else { Urgency::InTurn };
        let Self { settle_ms, gap_ms, is_ducking, .. } = *self;
        let settings = [
            self.uses_list.then_some(SpeechCall::UseList(true)),
            (self.side != SpeechSide::default()).then_some(SpeechCall::Side(self.side)),
            self.muted.then_some(SpeechCall::Mute(true)),
            self.duck.map(|(level, fade_ms)| SpeechCall::Duck(level, fade_ms)),
        ];
        // This comes after the lines, because an empty queue stops ducking the music.
        let waits = (!self.is_idle()).then_some((SpeechCall::RestoreWaits { settle_ms, gap_ms, is_ducking }, None));
        let waiting = self.waiting.0.iter().map(|line| restore(line, Stage::Waiting(urgency(line))));
        let speaking = self.speaking.iter().map(|(line, turn)| match *turn {
            Turn::Delayed { left_ms } => (restore(line, Stage::Delayed(left_ms)), None),
            Turn::Heard(play) if is_live(play) => (restore(line, Stage::Heard), Some((play, self.file(line)))),
            Turn::Heard(_) => (restore(line, Stage::Over), None),
        });
        settings.into_iter().flatten().chain(waiting).map(|call| (call, None)).chain(speaking).chain(waits).collect()
    }

    fn speak(&mut self, name: &Arc<str>, urgency: Urgency, streams: &mut impl Streams) -> Result<(), Reason> {
        // Games often ask for "no line", so that logs no event.
        if name.is_empty() || speech::is_none(name) {
            return Err(Reason::Unlisted);
        }
        let request = self.request(name, urgency).ok_or_else(|| refuse(name, Reason::Unlisted, None, streams))?;
        if let Some(reason) = self.skip_reason(&request, streams) {
            if reason == Reason::Duplicate && urgency == Urgency::AtOnce {
                self.settle_ms = 0;
            }
            return Err(refuse(&request.name, reason, None, streams));
        }
        match self.line(&request).map(|line| line.control) {
            None => self.queue_file(request, urgency, streams),
            Some(control) if control == Control::Interrupt || urgency == Urgency::AtOnce => {
                self.interrupt(request, streams)
            }
            Some(_) => self.queue_line(request, streams),
        }
    }

    fn request(&self, name: &Arc<str>, urgency: Urgency) -> Option<LineRequest> {
        match self.uses_list {
            true => self.lines.find(name).map(|id| LineRequest::of_line(id, &self.lines.lines()[id])),
            false => Some(LineRequest::of_file(Arc::clone(name), urgency == Urgency::AtOnce)),
        }
    }

    fn skip_reason(&self, request: &LineRequest, streams: &impl Streams) -> Option<Reason> {
        let mut others = self.current(|play| streams.is_live(play)).into_iter().chain(&self.waiting.0);
        if streams.is_off(Group::Speech) {
            Some(Reason::LevelZero)
        } else if self.muted && EVA_PREFIXES.iter().any(|prefix| self.file(request).starts_with(prefix)) {
            Some(Reason::Muted)
        } else {
            others.any(|other| other.name.eq_ignore_ascii_case(&request.name)).then_some(Reason::Duplicate)
        }
    }

    /// Queues a line by OpenTS's rules.
    fn queue_file(&mut self, request: LineRequest, urgency: Urgency, streams: &mut impl Streams) -> Result<(), Reason> {
        let is_first = !self.is_speaking(|play| streams.is_live(play));
        if is_first {
            self.speaking = None;
            self.settle_ms = SETTLE_MS;
            self.gap_ms = 0;
        }
        if urgency == Urgency::AtOnce {
            self.settle_ms = 0;
            if is_first {
                return self.take_turn(request, streams);
            }
        }
        if let Some(loser) = self.waiting.take_loser_if_full() {
            drop_line(&loser, Reason::QueueFull, Some(&request.name), streams);
        }
        self.waiting.0.push(request);
        Ok(())
    }

    /// Queues a line by Vinifera's rules.
    fn queue_line(&mut self, request: LineRequest, streams: &mut impl Streams) -> Result<(), Reason> {
        if request.class == Class::Standard {
            if let Some(blocker) = self.waiting.blocker_of(&request) {
                return Err(refuse(&request.name, Reason::Outranked, Some(&blocker.name), streams));
            }
            if let Some(loser) = self.waiting.take_standard() {
                drop_line(&loser, Reason::Outranked, Some(&request.name), streams);
            }
        }
        self.waiting.0.push(request);
        Ok(())
    }

    fn interrupt(&mut self, request: LineRequest, streams: &mut impl Streams) -> Result<(), Reason> {
        if let Some(play) = self.clear(Reason::Interrupted, Some(&request.name), streams) {
            streams.interrupt(play, INTERRUPT_FADE_MS, &request.name);
            if let Some(older) = self.interrupted.replace(play) {
                streams.fade_out(older, 0);
            }
        }
        self.take_turn(request, streams)
    }

    fn stop(&mut self, fade_ms: u32, streams: &mut impl Streams) {
        let heard = self.clear(Reason::Stopped, None, streams);
        heard.into_iter().chain(self.interrupted.take()).for_each(|play| streams.fade_out(play, fade_ms));
        self.settle_ms = 0;
        self.gap_ms = 0;
    }

    /// Drops every line that has not started. Returns the play of the line that is being heard.
    fn clear(&mut self, reason: Reason, winner: Option<&str>, streams: &mut impl Streams) -> Option<PlayId> {
        self.waiting.0.drain(..).for_each(|line| drop_line(&line, reason, winner, streams));
        match self.speaking.take()? {
            (_, Turn::Heard(play)) => Some(play),
            (line, Turn::Delayed { .. }) => {
                drop_line(&line, reason, winner, streams);
                None
            }
        }
    }

    fn take_turn(&mut self, request: LineRequest, streams: &mut impl Streams) -> Result<(), Reason> {
        // A line with no file skips its delay, so that it does not hold up the others.
        let delay_ms = self.line(&request).map(|line| line.delay_ms);
        let delay_ms = delay_ms.filter(|&ms| ms > 0 && streams.has_file(self.file(&request)));
        self.begin(request, delay_ms.unwrap_or(0), streams)
    }

    fn begin(&mut self, request: LineRequest, delay_ms: u32, streams: &mut impl Streams) -> Result<(), Reason> {
        let turn = if delay_ms > 0 {
            Turn::Delayed { left_ms: delay_ms }
        } else {
            let (volume, pitch) = self.line(&request).map_or((1.0, 1.0), |line| (line.volume, line.pitch));
            let params = PlayParams::default().group(Group::Speech).volume(volume as f32).pitch(pitch as f32);
            Turn::Heard(streams.start(&request.name, self.file(&request), Repeat::Once, params.even_if_silent())?)
        };
        self.speaking = Some((request, turn));
        Ok(())
    }

    fn restore(&mut self, name: &Arc<str>, stage: Stage, streams: &mut impl Streams) -> Result<(), Reason> {
        let urgency = if let Stage::Waiting(urgency) = stage { urgency } else { Urgency::InTurn };
        let request = self.request(name, urgency).ok_or(Reason::Unlisted)?;
        match stage {
            Stage::Waiting(_) => self.waiting.0.push(request),
            Stage::Delayed(ms) => self.begin(request, ms, streams)?,
            Stage::Heard => self.begin(request, 0, streams)?,
            Stage::Over => self.speaking = Some((request, Turn::Heard(PlayId::NONE))),
        }
        Ok(())
    }

    /// The music stays ducked between two lines. Otherwise its level would pump.
    fn update_duck(&mut self, streams: &mut impl Streams) {
        if self.is_idle() {
            self.release_duck(streams);
        } else if let Some((level, fade_ms)) = self.duck.filter(|_| self.speaking.is_some() && !self.is_ducking) {
            streams.duck(Group::Music, level, fade_ms);
            self.is_ducking = true;
        }
    }

    fn release_duck(&mut self, streams: &mut impl Streams) {
        if let Some((_, fade_ms)) = self.duck.filter(|_| self.is_ducking) {
            streams.duck(Group::Music, 1.0, fade_ms);
            self.is_ducking = false;
        }
    }

    /// The line that is speaking. Its play is checked, because it may have ended since the last tick.
    fn current(&self, is_live: impl Fn(PlayId) -> bool) -> Option<&LineRequest> {
        match self.speaking.as_ref()? {
            (_, Turn::Heard(play)) if !is_live(*play) => None,
            (request, _) => Some(request),
        }
    }

    fn line(&self, request: &LineRequest) -> Option<&Line> {
        self.lines.lines().get(request.id?)
    }

    fn file<'a>(&'a self, request: &'a LineRequest) -> &'a str {
        self.line(request).map_or(&request.name, |line| line.file(self.sides.names(), self.side.index))
    }
}

fn refuse(name: &str, reason: Reason, winner: Option<&str>, streams: &mut impl Streams) -> Reason {
    streams.report(Subject { name, group: Group::Speech }, EventKind::Refused, reason, winner);
    reason
}

fn drop_line(line: &LineRequest, reason: Reason, winner: Option<&str>, streams: &mut impl Streams) {
    streams.report(Subject { name: &line.name, group: Group::Speech }, EventKind::Dropped, reason, winner);
}
