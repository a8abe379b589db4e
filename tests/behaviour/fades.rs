//! Fades and glides of any length, and what else a host can do to a play or a stream.

use ts_sound::Repeat::{Forever, Once};
use ts_sound::{Lookup, SinkFormat, StreamName};

use crate::rig::*;

const LOOP: &str = "[S] Control=LOOP";

/// The level is straight in time. Host buffers follow it from their write cursor, a little later.
#[track_caller]
fn assert_level(rig: &Rig, ms: u32, level_at: impl Fn(f32) -> f32) {
    let [one, other] =
        [0.0, rig.lead_ms() as f32 + 5.0].map(|lag| amplitude(level_at(ms as f32 - lag).clamp(0.0, 1.0)));
    let heard = rig.gains_at(ms)[0];
    assert!((one.min(other) - 0.003..=one.max(other) + 0.003).contains(&heard), "{heard} at {ms} ms, not {one}");
}

#[test]
fn a_play_fades_in_over_any_time_and_competes_at_its_full_volume() {
    for mut rig in both("[S] Control=LOOP; Limit=1") {
        rig.start_with("S", volume(1.0).fade_in(8000));
        assert_eq!(rig.ask("S", volume(0.5)), Err(Reason::Limit));
        rig.run(8200);
        [0, 2000, 4000, 8100].into_iter().for_each(|ms| assert_level(&rig, ms, |ms| ms / 8000.0));
    }
}

#[test]
fn a_fade_in_goes_on_through_the_rests_of_a_loop() {
    let fade_in = |rig: &mut Rig| _ = rig.start_with("S", volume(1.0).fade_in(8000));
    let resume = |rig: &mut Rig| {
        let play = rig.start("S");
        assert!(rig.set_play_paused(play, true) && rig.fade_play_paused(play, false, 8000));
    };
    for start in [fade_in, resume] {
        for mut rig in both("[S] Control=LOOP; Delay=500") {
            start(&mut rig);
            rig.run(9600);
            [2000, 3500, 6500, 9500].into_iter().for_each(|ms| assert_level(&rig, ms, |ms| ms / 8000.0));
        }
    }
}

#[test]
fn a_volume_glides_over_any_time() {
    for mut rig in both(LOOP) {
        let play = rig.start("S");
        assert!(rig.glide_volume(play, 0.2, 4000));
        rig.run(4200);
        [1000, 3000, 4100].into_iter().for_each(|ms| assert_level(&rig, ms, |ms| (1.0 - ms / 5000.0).max(0.2)));
    }
}

#[test]
fn a_stream_fades_out_over_any_time_and_then_closes_its_file() {
    for mut rig in both("") {
        let play = rig.stream("FLAT", Forever, group(Group::Music)).unwrap();
        rig.run(100);
        assert!(rig.stop(play, 20_000));
        rig.run(19_900);
        assert_eq!((rig.state(play), rig.is_sounding(play), rig.disk.state().open_now), (Gone, true, 1));
        rig.run(200);
        assert_eq!((rig.is_sounding(play), rig.disk.state().open_now), (false, 0));
        [5100, 10_100, 19_000]
            .into_iter()
            .for_each(|ms| assert_near(rig.gains_at(ms), [1.0 - (ms - 100 - rig.lead_ms()) as f32 / 20_000.0; 2]));
        assert!(!rig.stop(play, 0));
    }
}

#[test]
fn one_fading_play_can_be_hurried_and_never_slowed() {
    for mut rig in both("") {
        let plays = [(); 3].map(|()| rig.stream("FLAT", Forever, group(Group::Music)).unwrap());
        rig.run(100);
        plays.into_iter().for_each(|play| assert!(rig.stop(play, 3000)));
        assert!(rig.stop(plays[0], 0) && rig.stop(plays[1], 100) && !rig.stop(plays[2], 9000));
        let mut sounding = |ms| {
            rig.run(ms);
            plays.map(|play| rig.is_sounding(play))
        };
        let expected = [[false, true, true], [false, false, true], [false, false, true], [false; 3]];
        assert_eq!([50, 100, 2800, 100].map(&mut sounding), expected);
    }
}

#[test]
fn removing_a_source_closes_the_file_of_a_stream_that_is_fading_out() {
    for mut rig in both("") {
        let play = rig.stream("FLAT", Forever, group(Group::Music)).unwrap();
        rig.run(100);
        rig.stop(play, 9000);
        rig.remove_source("disk");
        assert_eq!(rig.disk.state().open_now, 0);
    }
}

