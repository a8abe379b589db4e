//! What each engine ignores in THEME.INI and EVA.INI, or reads differently from ts-sound.

use ts_sound_bank::sounds::{GENERAL, NO_SOUND};
use ts_sound_bank::speech::{DIALOG_LIST, Lines, announcements};
use ts_sound_bank::themes::Themes;
use ts_sound_formats::ini::{Document, Entry, Quoted, Report, closest};

use crate::differences::{self, Differences};
use crate::finding::{counted, first_few};
use crate::kinds;
use crate::target::Target;

/// The keys of a theme that the original game reads. The plug-in leaves the playlist to the game.
const RETAIL_KEYS: [&str; 6] = ["Name", "Length", "Normal", "Repeat", "Scenario", "Side"];
/// The keys of a theme that only later engines read.
const LATER_KEYS: [&str; 4] = ["Sound", "Volume", "RequiredAddon", "Artist"];
/// The keys of `[General]` that OpenTS and Vinifera spell differently, in that order.
const FADE_KEYS: [[&str; 2]; 3] =
    [["FadeOut", "FadeOutSeconds"], ["CrossFade", "CrossFadeSeconds"], ["CrossFade", "CrossFading"]];

pub fn check_themes(engine: Target, document: &Document, themes: &Themes, sides: &[&str], report: &mut Report) {
    let mut differences = Differences::new(engine);
    for entry in document.section(GENERAL).into_iter().flat_map(|general| general.merged()) {
        let replacement = |from: usize, to: usize| Some(FADE_KEYS.iter().find(|keys| entry.has_key(keys[from]))?[to]);
        match (engine, replacement(1, 0), replacement(0, 1)) {
            (Target::Original | Target::Plugin, ..) => differences.ignores(entry, "the game has no [General] here"),
            (Target::OpenTs, Some(own), _) | (Target::Vinifera, _, Some(own)) => {
                differences.ignores(entry, format_args!("it reads `{own}=`"));
            }
            _ => {}
        }
    }
    for section in themes.themes().iter().filter_map(|theme| document.section(&theme.name)) {
        for entry in section.merged() {
            if engine.is_retail() {
                retail_theme_line(section.name, entry, sides, &mut differences);
            } else if let Some(difference) = differences::of_volume(engine, entry.value)
                && entry.has_key("Volume")
                && engine == Target::OpenTs
            {
                differences.reads_differently(entry, difference);
            }
        }
    }
    differences.apply(report);
}

fn retail_theme_line<'a>(theme: &str, entry: Entry<'a>, sides: &[&str], differences: &mut Differences<'a>) {
    let engine = differences.engine;
    if let Some(key) = RETAIL_KEYS.into_iter().find(|key| entry.has_key(key) && entry.key != *key) {
        let problem = format_args!("is ignored by {engine}: a key needs its exact case");
        differences.add(kinds::WRONG_CASE, entry, problem, format_args!("write `{key}`"));
    } else if entry.has_key("Sound") {
        if !entry.value.eq_ignore_ascii_case(theme) {
            differences.ignores(entry, format_args!("the game plays the file of the theme's name, {}", Quoted(theme)));
        }
    } else if LATER_KEYS.iter().any(|key| entry.has_key(key)) {
        differences.ignores(entry, format_args!("the game reads only {}", RETAIL_KEYS.join(", ")));
    } else if entry.has_key("Side") && !sides.iter().chain(&[NO_SOUND]).any(|it| it.eq_ignore_ascii_case(entry.value)) {
        let fix = match closest(entry.value, sides.iter().copied()) {
            _ if entry.value.contains(',') => "the game takes one side; remove the line for all sides".into(),
            Some(meant) => format!("did you mean {}?", Quoted(meant)),
            None => format!("write one of {}, or remove the line for all sides", sides.join(", ")),
        };
        let problem = format_args!("is not a side in {engine}, so no side hears the theme");
        differences.add(ts_sound_bank::kinds::UNKNOWN_SIDE, entry, problem, fix);
    }
}

/// In Vinifera an EVA.INI replaces the built-in lines, so an announcement that it leaves out is silent.
pub fn check_announcements(document: &Document, lines: &Lines, report: &mut Report) {
    let Some(list) = document.section(DIALOG_LIST) else { return };
    let absent: Vec<_> = announcements().map(|(_, name)| name).filter(|name| lines.find(name).is_none()).collect();
    if !absent.is_empty() {
        let (count, names) = (counted(absent.len(), "line"), first_few(&absent));
        let message =
            format_args!("the game's own announcements are silent in Vinifera for {count} not listed: {names}");
        report
            .warn(kinds::SILENT_ANNOUNCEMENTS, list.origin, message)
            .fix("an EVA.INI replaces the built-in list, so start from Vinifera's whole EVA.INI");
    }
}
