//! Loose audio files that the mod's author expects to hear, and that are never played.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use ts_sound_bank::mods::has_extension;
use ts_sound_formats::decode::{Decoder, EXTENSIONS};
use ts_sound_formats::files::{Opened, SourceKind, Sources};
use ts_sound_formats::ini::{Quoted, Severity, fold};

use super::hints::Hints;
use crate::finding::Finding;
use crate::kinds;
use crate::target::Target;

/// A file this long, or in a folder with one of these names, is taken for music.
const MUSIC_SECONDS: u64 = 30;
const MUSIC_FOLDERS: [&str; 3] = ["Music", "Scores", "Themes"];

/// The loose files for the sample `name`, other than the one labelled `played`.
pub fn other_copies(name: &str, played: &str, sources: &Sources) -> Vec<String> {
    let is_loose = |copy: &Opened| sources.iter().any(|it| it.id == copy.source && it.kind == SourceKind::Folder);
    let identity = |label: &str| Path::new(label).canonicalize().ok();
    let mut labels = Vec::new();
    for file_name in sources.sample_file_names(name) {
        let copies = sources.copies(&file_name).flatten().filter(|copy| copy.label != played && is_loose(copy));
        // One folder may be mounted under two paths.
        labels.extend(copies.map(|copy| copy.label).filter(|label| identity(label) != identity(played)));
    }
    labels
}

/// Reports the music and speech among the files that no list names. `sections` are the folded names in THEME.INI.
pub fn unlisted(
    hints: &Hints,
    engine: Option<Target>,
    sections: &HashSet<Box<str>>,
    knows_all_themes: bool,
) -> Vec<Finding> {
    let auds = hints.unwanted().filter(|(_, path)| has_extension(path, &["aud"]));
    let auds: HashSet<_> = auds.map(|(stem, _)| fold(stem)).collect();
    let mut findings = Vec::new();
    for (stem, path) in hints.unwanted().filter(|(_, path)| has_extension(path, &EXTENSIONS)) {
        let file = path.display();
        if is_speech(stem) {
            if engine == Some(Target::Original) && hints.is_searched(path) && !auds.contains(&fold(stem)) {
                let message = format_args!("{file} is not heard: the original game plays only AUD files");
                let warning = Finding::general(Severity::Warning, kinds::UNPLAYABLE_AUDIO, message).about(stem);
                findings.push(warning.fix("convert it to AUD, or use the plug-in (--target plugin)"));
            }
        } else if !sections.contains(&fold(stem))
            && (is_in_music_folder(path) || hints.is_searched(path) && is_long(path))
        {
            let doubt = if knows_all_themes { "" } else { " here, so it is played only if it replaces a stock theme" };
            let note = Finding::general(
                Severity::Note,
                kinds::UNLISTED_MUSIC,
                format_args!("{file} is in no theme list{doubt}"),
            );
            findings
                .push(note.about(stem).fix(format_args!("to hear it, add {} at the end of [Themes]", Quoted(stem))));
        }
    }
    findings
}

/// Tiberian Sun's speech files have names such as `00-I026` and `22-N104`.
fn is_speech(stem: &str) -> bool {
    let digits = |bytes: &[u8]| bytes.iter().all(u8::is_ascii_digit);
    matches!(stem.as_bytes(), [a, b, b'-', b'I' | b'i' | b'N' | b'n', rest @ ..] if digits(&[*a, *b]) && digits(rest))
}

fn is_in_music_folder(path: &Path) -> bool {
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
    MUSIC_FOLDERS.iter().any(|name| folder.eq_ignore_ascii_case(name))
}

fn is_long(path: &Path) -> bool {
    let Some(decoder) = File::open(path).ok().and_then(|file| Decoder::open(Box::new(file)).ok()) else { return false };
    decoder.frames_hint().is_some_and(|frames| frames >= MUSIC_SECONDS * u64::from(decoder.format().rate))
}
