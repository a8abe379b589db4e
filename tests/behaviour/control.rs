//! What the game, and time, do to plays under way.

use ts_sound::IniFile;

use crate::rig::*;

const LOOP: &str = "[S] Sounds=A B C D; Control=LOOP ALL ATTACK DECAY";
const RESTING_LOOP: &str = "[S] Sounds=A B; Control=LOOP DECAY; Delay=500";

/// Checks that a flat sample, heard at full level until `from_ms`, then fell evenly to silence over `ms`.
#[track_caller]
pub fn assert_fades(rig: &Rig, from_ms: u32, ms: u32) {
    let from_ms = from_ms + rig.lead_ms();
    for at in 0..=ms {
        assert_near(rig.gains_at(from_ms + at), [1.0 - at as f32 / ms as f32; 2]);
    }
    assert!(rig.sounded_frames() <= (from_ms + ms) as usize * FRAMES_PER_MS);
}

/// The story of a sample that is paused for `pause_ms` after `ms`. It plays on through a ramp of 5 ms down and another
/// up, which begin with one frame that is whole and one that is silent.
fn paused_story(rig: &Rig, sample: char, ms: u32, pause_ms: u32) -> String {
    let (ms, silent_ms) = (ms + rig.lead_ms(), pause_ms - rig.lead_ms() - 5);
    format!("{sample}[0..{ms}.125] ? ({silent_ms}.125) ? {sample}[{}..100]", ms + 10)
}

#[test]
fn a_stop_fades_over_the_time_given_or_five_ms_without_the_decay() {
    for (asked, ms) in [(0, 5), (1, 1), (200, 200), (1500, 1500)] {
        for mut rig in both("[S] Sounds=FLAT A; Control=LOOP DECAY") {
            let play = rig.start("S");
            rig.run(100);
            assert!(rig.stop(play, asked));
            assert_eq!((rig.state(play), rig.stats().live_plays, rig.stats().voices_in_use), (Gone, 0, 0));
            rig.run(2200);
            assert_fades(&rig, 100, ms);
        }
    }
}

#[test]
fn a_displaced_play_fades_over_five_ms() {
    for mut rig in both("[S] Limit=1; Control=INTERRUPT") {
        rig.start("S");
        rig.run(100);
        let newcomer = rig.start("S");
        rig.stop(newcomer, 0);
        rig.run(100);
        assert_fades(&rig, 100, 5);
    }
}

#[test]
fn a_burst_of_steals_does_not_cut_a_fade_short() {
    for mut rig in both("[S] [GUN] Limit=1; Control=INTERRUPT; VShift=-100 -100") {
        let play = rig.start("S");
        rig.run(100);
        rig.stop(play, 200);
        rig.start_all("GUN", &[1.0; 100]);
        rig.run(300);
        assert_fades(&rig, 100, 200);
    }
}

#[test]
fn a_play_is_sounding_until_its_fade_is_over() {
    for mut rig in both("[S]") {
        let [play, other] = [(); 2].map(|()| rig.start("S"));
        rig.run(10);
        assert!(rig.is_sounding(play));
        rig.stop(other, 0);
        rig.stop(play, 100);
        rig.run(99 + rig.lead_ms());
        assert!(rig.is_sounding(play) && !rig.is_sounding(other));
        rig.run(1);
        assert!(!rig.is_sounding(play));
    }
}

#[test]
fn a_play_that_has_not_been_heard_is_cut_with_no_fade() {
    for mut rig in both("[S]") {
        let play = rig.start("S");
        rig.stop(play, 500);
        assert_eq!(rig.story_after(100), "");
    }
}

#[test]
fn a_play_stopped_while_paused_is_cut_with_no_fade() {
    for mut rig in both("[A]") {
        let play = rig.start("A");
        rig.run(40);
        rig.set_paused(true);
        rig.stop(play, 500);
        rig.set_paused(false);
        rig.run(100);
        // All that is heard is the pause's own ramp.
        assert_eq!(rig.sounded_frames(), (40 + rig.lead_ms() + 5) as usize * FRAMES_PER_MS);
    }
}

#[test]
fn stopping_a_group_stops_all_its_plays_and_no_others() {
    for mut rig in both("[S] Limit=0 [LATE] Control=PREDELAY; Delay=100") {
        let plays = [rig.start("S"), rig.start_with("S", group(Group::System)), rig.start("LATE")];
        rig.stop_group(Group::Effects, 0);
        assert_eq!(rig.gone(&plays), [0, 2]);
        rig.run(50);
        rig.stop_group(Group::System, 30);
        rig.run(200);
        assert_fades(&rig, 50, 30);
    }
}

