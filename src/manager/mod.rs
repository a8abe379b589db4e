//! The safe API. It joins the table, the samples, the engine and an output, and decides nothing itself.

mod config;
mod emitters;
mod levels;
mod loading;
mod playing;
mod queries;
#[cfg(feature = "scenes")]
mod replaying;
mod sources;
mod streams;
mod tracing;

pub use config::Config;
pub use playing::PlayError;
pub use queries::Stats;

use ts_sound_bank::sounds::Bank;
use ts_sound_formats::error::Result;
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::Severity;

use crate::engine::{Engine, PlayId};
use crate::output::{BufferApi, BufferOutput, Mixer, MixerOutput, Output, Refiller};
use crate::samples::{Cache, Sink, Stream};
use crate::trace::Recorder;

/// The sound manager, for the game thread.
///
/// Calls on a play or an emitter answer whether it still existed. Volumes, levels and pans are held to their ranges,
/// and NaN counts as 0.
pub struct Manager {
    config: Config,
    bank: Bank,
    generation: u32,
    /// The host's choice, which outranks the INI's.
    channels: Option<usize>,
    sources: Sources,
    cache: Cache,
    engine: Engine,
    output: Box<dyn Output>,
    streams: Vec<(PlayId, Stream)>,
    sinks: Vec<(PlayId, Sink)>,
    recorder: Option<Box<Recorder>>,
}

impl Manager {
    /// A manager that mixes. The [`Mixer`] goes to the audio thread.
    pub fn with_mixer(config: Config) -> Result<(Self, Mixer)> {
        config.check()?;
        let (output, mixer) = MixerOutput::new(config.sample_rate);
        Ok((Self::new(config, Box::new(output)), mixer))
    }

    /// A manager that plays each voice in one of the host's buffers. The [`Refiller`] may go to a timer thread.
    pub fn with_buffers(config: Config, api: Box<dyn BufferApi>) -> Result<(Self, Refiller)> {
        config.check()?;
        let (output, refiller) = BufferOutput::new(api, config.sample_rate, config.buffer_ms);
        Ok((Self::new(config, Box::new(output)), refiller))
    }

    fn new(config: Config, output: Box<dyn Output>) -> Self {
        let bank = Bank::default();
        Self {
            engine: Engine::new(config.seed, bank.channels()),
            cache: Cache::new(config.cache_bytes),
            config,
            bank,
            generation: 0,
            channels: None,
            sources: Sources::default(),
            output,
            streams: Vec::new(),
            sinks: Vec::new(),
            recorder: None,
        }
    }

    /// Moves time on: frees the voices that have ended, starts plays that were waiting, and feeds streams and buffers.
    /// Call it every frame with a millisecond clock, which may start anywhere and wrap.
    pub fn tick(&mut self, now_ms: u32) {
        let elapsed_ms = self.engine.begin_tick(now_ms);
        self.record_tick(elapsed_ms);
        self.fill_streams();
        self.find_ended_voices();
        self.flush();
        if let Some(elapsed_ms) = elapsed_ms {
            self.engine.advance(elapsed_ms, |voice| self.output.progress(voice));
        }
        self.flush();
        self.refill();
        self.cache.trim();
    }

    /// Releases every buffer, and goes on with those of `api`. With none, plays wait where they are for the next.
    pub fn set_buffer_api(&mut self, api: Option<Box<dyn BufferApi>>) -> Result<()> {
        self.output.set_buffer_api(api)
    }

    /// Lets the engine decide something, and has it carried out.
    fn command<T>(&mut self, decide: impl FnOnce(&mut Engine, &mut Config) -> T) -> T {
        let answer = decide(&mut self.engine, &mut self.config);
        self.flush();
        answer
    }

    fn flush(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note_decisions(&self.engine);
        }
        self.close_stopped_feeds();
        for (voice, command) in self.engine.take_commands() {
            self.output.apply(voice, command);
        }
    }

    fn notice_ended_voices(&mut self) {
        self.find_ended_voices();
        self.record_look();
        self.flush();
    }

    fn find_ended_voices(&mut self) {
        self.output.find_ended(&mut |voice, ending| self.engine.voice_ended(voice, ending));
    }

    fn refill(&mut self) {
        if let Some(warning) = self.output.refill() {
            self.warn(&warning);
        }
    }

    pub(crate) fn warn(&mut self, message: &str) {
        (self.config.log)(Severity::Warning, message);
    }
}
