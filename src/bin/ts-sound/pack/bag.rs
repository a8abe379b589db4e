//! Writing a bag of 16-bit PCM samples, and its index.

use std::path::{Path, PathBuf};

use ts_sound_formats::decode::{Channels, Format};

use super::audio::Audio;
use crate::{Outcome, output};

/// The index has 16 bytes for a name, and ends it with a zero.
pub const MAX_NAME_CHARS: usize = 15;
/// The two rates that the games' own bags and those of mods use.
const RATES: [u32; 2] = [22_050, 44_100];
const VERSION: u32 = 2;

const STEREO: u32 = 0x01;
const UNCOMPRESSED: u32 = 0x02;
const SIXTEEN_BITS: u32 = 0x04;

pub struct Sample {
    format: Format,
    data: Vec<u8>,
}

impl Sample {
    pub fn from_file(path: &Path) -> ts_sound::Result<Self> {
        let audio = Audio::read(path)?;
        let rate = if audio.format.rate > RATES[0] { RATES[1] } else { RATES[0] };
        let Audio { format, pcm } = audio.resampled(rate)?;
        Ok(Self { format, data: pcm.into_iter().flat_map(i16::to_le_bytes).collect() })
    }
}

/// `audio.idx` for `audio.bag`, and `AUDIO.IDX` for `AUDIO.BAG`.
pub fn index_of(bag: &Path) -> PathBuf {
    let is_lower_case = bag.extension().is_some_and(|extension| extension.as_encoded_bytes().starts_with(b"b"));
    bag.with_extension(if is_lower_case { "idx" } else { "IDX" })
}

pub fn write(path: &Path, names: &[&str], samples: &[Sample]) -> Outcome<()> {
    if i32::try_from(samples.iter().map(|sample| sample.data.len()).sum::<usize>()).is_err() {
        return Err(format!("{}: a bag holds at most 2 GiB; split it in two", path.display()).into());
    }
    let mut index = [*b"GABA", VERSION.to_le_bytes(), (samples.len() as u32).to_le_bytes()].concat();
    let mut offset = 0;
    for (name, Sample { format, data }) in names.iter().zip(samples) {
        let flags = UNCOMPRESSED | SIXTEEN_BITS | if format.channels == Channels::Stereo { STEREO } else { 0 };
        let adpcm_block_len = 0;
        index.extend(name.to_ascii_lowercase().bytes().chain(std::iter::repeat(0)).take(MAX_NAME_CHARS + 1));
        index.extend([offset, data.len() as u32, format.rate, flags, adpcm_block_len].map(u32::to_le_bytes).concat());
        offset += data.len() as u32;
    }
    let bag = samples.iter().map(|sample| &*sample.data).collect();
    Ok(output::write_together(&[(path.into(), bag), (index_of(path), vec![&index])])?)
}
