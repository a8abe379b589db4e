//! Tells the recorder of each call, while there is one.

use std::path::Path;
use std::sync::Arc;

use ts_sound_bank::sounds::{Control, Sound, SoundId};
use ts_sound_formats::error::{Error, Result};

use super::Manager;
use super::playing::{IMAGE_NAME, SINK_NAME};
use crate::engine::{EmitterInfo, Fader, Group, PlayId, PlayParams, PlayState, UnderWay};
use crate::samples::Audio;
use crate::trace::{Call, Change, Label, Recorder, Request, Source};

impl Manager {
    /// Writes every call and decision from now on to a file, which the `ts-sound` command can replay and explain.
    /// `None` ends the trace, as does another that starts. If the file cannot be made, nothing has changed. If it
    /// later cannot be written, the trace ends with a warning.
    pub fn trace(&mut self, path: Option<&Path>) -> Result<()> {
        // Before the same file may be emptied.
        self.with_recorder(|recorder| recorder.flush());
        let recorder = path.map(|path| Recorder::create(path, self.config.seed)).transpose()?;
        self.end_trace();
        if let Some(mut recorder) = recorder {
            recorder.attach(&self.engine, &mut self.config.is_revealed);
            self.recorder = Some(Box::new(recorder));
            self.record_present_state();
        }
        Ok(())
    }

    /// Comes before the engine hears of the call, and after any look for ended voices.
    #[inline]
    pub(super) fn record(&mut self, call: impl FnOnce(&Self) -> Call) {
        if self.recorder.is_some() {
            let call = call(self);
            self.with_recorder(|recorder| recorder.note_call(call));
        }
    }

    pub(super) fn record_change(&mut self, play: PlayId, change: Change) {
        self.record(|manager| {
            let label = manager.engine.party(play).map_or(Label::Play(play.0), |party| Label::of(&party));
            Call::Change(label, change)
        });
    }

    pub(super) fn record_tick(&mut self, elapsed_ms: Option<u32>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.pass_time(elapsed_ms.unwrap_or(0));
            self.record(|_| Call::Tick);
        }
    }

    pub(super) fn record_look(&mut self) {
        if self.recorder.as_ref().is_some_and(|recorder| recorder.is_behind(&self.engine)) {
            self.record(|_| Call::Look);
        }
    }

    pub(super) fn record_request(&mut self, sound: &Sound, is_listed: bool, audio: &Audio, params: PlayParams) {
        self.record(|manager| {
            let (label, luck) = (Some(manager.engine.upcoming_play().0), Some(manager.engine.luck()));
            let source = source(sound, is_listed, audio);
            Call::Request(Arc::new(Request { name: sound.name.as_str().into(), source, params, label, luck }))
        });
    }

    pub(super) fn record_emitter(&mut self, key: u64, sound: SoundId, params: PlayParams, wait_ms: Option<u32>) {
        self.record(|manager| {
            let name = manager.sounds()[sound.index()].name.as_str().into();
            let (source, luck) = (Source::Emitter { key, wait_ms }, Some(manager.engine.luck()));
            Call::Request(Arc::new(Request { name, source, params, label: None, luck }))
        });
    }

    /// Records an emitter as it stands, if it has no voice.
    pub(super) fn record_silent_emitter(&mut self, key: u64) {
        let Some(emitter) = self.recorder.as_ref().and_then(|_| self.engine.emitters().get(&key)) else { return };
        let (EmitterInfo { sound, suspended, .. }, params) = (emitter.info(key), emitter.params());
        self.record_emitter(key, sound, params, self.engine.emitter_wait_ms(emitter));
        if suspended {
            self.record(|_| Call::SuspendEmitter(key, true));
        }
    }

    /// Tells a trace that begins in mid-game how things stand.
    fn record_present_state(&mut self) {
        // Starts the replay's clock, which here may be running already.
        self.record(|_| Call::Tick);
        if self.channels.is_some() {
            self.record(|manager| Call::Channels(manager.channels));
        }
        let faders = Group::ALL.into_iter().flat_map(|group| [Fader::Level(group), Fader::Duck(group)]);
        for fader in faders.chain([Fader::Master]) {
            let level = self.engine.target_level(fader);
            if level != 1.0 {
                self.record(|_| Call::Level(fader, level, 0));
            }
        }
        if let Some(view) = self.engine.view() {
            self.record(|_| Call::View(view));
        }
        self.record_plays_under_way();
        let has_voice = |emitter: &EmitterInfo| emitter.play.is_some_and(|play| self.state(play) == PlayState::Playing);
        for emitter in self.emitters().filter(|emitter| !has_voice(emitter)).collect::<Vec<_>>() {
            self.record_silent_emitter(emitter.key);
        }
        for (sound, id) in self.sounds().to_vec().into_iter().zip((0..=u16::MAX).map(SoundId::new)) {
            let turn = *self.engine.turn(id);
            if turn > 0 {
                self.record(|_| Call::Turn(sound.name.as_str().into(), turn));
            }
        }
        self.record(|manager| Call::Luck(manager.engine.luck()));
        if self.engine.is_paused() {
            self.record(|_| Call::Pause(true));
        }
    }

    fn record_plays_under_way(&mut self) {
        for UnderWay { party, audio, params, luck, paused } in self.engine.under_way() {
            let (source, label) = match party.emitter {
                Some(key) => (Source::Emitter { key, wait_ms: None }, None),
                None => (source(&party.definition, party.sound.is_some(), &audio), Some(party.play.0)),
            };
            let name = party.definition.name.as_str().into();
            self.record(|_| Call::Request(Arc::new(Request { name, source, params, label, luck: Some(luck) })));
            // A replay asks about its cell, and must find it as it is.
            self.engine.ask_about_shroud(party.play, &mut self.config.is_revealed);
            self.recorder.iter_mut().for_each(|recorder| recorder.note_under_way(&party));
            if paused {
                self.record_change(party.play, Change::Pause(true));
            }
        }
    }

    fn with_recorder(&mut self, write: impl FnOnce(&mut Recorder) -> Result<()>) {
        if let Some(Err(error)) = self.recorder.as_deref_mut().map(write) {
            self.give_up_trace(&error);
        }
    }

    #[cold]
    fn give_up_trace(&mut self, error: &Error) {
        self.end_trace();
        self.warn(&format!("the trace ends here: {error}"));
    }

    fn end_trace(&mut self) {
        if let Some(mut recorder) = self.recorder.take() {
            recorder.detach(&mut self.config.is_revealed);
        }
    }
}

fn source(sound: &Sound, is_listed: bool, audio: &Audio) -> Source {
    if is_listed {
        return Source::Sound;
    }
    let (frames, rate) = match audio {
        Audio::Samples(kit) => {
            let sample = kit.sample(0);
            (sample.frames, sample.format.rate)
        }
        Audio::Ring(feed) => (feed.likely_end(0), feed.format().rate),
    };
    let length_ms = (frames.saturating_mul(1000) / u64::from(rate)).min(crate::trace::MAX_MS.into()) as u32;
    let loops = sound.control.contains(Control::LOOP);
    match sound.name.as_str() {
        IMAGE_NAME | SINK_NAME => Source::Silence { loops, length_ms, priority: sound.priority },
        _ => Source::Stream { loops, length_ms },
    }
}
