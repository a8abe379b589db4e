//! Checks a mod, and holds the results.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use ts_sound_bank::mods::Mod;
use ts_sound_bank::sounds::{Bank, NO_SOUND, SoundId, Table};
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::{Engine, Title};
use ts_sound_formats::ini::{Document, IniFile, Quoted, Report, Severity, fold};
use ts_sound_formats::kinds::TOO_MANY_DIAGNOSTICS;
use ts_sound_formats::layout::{Feature, Text};

use crate::finding::{Finding, MAX_DIAGNOSTICS, counted};
use crate::ids::{Audio, Comparison, Ids};
use crate::list;
use crate::progress::Progress;
use crate::samples::Samples;
use crate::streams::Streams;
use crate::target::Target;
use crate::uses::{Advice, Scanner, Use, Uses};
use crate::{encoding, kinds};

/// The sounds that Tiberian Sun and OpenTS ask for by a fixed name.
const BUILT_IN: [&str; 2] = ["Notify", "IONSTORM"];

/// What to check.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Do not look for the samples.
    pub skip_samples: bool,
    /// Look only for the samples of the sound with this name.
    pub only_sound: Option<String>,
    /// The folder or files of an older sound list, whose ids maps may still use.
    pub older: Vec<PathBuf>,
}

/// What a check found.
pub struct Checked {
    /// The sounds.
    pub bank: Bank,
    /// The engine that the mod was checked for.
    pub target: Option<Target>,
    /// In the order of files and lines.
    pub findings: Vec<Finding>,
    /// Whether the rules and art files were found. If not, a sound with no known use may still be used.
    pub knows_all_uses: bool,
    /// Whether the main rules file was there.
    pub has_rules: bool,
    /// Whether the main art file was there.
    pub has_art: bool,
    /// False if a sample that is not found may be in the game's own archives.
    pub has_stock_samples: bool,
    uses: Vec<Vec<Use>>,
    unused: HashSet<usize>,
    ids: Ids,
    texts: Vec<Text>,
    summary: String,
}

impl Checked {
    /// The lines of rules, art, maps and team scripts that play `sound`.
    pub fn uses(&self, sound: SoundId) -> &[Use] {
        self.uses.get(sound.index()).map_or(&[], Vec::as_slice)
    }

    /// The id that maps use for the sound called `name`. In Vinifera it can differ from the id in [`Self::bank`].
    pub fn id_in_maps(&self, name: &str) -> Option<usize> {
        self.ids.find(name)
    }

    /// Whether nothing plays `sound`. Some that have no [`uses`](Self::uses) are played by the game itself.
    pub fn is_unused(&self, sound: SoundId) -> bool {
        self.unused.contains(&sound.index())
    }

    /// The findings that affect `sound`: in its own section, in `[Defaults]`, and where it is used.
    pub fn findings_on(&self, sound: SoundId) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.sounds.binary_search(&sound).is_ok())
    }

    /// The files that the findings are about.
    pub fn files(&self) -> Vec<IniFile<'_>> {
        self.texts.iter().map(Text::as_ini).collect()
    }

    /// A one-line summary of the game, layout and files that were found. Empty if only a sound list was named.
    pub fn summary(&self) -> String {
        self.summary.clone()
    }
}

