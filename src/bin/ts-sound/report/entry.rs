//! What the page has of one sound beyond its definition: its samples and its takes.

use std::io;

use ts_sound::{Error, ErrorKind, SoundId, Sources};
use ts_sound_lint::Checked;

use super::site::Site;
use super::takes;

/// How many bars a waveform has.
pub const BARS: usize = 48;

pub struct Entry {
    pub id: SoundId,
    /// In the order of `Sounds=`.
    pub samples: Vec<Result<Found, Error>>,
    /// None if nothing is heard.
    pub takes: Vec<Take>,
}

pub struct Found {
    pub file: String,
    pub rate: u32,
    pub ms: u32,
}

pub struct Take {
    pub address: String,
    pub ms: u32,
    pub peaks: Vec<f32>,
}

impl Entry {
    /// Writes the takes to `site`.
    pub fn of(id: SoundId, checked: &Checked, sources: &Sources, site: &Site) -> io::Result<Self> {
        let sound = &checked.bank.sounds()[id.index()];
        let samples: Vec<_> = sound.samples.iter().map(|name| find(name, sources)).collect();
        let mut entry = Self { id, samples, takes: Vec::new() };
        let Some(rate) = entry.samples.iter().flatten().map(|found| found.rate).max() else { return Ok(entry) };
        for audio in takes::record(sound, rate, sources).map_err(io::Error::other)? {
            let audio = audio.map_err(io::Error::other)?;
            let address = site.add(&audio)?;
            if entry.takes.iter().all(|take| take.address != address) {
                entry.takes.push(Take { address, ms: audio.ms(), peaks: audio.peaks(BARS).collect() });
            }
        }
        Ok(entry)
    }

    pub fn has_no_file(&self) -> bool {
        let is_missing =
            |sample: &Result<_, Error>| sample.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
        !self.samples.is_empty() && self.samples.iter().all(is_missing)
    }
}

fn find(name: &str, sources: &Sources) -> Result<Found, Error> {
    let (sample, file) = sources.read_sample(name, &mut |_| {})?;
    let (frames, rate) = (sample.pcm.len() / sample.format.channels.count(), sample.format.rate);
    Ok(Found { file, rate, ms: u32::try_from(frames as u64 * 1000 / u64::from(rate)).unwrap_or(u32::MAX) })
}
