//! From the game to the desk: what a manager traces, the command replays.

#![cfg(feature = "cli")]

mod cli_support;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use cli_support::{Desk, wav};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use ts_sound::{Config, Falloff, Group, Manager, Place, PlayId, PlayParams, Repeat, SoundId};

const SOUND_INI: &str = "[General]\nChannels=4\n\
    [SoundList]\n0=GUN\n1=Große Bertha\n2=ENGINE\n3=BIRD\n4=CHAT\n5=STEP\n\
    [GUN]\nSounds=A B C\nControl=RANDOM INTERRUPT\nLimit=2\nFShift=20\nVShift=30\n\
    [Große Bertha]\nSounds=A B C\nPriority=90\nControl=ALL\nType=SHROUD\n\
    [ENGINE]\nSounds=A B C\nControl=LOOP ATTACK DECAY\nPriority=40\n\
    [BIRD]\nSounds=A B C\nControl=LOOP RANDOM\nDelay=20 200\nPriority=5\n\
    [CHAT]\nSounds=A B C\nControl=QUEUE SEQUENTIAL\nLimit=1\n\
    [STEP]\nSounds=A B C\nControl=PREDELAY LOOP\nLoop=2\nDelay=50 90\n";

fn desk() -> Desk {
    let samples = [("A.WAV", 900), ("B.WAV", 2500), ("C.WAV", 1300)];
    samples
        .iter()
        .fold(Desk::new().with("SOUND.INI", SOUND_INI), |desk, &(name, len)| desk.with(name, wav(&vec![999; len])))
}

/// A call, and two numbers that it draws its arguments from.
type Move = (u8, u8, u8);

/// Plays a game whose sound card runs at an uneven pace, and traces it into `a.trace`.
fn trace_a_game(desk: &Desk, moves: &[Move]) {
    let config = Config::default().seed(1 + moves.len() as u32).log(|_, _| {}).is_revealed(|cell| cell % 5 > 0);
    let (mut manager, mut mixer) = Manager::with_mixer(config).unwrap();
    manager.mount_game(desk.path("")).unwrap();
    manager.trace(Some(&desk.path("a.trace"))).unwrap();
    let (mut now_ms, mut plays) = (u32::MAX - 500, Vec::<PlayId>::new());
    for &(call, a, b) in moves {
        let (sound, key, level) = (SoundId::new(u16::from(a) % 6), u64::from(b % 4), f32::from(b) / 255.0);
        let place = Place::new(i32::from(b) * 9, 100, a.into());
        let params = PlayParams::default().volume(level);
        match (call, plays.iter().rev().nth(usize::from(a % 4)).copied()) {
            (0..4, _) => plays.extend(manager.play(sound, params).ok()),
            (4, _) => plays.extend(manager.play(sound, params.place(place)).ok()),
            (5, _) => _ = manager.add_emitter(key, sound, params.place(place)),
            (6, _) => manager.set_view(i32::from(a) * 8, 0, 640, 400).unwrap(),
            (7, Some(play)) => match b % 6 {
                0 => _ = manager.stop(play, a.into()),
                1 => _ = manager.finish(play),
                2 => _ = manager.leave_loop(play),
                3 => _ = manager.set_volume(play, level),
                4 => _ = manager.set_place(play, place),
                _ => _ = manager.set_play_paused(play, a < 128),
            },
            (8, _) => match a % 12 {
                0 => manager.set_channels(Some(4 + usize::from(b % 3))),
                1 => manager.set_paused(b < 50),
                2 => manager.stop_group(Group::Effects, b.into()),
                3 => _ = manager.remove_emitter(key),
                4 => _ = manager.set_emitter_suspended(key, b < 128),
                5 => manager.restore(&manager.save().unwrap()).unwrap(),
                6 => plays.extend(manager.stream("B", Repeat::Once, params.group(Group::Speech)).ok()),
                7 => _ = manager.release_emitter(key),
                8 => manager.set_group_paused(Group::Effects, b < 50),
                9 => manager.set_falloff(if b < 128 { Falloff::Original } else { Falloff::Range }),
                10 => manager.set_pan_width(level),
                _ => manager.set_group_level(Group::Effects, level),
            },
            (10, Some(play)) if a < 128 => match a % 5 {
                0 => _ = manager.stop(play, b.into()),
                1 => _ = manager.end(play),
                2 => _ = manager.start_looping(play),
                3 => _ = manager.glide_volume(play, level, a.into()),
                _ => _ = manager.fade_play_paused(play, b < 128, a.into()),
            },
            (9, _) => mixer.render(&mut vec![[0.0; 2]; 20 * usize::from(a)]),
            _ => {
                mixer.render(&mut vec![[0.0; 2]; 10 * usize::from(a)]);
                now_ms = now_ms.wrapping_add(u32::from(b) / 4);
                manager.tick(now_ms);
            }
        }
    }
}

