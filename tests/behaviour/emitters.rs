//! Sounds that are kept at a place.

use crate::rig::*;

const FALLS: &str = "[FALLS] Sounds=A B; Control=LOOP ATTACK";
const FAR: i32 = 9000;

fn play_of(rig: &Rig, key: u64) -> Option<PlayId> {
    rig.emitter(key).unwrap().play
}

fn keys(rig: &Rig) -> Vec<u64> {
    rig.emitters().map(|emitter| emitter.key).collect()
}

/// Sets the view every millisecond until the emitter has a play, and counts them.
fn ms_until_restart(rig: &mut Rig, key: u64) -> Option<u32> {
    (0..1000).find(|_| {
        rig.look_at(0, 0);
        rig.step(1);
        play_of(rig, key).is_some()
    })
}

#[test]
fn an_emitter_in_range_starts_at_once_with_its_attack_and_only_once() {
    for mut rig in both(FALLS) {
        rig.look_at(0, 0);
        rig.emit(1, "FALLS", at(320, 0));
        rig.run(100);
        rig.look_at(0, 0);
        assert_eq!(rig.story_after(200), "A B B");
    }
}

#[test]
fn emitters_wait_for_the_first_view() {
    for (ini, story) in [(FALLS, "(50) A B"), ("[FALLS] Sounds=C", "(50) C")] {
        for mut rig in both(ini) {
            rig.emit(1, "FALLS", at(320, 0));
            rig.run(50);
            rig.look_at(0, 0);
            assert_eq!(rig.story_after(200), story);
        }
    }
}

#[test]
fn an_emitter_added_out_of_range_starts_without_its_attack_and_makes_no_requests_meanwhile() {
    for mut rig in both(FALLS) {
        rig.look_at(FAR, 0);
        rig.emit(1, "FALLS", at(320, 0));
        rig.look_at(FAR, 0);
        assert_eq!(rig.events(), []);
        rig.look_at(0, 0);
        assert_eq!(rig.story_after(200), "<B B");
    }
}

#[test]
fn an_emitter_with_no_volume_makes_no_requests() {
    for mut rig in both("[Defaults] Control=LOOP [S] [MUTE] Volume=0") {
        rig.look_at(0, 0);
        rig.emit(1, "S", at(0, 0).volume(0.0));
        rig.emit(2, "MUTE", at(0, 0));
        assert_eq!((rig.events(), keys(&rig)), (vec![], vec![1, 2]));
    }
}

#[test]
fn an_emitter_that_went_out_of_range_or_was_stopped_restarts_at_the_next_view() {
    for silence in [|rig: &mut Rig| rig.look_at(FAR, 0), |rig: &mut Rig| rig.stop_group(Group::Effects, 0)] {
        for mut rig in both(FALLS) {
            rig.emit(1, "FALLS", at(320, 0));
            rig.look_at(0, 0);
            silence(&mut rig);
            rig.run(20);
            rig.look_at(0, 0);
            assert_eq!(rig.story_after(200), "(20) <B B");
        }
    }
}

#[test]
fn an_emitter_that_is_resting_is_not_started_again() {
    for mut rig in both("[A] Control=LOOP; Delay=100") {
        rig.emit(1, "A", at(320, 0));
        for _ in 0..30 {
            rig.look_at(0, 0);
            rig.run(10);
        }
        assert_eq!(rig.story(), "A (100) A");
    }
}

#[test]
fn a_restart_ignores_interrupt_and_queue_and_a_first_play_does_not() {
    for mut rig in both("[S] Limit=1; Control=LOOP INTERRUPT QUEUE") {
        rig.look_at(0, 0);
        rig.emit(1, "S", at(0, 0));
        rig.emit(2, "S", at(0, 0));
        let second = play_of(&rig, 2).unwrap();
        assert_eq!((ms_until_restart(&mut rig, 1), rig.state(second)), (None, Playing));
        assert_eq!(rig.outcome(), (EventKind::Refused, Some(Reason::Limit)));
        rig.emit(3, "S", at(0, 0).volume(0.5));
        assert_eq!(rig.state(play_of(&rig, 3).unwrap()), Queued);
    }
}

