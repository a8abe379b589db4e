//! What the game will find when it looks for a sample.

use crate::Error;
use crate::decode::{EXTENSIONS, Sample};
use crate::files::Sources;

pub enum Probe {
    Found { file: String, seconds: f64, warnings: Vec<String> },
    Missing,
    Unusable(Error),
}

impl Probe {
    pub fn of(name: &str, sources: &Sources) -> Self {
        let mut warnings = Vec::new();
        let decoded = sources.first_decoded(name, &mut |warning| warnings.push(warning), |copy| {
            Ok((Sample::decode(copy.reader)?, copy.label))
        });
        let exists = |extension: &&str| sources.copies(&format!("{name}{extension}")).next().is_some();
        match decoded {
            Ok(((Sample { format, pcm }, warning), file)) => {
                warnings.extend(warning.map(|warning| format!("{file}: {warning}")));
                let seconds = (pcm.len() / format.channels.count()) as f64 / f64::from(format.rate);
                Self::Found { file, seconds, warnings }
            }
            Err(error) if error.kind() != crate::ErrorKind::Io || EXTENSIONS.iter().any(exists) => {
                Self::Unusable(error)
            }
            Err(_) => Self::Missing,
        }
    }
}