/// Finds the mod's mistakes, and who uses each sound.
pub fn check(opened: &Mod, options: &Options, progress: &mut dyn FnMut(Progress)) -> Result<Checked> {
    let mut findings: Vec<_> = opened.warnings.iter().cloned().map(Finding::from).collect();
    // Diagnostics about the sound list go to `report`, and all others straight to `findings`.
    let mut report = Report::with_room(MAX_DIAGNOSTICS);
    let document = Document::read(&opened.ini_files(), &mut report)?;
    let table = Table::read_as(&document, opened.dialect(), &mut report)?;
    let mut bank = opened.load()?.0;
    bank.set_channels(opened.plugin.channels.unwrap_or(bank.channels()));
    list::check(opened, &document, &table, &mut report, &mut findings)?;

    let streams = Streams::read(opened)?;
    let ids = Ids::in_game(opened)?;
    let unread = opened.unread.as_ref().map(|part| Ids::of_sounds(&[part.text.as_ini()])).transpose()?;
    let unread_name = opened.unread.as_ref().map(|part| part.text.file_name());
    let advice = Advice::new(&ids, &bank, &document, &opened.sources, unread.as_ref().zip(unread_name));
    let playable = streams.playable();
    let mut uses = Scanner::new(opened, &ids, &bank, advice, playable.each_ref().map(Option::as_ref)).scan(progress)?;
    findings.append(&mut uses.findings);
    let unused = unused(&table, &bank, &uses, &mut report);

    let listings = Audio::Sound.listings(&document, &opened.list);
    let sounds = Comparison { audio: Audio::Sound, ids: &ids, listings, numbered: &uses.numbered, bank: &bank };
    findings.extend(compare_engines(opened, &sounds)?);
    if !options.older.is_empty() {
        findings.extend(compare_with_older(opened, &options.older, &sounds, &streams)?);
    }

    let mut samples = (!options.skip_samples).then(|| Samples::new(opened, &table, streams.file_names()));
    if let Some(samples) = &mut samples {
        samples.check(&table, options.only_sound.as_deref(), &mut report, progress);
        let shots = uses.found.iter().filter(|(_, found)| found.key == "Report");
        samples.check_levels(
            &table,
            &shots.map(|(id, _)| fold(&bank.sounds()[id.index()].name)).collect(),
            &mut report,
        );
    }
    let all_samples = samples.as_mut().filter(|_| options.only_sound.is_none());
    findings.extend(streams.check(&uses.sides, all_samples)?);
    findings.extend(tie_to_sounds(opened, report, &list::Affected::new(&document, &table, &bank)));

    let mut texts: Vec<_> = opened.list.written().chain(streams.texts()).cloned().collect();
    if let Some(engine) = opened.engine {
        findings.extend(texts.iter().flat_map(|text| encoding::check(engine, text)));
    }
    texts.extend(uses.texts.iter().cloned());
    let summary = summary(opened, &texts, &uses);
    texts.extend(opened.unread.iter().flat_map(|part| part.written.clone()));
    texts.append(&mut uses.other_texts);
    put_in_order(&mut findings, &texts);
    findings.extend(samples.and_then(Samples::stock_note));
    Ok(Checked {
        target: opened.target,
        findings,
        knows_all_uses: uses.has_rules && uses.has_art,
        has_rules: uses.has_rules,
        has_art: uses.has_art,
        has_stock_samples: !opened.lacks_stock(),
        uses: by_sound(uses.found, &bank),
        unused,
        ids,
        bank,
        texts,
        summary,
    })
}

fn compare_with_older(opened: &Mod, paths: &[PathBuf], sounds: &Comparison, streams: &Streams) -> Result<Vec<Finding>> {
    let older = Mod::open(paths, &[], opened.target)?;
    let (older_sounds, older_streams) = (Ids::in_game(&older)?, Streams::read(&older)?);
    if older_sounds.names().is_empty() && older_streams.playable().iter().all(Option::is_none) {
        return Err(ErrorKind::Argument.because("the older list has no sounds").about(paths[0].display()));
    }
    let mut findings = sounds.with_older(&older_sounds);
    findings.extend(streams.compare_with(&older_streams, sounds));
    let document = Document::read(&older.ini_files(), &mut Report::with_room(0))?;
    if !older.is_whole() && document.section("INISystem").is_some_and(|system| system.get("BasedOn").is_some()) {
        let message = "the older list is read as it stands, without its `BasedOn=`";
        let note = Finding::general(Severity::Note, kinds::PARTIAL_COMPARISON, message);
        findings.push(note.fix("give the older mod's folder"));
    }
    Ok(findings)
}

/// Engines differ in which of SOUND.INI and SOUND01.INI they read, and so in their ids.
fn compare_engines(opened: &Mod, sounds: &Comparison) -> Result<Vec<Finding>> {
    let mut files = opened.ini_files();
    Ok(match (opened.target, opened.both_lists(), &opened.unread) {
        (Some(engine @ (Target::OpenTs | Target::Vinifera)), Some([base, _]), _) => {
            files.remove(base);
            sounds.with_original(&Ids::of_sounds(&files)?, engine)
        }
        (Some(engine), _, Some(unread)) if opened.position_of("SOUND01.INI").is_some() => {
            files.insert(0, unread.text.as_ini());
            sounds.with_both_lists(&Ids::of_sounds(&files)?, engine).into_iter().collect()
        }
        _ => Vec::new(),
    })
}

/// The diagnostics of the sound list, each at the line where it was written.
fn tie_to_sounds(opened: &Mod, report: Report, affected: &list::Affected) -> Vec<Finding> {
    let tie = |diagnostic| Finding {
        sounds: opened.list.origin(&diagnostic).map(|line| affected.by(line)).unwrap_or_default(),
        ..opened.list.relocate(diagnostic).into()
    };
    report.finish(&opened.ini_files()).into_iter().map(tie).collect()
}

