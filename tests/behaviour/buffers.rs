//! What is particular to a host's buffers: the write cursor, refills, losses, failures and new devices.

use crate::control::assert_ends_after_a_stall_of;
use crate::rig::*;

const LOOP: &str = "[S] Sounds=A B; Control=LOOP ALL";

fn rig(ini: &str) -> Rig {
    on(Output::Buffers, ini)
}

#[test]
fn finish_acts_at_the_write_cursor() {
    for (ms, story) in [(100 - LEAD_MS, "A B"), (101 - LEAD_MS, "A A B")] {
        let mut rig = rig("[S] Sounds=A B; Control=LOOP DECAY");
        let play = rig.start("S");
        rig.hear(ms);
        rig.finish(play);
        assert_eq!(rig.story_after(400), story);
    }
}

#[test]
fn a_play_that_fits_its_buffer_is_right_however_long_the_game_stalls() {
    let mut rig = rig("[S] Sounds=A B; Control=LOOP ALL; Loop=5 [C]");
    for (sound, story) in [("S", "A B A B A B A B A B"), ("C", "C")] {
        let play = rig.start(sound);
        assert!(rig.device.state().rings.values().all(|ring| !ring.looping));
        rig.step(10_300);
        assert_eq!((rig.story().as_str(), rig.state(play)), (story, Gone));
    }
}

#[test]
fn a_longer_play_has_no_gap_with_a_tick_or_a_refill_every_half_second() {
    for buffer_ms in [600, 1000, 2500] {
        for feed in [|rig: &mut Rig| rig.tick_after(500), |rig: &mut Rig| rig.refill()] {
            let mut rig = Rig::new(Output::Buffers, |config| config.buffer_ms(buffer_ms), &format!("{LOOP}; Loop=26"));
            rig.start("S");
            for _ in 0..20 {
                rig.hear(500);
                feed(&mut rig);
            }
            assert_eq!(rig.story(), ["A B"; 26].join(" "));
        }
    }
}

#[test]
fn a_refill_frees_no_voice() {
    let mut rig = rig("[A]");
    let play = rig.start("A");
    rig.be_busy(500);
    assert_eq!((rig.state(play), rig.stats().voices_in_use), (Playing, 1));
}

#[test]
fn a_loop_that_was_starved_of_refills_goes_on_cleanly() {
    for starved_ms in [995, 1000, 1700, 2000] {
        let mut rig = rig("[A] Control=LOOP");
        rig.start("A");
        rig.step(starved_ms);
        rig.run(2000);
        let story = rig.story();
        assert!(story.split(' ').all(|word| word.starts_with('A')) && story.contains(&" A".repeat(8)), "{story}");
    }
}

#[test]
fn a_lost_buffer_is_restored_or_replaced_by_a_tick_or_a_refill() {
    for (cannot_restore, created) in [(false, 1), (true, 2)] {
        for mend in [|rig: &mut Rig| rig.tick_after(0), |rig: &mut Rig| rig.refill()] {
            let mut rig = rig(LOOP);
            rig.device.state().cannot_restore = cannot_restore;
            rig.start("S");
            rig.run(40);
            rig.device.lose_buffers();
            mend(&mut rig);
            // What lay between the cursors went with the buffer.
            assert_eq!(rig.story_after(250), "A[0..40] A[50..100] B A");
            assert_eq!((rig.warnings(), rig.device.state().created), (vec![], created));
        }
    }
}

#[test]
fn a_buffer_that_stays_lost_is_tried_again_until_the_focus_is_back() {
    let mut rig = rig(LOOP);
    rig.start("S");
    rig.run(40);
    rig.device.state().out_of_focus = true;
    rig.device.lose_buffers();
    rig.run(2990);
    rig.device.state().out_of_focus = false;
    assert_eq!(rig.story_after(160), "A[0..40] (3000) A[50..100] B");
}

#[test]
fn a_play_with_an_end_still_ends_while_its_buffer_stays_lost() {
    let mut rig = rig("[A]");
    let play = rig.start("A");
    rig.run(40);
    rig.device.state().out_of_focus = true;
    rig.device.lose_buffers();
    rig.tick_after(0);
    assert_ends_after_a_stall_of(&mut rig, play, 60 - LEAD_MS + 500);
}

#[test]
fn a_pooled_buffer_that_was_lost_plays_the_next_sound_whole() {
    let mut rig = rig("[A] [B]");
    rig.story_of("A");
    rig.device.lose_buffers();
    assert_eq!((rig.story_of("B").as_str(), rig.device.state().created), ("B", 1));
}

#[test]
fn a_buffer_that_fails_is_replaced_with_one_warning() {
    let mut rig = rig(LOOP);
    rig.start("S");
    rig.run(40);
    rig.device.state().rings.values_mut().for_each(|ring| ring.broken = true);
    rig.device.state().cannot_create = true;
    rig.tick_after(0);
    rig.run(90);
    rig.device.state().cannot_create = false;
    assert_eq!(rig.story_after(160), "A[0..40] (100) A[50..100] B");
    assert_eq!((rig.warnings().len(), rig.device.state().rings.len()), (1, 1));
}

