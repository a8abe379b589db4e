//! Files that are decoded as they play.

use ts_sound::Repeat::{self, Forever, Once};

use crate::control::{assert_ends_after_a_stall_of, assert_fades};
use crate::rig::*;

/// Longer than a stream decodes ahead, and never silent.
fn song() -> Vec<i16> {
    (0..6 * RATE + 3).map(|frame| (frame % 20_011 + 1) as i16).collect()
}

fn start(rig: &mut Rig, name: &str, repeat: Repeat) -> PlayId {
    rig.disk.put("SONG", wav(RATE, 1, song()));
    rig.stream(name, repeat, group(Group::Music)).unwrap()
}

#[track_caller]
fn assert_heard_songs(rig: &Rig, count: usize) {
    assert!(rig.left()[..rig.sounded_frames()] == song().repeat(count));
}

#[test]
fn a_stream_plays_every_frame_and_then_closes_its_file() {
    for mut rig in both("") {
        let play = start(&mut rig, "SONG", Once);
        rig.run(6000);
        assert_eq!((rig.state(play), rig.stats().cache_bytes, rig.stats().voices_in_use), (Playing, 0, 0));
        rig.run(10);
        assert_heard_songs(&rig, 1);
        assert_eq!((rig.outcome(), rig.disk.state().open_now), ((EventKind::Ended, Some(Reason::Finished)), 0));
    }
}

#[test]
fn a_stream_loops_with_no_gap_until_finish_lets_it_complete_its_cycle() {
    for (finish_ms, cycles) in [(0, 1), (5900, 1), (6100, 2), (17_000, 3)] {
        for mut rig in both("") {
            let play = start(&mut rig, "SONG", Forever);
            rig.run(finish_ms);
            assert!(rig.finish(play));
            rig.run(7000);
            assert_heard_songs(&rig, cycles);
            assert_eq!(rig.state(play), Gone);
        }
    }
}

#[test]
fn a_short_stream_or_an_added_sample_loops_and_finishes_alike() {
    for name in ["A", "ADDED"] {
        for mut rig in both("") {
            rig.add_sample("added", &letter(b'A')).unwrap();
            let play = start(&mut rig, name, Forever);
            rig.run(250);
            rig.finish(play);
            assert_eq!(rig.story_after(500), "A A A");
        }
    }
}

#[test]
fn a_stream_of_a_few_frames_loops_without_being_read_again_for_each_cycle() {
    for cycle in [&[7][..], &[7, 8, 9]] {
        for mut rig in both("") {
            rig.disk.put("TINY", wav(RATE, 1, cycle.iter().copied()));
            rig.stream("TINY", Forever, group(Group::Music)).unwrap();
            rig.disk.state().unplugged = true;
            rig.run(12_000);
            assert!(rig.left() == cycle.repeat(12 * RATE as usize / cycle.len()));
        }
    }
}

#[test]
fn a_stopped_stream_has_closed_its_file_on_return_and_still_fades() {
    for (asked, ms) in [(0, 5), (3500, 3500), (4000, 4000)] {
        for mut rig in both("") {
            let play = start(&mut rig, "FLAT", Forever);
            rig.run(100);
            assert_eq!(rig.disk.state().open_now, 1);
            rig.stop(play, asked);
            assert_eq!(rig.disk.state().open_now, 0);
            rig.run(4200);
            assert_fades(&rig, 100, ms);
        }
    }
}

#[test]
fn a_stream_reads_on_through_a_long_fade_and_then_closes_its_file() {
    for (pitch, ms) in [(1.0, 10_000), (2.0, 4000)] {
        for mut rig in both("") {
            let play = rig.stream("FLAT", Forever, group(Group::Music).pitch(pitch)).unwrap();
            rig.run(100);
            rig.stop(play, ms);
            rig.run(ms + 200);
            let middle = rig.gains_at(100 + rig.lead_ms() + ms / 2)[0];
            assert!((middle - 0.5).abs() < 0.01 && rig.gains_at(ms)[0] > 0.0, "{middle}");
            assert_eq!((rig.gains_at(ms + 150), rig.disk.state().open_now), ([0.0; 2], 0));
        }
    }
}

