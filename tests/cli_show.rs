//! `ts-sound show`.

#![cfg(feature = "cli")]

mod cli_support;

use cli_support::{Desk, Run, wav};

/// Shows a sound with `keys`, whose samples `a` to `d` are there.
fn show(keys: &str) -> Run {
    let desk = Desk::new().with("a.ini", format!("[SoundList]\n1=Gun\n[Gun]\n{keys}"));
    ["a", "b", "c", "d", "gun"]
        .iter()
        .fold(desk, |desk, name| desk.with(&format!("{name}.wav"), wav(&[1; 4000])))
        .run("show gun a.ini")
}

#[test]
fn each_value_comes_with_the_line_that_gave_it() {
    Desk::new()
        .with("a.ini", "[SoundList]\n1=Bomb\n2=Gun\n[Defaults]\nRange=9\n[Gun]\nPriority=LOW\nRange=far\nLoopLimit=2")
        .with("b.ini", "[GUN]\nPriority=HIGH\nControl=LOOP\nVolume=0.07")
        .run("show gun a.ini b.ini")
        .says("Gun is sound 1, listed at a.ini:3")
        .says("Priority 100 b.ini:2\n")
        .says("Volume 7% b.ini:4\n")
        .says("Range 9 a.ini:5, [Defaults]\n")
        .says("Loop 2 a.ini:9, by LoopLimit=\n")
        .says("Attack 0 b.ini:3, by Control=\n")
        .says("Limit 3 built in\n");
}

#[test]
fn a_loop_is_told_part_by_part() {
    show("Sounds=a b c d\nControl=LOOP RANDOM ATTACK DECAY\nLoop=4")
        .says("It plays a; then one of b, c at random 4 times, the same one each time; then d.")
        .says("a attack 0.50 s silent ./a.wav\nb body")
        .says("d decay");
}

#[test]
fn the_body_follows_all_then_random_then_sequential() {
    show("Sounds=a b\nControl=SEQUENTIAL RANDOM ALL").says("It plays a, b in order once.");
    show("Sounds=a b\nControl=SEQUENTIAL RANDOM").says("It plays one of a, b at random once.");
    show("Sounds=a b\nControl=SEQUENTIAL").says("It plays the next in turn of a, b once.");
    show("Sounds=a b\nControl=LOOP").says("It plays a (never the other body samples) over and over");
}

#[test]
fn delays_and_the_queue_are_told_only_where_they_apply() {
    let waiting = show("Control=LOOP PREDELAY QUEUE\nDelay=0.5 2");
    waiting.says("first waits 500 to 2000 ms").says("rests 500 to 2000 ms");
    assert!(!waiting.out.contains("keeps trying"));
    let plain = show("Control=QUEUE\nDelay=500");
    plain.says("keeps trying for 2 seconds");
    assert!(!plain.out.contains("500 ms"));
}

#[test]
fn levels_limits_and_places_are_told_in_figures() {
    show("Volume=80\nVShift=-10 50\nFShift=5\nLimit=2\nControl=INTERRUPT\nType=LOCAL GLOBAL SHROUD\nMinVolume=30\nRange=6")
        .says("Its volume is 72 to 80 %.")
        .says("95 to 105 %")
        .says("At most 2 may play at once. One more stops a copy that is as loud as itself or quieter")
        .says("over 6 cells from the centre of the view, but never below 30 %")
        .says("only if its cell is revealed");
}

#[test]
fn a_silent_sound_says_why() {
    show("Volume=0").says("Nothing is heard, because its Volume is 0");
    show("Sounds=gone").says("gone body missing").says("none of its samples can be loaded");
    show("Sounds=a gone\nControl=ALL").says("are left out");
}

#[test]
fn only_the_sounds_own_mistakes_are_shown() {
    let run = show("[Other]\nRange5\n[Gun]\nVolume50");
    run.says("did you mean `Volume=50`?");
    assert!(run.status == 0 && !run.out.contains("Range5"), "{run:?}");
}

#[test]
fn a_sound_that_is_not_listed_says_why_not() {
    let desk = Desk::new().with("a.ini", "[SoundList]\n1=Bomb\n1=Cannon\n2=<none>\n[Laser]");
    desk.run("show Canon a.ini").fails("did you mean `Cannon`?");
    desk.run("show Laser a.ini").fails("has a section at a.ini:5, but is not in [SoundList]");
    desk.run("show Bomb a.ini").fails("listed at a.ini:2, but a later line uses the key `1` again");
    desk.run("show <none> a.ini").fails("stands for no sound");
}

#[test]
fn who_uses_a_sound_is_told_where_there_is_more_than_a_list() {
    let desk = Desk::new()
        .with("INI/Base/sound.ini", "[SoundList]\n1=Gun\n2=Bomb\n[Gun]\nBaseSection=Loud\n[Loud]\nLimit=7")
        .with("rules.ini", "[InfantryTypes]\n1=E1\n[E1]\nVoiceDie=gun")
        .with("a.map", "[Actions]\n01=1,19,0,0,0,0,0,0,A");
    desk.run("show Gun .")
        .says("Limit 7 ./INI/Base/sound.ini:7\n")
        .says("Used by Key At\n[E1] VoiceDie ./rules.ini:4\n[Actions] 01 ./a.map:2\n");
    desk.run("show Bomb .").says("No use of it was found in these files, but the rules or the art are not among them.");
}

#[test]
fn a_yuris_revenge_sound_has_that_games_meanings() {
    let desk = Desk::new().with("soundmd.ini", "[SoundList]\n1=Gun\n2=Dummy\n[Gun]\nSounds=a\nVolume=1");
    desk.run("show Gun .").says("Volume 1%").says("Limit 5 built in");
    desk.run("show Dummy .").says("Nothing is heard, because it has no `Sounds=`");
}
