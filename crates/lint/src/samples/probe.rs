//! What the game will find when it looks for a sample.

use ts_sound_formats::decode::Sample;
use ts_sound_formats::error::{Error, ErrorKind};
use ts_sound_formats::files::Sources;

/// What came of looking for a sample.
pub enum Probe {
    /// It plays.
    Found {
        /// Where it is.
        file: String,
        /// How long it is.
        seconds: f64,
        /// What is damaged in it, or in the copies that were passed over.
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
        let mut warnings = Vec::new();
        let decoded = sources.read_sample(name, &mut |warning| warnings.push(warning));
        match decoded {
            Ok((Sample { format, pcm }, file)) => {
                let seconds = (pcm.len() / format.channels.count()) as f64 / f64::from(format.rate);
                Self::Found { file, seconds, warnings }
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Self::Missing,
            Err(error) => Self::Unusable(error),
        }
    }
}
