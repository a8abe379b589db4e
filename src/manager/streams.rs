//! Plays that are fed as they go: streams from files, and sinks for the host's PCM.

use ts_sound_formats::error::Result;

use super::Manager;
use super::playing::PlayError;
use crate::driver::{Call, Change, Lookup, Source};
use crate::engine::{PlayId, PlayParams};
use crate::samples::{Repeat, SinkFormat, SinkStatus};

impl Manager {
    /// Plays the file `name` from the sources, decoding it as it goes. The name is looked up as a sample's is.
    pub fn stream(&mut self, name: &str, repeat: Repeat, params: PlayParams) -> Result<PlayId, PlayError> {
        self.stream_by(name, Lookup::Sample, repeat, params)
    }

    /// Like [`stream`](Self::stream), with a choice of how the name is looked up.
    pub fn stream_by(
        &mut self,
        name: &str,
        lookup: Lookup,
        repeat: Repeat,
        params: PlayParams,
    ) -> Result<PlayId, PlayError> {
        self.request(Source::Stream { name: name.into(), lookup, repeat, length_ms: 0 }, params)
    }

    /// The length of what a stream of this name would play, or `None` if its file does not state one. A file that is
    /// not there, or does not decode, gives the error that streaming it would.
    pub fn stream_length_ms(&mut self, name: &str, lookup: Lookup) -> Result<Option<u32>> {
        self.driver.stream_length_ms(name, lookup)
    }

    /// Has a stream or a file image loop until it is stopped or finished, also after a [`finish`](Self::finish). Other
    /// plays are left alone.
    pub fn start_looping(&mut self, play: PlayId) -> bool {
        self.change(play, Change::Loop)
    }

    /// Starts a play that sounds whatever is written to it, and waits in silence when it has nothing. It holds five
    /// seconds. [`finish`](Self::finish) ends it after what it holds.
    pub fn open_sink(&mut self, format: SinkFormat, params: PlayParams) -> Result<PlayId, PlayError> {
        self.request(Source::Sink(format), params.pitch(1.0))
    }

    /// Gives a sink as much of `pcm`, which must be whole frames, as it has room for, and counts those bytes. `None` if
    /// `play` is gone. The last two frames are held back until more follow or the sink is finished.
    pub fn write_sink(&mut self, play: PlayId, pcm: &[u8]) -> Result<Option<usize>> {
        self.driver.write_sink(play, pcm)
    }

    /// A sink's progress and room, as of this moment. `None` if `play` is gone.
    pub fn sink_status(&mut self, play: PlayId) -> Result<Option<SinkStatus>> {
        self.tell(Call::Look);
        self.driver.sink_status(play)
    }

    /// A movie's clock, in the sink's frames. `None` if `play` is gone.
    ///
    /// It follows the sound. Once some has been heard, it runs on by `now_ms` whenever the sound stands still, as when
    /// the track is short or the device is lost, and returns to the sound when that moves. A pause does not count.
    pub fn sink_clock(&mut self, play: PlayId, now_ms: u32) -> Result<Option<u64>> {
        self.tell(Call::Look);
        self.driver.sink_clock(play, now_ms)
    }
}
