//! Stopping, pausing and changing live plays. A method returns `None` if its play is gone.

use std::sync::Arc;

use ts_sound_bank::sounds::Control;

use super::Engine;
use super::commands::{AfterFade, Factor, VoiceCommand, VoiceId};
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

    /// Stops a play with a fade along the volume curve, or shortens the fade of one that has been stopped.
    pub(crate) fn fade_out(&mut self, play: PlayId, ms: u32) -> Option<()> {
        let voice = self.voice_of(play).or_else(|| self.voices.tail_of(play));
        if let Some(voice) = voice {
            self.voices.fade_out(voice, ms);
        }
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

    /// Makes a stream loop endlessly.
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

    /// Leaves a loop's current cycle, and goes to its decay at once.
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
                self.voices.commands.push((voice, VoiceCommand::FadeOut(END_FADE_MS, AfterFade::Decay)));
                Some(())
            }
        }
    }

    /// The old voice fades out, and the play gets a new one for its decay without a contest.
    fn cut_to_decay(&mut self, serial: Serial, voice: VoiceId) {
        if self.plays[serial].sequencer.has_decay() {
            self.voices.stop(voice, 0);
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
        let serial = self.serial(play)?;
        let play = &mut self.plays[serial];
        let ramp = play.volume.to(volume, glide_ms);
        let command = match glide_ms {
            0 => VoiceCommand::Volume(volume),
            _ if play.volume.is_moving() => VoiceCommand::Glide(Factor::Volume, volume, glide_ms),
            _ => VoiceCommand::SetRamp(Factor::Volume, ramp),
        };
        play.params.volume = volume;
        play.volume = ramp;
        self.voices.commands.extend(play.voice().map(|voice| (voice, command)));
        self.plays.note_new_loudness(serial);
        Some(())
    }

    pub(crate) fn set_pan(&mut self, play: PlayId, pan: f32) -> Option<()> {
        self.change(play, |play| {
            if play.params.place.is_none() {
                play.params.pan = pan;
                play.spatial.pan = pan;
            }
        })
    }

    pub(crate) fn set_play_paused(&mut self, play: PlayId, paused: bool, fade_ms: u32) -> Option<()> {
        let serial = self.serial(play)?;
        let play = &mut self.plays[serial];
        let resumes = std::mem::replace(&mut play.paused, paused) && !paused;
        if resumes && fade_ms > play.fade_in.ms_left() {
            play.fade_in = Ramp::at(0.0).to(1.0, fade_ms);
        }
        if let Some(voice) = play.voice() {
            if resumes {
                // A glide of the volume continues during a pause, but the output's copy of it stood still.
                let glide = VoiceCommand::Glide(Factor::Volume, play.volume.target(), play.volume.ms_left());
                self.voices.commands.push((voice, glide));
            }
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
        let ramp = self.levels.get(fader);
        // Hosts set levels every frame, and a change makes host buffers be written again.
        if !ramp.is_moving() && ramp.now() == level {
            return;
        }
        self.levels.set(fader, level, fade_ms);
        match fader {
            Fader::Level(_) => self.voices.update_all(&self.levels),
            Fader::Duck(group) => self.voices.glide(Some(group), Factor::Duck, level, fade_ms),
            Fader::Master => self.voices.glide(None, Factor::Master, level, fade_ms),
        }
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

    /// Passes a change of a play's loudness or pan on to its voice, and to its claim in contests.
    fn update_signal(&mut self, serial: Serial) {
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
