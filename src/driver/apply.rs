//! The one place where calls are carried out, for a game and for a replay alike.

use ts_sound_formats::error::Result;

use super::Driver;
use super::backend::warner;
use super::call::{Call, Change, Label, Reply};
use crate::engine::{END_FADE_MS, PlayId};

impl Driver {
    /// After an error nothing has changed, but that voices may have been found to have ended.
    #[inline(always)]
    pub(crate) fn apply(&mut self, call: &Call) -> Result<Reply> {
        let reply = match call {
            Call::Request(request) => self.request(request),
            Call::Music(call) => self.tell_playlist(call),
            other => Ok(self.control(other).unwrap_or(Reply::Stale)),
        };
        self.flush();
        self.backend.cache.close_files();
        reply
    }

    /// Gives nothing if what the call is about is gone.
    fn control(&mut self, call: &Call) -> Option<Reply> {
        match *call {
            Call::Request(_) | Call::Music(_) => unreachable!("calls that can fail are not control"),
            Call::Speech(ref call) => return Some(self.tell_speech(call)),
            Call::Sides(ref sides) => self.set_sides(sides),
            Call::File(ref name, length_ms) => _ = self.files.told.insert(name.clone(), length_ms),
            Call::Change(label, change) => return self.change(self.play_of(label)?, change),
            Call::StopGroup(group, fade_ms) => self.engine.stop_group(group, fade_ms),
            Call::Pause(paused) => {
                self.sinks.iter_mut().filter(|_| paused).for_each(|(_, sink)| sink.note_pause());
                self.engine.set_paused(paused);
            }
            Call::Level(fader, level, fade_ms) => self.engine.set_level(fader, level, fade_ms),
            Call::Channels(channels) => self.set_channels(channels),
            Call::Load => self.set_channels(self.channels),
            Call::View(view) => self.set_view(view),
            Call::RemoveEmitter(key) => self.engine.remove_emitter(key)?,
            Call::MoveEmitter(key, place) => self.engine.move_emitter(key, place, &mut |cell| self.shroud.ask(cell))?,
            Call::SuspendEmitter(key, suspended) => self.engine.set_emitter_suspended(key, suspended)?,
            Call::ClearEmitters => self.engine.clear_emitters(),
            Call::Tick(now_ms) => self.tick(now_ms),
            Call::Look => self.look(),
            Call::Luck(draws) => self.engine.set_luck(draws),
            Call::Turn(sound, turn) => self.engine.set_turn(sound, turn),
        }
        Some(Reply::Done)
    }

    pub(super) fn change(&mut self, play: PlayId, change: Change) -> Option<Reply> {
        if let Change::LeaveLoop | Change::End = change {
            self.look();
            let is_in_decay = self.progress(play).is_some_and(|progress| progress.in_decay);
            if is_in_decay || self.sink(play).is_some() {
                let instead = matches!(change, Change::End).then_some(Change::FadeOut(END_FADE_MS));
                instead.and_then(|change| self.change(play, change));
                return Some(Reply::Became(instead));
            }
        }
        match change {
            Change::Stop(fade_ms) => self.engine.stop(play, fade_ms),
            Change::FadeOut(ms) => self.engine.fade_out(play, ms),
            Change::Finish => {
                self.sink(play).into_iter().for_each(|sink| sink.ring.close());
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
            Change::Move(place) => self.engine.set_place(play, place, &mut |cell| self.shroud.ask(cell)),
            Change::Pause(paused, fade_ms) => {
                self.sink(play).filter(|_| paused).into_iter().for_each(|sink| sink.note_pause());
                self.engine.set_play_paused(play, paused, fade_ms)
            }
        }?;
        Some(Reply::Done)
    }

    pub(crate) fn play_of(&self, label: Label) -> Option<PlayId> {
        match label {
            Label::Play(play) => Some(play),
            Label::Emitter(key) => self.engine.emitters().get(&key)?.info(key).play,
        }
    }

    fn set_channels(&mut self, channels: Option<usize>) {
        self.look();
        self.channels = channels;
        self.engine.set_channels(channels.unwrap_or(self.bank.channels()));
    }

    fn tick(&mut self, now_ms: u32) {
        let elapsed_ms = self.engine.begin_tick(now_ms);
        self.fill_streams();
        if self.backend.cache.take_outcomes(&mut warner(&mut self.backend.log)) {
            self.engine.end_failed_loops();
        }
        self.find_ended_voices();
        if let Some(elapsed_ms) = elapsed_ms {
            self.engine.end_stalled_voices(elapsed_ms, |voice| self.backend.output.progress(voice));
            self.engine.advance(elapsed_ms, &mut self.backend);
            self.advance_speech_and_music(elapsed_ms);
        }
        self.flush();
        self.backend.refill();
        self.backend.cache.trim();
    }
}
