//! What the report measures and records for one row of the page.

use std::io;

use ts_sound::{Control, Sound, Sources};
use ts_sound_lint::{Loudness, Probe};

use super::site::Site;
use super::takes::{self, Audio};

/// How many bars a waveform has.
pub const BARS: usize = 48;

#[derive(Default)]
pub struct Entry {
    pub files: Vec<File>,
    /// Empty if nothing is heard.
    pub takes: Vec<Take>,
    /// Of the longest play, and infinite for an endless loop. `None` if no file loads.
    pub seconds: Option<f64>,
    /// As played. `None` if nothing is heard.
    pub loudness: Option<Loudness>,
}

/// A sample, or the file of a theme or a speech line.
pub struct File {
    pub name: String,
    /// Its part in a play, or the side that hears it. It may be empty.
    pub role: String,
    pub probe: Probe,
}

pub struct Take {
    pub address: String,
    pub peaks: Vec<f32>,
}

impl Entry {
    /// Measures a sound, and writes its takes to `site`.
    pub fn of_sound(sound: &Sound, sources: &Sources, site: &Site) -> io::Result<Self> {
        let parts = sound.parts().into_iter().zip(["attack", "body", "decay"]);
        let samples = parts.flat_map(|(positions, part)| sound.samples[positions].iter().map(move |name| (name, part)));
        let file = |(name, part): (&String, &str)| File {
            name: name.clone(),
            role: part.into(),
            probe: Probe::of(name, sources),
        };
        let files: Vec<_> = samples.map(file).collect();
        let levels: Vec<_> = files.iter().map(|file| file.probe.loudness()).collect();
        let (rates, lengths): (Vec<_>, Vec<_>) = files.iter().map(|file| file.rate_and_seconds().unzip()).unzip();

        let mut entry = Self { files, loudness: Loudness::as_played(sound, &levels), ..Self::default() };
        if let Some(rate) = rates.into_iter().flatten().max() {
            entry.seconds = Some(longest_play(sound, &lengths));
            for audio in takes::record(sound, rate, sources).map_err(io::Error::other)? {
                entry.add_take(&audio.map_err(io::Error::other)?, site)?;
            }
        }
        Ok(entry)
    }

    /// Writes `audio` to `site`, unless it is silent or the same as an earlier take.
    pub fn add_take(&mut self, audio: &Audio, site: &Site) -> io::Result<()> {
        if audio.pcm.iter().any(|&value| value != 0) {
            let address = site.add(audio)?;
            if self.takes.iter().all(|take| take.address != address) {
                self.takes.push(Take { address, peaks: audio.peaks(BARS).collect() });
            }
        }
        Ok(())
    }

    /// Whether it names files and none of them was found.
    pub fn has_no_file(&self) -> bool {
        !self.files.is_empty() && self.files.iter().all(|file| matches!(file.probe, Probe::Missing))
    }
}

impl File {
    fn rate_and_seconds(&self) -> Option<(u32, f64)> {
        match self.probe {
            Probe::Found { rate, seconds, .. } => Some((rate, seconds)),
            _ => None,
        }
    }
}

/// The seconds from the first sample to the end, with the longest choices and rests and the lowest pitch.
/// `lengths` are those of the samples that load.
fn longest_play(sound: &Sound, lengths: &[Option<f64>]) -> f64 {
    let [attacks, mut body, decays] = sound.parts().map(|part| lengths[part].iter().flatten().copied());
    let cycle = if sound.control.contains(Control::ALL) {
        body.sum()
    } else if sound.control.intersects(Control::RANDOM | Control::SEQUENTIAL) {
        body.fold(0.0, f64::max)
    } else {
        body.next().unwrap_or(0.0)
    };
    let cycles = match sound.loop_count {
        _ if cycle == 0.0 || !sound.control.contains(Control::LOOP) => 1.0,
        0 => return f64::INFINITY,
        count => f64::from(count),
    };
    let audio = attacks.fold(0.0, f64::max) + cycles * cycle + decays.fold(0.0, f64::max);
    let speed = f64::from((100 + sound.fshift.start()).clamp(10, 200)) / 100.0;
    audio / speed + (cycles - 1.0) * f64::from(*sound.delay_ms.end()) / 1000.0
}
