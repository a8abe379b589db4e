//! Tiny mods with known right answers, read in place from the `mistakes` folder of the test data.

#![cfg(feature = "cli")]

mod cli_support;

use cli_support::{Desk, Run, game_data};
use serde_json::Value;

fn run(case: &str, line: &str) -> Run {
    Run::of(Desk::new().command().current_dir(game_data().join("mistakes").join(case)).args(line.split(' ')))
}

/// Asserts that `check` gives these warnings and no other, each as its name and words of its message.
#[track_caller]
fn assert_warns(case: &str, arguments: &str, expected: &[(&str, &str)]) {
    let run = run(case, &format!("check {arguments} --json"));
    let json: Value = serde_json::from_str(&run.out).unwrap();
    let warnings: Vec<_> =
        json["diagnostics"].as_array().unwrap().iter().filter(|it| it["severity"] != "note").collect();
    let fits = |(found, (name, words)): (&&Value, &(&str, &str))| {
        found["name"] == *name && found["message"].as_str().unwrap().contains(words)
    };
    assert!(warnings.len() == expected.len() && warnings.iter().zip(expected).all(fits), "{case}: {}", run.out);
    assert_eq!(run.status, i32::from(!expected.is_empty()));
}

#[test_support::needs(game_data)]
#[test]
fn the_original_game_is_judged_by_its_own_rules() {
    assert_warns("theme-side", "m --target original", &[("unknown-side", "no side hears"); 2]);
    assert_warns("bom", "m --target original --no-samples", &[("file-encoding", "sees no list")]);
    assert_warns("loose-speech", "m --target original", &[("unplayable-audio", "plays only AUD")]);
    let keys = [
        ("ignored-key", "`MoveSound`"),
        ("ignored-key", "`DieSound`"),
        ("ignored-key", "`CreateSound`"),
        ("unknown-key", "did you mean `VoiceSelect`?"),
        ("missing-equals", "`VoiceMove GUN`"),
        ("misplaced-key", "`Report`"),
    ];
    assert_warns("ra2-keys", "m --target original --no-samples", &keys);
    let unread = [
        ("unplayable-audio", "GUN.wav"),
        ("ignored-key", "CrossFade"),
        ("ignored-key", "Sound=OTHER"),
        ("ignored-key", "Volume=0.5"),
        ("ignored-file", "EVA.ini"),
    ];
    assert_warns("theme-keys", "m --target original", &unread);
    let replay = run("original-simulated", "why b.scene m --target original");
    replay.fails("can replay only ts-sound's engine");
    assert_eq!(replay.out, "");
}

#[test_support::needs(game_data)]
#[test]
fn vinifera_is_judged_by_its_own_rules() {
    run("vinifera-flac", "show GUN m --target vinifera").says("is m/GUN.flac, which hides m/GUN.wav");
    assert_warns("vinifera-eva", "m --target vinifera", &[("silent-announcements", "are silent")]);
}

#[test_support::needs(game_data)]
#[test]
fn changed_ids_are_found_in_maps() {
    let shifted = [("shifted-id", "`A`"), ("changed-id", "theme 1 is `A`, but `B`")];
    assert_warns("theme-shift", "m --against old --no-samples", &shifted);
    assert_warns("removed-none", "m --against old --no-samples", &[("changed-id", "sound 1 is `<none>`")]);
}

#[test_support::needs(game_data)]
#[test]
fn files_are_found_as_the_game_finds_them() {
    assert_eq!(run("stock-near-miss", "check m").says("note[perhaps-stock]").says("0 warnings, 1 note").status, 0);
    run("idx-without-bag", "check m").says("warning[index-without-bag]").says("1 warning, 0 notes");
    run("ansi-sample", "check m").says("0 warnings, 0 notes");
    assert_warns("addon-over-renamed", "addon --source base --no-samples", &[]);
    assert!(run("mental-omega", "check m").says("1 sound checked: 0 warnings").err.contains("found Yuri's Revenge"));
    // Only Yuri's Revenge has this default.
    run("mental-omega", "show A m/soundmo.ini").says("Limit 5 built in");
    assert_warns("mental-omega", "m/soundmo.ini --no-samples", &[]);
}

#[test_support::needs(game_data)]
#[test]
fn uneven_variants_are_a_note() {
    // ffmpeg measures 23.4 LU between the two, and 24.0 dB between their peaks.
    assert_eq!(run("loudness", "check m").says("are 23 dB apart").says("peaks are 24 dB apart").status, 0);
}

#[test_support::needs(game_data)]
#[test]
fn the_most_frequent_cause_comes_first() {
    let run = run("fold-hides", "check m --no-samples");
    assert!(run.says("`BOOM` 40 times").out.starts_with("warning[unlisted-sound]: `BOOM`"), "{}", run.out);
}
