//! The host's own PCM, as for a movie.

use ts_sound::SinkFormat;

use crate::rig::*;

fn open(rig: &mut Rig, rate: u32, channels: u32, bits: u32) -> PlayId {
    rig.open_sink(SinkFormat::new(rate, channels, bits).unwrap(), group(Group::Movie)).unwrap()
}

fn pcm(name: u8) -> Vec<u8> {
    letter(name).split_off(44)
}

#[test]
fn a_sink_plays_eight_or_sixteen_bits_in_mono_or_stereo() {
    for (channels, bits, frame, heard) in [
        (1, 8, &[0xC0][..], [0.5, 0.5]),
        (2, 8, &[0x40, 0xA0], [-0.5, 0.25]),
        (1, 16, &[0, 0x20], [0.25, 0.25]),
        (2, 16, &[0, 0x20, 0, 0xC0], [0.25, -0.5]),
    ] {
        for mut rig in both("") {
            let sink = open(&mut rig, RATE, channels, bits);
            assert_eq!(rig.write_sink(sink, &frame.repeat(400)), Ok(Some(400 * frame.len())));
            rig.finish(sink);
            rig.run(100);
            rig.heard.retain(|&frame| frame != [0.0; 2]);
            assert_eq!((&rig.heard[..], rig.state(sink)), (&[heard; 400][..], Gone));
        }
    }
}

#[test]
fn a_sink_is_no_loop_to_leave() {
    for mut rig in both("") {
        let sink = open(&mut rig, RATE, 1, 16);
        assert!(rig.leave_loop(sink));
        assert_eq!(rig.write_sink(sink, &pcm(b'A')), Ok(Some(pcm(b'A').len())));
    }
}

#[test]
fn a_dry_sink_waits_and_its_clock_stands_still() {
    for mut rig in both("") {
        let sink = open(&mut rig, RATE, 1, 16);
        rig.write_sink(sink, &pcm(b'A')).unwrap();
        rig.run(3000);
        let status = rig.sink_status(sink).unwrap().unwrap();
        assert_eq!((status.frames_heard, status.frames_written), (800, 800));
        rig.write_sink(sink, &pcm(b'B')).unwrap();
        rig.finish(sink);
        rig.run(200);
        rig.heard.retain(|&frame| frame != [0.0; 2]);
        assert_eq!(rig.story(), "A ? B[5..100]");
        assert_eq!((rig.sink_status(sink), rig.write_sink(sink, &[])), (Ok(None), Ok(None)));
    }
}

#[test]
fn the_time_that_a_sink_was_dry_is_no_stall() {
    for mut rig in both("") {
        let sink = open(&mut rig, RATE, 1, 16);
        rig.run(2000);
        rig.write_sink(sink, &pcm(b'A')).unwrap();
        rig.finish(sink);
        rig.tick_after(10);
        assert_eq!(rig.story_after(200), format!("({}) A", 2000 + rig.lead_ms()));
    }
}

#[test]
fn a_full_sink_takes_only_what_it_has_room_for() {
    for mut rig in both("") {
        let (sink, five_seconds) = (open(&mut rig, RATE, 2, 16), 5 * 4 * RATE as usize);
        assert_eq!(rig.write_sink(sink, &vec![1; five_seconds + 400]), Ok(Some(five_seconds)));
        assert_eq!(rig.write_sink(sink, &[1; 4]), Ok(Some(0)));
        rig.run(500);
        let room = rig.sink_status(sink).unwrap().unwrap().room_bytes;
        assert!(room.abs_diff(five_seconds / 10) <= 4, "{room}");
        assert_eq!(rig.write_sink(sink, &vec![1; five_seconds]), Ok(Some(room)));
    }
}

#[test]
fn a_sink_refuses_an_impossible_format_half_a_frame_and_another_kind_of_play() {
    for (rate, channels, bits) in [(0, 1, 8), (384_001, 1, 8), (RATE, 3, 8), (RATE, 1, 24)] {
        assert_eq!(SinkFormat::new(rate, channels, bits).unwrap_err().kind(), ErrorKind::Argument);
    }
    for mut rig in both("[S]") {
        for (play, bytes) in [(open(&mut rig, RATE, 2, 16), 6), (rig.start("S"), 4)] {
            assert_eq!(rig.write_sink(play, &vec![0; bytes]).unwrap_err().kind(), ErrorKind::Argument);
        }
    }
}

#[test]
fn a_sinks_clock_drifts_by_less_than_ten_ms_in_ten_minutes() {
    for mut rig in both("") {
        let (sink, fifth_of_a_second) = (open(&mut rig, 22_050, 1, 8), [0x90; 4410]);
        rig.write_sink(sink, &fifth_of_a_second).unwrap();
        rig.step(rig.lead_ms());
        let start = rig.sink_status(sink).unwrap().unwrap().frames_heard;
        for fifths in 1..=3000 {
            assert_eq!(rig.write_sink(sink, &fifth_of_a_second), Ok(Some(4410)));
            rig.heard.clear();
            rig.step(200);
            let clock = rig.sink_status(sink).unwrap().unwrap().frames_heard - start;
            assert!(clock.abs_diff(fifths * 4410) < 220, "{clock} after {fifths} fifths of a second");
        }
    }
}
