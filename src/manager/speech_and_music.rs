//! Runs the speech queue and the playlist, and carries out what they decide.

use std::mem::take;
use std::sync::Arc;

use ts_sound_formats::error::Result;

use super::Manager;
use super::call::{Change, Lookup, Reply};
use crate::engine::{Content, EventKind, Fader, Group, PlayId, PlayParams, PlayState, Reason, unlisted_sound};
use crate::music::{MusicCall, Playlist};
use crate::samples::{Audio, Repeat, SampleSet, Stream};
use crate::sides::Sides;
use crate::speech::{Speech, SpeechCall};
use crate::streams::{Streams, Subject};
use crate::trace::{Finding, ReplayMode, silence};

impl Manager {
    pub(super) fn apply_sides(&mut self, sides: &Sides) {
        self.speech.sides = sides.clone();
        self.playlist.sides = sides.clone();
    }

    pub(super) fn tell_speech(&mut self, call: &SpeechCall) -> Reply {
        let outcome = self.with_speech(|speech, manager| speech.apply(call, manager));
        self.reply(outcome)
    }

    pub(super) fn tell_playlist(&mut self, call: &MusicCall) -> Result<Reply> {
        self.with_playlist(|playlist, manager| playlist.apply(call, manager)).map(|outcome| self.reply(outcome))
    }

    fn reply(&mut self, outcome: Result<(), Reason>) -> Reply {
        outcome.map_or_else(|reason| self.refusal(reason), |()| Reply::Done)
    }

    #[inline]
    pub(super) fn advance_speech_and_music(&mut self, elapsed_ms: u32) {
        if !self.speech.is_idle() {
            self.with_speech(|speech, manager| speech.tick(elapsed_ms, manager));
        }
        if !self.playlist.is_idle() {
            self.with_playlist(|playlist, manager| playlist.tick(elapsed_ms, manager));
        }
    }

    fn with_speech<T>(&mut self, act: impl FnOnce(&mut Speech, &mut Self) -> T) -> T {
        let mut speech = take(&mut self.speech);
        let outcome = act(&mut speech, self);
        self.speech = speech;
        outcome
    }

    pub(super) fn with_playlist<T>(&mut self, act: impl FnOnce(&mut Playlist, &mut Self) -> T) -> T {
        let mut playlist = take(&mut self.playlist);
        let outcome = act(&mut playlist, self);
        self.playlist = playlist;
        outcome
    }

    /// Returns a file's audio and, if it is streamed, the stream that feeds it. Returns `None` if the file cannot be
    /// decoded.
    fn audio_of(&mut self, file: &str, repeat: Repeat, params: PlayParams) -> Option<(Audio, Option<Stream>)> {
        let length_ms = self.known_length_ms(file)?;
        let is_in_trace = self.tracing.recorded_length_ms(file).is_some();
        if is_in_trace && self.tracing.replay_mode == ReplayMode::Silent {
            return Some((Audio::Samples(silence(length_ms)), None));
        }
        if let Some(clip) = self.backend.cache.added(file) {
            return Some((Audio::Samples(SampleSet::One(clip)), None));
        }
        match self.open_stream(file, Lookup::Sample, repeat, params) {
            Ok(stream) => Some((Audio::Ring(Arc::clone(&stream.ring)), Some(stream))),
            Err(error) if is_in_trace => {
                self.warn(&format!("silence stands in for {file}: {error}"));
                Some((Audio::Samples(silence(length_ms)), None))
            }
            Err(error) => {
                self.note_bad_file(file, &error);
                None
            }
        }
    }
}

impl Streams for Manager {
    fn is_off(&self, group: Group) -> bool {
        self.engine.target_level(Fader::Level(group)) == 0.0
    }

    fn has_file(&mut self, file: &str) -> bool {
        self.known_length_ms(file).is_some()
    }

    fn start(&mut self, name: &str, file: &str, repeat: Repeat, params: PlayParams) -> Result<PlayId, Reason> {
        let Some((audio, stream)) = self.audio_of(file, repeat, params) else {
            self.report(Subject { name, group: params.group }, EventKind::Refused, Reason::NoSample, None);
            return Err(Reason::NoSample);
        };
        // Flush first, because a buffer can be reserved for only one voice at a time.
        self.flush();
        // Restore the RNG afterwards, so that the timing of lines and themes does not change the effects' random
        // choices.
        let rng_position = self.engine.rng_position();
        let request =
            self.engine.prepare(unlisted_sound(name, u8::MAX, repeat), Content::Unlisted(audio), params, &mut |_| true);
        let started = self.engine.request(request, &mut self.backend);
        self.engine.set_rng_position(rng_position);
        let play = started?;
        if let Some(stream) = stream {
            self.keep_stream(play, stream);
        }
        Ok(play)
    }

    fn is_live(&self, play: PlayId) -> bool {
        self.engine.state(play) != PlayState::Gone
    }

    fn has_run_out(&mut self, play: PlayId) -> bool {
        let has_run_out = self.tracing.replay_mode == ReplayMode::Off && self.engine.fade_ms(play).is_none();
        if has_run_out {
            self.tracing.note(|| Finding::ThemeRanOut);
        }
        has_run_out
    }

    fn fade_out(&mut self, play: PlayId, ms: u32) {
        self.engine.fade_out(play, ms);
    }

    fn interrupt(&mut self, play: PlayId, ms: u32, by: &str) {
        self.engine.interrupt(play, ms, by);
    }

    fn set_paused(&mut self, play: PlayId, paused: bool, fade_ms: u32) {
        self.engine.set_play_paused(play, paused, fade_ms);
    }

    fn set_repeat(&mut self, play: PlayId, repeat: Repeat) {
        self.apply_change(play, if repeat == Repeat::Forever { Change::Loop } else { Change::Finish });
    }

    fn glide_volume(&mut self, play: PlayId, volume: f32, ms: u32) {
        self.engine.set_volume(play, volume, ms);
    }

    fn duck(&mut self, group: Group, level: f32, fade_ms: u32) {
        self.engine.set_level(Fader::Duck(group), level, fade_ms);
    }

    fn report(&mut self, Subject { name, group }: Subject, kind: EventKind, reason: Reason, winner: Option<&str>) {
        self.engine.report(name, group, kind, reason, winner);
    }
}
