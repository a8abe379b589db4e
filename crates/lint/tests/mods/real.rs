//! Real mods, whose faults are known.

use std::path::PathBuf;

use ts_sound_lint::{Checked, Mod, Options, Target};

use crate::assert_findings;

fn check(paths: &[&str], target: Option<Target>) -> Checked {
    let data = PathBuf::from(std::env::var_os("TS_SOUND_TEST_DATA").expect("TS_SOUND_TEST_DATA is not set"));
    let paths: Vec<_> = paths.iter().map(|path| data.join(path)).collect();
    ts_sound_lint::check(&Mod::open(&paths, &[], target).unwrap(), &Options::default(), &mut |_| {}).unwrap()
}

#[test_support::needs(game_data)]
#[test]
fn a_tiberian_sun_mod_has_its_one_fault_in_a_map() {
    let checked = check(&["mods/cncnet"], None);
    let expected = [("Warning sunstroke.map:69", "`SQUISHY6`"), ("Note :0", "stock")];
    assert_findings(&checked, |line| line.starts_with("Warning") || line.contains("missing"), &expected);
}

#[test_support::needs(game_data)]
#[test]
fn a_yuris_revenge_mod_has_no_false_alarm_for_lines_that_are_never_read() {
    let checked = check(&["mods/ulti", "mods/yr-maps/xmp06mw.map", "mods/yr-maps/2_urban_marine.map"], None);
    let is_about_use =
        |line: &str| ["rulesmd.ini:", "artmd.ini:", ".map:", "missing"].iter().any(|part| line.contains(part));
    let expected = [
        ("Warning rulesmd.ini:8380", "`ChronoMinerAttackCommand`"),
        ("Warning rulesmd.ini:8440", "`ChronoMinerAttackCommand`"),
        ("Warning 2_urban_marine.map:944", "`0`"),
        ("Note :0", "stock"),
    ];
    assert_findings(&checked, is_about_use, &expected);
    let uses = checked.bank.ids().flat_map(|sound| checked.uses(sound));
    // Its 15 actions stand on three lines, which name two, two and one sounds.
    assert_eq!(uses.filter(|found| found.file.ends_with("xmp06mw.map")).count(), 5);
}

#[test_support::needs(game_data)]
#[test]
fn of_the_stock_ids_only_vinifera_moves_any() {
    let is_about_ids = |line: &str| line.contains(" ids");
    for target in [Target::Original, Target::Plugin, Target::OpenTs] {
        assert_findings(&check(&["ts"], Some(target)), is_about_ids, &[]);
    }
    let moved = "`BOOP` is sound 273 in Vinifera and 343 in the original game; in all they differ on 71 ids";
    assert_findings(&check(&["ts"], Some(Target::Vinifera)), is_about_ids, &[("Note SOUND01.INI:364", moved)]);
}