#[test]
fn stopping_a_group_hurries_its_slower_fades() {
    for (stopped, fade_ms, ms) in [(Group::Effects, 20, 120), (Group::Effects, 900, 400), (Group::Music, 20, 400)] {
        for mut rig in both("[S]") {
            let play = rig.start("S");
            rig.run(100);
            rig.stop(play, 400);
            rig.run(100);
            rig.stop_group(stopped, fade_ms);
            rig.run(500);
            assert_eq!(rig.sounded_frames(), (100 + ms + rig.lead_ms()) as usize * FRAMES_PER_MS);
        }
    }
}

#[test]
fn finish_completes_the_present_cycle_or_the_first_and_plays_the_decay() {
    for (ms, story) in [(0, "A B C D"), (50, "A B C D"), (150, "A B C D"), (280, "A B C D"), (310, "A B C B C D")] {
        for mut rig in both(LOOP) {
            let play = rig.start("S");
            rig.run(ms);
            assert!(rig.finish(play) && rig.finish(play));
            assert_eq!(rig.state(play), Playing);
            assert_eq!((rig.story_after(700).as_str(), rig.state(play)), (story, Gone));
        }
    }
}

#[test]
fn finish_cuts_a_counted_loop_short_and_leaves_its_decay_alone() {
    for (ms, story) in [(50, "A B"), (350, "A A A B")] {
        for mut rig in both("[S] Sounds=A B; Control=LOOP DECAY; Loop=3") {
            let play = rig.start("S");
            rig.run(ms);
            rig.finish(play);
            assert_eq!(rig.story_after(500), story);
        }
    }
}

#[test]
fn finish_in_a_cycle_that_a_rest_would_follow_goes_straight_to_the_decay() {
    for mut rig in both(RESTING_LOOP) {
        let play = rig.start("S");
        rig.run(50);
        rig.finish(play);
        assert_eq!(rig.story_after(1000), "A B");
    }
}

#[test]
fn a_resting_loop_that_is_finished_plays_its_decay_at_the_next_tick() {
    // The second time, no tick has seen the cycle end.
    for pass in [Rig::run, Rig::hear] {
        for mut rig in both(RESTING_LOOP) {
            let play = rig.start("S");
            pass(&mut rig, 130);
            rig.finish(play);
            assert_eq!((rig.story_after(1000).as_str(), rig.state(play)), ("A (40) <B", Gone));
        }
    }
}

#[test]
fn a_resting_loop_that_is_finished_just_ends_with_no_decay_or_no_voice() {
    for mut rig in both(&format!("[General] Channels=4 {RESTING_LOOP} [A] Control=LOOP; Delay=500 [T] Limit=0")) {
        let plays = ["S", "A"].map(|sound| rig.start(sound));
        rig.run(130);
        rig.start_all("T", &[1.0; 4]);
        assert_eq!(plays.map(|play| rig.finish(play)), [true; 2]);
        rig.run(10);
        assert_eq!(rig.gone(&plays), [0, 1]);
    }
}

#[test]
fn finish_ends_a_loop_that_has_not_begun() {
    let ini = "[S] Sounds=A B; Control=LOOP DECAY PREDELAY; Delay=50 [T] Sounds=C D; Control=LOOP DECAY QUEUE; Limit=1";
    for mut rig in both(ini) {
        let plays = ["S", "T", "T"].map(|sound| rig.start(sound));
        assert_eq!(plays.map(|play| rig.finish(play)), [true; 3]);
        assert_eq!((rig.gone(&plays), rig.story_after(500).as_str()), (vec![0, 2], "C D"));
    }
}

#[test]
fn finish_and_leaving_do_nothing_to_a_play_without_loop() {
    for mut rig in both("[S] Sounds=A B C; Control=ALL DECAY PREDELAY; Delay=20") {
        let play = rig.start("S");
        for _ in 0..3 {
            assert!(rig.finish(play) && rig.leave_loop(play));
            rig.run(50);
        }
        assert_eq!(rig.story_after(300), "(20) A B C");
    }
}