#[test]
fn a_stop_with_no_fade_or_removing_its_source_closes_the_file_of_a_fading_stream() {
    for removes_source in [false, true] {
        for mut rig in both("") {
            let play = start(&mut rig, "FLAT", Forever);
            rig.run(100);
            rig.stop(play, 10_000);
            rig.run(100);
            assert!(if removes_source { rig.remove_source("disk") } else { rig.stop(play, 0) });
            assert_eq!(rig.disk.state().open_now, 0);
        }
    }
}

#[test]
fn removing_a_source_stops_its_streams_and_closes_their_files() {
    for mut rig in both("[S]") {
        let plays = [start(&mut rig, "SONG", Forever), rig.start("S")];
        assert!(rig.remove_source("disk") && !rig.remove_source("disk"));
        assert_eq!((rig.gone(&plays), rig.disk.state().open_now), (vec![0], 0));
    }
}

#[test]
fn a_stream_rides_out_two_seconds_with_no_tick() {
    for mut rig in both("") {
        start(&mut rig, "SONG", Once);
        for _ in 0..4 {
            rig.be_busy(2000);
            rig.tick_after(0);
        }
        assert_heard_songs(&rig, 1);
    }
}

#[test]
fn a_stream_that_runs_dry_is_silent_and_then_goes_on_with_no_frame_lost() {
    for mut rig in both("") {
        let play = start(&mut rig, "SONG", Once);
        rig.be_busy(20_000);
        assert!(rig.sounded_frames() < song().len());
        rig.run(5000);
        rig.heard.retain(|&frame| frame != [0.0; 2]);
        // A ramp down of 3 ms is added, and one up, whose first frame is silent, is part of the song.
        let (heard, song, ramp) = (rig.left(), song(), 5 * FRAMES_PER_MS);
        let dry_at = heard.iter().zip(&song).position(|(heard, song)| heard != song).unwrap();
        assert!(heard[dry_at + 3 * FRAMES_PER_MS + ramp - 1..] == song[dry_at + ramp..]);
        assert_eq!(rig.state(play), Gone);
    }
}

#[test]
fn a_stream_on_a_stalled_output_ends_half_a_second_after_it_would_have() {
    for mut rig in both("") {
        let play = start(&mut rig, "SONG", Once);
        rig.run(1000);
        assert_ends_after_a_stall_of(&mut rig, play, 5500);
    }
}

#[test]
fn a_file_that_fails_in_mid_stream_ends_that_play_with_a_warning_and_no_other() {
    for repeat in [Once, Forever] {
        for mut rig in both("[S] Control=LOOP") {
            let plays = [start(&mut rig, "SONG", repeat), rig.start("S")];
            rig.disk.state().unplugged = true;
            rig.run(6000);
            assert_eq!((rig.gone(&plays), rig.outcome()), (vec![0], (EventKind::Ended, Some(Reason::ReadFailed))));
            let warnings = rig.warnings();
            assert!(matches!(&warnings[..], [it] if it.contains("SONG") && it.contains("unplugged")), "{warnings:?}");
        }
    }
}

#[test]
fn a_stream_that_cannot_start_names_the_file_and_leaves_none_open() {
    for mut rig in both("") {
        rig.disk.put("JUNK", b"this is not audio at all".to_vec());
        rig.disk.put("EMPTY", wav(RATE, 1, []));
        for name in ["NONE", "JUNK", "EMPTY"] {
            let answer = rig.stream(name, Forever, volume(1.0));
            assert!(matches!(&answer, Err(PlayError::Failed(error)) if error.to_string().contains(name)), "{answer:?}");
        }
        assert_eq!(rig.stream("A", Once, volume(0.0)), Err(PlayError::Refused(Reason::Inaudible)));
        assert_eq!(rig.disk.state().open_now, 0);
    }
}
