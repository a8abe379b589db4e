//! The archives that each game mounts, in its search order.

use std::collections::BTreeSet;

use super::layout::{Engine, Title};

/// The archives that stay mounted for the whole game. `loose` is the upper-case names of its loose files.
///
/// Those of a theater or a side hold no sound. Speech is mounted by the side, since the sides use the same names.
pub(super) fn whole_game(title: Title, engine: Engine, loose: &[String]) -> Vec<String> {
    let named = |stems: &[&str]| stems.iter().map(|stem| format!("{stem}.MIX")).collect::<Vec<_>>();
    let ascending = |stem| (0..100).map(move |number| format!("{stem}{number:02}.MIX"));
    let descending = |stem| ascending(stem).rev().collect::<Vec<_>>();
    // An archive stores no names, so only those with two digits can be found inside another.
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
            descending("EXPANDMD"),
            named(&["RA2MD", "RA2", "CACHEMD", "CACHE", "LOCALMD", "LOCAL"]),
            starting_with("ECACHE"),
            starting_with("ELOCAL"),
            named(&["AUDIOMD", "AUDIO", "CONQMD", "CONQUER", "MULTIMD", "MULTI", "THEMEMD", "THEME", "ARES"]),
        ]
        .concat(),
    }
}

/// The bags, in the order that they are searched: under Ares the pair that is loaded last wins a name.
pub(super) fn bags(title: Title) -> Vec<String> {
    let numbered = (1..100).rev().map(|number| format!("AUDIO{number:02}.BAG"));
    match title {
        Title::TiberianSun => Vec::new(),
        Title::RedAlert2 => vec!["AUDIO.BAG".into()],
        Title::YurisRevenge => numbered.chain(["ARES.BAG".into(), "AUDIO.BAG".into()]).collect(),
    }
}

/// The archives of which any one means that the game's own sound effects are there.
pub(super) fn stock(title: Title) -> [&'static str; 2] {
    match title {
        Title::TiberianSun => ["TIBSUN.MIX", "SOUNDS.MIX"],
        Title::RedAlert2 => ["LANGUAGE.MIX", "AUDIO.MIX"],
        Title::YurisRevenge => ["LANGMD.MIX", "AUDIOMD.MIX"],
    }
}
