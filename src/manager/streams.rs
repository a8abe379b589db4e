//! Streams: plays whose files are decoded as they go.

use std::sync::Arc;

use ts_sound_formats::decode::{Decoder, DecoderPool};
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::{Opened, SourceId};

use super::Manager;
use super::backend::warner;
use super::call::{Change, Lookup, Playable, Reply};
use super::playing::PlayError;
use crate::engine::{PlayId, PlayParams, PlayState, Reason};
use crate::samples::{Audio, Problem, Repeat, SampleSet, Stream};

/// Limited because each one buffers seconds of audio, and a stream also keeps a file open.
const MAX_STREAMS_AND_SINKS: usize = 32;

/// The name of a file to stream, and how to look it up.
#[derive(Clone, Copy, Debug)]
pub struct StreamName<'a> {
    name: &'a str,
    lookup: Lookup,
}

impl<'a> StreamName<'a> {
    /// Pairs a name with a way to look it up.
    pub fn new(name: &'a str, lookup: Lookup) -> Self {
        Self { name, lookup }
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for StreamName<'a> {
    fn from(name: &'a T) -> Self {
        Self::new(name.as_ref(), Lookup::Sample)
    }
}

impl Manager {
    /// Plays a file from the sources, and decodes it as it goes. A plain name is looked up as a sample's is.
    pub fn stream<'a>(
        &mut self,
        name: impl Into<StreamName<'a>>,
        repeat: Repeat,
        params: PlayParams,
    ) -> Result<PlayId, PlayError> {
        let StreamName { name, lookup } = name.into();
        self.request(Playable::Stream { name: name.into(), lookup, repeat }, params)
    }

    /// Makes a stream or a file image loop until it is stopped or finished. This also undoes a [`finish`](Self::finish).
    /// It is an error for a sound of the list, whose `Control=` decides whether it loops.
    pub fn start_looping(&mut self, play: PlayId) -> Result<bool> {
        if let Some(info) = self.engine.info(play).filter(|info| info.sound.is_some()) {
            let cause = format!("{info} is not a stream; to loop a sound, add LOOP to its Control= line");
            return Err(ErrorKind::Argument.because(cause));
        }
        Ok(self.change(play, Change::Loop))
    }

    pub(super) fn start_stream(
        &mut self,
        name: &str,
        lookup: Lookup,
        repeat: Repeat,
        params: PlayParams,
    ) -> Result<Reply> {
        if let Some(clip) = self.backend.cache.added(name) {
            return Ok(self.admit_unlisted(name, u8::MAX, repeat, Audio::Samples(SampleSet::One(clip)), params));
        }
        self.check_room_for_ring()?;
        let mut stream = self.open_stream(name, lookup, repeat, params)?;
        stream.is_named_exactly = lookup == Lookup::Exact;
        let reply = self.admit_unlisted(name, u8::MAX, repeat, Audio::Ring(Arc::clone(&stream.ring)), params);
        if let Reply::Admitted(play) = reply {
            self.keep_stream(play, stream);
        }
        Ok(reply)
    }

    pub(super) fn open_stream(
        &mut self,
        name: &str,
        lookup: Lookup,
        repeat: Repeat,
        params: PlayParams,
    ) -> Result<Stream> {
        self.open_file(name, lookup, |file, pool| Stream::open(file, pool, repeat, params.pitch_percent))
    }

    pub(super) fn keep_stream(&mut self, play: PlayId, stream: Stream) {
        let stream = Arc::new(stream);
        self.backend.cache.feed(&stream);
        self.streams.push((play, stream));
    }

    /// Returns the length of the stream called `name`, or `None` if its file does not state a length. If the file is
    /// missing or cannot be decoded, the error is the same as when streaming it.
    pub fn stream_length_ms(&mut self, name: &str, lookup: Lookup) -> Result<Option<u32>> {
        let (frames, format) = match self.backend.cache.added(name) {
            Some(clip) => (Some(clip.frames()), clip.format),
            None => self
                .open_file(name, lookup, |file, pool| Decoder::open_in(pool, file.reader))
                .map(|decoder| (decoder.frames_hint(), decoder.format()))?,
        };
        Ok(frames.and_then(|frames| (frames.checked_mul(1000)? / u64::from(format.rate)).try_into().ok()))
    }

    /// The streams that read from one of `sources`, also those that are fading out.
    pub(crate) fn streams_from(&self, sources: &[SourceId]) -> Vec<PlayId> {
        self.streams.iter().filter(|(_, stream)| sources.contains(&stream.source)).map(|&(play, _)| play).collect()
    }

    /// How a play's file was found, if it is a stream.
    pub(crate) fn lookup_of(&self, play: PlayId) -> Option<Lookup> {
        let (_, stream) = self.streams.iter().find(|&&(own, _)| own == play)?;
        Some(if stream.is_named_exactly { Lookup::Exact } else { Lookup::Sample })
    }

    pub(super) fn loop_stream(&mut self, play: PlayId) {
        let is_live = |&&(own, _): &&(PlayId, _)| own == play && self.engine.state(play) != PlayState::Gone;
        if let Some((_, stream)) = self.streams.iter().find(is_live) {
            stream.start_looping();
        }
    }

    pub(super) fn report_stream_problems(&mut self) {
        for (play, stream) in &self.streams {
            for problem in stream.take_problems() {
                if let Problem::Failure(_) = problem {
                    self.engine.note_early_end(*play, Reason::ReadFailed);
                }
                warner(&mut self.backend.log)(problem.into_message());
            }
        }
    }

    /// Closes the files of streams that are gone. A stream whose ring cannot hold its fade is fed until its voice ends.
    pub(super) fn close_stopped_streams(&mut self) {
        let engine = &self.engine;
        let needs_no_file = |play, stream: &Stream| {
            engine.state(play) == PlayState::Gone && engine.fade_ms(play).is_none_or(|ms| stream.can_hold_fade(ms))
        };
        for (play, stream) in self.streams.extract_if(.., |(play, stream)| needs_no_file(*play, stream)) {
            if let Some(fade_ms) = engine.fade_ms(play) {
                stream.fill_for_fade(fade_ms);
            }
            stream.close();
            stream.take_problems().into_iter().map(Problem::into_message).for_each(warner(&mut self.backend.log));
        }
    }

    fn open_file<T>(
        &mut self,
        name: &str,
        lookup: Lookup,
        open: impl Fn(Opened, &DecoderPool) -> Result<T>,
    ) -> Result<T> {
        let sources = self.backend.cache.sources();
        let open = |file| open(file, self.backend.cache.decoder_pool());
        match lookup {
            Lookup::Sample => sources.first_decoded(name, &mut warner(&mut self.backend.log), open),
            Lookup::Exact => {
                let missing = || ErrorKind::NotFound.because("no source has this file").about(name);
                let file = sources.copies(name).next().ok_or_else(missing)??;
                let label = file.label.clone();
                open(file).map_err(|error| error.about(label))
            }
        }
    }

    pub(super) fn check_room_for_ring(&mut self) -> Result<()> {
        if self.streams.len() + self.sinks.len() >= MAX_STREAMS_AND_SINKS {
            self.reap_finished_voices();
        }
        if self.streams.len() + self.sinks.len() >= MAX_STREAMS_AND_SINKS {
            let limit = format_args!("the limit of {MAX_STREAMS_AND_SINKS} streams and sinks is reached");
            return Err(ErrorKind::TooLarge.because(limit));
        }
        Ok(())
    }
}
