//! `ts-sound check` in a mod's CI: names, folding, `--allow` and baselines.

#![cfg(feature = "cli")]

mod cli_support;

use std::collections::HashSet;
use std::fs;

use cli_support::{Desk, Run};

const LIST: &str = "[SoundList]\n1=Gun\n2=Bomb\n[Gun]\nVolmue=50\n[Bomb]\nRange=far\n";
const RULES: &str = "[AudioVisual]\n[InfantryTypes]\n1=E1\n2=E2\n[E1]\nVoiceDie=Gun,Scream\n[E2]\nVoiceDie=Scream\n";
const CHECK: &str = "check mod --no-samples --baseline known";

/// A mod with four warnings, which are recorded in `known`.
fn recorded() -> Desk {
    let desk = Desk::new().with("mod/INI/Sound.ini", LIST).with("mod/INI/Rules.ini", RULES);
    assert_eq!(desk.run("check mod --no-samples --write-baseline known").says("4 warnings").status, 0);
    desk
}

#[test]
fn a_baseline_of_the_first_version_is_written_and_read() {
    let expected = [
        "warning not-a-number INI/Sound.ini [Bomb] Range=far",
        "warning unknown-key INI/Sound.ini [Gun] Volmue",
        "warning unlisted-sound INI/Rules.ini [E1] VoiceDie=Scream",
        "warning unlisted-sound INI/Rules.ini [E2] VoiceDie=Scream",
    ];
    let desk = recorded();
    let written = fs::read_to_string(desk.path("known")).unwrap();
    assert_eq!(written.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>(), expected);

    let stored = format!("# ts-sound baseline 1\n{}\n", expected.join("\n"));
    let utf16: Vec<_> = format!("\u{feff}{stored}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [stored.clone().into_bytes(), format!("\u{feff}{stored}").replace('\n', " \r\n").into(), utf16] {
        fs::write(desk.path("known"), saved).unwrap();
        assert_eq!(desk.run(CHECK).says("0 new warnings").says("hides 4 warnings").status, 0);
    }
}

#[test]
fn known_warnings_stay_hidden_when_lines_and_the_mod_itself_move() {
    let list = "; New\n[Bomb]\n  Range = far ; why\n[Gun]\nLimit=2\nVolmue=60\n[SoundList]\n1=Gun\n2=Bomb\n";
    let rules = format!("\n\n{}", RULES.replace("Gun,Scream", "Scream,Bomb,Gun")).replace('\n', "\r\n");
    let desk = recorded().with("a/b c/INI/Sound.ini", list).with("a/b c/INI/Rules.ini", rules);
    for (folder, path) in [("", desk.path("a/b c")), ("a", "b c/".into()), ("a/b c", ".".into())] {
        let mut command = desk.command();
        command.current_dir(desk.path(folder)).arg("check").arg(path).arg("--no-samples").arg("--baseline");
        assert_eq!(Run::of(command.arg(desk.path("known"))).says("hides 4 warnings").status, 0);
    }
}

#[test]
fn only_new_warnings_are_shown_and_fail() {
    // The same mistake on another key, and another mistake on a line that has a known one.
    let desk = recorded().with("mod/INI/Rules.ini", RULES.replace("Gun,Scream", "Scream,Yell") + "VoiceMove=Scream\n");
    let run = desk.run(&format!("{CHECK} --all"));
    run.says("Rules.ini:6:17").says("Rules.ini:9:11").says("2 new warnings");
    assert_eq!((run.status, run.out.matches("-->").count()), (1, 2));
    assert_eq!(desk.run(&format!("{CHECK} --json")).out.matches("\"severity\"").count(), 2);
}

#[test]
fn a_fixed_warning_does_not_pay_for_a_new_one() {
    let desk = recorded().with("mod/INI/Sound.ini", LIST.replace("Volmue=50", "Volume=50"));
    assert_eq!(desk.run(CHECK).says("1 warning that the mod no longer has").status, 0);
    let desk = desk.with("mod/INI/Sound.ini", LIST.replace("Volmue=50", "Limt=2"));
    assert_eq!(desk.run(CHECK).says("`Limt`").status, 1);
}

#[test]
fn writing_a_baseline_replaces_only_a_baseline_or_an_empty_file() {
    let desk = recorded().with("notes.txt", "About the\n# ts-sound baseline 1\n").with("empty", "");
    for name in ["mod/INI/Rules.ini", "notes.txt"] {
        let before = fs::read(desk.path(name)).unwrap();
        desk.run(&format!("check mod --write-baseline {name}")).fails("exists and is not a baseline");
        assert_eq!(fs::read(desk.path(name)).unwrap(), before);
    }
    let before = fs::read(desk.path("known")).unwrap();
    desk.run("check absent --write-baseline known").fails("absent");
    assert_eq!(fs::read(desk.path("known")).unwrap(), before);
    for name in ["known", "empty"] {
        assert_eq!(desk.run(&format!("check mod --no-samples --write-baseline {name}")).status, 0);
        assert_eq!(fs::read(desk.path(name)).unwrap(), before);
    }
}

#[test]
fn a_baseline_that_cannot_be_used_is_an_error() {
    let desk =
        recorded().with("later", "# ts-sound baseline 2\n").with("merged", "# ts-sound baseline 1\n<<<<<<< HEAD\n");
    desk.run("check mod --baseline absent").fails("absent: ");
    desk.run("check mod --baseline mod/INI/Sound.ini").fails("is not a baseline");
    desk.run("check mod --baseline later").fails("a later ts-sound");
    desk.run("check mod --baseline merged").fails("merged:2: ");
}

#[test]
fn a_kind_is_turned_off_by_its_name() {
    let desk = recorded();
    assert_eq!(desk.run("check mod --no-samples --allow unlisted-sound").says("2 warnings").status, 1);
    assert_eq!(desk.run("check mod --no-samples --allow unlisted-sound,unknown-key --allow not-a-number").status, 0);
    desk.run("check mod --allow unlisted-sonud").fails("did you mean `unlisted-sound`?");
    desk.run("check").fails("required");
}

#[test]
fn each_name_is_listed_once() {
    let run = Desk::new().run("check --list-names");
    let names: Vec<_> =
        run.says("unlisted-sound A key").out.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
}

#[test]
fn the_first_screen_shows_the_few_names_behind_hundreds_of_warnings() {
    let name = |unit: usize| format!("LongMissingSound{}", unit % 11);
    let units = (0..449).map(|unit| format!("[VehicleTypes]\n{unit}=U{unit}\n[U{unit}]\nVoiceDie={}\n", name(unit)));
    let leftovers = (0..47).map(|number| format!("[Leftover{number}]\nLimit=1\n"));
    let desk = Desk::new()
        .with("Sound.ini", "[SoundList]\n1=Gun\n".to_owned() + &leftovers.collect::<String>())
        .with("Rules.ini", "[AudioVisual]\n".to_owned() + &units.collect::<String>());
    let run = desk.run("check . --no-samples");
    run.says("496 warnings").says("`LongMissingSound0` 41 times");

    let (shown, mut rows) = (format!("{}{}", run.err, run.out), 0);
    let fits = |line: &&str| {
        rows += line.len().div_ceil(80).max(1);
        rows <= 24
    };
    let first_screen: String = shown.lines().take_while(fits).collect();
    assert!((0..11).all(|unit| first_screen.contains(&format!("`{}`", name(unit)))), "{shown}");
}
