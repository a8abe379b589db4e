//! `ts-sound check`.

#![cfg(feature = "cli")]

mod cli_support;

use cli_support::{Desk, Run, game_data, wav};
use serde_json::{Value, json};

const LIST: &str = "[SoundList]\n1=Gun\n[Gun]\n";

/// The diagnostics of `check --json`, as `severity line: message`.
fn diagnostics(run: &Run) -> Vec<String> {
    let json: Value = serde_json::from_str(&run.out).unwrap();
    let line = |found: &Value| {
        format!("{} {}: {}", found["severity"].as_str().unwrap(), found["line"], found["message"].as_str().unwrap())
    };
    json["diagnostics"].as_array().unwrap().iter().map(line).collect()
}

/// Asserts that `text` gets one diagnostic for each of `expected`: how it starts, and words that it has.
#[track_caller]
fn assert_finds(text: &str, flags: &str, expected: &[(&str, &str)]) {
    let found = diagnostics(&Desk::new().with("a.ini", text).run(&format!("check a.ini --json --no-samples {flags}")));
    let fits = |(found, (start, words)): (&String, &(&str, &str))| {
        found.starts_with(&format!("{start}:")) && found.contains(words)
    };
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(fits), "{text}\n{found:#?}");
}

/// The same for the keys of one sound, which start at line 4.
#[track_caller]
fn assert_keys(keys: &str, expected: &[(&str, &str)]) {
    assert_finds(&format!("{LIST}{keys}"), "", expected);
}

#[test]
fn a_diagnostic_shows_its_line_and_the_likely_fix() {
    let run = Desk::new().with("a.ini", format!("{LIST}  Volmue=50 ; softer")).run("check a.ini --no-samples");
    let expected = "\
warning[unknown-key]: the unknown key `Volmue` is ignored
 --> a.ini:4:3
  |
4 |   Volmue=50 ; softer
  |   ^^^^^^
  |
  = help: did you mean `Volume`?

1 sound checked: 1 warning, 0 notes
";
    assert_eq!((&*run.out, &*run.err), (expected, ""));
}

#[test]
fn json_has_severity_name_position_and_message() {
    let run = Desk::new().with("a.ini", format!("{LIST}Volume50")).run("check a.ini --no-samples --json");
    let message = "`Volume50` has no `=` and is skipped; did you mean `Volume=50`?";
    let expected = json!({ "diagnostics": [{ "severity": "warning", "name": "missing-equals", "file": "a.ini", "line": 4, "column": 1, "message": message }] });
    assert_eq!(serde_json::from_str::<Value>(&run.out).unwrap(), expected);
}

#[test]
fn only_warnings_fail_a_mods_ci_and_trouble_is_told_apart() {
    let desk = Desk::new().with("clean.ini", LIST).with("note.ini", format!("{LIST}Volume=0")).with("bad.ini", "[Gun");
    for flags in ["", "--json"] {
        let status = |name| desk.run(&format!("check {name}.ini --no-samples {flags}")).status;
        assert_eq!(["clean", "note", "bad", "absent"].map(status), [0, 0, 1, 2]);
    }
    assert!(diagnostics(&desk.run("check absent.ini --json"))[0].starts_with("error 0: absent.ini: "));
}

#[test]
fn misspelt_flags_and_sections_get_a_suggestion() {
    assert_keys("Control=RANDMO", &[("warning 4", "did you mean `RANDOM`?")]);
    assert_keys("[Default]\nLimit=1", &[("warning 4", "did you mean `Defaults`")]);
    assert_finds("[SoundList]\n1=Cannon\n[Canon]\nLimit=1", "", &[("warning 3", "did you mean `Cannon`")]);
    assert_finds("[SoundLsit]\n1=Gun", "", &[("warning 1", "no sound is listed"), ("warning 1", "`SoundList`")]);
}

#[test]
fn an_unlisted_section_is_not_taken_for_a_sound_that_has_its_own() {
    assert_keys("[Gun2]\nLimit=1", &[("warning 4", "add its name at the end of [SoundList]")]);
}

#[test]
fn a_list_entry_behind_slashes_is_still_listed() {
    assert_finds(
        "[SoundList]\n// old ones\n//1=Gun\n#2=Bomb",
        "",
        &[("warning 3", "still lists"), ("warning 4", "`;`")],
    );
}

