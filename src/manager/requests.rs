//! Turns each kind of request into a play.

use std::ops::Bound;
use std::sync::Arc;

use ts_sound_bank::sounds::{Sound, SoundId};
use ts_sound_formats::error::{ErrorKind, Result};

use super::Manager;
use super::call::{Playable, Reply};
use crate::engine::{Content, Emitter, MAX_EMITTERS, PlayParams, Reason, View, unlisted_sound};
use crate::samples::{Audio, Repeat};

impl Manager {
    #[inline(always)]
    pub(super) fn apply_request(&mut self, playable: &Playable, params: PlayParams) -> Result<Reply> {
        match *playable {
            Playable::Sound(id) => Ok(self.admit(Arc::clone(self.bank.sound(id)?), Content::Listed(id), params)),
            Playable::Emitter { key, sound, wait_ms } => self.insert_emitter(key, sound, params, wait_ms),
            Playable::Stream { ref name, lookup, repeat } => self.start_stream(name, lookup, repeat, params),
            Playable::Sink(format) => self.start_sink(format, params),
            Playable::Decoded { ref name, ref samples, repeat, priority } => {
                Ok(self.admit_unlisted(name, priority, repeat, Audio::Samples(samples.clone()), params))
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
        self.admit(unlisted_sound(name, priority, repeat), Content::Unlisted(audio), params)
    }

    pub(super) fn apply_view(&mut self, view: View) {
        self.reap_finished_voices();
        self.engine.set_view(view, &mut |cell| self.shroud.is_revealed(cell));
        self.start_due_emitters();
    }

    /// Repeats the effect of setting the last view again, assuming that the shroud has not changed.
    #[cfg(feature = "scenes")]
    pub(crate) fn repeat_view(&mut self) {
        self.reap_finished_voices();
        self.start_due_emitters();
        self.flush();
        self.backend.cache.end_call();
    }

    fn start_due_emitters(&mut self) {
        let mut after = Bound::Unbounded;
        while let Some(key) =
            self.engine.next_due_emitter((after, Bound::Unbounded), &mut |cell| self.shroud.is_revealed(cell))
        {
            // Emitters that fail to start are reported in the event log.
            self.start_emitter(key);
            after = Bound::Excluded(key);
        }
    }

    #[inline]
    fn admit(&mut self, sound: Arc<Sound>, content: Content, params: PlayParams) -> Reply {
        let request = self.engine.prepare(sound, content, params, &mut |cell| self.shroud.is_revealed(cell));
        // Most of a battle is off screen, so an inaudible request must not cause any calls to the host.
        if !request.is_inaudible() {
            self.reap_finished_voices();
        }
        match self.engine.request(request, &mut self.backend) {
            Ok(play) => Reply::Admitted(play),
            Err(reason) => self.refusal(reason),
        }
    }

    fn insert_emitter(&mut self, key: u64, sound: SoundId, params: PlayParams, wait_ms: Option<u32>) -> Result<Reply> {
        let place = params.place.ok_or_else(|| ErrorKind::Argument.because("an emitter needs a place"))?;
        let emitter = Emitter::new(sound, Arc::clone(self.bank.sound(sound)?), place, params);
        let emitters = self.engine.emitters();
        let is_free = emitters.len() < MAX_EMITTERS && !emitters.contains_key(&key);
        if wait_ms.is_none() && !(is_free && self.engine.is_out_of_range(&emitter)) {
            self.reap_finished_voices();
        }
        if self.engine.emitters().len() >= MAX_EMITTERS && !self.engine.emitters().contains_key(&key) {
            return Err(ErrorKind::TooLarge.because(format_args!("the limit of {MAX_EMITTERS} emitters is reached")));
        }
        if let Some(wait_ms) = wait_ms {
            self.engine.add_waiting_emitter(key, emitter, wait_ms);
            return Ok(Reply::Done);
        }
        self.engine.add_emitter(key, emitter);
        let due = self.engine.next_due_emitter(key..=key, &mut |cell| self.shroud.is_revealed(cell));
        Ok(due.map_or(Reply::Done, |key| self.start_emitter(key)))
    }

    fn start_emitter(&mut self, key: u64) -> Reply {
        // Flush first, because a buffer can be reserved for only one voice at a time.
        self.flush();
        match self.engine.start_emitter(key, &mut |cell| self.shroud.is_revealed(cell), &mut self.backend) {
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
