//! Joins the engine to its samples and its output. It carries out [`Call`]s, and decides nothing itself.

mod apply;
mod backend;
mod call;
mod config;
mod journal;
mod known_files;
mod loading;
mod requests;
mod speech_and_music;
mod streams;
mod worker;

use std::sync::Arc;

pub use call::Lookup;
pub(crate) use call::{Call, Change, Label, Reply, Request, Source};
pub use config::Config;
pub(crate) use config::SAMPLE_RATES;
pub(crate) use journal::Journal;
pub(crate) use speech_and_music::Evidence;
use ts_sound_bank::sounds::Bank;
use ts_sound_formats::ini::Severity;
pub use worker::Worker;

use crate::engine::{Engine, Event, PlayId, Progress};
use crate::music::Playlist;
use crate::output::{Output, Refiller};
use crate::samples::{Cache, Images, Sink, Stream};
use crate::speech::Speech;
use backend::Backend;
use journal::Shroud;
use known_files::KnownFiles;
use worker::Work;

pub(crate) struct Driver {
    /// First, so that the worker has stopped before anything that it uses is dropped.
    work: Option<Work>,
    bank: Bank,
    /// The host's choice, which outranks the INI's.
    channels: Option<usize>,
    engine: Engine,
    backend: Backend,
    shroud: Shroud,
    images: Images,
    streams: Vec<(PlayId, Arc<Stream>)>,
    sinks: Vec<(PlayId, Sink)>,
    speech: Speech,
    playlist: Playlist,
    files: KnownFiles,
    evidence: Evidence,
    /// See [`Journal::findings`]. Kept only for a trace.
    findings: Option<Vec<Call>>,
    refiller: Option<Refiller>,
    sample_rate: u32,
    /// See [`Journal::looked`].
    looked: usize,
}

impl Driver {
    /// `refiller` is that of `output`, if it has one.
    pub(crate) fn new(config: Config, output: Box<dyn Output>, refiller: Option<Refiller>) -> Self {
        let Config { sample_rate, seed, cache_bytes, log, is_revealed, .. } = config;
        let bank = Bank::default();
        Self {
            work: None,
            engine: Engine::new(seed, bank.channels()),
            bank,
            channels: None,
            backend: Backend { cache: Cache::new(cache_bytes), output, log, no_buffer: None },
            shroud: Shroud { is_revealed, answers: None },
            images: Images::default(),
            streams: Vec::new(),
            sinks: Vec::new(),
            speech: Speech::default(),
            playlist: Playlist::new(seed),
            files: KnownFiles::default(),
            evidence: Evidence::Own,
            findings: None,
            refiller,
            sample_rate,
            looked: 0,
        }
    }

    /// A driver for one more replay, which keeps the sources and as many of the samples as `bank` allows.
    #[cfg(feature = "scenes")]
    pub(crate) fn for_replay(
        &mut self,
        config: Config,
        bank: Bank,
        keeps: crate::samples::Keeps,
        output: Box<dyn Output>,
    ) -> &mut Self {
        let old = std::mem::replace(self, Self::new(config, output, None));
        self.backend.cache = old.backend.cache;
        self.backend.cache.edit_sounds(bank.sounds(), keeps);
        self.engine.register_sounds(bank.sounds());
        self.engine.set_channels(bank.channels());
        self.bank = bank;
        self.keep_journal(true);
        self
    }

    /// Has a replay's voice end for the reason that the game's did.
    #[cfg(feature = "scenes")]
    pub(crate) fn note_early_end(&mut self, play: PlayId, reason: crate::engine::Reason) {
        self.engine.note_early_end(play, reason);
    }

    pub(crate) fn bank(&self) -> &Bank {
        &self.bank
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(crate) fn output(&mut self) -> &mut dyn Output {
        &mut *self.backend.output
    }

    /// The host's choice.
    pub(crate) fn channels(&self) -> Option<usize> {
        self.channels
    }

    pub(crate) fn poll_event(&mut self) -> Option<Event> {
        self.engine.poll_event()
    }

    pub(crate) fn log(&mut self, severity: Severity, message: &str) {
        (self.backend.log)(severity, message);
    }

    pub(crate) fn warn(&mut self, message: &str) {
        self.log(Severity::Warning, message);
    }

    /// Has the output do what the engine has decided.
    #[inline]
    fn flush(&mut self) {
        if !self.streams.is_empty() || !self.sinks.is_empty() {
            self.close_stopped_rings();
        }
        for (voice, command) in self.engine.take_commands() {
            self.backend.output.apply(voice, command);
        }
    }

    /// Frees the voices that have ended, before a call that needs to know.
    #[inline]
    fn look(&mut self) {
        self.find_ended_voices();
        self.looked = self.engine.traced().map_or(0, |events| events.len());
    }

    #[inline]
    fn find_ended_voices(&mut self) {
        let mut has_found = false;
        self.backend.output.find_ended(&mut |voice, ending| {
            self.engine.voice_ended(voice, ending);
            has_found = true;
        });
        if has_found {
            self.flush();
        }
    }

    fn progress(&mut self, play: PlayId) -> Option<Progress> {
        self.engine.voice_of(play).map(|voice| self.backend.output.progress(voice))
    }
}
