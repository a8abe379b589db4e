//! Notes on levels: uneven variants, a sound far below the others, and silence before a sound starts.

use std::collections::HashSet;

use ts_sound_bank::sounds::{Control, Dialect, Key, Sound, Table};
use ts_sound_formats::ini::{Entry, Quoted, Report, fold};

use super::loudness::{Loudness, VOLUME_CURVE, decibels};
use super::probe::Probe;
use crate::Mod;
use crate::kinds;
use crate::target::Target;

/// A variant that is this much quieter than another sounds less than half as loud.
const UNEVEN_DB: f64 = 12.0;
/// A sound that is this far below the mod's median is lost in a battle.
const QUIET_DB: f64 = 18.0;
/// With fewer sounds, the median says little about the mod.
const MIN_SOUNDS: usize = 3;
/// The longest silence before a weapon's sound, which is seen to lag behind the flash, and before any other.
const MAX_SILENCE_BEFORE_SHOT: f64 = 0.15;
const MAX_SILENCE: f64 = 0.3;

/// A sound as its engine plays it.
struct Measured<'a> {
    sound: Sound,
    /// In the order of the sound's samples.
    probes: Vec<&'a Probe>,
    /// The line that names the samples.
    samples_entry: Entry<'a>,
    /// The line that lists the sound.
    listing: Entry<'a>,
    is_shot: bool,
}

/// Leaves out a sound if `probe` lacks one of its samples. `shots` are the folded names that a `Report=` plays.
pub fn check<'a>(
    opened: &Mod,
    table: &Table,
    probe: impl Fn(&str) -> Option<&'a Probe>,
    shots: &HashSet<Box<str>>,
    report: &mut Report,
) {
    let mut sounds = Vec::new();
    for (listing, definition) in &table.sounds {
        let (sound, samples_entry) = match opened.engine {
            Some(Target::Original) => (in_original(&definition.sound.name, definition.entry(Key::Volume)), *listing),
            _ => (definition.sound.clone(), definition.entry(Key::Sounds).unwrap_or(*listing)),
        };
        if let Some(probes) = sound.samples.iter().map(|name| probe(name)).collect() {
            let is_shot = shots.contains(&fold(&sound.name));
            sounds.push(Measured { sound, probes, samples_entry, listing: *listing, is_shot });
        }
    }
    for sound in &sounds {
        sound.uneven_variants(report);
        sound.late_start(report);
    }
    let levels: Vec<_> = sounds.iter().filter_map(|sound| Some((sound, sound.as_played()?))).collect();
    if levels.len() < MIN_SOUNDS {
        return;
    }
    let mut sorted: Vec<_> = levels.iter().map(|(_, level)| level.lufs).collect();
    sorted.sort_by(f64::total_cmp);
    let median = sorted[sorted.len() / 2];
    for (sound, level) in levels {
        // Ambience and engines are meant to stay in the background.
        if median - level.lufs >= QUIET_DB && !sound.sound.control.intersects(Control::LOOP | Control::AMBIENT) {
            sound.too_quiet(level, median, opened.dialect(), report);
        }
    }
}

/// The original game plays the sample of the sound's own name, and reads `Volume` as a factor.
fn in_original(name: &str, volume: Option<Entry>) -> Sound {
    let mut sound = Sound::named(name);
    sound.volume =
        volume.and_then(|entry| entry.value.parse::<f64>().ok()).map_or(1.0, |volume| volume.clamp(0.0, 1.0));
    sound
}

impl Measured<'_> {
    fn as_played(&self) -> Option<Loudness> {
        Loudness::as_played(&self.sound, &self.probes.iter().map(|probe| probe.loudness()).collect::<Vec<_>>())
    }

    /// Whether each play chooses one sample of the body.
    fn chooses(&self) -> bool {
        let control = self.sound.control;
        control.intersects(Control::RANDOM | Control::SEQUENTIAL) && !control.contains(Control::ALL)
    }

    fn uneven_variants(&self, report: &mut Report) {
        let [_, body, _] = self.sound.parts();
        let mut variants: Vec<_> =
            body.filter_map(|at| Some((&self.sound.samples[at], self.probes[at].loudness()?))).collect();
        variants.sort_by(|(_, a), (_, b)| a.lufs.total_cmp(&b.lufs));
        let [(quiet, low), .., (loud, high)] = variants[..] else { return };
        let gap = high.lufs - low.lufs;
        if self.chooses() && gap >= UNEVEN_DB {
            let sound = Quoted(&self.sound.name);
            let levels = format!("{} is at {:.0} LUFS, {} at {:.0}", Quoted(quiet), low.lufs, Quoted(loud), high.lufs);
            let peaks = format!("their peaks are {:.0} dB apart", (high.peak_db - low.peak_db).abs());
            let message = format_args!("the variants of {sound} are {gap:.0} dB apart: {levels}, and {peaks}");
            report
                .note(kinds::UNEVEN_VARIANTS, self.samples_entry.origin, message)
                .in_value_of(self.samples_entry)
                .about(quiet)
                .fix("export them at one level; `Volume=` changes them all alike");
        }
    }

    fn late_start(&self, report: &mut Report) {
        if self.sound.control.intersects(Control::LOOP | Control::AMBIENT) {
            return;
        }
        let [attacks, body, _] = self.sound.parts();
        let firsts = match attacks.is_empty() {
            false => attacks,
            true if self.chooses() => body,
            true => body.start..body.end.min(body.start + 1),
        };
        let limit = if self.is_shot { MAX_SILENCE_BEFORE_SHOT } else { MAX_SILENCE };
        for at in firsts {
            if let Probe::Found { leading_silence, loudness: Some(_), .. } = *self.probes[at]
                && leading_silence >= limit
            {
                let (name, ms) = (&self.sound.samples[at], 1000.0 * leading_silence);
                let message = format_args!("the sample {} starts with {ms:.0} ms of silence", Quoted(name));
                report
                    .note(kinds::LATE_START, self.samples_entry.origin, message)
                    .in_value_of(self.samples_entry)
                    .about(name)
                    .fix("trim the start, or the sound is heard that much after what causes it");
            }
        }
    }

    fn too_quiet(&self, level: Loudness, median: f64, dialect: Dialect, report: &mut Report) {
        let (name, gap) = (&self.sound.name, median - level.lufs);
        let wanted = self.sound.volume * 10_f64.powf(gap / 20.0 / VOLUME_CURVE);
        // What is still lacking at full volume.
        let short_db = VOLUME_CURVE * decibels(wanted);
        let setting = volume_line(wanted.min(1.0), dialect);
        let fix = if short_db < 1.0 {
            format!("`{setting}` brings it level with them")
        } else if self.sound.volume < 1.0 {
            format!("write `{setting}`, and export the sample {short_db:.0} dB louder")
        } else {
            format!("export the sample {short_db:.0} dB louder; it is at `{setting}` already, which is the most")
        };
        let levels = format!("it plays at {:.0} LUFS, and their median is {median:.0}", level.lufs);
        let message = format_args!("{} is {gap:.0} dB quieter than the other sounds: {levels}", Quoted(name));
        report.note(kinds::QUIET_SOUND, self.listing.origin, message).in_value_of(self.listing).about(name).fix(fix);
    }
}

/// A plain fraction is the only form that every Tiberian Sun engine reads alike.
fn volume_line(volume: f64, dialect: Dialect) -> String {
    let percent = (100.0 * volume).round().max(1.0);
    format!("Volume={}", if dialect == Dialect::YurisRevenge { percent } else { percent / 100.0 })
}
