//! `list` and `extract`.

#![cfg(feature = "cli")]

mod cli_support;

use std::fs;

use cli_support::{Desk, game_data, wav};

/// The ids of HORN.WAV and BELL.WAV in a MIX archive: the CRC-32 of a name whose length is a multiple of four.
const HORN: u32 = 0xC9E8_26C8;
const BELL: u32 = 0xBF44_55C5;

fn mix(members: &[(u32, &[u8])]) -> Vec<u8> {
    let (mut directory, mut body) = (Vec::new(), Vec::<u8>::new());
    for (id, data) in members {
        directory.extend([*id, body.len() as u32, data.len() as u32].map(u32::to_le_bytes).as_flattened());
        body.extend(*data);
    }
    [&(members.len() as u16).to_le_bytes()[..], &(body.len() as u32).to_le_bytes(), &directory, &body].concat()
}

/// A bag of 16-bit samples at 8,000 Hz. Each has one frame, whose value is its position from 1.
fn with_bag(desk: Desk, names: &[&str]) -> Desk {
    let mut index = [*b"GABA", 2_u32.to_le_bytes(), (names.len() as u32).to_le_bytes()].concat();
    for (name, at) in names.iter().zip(0..) {
        index.extend(name.bytes().chain([0; 16]).take(16));
        index.extend([2 * at, 2, 8000, 6, 0].map(u32::to_le_bytes).as_flattened());
    }
    let bag: Vec<_> = (1..=names.len() as i16).flat_map(i16::to_le_bytes).collect();
    desk.with("audio.idx", index).with("audio.bag", bag)
}

/// HORN is both loose and in the archive. BELL is only in the archive, and no list names it.
fn game() -> Desk {
    let archive = mix(&[(HORN, &wav(&[1; 4000])), (BELL, &wav(&[2; 2000])), (7, b"some art")]);
    Desk::new()
        .with("game/SOUNDS.MIX", archive)
        .with("game/SOUND.INI", "[SoundList]\n0=Horn\n")
        .with("game/horn.wav", wav(&[3; 80]))
}

