//! What happens at a tick: voices end or stall, rests run out, and queued plays try again.

use super::Engine;
use super::admission::Buffer;
use super::clock::LONGEST_STEP_MS;
use super::commands::{Ending, VoiceId, VoiceProgress};
use super::events::{EventKind, Reason};
use super::play::Phase;
use super::plays::Serial;
use super::resources::Resources;

const LONGEST_QUEUE_MS: u32 = 2000;

impl Engine {
    /// The output has played a voice's last frame.
    pub(crate) fn voice_ended(&mut self, voice: VoiceId, ending: Ending) {
        let play = self.voices.play_of(voice);
        self.voices.cut(voice);
        match (play, ending) {
            (None, _) => {}
            (Some(serial), Ending::Complete) => self.end(serial, self.plays[serial].natural_end),
            (Some(serial), Ending::BeforeRest) => self.rest(serial),
        }
    }

    fn rest(&mut self, serial: Serial) {
        let play = &mut self.plays[serial];
        let Some(ms) = play.sequencer.rest(&play.sound) else { return self.end(serial, Reason::Finished) };
        play.phase = Phase::AboutToRest { ms };
        self.plays.note_voice_given_up(serial);
        self.log(serial, EventKind::Resting, None, None);
    }

    /// Reads the host's clock, which dates the events of this tick. Returns the elapsed time, or `None` while paused.
    pub(crate) fn begin_tick(&mut self, now_ms: u32) -> Option<u32> {
        self.clock.tick(now_ms)
    }

    pub(crate) fn end_stalled_voices(&mut self, elapsed_ms: u32, mut progress: impl FnMut(VoiceId) -> VoiceProgress) {
        for voice in self.voices.ids() {
            if self.voices.is_overdue(voice, elapsed_ms, || progress(voice)) {
                self.give_up(voice);
            }
        }
    }

    /// After a long wait between ticks, only the output knows how much of it a fade has run for. New voices must start
    /// from the same level as the old ones.
    pub(crate) fn catch_up_with_fades(&mut self, elapsed_ms: u32, mut progress: impl FnMut(VoiceId) -> VoiceProgress) {
        if elapsed_ms <= LONGEST_STEP_MS {
            return;
        }
        for play in self.plays.oldest_first().iter().map(|&serial| &self.plays[serial]) {
            if let Some(ramps) = play.voice().and_then(|voice| progress(voice).duck_and_master) {
                self.levels.catch_up(play.params.group, ramps);
            }
        }
    }

    pub(crate) fn advance(&mut self, elapsed_ms: u32, resources: &mut impl Resources) {
        let step_ms = elapsed_ms.min(LONGEST_STEP_MS);
        self.levels.advance(step_ms);
        self.voices.advance(step_ms, &self.levels);
        self.for_each_play(|engine, serial| engine.wait(serial, step_ms, resources));
    }

    /// A play with an end keeps time through audio that never came. One without would hold its voice in silence for ever.
    pub(crate) fn end_failed_loops(&mut self) {
        self.for_each_play(|engine, serial| {
            let play = &engine.plays[serial];
            if play.audio.as_ref().is_some_and(|audio| audio.has_failed(play.sequencer.endless_body())) {
                engine.end(serial, Reason::ReadFailed);
            }
        });
    }

    /// Ends a voice whose output has stalled. The game waits for some sounds to end, so they must end even on a dead
    /// device.
    fn give_up(&mut self, voice: VoiceId) {
        match self.voices.play_of(voice) {
            None => self.voices.cut(voice),
            Some(serial) if self.plays[serial].sequencer.has_end() => {
                self.voices.cut(voice);
                self.end(serial, Reason::Stalled);
            }
            Some(_) => {}
        }
    }

    fn wait(&mut self, serial: Serial, step_ms: u32, resources: &mut impl Resources) {
        if self.plays[serial].volume.advance(step_ms) {
            self.plays.note_new_loudness(serial);
        }
        let play = &mut self.plays[serial];
        if play.paused || self.voices.is_group_paused(play.params.group) {
            return;
        }
        if play.sequencer.has_begun() {
            play.fade_in.advance(step_ms);
        }
        play.phase = match play.phase {
            Phase::Playing(_) => return,
            Phase::Queued { waited_ms } => Phase::Queued { waited_ms: waited_ms + step_ms },
            Phase::AboutToRest { ms } => Phase::Resting { left_ms: ms },
            Phase::Resting { left_ms } => Phase::Resting { left_ms: left_ms.saturating_sub(step_ms) },
        };
        let is_last_try = match play.phase {
            Phase::Queued { waited_ms } => waited_ms >= LONGEST_QUEUE_MS,
            Phase::Resting { left_ms: 0 } => true,
            _ => return,
        };
        if let Err(cause) = self.admit(serial, Buffer::MayFollow, resources)
            && is_last_try
        {
            self.conclude(serial, EventKind::Dropped, cause, 0);
        }
    }
}
