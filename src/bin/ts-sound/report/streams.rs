//! Measures and records music and speech. Their files are decoded as streams, since they may be too long for a sample.

use std::io;

use ts_sound::{ErrorKind, Sources};
use ts_sound_bank::speech::{Line, is_none};
use ts_sound_bank::themes::Theme;
use ts_sound_formats::decode::Decoder;
use ts_sound_lint::{Loudness, Meter, Probe, VOLUME_CURVE};

use super::entry::{Entry, File};
use super::site::Site;
use super::takes::{Audio, MAX_SECONDS};
use crate::contents::MAX_SIDES;

/// How a stream is played.
#[derive(Clone, Copy)]
struct Playback {
    volume: f64,
    speed: f64,
}

/// The search path while each side is played. Sides that mount the same archives share one.
pub fn search_paths(sources: &Sources) -> Vec<Sources> {
    let mut paths: Vec<Sources> = Vec::new();
    for side in 0..MAX_SIDES {
        let mut path = sources.clone();
        path.mount_speech(side, true);
        let names = || path.iter().map(|source| source.name);
        if !paths.iter().any(|other| other.iter().map(|source| source.name).eq(names())) {
            paths.push(path);
        }
    }
    paths
}

impl Entry {
    pub fn of_theme(theme: &Theme, paths: &[Sources], site: &Site) -> io::Result<Self> {
        let mut entry = Self::default();
        entry.add_stream(&theme.file, "", Playback { volume: theme.volume, speed: 1.0 }, paths, site)?;
        if theme.repeats {
            entry.seconds = entry.seconds.map(|_| f64::INFINITY);
        }
        Ok(entry)
    }

    pub fn of_line(line: &Line, paths: &[Sources], site: &Site) -> io::Result<Self> {
        // A line with a file for each side needs none under its own name.
        let own = (line.side_files.is_empty() || line.sound != line.name).then_some(("", &line.sound));
        let files = own.into_iter().chain(line.side_files.iter().map(|(side, file)| (&**side, file)));
        let mut entry = Self::default();
        for (side, name) in files.filter(|(_, name)| !is_none(name)) {
            entry.add_stream(name, side, Playback { volume: line.volume, speed: line.pitch }, paths, site)?;
        }
        Ok(entry)
    }

    /// Adds each side's copy of the file `name`.
    fn add_stream(&mut self, name: &str, role: &str, how: Playback, paths: &[Sources], site: &Site) -> io::Result<()> {
        let (mut probes, mut labels) = (Vec::new(), Vec::new());
        for sources in paths {
            let opened = sources.first_decoded(name, &mut |_| {}, |copy| Ok((Decoder::open(copy.reader)?, copy.label)));
            match opened {
                Ok((_, label)) if labels.contains(&label) => {}
                Ok((decoder, label)) => {
                    labels.push(label.clone());
                    probes.push(self.add_copy(decoder, label, how, site)?);
                }
                Err(error) if error.kind() != ErrorKind::NotFound && probes.is_empty() => {
                    probes.push(Probe::Unusable(error));
                }
                Err(_) => {}
            }
        }
        if probes.is_empty() {
            probes.push(Probe::Missing);
        }
        self.files.extend(probes.into_iter().map(|probe| File { name: name.into(), role: role.into(), probe }));
        Ok(())
    }

    /// Measures the whole of a file, and records its start.
    fn add_copy(&mut self, mut decoder: Decoder, file: String, how: Playback, site: &Site) -> io::Result<Probe> {
        let (format, gain) = (decoder.format(), how.volume.powf(VOLUME_CURVE));
        let (mut meter, mut pcm) = (Meter::new(format), Vec::new());
        loop {
            let packet = match decoder.read() {
                Ok([]) => break,
                Ok(packet) => packet,
                Err(error) => return Ok(Probe::Unusable(error.about(file))),
            };
            if meter.seconds() < MAX_SECONDS * how.speed {
                pcm.extend(packet.iter().map(|&value| (f64::from(value) * gain).round() as i16));
            }
            meter.add(packet);
        }
        // The browser resamples, so a change of rate is a change of pitch.
        let rate = (f64::from(format.rate) * how.speed).round().max(1.0) as u32;
        self.add_take(&Audio { rate, channels: format.channels.count() as u16, pcm }, site)?;

        let (seconds, loudness) = (meter.seconds(), meter.loudness());
        self.seconds = Some(self.seconds.unwrap_or(0.0).max(seconds / how.speed));
        let played = loudness.and_then(|loudness| loudness.at_volume(how.volume));
        self.loudness = [self.loudness, played].into_iter().flatten().reduce(Loudness::max);
        let warnings = Vec::from_iter(decoder.take_warning());
        Ok(Probe::Found { file, rate: format.rate, seconds, loudness, leading_silence: 0.0, warnings })
    }
}
