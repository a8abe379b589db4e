//! Checking a mod, and what comes of it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use ts_sound_bank::sounds::{Bank, NO_SOUND, SoundId, Table};
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::{Engine, Title};
use ts_sound_formats::ini::{Diagnostic, Document, IniFile, Quoted, Report, Severity, fold};

use crate::finding::{Finding, MAX_DIAGNOSTICS, counted};
use crate::ids::{Comparison, Ids};
use crate::layout::{Feature, Layout};
use crate::list;
use crate::open::Mod;
use crate::progress::Progress;
use crate::samples::Samples;
use crate::streams::Streams;
use crate::target::Target;
use crate::text::Text;
use crate::uses::{Advice, Scanner, Use, Uses};

/// The sounds that Tiberian Sun and OpenTS ask for by a fixed name.
const BUILT_IN: [&str; 2] = ["Notify", "IONSTORM"];

/// What to check.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Do not look for the samples.
    pub skip_samples: bool,
    /// The folder or files of an older sound list, whose ids maps may still use.
    pub older: Vec<PathBuf>,
}

/// What a check found.
pub struct Checked {
    /// The sounds.
    pub bank: Bank,
    /// In the order of files and lines.
    pub findings: Vec<Finding>,
    /// Whether the rules and the art were there. If not, a sound with no known use may well have one.
    pub knows_all_uses: bool,
    /// False if a sample that is not found may be in the game's own archives.
    pub has_stock_samples: bool,
    uses: Vec<Vec<Use>>,
    unused: HashSet<usize>,
    texts: Vec<Text>,
    summary: String,
}

impl Checked {
    /// The lines of rules, art, maps and team scripts that play `sound`.
    pub fn uses(&self, sound: SoundId) -> &[Use] {
        self.uses.get(sound.index()).map_or(&[], Vec::as_slice)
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

    /// The game, layout and files that were found, in a line. It is empty for a sound list that was named alone.
    pub fn summary(&self) -> String {
        self.summary.clone()
    }
}

impl Mod {
    /// Finds the mod's mistakes, and who uses each sound.
    pub fn check(&self, options: &Options, progress: &mut dyn FnMut(Progress)) -> Result<Checked> {
        let mut findings: Vec<_> = self.warnings.iter().map(|text| Finding::general(Severity::Warning, text)).collect();
        // The lines of the sound list go to `report`, and all others straight to `findings`.
        let mut report = Report::with_room(MAX_DIAGNOSTICS);
        let document = Document::read(&self.ini_files(), &mut report)?;
        let table = Table::read_as(&document, self.dialect(), &mut report)?;
        let bank = self.load()?.0;
        list::check(self, &document, &table, &mut report, &mut findings)?;

        let streams = Streams::read(self)?;
        let ids = Ids::in_game(self)?;
        let unread = self.unread.as_ref().map(|part| Ids::of_sounds(&[part.text.as_ini()])).transpose()?;
        let unread_name = self.unread.as_ref().map(|part| part.text.file_name());
        let advice = Advice::new(&ids, &bank, &document, &self.sources, unread.as_ref().zip(unread_name));
        let playable = streams.playable();
        let scanner = Scanner::new(self, &ids, advice, playable.each_ref().map(Option::as_ref));
        let mut uses = scanner.scan(progress)?;
        findings.append(&mut uses.findings);
        let unused = unused(&table, &ids, &uses, &mut report);
        let comparison = Comparison {
            ids: &ids,
            table: &table,
            numbered: &uses.numbered,
            report: &mut report,
            findings: &mut findings,
        };
        self.compare_ids(options, comparison)?;

        let mut samples = (!options.skip_samples).then(|| Samples::new(self, &table, streams.file_names()));
        if let Some(samples) = &mut samples {
            samples.check(&table, &mut report, progress);
        }
        findings.extend(streams.check(&uses.sides, samples.as_mut())?);

        findings.extend(self.tie_to_sounds(report, &document, &table, &bank));
        let mut texts: Vec<_> = self.list.written().chain(streams.texts()).chain(&uses.texts).cloned().collect();
        let summary = self.summary(&texts, &uses);
        texts.extend(self.unread.iter().flat_map(|part| part.written.clone()));
        texts.append(&mut uses.map_texts);
        findings.extend(
            texts
                .iter()
                .filter(|text| !Layout::is_for_client(text))
                .filter_map(|text| unreadable_for(self.target?, text)),
        );
        put_in_order(&mut findings, &texts);
        findings.extend(samples.and_then(|samples| stock_note(samples.perhaps_stock)));
        Ok(Checked {
            findings,
            knows_all_uses: uses.is_complete,
            has_stock_samples: !self.lacks_stock(),
            uses: by_sound(uses.found, &ids, &bank),
            unused,
            bank,
            texts,
            summary,
        })
    }

    fn compare_ids(&self, options: &Options, mut comparison: Comparison) -> Result<()> {
        if !options.older.is_empty() {
            let older = Self::open(&options.older, &[], self.target)?;
            let ids = Ids::in_game(&older)?;
            if ids.names().is_empty() {
                return Err(ErrorKind::Argument
                    .because("the older list has no sounds")
                    .about(options.older[0].display()));
            }
            let document = Document::read(&older.ini_files(), &mut Report::with_room(0))?;
            if !older.is_whole() && document.section("INISystem").is_some_and(|system| system.get("BasedOn").is_some())
            {
                let note =
                    Finding::general(Severity::Note, "the older list is read as it stands, without its `BasedOn=`");
                comparison.findings.push(note.fix("give the older mod's folder"));
            }
            comparison.with_older(&ids);
        }
        let mut files = self.ini_files();
        match (self.target, self.both_lists(), &self.unread) {
            (Some(target @ (Target::OpenTs | Target::Vinifera)), Some([base, _]), _) => {
                files.remove(base);
                comparison.with_original(&Ids::of_sounds(&files)?, target);
            }
            (Some(target), _, Some(unread)) if self.position_of("SOUND01.INI").is_some() => {
                files.insert(0, unread.text.as_ini());
                comparison.with_both_lists(&Ids::of_sounds(&files)?, target);
            }
            _ => {}
        }
        Ok(())
    }

