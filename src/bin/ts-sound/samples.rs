//! What the game will find when it looks for a sample.

use ts_sound::{Error, ErrorKind};
use ts_sound_formats::decode::Sample;
use ts_sound_formats::files::Sources;

pub enum Probe {
    Found { file: String, seconds: f64, warnings: Vec<String> },
    Missing,
    Unusable(Error),
}

impl Probe {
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
