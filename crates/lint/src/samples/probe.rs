//! What the game will find when it looks for a sample.

use ts_sound_formats::decode::Sample;
use ts_sound_formats::error::{Error, ErrorKind};
use ts_sound_formats::files::Sources;

use super::loudness::{Loudness, leading_silence};

/// The result of looking for a sample.
pub enum Probe {
    /// It plays.
    Found {
        /// Where it is.
        file: String,
        /// How long it is.
        seconds: f64,
        /// Its sample rate, in Hz.
        rate: u32,
        /// `None` if it is silent.
        loudness: Option<Loudness>,
        /// The seconds of silence at its start.
        leading_silence: f64,
        /// Warnings about damage in the sample, or in the copies that were skipped.
        warnings: Vec<String>,
    },
    /// No source has it.
    Missing,
    /// No copy of it decodes.
    Unusable(Error),
}

impl Probe {
    /// Looks for the sample called `name`, and decodes it.
    pub fn of(name: &str, sources: &Sources) -> Self {
        Self::with(name, sources, |_| None::<()>).0
    }

    /// Returns `None` unless the sample plays and is not silent.
    pub fn loudness(&self) -> Option<Loudness> {
        if let Self::Found { loudness, .. } = self { *loudness } else { None }
    }

    /// Like [`Self::of`], but also returns the result of `examine` if the sample decodes.
    pub(crate) fn with<T>(
        name: &str,
        sources: &Sources,
        examine: impl FnOnce(&Sample) -> Option<T>,
    ) -> (Self, Option<T>) {
        let mut warnings = Vec::new();
        let decoded = sources.read_sample(name, &mut |warning| warnings.push(warning));
        match decoded {
            Ok((sample, file)) => {
                let seconds =
                    (sample.pcm.len() / sample.format.channels.count()) as f64 / f64::from(sample.format.rate);
                let (loudness, leading_silence) = (Loudness::of(&sample), leading_silence(&sample));
                (
                    Self::Found { file, seconds, rate: sample.format.rate, loudness, leading_silence, warnings },
                    examine(&sample),
                )
            }
            Err(error) if error.kind() == ErrorKind::NotFound => (Self::Missing, None),
            Err(error) => (Self::Unusable(error), None),
        }
    }
}
