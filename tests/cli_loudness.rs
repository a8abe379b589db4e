//! Levels in `show` and `check`.

#![cfg(feature = "cli")]

mod cli_support;

use std::f64::consts::TAU;
use std::process::Command;

use cli_support::{Desk, Run, game_data, wav};

/// A 1 kHz tone that peaks at `db`, after `silent_ms`. On both speakers it has the same value in LUFS (EBU Tech 3341).
fn tone_after(silent_ms: usize, ms: usize, db: f64) -> Vec<u8> {
    let value = |at: usize| (32_767.0 * 10_f64.powf(db / 20.0) * (TAU * at as f64 / 8.0).sin()).round() as i16;
    wav(&[vec![0; 8 * silent_ms], (0..8 * ms).map(value).collect()].concat())
}

fn tone(db: f64) -> Vec<u8> {
    tone_after(0, 500, db)
}

/// Each number in `text` that comes just before `unit`.
fn before(unit: &str, text: &str) -> Vec<f64> {
    let words: Vec<_> = text.split_whitespace().collect();
    words.windows(2).filter(|pair| pair[1].starts_with(unit)).filter_map(|pair| pair[0].parse().ok()).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 0.25);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[test]
fn show_gives_the_level_of_each_sample_however_short_and_of_a_play() {
    let desk = Desk::new()
        .with(
            "SOUND.INI",
            "[SoundList]\n0=IT\n[IT]\nSounds=LONG SHORT CLICK\nControl=RANDOM\nVolume=0.5\nVShift=-80 -50",
        )
        .with("LONG.WAV", tone_after(0, 2000, -23.0))
        .with("SHORT.WAV", tone_after(0, 399, -10.0))
        .with("CLICK.WAV", tone_after(0, 30, -33.0));
    let shown = desk.run("show IT SOUND.INI").out;
    let shown = shown.split("\nnote").next().unwrap();
    // A quarter of full volume is 20 dB down.
    for unit in ["LUFS", "dB"] {
        assert_near(&before(unit, shown), &[-23.0, -10.0, -33.0, -30.0]);
    }
    let unplayed = desk.run("show IT SOUND.INI --set Control=NORMAL --set Volume=1 --set VShift=0").out;
    assert_near(&before("LUFS", &unplayed)[3..], &[-23.0]);
}

#[test]
fn a_silent_sample_has_no_level() {
    let desk = Desk::new().with("SOUND.INI", "[SoundList]\n0=IT\n").with("IT.WAV", wav(&[0; 80]));
    assert!(!desk.run("show IT SOUND.INI").says("0.01 s silent").out.contains("LUFS"));
}

#[test_support::needs(game_data, ffmpeg)]
#[test]
fn ffmpeg_measures_a_real_sample_and_its_play_alike() {
    let sample = std::fs::read(game_data().join("wav/iggidea.wav")).unwrap();
    let desk = Desk::new().with("SOUND.INI", "[SoundList]\n0=IT\n[IT]\nVolume=0.3").with("IT.WAV", sample);
    desk.run("render IT SOUND.INI -o played.wav");
    let measured = ["IT.WAV", "played.wav"].map(|file| {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-i", file, "-af", "ebur128=dualmono=true", "-f", "null", "-"]).current_dir(desk.path(""));
        before("LUFS", Run::of(&mut ffmpeg).err.split("Summary").last().unwrap())[0]
    });
    assert_near(&before("LUFS", &desk.run("show IT SOUND.INI").out), &measured);
}

#[test]
fn variants_that_are_far_apart_are_noted() {
    let check = |control: &str, db| {
        let desk = Desk::new().with("SOUND.INI", format!("[SoundList]\n0=GUN\n[GUN]\nSounds=A B\nControl={control}\n"));
        desk.with("A.WAV", tone(-6.0)).with("B.WAV", tone(db)).run("check SOUND.INI")
    };
    let run = check("RANDOM", -30.0);
    assert_eq!(run.says("the variants of `GUN` are 24 dB apart: `B` is at -30 LUFS, `A` at -6").status, 0);
    check("RANDOM", -16.0).says("0 notes");
    check("ALL", -30.0).says("0 notes");
}

#[test]
fn a_sound_far_below_the_others_is_noted_with_a_volume_that_cures_it() {
    let desk = |sample: &str, keys: &str| {
        let others = "[A]\nSounds=LOUD\nVolume=50\n[B]\nSounds=LOUD\nVolume=50\n";
        let list = format!("[SoundList]\n0=A\n1=B\n2=LOW\n{others}[LOW]\nSounds={sample}\n{keys}\n");
        Desk::new().with("SOUND.INI", list).with("LOUD.WAV", tone(-6.0)).with("FAINT.WAV", tone(-36.0))
    };
    let turned_down = desk("LOUD", "Volume=5");
    turned_down.run("check SOUND.INI").says("`LOW` is 33 dB quieter").says("`Volume=0.5` brings it level");
    turned_down.run("check SOUND.INI --set LOW.Volume=0.5").says("0 notes");
    turned_down.run("check SOUND.INI --target ares").says("`Volume=50` brings it level");
    desk("FAINT", "").run("check SOUND.INI").says("export the sample 20 dB louder; it is at `Volume=1` already");
    desk("FAINT", "Volume=0.5").run("check SOUND.INI").says("write `Volume=1`, and export the sample 20 dB louder");
    desk("FAINT", "Control=LOOP").run("check SOUND.INI").says("0 notes");
}

#[test]
fn silence_before_a_sound_is_noted_and_sooner_before_a_shot() {
    let rules = "[General]\nName=A\n[VehicleTypes]\n0=TANK\n[TANK]\nPrimary=Cannon\n[Cannon]\nReport=SHOT\n";
    for (silent_ms, late) in [(100, [false, false]), (200, [true, false]), (400, [true, true])] {
        let desk = Desk::new().with("SOUND.INI", "[SoundList]\n0=SHOT\n1=TALK\n").with("RULES.INI", rules);
        let sample = tone_after(silent_ms, 100, -6.0);
        let found = desk.with("SHOT.WAV", &sample).with("TALK.WAV", &sample).run("check . --all").out;
        let is_late = |name| found.contains(&format!("`{name}` starts with {silent_ms} ms of silence"));
        assert_eq!(["SHOT", "TALK"].map(is_late), late, "{found}");
    }
}