#[test]
fn a_play_pauses_after_its_fade_and_fades_in_again_from_that_place() {
    for mut rig in both("[S] Control=LOOP; Loop=3") {
        let play = rig.start("S");
        rig.fade_play_paused(play, true, 1000);
        rig.run(5000);
        assert!(rig.sounded_frames() <= 1030 * FRAMES_PER_MS);
        rig.fade_play_paused(play, false, 1000);
        rig.run(2100);
        assert_level(&rig, 500, |ms| 1.0 - ms / 1000.0);
        [5500, 6500].into_iter().for_each(|ms| assert_level(&rig, ms, |ms| (ms - 5000.0) / 1000.0));
        assert!((rig.sounded_frames() / FRAMES_PER_MS).abs_diff(7000) <= 30);
    }
}

#[test]
fn end_fades_for_a_quarter_second_and_then_plays_the_decay_at_full_level() {
    for control in ["LOOP DECAY", "DECAY"] {
        for mut rig in both(&format!("[S] Sounds=FLAT C; Control={control}")) {
            let play = rig.start("S");
            rig.run(100);
            assert!(rig.end(play));
            rig.run(250);
            assert_level(&rig, 250, |ms| 1.0 - (ms - 100.0) / 250.0);
            rig.run(30 + rig.lead_ms());
            rig.story();
            assert_eq!((rig.state(play), rig.story_after(200).as_str()), (Playing, "C[30..100]"));
        }
    }
}

#[test]
fn end_near_the_end_of_a_body_plays_the_decay_once() {
    for control in ["DECAY", "LOOP DECAY; Loop=1"] {
        for mut rig in both(&format!("[S] Sounds=A C; Control={control}")) {
            let play = rig.start("S");
            rig.run(50);
            assert!(rig.end(play));
            assert_eq!(rig.story_after(1000), "A C");
        }
    }
}

#[test]
fn end_reaches_the_decay_without_a_tick() {
    for mut rig in both("[S] Sounds=FLAT C; Control=LOOP DECAY") {
        let play = rig.start("S");
        rig.run(100);
        rig.end(play);
        rig.hear(260 + rig.lead_ms());
        rig.story();
        rig.be_busy(1000);
        assert_eq!(rig.story(), "C[10..100]");
    }
}

#[test]
fn every_fade_runs_without_ticks_and_without_steps() {
    let fades: [fn(&mut Rig, PlayId); 4] = [
        |rig, _| rig.set_master_level(0.0, 2000),
        |rig, _| rig.set_duck(Group::Effects, 0.0, 2000),
        |rig, play| _ = rig.glide_volume(play, 0.0, 2000),
        |rig, play| _ = rig.fade_play_paused(play, true, 2000),
    ];
    for fade in fades {
        for mut rig in both(LOOP) {
            let play = rig.start("S");
            rig.run(100);
            fade(&mut rig, play);
            rig.be_busy(3000);
            for ms in [600, 1100, 1900, 2200, 3000] {
                assert_level(&rig, ms, |ms| 1.0 - (ms - 100.0) / 2000.0);
            }
            // At its steepest, the curve moves the flat sample by less than one unit a frame.
            assert!(rig.left().windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1));
        }
    }
}

#[test]
fn a_fade_from_silence_rises_without_ticks() {
    let fades: [fn(&mut Rig, PlayId, f32, u32); 2] = [
        |rig, _, level, ms| rig.set_master_level(level, ms),
        |rig, play, level, ms| _ = rig.glide_volume(play, level, ms),
    ];
    for fade in fades {
        for mut rig in both(LOOP) {
            let play = rig.start("S");
            fade(&mut rig, play, 0.0, 0);
            rig.run(100);
            fade(&mut rig, play, 1.0, 500);
            rig.hear(800);
            for ms in [101, 200, 400, 700] {
                assert_level(&rig, ms, |ms| (ms - 100.0) / 500.0);
            }
        }
    }
}

