//! `play`, on a sound card that ALSA's file plugin stands in for.

#![cfg(all(feature = "playback", target_os = "linux"))]

mod cli_support;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use cli_support::{Desk, Run, wav};

/// The card takes audio as fast as it comes, so only what is not silence is kept.
const CARD: &str = "pcm.!default { type file slave.pcm { type null } file \"|tr -d '\\\\000' >heard.raw\" }";

fn desk(card: &str) -> Desk {
    // As a float, this level has no zero among its upper three bytes.
    let sample = wav(&[0x2AAA; 4000]);
    Desk::new().with("SOUND.INI", "[SoundList]\n0=GUN\n").with("GUN.WAV", sample).with("asound.conf", card)
}

fn play(desk: &Desk) -> Command {
    let mut command = desk.command();
    command.env("ALSA_CONFIG_PATH", desk.path("asound.conf")).args(["play", "GUN", "SOUND.INI"]);
    command
}

#[test]
fn the_whole_sound_reaches_the_card() {
    let desk = desk(CARD);
    assert_eq!(Run::of(&mut play(&desk)).says("Playing GUN").status, 0);
    // The top byte of a float from 1/8 to 1/2.
    let values = fs::read(desk.path("heard.raw")).unwrap().iter().filter(|&&byte| byte == 0x3E).count();
    assert!(values.abs_diff(2 * 24_000) < 100, "{values}");
}

#[test]
fn no_card_is_an_error_that_points_to_render() {
    Run::of(&mut play(&desk(""))).fails("`ts-sound render`");
}

#[test]
fn watch_plays_again_at_each_save_and_outlives_a_bad_one() {
    let desk = desk(CARD);
    let mut child = play(&desk).arg("--watch").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut out = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut err = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let first = out.next();
    let desk = desk.with("SOUND.INI", "[SoundList]\n0=GNU\n\n");
    let complaint = err.find(|line| line.starts_with("error"));
    let _desk = desk.with("SOUND.INI", "[SoundList]\n0=Gun\n");
    let second = out.next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!([first.unwrap(), second.unwrap()], ["Playing GUN", "Playing Gun"]);
    assert!(complaint.unwrap().contains("`GUN`"));
}