#[test]
fn leaving_a_loop_goes_to_its_decay_at_once_and_only_once() {
    for mut rig in both(LOOP) {
        let play = rig.start("S");
        rig.run(130);
        assert!(rig.leave_loop(play));
        rig.run(50);
        assert!(rig.leave_loop(play));
        assert_eq!((rig.state(play), rig.stats().voices_in_use), (Playing, 1));
        // The cycle fades out under the start of the decay.
        let story = rig.story_after(300);
        assert!(
            story.starts_with("A B[0..30") && story.ends_with(&format!(" D[{}..100]", 5 + rig.lead_ms())),
            "{story}"
        );
        assert_eq!(rig.state(play), Gone);
    }
}

#[test]
fn leaving_a_loop_with_no_decay_stops_it() {
    for mut rig in both("[S] Control=LOOP") {
        let play = rig.start("S");
        rig.run(100);
        assert!(rig.leave_loop(play));
        assert_eq!(rig.state(play), Gone);
        rig.run(100);
        assert_fades(&rig, 100, 5);
    }
}

#[test]
fn leaving_a_resting_loop_plays_its_decay() {
    for mut rig in both(RESTING_LOOP) {
        let play = rig.start("S");
        rig.run(130);
        rig.leave_loop(play);
        assert_eq!(rig.story_after(1000), "A (40) <B");
    }
}

#[test]
fn a_change_of_volume_counts_for_admission_at_once() {
    for mut rig in both("[S] Limit=4").chain(both("[General] Channels=4 [S] Limit=0")) {
        let plays = rig.start_all("S", &[1.0; 4]);
        rig.set_volume(plays[1], 0.5);
        rig.start("S");
        assert_eq!(rig.gone(&plays), [1]);
    }
}

#[test]
fn a_waiting_play_turned_down_to_nothing_gets_no_voice() {
    for mut rig in both("[S] Control=PREDELAY; Delay=50") {
        let play = rig.start("S");
        rig.set_volume(play, 0.0);
        rig.run(50);
        assert_eq!(rig.outcome(), (EventKind::Dropped, Some(Reason::Inaudible)));
    }
}

#[test]
fn calls_on_a_handle_that_is_gone_do_nothing_and_say_so() {
    for mut rig in both("[A]") {
        let old = rig.start("A");
        rig.run(100);
        rig.start("A");
        let answers = [
            rig.stop(old, 0),
            rig.finish(old),
            rig.leave_loop(old),
            rig.set_volume(old, 0.1),
            rig.set_pan(old, 1.0),
            rig.set_place(old, Place::new(0, 0, 0)),
            rig.set_play_paused(old, true),
            rig.is_sounding(old),
            rig.sound_of(old).is_some(),
        ];
        assert_eq!((answers, rig.story_after(100).as_str()), ([false; 9], "A A"));
    }
}

#[test]
fn a_handle_stays_gone_and_a_live_one_stays_live_through_millions_of_plays() {
    // No output has a part in this, since none of the plays gets a voice.
    let mut rig = on(Output::Mixer, "[S] Control=PREDELAY; Delay=50");
    let (sound, live, old) = (rig.id("S"), rig.start("S"), rig.start("S"));
    rig.stop(old, 0);
    for _ in 0..2_100_000 {
        let play = rig.play(sound, volume(1.0)).unwrap();
        assert!(play != live && rig.state(old) == Gone && rig.stop(play, 0));
    }
    assert_eq!(rig.state(live), Resting);
}

#[test]
fn requests_before_the_first_tick_are_dated_at_it_wherever_the_clock_starts() {
    for output in [Output::Mixer, Output::Buffers] {
        for start_ms in [0, 100, 1 << 31, u32::MAX - 20] {
            let mut rig = Rig::new(output, |config| config, "[A] Control=PREDELAY; Delay=50");
            rig.start("A");
            rig.now_ms = start_ms;
            assert_eq!(rig.started().story_after(200), "(50) A");
        }
    }
}

#[test]
fn one_tick_moves_rests_and_the_queue_by_a_quarter_second_at_most() {
    for mut rig in both("[LATE] Control=PREDELAY LOOP; Delay=1751 [S] Limit=1; Control=QUEUE LOOP") {
        let plays = ["LATE", "S", "S"].map(|sound| rig.start(sound));
        (0..7).for_each(|_| rig.tick_after(60_000));
        assert_eq!(plays.map(|play| rig.state(play)), [Resting, Playing, Queued]);
        rig.tick_after(1);
        assert_eq!(plays.map(|play| rig.state(play)), [Playing, Playing, Queued]);
        rig.tick_after(249);
        assert_eq!(rig.gone(&plays), [2]);
    }
}

