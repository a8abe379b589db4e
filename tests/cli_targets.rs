//! What `show`, `why` and `render` say about each engine.

#![cfg(feature = "cli")]

mod cli_support;

use cli_support::{Desk, wav};

const LIST: &str = "[SoundList]\n1=Hum\n2=Gun\n[Hum]\nControl=LOOP\n[Gun]\n";
const VIEW: &str = "0 view 0 0 640 400\n";

/// `Hum` and `Gun` last half a second each. `keys` are those of `Gun`.
fn desk(keys: &str) -> Desk {
    let sample = wav(&[8000; 4000]);
    Desk::new().with("m/sound.ini", format!("{LIST}{keys}\n")).with("m/hum.wav", &sample).with("m/gun.wav", &sample)
}

/// The frames of the file that `render` writes for `arguments`, at 8,000 Hz.
fn rendered(desk: &Desk, arguments: &str) -> Vec<[f64; 2]> {
    desk.run(&format!("render {arguments} --rate 8000 -o out.wav")).says("Wrote");
    let bytes = std::fs::read(desk.path("out.wav")).unwrap();
    let start = bytes.windows(4).position(|id| id == b"data").unwrap() + 8;
    let value = |at: &[u8]| f64::from(i16::from_le_bytes([at[0], at[1]]));
    bytes[start..].chunks_exact(4).map(|frame| [value(frame), value(&frame[2..])]).collect()
}

#[test]
fn an_engine_that_is_not_ts_sound_is_not_replayed() {
    let desk = desk("").with("s", "0 play Gun\n");
    for command in ["why s m", "render s m -o a.wav", "render Gun m -o a.wav"] {
        for target in ["original", "vinifera"] {
            desk.run(&format!("{command} --target {target}")).fails("can replay only ts-sound's engine");
        }
    }
    assert!(!desk.path("a.wav").exists());
    assert!(desk.with("m/game.exe", "").run("why s m").says("Gun 1 1").err.contains("the original game may differ"));
}

#[test]
fn in_the_plug_in_only_an_owned_loop_goes_on() {
    let desk = desk("").with("play", "0 play Hum\n").with("emit", format!("{VIEW}0 emitter 1 Hum place=9,9\n"));
    let seconds = |desk: &Desk, arguments| rendered(desk, arguments).len() as f64 / 8000.0;
    for arguments in ["play m --target plugin", "Hum m --target plugin"] {
        assert!((0.5..0.6).contains(&seconds(&desk, arguments)), "{arguments}");
    }
    assert!(seconds(&desk, "play m") >= 5.0 && seconds(&desk, "emit m --target plugin") >= 5.0);
    let desk = desk.with("m/rules.ini", "[AudioVisual]\n[VehicleTypes]\n1=T\n[T]\nMoveSound=Hum\n");
    assert!(seconds(&desk, "Hum m --target plugin") >= 5.0);
}

#[test]
fn the_plug_in_has_the_original_falloff_and_a_narrower_pan() {
    let scene = format!("{VIEW}0 play Gun place=320,1300\n");
    desk("").with("s", &scene).run("why s m").says("Gun 1 0 1");
    desk("").with("s", &scene).run("why s m --target plugin").says("Gun 1 1 0");
    desk("Range=28").with("s", &scene).run("why s m --target plugin").says("Gun 1 0 1");

    let [left, right] =
        rendered(&desk("").with("s", format!("{VIEW}0 play Gun place=640,200\n")), "s m --target plugin")[2000];
    assert!((11.0..=12.0).contains(&(20.0 * (right / left).log10())), "{left} {right}");
}

#[test]
fn the_plug_ins_settings_file_applies() {
    let desk = desk("Limit=0\n[General]\nChannels=8").with("s", "0 play Gun every=10 times=12\n");
    desk.run("why s m --target plugin").says("up to 8 voices");
    let desk = desk.with("m/TS-Sound.ini", "Channels=10\nPanWidth=0%\nSpeach=no\n");
    let why = desk.run("why s m");
    why.says("up to 10 voices").says("its Priority or Limit helped").says("raise Channels= in ts-sound.ini");
    assert!(why.err.contains("Channels=10, which overrides"));
    desk.run("why s m --set Channels=11").says("up to 11 voices");
    desk.run("show Gun m").says("all 10 voices");
    desk.run("check m").says("[skipped-setting]").says("TS-Sound.ini:3");
    desk.run("why s m --target opents").says("up to 8 voices");

    let [left, right] = rendered(&desk.with("s", format!("{VIEW}0 play Gun place=640,200\n")), "s m")[2000];
    assert!(left > 0.0 && left == right, "{left} {right}");
}

#[test]
fn why_says_what_made_a_sound_inaudible() {
    for (keys, options, cause) in [
        ("Range=2", "place=2000,200,1", "beyond its Range of 2 cells from the edge"),
        ("Type=UNSHROUDED", "place=9,9,7", "hidden by the shroud"),
        ("Type=SHROUDED", "place=9,9,1", "its cell was revealed"),
        ("Volume=0", "place=9,9,1", "it has Volume=0"),
        ("", "place=9,9,1 volume=0", "asked for at volume 0"),
    ] {
        for (control, verb) in [("NORMAL", "play"), ("LOOP", "emitter 1")] {
            let scene = format!("{VIEW}0 shroud 7\n0 {verb} Gun {options}\n1s end\n");
            let run = desk(&format!("{keys}\nControl={control}")).with("s", scene).run("why s m");
            assert!(!run.says(cause).out.contains(", or "), "{}", run.out);
        }
    }
}

#[test]
fn show_describes_the_plug_ins_loops_and_falloff() {
    let desk = desk("Range=9").with("m/rules.ini", "[VehicleTypes]\n1=T\n[T]\nPrimary=W\n[W]\nReport=Hum\n");
    let hum = desk.run("show Hum m --target plugin");
    hum.says("while an object or a trigger owns it").says("fades as in the original game").says("[unowned-loop]");
    desk.run("show Gun m --target plugin").says("fades over 9 cells");
    desk.run("show Hum m").says("until the game ends it").says("fades over 28 cells");
}

#[test]
fn show_gives_the_values_that_the_target_reads() {
    let desk = desk("Priority=HIGH\nVolume=50\nSounds=hum\n[Defaults]\nVolume=0.3");
    let original = desk.run("show Gun m --target original");
    original
        .says("Priority 0 m/sound.ini:7\nVolume 1 m/sound.ini:8\n\n")
        .says("plays Gun.AUD once")
        .says("five voices");
    desk.run("show Hum m --target original").says("Volume 1 built in");
    desk.run("show Gun m --target opents").says("Volume 0.5 ");

    let desk = desk.with("m/sound01.ini", "[SoundList]\n9=New\n1=Hum\n2=Gun\n");
    desk.run("show New m --target opents").says("is sound 0");
    desk.run("show New m --target vinifera").says("is sound 2");
}
