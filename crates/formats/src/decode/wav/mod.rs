//! WAV files, cut into packets for symphonia's PCM and ADPCM decoders.

mod riff;

use std::io::{BufReader, Read};

use symphonia::core::audio;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters, AudioDecoder, well_known as ids};
use symphonia::core::packet::Packet;
use symphonia::default::codecs::{AdpcmDecoder, PcmDecoder};

use super::input::Input;
use super::{Codec, Format, Progress, cut_short, ima, malformed, u16_at, u32_at};
use crate::error::Result;
use crate::reader::{Window, unreadable};
use riff::Chunks;
pub(crate) use riff::WESTWOOD_ROUNDING;

const PCM_PACKET_FRAMES: u64 = 2048;

pub(super) struct Wav {
    data: BufReader<Window<Input>>,
    decoder: PacketDecoder,
    format: Format,
    packet_len: u64,
    packet_frames: u64,
    frames: u64,
    frames_left: u64,
    is_cut_short: bool,
}

enum PacketDecoder {
    Symphonia(Box<dyn AudioDecoder>),
    Westwood,
}

impl Wav {
    pub fn open(input: &Input, start: u64) -> Result<Self> {
        let chunks = Chunks::find(input, start)?;
        let (format, codec, packing) = parse_format(&chunks.format)?;
        let channels = format.channels.count() as u64;
        let packet_len = packing.packet_len(channels);
        let packet_frames = packing.frames_in(packet_len, channels);
        if packet_frames == 0 {
            return Err(malformed(format_args!("the WAV file's blocks of {packet_len} bytes are too small")));
        }

        let is_cut_short = chunks.data.end > input.len();
        let data = chunks.data.start..chunks.data.end.min(input.len());
        let data = Window::new(input.clone(), data).map_err(unreadable)?;
        let held = data.len() / packet_len * packet_frames + packing.frames_in(data.len() % packet_len, channels);
        // The stated count cuts the filler off a last block. Mods have files where it is far out, and means nothing.
        let is_in_last_block = |&stated: &u64| stated > 0 && stated <= held && held - stated < packet_frames;
        let frames = match packing {
            Packing::Pcm { .. } => held,
            Packing::Ima { .. } | Packing::Microsoft { .. } => chunks.frames.filter(is_in_last_block).unwrap_or(held),
        };

        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(codec)
            .with_sample_rate(format.rate)
            .with_channels(audio::Channels::Discrete(channels as u16))
            .with_frames_per_block(packet_frames)
            .with_max_frames_per_packet(packet_frames);
        let options = Default::default();
        let decoder = match packing {
            Packing::Ima { .. } if chunks.has_westwood_rounding => PacketDecoder::Westwood,
            Packing::Pcm { .. } => {
                PacketDecoder::Symphonia(Box::new(PcmDecoder::try_new(&parameters, &options).map_err(malformed)?))
            }
            _ => PacketDecoder::Symphonia(Box::new(AdpcmDecoder::try_new(&parameters, &options).map_err(malformed)?)),
        };
        let data = BufReader::new(data);
        Ok(Self { data, decoder, format, packet_len, packet_frames, frames, frames_left: frames, is_cut_short })
    }
}

impl Codec for Wav {
    fn format(&self) -> Format {
        self.format
    }

    fn frames_hint(&self) -> Option<u64> {
        Some(self.frames)
    }

    fn next(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        if self.frames_left == 0 {
            return if self.is_cut_short { Err(cut_short()) } else { Ok(Progress::End) };
        }
        let mut bytes = Vec::with_capacity(self.packet_len as usize);
        self.data.by_ref().take(self.packet_len).read_to_end(&mut bytes).map_err(unreadable)?;
        // The decoders take only full blocks. What this filler decodes to is cut off below.
        bytes.resize(self.packet_len as usize, 0);
        match &mut self.decoder {
            PacketDecoder::Symphonia(decoder) => {
                let packet = Packet::new(0, 0.into(), self.packet_frames.into(), bytes);
                decoder.decode(&packet).map_err(malformed)?.copy_to_vec_interleaved(pcm);
            }
            PacketDecoder::Westwood => ima::decode_block(&bytes, self.format.channels, pcm)?,
        }

        let frames = self.frames_left.min(self.packet_frames);
        self.frames_left -= frames;
        pcm.truncate(frames as usize * self.format.channels.count());
        Ok(Progress::More)
    }
}