    /// The diagnostics of the sound list, each at the line where it was written.
    fn tie_to_sounds(&self, report: Report, document: &Document, table: &Table, bank: &Bank) -> Vec<Finding> {
        let affected = list::Affected::new(document, table, bank);
        let tie = |diagnostic| Finding {
            sounds: self.list.origin(&diagnostic).map(|line| affected.by(line)).unwrap_or_default(),
            diagnostic: self.list.relocate(diagnostic),
        };
        report.finish(&self.ini_files()).into_iter().map(tie).collect()
    }

    fn summary(&self, texts: &[Text], uses: &Uses) -> String {
        const NAMED: usize = 12;
        if !self.is_whole() {
            return String::new();
        }
        let game = match self.game.as_ref().map(|game| game.title) {
            Some(Title::RedAlert2) => "Red Alert 2",
            _ if self.is_yuris_revenge() => "Yuri's Revenge",
            _ => "Tiberian Sun",
        };
        let engine = match (self.target, self.game.as_ref().map(|game| game.engine)) {
            (Some(target), _) => format!(", checked for {target}"),
            (_, Some(Engine::OpenTs)) => " on OpenTS".into(),
            (_, Some(Engine::Vinifera)) => " with Vinifera".into(),
            (_, Some(Engine::Ares)) => " with Ares".into(),
            _ => String::new(),
        };
        let features: BTreeSet<_> =
            self.list.parts.iter().flat_map(|part| &part.features).chain(&uses.features).collect();
        let base = texts.iter().any(Layout::is_for_client).then_some("the client's INI/Base");
        let layout: Vec<_> = base.into_iter().chain(features.into_iter().copied().map(Feature::spelling)).collect();
        let layout = if layout.is_empty() { String::new() } else { format!(", laid out with {}", layout.join(", ")) };

        let mut files: Vec<_> = texts.iter().take(NAMED).map(|text| text.file_name().to_owned()).collect();
        files.extend((texts.len() > NAMED).then(|| counted(texts.len() - NAMED, "more INI file")));
        files.extend((uses.maps > 0).then(|| counted(uses.maps, "map")));
        format!("{game}{engine}{layout}: {}", files.join(", "))
    }
}

/// Notes each sound that nothing plays, and gives their positions.
fn unused(table: &Table, ids: &Ids, uses: &Uses, report: &mut Report) -> HashSet<usize> {
    let mut unused = HashSet::new();
    if !uses.is_complete {
        return unused;
    }
    let used = uses.found.iter().map(|(id, _)| &*ids.names()[*id]);
    let used: HashSet<_> = used.chain(BUILT_IN).chain([NO_SOUND]).map(fold).collect();
    for (at, (listing, _)) in table.sounds.iter().enumerate() {
        let name = fold(listing.value);
        if !used.contains(&name) && !uses.mentioned.contains(&name) {
            unused.insert(at);
            let name = Quoted(listing.value);
            report
                .note(
                    crate::finding::MISTAKE,
                    listing.origin,
                    format_args!("{name} is unused: no rules, art, map or team script here plays it"),
                )
                .fix("maps from elsewhere may; taking it out of [SoundList] shifts the ids after it");
        }
    }
    unused
}

/// The games take an INI file byte by byte.
fn unreadable_for(target: Target, text: &Text) -> Option<Finding> {
    let is_utf_16 = matches!(*text.data, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    let message = format_args!("this file is saved as UTF-16, so {target} finds nothing in it");
    is_utf_16.then(|| {
        Finding::from(Diagnostic::warning(crate::finding::MISTAKE, message).at(&text.place(1))).fix("save it as UTF-8")
    })
}

fn stock_note(names: Vec<String>) -> Option<Finding> {
    let names = Ids::new(names);
    let first: Vec<_> = names.names().iter().take(3).map(|name| Quoted(name).to_string()).collect();
    let (files, more) =
        (counted(names.names().len(), "audio file"), if names.names().len() > 3 { ", ..." } else { "" });
    let cause = "the game's own archives are not here, so a missing file cannot be told from a stock one";
    let note =
        Finding::general(Severity::Note, format_args!("{cause}: {files} not found ({}{more})", first.join(", ")));
    (!first.is_empty()).then(|| note.fix("give the game's folder as --source"))
}

/// A line that many sections inherit, or that many maps bring up, is reported once.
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
        findings.push(Finding::general(Severity::Warning, message));
    }
}

/// From the game's ids to the bank's.
fn by_sound(found: Vec<(usize, Use)>, ids: &Ids, bank: &Bank) -> Vec<Vec<Use>> {
    let mut uses = vec![Vec::new(); bank.sounds().len()];
    let mut seen = HashSet::new();
    for (id, found) in found.into_iter().filter(|found| seen.insert(found.clone())) {
        if let Some(sound) = bank.find(&ids.names()[id]) {
            uses[sound.index()].push(found);
        }
    }
    uses
}
