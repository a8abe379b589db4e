//! The archives that each game mounts, in its search order.

use std::collections::BTreeSet;

use super::setup::Engine;
use super::title::Title;

/// The archives that stay mounted for the whole game. `loose` is the upper-case names of its loose files.
pub(super) fn whole_game(title: Title, engine: Engine, suffix: &str, loose: &[String]) -> Vec<String> {
    let named = |stems: &[&str]| stems.iter().map(|stem| format!("{stem}.MIX")).collect::<Vec<_>>();
    let descending = |stem: &str| ascending(stem).rev().collect::<Vec<_>>();
    // An archive stores no names, so a nested archive can only be found by trying each two-digit number.
    let starting_with = |stem| {
        let matches = loose.iter().filter(|name| name.starts_with(stem) && name.ends_with(".MIX")).cloned();
        Vec::from_iter(matches.chain(ascending(stem)).collect::<BTreeSet<_>>())
    };
    match title {
        Title::TiberianSun => [
            named(&["PATCH", "PCACHE"]),
            descending("EXPAND"),
            descending("ECACHE"),
            if engine == Engine::OpenTs { Vec::new() } else { descending("ELOCAL") },
            named(&["TIBSUN", "CACHE", "LOCAL"]),
            named(if engine == Engine::Vinifera { &["GENERIC", "ISOGEN", "CONQUER"] } else { &["CONQUER"] }),
            starting_with("MAPS"),
            named(&["MULTI", "SOUNDS01", "SOUNDS"]),
            named(if engine == Engine::OpenTs { &["SCORES", "SCORES01"] } else { &["SCORES01", "SCORES"] }),
            starting_with("MOVIES"),
        ]
        .concat(),
        Title::RedAlert2 => [
            named(&["LANGUAGE"]),
            descending("EXPAND"),
            named(&["RA2", "CACHE", "LOCAL"]),
            starting_with("ECACHE"),
            starting_with("ELOCAL"),
            named(&["AUDIO", "CONQUER", "MULTI", "THEME"]),
        ]
        .concat(),
        Title::YurisRevenge => [
            named(&["LANGMD", "LANGUAGE"]),
            descending(&format!("EXPAND{suffix}")),
            named(&["RA2MD", "RA2", "CACHEMD", "CACHE", "LOCALMD", "LOCAL"]),
            starting_with("ECACHE"),
            starting_with("ELOCAL"),
            named(&["AUDIOMD", "AUDIO", "CONQMD", "CONQUER", "MULTIMD", "MULTI", "THEMEMD", "THEME", "ARES"]),
        ]
        .concat(),
    }
}

fn ascending(stem: &str) -> impl DoubleEndedIterator<Item = String> {
    (0..100).map(move |number| format!("{stem}{number:02}.MIX"))
}

/// The archives with a side's own art and music. `number` is 1 for GDI.
pub(super) fn side(number: usize, firestorm: bool) -> Vec<String> {
    let expansions =
        |stem| (0..100).rev().filter(move |_| firestorm).map(move |expansion| format!("E{expansion:02}{stem}"));
    let stems = expansions("SC").chain(["SIDEC".into()]).chain(expansions("SNC")).chain(["SIDENC".into()]);
    stems.map(|stem| format!("{stem}{number:02}.MIX")).collect()
}

/// The archives with a side's speech. `number` is 1 for GDI.
pub(super) fn speech(number: usize, firestorm: bool) -> Vec<String> {
    let expansion = firestorm.then(|| format!("E01VOX{number:02}.MIX"));
    [Some("SPEECH.MIX".into()), expansion, Some(format!("SPEECH{number:02}.MIX"))].into_iter().flatten().collect()
}

/// Whether Tiberian Sun, with any engine and side, ever opens an archive with this file name.
pub fn is_opened_by_tiberian_sun(file_name: &str) -> bool {
    let name = [file_name.to_ascii_uppercase()];
    // Vinifera opens every archive that the other engines do.
    whole_game(Title::TiberianSun, Engine::Vinifera, "", &name).contains(&name[0])
        || (1..100).any(|number| [side(number, true), speech(number, true)].concat().contains(&name[0]))
}

/// The bags, in search order. Under Ares, the last bag loaded wins when two have the same sample.
pub(super) fn bags(title: Title) -> Vec<String> {
    let numbered = (1..100).rev().map(|number| format!("AUDIO{number:02}.BAG"));
    match title {
        Title::TiberianSun => Vec::new(),
        Title::RedAlert2 => vec!["AUDIO.BAG".into()],
        Title::YurisRevenge => numbered.chain(["ARES.BAG".into(), "AUDIO.BAG".into()]).collect(),
    }
}

/// The stock sound effects are present if any one of these archives is.
pub(super) fn stock(title: Title) -> [&'static str; 2] {
    match title {
        Title::TiberianSun => ["TIBSUN.MIX", "SOUNDS.MIX"],
        Title::RedAlert2 => ["LANGUAGE.MIX", "AUDIO.MIX"],
        Title::YurisRevenge => ["LANGMD.MIX", "AUDIOMD.MIX"],
    }
}