/// How frames lie in the `data` chunk.
#[derive(Clone, Copy)]
enum Packing {
    Pcm { sample_len: u64 },
    Ima { block_len: u64 },
    Microsoft { block_len: u64 },
}

impl Packing {
    fn packet_len(self, channels: u64) -> u64 {
        match self {
            Self::Pcm { sample_len } => PCM_PACKET_FRAMES * sample_len * channels,
            Self::Ima { block_len } | Self::Microsoft { block_len } => block_len,
        }
    }

    /// The whole frames in the first `len` bytes of a packet.
    fn frames_in(self, len: u64, channels: u64) -> u64 {
        // A block starts with one frame (IMA) or two in full. The rest have four bits a sample, which stereo IMA
        // interleaves eight at a time.
        match self {
            Self::Pcm { sample_len } => len / (sample_len * channels),
            Self::Ima { .. } if channels == 1 => len.checked_sub(4).map_or(0, |rest| 1 + rest * 2),
            Self::Ima { .. } => len.checked_sub(8).map_or(0, |rest| 1 + rest / 8 * 8),
            Self::Microsoft { .. } => len.checked_sub(7 * channels).map_or(0, |rest| 2 + rest * 2 / channels),
        }
    }
}

fn parse_format(chunk: &[u8]) -> Result<(Format, AudioCodecId, Packing)> {
    const PCM: u16 = 0x01;
    const MICROSOFT_ADPCM: u16 = 0x02;
    const FLOAT: u16 = 0x03;
    const A_LAW: u16 = 0x06;
    const MU_LAW: u16 = 0x07;
    const IMA_ADPCM: u16 = 0x11;
    const EXTENSIBLE: u16 = 0xFFFE;

    if chunk.len() < 16 {
        return Err(malformed("the WAV file's `fmt` chunk is too short"));
    }
    let format = Format::new(u32_at(chunk, 4), u16_at(chunk, 2).into())?;
    let (block_len, bits) = (u16_at(chunk, 12).into(), u16_at(chunk, 14));
    let tag = match u16_at(chunk, 0) {
        EXTENSIBLE if chunk.len() >= 26 => u16_at(chunk, 24),
        tag => tag,
    };
    let pcm = Packing::Pcm { sample_len: bits.div_ceil(8).into() };
    let (codec, packing) = match (tag, bits) {
        (PCM, 8) => (ids::CODEC_ID_PCM_U8, pcm),
        (PCM, 9..=16) => (ids::CODEC_ID_PCM_S16LE, pcm),
        (PCM, 17..=24) => (ids::CODEC_ID_PCM_S24LE, pcm),
        (PCM, 25..=32) => (ids::CODEC_ID_PCM_S32LE, pcm),
        (FLOAT, 32) => (ids::CODEC_ID_PCM_F32LE, pcm),
        (FLOAT, 64) => (ids::CODEC_ID_PCM_F64LE, pcm),
        (A_LAW, 8) => (ids::CODEC_ID_PCM_ALAW, pcm),
        (MU_LAW, 8) => (ids::CODEC_ID_PCM_MULAW, pcm),
        (IMA_ADPCM, 4) => (ids::CODEC_ID_ADPCM_IMA_WAV, Packing::Ima { block_len }),
        (MICROSOFT_ADPCM, 4) => (ids::CODEC_ID_ADPCM_MS, Packing::Microsoft { block_len }),
        _ => {
            let reason = format!("WAV encoding {tag:#06x} with {bits} bits cannot be played; save the file as PCM");
            return Err(malformed(reason));
        }
    };
    Ok((format, codec, packing))
}