#[test]
fn after_losing_its_voice_an_emitter_waits_one_delay_and_at_least_a_quarter_second() {
    for (delay, wait) in [(0, 250), (249, 250), (600, 600)] {
        let ini = format!("[General] Channels=4 [S] Control=LOOP; Delay={delay}; Limit=1 [T] Limit=0; Priority=50");
        for (rival, copies) in [("T", 4), ("S", 1)] {
            for mut rig in both(&ini) {
                rig.emit(1, "S", at(0, 0).volume(0.5));
                rig.look_at(0, 0);
                rig.run(70);
                rig.start_all(rival, &vec![1.0; copies]);
                rig.stop_group(Group::Effects, 0);
                assert_eq!(ms_until_restart(&mut rig, 1), Some(wait));
            }
        }
    }
}

#[test]
fn an_endless_emitter_is_added_though_refused_and_tries_again_after_a_wait() {
    for mut rig in both(&format!("{FALLS}; Limit=1")) {
        rig.look_at(0, 0);
        let rival = rig.start("FALLS");
        rig.emit(1, "FALLS", at(320, 0));
        rig.stop(rival, 0);
        assert_eq!(ms_until_restart(&mut rig, 1), Some(250));
        assert_eq!(rig.story_after(99), "(250) <B");
    }
}

#[test]
fn any_other_sound_plays_once_and_its_emitter_removes_itself() {
    for (keys_of_sound, story) in [("", "A"), ("Control=LOOP; Loop=2", "A A")] {
        for mut rig in both(&format!("[A] {keys_of_sound}")) {
            rig.look_at(0, 0);
            rig.emit(1, "A", at(320, 0));
            assert_eq!(rig.stats().emitters, 1);
            rig.run(300);
            rig.look_at(0, 0);
            assert_eq!((rig.story_after(100).as_str(), keys(&rig), rig.remove_emitter(1)), (story, vec![], false));
        }
    }
}

#[test]
fn adding_any_other_sound_answers_as_a_play_would() {
    for mut rig in both("[S] Limit=1 [NONE]") {
        rig.look_at(0, 0);
        rig.emit(1, "S", at(0, 0));
        for (sound, x, reason) in
            [("S", FAR, Reason::OutOfRange), ("S", 0, Reason::Limit), ("NONE", 0, Reason::NoSample)]
        {
            let sound = rig.id(sound);
            assert_eq!((rig.add_emitter(2, sound, at(x, 0)), keys(&rig)), (Err(PlayError::Refused(reason)), vec![1]));
        }
    }
}

#[test]
fn adding_under_a_key_in_use_replaces_that_emitter_unless_the_call_is_wrong() {
    for mut rig in both(&format!("{FALLS} [C] Control=LOOP")) {
        rig.look_at(0, 0);
        rig.emit(u64::MAX, "FALLS", at(320, 0));
        rig.emit(u64::MAX, "C", at(320, 0));
        for (sound, params) in [(rig.id("FALLS"), volume(1.0)), (SoundId::new(2), at(0, 0))] {
            let answer = rig.add_emitter(u64::MAX, sound, params);
            assert!(matches!(answer, Err(PlayError::Failed(error)) if error.kind() == ErrorKind::Argument));
        }
        assert_eq!((rig.story_after(200).as_str(), keys(&rig)), ("C C", vec![u64::MAX]));
    }
}

#[test]
fn removing_or_clearing_emitters_stops_their_plays() {
    for mut rig in both(FALLS) {
        [3, 1, 2].into_iter().for_each(|key| rig.emit(key, "FALLS", at(0, 0)));
        rig.look_at(0, 0);
        let plays = [1, 2, 3].map(|key| play_of(&rig, key).unwrap());
        assert!(rig.remove_emitter(2));
        assert_eq!((rig.gone(&plays), keys(&rig)), (vec![1], vec![1, 3]));
        rig.clear_emitters();
        assert_eq!((rig.gone(&plays), keys(&rig)), (vec![0, 1, 2], vec![]));
        assert!(!rig.move_emitter(1, Place::new(0, 0, 0)) && !rig.set_emitter_suspended(1, true));
    }
}

