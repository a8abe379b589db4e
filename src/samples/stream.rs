use std::sync::Arc;

use ts_sound_formats::decode::Decoder;
use ts_sound_formats::error::Result;
use ts_sound_formats::files::{Opened, SourceId};

use super::PcmRing;

/// Whether a stream starts over at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeat {
    /// It plays to its end.
    Once,
    /// It loops without a gap until it is stopped or finished.
    Forever,
}

/// A file that is decoded into a feed as it plays.
pub(crate) struct Stream {
    pub(crate) feed: Arc<PcmRing>,
    pub(crate) source: SourceId,
    label: String,
    decoder: Decoder,
    repeat: Repeat,
    /// Decoded, but not yet in the feed.
    packet: Vec<i16>,
}

impl Stream {
    /// Enough to ride out two seconds with no tick.
    pub(crate) const AHEAD_MS: u32 = 3000;

    pub(crate) fn open(file: Opened, repeat: Repeat) -> Result<Self> {
        let decoder = Decoder::open(file.reader)?;
        let feed = Arc::new(PcmRing::new(decoder.format(), decoder.frames_hint()));
        let mut stream = Self { feed, source: file.source, label: file.label, decoder, repeat, packet: Vec::new() };
        stream.decode(Self::AHEAD_MS)?;
        Ok(stream)
    }

    /// Decodes until the feed holds `ahead_ms`. After an error the play ends with what was decoded before it.
    pub(crate) fn fill(&mut self, ahead_ms: u32) -> Result<()> {
        self.decode(ahead_ms).map_err(|error| {
            self.feed.close();
            error.about(&self.label)
        })
    }

    pub(crate) fn take_warning(&mut self) -> Option<String> {
        Some(format!("{}: {}", self.label, self.decoder.take_warning()?))
    }

    fn decode(&mut self, ahead_ms: u32) -> Result<()> {
        let format = self.feed.format();
        let channels = format.channels.count();
        let wanted = (u64::from(format.rate) * u64::from(ahead_ms)).div_ceil(1000);
        while (self.feed.held() as u64) < wanted && self.feed.room() > 0 {
            // Starting a decoder over is slow, so a very short loop is copied from its last cycle.
            if let Some(cycle) = self.feed.cycle().filter(|&frames| frames * 4 < format.rate.into()) {
                self.feed.write(self.feed.frames(self.feed.written() - cycle));
                break;
            }
            if self.packet.is_empty() {
                self.packet.extend_from_slice(self.decoder.read()?);
            }
            if self.packet.is_empty() {
                self.reach_end()?;
            }
            let frames = self.packet.chunks_exact(channels).map(|frame| [frame[0], frame[channels - 1]]);
            let taken = self.feed.write(frames);
            self.packet.drain(..taken * channels);
        }
        Ok(())
    }

    fn reach_end(&mut self) -> Result<()> {
        if self.repeat == Repeat::Once {
            self.feed.close();
            return Ok(());
        }
        self.feed.end_cycle();
        self.decoder.rewind()
    }
}