#[test]
fn a_new_play_joins_a_master_fade_that_began_before_or_after_a_stall() {
    for (is_before, level) in [(true, 1.0), (false, 0.125)] {
        for mut rig in both("[S] Control=LOOP [NEW] Control=LOOP") {
            rig.set_master_level(0.0, 0);
            rig.start_with("S", volume(1.0).pan(-1.0));
            rig.run(100);
            if is_before {
                rig.set_master_level(1.0, 2000);
            }
            rig.be_busy(3000);
            if !is_before {
                rig.set_master_level(1.0, 2000);
            }
            rig.tick_after(0);
            rig.start_with("NEW", volume(1.0).pan(1.0));
            rig.hear(10);
            assert!((rig.gains_at(3101)[1] - amplitude(level)).abs() < 0.005, "{:?}", rig.gains_at(3101));
        }
    }
}

#[test]
fn a_glide_from_a_volume_that_was_just_set_to_0_has_no_burst() {
    for mut rig in both(LOOP) {
        let play = rig.start_with("S", volume(0.2));
        rig.run(100);
        rig.set_volume(play, 0.0);
        rig.glide_volume(play, 1.0, 2000);
        rig.run(200);
        assert!((100..300).all(|ms| rig.gains_at(ms)[0] <= amplitude(0.2) + 0.001));
    }
}

#[test]
fn a_change_of_volume_does_not_undo_an_end() {
    for ms in 140..160 {
        let mut rig = on(Output::Mixer, "[S] Sounds=FLAT C; Control=LOOP DECAY");
        let play = rig.start("S");
        rig.run(100);
        rig.end(play);
        rig.hear(102);
        rig.set_play_paused(play, true);
        rig.hear(20);
        rig.set_play_paused(play, false);
        rig.hear(ms);
        rig.set_volume(play, 0.9);
        rig.run(500);
        assert_eq!(rig.state(play), Gone, "{ms}");
    }
}

#[test]
fn a_play_that_was_paused_during_a_master_fade_resumes_at_the_new_level() {
    for mut rig in both(LOOP) {
        let play = rig.start("S");
        rig.run(100);
        rig.set_play_paused(play, true);
        rig.set_master_level(0.5, 1000);
        rig.run(2000);
        rig.story();
        rig.set_play_paused(play, false);
        rig.run(100);
        let loudest = rig.heard.iter().map(|frame| frame[0]).fold(0.0, f32::max) * 32768.0 / f32::from(FLAT);
        assert_near([loudest; 2], [amplitude(0.5); 2]);
    }
}

#[test]
fn a_body_or_a_decay_that_is_heard_first_rises_from_silence() {
    let ini = "[S] Sounds=A FLAT H; Control=LOOP ATTACK DECAY [HUM] Control=LOOP";
    let starts: [fn(&mut Rig); 4] = [
        |rig| _ = rig.start_with("S", volume(1.0).skip_attack()),
        |rig| {
            rig.emit(1, "HUM", at(5000, 240));
            rig.look_at(0, 0);
            rig.look_at(4680, 0);
        },
        |rig| {
            let play = rig.start_with("S", volume(1.0).skip_attack());
            rig.run(100);
            rig.leave_loop(play);
        },
        |rig| {
            let play = rig.start_with("S", volume(1.0).skip_attack());
            rig.run(100);
            rig.end(play);
        },
    ];
    for start in starts {
        for mut rig in both(ini) {
            rig.run(10);
            start(&mut rig);
            rig.run(450);
            // The samples are at 8,000 or more from their first frame. A ramp of 5 ms has 40 frames.
            let steepest_rise = rig.left().windows(2).map(|pair| pair[1] - pair[0]).max().unwrap();
            assert!((100..=210).contains(&steepest_rise), "{steepest_rise}");
        }
    }
}

#[test]
fn a_sound_of_the_list_cannot_be_told_to_loop() {
    let mut rig = on(Output::Mixer, "[GUN]");
    let play = rig.start("GUN");
    let error = rig.start_looping(play).unwrap_err();
    assert!(error.to_string().contains("GUN") && error.kind() == ErrorKind::Argument, "{error}");
}

#[test]
fn a_movies_clock_starts_even_if_the_device_never_does() {
    let mut rig = on(Output::Mixer, "");
    let sink = rig.open_sink(SinkFormat::new(RATE, 1, 8).unwrap(), group(Group::Movie)).unwrap();
    rig.write_sink(sink, &[200; 8000]).unwrap();
    let clocks = [0, 400, 1500].map(|now_ms| rig.sink_clock(sink, now_ms).unwrap().unwrap() as usize / FRAMES_PER_MS);
    assert_eq!(clocks, [0, 0, 1000]);
}