#[test]
fn moving_an_emitter_moves_its_play_and_its_restarts() {
    for mut rig in both("[S] Control=LOOP") {
        rig.look_at(0, 0);
        rig.emit(1, "S", at(0, 0));
        for (x, gains) in [(480, [0.5, 1.0]), (FAR, [0.0; 2]), (160, [1.0, 0.5])] {
            assert!(rig.move_emitter(1, Place::new(x, 0, 0)));
            rig.look_at(0, 0);
            assert_near(rig.settled_gains(), gains);
        }
    }
}

#[test]
fn a_suspended_emitter_is_silent_until_it_is_let_go() {
    for mut rig in both(FALLS) {
        rig.look_at(0, 0);
        rig.emit(1, "FALLS", at(320, 0));
        for suspended in [true, true, false, false] {
            assert!(rig.set_emitter_suspended(1, suspended));
            assert_eq!(rig.emitter(1).unwrap().suspended, suspended);
            rig.look_at(0, 0);
            rig.run(50);
        }
        assert_eq!(rig.story(), "(100) <B");
    }
}

#[test]
fn a_reload_finds_each_emitters_sound_by_name_and_drops_one_that_is_gone() {
    for mut rig in both(&format!("{FALLS} [OLD] Control=LOOP")) {
        rig.emit(1, "FALLS", at(320, 0));
        rig.emit(2, "OLD", at(320, 0));
        let ini = b"[SoundList]\n0=NEW\n1=falls\n[falls]\nSounds=C\nControl=LOOP";
        rig.load_ini(&[ts_sound::IniFile::new("SOUND.INI", ini)]).unwrap();
        assert!(matches!(&rig.warnings()[..], [warning] if warning.contains("emitter 2") && warning.contains("OLD")));
        rig.look_at(0, 0);
        assert_eq!((rig.story_after(200).as_str(), keys(&rig)), ("C C", vec![1]));
        assert_eq!(rig.emitter(1).unwrap().sound, SoundId::new(1));
    }
}

#[test]
fn a_released_loop_plays_its_decay_and_its_key_is_free_at_once() {
    for mut rig in both("[S] Sounds=FLAT C; Control=LOOP DECAY [NEXT] Control=LOOP") {
        rig.look_at(0, 0);
        rig.emit(1, "S", at(320, 240));
        rig.run(300);
        assert!(rig.release_emitter(1) && !rig.release_emitter(1));
        rig.emit(1, "NEXT", at(FAR, 240));
        rig.run(30);
        rig.story();
        rig.look_at(0, 0);
        assert_eq!(rig.story_after(1000), "C[30..100]");
        rig.look_at(0, 0);
        assert_eq!((rig.stats().live_plays, rig.emitter(1).map(|emitter| emitter.sound)), (0, Some(rig.id("NEXT"))));
    }
}

#[test]
fn a_released_one_shot_plays_to_its_end() {
    for mut rig in both("[A]") {
        rig.look_at(0, 0);
        rig.emit(1, "A", at(320, 240));
        rig.run(30);
        assert!(rig.release_emitter(1));
        assert_eq!(rig.story_after(300), "A");
    }
}

#[test]
fn the_log_says_once_that_emitters_need_a_view() {
    let mut rig = on(Output::Mixer, "[S] Control=LOOP");
    rig.emit(1, "S", at(0, 0));
    rig.run(100);
    assert!(matches!(&rig.warnings()[..], [warning] if warning.contains("no view")));
}

#[test]
fn a_crowd_of_refused_emitters_does_not_retry_in_one_frame() {
    let mut rig =
        on(Output::Mixer, "[General] Channels=4 [LOUD] Control=LOOP; Limit=0; Priority=99 [S] Control=LOOP; Limit=0");
    rig.start_all("LOUD", &[1.0; 4]);
    (0..500).for_each(|key| rig.emit(key, "S", at(320, 240)));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.trace");
    rig.look_at(0, 0);
    rig.trace(Some(&path)).unwrap();
    for _ in 0..32 {
        rig.step(16);
        rig.look_at(0, 0);
    }
    rig.trace(None).unwrap();
    let trace = std::fs::read_to_string(path).unwrap();
    let retries: Vec<_> = trace.split(" tick\n").map(|frame| frame.matches("saw refused").count()).collect();
    assert!(retries.iter().sum::<usize>() >= 500 && retries.iter().all(|&count| count < 64), "{retries:?}");
}
