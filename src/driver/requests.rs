//! From each kind of request to a play.

use std::ops::Bound;
use std::sync::Arc;

use ts_sound_bank::sounds::{Control, Sound, SoundId};
use ts_sound_formats::decode::{Channels, Format, Sample};
use ts_sound_formats::error::{ErrorKind, Result};

use super::Driver;
use super::call::{Reply, Request, Source};
use crate::engine::{Content, Emitter, MAX_EMITTERS, PlayParams, Reason, View};
use crate::samples::{Audio, Repeat, SampleSet};

/// What events call a file image.
const IMAGE_NAME: &str = "(file image)";

impl Driver {
    #[inline(always)]
    pub(super) fn request(&mut self, &Request { ref source, params, luck, .. }: &Request) -> Result<Reply> {
        luck.into_iter().for_each(|draws| self.engine.set_luck(draws));
        match *source {
            Source::Sound(id) => Ok(self.admit(Arc::clone(self.bank.sound(id)?), Content::Listed(id), params)),
            Source::Emitter { key, sound, wait_ms } => self.add_emitter(key, sound, params, wait_ms),
            Source::Stream { ref name, lookup, repeat, .. } => self.open_stream(name, lookup, repeat, params),
            Source::Sink(format) => self.open_sink(format, params),
            Source::Image { ref samples, priority } => {
                Ok(self.admit_unlisted(IMAGE_NAME, priority, Repeat::Once, Audio::Samples(Arc::clone(samples)), params))
            }
            Source::Silence { ref name, repeat, length_ms, priority } => {
                Ok(self.admit_unlisted(name, priority, repeat, silence(length_ms), params))
            }
        }
    }

    /// Requests a play that no INI lists.
    pub(super) fn admit_unlisted(
        &mut self,
        name: &str,
        priority: u8,
        repeat: Repeat,
        audio: Audio,
        params: PlayParams,
    ) -> Reply {
        let mut sound = Sound::named(name);
        (sound.priority, sound.limit) = (priority, 0);
        sound.control.set(Control::LOOP, repeat == Repeat::Forever);
        self.admit(Arc::new(sound), Content::Unlisted(audio), params)
    }

    pub(super) fn set_view(&mut self, view: View) {
        self.look();
        self.engine.set_view(view, &mut |cell| self.shroud.ask(cell));
        self.start_due_emitters();
    }

    /// Does what the last view would do again, if the shroud is as it was.
    #[cfg(feature = "scenes")]
    pub(crate) fn repeat_view(&mut self) {
        self.look();
        self.start_due_emitters();
        self.flush();
        self.backend.cache.close_files();
    }

    fn start_due_emitters(&mut self) {
        let mut after = Bound::Unbounded;
        while let Some(key) = self.engine.next_due_emitter((after, Bound::Unbounded), &mut |cell| self.shroud.ask(cell))
        {
            // The event log tells of those that do not start.
            self.start_emitter(key);
            after = Bound::Excluded(key);
        }
    }

    #[inline]
    fn admit(&mut self, sound: Arc<Sound>, content: Content, params: PlayParams) -> Reply {
        let request = self.engine.prepare(sound, content, params, &mut |cell| self.shroud.ask(cell));
        // Most of a battle is off screen, and that must cost the host nothing.
        if !request.is_inaudible() {
            self.look();
        }
        match self.engine.request(request, &mut self.backend) {
            Ok(play) => Reply::Admitted(play),
            Err(reason) => self.refusal(reason),
        }
    }

    fn add_emitter(&mut self, key: u64, sound: SoundId, params: PlayParams, wait_ms: Option<u32>) -> Result<Reply> {
        let place = params.place.ok_or_else(|| ErrorKind::Argument.because("an emitter needs a place"))?;
        let emitter = Emitter::new(sound, Arc::clone(self.bank.sound(sound)?), place, params);
        let emitters = self.engine.emitters();
        let is_free = emitters.len() < MAX_EMITTERS && !emitters.contains_key(&key);
        if wait_ms.is_none() && !(is_free && self.engine.is_out_of_range(&emitter)) {
            self.look();
        }
        if self.engine.emitters().len() >= MAX_EMITTERS && !self.engine.emitters().contains_key(&key) {
            return Err(ErrorKind::TooLarge.because(format_args!("the limit of {MAX_EMITTERS} emitters is reached")));
        }
        if let Some(wait_ms) = wait_ms {
            self.engine.add_waiting_emitter(key, emitter, wait_ms);
            return Ok(Reply::Done);
        }
        self.engine.add_emitter(key, emitter);
        let due = self.engine.next_due_emitter(key..=key, &mut |cell| self.shroud.ask(cell));
        Ok(due.map_or(Reply::Done, |key| self.start_emitter(key)))
    }

    fn start_emitter(&mut self, key: u64) -> Reply {
        // A buffer is reserved for one voice at a time.
        self.flush();
        match self.engine.start_emitter(key, &mut |cell| self.shroud.ask(cell), &mut self.backend) {
            Ok(()) => Reply::Done,
            Err(reason) => self.refusal(reason),
        }
    }

    pub(super) fn refusal(&mut self, reason: Reason) -> Reply {
        self.backend
            .no_buffer
            .take()
            .filter(|_| reason == Reason::NoBuffer)
            .map_or(Reply::Refused(reason), Reply::NoBuffer)
    }
}

pub(super) fn silence(length_ms: u32) -> Audio {
    // The longer it is, the lower its rate, so that hours of it take little memory.
    let rate = (10_000_000 / length_ms.max(1)).clamp(1, 1000);
    let frames = (u64::from(length_ms) * u64::from(rate)).div_ceil(1000).max(1);
    let sample = Sample { format: Format { rate, channels: Channels::Mono }, pcm: vec![0; frames as usize].into() };
    Audio::Samples(SampleSet::of(Arc::new(sample.into())))
}
