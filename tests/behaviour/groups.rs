//! Pausing one group while the others play.

use crate::rig::*;

#[test]
fn a_paused_group_keeps_its_positions_and_its_rests() {
    for mut rig in both("[S] Control=LOOP; Loop=2; Delay=300") {
        let play = rig.start("S");
        for (run_ms, state) in [(500, Playing), (600, Resting)] {
            rig.run(run_ms);
            rig.set_group_paused(Group::Effects, true);
            rig.run(3000);
            assert_eq!(rig.state(play), state);
            rig.set_group_paused(Group::Effects, false);
        }
        rig.run(1500);
        let sounding_ms = rig.left().iter().filter(|&&value| value != 0).count() / FRAMES_PER_MS;
        assert!(sounding_ms.abs_diff(2000) <= 1, "{sounding_ms}");
    }
}

#[test]
fn a_menu_is_heard_while_paused_effects_hold_every_voice() {
    for mut rig in both("[General] Channels=4 [HUM] Control=LOOP; Limit=0; Priority=100 [A]") {
        let hums = rig.start_all("HUM", &[1.0; 4]);
        rig.run(100);
        rig.set_group_paused(Group::Effects, true);
        rig.run(100);
        rig.story();
        assert_eq!(rig.refusal("A"), Some(Reason::Priority));
        rig.start_with("A", group(Group::System));
        assert_eq!(rig.story_after(200), "A");

        let click = rig.start_with("A", group(Group::System));
        rig.set_group_paused(Group::Effects, false);
        assert_eq!((rig.gone(&hums), rig.state(click), rig.stats().voices_in_use), (vec![], Gone, 4));
    }
}
