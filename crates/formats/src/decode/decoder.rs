use std::mem;
use std::panic::{self, AssertUnwindSafe};

use super::input::Input;
use super::{Codec, DecoderPool, Format, Progress, detect, malformed};
use crate::error::{Error, ErrorKind, Result};
use crate::reader::{FileReader, unreadable};

/// Decodes a file packet by packet, in memory that does not grow with its length.
///
/// A file that is cut short or damaged ends early, with a warning. One that cannot be read is an error.
pub struct Decoder {
    input: Input,
    /// `None` once the sound has ended or failed.
    codec: Option<Box<dyn Codec>>,
    format: Format,
    frames_hint: Option<u64>,
    cost_per_value: u32,
    packet: Vec<i16>,
    /// The first packet is decoded ahead, so that a file with nothing to play does not open.
    packet_is_unread: bool,
    warning: Warning,
}

/// Makes sure that damage is reported once, although a loop reaches it on every pass.
enum Warning {
    None,
    Waiting(String),
    Taken,
}

impl Decoder {
    /// Reads the file's headers and its first packet. A file that opens has at least one frame.
    pub fn open(reader: Box<dyn FileReader>) -> Result<Self> {
        Self::open_in(&DecoderPool::default(), reader)
    }

    /// Like [`open`](Self::open), but reuses decoders from `pool`, which is faster for many files. The audio is the
    /// same.
    pub fn open_in(pool: &DecoderPool, reader: Box<dyn FileReader>) -> Result<Self> {
        let input = Input::new(reader, pool.clone())?;
        let mut packet = Vec::new();
        let codec = start(&input, &mut packet)?;
        let (format, frames_hint, cost_per_value) = (codec.format(), codec.frames_hint(), codec.cost_per_value());
        let warning = Warning::None;
        Ok(Self {
            input,
            codec: Some(codec),
            format,
            frames_hint,
            cost_per_value,
            packet,
            packet_is_unread: true,
            warning,
        })
    }

    /// The format of every frame.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Returns how many frames the file decodes to, if that is known without decoding it.
    ///
    /// A length stated in the file is trusted only if the end of the file agrees with it. Damage in the middle can
    /// still make the real length differ.
    pub fn frames_hint(&self) -> Option<u64> {
        self.frames_hint
    }

    /// Counts the frames of a file that states no length, by reading it without decoding it. The count stops soon after
    /// `most`. `None` if the format does not allow this.
    pub fn scan_frames(&self, most: u64) -> Result<Option<u64>> {
        let Some(codec) = &self.codec else { return Ok(None) };
        guarded(&self.input, || codec.scan_frames(&self.input, most))?
    }

    /// Roughly how many nanoseconds a desktop processor takes to decode one 16-bit value of this file.
    pub fn cost_per_value(&self) -> u32 {
        self.cost_per_value
    }

    /// The size of the file, in bytes.
    pub fn file_len(&self) -> u64 {
        self.input.len()
    }

    /// Reads the whole file into memory and closes it. Decoding continues from the same place.
    pub fn read_into_memory(&mut self) -> Result<()> {
        self.input.read_into_memory().map_err(unreadable)
    }

    /// The next whole frames, interleaved. Empty at the end.
    pub fn read(&mut self) -> Result<&[i16]> {
        if mem::take(&mut self.packet_is_unread) {
            return Ok(&self.packet);
        }
        let Some(mut codec) = self.codec.take() else { return Ok(&[]) };
        match guarded(&self.input, || next_frames(&mut *codec, &mut self.packet))? {
            Ok(Progress::More) => {
                self.codec = Some(codec);
                return Ok(&self.packet);
            }
            Ok(Progress::End) => {}
            Err(damage) => self.warn(damage),
        }
        Ok(&[])
    }

    /// Goes back to the first frame. The codec is reopened, so that every pass decodes identically.
    pub fn rewind(&mut self) -> Result<()> {
        (self.codec, self.packet_is_unread) = (None, false);
        let codec = start(&self.input, &mut self.packet)?;
        if codec.format() != self.format {
            return Err(ErrorKind::Io.because("the file changed while it was being read"));
        }
        (self.codec, self.packet_is_unread) = (Some(codec), true);
        Ok(())
    }

    /// Returns why the sound ended early. The warning is returned only once, even if the file is played again.
    pub fn take_warning(&mut self) -> Option<String> {
        let Warning::Waiting(warning) = &mut self.warning else { return None };
        let warning = mem::take(warning);
        self.warning = Warning::Taken;
        Some(warning)
    }

    fn warn(&mut self, damage: Error) {
        if let Warning::None = self.warning {
            self.warning = Warning::Waiting(format!("{damage}; playing what there is"));
        }
    }
}

/// Opens the file's codec, and decodes its first frames into `packet`.
fn start(input: &Input, packet: &mut Vec<i16>) -> Result<Box<dyn Codec>> {
    guarded(input, || {
        let mut codec = detect::open(input)?;
        match next_frames(&mut *codec, packet)? {
            Progress::More => Ok(codec),
            Progress::End => Err(malformed("the file holds no audio")),
        }
    })?
}

fn next_frames(codec: &mut dyn Codec, packet: &mut Vec<i16>) -> Result<Progress> {
    packet.clear();
    while packet.is_empty() {
        if let Progress::End = codec.next(packet)? {
            return Ok(Progress::End);
        }
    }
    Ok(Progress::More)
}

/// Runs codec code. A failed read or a panic becomes an error, regardless of what the codec returned.
fn guarded<T>(input: &Input, work: impl FnOnce() -> T) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    match input.take_failure() {
        Some(failure) => Err(failure),
        None => outcome.map_err(|_| malformed("the file is damaged in a way that made its decoder panic")),
    }
}
