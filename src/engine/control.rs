//! What the game can do to plays under way. A call on a handle that is gone gives `None`.

use super::place::Spatial;
use super::play::{Phase, Play};
use super::plays::Serial;
use super::{Engine, EventKind, Fader, Group, IsRevealed, Place, PlayId, Reason, View};

impl Engine {
    pub(crate) fn stop(&mut self, play: PlayId, fade_ms: u32) -> Option<()> {
        let serial = self.serial(play)?;
        self.conclude(serial, EventKind::Ended, (Reason::Stopped, None), fade_ms);
        Some(())
    }

    pub(crate) fn stop_group(&mut self, group: Group, fade_ms: u32) {
        self.voices.hurry_tails(group, fade_ms);
        self.for_each_play(|engine, serial| {
            if engine.plays[serial].group == group {
                engine.stop(serial.handle(), fade_ms);
            }
        });
    }

    /// Lets a loop complete its cycle and play its decay.
    pub(crate) fn finish(&mut self, play: PlayId) -> Option<()> {
        let serial = self.serial(play)?;
        let play = &mut self.plays[serial];
        if play.loops() {
            play.sequencer.finish();
            match play.voice() {
                Some(voice) => self.voices.finish(voice),
                None => match play.sequencer.rest(&play.sound) {
                    Some(left_ms) => play.phase = Phase::Resting { left_ms },
                    None => self.end(serial, Reason::Stopped),
                },
            }
        }
        Some(())
    }

    /// Breaks off a loop's cycle for its decay. The cycle fades as a tail, and the play keeps its right to a voice.
    pub(crate) fn leave_loop(&mut self, handle: PlayId) -> Option<()> {
        let serial = self.serial(handle)?;
        let play = &mut self.plays[serial];
        let Some(voice) = play.voice().filter(|_| play.loops()) else { return self.finish(handle) };
        play.sequencer.finish();
        if play.sequencer.rest(&play.sound).is_some() {
            self.voices.fade(voice, 0);
            self.plays.note_voice_given_up(serial);
            self.give_voice(serial);
        } else {
            self.end(serial, Reason::Stopped);
        }
        Some(())
    }

    /// Notes why a play's audio will run out early, for the event that tells of it.
    pub(crate) fn note_early_end(&mut self, play: PlayId, reason: Reason) -> Option<()> {
        self.change(play, |play| play.natural_end = reason)
    }

    pub(crate) fn set_volume(&mut self, play: PlayId, volume: f32) -> Option<()> {
        self.change(play, |play| play.volume = volume)
    }

    pub(crate) fn set_pan(&mut self, play: PlayId, pan: f32) -> Option<()> {
        self.change(play, |play| {
            if play.place.is_none() {
                play.spatial.pan = pan;
            }
        })
    }

    pub(crate) fn set_play_paused(&mut self, play: PlayId, paused: bool) -> Option<()> {
        self.change(play, |play| play.paused = paused)
    }

    pub(crate) fn set_place(&mut self, play: PlayId, place: Place, is_revealed: IsRevealed) -> Option<()> {
        let serial = self.serial(play)?;
        self.plays[serial].place = Some(place);
        self.spatialize(serial, is_revealed);
        Some(())
    }

    pub(crate) fn set_view(&mut self, view: View, is_revealed: IsRevealed) {
        self.view = Some(view);
        self.for_each_play(|engine, serial| engine.spatialize(serial, is_revealed));
    }

    pub(crate) fn set_level(&mut self, fader: Fader, level: f32, fade_ms: u32) {
        self.levels.set(fader, level, fade_ms);
        self.update_gains();
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        self.clock.set_paused(paused);
        for voice in self.voices.ids() {
            let is_paused_itself = self.voices.play_of(voice).is_some_and(|serial| self.plays[serial].paused);
            self.voices.hold(voice, paused || is_paused_itself);
        }
    }

    pub(super) fn update_gains(&mut self) {
        for voice in self.voices.ids() {
            self.voices.update_gain(voice, &self.levels);
        }
    }

    fn spatialize(&mut self, serial: Serial, is_revealed: IsRevealed) {
        let play = &self.plays[serial];
        let Some(place) = play.place else { return };
        let spatial = Spatial::of(&play.sound, place, self.view.as_ref(), is_revealed);
        if spatial.fade == 0.0 {
            self.end(serial, Reason::OutOfRange);
        } else {
            self.change(serial.handle(), |play| play.spatial = spatial);
        }
    }

    /// Changes a play, and has its voice follow.
    fn change(&mut self, play: PlayId, change: impl FnOnce(&mut Play)) -> Option<()> {
        let serial = self.serial(play)?;
        let play = &mut self.plays[serial];
        change(play);
        if let Some(voice) = play.voice() {
            self.voices.set_signal(voice, play.signal(), &self.levels);
            self.voices.hold(voice, play.paused || self.clock.is_paused());
            self.plays.note_new_loudness(serial);
        }
        Some(())
    }

    fn serial(&self, play: PlayId) -> Option<Serial> {
        Some(self.plays.find(play)?.serial)
    }
}
