//! What every command shares: its input arguments and how it behaves at a terminal.

#![cfg(feature = "cli")]

mod cli_support;

use std::process::Stdio;

use cli_support::{Desk, Run, game_data, wav};
use ts_sound::{Config, Manager};

const GUN: &str = "[SoundList]\n1=Gun\n[Gun]\nLimit=1\nRange=1";

/// An archive whose one member is SOUND.INI.
fn mix_with_sound_ini(text: &str) -> Vec<u8> {
    const SOUND_INI_ID: u32 = 0x0849_7581;
    let size = text.len() as u32;
    [&[1, 0], [size, SOUND_INI_ID, 0, size].map(u32::to_le_bytes).as_flattened(), text.as_bytes()].concat()
}

#[test]
fn a_game_folder_gives_its_ini_files_from_archives_and_subfolders() {
    let desk = Desk::new()
        .with("game/MIX/local.mix", mix_with_sound_ini(GUN))
        .with("game/INI/Sound01.ini", "[Gun]\nLimit=2")
        .with("game/gun.wav", wav(&[1; 8]))
        .with("mine.ini", "[Gun]\nPriority=3");
    desk.run("show gun game mine.ini")
        .says("Range 1 SOUND.INI in LOCAL.MIX:5")
        .says("Limit 2 game/INI/Sound01.ini:2")
        .says("Priority 3 mine.ini:2")
        .says("game/gun.wav");
}

#[test]
fn the_command_and_the_manager_find_the_same_in_a_game_folder() {
    let desk = Desk::new()
        .with("local.mix", mix_with_sound_ini("[SoundList]\n1=Good\n2=Junk\n3=Gone\n[Good]\nLimit=200"))
        .with("INI/sound01.ini", "[SoundList]\n4=Spare")
        .with("good.wav", wav(&[1; 8]))
        .with("junk.wav", "x")
        .with("spare.wav", "x")
        .with("spare.aud", wav(&[1; 8]));
    let (mut manager, _mixer) = Manager::with_mixer(Config::default()).unwrap();
    let diagnostics = manager.mount_game(desk.path("")).unwrap();
    desk.run("check .").says(&diagnostics[0].message).says("4 sounds checked");
    for (name, is_heard) in [("Good", true), ("Junk", false), ("Gone", false), ("Spare", true)] {
        assert_eq!(manager.preload(manager.find(name).unwrap()), Ok(is_heard), "{name}");
        assert_eq!(
            desk.run(&format!("show {name} .")).says("It plays").out.contains("Nothing is heard"),
            !is_heard,
            "{name}"
        );
    }
}

#[test]
fn samples_are_beside_the_ini_file_unless_a_source_is_given() {
    let desk = Desk::new().with("mod/a.ini", GUN).with("mod/gun.wav", wav(&[1; 8])).with("empty/x", "");
    assert_eq!(desk.run("check mod/a.ini").status, 0);
    desk.run("check mod/a.ini --source empty").says("`Gun` is missing");
    assert_eq!(desk.run("check mod/a.ini --source empty --source mod").status, 0);
}

#[test_support::needs(game_data)]
#[test]
fn a_source_may_be_a_real_archive() {
    let data = game_data();
    let desk = Desk::new().with("a.ini", "[SoundList]\n1=01-N414");
    let run = Run::of(desk.command().args(["check", "a.ini", "--source"]).arg(data.join("mix/E01Vox02.mix")));
    assert_eq!(run.status, 0, "{run:?}");
}

#[test]
fn paths_may_have_spaces_and_any_letters() {
    let desk = Desk::new().with("мой mod/Töne 1.ini", GUN).with("мой mod/GUN.WAV", wav(&[1; 8]));
    Run::of(desk.command().args(["check", "мой mod/Töne 1.ini"])).says("1 sound checked: 0 warnings");
}

#[test]
fn inputs_that_cannot_be_used_are_named_with_the_cause() {
    let desk = Desk::new()
        .with("a.ini", GUN)
        .with("empty/x", "")
        .with("b.mix", "x")
        .with("big.ini", vec![b';'; (16 << 20) + 1]);
    desk.run("check absent.ini").fails("absent.ini: ");
    desk.run("check empty").fails("empty: found none of SOUND.INI, SOUND01.INI");
    desk.run("check b.mix").fails("--source");
    desk.run("check a.ini --source absent").fails("absent: ");
    desk.run("check a.ini --source b.mix").fails("b.mix: ");
    desk.run("check big.ini").fails("big.ini: an INI file may be at most 16 MiB");
    desk.run("check").fails("GAME_DIR|INI");
}

#[test]
fn a_games_unreadable_archive_is_a_warning() {
    let desk = Desk::new().with("SOUND.INI", GUN).with("EXPAND01.MIX", "x");
    assert_eq!(desk.run("check . --no-samples").says("EXPAND01.MIX").status, 1);
    assert!(desk.run("show Gun .").err.contains("EXPAND01.MIX"));
}

#[test]
fn settings_are_laid_over_the_files() {
    let desk = Desk::new().with("a.ini", GUN);
    desk.run("show Gun a.ini --set Limit=7 --set defaults.Volume=0.5 --set Channels=8 --set gun.Range=2")
        .says("Limit 7 --set")
        .says("Volume 50% --set, [Defaults]")
        .says("Range 2 --set")
        .says("all 8 voices");
    desk.run("show New a.ini --set SoundList.2=New --set Limit=9").says("New is sound 1").says("Limit 9");
}

#[test]
fn a_setting_that_would_do_nothing_is_refused() {
    let desk = Desk::new().with("a.ini", GUN);
    desk.run("show Gun a.ini --set Limt=1")
        .fails("--set Limt=1: the unknown key `Limt` is ignored; did you mean `Limit`?");
    desk.run("show Gun a.ini --set Limit=many").fails("has no number");
    desk.run("show Gun a.ini --set Gnu.Limit=1").fails("`Gnu` is not in [SoundList]; did you mean `Gun`?");
    desk.run("check a.ini --set Limit=1").fails("name a sound");
    desk.run("check a.ini --set Limit").fails("KEY=VALUE");
    desk.run("check a.ini --set Gun.Limit=").fails("a value after it");
    desk.run("check a.ini --set Gun.Limit=;1").fails("no brackets or `;`");
}

#[test]
fn every_help_has_examples() {
    for command in ["", "check", "show", "teams"] {
        Desk::new().run(&format!("{command} --help")).says("Examples:");
    }
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_status() {
    let desk = Desk::new().with("a.ini", format!("[S]\n{}", "x\n".repeat(5000)));
    let mut command = desk.command();
    let mut child =
        command.args(["check", "a.ini", "--all"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(1), &b""[..]));
}