#[test]
fn a_clock_that_steps_back_moves_nothing() {
    for mut rig in both("[A] Control=PREDELAY; Delay=50") {
        rig.start("A");
        rig.run(20);
        rig.tick_after(5000u32.wrapping_neg());
        assert_eq!(rig.story_after(200), "(50) A");
    }
}

#[test]
fn pause_silences_and_resuming_goes_on_from_the_same_frame() {
    for mut rig in both(LOOP) {
        rig.start("S");
        rig.run(140);
        rig.set_paused(true);
        rig.set_paused(true);
        rig.run(3000);
        rig.set_paused(false);
        let story = format!("A {} C B", paused_story(&rig, 'B', 40, 3000));
        let ms = 255 - rig.lead_ms();
        assert_eq!(rig.story_after(ms), story);
    }
}

#[test]
fn a_play_requested_during_a_pause_is_admitted_and_heard_on_resume() {
    for mut rig in both("[A] Limit=1") {
        rig.set_paused(true);
        let play = rig.start("A");
        assert_eq!((rig.state(play), rig.refusal("A")), (Playing, Some(Reason::Limit)));
        rig.run(1000);
        rig.set_paused(false);
        assert_eq!(rig.story_after(200), "(1000) A");
    }
}

#[test]
fn time_spent_paused_never_counts_with_or_without_ticks() {
    for pass in [Rig::run, Rig::be_busy] {
        for mut rig in both("[LATE] Control=PREDELAY; Delay=2000 [S] Limit=1; Control=QUEUE LOOP") {
            let plays = ["LATE", "S", "S"].map(|sound| rig.start(sound));
            rig.run(1900);
            rig.set_paused(true);
            pass(&mut rig, 3000);
            rig.set_paused(false);
            rig.tick_after(0);
            rig.run(99);
            assert_eq!(plays.map(|play| rig.state(play)), [Resting, Playing, Queued]);
            rig.set_paused(false);
            rig.run(1);
            assert_eq!(plays.map(|play| rig.state(play)), [Playing, Playing, Gone]);
        }
    }
}

#[test]
fn a_pause_freezes_a_fade() {
    for mut rig in both("[S]") {
        let play = rig.start("S");
        rig.run(100);
        rig.stop(play, 100);
        rig.run(50);
        rig.set_paused(true);
        rig.run(1000);
        rig.set_paused(false);
        rig.run(100);
        let (from_ms, silent_ms) = (100 + rig.lead_ms(), 155 + rig.lead_ms());
        assert!(rig.heard.drain(silent_ms as usize * FRAMES_PER_MS..1150 * FRAMES_PER_MS).all(|it| it == [0.0; 2]));
        for ms in 0..=100u32 {
            let ramps = (ms.abs_diff(55) as f32 / 5.0).min(1.0);
            assert_near(rig.gains_at(from_ms + ms), [ramps * (1.0 - ms as f32 / 100.0); 2]);
        }
    }
}

#[test]
fn one_play_can_be_paused_and_keeps_its_voice_through_a_general_pause() {
    for mut rig in both("[A] [B]") {
        let play = rig.start("A");
        rig.run(40);
        assert!(rig.set_play_paused(play, true));
        rig.run(20);
        rig.start("B");
        rig.set_paused(true);
        rig.set_paused(false);
        rig.run(1000);
        assert_eq!((rig.state(play), rig.stats().voices_in_use), (Playing, 1));
        rig.set_paused(true);
        rig.set_play_paused(play, false);
        rig.run(100);
        rig.set_paused(false);
        let (ms, gap_ms) = (40 + rig.lead_ms(), 15 - rig.lead_ms());
        assert_eq!(rig.story_after(100), format!("A[0..{ms}.125] ? ({gap_ms}) B (1000.125) ? A[{}..100]", ms + 10));
    }
}

#[test]
fn pausing_one_play_freezes_its_rest() {
    for mut rig in both("[A] Control=PREDELAY; Delay=50") {
        let play = rig.start("A");
        rig.run(20);
        rig.set_play_paused(play, true);
        rig.run(300);
        rig.set_play_paused(play, false);
        assert_eq!(rig.story_after(200), "(350) A");
    }
}

