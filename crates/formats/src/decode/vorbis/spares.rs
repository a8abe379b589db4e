//! Decoders that have finished one file, kept for the next with the same headers. Building one from its headers takes as
//! long as decoding a second of audio, and an encoder gives the same headers to all files of one rate and quality.

use std::sync::Arc;

use parking_lot::Mutex;
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::default::codecs::VorbisDecoder;

use super::codebooks;
use crate::decode::malformed;
use crate::error::Result;

const MAX_SPARES: usize = 4;
/// Larger than the tables of any typical encoder.
const MAX_SPARE_BYTES: u64 = 1 << 20;

/// Oldest first.
#[derive(Clone, Default)]
pub(in crate::decode) struct Spares(Arc<Mutex<Vec<Built>>>);

struct Built {
    headers: Vec<u8>,
    decoder: VorbisDecoder,
    table_bytes: u64,
}

/// A decoder in use, which becomes a spare when it is dropped.
pub(super) struct Lease {
    built: Option<Built>,
    spares: Spares,
}

impl Spares {
    /// Returns a decoder for `headers`, which are the identification header and the setup header.
    pub(super) fn lease(&self, headers: Vec<u8>) -> Result<Lease> {
        let spare = self.0.lock().extract_if(.., |spare| spare.headers == headers).next();
        let mut built = spare.map_or_else(|| Built::new(headers), Ok)?;
        built.decoder.reset();
        Ok(Lease { built: Some(built), spares: self.clone() })
    }
}

impl Built {
    fn new(headers: Vec<u8>) -> Result<Self> {
        let table_bytes = codebooks::table_bytes(&headers)?;
        let readable = if cfg!(target_arch = "x86") { codebooks::without_lattices(&headers)? } else { headers.clone() };
        let mut parameters = AudioCodecParameters::new();
        parameters.for_codec(CODEC_ID_VORBIS).with_extra_data(readable.into());
        let decoder = VorbisDecoder::try_new(&parameters, &Default::default()).map_err(malformed)?;
        Ok(Self { headers, decoder, table_bytes })
    }
}

impl Lease {
    pub(super) fn decoder(&mut self) -> &mut VorbisDecoder {
        &mut self.built.as_mut().expect("only dropping takes it").decoder
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut spares = self.spares.0.lock();
        spares.extend(self.built.take().filter(|built| built.table_bytes <= MAX_SPARE_BYTES));
        if spares.len() > MAX_SPARES {
            spares.remove(0);
        }
    }
}
