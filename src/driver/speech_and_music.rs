//! Runs the speech queue and the playlist, and carries out what they decide.

use std::mem::take;
use std::sync::Arc;

use ts_sound_bank::sounds::{Control, Sound};
use ts_sound_bank::speech::Lines;
use ts_sound_bank::themes::{ThemeId, Themes};
use ts_sound_formats::error::Result;

use super::Driver;
use super::call::{Call, Change, Lookup, Reply};
use super::requests::silence;
use crate::engine::{Content, EventKind, Fader, Group, PlayId, PlayParams, PlayState, Reason};
use crate::music::{MusicCall, MusicStatus, Playlist};
use crate::samples::{Audio, Repeat, SampleSet, Stream};
use crate::sides::Sides;
use crate::speech::{Speaking, Speech, SpeechCall};
use crate::streams::{Streams, Subject};

/// Where what is known of streams comes from.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(not(feature = "scenes"), expect(dead_code, reason = "only a replay has a trace"))]
pub(crate) enum Evidence {
    /// From the files and the output.
    #[default]
    Own,
    /// From a trace, and silence stands in for each file.
    Trace,
    /// From a trace, but files are heard if they are there.
    TraceAndFiles,
}

impl Driver {
    pub(crate) fn speech(&self) -> &Speech {
        &self.speech
    }

    pub(crate) fn playlist(&self) -> &Playlist {
        &self.playlist
    }

    pub(crate) fn is_speaking(&self) -> bool {
        self.speech.is_speaking(|play| self.is_live(play))
    }

    pub(crate) fn speaking(&self) -> Option<Speaking<'_>> {
        self.speech.speaking(|play| self.is_live(play))
    }

    pub(crate) fn music_status(&self) -> MusicStatus {
        self.playlist.status(self.is_off(Group::Music))
    }

    /// Why the playlist would pass over a theme.
    pub(crate) fn objection_to(&mut self, theme: ThemeId) -> Result<Option<Reason>> {
        self.with_playlist(|playlist, driver| Ok(playlist.objection(playlist.themes().theme(theme)?, driver)))
    }

    /// No line may be speaking or waiting.
    pub(crate) fn set_lines(&mut self, lines: Lines) {
        self.speech.lines = lines;
    }

    pub(crate) fn set_themes(&mut self, themes: Themes) {
        self.playlist.set_themes(themes);
    }

    #[cfg(feature = "scenes")]
    pub(crate) fn set_evidence(&mut self, evidence: Evidence) {
        self.evidence = evidence;
    }

    pub(super) fn set_sides(&mut self, sides: &Sides) {
        (self.speech.sides, self.playlist.sides) = (sides.clone(), sides.clone());
    }

    pub(super) fn tell_speech(&mut self, call: &SpeechCall) -> Reply {
        let outcome = self.with_speech(|speech, driver| speech.apply(call, driver));
        self.reply(outcome)
    }

    pub(super) fn tell_playlist(&mut self, call: &MusicCall) -> Result<Reply> {
        self.with_playlist(|playlist, driver| playlist.apply(call, driver)).map(|outcome| self.reply(outcome))
    }

    fn reply(&mut self, outcome: Result<(), Reason>) -> Reply {
        outcome.map_or_else(|reason| self.refusal(reason), |()| Reply::Done)
    }

    #[inline]
    pub(super) fn advance_speech_and_music(&mut self, elapsed_ms: u32) {
        if !self.speech.is_idle() {
            self.with_speech(|speech, driver| speech.tick(elapsed_ms, driver));
        }
        if !self.playlist.is_idle() {
            self.with_playlist(|playlist, driver| playlist.tick(elapsed_ms, driver));
        }
    }

    fn with_speech<T>(&mut self, act: impl FnOnce(&mut Speech, &mut Self) -> T) -> T {
        let mut speech = take(&mut self.speech);
        let outcome = act(&mut speech, self);
        self.speech = speech;
        outcome
    }

    fn with_playlist<T>(&mut self, act: impl FnOnce(&mut Playlist, &mut Self) -> T) -> T {
        let mut playlist = take(&mut self.playlist);
        let outcome = act(&mut playlist, self);
        self.playlist = playlist;
        outcome
    }

    /// What a file plays, and the stream that feeds that, if any. Nothing if it does not decode.
    fn audio_of(&mut self, file: &str, repeat: Repeat, params: PlayParams) -> Option<(Audio, Option<Stream>)> {
        let length_ms = self.known_length_ms(file)?;
        let is_told = self.files.told.contains_key(file);
        if is_told && self.evidence == Evidence::Trace {
            return Some((silence(length_ms), None));
        }
        if let Some(clip) = self.backend.cache.added(file) {
            return Some((Audio::Samples(SampleSet::of(clip)), None));
        }
        let ahead_ms = self.stream_ahead_ms();
        match self.open_file(file, Lookup::Sample, |file| Stream::open(file, repeat, params.pitch_percent, ahead_ms)) {
            Ok(stream) => Some((Audio::Ring(Arc::clone(&stream.ring)), Some(stream))),
            Err(error) if is_told => {
                self.warn(&format!("silence stands in for {file}: {error}"));
                Some((silence(length_ms), None))
            }
            Err(error) => {
                self.note_bad_file(file, &error);
                None
            }
        }
    }
}

impl Streams for Driver {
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
        let mut sound = Sound::named(name);
        (sound.priority, sound.limit) = (u8::MAX, 0);
        sound.control.set(Control::LOOP, repeat == Repeat::Forever);
        // A buffer is reserved for one voice at a time.
        self.flush();
        // When a line or a theme starts must not change what the effects draw.
        let luck = self.engine.luck();
        let request = self.engine.prepare(Arc::new(sound), Content::Unlisted(audio), params, &mut |_| true);
        let started = self.engine.request(request, &mut self.backend);
        self.engine.set_luck(luck);
        let play = started?;
        stream.into_iter().for_each(|stream| self.keep_stream(play, stream));
        Ok(play)
    }

    fn is_live(&self, play: PlayId) -> bool {
        self.engine.state(play) != PlayState::Gone
    }

    fn has_run_out(&mut self, play: PlayId) -> bool {
        let has_run_out = self.evidence == Evidence::Own && self.engine.fade_ms(play).is_none();
        if has_run_out {
            self.note_finding(|| Call::Music(MusicCall::RanOut));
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
        self.change(play, if repeat == Repeat::Forever { Change::Loop } else { Change::Finish });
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
