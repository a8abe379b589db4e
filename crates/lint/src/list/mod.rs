//! Mistakes that show in the text of a sound list.

mod affected;
mod engines;
mod sections;
pub mod sounds;
mod vinifera;

pub use affected::Affected;
use ts_sound_bank::mods::Mod;
use ts_sound_bank::sounds::{SOUND_LIST, Table};
use ts_sound_formats::error::Result;
use ts_sound_formats::ini::{Document, Quoted, Report, Severity};
use ts_sound_formats::layout::Part;

use crate::finding::{Finding, MAX_DIAGNOSTICS, Reporting};
use crate::ids::Ids;
use crate::kinds;
use crate::target::Target;

/// Diagnostics about the lines of `document` go to `report`, and the rest to `findings`.
pub fn check(
    opened: &Mod,
    document: &Document,
    table: &Table,
    report: &mut Report,
    findings: &mut Vec<Finding>,
) -> Result<()> {
    if opened.list.parts.is_empty() {
        return Ok(());
    }
    // The original game ignores all the keys that these checks are about.
    if opened.engine != Some(Target::Original) {
        sounds::check(document, table, opened.dialect(), report);
    }
    if opened.engine == Some(Target::Vinifera) {
        vinifera::check(document, table, report);
    }
    if let Some(engine) = opened.engine {
        engines::check(engine, document, table, report);
        findings.extend(never_read(opened, engine)?);
    } else if let Some([base, expansion]) = opened.both_lists().filter(|_| opened.game.is_some()) {
        let read = Ids::of_sounds(&[opened.list.parts[expansion].text.as_ini()])?;
        findings.extend(only_in(&opened.list.parts[base], &read, Target::Original, Severity::Note)?);
    }
    sections::check(document, table, &opened.list, report);
    for part in &opened.list.parts {
        findings.extend(as_written(part)?);
    }
    Ok(())
}

/// Returns the errors from joining `part`, and the mistakes in its original files that are no longer visible after
/// joining.
fn as_written(part: &Part) -> Result<Vec<Finding>> {
    let mut findings: Vec<_> = part.diagnostics.iter().cloned().map(Finding::from).collect();
    for text in part.written.iter().filter(|_| !part.is_plain()) {
        let mut report = Report::with_room(MAX_DIAGNOSTICS);
        for section in Document::read(&[text.as_ini()], &mut report)?.sections() {
            sections::repeated_keys(section, &mut report, |entry| entry.key != "+");
        }
        findings.extend(report.finish(&[text.as_ini()]).into_iter().map(Finding::from));
    }
    Ok(findings)
}

/// Reports the sounds that are never loaded by a game that reads only one list.
fn never_read(opened: &Mod, target: Target) -> Result<Vec<Finding>> {
    let Some(unread) = &opened.unread else {
        let has_firestorm = opened.game.as_ref().is_some_and(|game| game.has_firestorm);
        let is_lost = target.reads_one_list() && has_firestorm && opened.position_of("SOUND01.INI").is_none();
        let message = format_args!("with Firestorm installed {target} reads SOUND01.INI alone, and never SOUND.INI");
        let warning =
            Finding::general(Severity::Warning, kinds::IGNORED_FILE, message).fix("name the list SOUND01.INI");
        return Ok(opened.position_of("SOUND.INI").filter(|_| is_lost).map(|_| warning).into_iter().collect());
    };
    only_in(unread, &Ids::of_sounds(&opened.ini_files())?, target, Severity::Warning)
}

/// Reports the sounds of `unread` that are not among those that `target` does `read`.
fn only_in(unread: &Part, read: &Ids, target: Target, severity: Severity) -> Result<Vec<Finding>> {
    let document = Document::read(&[unread.text.as_ini()], &mut Report::with_room(0))?;
    let listed = document.section(SOUND_LIST).into_iter().flat_map(|list| list.listed());
    let lost = listed.filter(|listing| read.find(listing.value).is_none()).map(|listing| {
        let (name, file) = (Quoted(listing.value), unread.text.file_name());
        let message = format_args!("{name} is listed only in {file}, which {target} does not read");
        let finding = unread.place(listing.origin.line).report(severity, kinds::IGNORED_FILE, message);
        finding
            .about(listing.value)
            .fix("it reads SOUND01.INI alone if Firestorm is installed, and else SOUND.INI alone")
    });
    Ok(lost.collect())
}
