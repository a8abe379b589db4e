//! What the game can do to plays under way. A call on a handle that is gone gives `None`.

use std::sync::Arc;

use ts_sound_bank::sounds::Control;

use super::Engine;
use super::commands::{VoiceCommand, VoiceId};
use super::events::{EventKind, Reason};
use super::levels::{Fader, Group};
use super::place::{Falloff, IsRevealed, Place, View};
use super::play::{Phase, Play};
use super::plays::{PlayId, Serial};
use super::ramp::Ramp;

/// How long a play takes to fall silent before its decay, as in OpenTS.
pub(crate) const END_FADE_MS: u32 = 250;

impl Engine {
    pub(crate) fn stop(&mut self, play: PlayId, fade_ms: u32) -> Option<()> {
        let serial = self.serial(play)?;
        self.conclude(serial, EventKind::Ended, (Reason::Stopped, None), fade_ms);
        Some(())
    }

    /// Stops a play with a fade that moves with the ticks, or hurries the fade of one that has been stopped.
    pub(crate) fn fade_out(&mut self, play: PlayId, ms: u32) -> Option<()> {
        let voice = self.voice_of(play).or_else(|| self.voices.tail_of(play));
        voice.into_iter().for_each(|voice| self.voices.fade_out(voice, ms));
        self.stop(play, ms).or(voice.map(drop))
    }

    pub(crate) fn stop_group(&mut self, group: Group, fade_ms: u32) {
        self.voices.hurry_tails(group, fade_ms);
        self.for_each_play(|engine, serial| {
            if engine.plays[serial].params.group == group {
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
                Some(voice) => self.voices.commands.push((voice, VoiceCommand::Finish)),
                None => match play.sequencer.rest(&play.sound) {
                    Some(left_ms) => play.phase = Phase::Resting { left_ms },
                    None => self.end(serial, Reason::Stopped),
                },
            }
        }
        Some(())
    }

    /// Has a stream go on without end.
    pub(crate) fn start_looping(&mut self, play: PlayId) -> Option<()> {
        let serial = self.serial(play)?;
        let play = &mut self.plays[serial];
        if let Some(voice) = play.voice().filter(|_| play.listing.is_none()) {
            Arc::make_mut(&mut play.sound).control.insert(Control::LOOP);
            play.sequencer.loop_endlessly();
            self.voices.commands.push((voice, VoiceCommand::Loop));
        }
        Some(())
    }

    /// Breaks off a loop's cycle for its decay.
    pub(crate) fn leave_loop(&mut self, handle: PlayId) -> Option<()> {
        let serial = self.serial(handle)?;
        let play = &mut self.plays[serial];
        let Some(voice) = play.voice().filter(|_| play.loops()) else { return self.finish(handle) };
        play.sequencer.finish();
        self.cut_to_decay(serial, voice);
        Some(())
    }

    /// Fades a play, and then plays its decay. One with no decay just fades out.
    pub(crate) fn end_play(&mut self, handle: PlayId) -> Option<()> {
        let serial = self.serial(handle)?;
        let play = &mut self.plays[serial];
        match play.voice() {
            _ if !play.sequencer.has_decay() => self.fade_out(handle, END_FADE_MS),
            None => self.finish(handle),
            Some(voice) => {
                play.sequencer.finish();
                self.voices.fade_before_decay(voice, END_FADE_MS);
                Some(())
            }
        }
    }

    /// The voice fades as a tail, and the play keeps its right to one.
    pub(super) fn cut_to_decay(&mut self, serial: Serial, voice: VoiceId) {
        if self.plays[serial].sequencer.has_decay() {
            self.voices.fade(voice, 0);
            self.plays.note_voice_given_up(serial);
            let plan = self.plays[serial].next_plan();
            self.give_voice(serial, plan);
        } else {
            self.end(serial, Reason::Stopped);
        }
    }

    /// Notes why a play's audio will run out early, for the event that tells of it.
    pub(crate) fn note_early_end(&mut self, play: PlayId, reason: Reason) -> Option<()> {
        self.change(play, |play| play.natural_end = reason)
    }

    pub(crate) fn set_volume(&mut self, play: PlayId, volume: f32, glide_ms: u32) -> Option<()> {
        self.change(play, |play| (play.params.volume, play.volume) = (volume, play.volume.to(volume, glide_ms)))
    }

    pub(crate) fn set_pan(&mut self, play: PlayId, pan: f32) -> Option<()> {
        self.change(play, |play| {
            if play.params.place.is_none() {
                (play.params.pan, play.spatial.pan) = (pan, pan);
            }
        })
    }

    pub(crate) fn set_play_paused(&mut self, play: PlayId, paused: bool, fade_ms: u32) -> Option<()> {
        let serial = self.serial(play)?;
        let play = &mut self.plays[serial];
        if std::mem::replace(&mut play.paused, paused) && !paused && fade_ms > play.fade_in.ms_left() {
            play.fade_in = Ramp::at(0.0).to(1.0, fade_ms);
        }
        if let Some(voice) = play.voice() {
            self.voices.set_voice_paused(voice, paused, fade_ms, &self.levels);
        }
        Some(())
    }

    pub(crate) fn set_place(&mut self, play: PlayId, place: Place, is_revealed: IsRevealed) -> Option<()> {
        let serial = self.serial(play)?;
        self.plays[serial].params.place = Some(place);
        self.spatialize(serial, is_revealed);
        Some(())
    }

    pub(crate) fn set_view(&mut self, view: View, is_revealed: IsRevealed) {
        self.listener.view = Some(view);
        self.for_each_play(|engine, serial| engine.spatialize(serial, is_revealed));
    }

    pub(crate) fn set_pan_width(&mut self, width: f32) {
        self.listener.pan_width = width;
    }

    pub(crate) fn set_falloff(&mut self, falloff: Falloff) {
        self.listener.falloff = falloff;
    }

    pub(crate) fn set_level(&mut self, fader: Fader, level: f32, fade_ms: u32) {
        self.levels.set(fader, level, fade_ms);
        self.voices.update_all(&self.levels);
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        self.clock.set_paused(paused);
        self.voices.set_paused(paused, &self.levels);
    }

    pub(crate) fn set_group_paused(&mut self, group: Group, paused: bool) {
        self.voices.set_group_paused(group, paused, &self.levels);
        // Two groups that share the voices again may hold too many between them.
        self.set_channels(self.channels);
    }

    /// Has a play's voice and claim follow a change of its loudness or pan.
    pub(super) fn update_signal(&mut self, serial: Serial) {
        let play = &self.plays[serial];
        if let Some(voice) = play.voice() {
            self.voices.set_signal(voice, play.signal(), &self.levels);
            self.plays.note_new_loudness(serial);
        }
    }

    fn spatialize(&mut self, serial: Serial, is_revealed: IsRevealed) {
        let play = &mut self.plays[serial];
        let Some(place) = play.params.place else { return };
        let spatial = self.listener.hear(&play.sound, place, is_revealed);
        if let Some(reason) = spatial.silenced_by {
            self.end(serial, reason);
        } else if std::mem::replace(&mut play.spatial, spatial) != spatial {
            self.update_signal(serial);
        }
    }

    fn change(&mut self, play: PlayId, change: impl FnOnce(&mut Play)) -> Option<()> {
        let serial = self.serial(play)?;
        change(&mut self.plays[serial]);
        self.update_signal(serial);
        Some(())
    }

    pub(super) fn serial(&self, play: PlayId) -> Option<Serial> {
        Some(self.plays.find(play)?.serial)
    }
}
