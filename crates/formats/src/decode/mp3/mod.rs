//! MP3. Every frame is played. The stated length is only used to trim the encoder's padding.

mod frames;

use std::ops::Range;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::default::codecs::MpaDecoder;

use super::convert::Converter;
use super::input::Input;
use super::packets::{self, Damage};
use super::signature::MAX_STRAY_BYTES;
use super::{Codec, Format, Progress, cut_short, id3, malformed};
use crate::error::Result;
use frames::{Frame, Frames, Info};

/// The range of PCM frames per byte that MP3's bit rates allow.
const FRAMES_PER_BYTE: Range<f64> = 0.2..25.0;
/// Enough bytes to reach the next frame from any point in the audio data.
const PROBE_REACH: u64 = 2048;

pub(super) struct Mp3 {
    file: Range<u64>,
    frames: Frames,
    first: Option<Frame>,
    /// A decoder accepts only the format of its first frame, so that format is kept with it.
    decoder: Option<(MpaDecoder, Format)>,
    converter: Converter,
    frames_hint: Option<u64>,
    part: Part,
    damage: Damage,
}

/// One of the files that may have been joined into this one.
#[derive(Default)]
struct Part {
    info: Info,
    /// The frames of PCM so far, with the delay.
    time: u64,
    has_stray_bytes: bool,
}

impl Mp3 {
    /// `None` if the file has no frames.
    pub fn open(input: &Input, file: Range<u64>) -> Result<Option<Self>> {
        let mut frames = Frames::new(input, file.clone());
        let Some(first) = frames.next(MAX_STRAY_BYTES as u64)? else { return Ok(None) };
        let frame_at = |offset: u64| Frames::new(input, offset..file.end).next(PROBE_REACH);

        // Trust the stated length if the frames end at the stated size.
        let mut frames_hint = None;
        if let Some(Info { duration: duration @ 1.., bytes: Some(bytes), delay, padding }) =
            Info::parse(first.header, &first.bytes)
            && let end = first.offset + bytes
            && end <= file.end
            && id3::tag_len(&input.bytes_at(end, id3::HEADER_LEN)?).is_none()
            && frame_at(end)?.is_none()
            && FRAMES_PER_BYTE.contains(&(duration as f64 / bytes as f64))
        {
            frames_hint = duration.checked_sub(delay + padding);
        }

        // Each frame has its own format. Use the highest rate and channel count of a few sampled frames, which loses
        // nothing in a typical file.
        let mut format = first.header.format;
        for eighths in [1, 4, 7] {
            if let Some(Frame { header, .. }) = frame_at(first.offset + (file.end - first.offset) / 8 * eighths)? {
                format.rate = format.rate.max(header.format.rate);
                format.channels = format.channels.max(header.format.channels);
            }
        }
        let frames_hint = frames_hint.filter(|_| format.rate == first.header.format.rate);
        let (converter, part, damage) = (Converter::to(format), Part::default(), Damage::default());
        Ok(Some(Self { file, frames, first: Some(first), decoder: None, converter, frames_hint, part, damage }))
    }

    fn decode(&mut self, frame: Frame, pcm: &mut Vec<i16>) -> Result<()> {
        let format = frame.header.format;
        let (decoder, _) = match self.decoder.take().filter(|&(_, last)| last == format) {
            Some(decoder) => self.decoder.insert(decoder),
            None => {
                let decoder =
                    MpaDecoder::try_new(AudioCodecParameters::new().for_codec(CODEC_ID_MP3), &Default::default());
                self.decoder.insert((decoder.map_err(malformed)?, format))
            }
        };
        // A frame may refer to bytes of earlier frames. Those are missing if the file was cut just before this frame.
        packets::decode(decoder, frame.bytes, pcm).or_else(|error| if frame.follows { Err(error) } else { Ok(()) })
    }

    /// A part may have fewer frames than it states, like an excerpt of a song. That counts as damage only if the part
    /// is also truncated or has stray bytes.
    fn end_part(&mut self, next: Info) {
        let part = std::mem::replace(&mut self.part, Part { info: next, ..Part::default() });
        if part.time < part.info.duration && self.frames.is_cut_short {
            self.damage.note(Err(cut_short()));
        } else if part.time < part.info.duration && part.has_stray_bytes {
            self.damage.note_hole();
        }
        self.decoder = None;
    }
}

impl Part {
    /// Advances past a frame of this `duration`. Returns the range of its PCM frames that are neither delay nor
    /// padding.
    fn advance(&mut self, duration: u64) -> Range<usize> {
        let Self { info, time, .. } = *self;
        self.time += duration;
        let within = |moment: u64| moment.saturating_sub(time).min(duration) as usize;
        let end = if time < info.duration { info.duration.saturating_sub(info.padding) } else { u64::MAX };
        within(info.delay)..within(end)
    }
}

impl Codec for Mp3 {
    fn format(&self) -> Format {
        self.converter.format()
    }

    fn frames_hint(&self) -> Option<u64> {
        self.frames_hint
    }

    fn scan_frames(&self, input: &Input, most: u64) -> Result<Option<u64>> {
        let (mut frames, mut part, mut count) = (Frames::new(input, self.file.clone()), Part::default(), 0);
        while count <= most
            && let Some(Frame { header, bytes, .. }) = frames.next(u64::MAX)?
        {
            if let Some(info) = Info::parse(header, &bytes) {
                part = Part { info, ..Part::default() };
            } else {
                let kept = part.advance(header.duration).len() as u64;
                count += kept * u64::from(self.format().rate) / u64::from(header.format.rate);
            }
        }
        Ok(Some(count))
    }

    fn next(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        let frame = if self.first.is_some() { self.first.take() } else { self.frames.next(u64::MAX)? };
        let Some(frame) = frame else {
            self.end_part(Info::default());
            return self.damage.end();
        };
        let header = frame.header;
        if let Some(info) = Info::parse(header, &frame.bytes) {
            self.end_part(info);
            return Ok(Progress::More);
        }
        self.part.has_stray_bytes |= !frame.follows;
        let decoded = self.decode(frame, pcm);
        self.damage.note(decoded);

        let (kept, channels) = (self.part.advance(header.duration), header.format.channels.count());
        pcm.truncate(kept.end * channels);
        pcm.drain(..pcm.len().min(kept.start * channels));
        self.damage.note(self.converter.convert(header.format, pcm));
        Ok(Progress::More)
    }
}