#[test]
fn any_game_replays_with_the_same_decisions() {
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1999), failure_persistence: None, ..<_>::default() };
    let games = prop::collection::vec((0..16_u8, any::<u8>(), any::<u8>()), 0..400);
    let desk = desk();
    let seen = RefCell::new(BTreeSet::new());
    let replays = |moves: Vec<Move>| {
        trace_a_game(&desk, &moves);
        let run = desk.run("why a.trace . --sound STEP");
        let trace = fs::read_to_string(desk.path("a.trace")).unwrap();
        prop_assert!(run.out.contains("The replay makes the same"), "{}{}{trace}", run.out, run.err);
        let kinds = trace.lines().filter_map(|line| line.split_once(" saw ")?.1.split(' ').next());
        seen.borrow_mut().extend(kinds.map(String::from));
        Ok(())
    };
    TestRunner::new(config).run(&games, replays).unwrap_or_else(|error| panic!("{error}"));
    let kinds = ["displaced", "dropped", "ended", "queued", "refused", "resting", "resumed", "started"];
    assert!(seen.borrow().iter().eq(kinds), "{seen:?}");
}

#[test]
fn a_trace_that_begins_in_mid_game_says_how_things_stand_and_replays() {
    let desk = desk();
    let (mut manager, mut mixer) = Manager::with_mixer(Config::default().seed(1).log(|_, _| {})).unwrap();
    manager.mount_game(desk.path("")).unwrap();
    let [gun, bertha, engine, bird, chat] = [0, 1, 2, 3, 4].map(SoundId::new);
    let at = |x| PlayParams::default().place(Place::new(x, 250, 7));
    manager.tick(1000);
    manager.set_view(100, 50, 640, 400).unwrap();
    manager.set_channels(Some(4));
    manager.set_master_level(0.5, 0);
    manager.set_duck(Group::Music, 0.25, 500);
    let first = manager.play(chat, PlayParams::default()).unwrap();
    manager.stop(first, 0);
    manager.add_emitter(1, engine, at(420).volume(0.5)).unwrap();
    manager.play(engine, PlayParams::default()).unwrap();
    manager.play(gun, PlayParams::default()).unwrap();
    let paused = manager.play(bertha, at(420)).unwrap();
    manager.set_play_paused(paused, true);
    // The first finds no voice, and will try again in 250 ms. The others are out of earshot.
    for (key, x) in [(2, 400), (3, 90_000), (4, 80_000)] {
        manager.add_emitter(key, bird, at(x)).unwrap();
    }
    manager.set_emitter_suspended(4, true);
    manager.tick(1100);

    manager.trace(Some(&desk.path("a.trace"))).unwrap();
    for frame in 1..200 {
        mixer.render(&mut [[0.0; 2]; 480]);
        manager.tick(1100 + 10 * frame);
        manager.set_view(100, 50, 640, 400).unwrap();
        if frame % 50 == 0 {
            _ = manager.play(chat, PlayParams::default());
        }
    }
    manager.trace(None).unwrap();

    let trace = fs::read_to_string(desk.path("a.trace")).unwrap();
    let opening: Vec<_> = trace.lines().filter_map(|line| line.strip_prefix("0 ")).collect();
    let said = [
        "channels 4",
        "duck music 0.25",
        "master 0.5",
        "view 100 50 640 400",
        "emitter 1 ENGINE volume=0.5 place=420,250,7 luck=1",
        "emitter 2 BIRD wait=150 place=400,250,7 luck=6",
        "emitter 3 BIRD wait=0 place=90000,250,7 luck=6",
        "suspend-emitter 4",
        "turn CHAT 1",
        "luck 6",
    ];
    said.iter().for_each(|line| assert!(opening.contains(line), "no `{line}` in {opening:#?}"));
    assert!(trace.contains(" saw started @2 BIRD"), "{trace}");
    desk.run("why a.trace . --sound STEP").says("The replay makes the same");
}

#[test]
fn a_trace_that_begins_in_a_pause_tells_of_it_and_of_the_shroud_and_of_rests() {
    static IS_REVEALED: AtomicBool = AtomicBool::new(true);
    let desk = desk().with("SOUND.INI", SOUND_INI.replace("Delay=50 90", "Delay=70"));
    let config = Config::default().seed(1).is_revealed(|_| IS_REVEALED.load(Ordering::Relaxed));
    let (mut manager, _mixer) = Manager::with_mixer(config).unwrap();
    manager.mount_game(desk.path("")).unwrap();
    manager.set_view(0, 0, 640, 400).unwrap();
    let params = PlayParams::default().place(Place::new(1, 2, 9));
    manager.play(manager.find("Große Bertha").unwrap(), params).unwrap();
    manager.add_emitter(1, manager.find("STEP").unwrap(), params).unwrap();
    manager.set_paused(true);
    IS_REVEALED.store(false, Ordering::Relaxed);
    manager.trace(Some(&desk.path("a.trace"))).unwrap();
    drop(manager);

    let trace = fs::read_to_string(desk.path("a.trace")).unwrap();
    for said in ["0 shroud 9\n0 play \"Große Bertha\"", "0 emitter 1 STEP wait=70 ", "0 pause\n"] {
        assert!(trace.contains(said), "no `{said}` in {trace}");
    }
}

