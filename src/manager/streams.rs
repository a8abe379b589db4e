//! Plays that are fed as they go: streams from files, and sinks for the host's PCM.

use std::sync::Arc;

use ts_sound_bank::sounds::Sound;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::ini::Severity;

use super::playing::{SINK_NAME, unlisted};
use super::{Manager, PlayError};
use crate::engine::{PlayId, PlayParams, PlayState, Reason};
use crate::output::Step;
use crate::samples::{Audio, Repeat, SampleSet, Sink, SinkFormat, SinkStatus, Stream};

/// Each holds seconds of audio, and a stream an open file too.
const MAX_FEEDS: usize = 32;

/// How far the output may get between a stop and the start of its fade.
const FADE_MARGIN_MS: u32 = 250;

impl Manager {
    /// Plays the file `name` from the sources, decoding it as it goes. The name is looked up as a sample's is.
    pub fn stream(&mut self, name: &str, repeat: Repeat, params: PlayParams) -> Result<PlayId, PlayError> {
        if let Some(sample) = self.cache.added(name) {
            return self.request(
                fed(name, repeat),
                None,
                Audio::Samples(Arc::new(SampleSet::new([Some(sample)]))),
                params,
            );
        }
        self.check_room_for_feed()?;
        let mut warn = |message: String| (self.config.log)(Severity::Warning, &message);
        let stream = self.sources.first_decoded(name, &mut warn, |file| Stream::open(file, repeat))?;
        let play = self.request(fed(name, repeat), None, Audio::Ring(Arc::clone(&stream.feed)), params)?;
        self.streams.push((play, stream));
        Ok(play)
    }

    /// Starts a play that sounds whatever is written to it, and waits in silence when it has nothing. It holds five
    /// seconds. [`finish`](Self::finish) ends it after what it holds.
    pub fn open_sink(&mut self, format: SinkFormat, params: PlayParams) -> Result<PlayId, PlayError> {
        self.check_room_for_feed()?;
        let sink = Sink::new(format);
        let play = self.request(fed(SINK_NAME, Repeat::Forever), None, Audio::Ring(Arc::clone(&sink.feed)), params)?;
        self.sinks.push((play, sink));
        Ok(play)
    }

    /// Gives a sink as much of `pcm`, which must be whole frames, as it has room for, and counts those bytes. `None` if
    /// `play` is gone. The last two frames are held back until more follow or the sink is finished.
    pub fn write_sink(&mut self, play: PlayId, pcm: &[u8]) -> Result<Option<usize>> {
        let taken = self.sink(play)?.map(|sink| sink.write(pcm)).transpose()?;
        self.refill();
        Ok(taken)
    }

    /// A sink's clock and room, as of this moment. `None` if `play` is gone.
    pub fn sink_status(&mut self, play: PlayId) -> Result<Option<SinkStatus>> {
        self.notice_ended_voices();
        let heard = self.engine.voice_of(play).map_or(0, |voice| self.output.progress(voice).heard);
        let step = |sink: &Sink| Step::between(sink.feed.format().rate, 0, self.config.sample_rate);
        Ok(self.sink(play)?.map(|sink| sink.status(step(sink).source_frames(heard))))
    }

    pub(super) fn close_sink(&mut self, play: PlayId) {
        if let Ok(Some(sink)) = self.sink(play) {
            sink.feed.close();
        }
    }

    pub(super) fn fill_streams(&mut self) {
        for (play, stream) in &mut self.streams {
            let failure = stream.fill(Stream::AHEAD_MS).err().map(|error| error.to_string());
            if failure.is_some() {
                self.engine.note_early_end(*play, Reason::ReadFailed);
            }
            for warning in stream.take_warning().into_iter().chain(failure) {
                (self.config.log)(Severity::Warning, &warning);
            }
        }
    }

    /// Closes the files of streams that are gone, after decoding what their fades will need.
    pub(super) fn close_stopped_feeds(&mut self) {
        let is_gone = |play| self.engine.state(play) == PlayState::Gone;
        for (play, mut stream) in self.streams.extract_if(.., |(play, _)| is_gone(*play)) {
            if let Some(fade_ms) = self.engine.fade_ms(play)
                && let Err(error) = stream.fill(fade_ms + FADE_MARGIN_MS)
            {
                (self.config.log)(Severity::Warning, &error.to_string());
            }
            stream.feed.close();
        }
        self.sinks.extract_if(.., |(play, _)| is_gone(*play)).for_each(|(_, sink)| sink.feed.close());
    }

    pub(super) fn sink(&self, play: PlayId) -> Result<Option<&Sink>> {
        match self.sinks.iter().find(|(sink_play, _)| *sink_play == play) {
            None if self.state(play) != PlayState::Gone => {
                Err(ErrorKind::Argument.because(format_args!("play {play} is not a sink")))
            }
            found => Ok(found.map(|(_, sink)| sink)),
        }
    }

    fn check_room_for_feed(&mut self) -> Result<()> {
        self.notice_ended_voices();
        if self.streams.len() + self.sinks.len() >= MAX_FEEDS {
            return Err(
                ErrorKind::TooLarge.because(format_args!("the limit of {MAX_FEEDS} streams and sinks is reached"))
            );
        }
        Ok(())
    }
}

pub(super) fn fed(name: &str, repeat: Repeat) -> Arc<Sound> {
    unlisted(name, u8::MAX, repeat)
}
