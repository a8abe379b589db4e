//! The safe API. It turns each method into a call for the driver, and shows that to the trace.

mod device;
mod emitters;
mod levels;
mod lists;
mod loading;
mod music;
mod playing;
mod queries;
mod sources;
mod speech;
mod streams;

use std::path::Path;

pub use playing::PlayError;
pub use queries::Stats;
use ts_sound_formats::error::Result;

use crate::driver::{Call, Config, Driver, Reply, Worker};
use crate::output::{BufferApi, BufferOutput, Mixer, MixerOutput, Output, Refiller};
use crate::trace::Recorder;

/// The sound manager, for the game thread.
///
/// Calls on a play or an emitter answer whether it still existed. Volumes, levels and pans are clamped to their ranges,
/// and NaN counts as 0.
pub struct Manager {
    driver: Driver,
    generation: u32,
    /// A game has been mounted, and no side's speech since.
    lacks_speech_archives: bool,
    recorder: Option<Box<Recorder>>,
}

impl Manager {
    /// A manager that mixes. The [`Mixer`] goes to the audio thread.
    pub fn with_mixer(config: Config) -> Result<(Self, Mixer)> {
        config.check()?;
        let (output, mixer) = MixerOutput::new(config.sample_rate);
        Ok((Self::new(config, Box::new(output), None), mixer))
    }

    /// A manager that plays each voice in one of the host's buffers. The [`Refiller`] may go to a timer thread.
    pub fn with_buffers(config: Config, api: Box<dyn BufferApi>) -> Result<(Self, Refiller)> {
        config.check()?;
        let (output, refiller) = BufferOutput::new(api, config.sample_rate, config.buffer_ms);
        Ok((Self::new(config, Box::new(output), Some(refiller.clone())), refiller))
    }

    fn new(config: Config, output: Box<dyn Output>, refiller: Option<Refiller>) -> Self {
        Self {
            driver: Driver::new(config, output, refiller),
            generation: 0,
            lacks_speech_archives: false,
            recorder: None,
        }
    }

    /// Moves time on: frees the voices that have ended, starts plays that were waiting, and feeds streams and buffers.
    /// Call it every frame with a millisecond clock, which may start anywhere and wrap.
    pub fn tick(&mut self, now_ms: u32) {
        self.tell(Call::Tick(now_ms));
    }

    /// Releases every buffer, and goes on with those of `api`. With none, plays wait where they are for the next.
    pub fn set_buffer_api(&mut self, api: Option<Box<dyn BufferApi>>) -> Result<()> {
        self.driver.output().set_buffer_api(api)
    }

    /// Leaves decoding to a [`Worker`] from now on, which the caller must run on a thread of its own. The decisions
    /// are the same as without one.
    pub fn worker(&mut self) -> Worker {
        self.driver.worker()
    }

    /// Like [`worker`](Self::worker), on a thread of the library's that ends when the manager is dropped.
    pub fn spawn_worker(&mut self) -> Result<()> {
        self.driver.spawn_worker()
    }

    /// Writes every call and decision from now on to a file, which the `ts-sound` command can replay and explain.
    /// `None` ends the trace, as does another that starts. If the file cannot be made, nothing has changed. If it
    /// later cannot be written, the trace ends with a warning.
    pub fn trace(&mut self, path: Option<&Path>) -> Result<()> {
        // Before the same file may be emptied.
        let flushed = self.recorder.as_deref_mut().map_or(Ok(()), Recorder::flush);
        self.check_trace(flushed);
        self.recorder = path.map(|path| Recorder::start(path, &mut self.driver).map(Box::new)).transpose()?;
        self.driver.keep_journal(self.recorder.is_some());
        Ok(())
    }

    #[inline(always)]
    fn call(&mut self, call: Call) -> Result<Reply> {
        let Some(recorder) = &mut self.recorder else { return self.driver.apply(&call) };
        let (reply, written) = recorder.apply(call, &mut self.driver);
        self.check_trace(written);
        reply
    }

    /// Makes a call that cannot fail, and tells whether what it was about still existed.
    fn tell(&mut self, call: Call) -> bool {
        !matches!(self.call(call), Ok(Reply::Stale))
    }

    fn check_trace(&mut self, written: Result<()>) {
        if let Err(error) = written {
            self.recorder = None;
            self.driver.keep_journal(false);
            self.driver.warn(&format!("the trace ends here: {error}"));
        }
    }
}
