//! Who gets a voice: `Limit`, `INTERRUPT`, `Priority`, `Channels` and `QUEUE`.

use crate::rig::*;

const REFUSED: Option<usize> = None;

/// Which of the `copies` a newcomer at `newcomer` stops, when they are at their limit.
#[track_caller]
fn assert_at_limit(control: &str, copies: &[f32], newcomer: f32, stopped: Option<usize>) {
    for mut rig in both(&format!("[S] Limit={}; Control={control}", copies.len())) {
        let plays = rig.start_all("S", copies);
        assert_eq!(rig.ask("S", volume(newcomer)).err(), stopped.is_none().then_some(Reason::Limit));
        assert_eq!(rig.gone(&plays), stopped.as_slice());
    }
}

/// Which of four `holders` a newcomer displaces. Each is a priority and a volume.
#[track_caller]
fn assert_with_no_free_voice(holders: [(u8, f32); 4], newcomer: (u8, f32), displaced: Option<usize>) {
    let sounds = holders.iter().chain([&newcomer]).map(|(priority, _)| format!("[P{priority}] Priority={priority}"));
    for mut rig in both(&format!("[General] Channels=4 [Defaults] Limit=0 {}", String::from_iter(sounds))) {
        let plays = holders.map(|(priority, level)| rig.start_with(&format!("P{priority}"), volume(level)));
        let answer = rig.ask(&format!("P{}", newcomer.0), volume(newcomer.1));
        assert_eq!(answer.err(), displaced.is_none().then_some(Reason::Priority));
        assert_eq!(rig.gone(&plays), displaced.as_slice());
    }
}

#[test]
fn loudness_is_the_product_of_volume_shift_callers_volume_and_fade_but_no_level() {
    for mut rig in both("[S] Volume=80; VShift=-50 -50; Range=10") {
        rig.look_at(0, 0);
        rig.set_group_level(Group::Effects, 0.0);
        rig.set_master_level(0.0, 0);
        rig.start_with("S", at(640 + 120, 0).volume(0.5));
        assert!((rig.events()[0].subject.loudness - 0.8 * 0.5 * 0.5 * 0.75).abs() < 1e-6);
    }
}

#[test]
fn a_play_with_no_volume_or_fade_is_refused_as_inaudible_and_is_not_queued() {
    for mut rig in both("[Defaults] Control=QUEUE PREDELAY; Delay=10 [MUTE] Volume=0 [S]") {
        rig.look_at(0, 0);
        assert_eq!(rig.refusal("MUTE"), Some(Reason::Inaudible));
        for params in [volume(0.0), volume(-1.0), volume(f32::NAN)] {
            assert_eq!(rig.ask("S", params), Err(Reason::Inaudible));
        }
        assert_eq!(rig.ask("S", at(9000, 0)), Err(Reason::OutOfRange));
        assert!(rig.ask("S", volume(1e-20)).is_ok());
    }
}

#[test]
fn of_several_reasons_the_first_is_reported() {
    for mut rig in both("[General] Channels=4 [S] Limit=4 [T] [NONE] [WAIT] Control=QUEUE") {
        rig.start_all("S", &[1.0; 4]);
        assert_eq!(["T", "S"].map(|sound| rig.refusal(sound)), [Reason::Priority, Reason::Limit].map(Some));
        rig.start_all("WAIT", &[1.0; 1020]);
        assert_eq!(["S", "NONE"].map(|sound| rig.refusal(sound)), [Reason::Full, Reason::NoSample].map(Some));
        assert_eq!(rig.ask("NONE", volume(0.0)), Err(Reason::Inaudible));
    }
}

#[test]
fn the_limit_holds_across_groups_and_with_voices_free() {
    for mut rig in both("[S] Limit=2 [T] Limit=2") {
        rig.start("T");
        rig.start_with("S", group(Group::Speech));
        rig.start_with("S", group(Group::System));
        for each in [Group::Effects, Group::System, Group::Speech, Group::Music, Group::Movie] {
            assert_eq!(rig.ask("S", group(each)), Err(Reason::Limit));
        }
        assert_eq!(["T", "T"].map(|sound| rig.refusal(sound)), [None, Some(Reason::Limit)]);
    }
}