#[test]
fn end_only_fades_a_play_that_has_no_decay_to_come() {
    for (ini, ms) in [(LOOP, 100), ("[S] Sounds=A FLAT; Control=DECAY", 200)] {
        for mut rig in both(ini) {
            let play = rig.start("S");
            rig.run(ms);
            assert!(rig.end(play));
            assert_eq!((rig.state(play), rig.is_sounding(play)), (Gone, true));
            rig.run(1000);
            assert!((rig.sounded_frames() / FRAMES_PER_MS).abs_diff(ms as usize + 250) <= 30);
        }
    }
}

#[test]
fn a_streams_loop_can_be_turned_on_also_after_it_was_turned_off() {
    for (repeat, name) in [(Once, "A"), (Forever, "A"), (Once, "ADDED")] {
        for mut rig in both("") {
            rig.add_sample("ADDED", &letter(b'A')).unwrap();
            let play = rig.stream(name, repeat, group(Group::Music)).unwrap();
            rig.finish(play);
            rig.run(50);
            assert!(rig.start_looping(play).unwrap());
            rig.run(200);
            rig.finish(play);
            assert_eq!(rig.story_after(500), "A A A");
        }
    }
}

#[test]
fn a_stream_has_a_pitch() {
    for (pitch, ms) in [(2.0, 500), (0.5, 2000), (9.0, 500)] {
        for mut rig in both("") {
            rig.stream("FLAT", Once, volume(1.0).pitch(pitch)).unwrap();
            rig.run(2100);
            assert_eq!(rig.sounded_frames(), ms * FRAMES_PER_MS);
        }
    }
}

#[test]
fn a_silent_stream_keeps_time_and_can_be_turned_up() {
    for mut rig in both("") {
        let play = rig.stream("FLAT", Once, volume(0.0).even_if_silent()).unwrap();
        rig.run(500);
        rig.set_volume(play, 1.0);
        rig.run(600);
        assert_eq!((rig.gains_at(400)[0] < 1e-4, rig.sounded_frames()), (true, 1000 * FRAMES_PER_MS));
    }
}

#[test]
fn a_file_is_found_and_measured_by_a_samples_name_or_by_its_own() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("aoi.var"), letter(b'D')).unwrap();
    for mut rig in both("") {
        rig.add_directory(folder.path()).unwrap();
        rig.disk.put("JUNK", b"this is not audio at all".to_vec());
        let mut length = |name, lookup| rig.stream_length_ms(name, lookup).map_err(|error| error.kind());
        assert_eq!([length("FLAT", Lookup::Sample), length("AOI.VAR", Lookup::Exact)], [Ok(Some(1000)), Ok(Some(100))]);
        assert_eq!([length("NONE", Lookup::Sample), length("FLAT", Lookup::Exact)], [Err(ErrorKind::NotFound); 2]);
        assert_eq!(length("JUNK", Lookup::Sample), Err(ErrorKind::Format));
        rig.stream(StreamName::new("AOI.VAR", Lookup::Exact), Once, volume(1.0)).unwrap();
        assert_eq!(rig.story_after(200), "D");
    }
}

#[test]
fn a_movies_clock_runs_on_while_its_sound_stands_still_and_returns_when_that_moves() {
    let clock_ms = |rig: &mut Rig, sink| {
        let now_ms = rig.now_ms;
        rig.sink_clock(sink, now_ms).unwrap().unwrap() as usize / FRAMES_PER_MS
    };
    let mut rig = on(Output::Mixer, "");
    let muted = group(Group::Movie).volume(0.0).even_if_silent();
    let sink = rig.open_sink(SinkFormat::new(RATE, 1, 8).unwrap(), muted).unwrap();
    rig.run(300);
    assert_eq!(clock_ms(&mut rig, sink), 0, "nothing has been heard");
    rig.write_sink(sink, &[200; 8000]).unwrap();
    rig.run(400);
    assert_eq!(clock_ms(&mut rig, sink), 400);
    rig.tick_after(250);
    assert_eq!(clock_ms(&mut rig, sink), 650, "the device is lost");
    rig.set_paused(true);
    rig.tick_after(5000);
    rig.set_paused(false);
    assert_eq!(clock_ms(&mut rig, sink), 650, "a pause does not count");
    rig.run(100);
    assert!(clock_ms(&mut rig, sink).abs_diff(500) <= 5, "the device is back");
    rig.run(500);
    clock_ms(&mut rig, sink);
    rig.run(2000);
    assert!(clock_ms(&mut rig, sink).abs_diff(3000) <= 5, "the track is short");
}