fn summary(opened: &Mod, texts: &[Text], uses: &Uses) -> String {
    const NAMED: usize = 12;
    if !opened.is_whole() {
        return String::new();
    }
    let game = match opened.game.as_ref().map(|game| game.title) {
        Some(Title::RedAlert2) => "Red Alert 2",
        _ if opened.is_yuris_revenge() => "Yuri's Revenge",
        _ => "Tiberian Sun",
    };
    let engine = match (opened.target, opened.game.as_ref().map(|game| game.engine)) {
        (Some(target), _) => format!(", checked for {target}"),
        (_, Some(Engine::OpenTs)) => " on OpenTS".into(),
        (_, Some(Engine::Vinifera)) => " with Vinifera".into(),
        (_, Some(Engine::Ares)) => " with Ares".into(),
        _ => String::new(),
    };
    let features: BTreeSet<_> =
        opened.list.parts.iter().flat_map(|part| &part.features).chain(&uses.features).collect();
    let base = texts.iter().any(Text::is_for_client).then_some("the client's INI/Base");
    let layout: Vec<_> = base.into_iter().chain(features.into_iter().copied().map(Feature::spelling)).collect();
    let layout = if layout.is_empty() { String::new() } else { format!(", laid out with {}", layout.join(", ")) };

    let mut files: Vec<_> = texts.iter().take(NAMED).map(|text| text.file_name().to_owned()).collect();
    files.extend((texts.len() > NAMED).then(|| counted(texts.len() - NAMED, "more INI file")));
    files.extend((uses.maps > 0).then(|| counted(uses.maps, "map")));
    format!("{game}{engine}{layout}: {}", files.join(", "))
}

/// Notes each sound that nothing plays, and returns their positions.
fn unused(table: &Table, bank: &Bank, uses: &Uses, report: &mut Report) -> HashSet<usize> {
    let mut unused = HashSet::new();
    if !uses.has_rules || !uses.has_art {
        return unused;
    }
    let used = uses.found.iter().map(|(id, _)| &*bank.sounds()[id.index()].name);
    let used: HashSet<_> = used.chain(BUILT_IN).chain([NO_SOUND]).map(fold).collect();
    for (at, (listing, _)) in table.sounds.iter().enumerate() {
        let name = fold(listing.value);
        if !used.contains(&name) && !uses.mentioned.contains(&name) {
            unused.insert(at);
            let name = Quoted(listing.value);
            let message = format_args!("{name} is unused: no rules, art, map or team script here plays it");
            report
                .note(kinds::UNUSED_SOUND, listing.origin, message)
                .in_value_of(*listing)
                .about(listing.value)
                .fix("maps from elsewhere may; taking it out of [SoundList] shifts the ids after it");
        }
    }
    unused
}

/// Sorts the findings and merges duplicates. A line that many sections inherit, or that many maps refer to, is reported
/// once.
fn put_in_order(findings: &mut Vec<Finding>, texts: &[Text]) {
    let positions: HashMap<_, _> = texts.iter().enumerate().rev().map(|(at, text)| (&*text.name, at)).collect();
    findings.sort_by_key(|Finding { diagnostic, .. }| (positions.get(&*diagnostic.file).copied(), diagnostic.line));
    let mut repeats = HashMap::<_, Vec<Arc<[SoundId]>>>::new();
    findings.retain(|finding| {
        let sounds = repeats.entry(finding.diagnostic.to_string()).or_default();
        sounds.push(finding.sounds.clone());
        sounds.len() == 1
    });
    for finding in findings.iter_mut() {
        let sounds = &repeats[&finding.diagnostic.to_string()];
        if sounds.iter().any(|sounds| !Arc::ptr_eq(sounds, &finding.sounds)) {
            *finding = finding.clone().affects(sounds.iter().flat_map(|sounds| sounds.iter().copied()));
        }
    }
    if findings.len() > MAX_DIAGNOSTICS + 1 {
        let left_out = findings.drain(MAX_DIAGNOSTICS..).count();
        let message = format_args!("only {MAX_DIAGNOSTICS} diagnostics are kept: {left_out} more are left out");
        findings.push(Finding::general(Severity::Warning, TOO_MANY_DIAGNOSTICS, message));
    }
}

fn by_sound(found: Vec<(SoundId, Use)>, bank: &Bank) -> Vec<Vec<Use>> {
    let mut uses = vec![Vec::new(); bank.sounds().len()];
    let mut seen = HashSet::new();
    for (sound, found) in found.into_iter().filter(|found| seen.insert(found.clone())) {
        uses[sound.index()].push(found);
    }
    uses
}