#[test]
fn a_request_with_no_buffer_fails_and_stops_no_other_play() {
    let mut rig = rig("[General] Channels=4 [S] Limit=4; Control=INTERRUPT QUEUE [HIGH] Priority=255 [LOW] Priority=0");
    let plays = rig.start_all("S", &[1.0; 4]);
    rig.device.state().cannot_create = true;
    for sound in [rig.id("S"), rig.id("HIGH")] {
        let Err(PlayError::Failed(error)) = rig.play(sound, volume(1.0)) else { panic!("it did not fail") };
        assert!(error.kind() == ErrorKind::Host && error.to_string().contains("out of sound memory"));
    }
    assert_eq!((rig.refusal("LOW"), rig.gone(&plays)), (Some(Reason::Priority), vec![]));
}

#[test]
fn volume_and_pan_are_set_in_directsounds_units() {
    for (level, pan, expected) in [(1.0, 0.0, (0, 0)), (0.5, 0.5, (-1003, 602)), (0.0001, -1.0, (-10_000, -10_000))] {
        let mut rig = rig("[S]");
        rig.start_with("S", volume(level).pan(pan));
        assert_eq!(Vec::from_iter(rig.device.state().rings.values().map(|ring| (ring.volume, ring.pan))), [expected]);
    }
}

#[test]
fn with_no_pan_control_the_pan_is_written_into_the_data() {
    let mut rig = rig("[S]");
    rig.device.state().cannot_pan = true;
    let play = rig.start_with("S", volume(1.0).pan(0.5));
    rig.run(100);
    rig.set_pan(play, -0.75);
    rig.run(100);
    assert_eq!([99 + LEAD_MS, 100 + LEAD_MS].map(|ms| rig.gains_at(ms)), [[0.5, 1.0], [1.0, 0.25]]);
}

#[test]
fn buffers_are_used_again_and_all_are_released_with_the_manager() {
    let mut rig = rig("[A] Control=LOOP; Loop=2; Delay=10");
    (0..5).for_each(|_| drop(rig.story_of("A")));
    assert_eq!(rig.device.state().created, 1);
    rig.start_all("A", &[1.0; 3]);
    let device = rig.device.clone();
    drop(rig);
    assert!(device.state().rings.is_empty());
}

#[test]
fn loops_and_streams_go_on_with_a_new_device() {
    let stream = |rig: &mut Rig| rig.stream("A", ts_sound::Repeat::Forever, volume(1.0)).unwrap();
    for start in [|rig: &mut Rig| rig.start("A"), stream] {
        for (gap_ms, story) in [(0, "A[0..40] A[50..100] A A"), (4000, "A[0..40] (4000) A[50..100] A A")] {
            let mut rig = rig("[A] Control=LOOP");
            start(&mut rig);
            rig.run(40);
            if gap_ms > 0 {
                rig.set_buffer_api(None).unwrap();
                assert!(rig.device.state().rings.is_empty());
                rig.run(gap_ms);
            }
            let (old, new) = (std::mem::take(&mut rig.device), Box::new(rig.device.clone()));
            rig.set_buffer_api(Some(new)).unwrap();
            assert_eq!((rig.story_after(250).as_str(), old.state().rings.len()), (story, 0));
        }
    }
}

#[test]
fn a_manager_that_mixes_takes_no_buffers() {
    assert_eq!(on(Output::Mixer, "").set_buffer_api(None).unwrap_err().kind(), ErrorKind::Argument);
}

#[test]
fn a_refused_request_asks_about_one_buffer_at_most() {
    for (keys, calls) in [("Control=LOOP", 0), ("Sounds=FLAT FLAT FLAT; Control=ALL", 0), ("Sounds=A", 2)] {
        let mut rig = rig(&format!("[General] Channels=32 [S] Limit=0; {keys} [LOW] Priority=0"));
        rig.start_all("S", &[1.0; 32]);
        rig.run(20);
        rig.hear(20);
        rig.device.state().calls = 0;
        assert_eq!((rig.refusal("LOW"), rig.device.state().calls), (Some(Reason::Priority), calls));
    }
}

#[test]
fn an_emitter_that_is_added_out_of_range_asks_about_no_buffer() {
    let mut rig = rig("[A] [HUM] Control=LOOP");
    rig.look_at(0, 0);
    rig.start("A");
    rig.run(20);
    rig.device.state().calls = 0;
    rig.emit(1, "HUM", at(9000, 0));
    assert_eq!(rig.device.state().calls, 0);
}

#[test]
fn a_request_finds_each_voice_free_at_its_last_frame_with_no_tick_between() {
    for refill in [false, true] {
        let mut rig = rig("[General] Channels=4 [S] [LONG] Sounds=FLAT A; Control=ALL [A] [LOW] Priority=0; Limit=0");
        rig.start("LONG");
        rig.run(500);
        rig.start("S");
        rig.hear(70);
        rig.start("S");
        rig.start("A");
        // From now, those four have 530, 930, 1000 and 100 ms left.
        for ms in [100, 430, 400, 70] {
            rig.hear(ms - 1);
            refill.then(|| rig.refill());
            assert_eq!(rig.refusal("LOW"), Some(Reason::Priority));
            rig.hear(1);
            assert_eq!(rig.refusal("LOW"), None);
        }
    }
}
