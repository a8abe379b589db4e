//! A sample's file, from finding it to its last frame.

use std::sync::Arc;

use ts_sound_formats::decode::{Decoder, DecoderPool, Format, MAX_SAMPLE_BYTES, Sample};
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::{Opened, SourceId, Sources};

const MAX_LEN: usize = MAX_SAMPLE_BYTES / size_of::<i16>();

/// What a voice can start on while a worker decodes the rest.
const PREFETCH_MS: u64 = 150;

/// What is known of a sample that loads, without all of its audio.
#[derive(Clone)]
pub(super) struct Outline {
    pub(super) format: Format,
    pub(super) frames: u64,
    pub(super) source: SourceId,
    /// Empty unless there is a worker.
    pub(super) prefetch: Arc<[i16]>,
}

/// A sample that is being decoded.
pub(super) struct SampleFile {
    label: String,
    source: SourceId,
    decoder: Decoder,
    pcm: Vec<i16>,
    is_whole: bool,
}

impl SampleFile {
    /// The first file for `name` that can be played. Only if its length is in doubt is all of it decoded.
    pub(super) fn open(
        name: &str,
        sources: &Sources,
        pool: &DecoderPool,
        warn: &mut dyn FnMut(String),
    ) -> Result<Self> {
        sources.first_decoded(name, warn, |Opened { source, label, reader, .. }| {
            let mut file =
                Self { label, source, decoder: Decoder::open_in(pool, reader)?, pcm: Vec::new(), is_whole: false };
            if file.stated_len().is_none() {
                file.decode(usize::MAX)?;
            }
            Ok(file)
        })
    }

    pub(super) fn outline(&self) -> Outline {
        let format = self.decoder.format();
        let len = self.stated_len().filter(|_| !self.is_whole).unwrap_or(self.pcm.len());
        Outline {
            format,
            frames: (len / format.channels.count()) as u64,
            source: self.source,
            prefetch: Arc::default(),
        }
    }

    pub(super) fn outline_with_prefetch(&mut self) -> Result<Outline> {
        let len = self.len_of(PREFETCH_MS);
        self.decode_to(len)?;
        let outline = self.outline();
        let len = len.min(outline.frames as usize * outline.format.channels.count()).min(self.pcm.len());
        Ok(Outline { prefetch: self.pcm[..len].into(), ..outline })
    }

    /// How many 16-bit values `ms` of it are.
    pub(super) fn len_of(&self, ms: u64) -> usize {
        let format = self.decoder.format();
        (u64::from(format.rate) * ms).div_ceil(1000) as usize * format.channels.count()
    }

    pub(super) fn pcm(&self) -> &[i16] {
        &self.pcm
    }

    pub(super) fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// Decodes until it has `len` values, or the whole.
    pub(super) fn decode_to(&mut self, len: usize) -> Result<()> {
        self.decode(len).map_err(|error| error.about(&self.label))
    }

    /// Decodes the rest. `warn` hears of damage.
    pub(super) fn finish(mut self, warn: &mut dyn FnMut(String)) -> Result<Sample> {
        self.pcm.reserve_exact(self.stated_len().unwrap_or(0).saturating_sub(self.pcm.len()));
        self.decode_to(usize::MAX)?;
        if let Some(damage) = self.decoder.take_warning() {
            warn(format!("{}: {damage}", self.label));
        }
        Ok(Sample { format: self.decoder.format(), pcm: self.pcm.into() })
    }

    fn stated_len(&self) -> Option<usize> {
        let len = self.decoder.frames_hint()?.checked_mul(self.decoder.format().channels.count() as u64)?;
        usize::try_from(len).ok().filter(|len| (1..=MAX_LEN).contains(len))
    }

    fn decode(&mut self, len: usize) -> Result<()> {
        while !self.is_whole && self.pcm.len() < len {
            let packet = self.decoder.read()?;
            if self.pcm.len() + packet.len() > MAX_LEN {
                return Err(ErrorKind::TooLarge.because(format_args!(
                    "decoded to 16 bits it is over the limit of {} MiB for a sample; a stream has no limit",
                    MAX_SAMPLE_BYTES >> 20
                )));
            }
            self.is_whole = packet.is_empty();
            self.pcm.extend_from_slice(packet);
        }
        Ok(())
    }
}