#[test]
fn a_key_given_twice_is_a_slip_only_within_one_file() {
    assert_keys("Limit=1\nRange=2\nlimit=2\nRange=2", &[("warning 4", "line 6 replaces it with `limit=2`")]);
    let desk = Desk::new().with("a.ini", format!("{LIST}Limit=1")).with("b.ini", "[Gun]\nLimit=2");
    assert_eq!(desk.run("check a.ini b.ini --no-samples").status, 0);
}

#[test]
fn a_volume_that_looks_like_a_factor_is_a_percentage() {
    assert_keys("Volume=1.5", &[("warning 4", "means 1.5 %")]);
    assert_keys("[Defaults]\nMinVolume=2,0", &[("warning 5", "means 2 %")]);
    for volume in ["1.0", "0.5", "1.5%", "5", "12.5"] {
        assert_keys(&format!("Volume={volume}"), &[]);
    }
}

#[test]
fn keys_that_have_no_effect_are_warned_of_on_their_own_lines() {
    assert_keys(
        "Loop=3\nDelay=100\nMinVolume=50",
        &[("warning 4", "without LOOP"), ("warning 5", "without LOOP or PREDELAY"), ("warning 6", "without GLOBAL")],
    );
    assert_keys("LoopLimit=3", &[("warning 4", "without LOOP")]);
    assert_keys("Control=LOOP\nLoop=3\nLoopLimit=4", &[("warning 6", "beside `Loop=3`")]);
    assert_keys("Loop=3\nDelay=100\nMinVolume=50\n[Defaults]\nControl=LOOP\nType=GLOBAL", &[]);
    assert_keys("Delay=100\nControl=PREDELAY", &[]);
    assert_keys("[Defaults]\nLoop=3\nDelay=100\nMinVolume=50", &[]);
}

#[test]
fn what_is_merely_worth_knowing_is_a_note() {
    assert_keys("Control=RANDOM ALL", &[("note 4", "RANDOM has no effect")]);
    assert_keys("Control=RANDOM SEQUENTIAL", &[("note 4", "SEQUENTIAL has no effect")]);
    assert_keys("Control=PREDELAY INTERRUPT\nLimit=0", &[("note 4", "no Delay"), ("note 4", "no Limit")]);
    assert_keys("Control=LOOP\nDelay=2 5\nVolume=0", &[("note 5", "milliseconds"), ("note 6", "never played")]);
}

#[test]
fn counts_that_leave_no_body_are_warned_of_where_they_are_given() {
    assert_keys("Sounds=a b c\nControl=ALL ATTACK\nDecay=2", &[("warning 6", "1 attack and 2 decay samples")]);
    assert_keys("Sounds=a b\nControl=ALL ATTACK DECAY", &[("warning 5", "no body")]);
    assert_keys("[Defaults]\nAttack=1", &[("warning 2", "leave `[Gun]` no body")]);
    assert_keys("Sounds=a b c\nControl=ATTACK DECAY", &[]);
}

#[test]
fn samples_and_places_that_can_never_be_heard_are_warned_of() {
    assert_keys("Sounds=a b c\nControl=ATTACK", &[("warning 4", "only `b` is ever played")]);
    assert_keys("Type=SHROUD SHROUDED", &[("warning 4", "heard nowhere")]);
}

#[test]
fn samples_that_are_missing_undecodable_or_cut_are_named() {
    let good = wav(&[1; 800]);
    let desk = Desk::new()
        .with("a.ini", "[SoundList]\n1=Gun\n2=Bomb\n3=<none>\n[Gun]\nControl=ALL\nSounds=good gone junk cut GONE")
        .with("GOOD.wav", &good)
        .with("junk.aud", "not a sound")
        .with("cut.wav", &good[..1000]);
    let found = diagnostics(&desk.run("check a.ini --json"));
    let starts = [
        "warning 3: the sample `Bomb` is missing",
        "warning 7: the sample `gone` is missing",
        "warning 7: the sample `junk` does not decode",
        "warning 7: the sample `cut` is damaged",
    ];
    assert!(found.len() == 4 && found.iter().zip(starts).all(|(found, start)| found.starts_with(start)), "{found:#?}");
    assert_eq!(desk.run("check a.ini --no-samples").status, 0);
}

