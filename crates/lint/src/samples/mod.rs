//! Samples that are missing, damaged, or unpleasant to hear.

mod engines;
mod hints;
pub mod probe;
mod quality;

use std::collections::{HashMap, HashSet};

use hints::{Hints, is_lfs_pointer};
use probe::Probe;
use quality::Quality;
use ts_sound_bank::sounds::{Control, Key, NO_SOUND, Sound, Table};
use ts_sound_formats::decode::Decoder;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{Origin, Quoted, Report, Severity, fold};

use crate::open::Mod;
use crate::progress::Progress;
use crate::role::Role;
use crate::target::Target;
use crate::text::LFS_FIX;

const ADD_IT: &str =
    "add it as a WAV, OGG, FLAC, MP3 or AUD file, or say where it is with --source (--no-samples skips this)";

pub struct Samples<'a> {
    opened: &'a Mod,
    /// The folded names of all samples and streams.
    wanted: HashSet<Box<str>>,
    probes: HashMap<Box<str>, (Probe, Option<Quality>)>,
    hints: Option<Hints>,
    /// The files that are not found, and may be the game's own, each as often as it is named.
    pub perhaps_stock: Vec<String>,
}

impl<'a> Samples<'a> {
    /// `streams` are the files of music and speech.
    pub fn new<'s>(opened: &'a Mod, table: &Table, streams: impl Iterator<Item = &'s str>) -> Self {
        let samples = table.sounds.iter().flat_map(|(_, definition)| &definition.sound.samples);
        let wanted = samples.map(|name| fold(name)).chain(streams.map(fold)).collect();
        Self { opened, wanted, probes: HashMap::new(), hints: None, perhaps_stock: Vec::new() }
    }

    pub fn check(&mut self, table: &Table, report: &mut Report, progress: &mut dyn FnMut(Progress)) {
        for (done, (listing, definition)) in table.sounds.iter().enumerate() {
            progress(Progress { stage: "Reading samples", done, steps: table.sounds.len() });
            let sound = &definition.sound;
            if sound.name.eq_ignore_ascii_case(NO_SOUND) {
                continue;
            }
            if self.opened.target == Some(Target::Original) {
                self.sample(&sound.name, listing.origin, report);
                continue;
            }
            let origin = definition.entry(Key::Sounds).map_or(listing.origin, |entry| entry.origin);
            let mut seen = HashSet::new();
            for name in sound.samples.iter().filter(|name| seen.insert(fold(name))) {
                self.sample(name, origin, report);
            }
            self.loudness(sound, origin, report);
            self.seams(sound, origin, report);
        }
    }

    fn sample(&mut self, name: &str, origin: Origin, report: &mut Report) {
        let Mod { sources, engine, .. } = self.opened;
        let (probe, _) = self.probes.entry(fold(name)).or_insert_with(|| {
            Probe::with(name, sources, |sample| self.opened.is_whole().then(|| Quality::of(sample)))
        });
        let sample = Quoted(name);
        match probe {
            Probe::Missing => {
                let silenced =
                    if *engine == Some(Target::YurisRevenge) { ", so the whole sound is silent" } else { "" };
                if let Some(fix) = self.fix_for_missing(name) {
                    report
                        .warn(crate::finding::MISTAKE, origin, format_args!("the sample {sample} is missing{silenced}"))
                        .fix(fix);
                }
            }
            Probe::Unusable(error) => {
                let warning = report.warn(
                    crate::finding::MISTAKE,
                    origin,
                    format_args!("the sample {sample} does not decode: {error}"),
                );
                if is_lfs_pointer(name, sources) {
                    warning.fix(LFS_FIX);
                }
            }
            Probe::Found { file, warnings, .. } => {
                for warning in warnings {
                    report.warn(
                        crate::finding::MISTAKE,
                        origin,
                        format_args!("the sample {sample} is damaged: {warning}"),
                    );
                }
                if let Some((severity, problem, fix)) =
                    engine.and_then(|engine| engines::fault(engine, name, file, sources))
                {
                    let add = if severity == Severity::Note { Report::note } else { Report::warn };
                    add(report, crate::finding::MISTAKE, origin, format!("the sample {sample} {problem}")).fix(fix);
                }
            }
        }
    }

    /// Looks for the music or speech `name` in each of `searched`, and reads only its start.
    pub fn stream(&mut self, name: &str, role: Role, searched: &[Sources], origin: Origin, report: &mut Report) {
        let open = |sources: &Sources| sources.first_decoded(name, &mut |_| {}, |copy| Decoder::open(copy.reader));
        let is_found = |opened: &Result<_>| !opened.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
        let file = Quoted(name);
        match searched.iter().map(|sources| (open(sources), sources)).find(|(opened, _)| is_found(opened)) {
            Some((Ok(_), sources)) => {
                let needs_aud = match self.opened.target {
                    Some(Target::Original) => true,
                    // The game looks for it before the plug-in hears of the line.
                    Some(Target::Plugin) => role == Role::Speech && !self.opened.lacks_stock(),
                    _ => false,
                };
                if needs_aud && sources.copies(&format!("{name}.AUD")).next().is_none() {
                    report
                        .warn(
                            crate::finding::MISTAKE,
                            origin,
                            format_args!("the file {file} is not heard: the game looks for an AUD"),
                        )
                        .fix("add an AUD of that name");
                }
            }
            Some((Err(error), sources)) => {
                let warning = report.warn(
                    crate::finding::MISTAKE,
                    origin,
                    format_args!("the file {file} does not decode: {error}"),
                );
                if is_lfs_pointer(name, sources) {
                    warning.fix(LFS_FIX);
                }
            }
            // Music and speech are often on a disc, or a download of their own.
            None => match self.hint(name, true) {
                Some(fix) => {
                    report.warn(crate::finding::MISTAKE, origin, format_args!("the file {file} is missing")).fix(fix)
                }
                None if self.opened.lacks_stock() => self.perhaps_stock.push(name.into()),
                None => {
                    report.note(crate::finding::MISTAKE, origin, format_args!("the file {file} is missing")).fix(ADD_IT)
                }
            },
        }
    }

    /// What to do about a sample that is not found, or `None` if it may be the game's own.
    fn fix_for_missing(&mut self, name: &str) -> Option<String> {
        let may_be_stock = self.opened.lacks_stock();
        let fix = self.hint(name, may_be_stock).or_else(|| (!may_be_stock).then(|| ADD_IT.into()));
        if fix.is_none() {
            self.perhaps_stock.push(name.into());
        }
        fix
    }

    fn hint(&mut self, name: &str, may_be_stock: bool) -> Option<String> {
        self.hints.get_or_insert_with(|| Hints::new(&self.opened.sources, &self.wanted)).on(name, may_be_stock)
    }

    fn quality(&self, name: &str) -> Option<&Quality> {
        self.probes.get(&fold(name))?.1.as_ref()
    }

    fn loudness(&self, sound: &Sound, origin: Origin, report: &mut Report) {
        let is_silent = |name: &String| self.quality(name).is_some_and(|quality| quality.is_silent);
        // Beside others, a silent sample is a pause or a chance of nothing.
        let add = if sound.samples.iter().all(is_silent) { Report::warn } else { Report::note };
        for name in &sound.samples {
            let sample = Quoted(name);
            if is_silent(name) {
                add(report, crate::finding::MISTAKE, origin, format!("the sample {sample} is silent"))
                    .fix("export it again, or set `Volume=0` if you mean silence");
            } else if let Some(part) = self.quality(name).and_then(|quality| quality.clipped) {
                let percent = 100.0 * part;
                report
                    .note(
                        crate::finding::MISTAKE,
                        origin,
                        format_args!("the sample {sample} is clipped: {percent:.0} % of it is flat at full scale"),
                    )
                    .fix("if it sounds harsh, export it again at a lower level");
            }
        }
    }

    /// Only a loop with no rest joins its end to its start.
    fn seams(&self, sound: &Sound, origin: Origin, report: &mut Report) {
        if !sound.control.contains(Control::LOOP) || sound.loop_count == 1 || *sound.delay_ms.end() > 0 {
            return;
        }
        let [_, body, _] = sound.parts();
        let body = &sound.samples[body];
        let seams: Vec<_> = match sound.control {
            control if control.contains(Control::ALL) => body.iter().zip(body.iter().cycle().skip(1)).collect(),
            control if control.intersects(Control::RANDOM | Control::SEQUENTIAL) => body.iter().zip(body).collect(),
            _ => body.iter().zip(body).take(1).collect(),
        };
        for (ending, starting) in seams {
            if let Some(jump) = self.quality(ending).zip(self.quality(starting)).and_then(|(a, b)| a.click_before(b)) {
                let (ending, starting, percent) = (Quoted(ending), Quoted(starting), 100.0 * jump);
                let seam = format_args!("from the end of {ending} to the start of {starting}");
                report
                    .warn(
                        crate::finding::MISTAKE,
                        origin,
                        format_args!("the loop clicks at its seam: {seam} it jumps by {percent:.0} % of full scale"),
                    )
                    .fix("cut both ends where the wave crosses zero, or cross-fade them");
            }
        }
    }
}
