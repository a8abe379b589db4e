//! Level, pan, groups and ducking.

use crate::rig::*;

const GROUPS: [Group; 5] = [Group::Effects, Group::System, Group::Speech, Group::Music, Group::Movie];

#[test]
fn amplitude_is_the_product_of_all_factors_on_the_games_curve() {
    for mut rig in both("[S] Volume=90") {
        rig.set_group_level(Group::Effects, 0.8);
        rig.set_duck(Group::Effects, 0.7, 0);
        rig.set_master_level(0.6, 0);
        rig.start_with("S", volume(0.95));
        rig.run(10);
        assert_near(rig.gains_at(0), [amplitude(0.9 * 0.8 * 0.7 * 0.6 * 0.95); 2]);
    }
}

#[test]
fn half_level_is_about_ten_decibels_down() {
    for mut rig in both("[S] Volume=50") {
        rig.start("S");
        assert!((20.0 * rig.settled_gains()[0].log10() + 10.03).abs() < 0.02);
    }
}

#[test]
fn pan_only_lowers_the_far_side_and_is_held_to_its_range() {
    for (pan, gains) in
        [(0.0, [1.0, 1.0]), (0.25, [0.75, 1.0]), (-0.5, [1.0, 0.5]), (1.0, [0.0, 1.0]), (-7.0, [1.0, 0.0])]
    {
        for mut rig in both("[S]") {
            let play = rig.start_with("S", volume(7.0).pan(pan));
            assert_near(rig.settled_gains(), gains);
            rig.set_pan(play, -pan);
            assert_near(rig.settled_gains(), [gains[1], gains[0]]);
        }
    }
}

#[test]
fn a_play_turned_down_to_nothing_goes_on_and_can_be_turned_up() {
    for mut rig in both("[S] Volume=80") {
        let play = rig.start("S");
        for (level, loudness) in [(0.5, 0.4), (0.0, 0.0), (9.0, 0.8), (f32::NAN, 0.0)] {
            assert!(rig.set_volume(play, level));
            assert_near(rig.settled_gains(), [amplitude(loudness); 2]);
        }
    }
}

#[test]
fn a_groups_level_and_duck_reach_its_plays_under_way_and_no_others() {
    for played in GROUPS {
        for mut rig in both("[S]") {
            rig.start_with("S", group(played));
            for changed in GROUPS {
                rig.set_group_level(changed, 0.5);
                rig.set_duck(changed, 0.8, 0);
                assert_near(rig.settled_gains(), [amplitude(if changed == played { 0.4 } else { 1.0 }); 2]);
                rig.set_group_level(changed, 1.0);
                rig.set_duck(changed, 1.0, 0);
            }
            rig.set_master_level(0.3, 0);
            assert_near(rig.settled_gains(), [amplitude(0.3); 2]);
        }
    }
}

#[test]
fn a_level_reaches_a_fading_tail() {
    for mut rig in both("[S]") {
        let play = rig.start("S");
        rig.run(10);
        rig.stop(play, 900);
        rig.set_group_level(Group::Effects, 0.0);
        assert_near(rig.settled_gains(), [0.0; 2]);
    }
}

#[test]
fn levels_read_back_held_to_their_range() {
    for mut rig in both("") {
        rig.set_group_level(Group::Music, 0.25);
        rig.set_duck(Group::Music, -1.0, 0);
        rig.set_master_level(2.0, 0);
        let read = [Group::Music, Group::Speech].map(|each| rig.levels(each)).map(|is| [is.level, is.duck, is.master]);
        assert_eq!(read, [[0.25, 0.0, 1.0], [1.0; 3]]);
    }
}

#[test]
fn a_duck_and_the_master_fade_evenly_from_where_they_stand() {
    for mut rig in both("[S] Control=LOOP") {
        rig.start_with("S", group(Group::Music));
        rig.set_duck(Group::Music, 0.2, 400);
        rig.set_master_level(0.5, 200);
        let after = |rig: &mut Rig, ms| {
            rig.run(ms);
            [rig.levels(Group::Music).duck, rig.levels(Group::Music).master]
        };
        assert_near(after(&mut rig, 0), [1.0, 1.0]);
        assert_near(after(&mut rig, 100), [0.8, 0.75]);
        assert_near(after(&mut rig, 200), [0.4, 0.5]);
        rig.set_duck(Group::Music, 0.8, 100);
        assert_near(after(&mut rig, 50), [0.6, 0.5]);
        assert_near(after(&mut rig, 55), [0.8, 0.5]);
        assert_near(rig.settled_gains(), [amplitude(0.4); 2]);
    }
}
