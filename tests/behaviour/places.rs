//! Sounds on the map. The view is 640 by 480 pixels, and `Range=10` is 480.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ts_sound::Falloff;

use crate::rig::*;

/// Places are given from the view's top left corner, and a fade of 0 is a refusal.
#[track_caller]
fn assert_fades(keys: &str, cases: &[(i32, i32, f32)]) {
    for mut rig in both(&format!("[S] Range=10; {keys}")) {
        rig.look_at(-1000, 2000);
        for &(x, y, fade) in cases {
            let answer = rig.ask("S", at(x - 1000, y + 2000));
            assert_eq!(answer.err(), (fade == 0.0).then_some(Reason::OutOfRange), "at {x}, {y}");
            let [left, right] = rig.settled_gains();
            assert_near([left.max(right), rig.events()[0].subject.loudness], [amplitude(fade), fade]);
            rig.stop_group(Group::Effects, 0);
            rig.events();
        }
    }
}

#[test]
fn inside_the_view_and_on_its_edges_there_is_no_fade() {
    assert_fades("", &[(320, 240, 1.0), (0, 0, 1.0), (640, 480, 1.0), (640, 0, 1.0)]);
}

#[test]
fn outside_the_view_the_larger_distance_counts_and_height_counts_double() {
    assert_fades(
        "",
        &[(-120, 9, 0.75), (760, 9, 0.75), (9, -120, 0.5), (9, 600, 0.5), (-120, -24, 0.75), (-48, 600, 0.5)],
    );
}

#[test]
fn a_local_sound_fades_from_the_centre_of_the_view() {
    assert_fades("Type=LOCAL", &[(320, 240, 1.0), (440, 240, 0.75), (320, 120, 0.5), (320, 0, 0.0)]);
}

#[test]
fn a_range_of_zero_is_one_cell() {
    assert_fades("Range=0", &[(0, 0, 1.0), (-24, 0, 0.5), (-48, 0, 0.0)]);
}

#[test]
fn a_fade_under_a_twentieth_is_zero() {
    assert_fades("", &[(-456, 0, 0.05), (-457, 0, 0.0)]);
    assert_fades("Range=5", &[(-228, 0, 0.05), (-229, 0, 0.0)]);
    assert_fades("Type=GLOBAL; MinVolume=5", &[(-9000, 0, 0.05)]);
    assert_fades("Type=GLOBAL; MinVolume=4.9", &[(-9000, 0, 0.0)]);
}

#[test]
fn only_a_global_sound_stays_at_its_min_volume() {
    assert_fades("Type=GLOBAL; MinVolume=30", &[(-120, 0, 0.75), (-400, 0, 0.3), (1 << 30, -1 << 30, 0.3)]);
    assert_fades("MinVolume=30", &[(-384, 0, 0.2), (-9000, 0, 0.0)]);
}

#[test]
fn the_far_corners_of_the_map_do_not_overflow() {
    for mut rig in both("[S]") {
        rig.set_view(i32::MAX, i32::MAX, i32::MAX, i32::MAX).unwrap();
        assert_eq!(rig.ask("S", at(i32::MIN, i32::MIN)), Err(Reason::OutOfRange));
        assert!(rig.ask("S", at(i32::MAX, i32::MAX)).is_ok());
    }
}

#[test]
fn pan_follows_the_place_across_the_view_and_cannot_be_set() {
    for (x, gains) in [(420, [1.0, 1.0]), (580, [0.5, 1.0]), (340, [1.0, 0.75]), (100, [1.0, 0.0]), (900, [0.0, 1.0])] {
        for mut rig in both("[S] Type=GLOBAL; MinVolume=1") {
            rig.look_at(100, 0);
            let play = rig.start_with("S", at(x, 0).pan(0.9));
            assert!(rig.set_pan(play, -0.9));
            assert_near(rig.settled_gains(), gains);
        }
    }
}

#[test]
fn with_no_view_a_placed_play_is_full_and_central() {
    for mut rig in both("[S]") {
        for (width, height) in [(0, 480), (640, 0), (-1, -1)] {
            assert_eq!(rig.set_view(0, 0, width, height).unwrap_err().kind(), ErrorKind::Argument);
        }
        rig.start_with("S", at(90_000, 0).pan(1.0));
        assert_near(rig.settled_gains(), [1.0; 2]);
    }
}