fn names_in(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_archives_members_are_named_from_the_lists_at_hand() {
    let desk = game().with("more.ini", "[Ring]\nSounds=$bell,gong ; soft");
    desk.run("list game/SOUNDS.MIX")
        .says("SOUNDS.MIX: 3 files, 2 with audio")
        .says("HORN.WAV 8044 0.50 s 8000 Hz mono\n")
        .says(&format!("{BELL:08X} 4044 0.25 s 8000 Hz mono\n"))
        .says("00000007 8\n")
        .says("For 2 files only the hash");
    desk.run("list game/SOUNDS.MIX more.ini").says("BELL.WAV 4044 0.25 s");
}

#[test]
fn speech_inside_another_archive_is_found_and_its_stock_lines_are_named() {
    let (speech01_mix, line_01_n414_aud) = (0x9071_9A84, 0x80A1_1B45);
    let desk = game().with("game/TIBSUN.MIX", mix(&[(speech01_mix, &mix(&[(line_01_n414_aud, &wav(&[4; 800]))]))]));
    let run = desk.run("list game");
    assert_eq!(run.says("SPEECH01.MIX: 1 file, 1 with audio").out.matches("01-N414.AUD").count(), 1);
    desk.run("extract game -o out --sample 01-n414");
    assert_eq!(fs::read(desk.path("out/01-N414.wav")).unwrap(), wav(&[4; 800]));
}

#[test]
fn a_damaged_speech_archive_is_told_of_once_and_not_for_each_side() {
    let speech01_mix = 0x9071_9A84;
    let run = game().with("game/TIBSUN.MIX", mix(&[(speech01_mix, b"cut")])).run("list game");
    assert_eq!(run.err.matches("SPEECH01.MIX").count(), 1, "{run:?}");
}

#[test]
fn a_folder_is_listed_with_the_audio_of_its_archives() {
    let run = game().with("game/bad.ogg", "text").run("list game");
    run.says("game: 4 files, 1 with audio").says("horn.wav 204 0.01 s").says("bad.ogg 4 does not play: not a WAV");
    assert!(!run.says("HORN.WAV 8044").out.contains("00000007"), "{}", run.out);
}

#[test]
fn a_nameless_member_is_audio_only_if_it_is_marked_so() {
    let aud = |stated: u32| {
        [&22_050_u16.to_le_bytes()[..], &stated.to_le_bytes(), &stated.to_le_bytes(), &[0, 0], &[9; 40]].concat()
    };
    let run = Desk::new().with("a.mix", mix(&[(1, &aud(40)), (2, &aud(30))])).run("list a.mix");
    run.says("00000001 52 0.00 s 22050 Hz mono\n").says("00000002 52\n");
}

#[test]
fn archives_that_the_game_does_not_mount_come_last() {
    let desk =
        with_bag(Desk::new(), &["gong"]).with("mine.mix", mix(&[(HORN, &wav(&[1; 8]))])).with("horn.aud", wav(&[2; 8]));
    let desk = desk.with("SOUND.INI", "[SoundList]\n0=Horn");
    desk.run("list .").says("mine.mix: 1 file, 1 with audio; the game does not mount it").says("gong.wav");
    desk.run("extract . -o out").says("Wrote 2 samples");
    assert_eq!(fs::read(desk.path("out/horn.wav")).unwrap(), wav(&[2; 8]));
}

#[test]
fn what_cannot_be_listed_says_why() {
    let desk = Desk::new().with("notes.txt", "no archive").with("audio.bag", "");
    for path in ["absent.mix", "absent.wav", "absent.ini", "notes.txt", "audio.bag"] {
        desk.run(&format!("list {path}")).fails(path.split('.').next().unwrap());
    }
}

#[test]
fn the_copy_that_the_game_plays_is_extracted() {
    let desk = game();
    assert_eq!(desk.run("extract game -o out").says("Wrote 2 samples to out").status, 0);
    assert_eq!(fs::read(desk.path("out/horn.wav")).unwrap(), wav(&[3; 80]));
    assert_eq!(fs::read(desk.path(&format!("out/{BELL:08X}.wav"))).unwrap(), wav(&[2; 2000]));

    let desk = desk.with("game/horn.wav", "damaged");
    desk.run("extract game -o second --sample horn").says("Wrote 1 sample to");
    assert_eq!(fs::read(desk.path("second/HORN.wav")).unwrap(), wav(&[1; 4000]));
    desk.run("extract game -o third --sample hron").fails("there is no sample `hron`");
}

#[test]
fn a_sample_that_does_not_decode_is_named_and_stops_no_other() {
    let run = game().with("game/bad.aud", "").run("extract game -o out");
    assert!(
        run.says("Wrote 2 samples").status == 1 && run.err.contains("bad.aud in game: the file is empty"),
        "{run:?}"
    );
}

#[test]
fn a_file_that_is_there_is_replaced_only_by_force_and_an_input_never() {
    let desk = game().with("out/horn.wav", "edited");
    desk.run("extract game/horn.wav -o out").says("Kept 1 file");
    assert_eq!(fs::read(desk.path("out/horn.wav")).unwrap(), b"edited");
    desk.run("extract game/horn.wav -o out --force").says("Wrote 1 sample");
    assert_eq!(fs::read(desk.path("out/horn.wav")).unwrap(), wav(&[3; 80]));
    assert!(desk.run("extract game/horn.wav -o game --force").err.contains("a file that is being read"));

    // The archive's copy wins over the damaged one, which is an input all the same.
    let desk = desk.with("game/horn.wav", "damaged");
    assert_eq!(desk.run("extract game -o game --force --sample horn").status, 1);
    assert_eq!(names_in(&desk, "game"), ["SOUND.INI", "SOUNDS.MIX", "horn.wav"]);
    assert_eq!(fs::read(desk.path("game/horn.wav")).unwrap(), b"damaged");
}

#[test]
fn samples_are_chosen_by_pattern_and_by_sound() {
    let list =
        "[SoundList]\n0=Rifle\n1=Riot\n2=Lost\n[Rifle]\nSounds=gun1 GUN2\n[Riot]\nSounds=mob\n[Lost]\nSounds=mob gone";
    let desk = with_bag(Desk::new(), &["gun1", "gun2", "gun10", "mob"]).with("SOUND.INI", list);
    for (at, (options, status, written)) in [
        ("--sample GUN?", 0, &["gun1.wav", "gun2.wav"][..]),
        ("--sample *1* --sample mob.wav", 0, &["gun1.wav", "gun10.wav", "mob.wav"]),
        ("--sound rifle", 0, &["gun1.wav", "gun2.wav"]),
        ("--sound Ri* --sample gun10", 0, &["gun1.wav", "gun10.wav", "gun2.wav", "mob.wav"]),
        ("--sound Lost", 1, &["mob.wav"]),
    ]
    .into_iter()
    .enumerate()
    {
        let run = desk.run(&format!("extract audio.bag -o out{at} {options}"));
        assert_eq!((run.status, run.err.contains("`gone` was not found")), (status, status == 1), "{run:?}");
        assert_eq!(names_in(&desk, &format!("out{at}")), written);
    }
    desk.run("extract audio.bag -o out --sound Rifel").fails("there is no sound `Rifel`; did you mean `Rifle`?");
    desk.run("extract audio.bag -o out --sample Rifle").fails("give a sound's name with --sound");
    desk.run("extract audio.bag -o out --sample x*").fails("there is no sample `x*`");
}

#[test]
fn no_name_leads_out_of_the_folder_or_onto_another() {
    let desk = with_bag(Desk::new(), &["../up", "..\\up", "/root", "C:x", "nul", "com1.a", "", "a\u{1b}b", "plain"]);
    assert!(!desk.run("list audio.idx").says("9 files, 9 with audio").out.contains('\u{1b}'));
    desk.run("extract audio.bag -o in/out").says("Wrote 9 samples");
    assert_eq!(names_in(&desk, "in"), ["out"]);
    let expected = ["C_x", "_.._up", "_.._up~2", "_", "_com1.a", "_nul", "_root", "a_b", "plain"];
    assert_eq!(names_in(&desk, "in/out"), expected.map(|stem| format!("{stem}.wav")));
    assert_eq!(fs::read(desk.path("in/out/plain.wav")).unwrap(), wav(&[9]));
}

#[test_support::needs(game_data)]
#[test]
fn real_archives_give_all_their_samples() {
    for (archive, count) in [("bag/audio01.bag", 86), ("mix/E01Vox02.mix", 75)] {
        let desk = Desk::new();
        let status =
            desk.command().arg("extract").arg(game_data().join(archive)).args(["-o", "out"]).output().unwrap().status;
        assert!(status.success());
        desk.run("list out").says(&format!("out: {count} files, {count} with audio"));
    }
}

#[test]
fn the_manual_shows_a_real_listing() {
    let archive = mix(&[(HORN, &wav(&[1; 4000])), (BELL, &wav(&[2; 2000]))]);
    let run = Desk::new().with("SOUNDS.MIX", archive).with("SOUND.INI", "[SoundList]\n0=Horn").run("list SOUNDS.MIX");
    let manual = include_str!("../docs/modding.md").replace("\r\n", "\n");
    assert!(manual.contains(&format!("$ ts-sound list SOUNDS.MIX\n{}```", run.out)), "{}", run.out);
}

#[test]
fn an_audio_file_that_is_named_may_have_any_extension() {
    let desk = Desk::new().with("AOI.VAR", wav(&[5; 80]));
    desk.run("extract AOI.VAR -o out");
    assert_eq!(fs::read(desk.path("out/AOI.VAR.wav")).unwrap(), wav(&[5; 80]));
}