#[test]
fn repeats_are_folded_except_in_json_and_on_request() {
    let sounds: String = (0..9).map(|n| format!("[SoundList]\n{n}=S{n}\n[S{n}]\nVolume=11{n}\n")).collect();
    let desk = Desk::new().with("a.ini", sounds + "Limt=1");
    let folded = desk.run("check a.ini --no-samples");
    folded.says("9 of this kind").says("a.ini:8: `Volume=111`").says("9 sounds checked: 10 warnings");
    assert_eq!(folded.out.matches("warning[").count(), 2);
    assert_eq!(desk.run("check a.ini --no-samples --all").out.matches("warning[").count(), 10);
    assert_eq!(diagnostics(&desk.run("check a.ini --no-samples --json")).len(), 10);
}

#[test]
fn a_setting_needs_no_exact_case_on_an_engine_that_does() {
    assert_finds(&format!("{LIST}Volume=0.8"), "--target opents --set gun.volume=0.5 --set defaults.range=9", &[]);
}

#[test]
fn lines_that_vinifera_reads_otherwise_are_found_on_request() {
    let file = |keys: &str| format!("{LIST}{keys}\n[Defaults]\nRange=9\nLimit=9\n[Gun]\nControl=LOOP,ALL");
    for (line, words) in [
        ("Sounds=a b", "commas"),
        ("Priority=HIGH", "not a word"),
        ("Volume=50", "fraction"),
        ("Volume=0,5", "fraction"),
        ("Limit=33", "at most 32"),
        ("Loop=2", "LoopLimit"),
        ("Delay=500", "seconds"),
        ("FShift=5", "pair"),
        ("VShift=-5,5", "from 0 to 100"),
        ("Attack=0", "no such key"),
        ("Type=shroud", "UNSHROUDED"),
    ] {
        assert_finds(&file(line), "", &[]);
        assert_finds(&file(line), "--target vinifera", &[("warning 4", words)]);
    }
    let portable = "Sounds=a, b\nPriority=100\nVolume=0.5\nLoopLimit=2\nFShift=-5,5\nType=UNSHROUDED";
    assert_finds(&file(portable), "--target vinifera", &[]);
    assert_finds(&file("Delay=0.5"), "--target vinifera", &[]);
    assert_finds(
        "[SoundList]\n1=Gun\n[General]\nChannels=8\n[Defaults]\nLimit=2\nFShift=-5,5",
        "--target vinifera",
        &[("note 1", "no Range get 10"), ("warning 4", "channels"), ("warning 7", "[Defaults] has only")],
    );
}

#[test]
fn sequences_that_vinifera_plays_otherwise_are_found_on_request() {
    for (keys, expected) in [
        ("Sounds=a,b\nControl=LOOP,RANDOM", &[("warning 5", "for each cycle")][..]),
        ("Sounds=a,b\nControl=RANDOM", &[]),
        ("Sounds=a,b\nControl=LOOP,ALL\nDelay=0.5", &[("warning 6", "after every sample")]),
        ("Control=LOOP,PREDELAY\nDelay=0.5", &[("warning 5", "not between cycles")]),
        ("Sounds=a,b\nControl=LOOP,DECAY", &[("warning 5", "when the sound is stopped")]),
    ] {
        let text = format!("{LIST}{keys}\n[Defaults]\nRange=9\nLimit=9");
        assert_finds(&text, "", &[]);
        assert_finds(&text, "--target vinifera", expected);
    }
}

const RULES: &str = "[AudioVisual]\n[InfantryTypes]\n1=E1\n[E1]\nVoiceDie=Gnu";

#[test]
fn a_folder_says_what_it_holds_and_shows_the_line_that_uses_an_unlisted_sound() {
    let desk = Desk::new().with("INI/Base/Sound.ini", LIST).with("INI/Rules.ini", RULES).with("Maps/a.map", "");
    let run = desk.run("check . --no-samples");
    run.says("`Gnu` is not in [SoundList]").says("--> ./INI/Rules.ini:5:10").says("5 | VoiceDie=Gnu");
    let found = "note: found Tiberian Sun, laid out with the client's INI/Base: Sound.ini, Rules.ini, 1 map\n";
    assert!(run.status == 1 && run.err.starts_with(found), "{run:?}");
}