#[test]
fn a_play_past_its_predelay_or_turned_down_to_0_keeps_its_voice_in_a_replay() {
    let desk = desk();
    let (mut manager, _mixer) = Manager::with_mixer(Config::default().seed(1)).unwrap();
    manager.mount_game(desk.path("")).unwrap();
    let plays =
        ["STEP", "ENGINE"].map(|name| manager.play(manager.find(name).unwrap(), PlayParams::default()).unwrap());
    manager.set_volume(plays[1], 0.0);
    [0, 100].into_iter().for_each(|ms| manager.tick(ms));
    manager.trace(Some(&desk.path("a.trace"))).unwrap();
    assert_eq!(plays.map(|play| manager.stop(play, 0)), [true; 2]);
    drop(manager);
    desk.run("why a.trace .").says("The replay makes the same 4 decisions");
}

#[test]
fn an_edit_shows_what_would_change() {
    let desk = desk();
    trace_a_game(&desk, &[(0, 0, 255), (0, 0, 255), (0, 0, 10), (15, 100, 80)]);
    desk.run("why a.trace . --set GUN.Limit=3")
        .says("first departs from the game at 0.00 s")
        .says("in the game: GUN #3 refused (limit, against GUN)\n here: GUN #3 started")
        .says("GUN 3 3 (was 2) 0 (was 1) 0 0");
}

#[test]
fn a_sound_that_is_no_longer_listed_is_a_warning() {
    let desk = desk();
    trace_a_game(&desk, &[(0, 0, 255), (0, 4, 255)]);
    let run = desk.with("SOUND.INI", SOUND_INI.replace("0=GUN\n", "")).run("why a.trace .");
    assert!(run.says("CHAT 1 1 0 0 0").err.contains("`GUN`") && run.status == 0, "{run:?}");
}

const FIXTURE: &[u8] = include_bytes!("fixtures/trace-v1.trace");

#[test]
fn a_trace_of_the_first_version_opens() {
    let decisions = FIXTURE.windows(5).filter(|word| word == b" saw ").count();
    desk().with("a.trace", FIXTURE).run("why a.trace .").says(&format!("makes the same {decisions} decisions"));
}

#[test]
fn a_trace_that_is_cut_anywhere_is_read_up_to_the_cut() {
    let name = FIXTURE.iter().rposition(|byte| !byte.is_ascii()).unwrap();
    for cut in (name - 60..name + 60).chain([8, 9, 20]) {
        // A file system may leave zeros where the data never arrived.
        let zeros = vec![0; cut % 2 * 100];
        let run = desk().with("a.trace", [&FIXTURE[..cut], &zeros].concat()).run("why a.trace . --sound STEP");
        let whole_lines = &FIXTURE[..FIXTURE[..cut].iter().rposition(|&byte| byte == b'\n').unwrap() + 1];
        let decisions = whole_lines.windows(5).filter(|word| word == b" saw ").count();
        run.says(&format!("makes the same {decisions} decision"));
        assert_eq!(run.err.contains("breaks off"), whole_lines.len() < cut + zeros.len(), "{run:?}");
    }
}

#[test]
fn a_crowd_of_emitters_replays_only_with_the_spread_that_its_game_had() {
    let desk = desk();
    let (mut manager, _mixer) = Manager::with_mixer(Config::default().seed(1)).unwrap();
    manager.mount_game(desk.path("")).unwrap();
    manager.trace(Some(&desk.path("a.trace"))).unwrap();
    for key in 0..100 {
        manager.add_emitter(key, SoundId::new(2), PlayParams::default().place(Place::new(9, 9, 0))).unwrap();
    }
    for frame in 0..20 {
        manager.tick(50 * frame);
        manager.set_view(0, 0, 640, 400).unwrap();
    }
    manager.trace(None).unwrap();
    desk.run("why a.trace . --sound STEP").says("The replay makes the same");
    let trace = fs::read_to_string(desk.path("a.trace")).unwrap();
    fs::write(desk.path("a.trace"), trace.replace("0 spread-retries\n", "")).unwrap();
    desk.run("why a.trace . --sound STEP").says("first departs from the game");
}
