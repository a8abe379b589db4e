//! Output to the host's buffers. Each voice has its own buffer, and the host applies volume and pan. Fades are written
//! into the data.

mod api;
mod endings;
mod pool;
mod ring;
mod track;
mod voice;

use std::sync::{Arc, Weak};

pub use api::{Buffer, BufferApi, BufferError, BufferFormat, BufferStatus, Cursors};
use parking_lot::Mutex;

use super::playhead::Playhead;
use super::{Output, frames_in};
use crate::engine::{Ending, MAX_VOICES, VoiceCommand, VoiceId, VoiceProgress};
use crate::samples::Loader;
use pool::Pool;
use track::Scratch;
use ts_sound_formats::error::{ErrorKind, Result};
use voice::{BufferVoice, Data, Hold};

/// The lock is shared with the timer thread, and is never held while a file is read.
pub(crate) struct BufferOutput {
    buffers: Arc<Mutex<Buffers>>,
    /// Whether a failure has been reported. No more are reported until a tick passes without a failure.
    reported: bool,
}

/// Tops up the host's buffers from a timer thread, so that loops survive a game that is too busy to tick.
#[derive(Clone)]
pub struct Refiller {
    buffers: Weak<Mutex<Buffers>>,
    loader: Weak<Loader>,
}

struct Buffers {
    /// Indexed by voice id.
    voices: Vec<Option<BufferVoice>>,
    /// Voices that were cut while audible. They stay here until they have ramped down.
    ramping: Vec<BufferVoice>,
    /// Whether the host refills from a timer. If so, refills continue while the game is paused.
    has_timer: bool,
    pool: Pool,
    scratch: Scratch,
    failure: Option<String>,
}

impl Refiller {
    /// Makes each refill also decode the samples that would otherwise run out before the game ticks again.
    pub(crate) fn with_loader(self, loader: &Arc<Loader>) -> Self {
        Self { loader: Arc::downgrade(loader), ..self }
    }

    /// Writes ahead in every buffer and restores lost buffers. Never frees a voice. Does nothing once the manager has
    /// been dropped.
    pub fn refill(&self) {
        if let Some(loader) = self.loader.upgrade() {
            loader.decode_from_memory();
        }
        if let Some(buffers) = self.buffers.upgrade() {
            let mut buffers = buffers.lock();
            buffers.has_timer = true;
            buffers.refill();
        }
    }

    /// Permanently stops and releases every buffer. Called after a panic, when nothing else would stop a loop.
    pub(crate) fn silence(&self) {
        if let Some(buffers) = self.buffers.upgrade() {
            buffers.lock().set_api(None);
        }
    }
}

impl BufferOutput {
    pub(crate) fn new(api: Box<dyn BufferApi>, sample_rate: u32, buffer_ms: u32) -> (Self, Refiller) {
        let format = BufferFormat { sample_rate, frames: frames_in(buffer_ms, sample_rate) as u32 };
        let buffers = Arc::new(Mutex::new(Buffers {
            voices: Vec::with_capacity(MAX_VOICES),
            ramping: Vec::with_capacity(pool::MAX_IDLE),
            has_timer: false,
            pool: Pool::new(format, Some(api)),
            scratch: Scratch::new(format.frames, sample_rate),
            failure: None,
        }));
        let refiller = Refiller { buffers: Arc::downgrade(&buffers), loader: Weak::new() };
        (Self { buffers, reported: false }, refiller)
    }
}

impl Buffers {
    fn refill(&mut self) {
        for voice in self.voices.iter_mut().flatten() {
            voice.update(&mut self.pool, &mut self.scratch);
            self.failure = self.failure.take().or(voice.failure.take());
        }
        endings::mark(&mut self.voices);
        self.update_ramping();
    }

    fn update_ramping(&mut self) {
        self.ramping.retain_mut(|voice| {
            voice.update(&mut self.pool, &mut self.scratch);
            let is_playing = voice.playing_ring().is_some();
            if !is_playing {
                voice.give_back(&mut self.pool);
            }
            is_playing
        });
    }

    fn cut(&mut self, mut voice: BufferVoice) {
        if voice.needs_ramp() {
            voice.hold(Hold::Ramp);
            voice.update(&mut self.pool, &mut self.scratch);
        }
        if voice.needs_ramp() { self.ramping.push(voice) } else { voice.give_back(&mut self.pool) }
    }