#[test]
fn a_limit_of_zero_is_none() {
    for mut rig in both("[S] Limit=0") {
        let plays = [(); 200].map(|()| rig.start_with("S", group(Group::Speech)));
        assert_eq!(rig.gone(&plays), [0; 0]);
    }
}

#[test]
fn a_copy_that_rests_between_cycles_counts_toward_the_limit_but_not_against_itself() {
    for mut rig in both("[S] Sounds=A; Limit=1; Control=LOOP; Delay=100") {
        let play = rig.start("S");
        rig.run(150);
        assert_eq!((rig.state(play), rig.refusal("S")), (Resting, Some(Reason::Limit)));
        assert_eq!(rig.story_after(150), "A (100) A");
    }
}

#[test]
fn copies_in_their_predelay_do_not_count_toward_the_limit() {
    for mut rig in both("[S] Limit=1; Control=PREDELAY; Delay=50") {
        let plays = rig.start_all("S", &[1.0; 3]);
        rig.run(50);
        assert_eq!((rig.state(plays[0]), rig.gone(&plays)), (Playing, vec![1, 2]));
        assert_eq!(rig.outcome(), (EventKind::Dropped, Some(Reason::Limit)));
    }
}

#[test]
fn queued_copies_do_not_count_toward_the_limit() {
    for mut rig in both("[S] Sounds=A; Limit=1; Control=QUEUE") {
        rig.start_all("S", &[1.0; 4]);
        assert_eq!(rig.story_after(500), "A A A A");
    }
}

#[test]
fn at_the_limit_the_quietest_copy_gives_way_and_the_oldest_of_equals() {
    assert_at_limit("NORMAL", &[0.6, 0.5, 0.7], 1.0, Some(1));
    assert_at_limit("NORMAL", &[0.501, 0.5, 0.5], 1.0, Some(1));
    assert_at_limit("INTERRUPT", &[1.0, 1.0, 1.0], 1.0, Some(0));
}

#[test]
fn a_copy_within_one_percent_is_stopped_only_with_interrupt() {
    for (copy, newcomer) in [(1.0, 1.0), (0.99, 1.0), (0.495, 0.5), (0.505, 0.5), (0.297, 0.3), (0.303, 0.3)] {
        assert_at_limit("NORMAL", &[copy], newcomer, REFUSED);
        assert_at_limit("INTERRUPT", &[copy], newcomer, Some(0));
    }
}

#[test]
fn a_quieter_copy_is_always_stopped_and_a_louder_one_never() {
    for control in ["NORMAL", "INTERRUPT"] {
        assert_at_limit(control, &[0.4949], 0.5, Some(0));
        assert_at_limit(control, &[0.5051], 0.5, REFUSED);
    }
}

#[test]
fn loudnesses_that_are_equal_in_decimals_tie_however_they_were_multiplied() {
    for mut rig in both("[S] Limit=2; Range=10") {
        rig.look_at(0, 0);
        // As floats, 0.3 is a little above 0.3, and 1 - 336/480 is not.
        let plays = [volume(0.3), at(-336, 0)].map(|params| rig.start_with("S", params));
        rig.start("S");
        assert_eq!(rig.gone(&plays), [0]);
    }
}

#[test]
fn a_copy_stopped_for_the_limit_stays_stopped_if_the_newcomer_gets_no_voice() {
    for mut rig in both("[General] Channels=4 [S] Limit=1 [T] Limit=0; Priority=50") {
        let copy = rig.start_with("S", group(Group::Speech).volume(0.5));
        rig.start_all("T", &[1.0; 4]);
        assert_eq!((rig.refusal("S"), rig.state(copy)), (Some(Reason::Priority), Gone));
    }
}

#[test]
fn the_voice_of_a_copy_stopped_for_the_limit_goes_to_the_newcomer() {
    for mut rig in both("[General] Channels=4 [S] Limit=1; Control=INTERRUPT [T] Priority=0") {
        let plays = ["T", "T", "S", "T", "S"].map(|sound| rig.start(sound));
        assert_eq!(rig.gone(&plays), [2]);
    }
}

#[test]
fn a_newcomer_refused_by_the_limit_displaces_nobody() {
    for mut rig in both("[General] Channels=4 [S] Limit=1; Priority=255 [T]") {
        let plays = ["T", "T", "T", "S"].map(|sound| rig.start(sound));
        assert_eq!((rig.refusal("S"), rig.gone(&plays)), (Some(Reason::Limit), vec![]));
    }
}

