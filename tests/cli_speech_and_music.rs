//! Speech and music in scenes.

#![cfg(feature = "cli")]

mod cli_support;

use cli_support::{Desk, wav};
use ts_sound::{Config, Cue, Group, Manager, PlayParams, Repeat, Urgency};

const THEMES: &str = "[General]\nFadeOut=0.5\n[Themes]\n0=GONE\n1=NODS\n2=SONG\n[NODS]\nSide=Nod\nSound=SONG";

fn game(scene: &str) -> Desk {
    Desk::new()
        .with("game/SOUND.INI", "[SoundList]\n0=GUN")
        .with("game/THEME.INI", THEMES)
        .with("game/SONG.WAV", wav(&[4000; 16_000]))
        .with("game/HELLO.WAV", wav(&[2000; 4000]))
        .with("a.scene", scene)
}

#[test]
fn why_tells_of_each_line_and_theme_that_was_not_heard() {
    let desk = game("0 player side=0\n0 music queue next\n0 speak HELLO\n0.5s speak HELLO\n1s speak NOPE\n1.9s end");
    let why = desk.run("why a.scene game");
    why.says("Line Heard Lost\nHELLO 1 1\n").says("1 refused, first at 0.5").says("already speaking or queued");
    why.says("Theme Heard Lost\nGONE 0 1\nNODS 0 1\nSONG 1 0\n").says("its file is missing").says("its Side= leaves");
    let one = desk.run("why a.scene game --sound nods");
    assert!(one.says("NODS 0 1").out.lines().all(|line| !line.contains("HELLO") && !line.contains("GONE")), "{one:?}");
    desk.run("why a.scene game --sound nodz").fails("nodz");
}

#[test]
fn a_trace_may_begin_with_no_theme_allowed_and_the_music_ducked_between_two_lines() {
    let desk = game("").with("game/THEME.INI", "[Themes]\n0=GONE");
    let (mut manager, mut mixer) = Manager::with_mixer(Config::default().seed(1).log(|_, _| {})).unwrap();
    manager.mount_game(desk.path("game")).unwrap();
    manager.stream("SONG", Repeat::Forever, PlayParams::default().group(Group::Music)).unwrap();
    manager.queue_music(Cue::Next).unwrap();
    manager.set_speech_ducking(0.0, 0);
    manager.speak("HELLO", Urgency::AtOnce).unwrap();
    manager.speak("NOPE", Urgency::InTurn).unwrap();
    for ms in (0..3000).step_by(10) {
        match ms {
            700 => manager.trace(Some(&desk.path("a.trace"))).unwrap(),
            1500 => _ = manager.load_themes_by_name(&["THEME.INI"]).unwrap(),
            _ => {}
        }
        mixer.render(&mut [[0.0; 2]; 480]);
        manager.tick(ms);
    }
    drop(manager);
    desk.run("why a.trace game").says("The replay makes the same");
    desk.run("render a.trace game -o a.wav --to 2s");
    let heard = std::fs::read(desk.path("a.wav")).unwrap();
    assert_eq!((&heard[1000..1002], heard.last_chunk()), (&[0; 2][..], Some(&4000_i16.to_le_bytes())));
}

#[test]
fn a_scene_follows_the_games_eva_ini_unless_it_says_otherwise() {
    for (first, told) in [("", "HELLO 0 1\nHi 1 0"), ("0 speech list off\n", "HELLO 1 0\nHi 0 1")] {
        let desk = game(&format!("{first}0 speak Hi\n0 speak HELLO"));
        desk.with("game/EVA.INI", "[DialogList]\n0=Hi\n[Hi]\nSound=HELLO").run("why a.scene game").says(told);
    }
}

#[test]
fn render_waits_for_a_line_draws_it_and_ends_a_playlist_that_would_run_on() {
    game("0 speak HELLO").run("render a.scene game -o a.wav").says("Wrote 1.5");
    let desk = game("0 speak HELLO\n0 music queue next");
    desk.run("render a.scene game -o a.wav --timeline a.svg").says("Wrote 5.5");
    let drawn = std::fs::read_to_string(desk.path("a.svg")).unwrap();
    assert!(["HELLO", "SONG", "its file is missing"].iter().all(|text| drawn.contains(text)), "{drawn}");
    desk.run("render a.scene game -o game/SONG.WAV").fails("one of the inputs");
}

#[test]
fn a_mistake_in_a_line_is_named() {
    game("0 music play SNOG")
        .run("why a.scene game")
        .fails("a.scene:1: `SNOG` is not in [Themes]; did you mean `SONG`?");
    game("0 music qeuue next").run("why a.scene game").fails("did you mean `queue`?");
    game("0 speech heard HELLO").run("why a.scene game").fails("not something that speech can do");
}

#[test]
fn a_theme_or_a_line_in_place_of_a_sound_is_told_how_to_be_heard() {
    let desk = game("").with("game/EVA.INI", "[DialogList]\n0=Hi\n[Hi]\nSound=HELLO");
    desk.run("show song game")
        .fails("`song` is a theme, not a sound; to hear it, render a scene with the line `0 music play song`");
    desk.run("render Hi game -o a.wav").fails("`Hi` is a line of speech, not a sound");
}

#[test]
fn a_scene_that_lacks_its_lists_says_so() {
    let desk = game("0 speech list on\n0 speak Hi\n0 music queue next\n1s end");
    let (alone, whole) = (desk.run("why a.scene game/SOUND.INI"), desk.run("why a.scene game"));
    assert!(alone.err.contains("needs an EVA.INI") && alone.err.contains("needs a THEME.INI"), "{alone:?}");
    assert!(whole.err.contains("needs an EVA.INI") && !whole.err.contains("THEME.INI"), "{whole:?}");
}