    fn set_api(&mut self, api: Option<Box<dyn BufferApi>>) {
        self.voices.iter_mut().flatten().chain(&mut self.ramping).for_each(|voice| voice.give_back(&mut self.pool));
        self.ramping.clear();
        self.pool = Pool::new(self.pool.format, api);
    }

    fn apply(&mut self, id: VoiceId, command: VoiceCommand) {
        self.voices.resize_with(self.voices.len().max(id.index() + 1), || None);
        let (slot, pool) = (&mut self.voices[id.index()], &mut self.pool);
        let rate = pool.format.sample_rate;
        match (command, slot.as_mut()) {
            (VoiceCommand::Start { audio, plan, gain, ramps, held, .. }, _) => {
                *slot = Some(BufferVoice::new(Playhead::new(audio, plan, ramps, rate), gain, held))
            }
            (_, None) => {}
            (VoiceCommand::Gain(gain), Some(voice)) => {
                let pan = std::mem::replace(&mut voice.gain, gain).pan;
                if pool.can_pan() || pan == gain.pan {
                    return voice.apply_gain(pool);
                }
                voice.rewrite(|_| {});
            }
            (VoiceCommand::Volume(volume), Some(voice)) => {
                if voice.set_volume(volume) == Data::Unchanged {
                    return voice.apply_gain(pool);
                }
            }
            (VoiceCommand::Glide(factor, level, ms), Some(voice)) => {
                voice.change_fades(|fades| fades.glide(factor, level, ms));
            }
            (VoiceCommand::SetRamp(factor, ramp), Some(voice)) => {
                voice.change_fades(|fades| fades.set_ramp(factor, ramp));
            }
            (VoiceCommand::FadeOut(ms, after), Some(voice)) => voice.rewrite(|playhead| playhead.fade_out(ms, after)),
            (VoiceCommand::Hold(true), Some(voice)) => {
                voice.hold(if self.has_timer { Hold::Ramp } else { Hold::RampUnlessWrapping })
            }
            (VoiceCommand::Hold(false), Some(voice)) => voice.resume(pool),
            (VoiceCommand::Finish, Some(voice)) => voice.rewrite(Playhead::finish),
            (VoiceCommand::Loop, Some(voice)) if voice.ending().is_some() => return,
            (VoiceCommand::Loop, Some(voice)) => voice.rewrite(Playhead::loop_endlessly),
            (VoiceCommand::Stop(ms), Some(voice)) => voice.fade(frames_in(ms, rate), pool),
            (VoiceCommand::Cut, Some(_)) => return slot.take().into_iter().for_each(|voice| self.cut(voice)),
        }
        if let Some(voice) = slot {
            voice.update(pool, &mut self.scratch);
        }
    }
}

impl Drop for Buffers {
    fn drop(&mut self) {
        self.set_api(None);
    }
}

impl Output for BufferOutput {
    fn apply(&mut self, voice: VoiceId, command: VoiceCommand) {
        self.buffers.lock().apply(voice, command);
    }

    fn find_ended(&mut self, report: &mut dyn FnMut(VoiceId, Ending)) {
        let buffers = &mut *self.buffers.lock();
        endings::observe(&mut buffers.voices, buffers.pool.format.sample_rate);
        for (id, voice) in VoiceId::all().zip(&buffers.voices) {
            if let Some(ending) = voice.as_ref().and_then(BufferVoice::ending) {
                report(id, ending);
            }
        }
    }

    fn progress(&mut self, voice: VoiceId) -> VoiceProgress {
        let Some(voice) = &mut self.buffers.lock().voices[voice.index()] else { return VoiceProgress::default() };
        voice.observe();
        voice.progress()
    }

    fn reserve(&mut self) -> Result<()> {
        let mut buffers = self.buffers.lock();
        if !buffers.pool.has_idle() {
            buffers.update_ramping();
        }
        let reserved = buffers.pool.reserve();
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
        buffers.voices.iter_mut().flatten().for_each(BufferVoice::observe);
        buffers.set_api(api);
        buffers.refill();
        Ok(())
    }
}
