//! Mistakes in the files' structure: what is listed, and what is defined twice.

use std::collections::{HashMap, HashSet};

use ts_sound_bank::sounds::{OWN_SECTIONS, SOUND_LIST, Table};
use ts_sound_formats::ini::{Document, Entry, Origin, Quoted, Report, Section, Value, closest, fold};
use ts_sound_formats::layout::{DIRECTIVES, List};

use crate::kinds;

/// How many pairs of letters may be compared in search of misspellings, so that a huge list stays quick.
const MAX_COMPARISONS: u64 = 200_000_000;

pub fn check(document: &Document, table: &Table, list: &List, report: &mut Report) {
    if table.sounds.is_empty() {
        let start = document.section(SOUND_LIST).map_or(Origin { file: 0, line: 1, column: 1 }, |list| list.origin);
        report
            .warn(kinds::NO_SOUNDS, start, "no sound is listed")
            .fix("list each sound under [SoundList], as in `1=GUN`");
    }
    for (entry, _) in table.sounds.iter().filter(|(entry, _)| entry.key.starts_with("//") || entry.key.starts_with('#'))
    {
        Value::new(*entry, report).warn(kinds::FALSE_COMMENT, "still lists its sound").fix("only `;` starts a comment");
    }

    let names = || OWN_SECTIONS.into_iter().chain(table.sounds.iter().map(|(entry, _)| entry.value));
    let read: HashSet<_> = names().map(fold).collect();
    let (read, mut unread): (Vec<_>, Vec<_>) =
        document.sections().partition(|section| read.contains(&fold(section.name)));
    unread.retain(|section| !list.parts.iter().any(|part| part.parents.contains(&fold(section.name))));
    let without_section: Vec<_> = names().filter(|name| document.section(name).is_none()).collect();
    unlisted(&unread, &without_section, report);
    for section in read {
        repeated_keys(section, report, |entry| list.parts[entry.origin.file as usize].is_plain());
    }
}

fn unlisted(sections: &[Section], without_section: &[&str], report: &mut Report) {
    let comparisons: u64 = without_section.iter().map(|name| (name.len() as u64).pow(2)).sum();
    let searches = MAX_COMPARISONS / comparisons.max(1);
    for (count, section) in (0..).zip(sections) {
        let header = Quoted(format_args!("[{}]", section.name));
        let meant = (count < searches).then(|| closest(section.name, without_section.iter().copied())).flatten();
        let message = format_args!("{header} is not in [SoundList], so it defines nothing");
        let warning = report.warn(kinds::UNLISTED_SECTION, section.origin, message).about(section.name);
        match meant {
            Some(meant) => {
                warning.fix(format_args!("did you mean {}, which has no section?", Quoted(meant)));
            }
            None if DIRECTIVES.iter().any(|name| section.name.eq_ignore_ascii_case(name)) => {
                warning.fix("only the client's INI/Base has `BasedOn=`, and only an extension has includes");
            }
            None => warning.fix("add its name at the end of [SoundList], or remove the section"),
        }
    }
}

/// A later file is meant to replace values. Within one file a repeated key is a mistake.
pub fn repeated_keys(section: Section, report: &mut Report, counts: impl Fn(&Entry) -> bool) {
    if section.name.eq_ignore_ascii_case(SOUND_LIST) {
        return;
    }
    let mut seen = HashMap::new();
    for entry in section.entries().filter(counts) {
        if let Some(earlier) = seen.insert((entry.origin.file, fold(entry.key)), entry)
            && !earlier.value.eq_ignore_ascii_case(entry.value)
        {
            let (line, later) = (entry.origin.line, entry.quoted());
            let message = format_args!("{} has no effect: line {line} replaces it with {later}", earlier.quoted());
            report.warn(kinds::REPEATED_KEY, earlier.origin, message).fix("keep one of the two");
        }
    }
}
