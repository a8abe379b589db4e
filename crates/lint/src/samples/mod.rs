//! Samples that are missing or damaged.

pub mod probe;

use std::collections::HashMap;

use ts_sound_bank::sounds::{Key, NO_SOUND, Table};
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{Quoted, Report, fold};

use probe::Probe;

pub fn check(table: &Table, sources: &Sources, report: &mut Report) {
    let mut probes = HashMap::new();
    for (listing, definition) in
        table.sounds.iter().filter(|(listing, _)| !listing.value.eq_ignore_ascii_case(NO_SOUND))
    {
        let origin = definition.entry(Key::Sounds).unwrap_or(*listing).origin;
        let samples = &definition.sound.samples;
        for (position, name) in samples.iter().enumerate() {
            if samples[..position].iter().any(|earlier| earlier.eq_ignore_ascii_case(name)) {
                continue;
            }
            let sample = Quoted(name);
            match probes.entry(fold(name)).or_insert_with(|| Probe::of(name, sources)) {
                Probe::Missing => report.warn(origin, format_args!("the sample {sample} is missing")).fix(
                    "add it as a WAV, OGG, FLAC, MP3 or AUD file, or say where it is with --source (--no-samples skips this)",
                ),
                Probe::Unusable(error) => {
                    report.warn(origin, format_args!("the sample {sample} does not decode: {error}"));
                }
                Probe::Found { warnings, .. } => {
                    for warning in warnings {
                        report.warn(origin, format_args!("the sample {sample} is damaged: {warning}"));
                    }
                }
            }
        }
    }
}