#[test]
fn effects_and_system_share_the_channels_and_a_free_voice_goes_to_anyone() {
    for mut rig in both("[Defaults] Limit=0 [HIGH] Priority=255 [LOW] Priority=0") {
        rig.start_all("HIGH", &[1.0; 15]);
        rig.start_with("LOW", group(Group::System).volume(0.01));
        for each in [Group::Effects, Group::System] {
            assert_eq!(rig.ask("LOW", group(each).volume(0.01)), Err(Reason::Priority));
        }
        assert_eq!((rig.stats().channels, rig.stats().voices_in_use), (16, 16));
    }
}

#[test]
fn resting_and_queued_plays_hold_no_voice() {
    for mut rig in both("[LATE] Control=PREDELAY; Delay=500 [WAIT] Limit=1; Control=QUEUE") {
        let plays = ["LATE", "WAIT", "WAIT"].map(|sound| rig.start(sound));
        assert_eq!(plays.map(|play| rig.state(play)), [Resting, Playing, Queued]);
        assert_eq!((rig.stats().voices_in_use, rig.stats().live_plays), (1, 3));
    }
}

#[test]
fn the_candidate_has_the_lowest_priority_however_loud_it_is() {
    assert_with_no_free_voice([(50, 0.1), (11, 0.1), (10, 1.0), (50, 0.1)], (255, 0.1), Some(2));
}

#[test]
fn the_candidate_is_the_oldest_within_a_tenth_of_the_quietest() {
    assert_with_no_free_voice([(10, 1.0); 4], (50, 1.0), Some(0));
    assert_with_no_free_voice([(10, 1.0), (10, 0.95), (10, 0.9), (10, 0.9)], (50, 1.0), Some(0));
    assert_with_no_free_voice([(10, 1.0), (10, 0.95), (10, 0.8999), (10, 0.9)], (50, 1.0), Some(1));
    assert_with_no_free_voice([(10, 0.8001), (10, 0.8), (10, 0.72), (10, 1.0)], (50, 1.0), Some(1));
    assert_with_no_free_voice([(10, 1.0), (10, 0.92), (10, 0.85), (10, 0.78)], (50, 1.0), Some(2));
}

#[test]
fn oldest_means_requested_first_and_not_started_first() {
    for mut rig in both("[General] Channels=4 [LATE] Control=PREDELAY; Delay=50 [S] [HIGH] Priority=50") {
        let plays = ["LATE", "S", "S", "S"].map(|sound| rig.start(sound));
        rig.run(60);
        rig.start("HIGH");
        assert_eq!(rig.gone(&plays), [0]);
    }
}

#[test]
fn a_higher_priority_wins_and_a_lower_one_loses_whatever_the_loudness() {
    assert_with_no_free_voice([(50, 1.0); 4], (51, 0.01), Some(0));
    assert_with_no_free_voice([(50, 0.01); 4], (49, 1.0), REFUSED);
}

#[test]
fn at_equal_priority_the_candidate_must_be_more_than_a_tenth_quieter() {
    for (held, newcomer) in [(0.9, 1.0), (0.72, 0.8), (0.27, 0.3), (0.063, 0.07)] {
        assert_with_no_free_voice([(10, held); 4], (10, newcomer), REFUSED);
        assert_with_no_free_voice([(10, held - 0.0001); 4], (10, newcomer), Some(0));
    }
}

#[test]
fn only_the_candidate_is_compared_with_the_newcomer() {
    assert_with_no_free_voice([(10, 0.92), (10, 0.85), (10, 1.0), (10, 1.0)], (10, 1.0), REFUSED);
}

#[test]
fn a_displaced_play_is_over_at_once_and_has_no_decay() {
    let ini = "[General] Channels=4 [S] Sounds=A B; Control=DECAY; Limit=1 [T] Priority=50; Limit=0; VShift=-100 -100";
    for mut rig in both(ini) {
        let play = rig.start("S");
        rig.run(40);
        let others = rig.start_all("T", &[1.0; 4]);
        assert_eq!((rig.state(play), rig.stats().voices_in_use, rig.stats().live_plays), (Gone, 4, 4));
        rig.stop(others[0], 0);
        assert_eq!(rig.ask("S", volume(1e-9)).err(), None);
        assert_eq!(rig.story_after(300), format!("A[0..{}.125] ?", 40 + rig.lead_ms()));
    }
}

