//! Concatenated Ogg or FLAC files, as produced by `cat` or internet radio. They play one after another.

use std::ops::Range;

use super::convert::Converter;
use super::input::Input;
use super::packets::Damage;
use super::{Codec, Format, Progress, malformed};
use crate::error::Result;

/// One of the files.
pub(super) trait Part: Codec + Sized + 'static {
    fn open(input: &Input, file: Range<u64>) -> Result<Self>;

    /// Where the next file starts, once this one has ended.
    fn follower(&self) -> Option<u64>;
}

pub(super) struct Joined<P> {
    input: Input,
    end: u64,
    part: P,
    converter: Converter,
    /// Damage in an earlier file. It is reported at the end, so that the later files still play.
    damage: Damage,
}

impl<P: Part> Joined<P> {
    pub fn open(input: &Input, file: Range<u64>) -> Result<Self> {
        let (end, part) = (file.end, P::open(input, file)?);
        Ok(Self { input: input.clone(), end, converter: Converter::to(part.format()), part, damage: Damage::default() })
    }
}

impl<P: Part> Codec for Joined<P> {
    fn format(&self) -> Format {
        self.converter.format()
    }

    fn frames_hint(&self) -> Option<u64> {
        self.part.frames_hint()
    }

    fn next(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        let left_out = |cause| malformed(format_args!("a second file follows the first, and is left out: {cause}"));
        match self.part.next(pcm).map(|progress| (progress, self.part.format())) {
            Ok((Progress::More, format)) => self.damage.note(self.converter.convert(format, pcm)),
            ending => {
                self.damage.note(ending.map(drop));
                let Some(start) = self.part.follower() else { return self.damage.end() };
                self.part = P::open(&self.input, start..self.end).map_err(|error| left_out(error.to_string()))?;
            }
        }
        Ok(Progress::More)
    }
}
