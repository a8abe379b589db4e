use super::{Decoder, Format};
use crate::error::{ErrorKind, Result};
use crate::reader::FileReader;

const LIMIT_MIB: usize = 8;
/// The most that a [`Sample`] may hold, decoded to 16 bits. A [`Decoder`] has no limit.
pub const MAX_SAMPLE_BYTES: usize = LIMIT_MIB << 20;

/// A whole file, decoded.
pub struct Sample {
    /// Its rate and channels.
    pub format: Format,
    /// Interleaved, and never empty.
    pub pcm: Box<[i16]>,
}

impl Sample {
    /// The sample, and a warning if its file ends early.
    pub fn decode(reader: Box<dyn FileReader>) -> Result<(Self, Option<String>)> {
        let mut decoder = Decoder::open(reader)?;
        let mut pcm = Vec::new();
        while let packet @ [_, ..] = decoder.read()? {
            if pcm.len() + packet.len() > MAX_SAMPLE_BYTES / size_of::<i16>() {
                return Err(ErrorKind::TooLarge.because(format_args!(
                    "decoded to 16 bits it is over the limit of {LIMIT_MIB} MiB for a sample; a stream has no limit"
                )));
            }
            pcm.extend_from_slice(packet);
        }
        Ok((Self { format: decoder.format(), pcm: pcm.into() }, decoder.take_warning()))
    }
}