/// Ticks through `ms` with the output standing still, and checks that the play ends at the last of them.
#[track_caller]
pub fn assert_ends_after_a_stall_of(rig: &mut Rig, play: PlayId, ms: u32) {
    rig.tick_after(1);
    rig.tick_after(ms - 2);
    assert_eq!(rig.state(play), Playing);
    rig.tick_after(1);
    assert_eq!((rig.state(play), rig.outcome()), (Gone, (EventKind::Ended, Some(Reason::Stalled))));
}

#[test]
fn in_a_stall_a_play_ends_half_a_second_after_it_would_have() {
    for (keys, left_ms) in [
        ("Sounds=A", 60),
        ("Sounds=A; FShift=-50 -50", 160),
        ("Sounds=A B C D; Control=LOOP ALL ATTACK DECAY; Loop=10", 2160),
        ("Sounds=A B C; Control=LOOP ALL DECAY; Loop=10; Delay=100", 160),
    ] {
        for mut rig in both(&format!("[S] {keys}")) {
            let play = rig.start("S");
            rig.run(40);
            assert_ends_after_a_stall_of(&mut rig, play, left_ms + 500);
            rig.heard.clear();
            assert_eq!(rig.story_after(100), "");
        }
    }
}

#[test]
fn only_the_first_tick_of_a_stall_is_held_to_a_quarter_second() {
    for mut rig in both("[A]") {
        let play = rig.start("A");
        rig.tick_after(60_000);
        assert_ends_after_a_stall_of(&mut rig, play, 600 - 250);
    }
}

#[test]
fn any_progress_ends_a_stall() {
    for mut rig in both("[A]") {
        let play = rig.start("A");
        (0..5).for_each(|_| rig.tick_after(100));
        rig.step(1);
        assert_ends_after_a_stall_of(&mut rig, play, 599);
    }
}

#[test]
fn an_endless_loop_waits_out_a_stall() {
    for (delay, story) in [(0, "A A A"), (100, "A (100) A")] {
        for mut rig in both(&format!("[A] Control=LOOP; Delay={delay}")) {
            rig.start("A");
            rig.run(40);
            (0..100).for_each(|_| rig.tick_after(1000));
            assert_eq!(rig.story_after(260), story);
        }
    }
}

#[test]
fn a_finished_loop_and_a_fade_end_in_a_stall() {
    for mut rig in both(LOOP) {
        let [stopped, finished] = [(); 2].map(|()| rig.start("S"));
        rig.run(140);
        rig.stop(stopped, 50);
        rig.finish(finished);
        assert_ends_after_a_stall_of(&mut rig, finished, 260 + 500);
        assert!(!rig.is_sounding(stopped));
    }
}

#[test]
fn a_live_play_keeps_its_definition_through_a_reload_and_counts_toward_the_new_limit() {
    for mut rig in both("[S] Sounds=A; Control=LOOP; Loop=2; Delay=50") {
        let (play, generation) = (rig.start("S"), rig.generation());
        rig.load("[T] [s] Sounds=B; Limit=1");
        assert_eq!((rig.refusal("S"), rig.sound_of(play)), (Some(Reason::Limit), Some(SoundId::new(1))));
        assert_eq!(rig.story_after(300), "A (50) A");
        assert_eq!(rig.story_of("S"), "B");
        assert_ne!(rig.generation(), generation);
    }
}

#[test]
fn a_play_whose_name_is_gone_plays_on_and_counts_against_no_other_sound() {
    for mut rig in both("[S] Limit=1") {
        let play = rig.start("S");
        rig.load("[T] Limit=1");
        assert_eq!((rig.refusal("T"), rig.state(play), rig.sound_of(play)), (None, Playing, None));
    }
}

#[test]
fn a_failed_load_changes_nothing() {
    for mut rig in both("[A]") {
        let (generation, huge) = (rig.generation(), vec![b' '; (16 << 20) + 1]);
        rig.start("A");
        let files = [IniFile::new("SOUND.INI", b"[SoundList]\n0=B"), IniFile::new("HUGE.INI", &huge)];
        assert_eq!(rig.load_ini(&files).unwrap_err().kind(), ErrorKind::TooLarge);
        assert_eq!(rig.load_ini_by_name(&["NO.INI"]).unwrap_err().kind(), ErrorKind::NotFound);
        assert_eq!((rig.generation(), rig.find("B"), rig.story_after(100).as_str()), (generation, None, "A"));
    }
}
