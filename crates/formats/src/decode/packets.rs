//! Handing packets to symphonia's decoders.
//!
//! They are built directly: symphonia's registries are globals that are never freed.

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::packet::Packet;

use super::{Progress, malformed};
use crate::error::{Error, Result};

/// Decodes `packet` into `pcm`, interleaved.
pub(super) fn decode(decoder: &mut dyn AudioDecoder, packet: Vec<u8>, pcm: &mut Vec<i16>) -> Result<()> {
    let audio = decoder.decode(&Packet::new(0, 0.into(), 0_u64.into(), packet));
    audio.map_err(|fault| malformed(format_args!("a part is damaged ({fault})")))?.copy_to_vec_interleaved(pcm);
    Ok(())
}

/// The first error that caused data to be skipped. It is reported at the end, so that the rest still plays.
#[derive(Default)]
pub(super) struct Damage(Option<Error>);

impl Damage {
    pub fn note(&mut self, outcome: Result<()>) {
        self.0 = self.0.take().or(outcome.err());
    }

    pub fn note_hole(&mut self) {
        self.note(Err(malformed("a part is missing or damaged")));
    }

    pub fn end(&mut self) -> Result<Progress> {
        self.0.take().map_or(Ok(Progress::End), Err)
    }
}
