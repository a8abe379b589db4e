//! Executes calls. A live game and a replay both go through this module.

use ts_sound_formats::error::Result;

use super::Manager;
use super::backend::warner;
use super::call::{Call, Change, Reply};
use crate::engine::{END_FADE_MS, PlayId, VoiceProgress};

impl Manager {
    /// On an error nothing has changed, except that finished voices may have been freed.
    #[inline(always)]
    pub(crate) fn apply(&mut self, call: &Call) -> Result<Reply> {
        let reply = match call {
            Call::Request(playable, params) => self.apply_request(playable, *params),
            Call::Music(call) => self.tell_playlist(call),
            other => Ok(self.control(other).unwrap_or(Reply::Stale)),
        };
        self.flush();
        self.backend.cache.end_call();
        reply
    }

    /// Returns `None` if the play or the emitter is gone.
    fn control(&mut self, call: &Call) -> Option<Reply> {
        match *call {
            Call::Request(..) | Call::Music(_) => unreachable!("calls that can fail are not control"),
            Call::Speech(ref call) => return Some(self.tell_speech(call)),
            Call::Sides(ref sides) => self.apply_sides(sides),
            Call::Change(play, change) => return self.apply_change(play, change),
            Call::StopGroup(group, fade_ms) => self.engine.stop_group(group, fade_ms),
            Call::Pause(paused) => self.engine.set_paused(paused),
            Call::PauseGroup(group, paused) => {
                self.reap_finished_voices();
                self.engine.set_group_paused(group, paused);
            }
            Call::Level(fader, level, fade_ms) => self.engine.set_level(fader, level, fade_ms),
            Call::Channels(channels) => {
                self.reap_finished_voices();
                self.channels = channels;
                self.engine.set_channels(channels.unwrap_or(self.bank.channels()));
            }
            Call::View(view) => self.apply_view(view),
            Call::PanWidth(width) => self.engine.set_pan_width(width),
            Call::Falloff(falloff) => self.engine.set_falloff(falloff),
            Call::ReleaseEmitter(key) => {
                self.reap_finished_voices();
                if let Some(play) = self.engine.detach_emitter(key)? {
                    self.apply_change(play, Change::LeaveLoop);
                }
            }
            Call::RemoveEmitter(key) => self.engine.remove_emitter(key)?,
            Call::MoveEmitter(key, place) => {
                self.engine.move_emitter(key, place, &mut |cell| self.shroud.is_revealed(cell))?
            }
            Call::SuspendEmitter(key, suspended) => self.engine.set_emitter_suspended(key, suspended)?,
            Call::ClearEmitters => self.engine.clear_emitters(),
            Call::Tick(now_ms) => self.apply_tick(now_ms),
        }
        Some(Reply::Done)
    }

    pub(super) fn apply_change(&mut self, play: PlayId, change: Change) -> Option<Reply> {
        if let Change::LeaveLoop | Change::End = change {
            self.reap_finished_voices();
            let is_in_decay = self.progress(play).is_some_and(|progress| progress.in_decay);
            if is_in_decay || self.sink(play).is_some() {
                let instead = matches!(change, Change::End).then_some(Change::FadeOut(END_FADE_MS));
                if let Some(change) = instead {
                    self.apply_change(play, change);
                }
                return Some(Reply::Became(instead));
            }
        }
        match change {
            Change::Stop(fade_ms) => self.engine.stop(play, fade_ms),
            Change::FadeOut(ms) => self.engine.fade_out(play, ms),
            Change::Finish => {
                if let Some(sink) = self.sink(play) {
                    sink.ring.close();
                }
                self.engine.finish(play)
            }
            Change::Loop if self.sink(play).is_some() => return Some(Reply::Became(None)),
            Change::Loop => {
                self.loop_stream(play);
                self.engine.start_looping(play)
            }
            Change::LeaveLoop => self.engine.leave_loop(play),
            Change::End => self.engine.end_play(play),
            Change::Volume(volume, glide_ms) => self.engine.set_volume(play, volume, glide_ms),
            Change::Pan(pan) => self.engine.set_pan(play, pan),
            Change::Move(place) => self.engine.set_place(play, place, &mut |cell| self.shroud.is_revealed(cell)),
            Change::Pause(paused, fade_ms) => self.engine.set_play_paused(play, paused, fade_ms),
        }?;
        Some(Reply::Done)
    }

    fn apply_tick(&mut self, now_ms: u32) {
        let elapsed_ms = self.engine.begin_tick(now_ms);
        if self.backend.cache.tick(elapsed_ms.unwrap_or(0), &mut warner(&mut self.backend.log)) {
            self.engine.end_failed_loops();
        }
        self.report_stream_problems();
        self.free_finished_voices();
        if let Some(elapsed_ms) = elapsed_ms {
            self.engine.end_stalled_voices(elapsed_ms, |voice| self.backend.output.progress(voice));
            self.engine.catch_up_with_fades(elapsed_ms, |voice| self.backend.output.progress(voice));
            self.engine.advance(elapsed_ms, &mut self.backend);
            self.advance_speech_and_music(elapsed_ms);
            if elapsed_ms > 0 {
                self.warn_of_missing_view();
            }
        }
        self.flush();
        self.backend.refill();
        self.backend.cache.trim();
    }

    /// Sends the engine's commands to the output.
    #[inline]
    pub(crate) fn flush(&mut self) {
        if !self.streams.is_empty() {
            self.close_stopped_streams();
        }
        if !self.sinks.is_empty() {
            self.update_sinks();
        }
        for (voice, command) in self.engine.take_commands() {
            self.backend.output.apply(voice, command);
        }
    }

    /// Frees the voices that have ended since the last tick, for a call that needs to know.
    #[inline]
    pub(crate) fn reap_finished_voices(&mut self) {
        self.free_finished_voices();
        if let Some(events) = self.engine.traced() {
            self.tracing.note_reaped(events.len());
        }
    }

    #[inline]
    fn free_finished_voices(&mut self) {
        let mut has_found = false;
        self.backend.output.find_ended(&mut |voice, ending| {
            self.engine.voice_ended(voice, ending);
            has_found = true;
        });
        if has_found {
            self.flush();
        }
    }

    pub(super) fn progress(&mut self, play: PlayId) -> Option<VoiceProgress> {
        self.engine.voice_of(play).map(|voice| self.backend.output.progress(voice))
    }
}