#[test]
fn other_files_are_not_taken_for_a_sound_list() {
    let desk =
        Desk::new().with("a.ini", LIST).with("b.ini", RULES).with("c.ini", "[E1]\nCameo=x").with("d.map", "[Map]");
    let desk = desk.with("e.ini", "[Themes]\n1=Gloom\n[Gloom]\nName=Gloom").with("f.wav", wav(&[1; 8]));
    desk.run("check b.ini").fails("b.ini holds rules, and is no sound list");
    desk.run("check c.ini").fails("c.ini holds art");
    desk.run("check d.map").fails("d.map holds a map");
    desk.run("check f.wav").fails("f.wav: an audio file is no INI file");
    desk.run("check e.ini --no-samples").says("0 warnings, 0 notes");
    desk.run("check a.ini b.ini c.ini d.map e.ini --no-samples").says("did you mean `Gun`?").says("1 warning,");
    desk.with("g.ini", "version https://git-lfs.github.com/spec/v1\n").run("check g.ini").fails("git lfs pull");
}

#[test]
fn a_sound_list_named_alone_is_read_alone() {
    let desk = Desk::new().with("sound.ini", LIST).with("rules.ini", RULES).with("gun.wav", wav(&[0; 8]));
    let run = desk.run("check sound.ini");
    assert_eq!((&*run.out, &*run.err), ("1 sound checked: 0 warnings, 0 notes\n", ""));
}

#[test]
fn ids_are_compared_with_an_older_list_on_request() {
    let desk = Desk::new().with("old.ini", LIST).with("new.ini", "[SoundList]\n0=Bomb\n1=Gun");
    assert_eq!(desk.run("check new.ini --no-samples").status, 0);
    assert_eq!(desk.run("check new.ini --no-samples --against old.ini").says("shifted from 0 to 1").status, 1);
    desk.run("check new.ini --against absent.ini").fails("absent.ini: ");
}

#[test]
fn the_manual_shows_real_output() {
    let page = include_str!("../docs/checking.md").replace("\r\n", "\n");
    let blocks: Vec<_> = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect();
    let [("ini", list), ("ini", rules), ("console", shown), ..] = blocks[..] else { panic!("{blocks:?}") };
    let desk = Desk::new().with("MyMod/INI/Sound01.ini", list).with("MyMod/INI/Rules.ini", rules);
    let run = desk.with("MyMod/siren.wav.wav", wav(&[1; 8])).run("check MyMod");
    assert_eq!(format!("$ ts-sound check MyMod\n{}{}", run.err, run.out).replace('\\', "/"), shown);
}

#[test]
fn a_files_text_cannot_steer_the_terminal() {
    let desk = Desk::new().with("a.ini", "[SoundList]\n1=a\x1b]0;b\n2=c\x1b[2Jd\x07e\n[c\x1b[2J]\nx\u{9b}y");
    let run = Run::of(desk.command().args(["check", "a.ini", "--all"]).env("CLICOLOR_FORCE", "1"));
    assert!(run.out.contains("\x1b[1m") && !run.out.contains("\x1b[2J") && !run.out.contains("\x1b]"), "{run:?}");
    assert!(!run.out.contains(['\x07', '\u{9b}']));
}

#[test]
fn no_command_prints_a_control_character_of_a_name_or_a_path() {
    const NAME: &str = "a\u{9b}2J\u{7f}\u{202e}b";
    let desk = Desk::new()
        .with(&format!("{NAME}/sound.ini"), format!("[SoundList]\n1={NAME}\n[{NAME}]\nLimit=1\nx{NAME}=1\ny{NAME}=1\n"))
        .with(&format!("{NAME}/{NAME}.wav"), wav(&[9000; 800]))
        .with(&format!("{NAME}/ai.ini"), format!("[TeamTypes]\n0={NAME}\n[{NAME}]\nName={NAME}\n"))
        .with("s", format!("0 play {NAME} times=3 every=10\n"));
    for command in [
        "check N",
        "check N --all",
        "check N --json",
        "check N --write-baseline -",
        "check N --allow N",
        "check N/N --json",
        "check N --set N",
        "check --N",
        "N/N",
        "show N N",
        "why s N",
        "teams N",
        "list N",
        "render N N -o N/out.wav",
        "extract N -o outN",
        "pack N -o N.mix",
        "report N -o reportN",
    ] {
        let Run { out, err, .. } = Run::of(desk.command().args(command.replace('N', NAME).split(' ')));
        let printed = out + &err;
        assert!(!printed.is_empty() && !printed.contains(['\u{9b}', '\u{7f}', '\u{202e}']), "{command}: {printed:?}");
    }
    let json: Value = serde_json::from_str(&desk.run(&format!("check {NAME} --json")).out).unwrap();
    assert!(json["diagnostics"][0]["file"].as_str().unwrap().starts_with(NAME));
}

