//! Samples that are missing, damaged, or unpleasant to hear.

mod engines;
mod hints;
mod levels;
mod loose;
pub mod loudness;
mod named;
pub mod probe;
mod quality;

use std::collections::{HashMap, HashSet};

use hints::Hints;
use named::Named;
use probe::Probe;
use quality::Quality;
use ts_sound_bank::mods::Mod;
use ts_sound_bank::sounds::{Control, Key, NO_SOUND, Sound, Table};
use ts_sound_formats::decode::Decoder;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{Entry, Origin, Quoted, Report, Severity, fold};
use ts_sound_formats::kinds::INDEX_WITHOUT_BAG;

use crate::finding::{Finding, counted, first_few};
use crate::ids::Ids;
use crate::kinds;
use crate::progress::Progress;
use crate::target::Target;

pub struct Samples<'a> {
    opened: &'a Mod,
    /// The folded names of all samples and streams.
    wanted: HashSet<Box<str>>,
    probes: HashMap<Box<str>, (Probe, Option<Quality>)>,
    hints: Option<Hints>,
    /// Missing files that may be stock files. A file appears once for each reference to it.
    perhaps_stock: Vec<String>,
}

impl<'a> Samples<'a> {
    /// `streams` are the files of music and speech.
    pub fn new<'s>(opened: &'a Mod, table: &Table, streams: impl Iterator<Item = &'s str>) -> Self {
        let samples = table.sounds.iter().flat_map(|(_, definition)| &definition.sound.samples);
        let wanted = samples.map(|name| fold(name)).chain(streams.map(fold)).collect();
        Self { opened, wanted, probes: HashMap::new(), hints: None, perhaps_stock: Vec::new() }
    }

    /// Checks the samples of every sound, or of the `only` one.
    pub fn check(
        &mut self,
        table: &Table,
        only: Option<&str>,
        report: &mut Report,
        progress: &mut dyn FnMut(Progress),
    ) {
        for (done, (listing, definition)) in table.sounds.iter().enumerate() {
            progress(Progress { stage: "Reading samples", done, steps: table.sounds.len() });
            let sound = &definition.sound;
            if sound.name.eq_ignore_ascii_case(NO_SOUND) || only.is_some_and(|it| !it.eq_ignore_ascii_case(&sound.name))
            {
                continue;
            }
            if self.opened.engine == Some(Target::Original) {
                self.sample(&sound.name, *listing, report);
                continue;
            }
            let entry = definition.entry(Key::Sounds).unwrap_or(*listing);
            let mut seen = HashSet::new();
            for name in sound.samples.iter().filter(|name| seen.insert(fold(name))) {
                self.sample(name, entry, report);
            }
            self.silence_and_clipping(sound, entry, report);
            self.seams(sound, entry.origin, report);
        }
    }

    /// Compares the levels of the sounds that [`Self::check`] has read.
    pub fn check_levels(&self, table: &Table, shots: &HashSet<Box<str>>, report: &mut Report) {
        levels::check(self.opened, table, |name| Some(&self.probes.get(&fold(name))?.0), shots, report);
    }

    /// `entry` is the line that names the sample.
    fn sample(&mut self, name: &str, entry: Entry, report: &mut Report) {
        let Mod { sources, engine, .. } = self.opened;
        let (probe, _) = self.probes.entry(fold(name)).or_insert_with(|| {
            Probe::with(name, sources, |sample| self.opened.is_whole().then(|| Quality::of(sample)))
        });
        let mut sample = Named { noun: "sample", name, entry, report };
        match probe {
            Probe::Missing => {
                let silenced =
                    if *engine == Some(Target::YurisRevenge) { ", so the whole sound is silent" } else { "" };
                if let Some(fix) = self.fix_for_missing(name) {
                    sample.warn(kinds::MISSING_SAMPLE, format_args!("is missing{silenced}")).fix(fix);
                }
            }
            Probe::Unusable(error) => sample.undecodable(error, sources),
            Probe::Found { file, warnings, .. } => {
                for warning in warnings {
                    sample.warn(kinds::DAMAGED_AUDIO, format_args!("is damaged: {warning}"));
                }
                if let Some((severity, problem, fix)) = engine.and_then(|it| engines::fault(it, name, file, sources)) {
                    sample.report(severity, kinds::UNPLAYABLE_AUDIO, problem).fix(fix);
                } else if *engine == Some(Target::Original) {
                    sample.ignored_by_original(sources);
                } else {
                    sample.hides_others(file, sources);
                }
            }
        }
    }

    /// Looks for the music or speech `name` in each of `searched`, and reads only its start.
    pub fn stream(&mut self, name: &str, searched: &[Sources], entry: Entry, report: &mut Report) {
        let open = |sources: &Sources| {
            sources.first_decoded(name, &mut |_| {}, |copy| Decoder::open(copy.reader).map(|_| copy.label))
        };
        let is_found = |opened: &Result<_>| !opened.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
        let mut file = Named { noun: "file", name, entry, report };
        match searched.iter().map(|sources| (open(sources), sources)).find(|(opened, _)| is_found(opened)) {
            Some((Ok(_), sources)) if self.opened.engine == Some(Target::Original) => {
                if sources.copies(&format!("{name}.AUD")).next().is_none() {
                    let warning = file.warn(kinds::UNPLAYABLE_AUDIO, "is not heard: the game looks for an AUD");
                    warning.fix("add an AUD of that name");
                }
            }
            Some((Ok(label), sources)) => file.hides_others(&label, sources),
            Some((Err(error), sources)) => file.undecodable(&error, sources),
            // Music and speech are often on a disc, or in a separate download.
            None => match self.hints().cause(name) {
                Some(fix) => file.warn(kinds::MISSING_STREAM, "is missing").fix(fix),
                None if self.opened.lacks_stock() => self.perhaps_stock.push(name.into()),
                None => {
                    let fix = self.misspelt(name, true).unwrap_or_else(|| self.add_it());
                    file.report(Severity::Note, kinds::MISSING_STREAM, "is missing").fix(fix);
                }
            },
        }
    }

    /// Reports the loose music and speech that no list names. `sections` are the folded names in THEME.INI.
    pub fn unlisted_files(&mut self, sections: &HashSet<Box<str>>, knows_all_themes: bool) -> Vec<Finding> {
        let engine = self.opened.engine;
        loose::unlisted(self.hints(), engine, sections, knows_all_themes)
    }

    /// One note for all the files that were not found and may be the game's own.
    pub fn stock_note(mut self) -> Option<Finding> {
        let names = Ids::new(std::mem::take(&mut self.perhaps_stock));
        let names = names.names();
        names.first()?;
        let cause = "the game's own archives are not here, so a missing file cannot be told from a stock one";
        let message = format_args!("{cause}: {} not found ({})", counted(names.len(), "audio file"), first_few(names));
        let mut fix = "give the game's folder as --source".to_owned();
        if let Some((name, guess)) = names.iter().find_map(|name| Some((name, self.misspelt(name, true)?))) {
            fix += &format!(". If {} is not a stock name, {guess}", Quoted(name));
        }
        Some(Finding::general(Severity::Note, kinds::PERHAPS_STOCK, message).fix(fix))
    }

    /// What to do about a sample that is not found. Returns `None` if it is not known to be missing.
    fn fix_for_missing(&mut self, name: &str) -> Option<String> {
        let Mod { sources, warnings, .. } = self.opened;
        if warnings.iter().any(|warning| warning.kind == INDEX_WITHOUT_BAG) {
            // The sample is most likely in that bag, and the bag has its own warning.
            None
        } else if let Some(archive) = sources.sample_file_names(name).iter().find_map(|file| sources.misfiled(file)) {
            Some(archive.advice().to_string())
        } else if let Some(fix) = self.hints().cause(name) {
            Some(fix)
        } else if self.opened.lacks_stock() {
            // A spare file with a similar name proves nothing: stock names differ by one letter too.
            self.perhaps_stock.push(name.into());
            None
        } else {
            Some(self.misspelt(name, false).unwrap_or_else(|| self.add_it()))
        }
    }

    fn misspelt(&mut self, name: &str, may_be_stock: bool) -> Option<String> {
        let meant = self.hints().misspelt(name, may_be_stock)?;
        Some(format!("did you mean {}, a file that no sound plays?", Quoted(meant)))
    }

    fn add_it(&self) -> String {
        let formats = engines::formats(self.opened.engine);
        format!("add it as {formats}, or say where it is with --source (--no-samples skips this)")
    }

    fn hints(&mut self) -> &mut Hints {
        let Mod { sources, engine, .. } = self.opened;
        self.hints.get_or_insert_with(|| Hints::new(sources, &self.wanted, engines::formats(*engine)))
    }

    fn quality(&self, name: &str) -> Option<&Quality> {
        self.probes.get(&fold(name))?.1.as_ref()
    }

    fn silence_and_clipping(&self, sound: &Sound, entry: Entry, report: &mut Report) {
        let is_silent = |name: &String| self.quality(name).is_some_and(|quality| quality.is_silent);
        // Among other samples, a silent one is a pause or a chance of nothing.
        let severity = if sound.samples.iter().all(is_silent) { Severity::Warning } else { Severity::Note };
        for name in &sound.samples {
            let mut sample = Named { noun: "sample", name, entry, report };
            if is_silent(name) {
                let fix = "export it again, or set `Volume=0` if you mean silence";
                sample.report(severity, kinds::SILENT_SAMPLE, "is silent").fix(fix);
            } else if let Some(part) = self.quality(name).and_then(|quality| quality.clipped) {
                let problem = format_args!("is clipped: {:.0} % of it is flat at full scale", 100.0 * part);
                let fix = "if it sounds harsh, export it again at a lower level";
                sample.report(Severity::Note, kinds::CLIPPED_SAMPLE, problem).fix(fix);
            }
        }
    }

    /// Checks for clicks at loop seams. Only a loop with no delay joins its end directly to its start.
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
                        kinds::LOOP_CLICK,
                        origin,
                        format_args!("the loop clicks at its seam: {seam} it jumps by {percent:.0} % of full scale"),
                    )
                    .fix("cut both ends where the wave crosses zero, or cross-fade them");
            }
        }
    }
}
