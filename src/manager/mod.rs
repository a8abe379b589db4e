//! The safe API. Each method that changes what is heard makes a [`Call`], so that a trace can record and replay it.

mod apply;
mod backend;
mod call;
mod config;
mod device;
mod emitters;
mod known_files;
mod levels;
mod lists;
mod loading;
mod music;
mod playing;
mod queries;
mod requests;
mod samples;
mod sinks;
mod sources;
mod speech;
mod speech_and_music;
mod streams;
mod worker;

use std::path::Path;
use std::sync::Arc;

pub use call::Lookup;
pub(crate) use call::{Call, Change, Playable, Reply};
pub use config::Config;
pub(crate) use config::IsRevealed;
pub use playing::PlayError;
pub use queries::Stats;
pub use streams::StreamName;
use ts_sound_bank::sounds::Bank;
use ts_sound_formats::error::Result;
use ts_sound_formats::ini::Severity;
pub use worker::Worker;

use crate::engine::{Engine, PlayId};
use crate::music::Playlist;
use crate::output::{BufferApi, BufferOutput, Mixer, MixerOutput, Output, Refiller};
use crate::samples::{Cache, Mode, Sink, Stream};
use crate::speech::Speech;
use crate::trace::{Shroud, Tracing};
use backend::Backend;
use worker::Work;

/// The sound manager, for the game thread.
///
/// A method that acts on a play or an emitter returns whether it still existed. Volumes, levels and pans are clamped to
/// their ranges, and NaN counts as 0.
pub struct Manager {
    /// This field is first so that the worker stops before anything that it uses is dropped.
    work: Option<Work>,
    pub(crate) bank: Bank,
    pub(crate) engine: Engine,
    pub(crate) speech: Speech,
    pub(crate) playlist: Playlist,
    pub(crate) backend: Backend,
    pub(crate) shroud: Shroud,
    pub(crate) tracing: Tracing,
    /// The number of voices that the host has chosen. It overrides the INI's `Channels=`.
    pub(crate) channels: Option<usize>,
    streams: Vec<(PlayId, Arc<Stream>)>,
    sinks: Vec<(PlayId, Sink)>,
    refiller: Option<Refiller>,
    sample_rate: u32,
    generation: u32,
    /// True from mounting a game until a side's speech archives are mounted.
    lacks_side_archives: bool,
    has_warned_of_missing_view: bool,
}

impl Manager {
    /// Creates a manager that mixes. Give the [`Mixer`] to the audio thread.
    pub fn with_mixer(config: Config) -> Result<(Self, Mixer)> {
        config.check()?;
        let (output, mixer) = MixerOutput::new(config.sample_rate);
        Ok((Self::new(config, Box::new(output), None), mixer))
    }

    /// Creates a manager that plays each voice in one of the host's buffers. A timer thread may use the [`Refiller`].
    pub fn with_buffers(config: Config, api: Box<dyn BufferApi>) -> Result<(Self, Refiller)> {
        config.check()?;
        let (output, refiller) = BufferOutput::new(api, config.sample_rate, config.buffer_ms);
        let manager = Self::new(config, Box::new(output), Some(refiller.clone()));
        let refiller = refiller.with_loader(&manager.backend.cache.loader);
        Ok((manager, refiller))
    }

    pub(crate) fn new(config: Config, output: Box<dyn Output>, refiller: Option<Refiller>) -> Self {
        let Config { sample_rate, seed, cache_bytes, log, is_revealed, .. } = config;
        let seed = seed.unwrap_or_else(config::fresh_seed);
        let bank = Bank::default();
        let mode = if refiller.is_some() { Mode::GameThreadAndTimer } else { Mode::GameThread };
        Self {
            work: None,
            engine: Engine::new(seed, bank.channels()),
            bank,
            speech: Speech::default(),
            playlist: Playlist::new(seed),
            backend: Backend { cache: Cache::new(cache_bytes, mode), output, log, no_buffer: None },
            shroud: Shroud::new(is_revealed),
            tracing: Tracing::default(),
            channels: None,
            streams: Vec::new(),
            sinks: Vec::new(),
            refiller,
            sample_rate,
            generation: 0,
            lacks_side_archives: false,
            has_warned_of_missing_view: false,
        }
    }

    /// Advances time: frees the voices that have ended, starts plays that were waiting, and feeds streams and buffers.
    /// Call it every frame with a millisecond clock. The clock may start at any value, and may wrap.
    pub fn tick(&mut self, now_ms: u32) {
        self.tell(Call::Tick(now_ms));
    }

    /// Releases every buffer, and continues with buffers from `api`. With `None`, plays wait for the next `api`.
    pub fn set_buffer_api(&mut self, api: Option<Box<dyn BufferApi>>) -> Result<()> {
        self.backend.output.set_buffer_api(api)
    }

    /// Writes every call and decision from now on to a file, which the `ts-sound` command can replay and explain.
    ///
    /// Passing `None` or another path ends the current trace. If the file cannot be created, nothing changes. If a
    /// later write fails, the trace ends with a warning.
    pub fn trace(&mut self, path: Option<&Path>) -> Result<()> {
        self.set_trace(path)
    }

    #[inline(always)]
    fn call(&mut self, call: Call) -> Result<Reply> {
        if self.tracing.is_recording() { self.apply_and_record(call) } else { self.apply(&call) }
    }

    /// Makes a call that cannot fail. Returns false if its play or emitter is gone.
    fn tell(&mut self, call: Call) -> bool {
        !matches!(self.call(call), Ok(Reply::Stale))
    }

    pub(crate) fn log(&mut self, severity: Severity, message: &str) {
        (self.backend.log)(severity, message);
    }

    pub(crate) fn warn(&mut self, message: &str) {
        self.log(Severity::Warning, message);
    }
}