#[test]
fn a_column_counts_characters_and_points_at_the_word_at_fault() {
    let desk = Desk::new().with("sound.ini", "[SoundList]\n1=Tür2\n[Tür2]\n\tControl = LOOP RANDMO");
    let desk = desk.with("rules.ini", RULES.replace("Gnu", "Tür2,Tür"));
    let json: Value = serde_json::from_str(&desk.run("check . --no-samples --json").out).unwrap();
    assert_eq!([0, 1].map(|at| &json["diagnostics"][at]["column"]), [17, 15]);
    desk.run("check . --no-samples").says("rules.ini:5:15").says("| ^^^\n");
}

#[test]
fn the_engine_is_told_from_the_folder_or_from_the_game_that_it_is_laid_over() {
    let desk = Desk::new().with("mod/sound.ini", format!("{LIST}Limit=2\n"));
    let unknown = desk.run("check mod --no-samples");
    assert!(unknown.status == 0 && unknown.err.contains("no file shows which engine"), "{unknown:?}");

    let desk = desk.with("game/Game.exe", "").with("game/sound.ini", format!("{LIST}Limit=2\n"));
    for line in ["check game --no-samples", "check mod --source game --no-samples"] {
        let run = desk.run(line);
        assert!(
            run.says("ignored by the original game").err.contains("Game.exe shows that the engine is the original")
        );
    }
    assert_eq!(desk.run("check game --no-samples --target opents").status, 0);
    let run = desk.with("game/ts-sound.ini", "").run("check game --no-samples");
    assert!(run.status == 0 && run.err.contains("the plug-in"), "{run:?}");
}

#[test_support::needs(game_data)]
#[test]
fn the_stock_pair_gets_no_diagnostic() {
    let data = game_data();
    let run = Run::of(Desk::new().command().args(["check", "--no-samples"]).arg(data.join("ts")));
    assert_eq!((run.status, &*run.out), (0, "344 sounds checked: 0 warnings, 0 notes\n"));
}

#[test_support::needs(game_data)]
#[test]
fn a_real_mods_hundreds_of_repeats_fold_and_its_typos_stand_out() {
    let data = game_data();
    let run = Run::of(Desk::new().command().arg("check").arg(data.join("ini/yr-emergency-soundmd.ini")));
    run.says("did you mean `DemolDie`").says("did you mean `MinVolume`?").says("did you mean `Volume=50`?");
    assert!(run.out.matches("-->").count() <= 20, "{}", run.out);
}

#[test]
fn a_mod_is_laid_over_the_game_that_is_given_as_its_source() {
    let empty_archive = [&[1, 0][..], &[0; 16]].concat();
    let desk = Desk::new()
        .with("game/SOUNDS.MIX", empty_archive)
        .with("game/SOUND.INI", "[SoundList]\n0=GUN")
        .with("game/GUN.WAV", wav(&[4000, -4000, 0]))
        .with("zip/mod/SOUND.INI", "[SoundList]\n0=GUN\n1=HORN");
    desk.run("check zip/mod --source game").says("`HORN`").says("2 sounds checked: 1 warning");
    desk.run("check zip").fails("mod has one");
}

#[test]
fn a_sample_named_in_a_code_page_is_not_taken_for_a_path() {
    Desk::new().with("SOUND.INI", b"[SoundList]\n0=T\xDCR").run("check SOUND.INI").says("the sample `TÜR` is missing");
}

#[test]
fn a_list_of_yuris_revenge_that_is_named_alone_has_that_games_meanings() {
    let desk = Desk::new().with("soundmd.ini", "[SoundList]\n0=GUN\n[GUN]\nVolume=0.5");
    desk.run("check soundmd.ini").says("[fraction-as-percent]");
}