#[test]
fn the_queue_tries_at_every_tick_oldest_first() {
    let ini = "[General] Channels=4 [Defaults] Control=QUEUE [T] Limit=0; Priority=50 [LOW] [HIGH] Priority=11";
    for mut rig in both(ini) {
        let holders = rig.start_all("T", &[1.0; 4]);
        let plays = ["LOW", "LOW", "HIGH"].map(|sound| rig.start(sound));
        rig.stop(holders[0], 0);
        assert_eq!(plays.map(|play| rig.state(play)), [Queued; 3]);
        rig.tick_after(0);
        assert_eq!(plays.map(|play| rig.state(play)), [Gone, Queued, Playing]);
    }
}

#[test]
fn a_queued_play_is_dropped_by_the_first_failed_try_at_two_seconds() {
    for mut rig in both("[S] Limit=1; Control=QUEUE LOOP") {
        let plays = rig.start_all("S", &[1.0; 2]);
        rig.run(1999);
        assert_eq!(rig.state(plays[1]), Queued);
        rig.run(1);
        assert_eq!((rig.gone(&plays), rig.outcome()), (vec![1], (EventKind::Dropped, Some(Reason::Limit))));
    }
}

#[test]
fn a_queued_play_still_gets_its_last_try() {
    for mut rig in both("[S] Limit=1; Control=QUEUE LOOP") {
        let plays = rig.start_all("S", &[1.0; 2]);
        rig.run(1999);
        rig.stop(plays[0], 0);
        rig.step(200);
        assert_eq!(rig.state(plays[1]), Playing);
    }
}

#[test]
fn a_voice_is_free_at_its_last_frame_and_a_request_notices() {
    for mut rig in both("[A] Limit=1") {
        let play = rig.start("A");
        rig.hear_frames(799);
        assert_eq!(rig.refusal("A"), Some(Reason::Limit));
        rig.hear_frames(1);
        assert_eq!((rig.refusal("A"), rig.state(play)), (None, Gone));
        assert_eq!(rig.story_after(200), "A A");
    }
}

#[test]
fn a_tick_notices_a_free_voice() {
    for mut rig in both("[A]") {
        let play = rig.start("A");
        rig.run(99);
        assert_eq!(rig.state(play), Playing);
        rig.run(1);
        assert_eq!((rig.state(play), rig.stats().voices_in_use), (Gone, 0));
    }
}

#[test]
fn speech_music_and_movies_are_outside_the_channels_and_never_displaced() {
    for mut rig in both("[General] Channels=4 [Defaults] Limit=0 [LOW] Priority=0 [HIGH] Priority=255") {
        let groups = [Group::Speech, Group::Music, Group::Movie];
        let before = groups.map(|each| rig.start_with("LOW", group(each)));
        let effects = rig.start_all("HIGH", &[1.0; 4]);
        let after = groups.map(|each| rig.start_with("LOW", group(each)));
        assert_eq!(rig.refusal("HIGH"), Some(Reason::Priority));
        assert_eq!(rig.gone(&[&before[..], &effects, &after].concat()), [0; 0]);
        assert_eq!((rig.stats().voices_in_use, rig.stats().live_plays), (4, 10));
    }
}

#[test]
fn the_host_can_set_the_channels_over_the_ini_and_give_them_back() {
    for mut rig in both("[General] Channels=6") {
        for (wanted, channels) in [(Some(0), 4), (Some(33), 32), (Some(20), 20), (None, 6)] {
            rig.set_channels(wanted);
            rig.load("[General] Channels=6");
            assert_eq!(rig.stats().channels, channels);
        }
    }
}

#[test]
fn lowering_the_channels_displaces_the_weakest() {
    for mut rig in both("[S] Limit=0 [LOW] Priority=0") {
        let plays = [rig.start_all("S", &[1.0, 1.0, 0.5, 1.0, 1.0, 1.0]), vec![rig.start("LOW")]].concat();
        rig.set_channels(Some(4));
        assert_eq!(rig.gone(&plays), [0, 2, 6]);
        assert_eq!(rig.outcome(), (EventKind::Displaced, Some(Reason::Channels)));
    }
}
