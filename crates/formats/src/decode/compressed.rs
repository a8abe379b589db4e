//! Ogg Vorbis, FLAC and MP3, through symphonia.
//!
//! Readers and decoders are built directly: symphonia's registries are globals that are never freed.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::default::{codecs, formats};

use super::input::Input;
use super::{Codec, Format, Progress, cut_short, malformed};
use crate::error::{Error, Result};
use crate::reader::{Window, unreadable};

const ID3V1_LEN: u64 = 128;

pub(super) struct Compressed {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    format: Format,
    stated_frames: Option<u64>,
    decoded_frames: u64,
    /// From the first packet's time to the last one's, which shows a hole in a file that states no length.
    span: Option<Range<i64>>,
    /// Why a packet was skipped. It is reported at the end, so that the rest still plays.
    damage: Option<Error>,
}

impl Compressed {
    #[cfg(feature = "vorbis")]
    pub fn vorbis(input: &Input, start: u64) -> Result<Self> {
        let reader = formats::OggReader::try_new(Media::new(input, start)?.into(), Default::default());
        Self::new(reader.map_err(explain)?, |parameters, options| match parameters.codec {
            symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS => {
                super::codebooks::check(parameters.extra_data.as_deref().unwrap_or_default())?;
                codecs::VorbisDecoder::try_new(parameters, options).map_err(explain)
            }
            _ => Err(malformed("the Ogg file holds another codec than Vorbis, such as Opus")),
        })
    }

    #[cfg(feature = "flac")]
    pub fn flac(input: &Input, start: u64) -> Result<Self> {
        let reader = formats::FlacReader::try_new(Media::new(input, start)?.into(), Default::default());
        Self::new(reader.map_err(explain)?, |parameters, options| {
            codecs::FlacDecoder::try_new(parameters, options).map_err(explain)
        })
    }

    #[cfg(feature = "mp3")]
    pub fn mp3(input: &Input, start: u64) -> Result<Self> {
        // Given the length of an MP3 that states no duration, symphonia guesses one, and cuts the sound off there.
        let media = Media { len: None, ..Media::new(input, start)? };
        let reader = formats::MpaReader::try_new(media.into(), Default::default());
        Self::new(reader.map_err(explain)?, |parameters, options| match parameters.codec {
            symphonia::core::codecs::audio::well_known::CODEC_ID_MP3 => {
                codecs::MpaDecoder::try_new(parameters, options).map_err(explain)
            }
            _ => Err(malformed("the file is MPEG audio of layer I or II, not MP3")),
        })
    }

    fn new<D: AudioDecoder + 'static>(
        reader: impl FormatReader + 'static,
        decoder: impl FnOnce(&AudioCodecParameters, &AudioDecoderOptions) -> Result<D>,
    ) -> Result<Self> {
        let no_audio = || malformed("the file holds no audio");
        let track = reader.first_track(TrackType::Audio).ok_or_else(no_audio)?;
        let parameters = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(no_audio)?;
        let channels = parameters.channels.as_ref().map_or(0, |channels| channels.count());
        let format = Format::new(parameters.sample_rate.unwrap_or(0), channels)?;
        // A length of 0 was never filled in, and trimming to it would leave nothing.
        let options = AudioDecoderOptions::default().gapless(track.num_frames != Some(0));
        Ok(Self {
            decoder: Box::new(decoder(parameters, &options)?),
            track: track.id,
            format,
            stated_frames: track.num_frames.filter(|&frames| frames > 0),
            decoded_frames: 0,
            span: None,
            damage: None,
            reader: Box::new(reader),
        })
    }

    fn end(&mut self) -> Result<Progress> {
        let spanned = self.span.as_ref().and_then(|span| span.end.checked_sub(span.start)?.try_into().ok());
        match (self.damage.take(), self.stated_frames.or(spanned)) {
            (Some(damage), _) => Err(damage),
            (None, Some(stated)) if self.decoded_frames < stated => Err(malformed(format_args!(
                "the file is cut short or damaged: it has {} of its {stated} frames",
                self.decoded_frames
            ))),
            _ => Ok(Progress::End),
        }
    }
}

impl Codec for Compressed {
    fn format(&self) -> Format {
        self.format
    }

    fn frames_hint(&self) -> Option<u64> {
        self.stated_frames
    }

    fn next(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        let Some(packet) = self.reader.next_packet().map_err(explain)? else { return self.end() };
        if packet.track_id != self.track {
            return Ok(Progress::More);
        }
        let start = packet.pts.saturating_add(packet.trim_start);
        self.span.get_or_insert(start.get()..start.get()).end = start.saturating_add(packet.dur).get();
        match self.decoder.decode(&packet) {
            Ok(audio) if Format::new(audio.spec().rate(), audio.num_planes()) == Ok(self.format) => {
                audio.copy_to_vec_interleaved(pcm);
                self.decoded_frames += audio.frames() as u64;
            }
            Ok(_) => return Err(malformed("the rate or the channels change part of the way through")),
            Err(fault) => _ = self.damage.get_or_insert_with(|| malformed(format_args!("a part is damaged ({fault})"))),
        }
        Ok(Progress::More)
    }
}

fn explain(fault: Fault) -> Error {
    match fault {
        // A real failure to read is caught by `Input`, so this can only be the end of the file.
        Fault::IoError(_) => cut_short(),
        Fault::ResetRequired => malformed("a second Ogg stream follows the first, and is left out"),
        fault => malformed(fault),
    }
}

/// A file without its ID3 tags, as symphonia wants it.
struct Media {
    file: Window<Input>,
    len: Option<u64>,
}

impl Media {
    fn new(input: &Input, start: u64) -> Result<Self> {
        let tag_start = input.len().saturating_sub(ID3V1_LEN);
        let end = if input.bytes_at(tag_start, 3)? == b"TAG" { tag_start } else { input.len() };
        let file = Window::new(input.clone(), start..end).map_err(unreadable)?;
        Ok(Self { len: Some(file.len()), file })
    }
}

impl From<Media> for MediaSourceStream<'_> {
    fn from(media: Media) -> Self {
        Self::new(Box::new(media), Default::default())
    }
}

impl MediaSource for Media {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        self.len
    }
}

impl Read for Media {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.file.read(bytes)
    }
}

impl Seek for Media {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
