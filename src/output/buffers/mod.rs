//! Output to the host's buffers: each voice is written to one of its own, and the host applies volume and pan.

mod api;
mod pool;
mod ring;
mod track;
mod voice;

use std::sync::{Arc, Weak};

pub use api::{Buffer, BufferApi, BufferError, BufferFormat, BufferStatus, Cursors};
use parking_lot::Mutex;

use super::playhead::Playhead;
use super::{Output, frames_in};
use crate::engine::{Ending, MAX_VOICES, Progress, VoiceCommand, VoiceId};
use pool::Pool;
use track::Scratch;
use ts_sound_formats::error::{ErrorKind, Result};
use voice::Voice;

/// The lock is shared with the timer thread, and is never held while a file is read.
pub(crate) struct BufferOutput {
    buffers: Arc<Mutex<Buffers>>,
    /// A failure is reported once, not at every try, until a tick goes by without one.
    reported: bool,
}

/// Tops up the host's buffers from a timer thread, so that loops survive a game that is too busy to tick.
#[derive(Clone)]
pub struct Refiller(Weak<Mutex<Buffers>>);

struct Buffers {
    /// By voice id.
    voices: Vec<Option<Voice>>,
    pool: Pool,
    scratch: Scratch,
    failure: Option<String>,
}

impl Refiller {
    /// Writes ahead in every buffer and restores lost ones. It frees no voice, and does nothing once the manager is gone.
    pub fn refill(&self) {
        if let Some(buffers) = self.0.upgrade() {
            buffers.lock().refill();
        }
    }
}

impl BufferOutput {
    pub(crate) fn new(api: Box<dyn BufferApi>, sample_rate: u32, buffer_ms: u32) -> (Self, Refiller) {
        let format = BufferFormat { sample_rate, frames: frames_in(buffer_ms, sample_rate) as u32 };
        let buffers = Arc::new(Mutex::new(Buffers {
            voices: Vec::with_capacity(MAX_VOICES),
            pool: Pool::new(format, Some(api)),
            scratch: Scratch::new(format.frames),
            failure: None,
        }));
        let refiller = Refiller(Arc::downgrade(&buffers));
        (Self { buffers, reported: false }, refiller)
    }
}

impl Buffers {
    fn refill(&mut self) {
        for voice in self.voices.iter_mut().flatten() {
            voice.serve(&mut self.pool, &mut self.scratch);
            self.failure = self.failure.take().or(voice.failure.take());
        }
    }

    fn apply(&mut self, id: VoiceId, command: VoiceCommand) {
        self.voices.resize_with(self.voices.len().max(id.index() + 1), || None);
        let (slot, pool) = (&mut self.voices[id.index()], &mut self.pool);
        let rate = pool.format.sample_rate;
        match (command, slot.as_mut()) {
            (VoiceCommand::Start { audio, plan, gain, held }, _) => {
                *slot = Some(Voice::new(Playhead::new(audio, plan, rate), gain, held))
            }
            (_, None) => {}
            (VoiceCommand::Gain(gain), Some(voice)) => {
                let pan = std::mem::replace(&mut voice.gain, gain).pan;
                if pool.can_pan() || pan == gain.pan {
                    return voice.apply_gain(pool);
                }
                voice.rewrite(|_| {});
            }
            (VoiceCommand::Hold(held), Some(voice)) => voice.held = held,
            (VoiceCommand::Finish, Some(voice)) => voice.rewrite(Playhead::finish),
            (VoiceCommand::Fade(ms), Some(voice)) => voice.fade(frames_in(ms, rate), pool),
            (VoiceCommand::Cut, Some(voice)) => {
                voice.give_back(pool);
                *slot = None;
            }
        }
        if let Some(voice) = slot {
            voice.serve(pool, &mut self.scratch);
        }
    }
}

impl Drop for Buffers {
    fn drop(&mut self) {
        self.voices.iter_mut().flatten().for_each(|voice| voice.give_back(&mut self.pool));
    }
}

impl Output for BufferOutput {
    fn apply(&mut self, voice: VoiceId, command: VoiceCommand) {
        self.buffers.lock().apply(voice, command);
    }

    fn find_ended(&mut self, report: &mut dyn FnMut(VoiceId, Ending)) {
        for (id, voice) in VoiceId::all().zip(&mut self.buffers.lock().voices) {
            let Some(voice) = voice else { continue };
            voice.observe();
            if let Some(ending) = voice.ending() {
                report(id, ending);
            }
        }
    }

    fn progress(&mut self, voice: VoiceId) -> Progress {
        self.buffers.lock().voices[voice.index()].as_ref().map(Voice::progress).unwrap_or_default()
    }

    fn reserve(&mut self) -> Result<()> {
        let reserved = self.buffers.lock().pool.reserve();
        reserved.map_err(|error| ErrorKind::Host.because(format_args!("no sound buffer could be made: {error}")))
    }

    fn refill(&mut self) -> Option<String> {
        let mut buffers = self.buffers.lock();
        buffers.refill();
        let failure = buffers.failure.take();
        let is_news = !std::mem::replace(&mut self.reported, failure.is_some());
        failure.filter(|_| is_news).map(|cause| format!("a sound buffer failed, and will be replaced: {cause}"))
    }

    fn set_buffer_api(&mut self, api: Option<Box<dyn BufferApi>>) -> Result<()> {
        let buffers = &mut *self.buffers.lock();
        for voice in buffers.voices.iter_mut().flatten() {
            voice.observe();
            voice.give_back(&mut buffers.pool);
        }
        buffers.pool = Pool::new(buffers.pool.format, api);
        buffers.refill();
        Ok(())
    }
}
