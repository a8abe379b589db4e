//! WAV files, cut into packets for symphonia's PCM and ADPCM decoders.

mod riff;

use std::io::{BufReader, Read};

use symphonia::core::audio;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters, AudioDecoder, well_known as ids};
use symphonia::core::packet::Packet;
use symphonia::default::codecs::{AdpcmDecoder, PcmDecoder};

use super::input::Input;
use super::{Codec, Format, Progress, cut_short, ima, malformed};
use crate::error::Result;
use crate::reader::{Window, unreadable};
pub(crate) use riff::WESTWOOD_ROUNDING;
pub(super) use riff::{Chunks, Container};

const PCM_PACKET_FRAMES: u64 = 2048;
/// Cool Edit and Audition label float data as PCM, and end the `fmt` chunk with these bytes.
const COOL_EDIT_FLOATS: [u8; 4] = [2, 0, 1, 0];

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
    /// The usual WAV file needs only a copy, which is several times faster than symphonia.
    Pcm16,
}

impl Wav {
    pub fn open(input: &Input, chunks: &Chunks) -> Result<Self> {
        let (format, codec, packing) = parse_format(input, chunks)?;
        let channels = format.channels.count() as u64;
        let packet_len = packing.packet_len(channels);
        let packet_frames = packing.frames_in(packet_len, channels);
        if packet_frames == 0 {
            return Err(malformed(format_args!("the WAV file's blocks of {packet_len} bytes are too small")));
        }

        // Some programs count a pad byte that they never write, and some give the size of the whole file.
        let is_cut_short = chunks.data.end > input.len() + 1
            && ![input.len(), input.len() - 8].contains(&(chunks.data.end - chunks.data.start));
        let data = chunks.data.start..chunks.data.end.min(input.len());
        let data = Window::new(input.clone(), data).map_err(unreadable)?;
        let held = data.len() / packet_len * packet_frames + packing.frames_in(data.len() % packet_len, channels);
        // The stated frame count trims the padding of the last block. In some mods' files it is far off, and is then
        // ignored.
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
            Packing::Pcm { .. } if codec == ids::CODEC_ID_PCM_S16LE => PacketDecoder::Pcm16,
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

    fn cost_per_value(&self) -> u32 {
        if matches!(self.decoder, PacketDecoder::Pcm16) { 2 } else { 8 }
    }

    fn next(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        if self.frames_left == 0 {
            return if self.is_cut_short { Err(cut_short()) } else { Ok(Progress::End) };
        }
        let mut bytes = Vec::with_capacity(self.packet_len as usize);
        self.data.by_ref().take(self.packet_len).read_to_end(&mut bytes).map_err(unreadable)?;
        // The decoders accept only full blocks. The frames decoded from this padding are trimmed below.
        bytes.resize(self.packet_len as usize, 0);
        match &mut self.decoder {
            PacketDecoder::Symphonia(decoder) => {
                let packet = Packet::new(0, 0.into(), self.packet_frames.into(), bytes);
                decoder.decode(&packet).map_err(malformed)?.copy_to_vec_interleaved(pcm);
            }
            PacketDecoder::Pcm16 => pcm.extend(bytes.as_chunks().0.iter().map(|&value| i16::from_le_bytes(value))),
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

fn parse_format(input: &Input, chunks: &Chunks) -> Result<(Format, AudioCodecId, Packing)> {
    const PCM: u16 = 0x01;
    const MICROSOFT_ADPCM: u16 = 0x02;
    const FLOAT: u16 = 0x03;
    const A_LAW: u16 = 0x06;
    const MU_LAW: u16 = 0x07;
    const IMA_ADPCM: u16 = 0x11;

    let format = Format::new(chunks.field(4..8) as u32, chunks.field(2..4) as usize)?;
    let (tag, block_len, bits) = (chunks.tag(), chunks.field(12..14), chunks.field(14..16));
    let sample_len = if tag == PCM { stored_sample_len(input, chunks)? } else { bits / 8 };
    let pcm = Packing::Pcm { sample_len };
    let ordered = |little, big| if chunks.container == Container::Rifx { big } else { little };
    let (codec, packing) = match (tag, if tag == PCM { sample_len * 8 } else { bits }) {
        (PCM, 8) => (ids::CODEC_ID_PCM_U8, pcm),
        (PCM, 16) => (ordered(ids::CODEC_ID_PCM_S16LE, ids::CODEC_ID_PCM_S16BE), pcm),
        (PCM, 24) => (ordered(ids::CODEC_ID_PCM_S24LE, ids::CODEC_ID_PCM_S24BE), pcm),
        (PCM, 32) => (ordered(ids::CODEC_ID_PCM_S32LE, ids::CODEC_ID_PCM_S32BE), pcm),
        (FLOAT, 32) => (ordered(ids::CODEC_ID_PCM_F32LE, ids::CODEC_ID_PCM_F32BE), pcm),
        (FLOAT, 64) => (ordered(ids::CODEC_ID_PCM_F64LE, ids::CODEC_ID_PCM_F64BE), pcm),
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

/// The bytes that a PCM sample takes, which can be more than its bits need: the low ones are then zero.
fn stored_sample_len(input: &Input, chunks: &Chunks) -> Result<u64> {
    let (block_len, bits) = (chunks.field(12..14), chunks.valid_bits());
    let (needed, stated) = (bits.div_ceil(8), chunks.field(14..16).div_ceil(8));
    // A header that states both sizes leaves no doubt about how many bytes a sample takes.
    let is_certain = stated > needed;
    let stored = if is_certain { stated } else { block_len / chunks.field(2..4) };
    let not_standard = || {
        let cause = format_args!("the WAV file has {bits} bits in {stored} bytes, in no standard way");
        Err(malformed(format_args!("{cause}; save it with 16 or 24 bits")))
    };
    if bits == 32 && chunks.format[16..] == COOL_EDIT_FLOATS {
        return not_standard();
    }
    if needed == 0 || !(needed + 1..=4).contains(&stored) {
        return Ok(stated);
    }
    let data = chunks.data.start..chunks.data.end.min(input.len());
    let middle = data.start + (data.end - data.start) / 2 / stored * stored;
    let probe = input.bytes_in(middle..data.end, 1 << 15)?;
    let samples = || probe.chunks_exact(stored as usize).map(|sample| chunks.container.number(sample));
    let spare_bits = 8 * (stored - needed);
    let is_spare_high = |sample: u64| [0, (1 << spare_bits) - 1].contains(&(sample >> (8 * needed)));
    let byte_rate_agrees = chunks.field(8..12) == chunks.field(4..8) * block_len;
    if samples().all(|sample| sample == 0) {
        // The layout cannot be detected from silence.
        Ok(if is_certain || byte_rate_agrees { stored } else { needed })
    } else if needed == 3 && samples().all(is_cool_edit_float) {
        not_standard()
    } else if samples().all(|sample| u64::from(sample.trailing_zeros()) >= spare_bits) {
        Ok(stored)
    } else if samples().all(is_spare_high) || needed == 3 && byte_rate_agrees && !is_certain {
        // One program uses this header for floats, and another for integers with an empty high byte. A wrong guess
        // plays loud noise.
        not_standard()
    } else {
        // The block size is wrong, as it often is, or the spare bits are in use after all.
        Ok(stated)
    }
}

/// Returns whether this could be a 16-bit sample saved as a float with a 24-bit range. Its low byte is then also zero.
fn is_cool_edit_float(sample: u64) -> bool {
    let value = f32::from_bits(sample as u32);
    sample == 0 || (256.0..=8_388_608.0).contains(&value.abs())
}