#[test]
fn the_shroud_hides_by_type_and_never_a_play_without_a_place() {
    for (kind, heard) in [
        ("SCREEN", [true, true]),
        ("UNSHROUD", [true, true]),
        ("SHROUD", [false, true]),
        ("UNSHROUDED", [false, true]),
        ("SHROUDED", [true, false]),
        ("SHROUDED UNSHROUDED", [false, false]),
        ("SHROUD GLOBAL", [false, true]),
    ] {
        let ini = format!("[S] Type={kind}; MinVolume=50");
        for mut rig in both_with(|config| config.is_revealed(|cell| cell == 7), &ini) {
            rig.look_at(0, 0);
            assert_eq!([6, 7].map(|cell| rig.ask("S", volume(1.0).place(Place::new(0, 0, cell))).is_ok()), heard);
            assert_eq!(rig.refusal("S"), None);
        }
    }
}

#[test]
fn with_no_callback_every_cell_is_revealed() {
    assert_fades("Type=SHROUD", &[(0, 0, 1.0)]);
    assert_eq!(on(Output::Mixer, "[S] Type=SHROUDED").ask("S", at(0, 0)), Err(Reason::Shrouded));
}

#[test]
fn the_next_view_stops_a_play_that_the_shroud_now_hides() {
    let revealed = Arc::new(AtomicU32::new(0));
    let configure = |config: Config| {
        let revealed = Arc::clone(&revealed);
        config.is_revealed(move |cell| cell < revealed.load(Relaxed))
    };
    for mut rig in both_with(configure, "[S] Type=SHROUDED") {
        revealed.store(0, Relaxed);
        let play = rig.start_with("S", at(0, 0));
        revealed.store(1, Relaxed);
        rig.look_at(0, 0);
        assert_eq!(rig.state(play), Gone);
    }
}

#[test]
fn a_new_view_or_a_move_recomputes_fade_and_pan() {
    for mut rig in both("[S] Range=10") {
        let play = rig.start_with("S", at(320, 0));
        rig.look_at(440, 0);
        assert_near(rig.settled_gains(), [amplitude(0.75), 0.0]);
        assert!(rig.set_place(play, Place::new(920, 600, 0)));
        assert_near(rig.settled_gains(), [0.5 * amplitude(0.5), amplitude(0.5)]);
    }
}

#[test]
fn a_play_whose_fade_reaches_zero_stops_for_good() {
    for mut rig in both("[S] Control=LOOP; Limit=0 [LATE] Control=PREDELAY; Delay=900") {
        let plays = [rig.start_with("S", at(0, 0)), rig.start_with("LATE", at(0, 0)), rig.start("S")];
        rig.look_at(9000, 0);
        rig.look_at(0, 0);
        assert_eq!((rig.gone(&plays), rig.outcome()), (vec![0, 1], (EventKind::Ended, Some(Reason::OutOfRange))));
        rig.set_place(plays[2], Place::new(9000, 0, 0));
        assert_eq!((rig.gone(&plays), rig.story_after(1000).as_str()), (vec![0, 1, 2], ""));
    }
}

#[test]
fn the_original_falloff_applies_to_sounds_with_no_range_or_type() {
    let mut rig = on(Output::Mixer, "[S] Limit=0 [RANGED] Range=28 [TYPED] Type=SCREEN");
    rig.set_falloff(Falloff::Original);
    rig.look_at(0, 0);
    let mut decibels = |x, y| {
        rig.start_with("S", at(x, y));
        (20.0 * amplitude(rig.events().pop().unwrap().subject.loudness).log10()).round()
    };
    assert_eq!([144, 400, 660, 900].map(|below| decibels(320, 480 + below)), [0.0, -5.0, -10.0, -16.0]);
    assert_eq!([288, 400].map(|beside| decibels(640 + beside, 240)), [0.0, -5.0]);
    assert_eq!(rig.ask("S", at(320, 480 + 1360)), Err(Reason::OutOfRange));
    for sound in ["RANGED", "TYPED"] {
        assert_eq!(rig.ask(sound, at(320, 480 + 900)), Err(Reason::OutOfRange));
    }
}

#[test]
fn the_pan_width_narrows_placed_sounds_only() {
    for (width, far_side) in [(1.0, 0.0), (0.75, 0.25), (0.0, 1.0)] {
        for mut rig in both("[S] Control=LOOP") {
            rig.look_at(0, 0);
            let play = rig.start_with("S", at(640, 240));
            rig.set_pan_width(width);
            rig.look_at(0, 0);
            rig.run(rig.lead_ms());
            assert_near(rig.settled_gains(), [far_side, 1.0]);
            rig.stop(play, 0);
            rig.start_with("S", volume(1.0).pan(0.5));
            assert_near(rig.settled_gains(), [0.5, 1.0]);
        }
    }
}
