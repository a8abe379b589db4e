//! Sinks: plays that the host feeds with PCM of its own, such as a movie's sound track.

use std::sync::Arc;

use ts_sound_formats::error::{ErrorKind, Result};

use super::Manager;
use super::call::{Playable, Reply};
use super::playing::PlayError;
use crate::engine::{PlayId, PlayParams, PlayState};
use crate::output::Step;
use crate::samples::{Audio, Repeat, Sink, SinkFormat, SinkStatus};

/// The name of a sink in events.
const SINK_NAME: &str = "(sink)";

impl Manager {
    /// Starts a sink: a play that outputs the PCM written to it, and is silent while it has no data. It buffers five
    /// seconds. [`finish`](Self::finish) ends it once the buffered audio has played.
    pub fn open_sink(&mut self, format: SinkFormat, params: PlayParams) -> Result<PlayId, PlayError> {
        self.request(Playable::Sink(format), params.pitch(1.0))
    }

    /// Writes as much of `pcm` as fits into a sink, and returns the number of bytes written. `pcm` must contain whole
    /// frames. Returns `None` if `play` no longer exists. If the sink is resampled, its last few frames are held back
    /// until more are written or the sink is finished.
    pub fn write_sink(&mut self, play: PlayId, pcm: &[u8]) -> Result<Option<usize>> {
        let taken = self.checked_sink(play)?.map(|sink| sink.write(pcm)).transpose()?;
        self.backend.refill();
        Ok(taken)
    }

    /// A sink's progress and free space at this moment. Returns `None` if `play` is gone.
    pub fn sink_status(&mut self, play: PlayId) -> Result<Option<SinkStatus>> {
        self.reap_and_record();
        let heard = self.progress(play).map_or(0, |progress| progress.heard);
        let rate = self.sample_rate;
        let step = |sink: &Sink| Step::between(sink.ring.format().rate, 0, rate);
        Ok(self.checked_sink(play)?.map(|sink| sink.status(step(sink).source_frames(heard))))
    }

    /// The clock for a movie's picture, in the sink's frames. Returns `None` if `play` is gone.
    ///
    /// The clock follows the sound. While the sound stands still, because the track is short or the device is lost, it
    /// follows `now_ms` instead. It does the same if the device has not started 500 ms after the first write. Time
    /// spent paused is not counted.
    pub fn sink_clock(&mut self, play: PlayId, now_ms: u32) -> Result<Option<u64>> {
        let now_ms = Some(now_ms).filter(|_| !self.engine.is_frozen(play));
        let status = self.sink_status(play)?;
        Ok(status.zip(self.sink(play)).map(|(status, sink)| sink.clock(status.frames_heard, now_ms)))
    }

    pub(super) fn start_sink(&mut self, format: SinkFormat, params: PlayParams) -> Result<Reply> {
        self.check_room_for_ring()?;
        let sink = Sink::new(format);
        let reply =
            self.admit_unlisted(SINK_NAME, u8::MAX, Repeat::Forever, Audio::Ring(Arc::clone(&sink.ring)), params);
        if let Reply::Admitted(play) = reply {
            self.sinks.push((play, sink));
        }
        Ok(reply)
    }

    /// Closes the sinks that have been stopped, and keeps pauses out of the clocks of the others.
    pub(super) fn update_sinks(&mut self) {
        self.sinks.retain_mut(|(play, sink)| {
            let is_live = self.engine.state(*play) != PlayState::Gone;
            if !is_live {
                sink.ring.close();
            } else if self.engine.is_frozen(*play) {
                sink.note_pause();
            }
            is_live
        });
    }

    pub(super) fn sink(&mut self, play: PlayId) -> Option<&mut Sink> {
        self.sinks.iter_mut().find(|(own, _)| *own == play).map(|(_, sink)| sink)
    }

    fn checked_sink(&mut self, play: PlayId) -> Result<Option<&mut Sink>> {
        match (self.engine.state(play), self.sink(play)) {
            (PlayState::Gone, _) => Ok(None),
            (_, None) => Err(ErrorKind::Argument.because(format_args!("play {play} is not a sink"))),
            (_, sink) => Ok(sink),
        }
    }
}
