//! How a play is built from its samples.

use std::collections::BTreeSet;

use crate::rig::*;

#[track_caller]
fn assert_plays(keys: &str, stories: &[&str]) {
    for mut rig in both(&format!("[S] {keys}")) {
        assert_eq!(stories.iter().map(|_| rig.story_of("S")).collect::<Vec<_>>(), stories, "{keys}");
    }
}

#[track_caller]
fn assert_plays_any_of(keys: &str, stories: &[&str]) {
    for mut rig in both(&format!("[S] {keys}")) {
        let heard: BTreeSet<_> = (0..12 * stories.len()).map(|_| rig.story_of("S")).collect();
        assert_eq!(Vec::from_iter(heard), stories, "{keys}");
    }
}

#[test]
fn the_first_samples_are_attacks_and_the_last_are_decays() {
    assert_plays("Sounds=A B C D; Control=ALL ATTACK DECAY LOOP; Loop=2", &["A B C B C D"]);
    assert_plays("Sounds=A B C; Control=LOOP ALL; Loop=2; Attack=1", &["A B C B C"]);
    assert_plays("Sounds=A B C; Control=LOOP ALL; Loop=2; Decay=1", &["A B A B C"]);
}

#[test]
fn a_list_that_would_leave_no_body_is_all_body() {
    assert_plays("Sounds=A B; Control=ATTACK DECAY", &["A"]);
    assert_plays("Sounds=A B C D; Control=ALL LOOP; Loop=2; Attack=2; Decay=2", &["A B C D A B C D"]);
    assert_plays("Sounds=A B; Control=ALL; Attack=32; Decay=32", &["A B"]);
}

#[test]
fn one_attack_and_one_decay_are_drawn_at_random() {
    assert_plays_any_of("Sounds=A B C D E; Attack=2; Decay=2", &["A C D", "A C E", "B C D", "B C E"]);
}

#[test]
fn the_caller_can_skip_the_attack() {
    for mut rig in both("[S] Sounds=A B C; Control=ATTACK DECAY") {
        rig.start_with("S", volume(1.0).skip_attack());
        assert_eq!(rig.story_after(400), "<B C");
    }
}

#[test]
fn all_comes_before_random_and_random_before_sequential() {
    assert_plays("Sounds=A B C; Control=SEQUENTIAL RANDOM ALL", &["A B C"; 2]);
    for mut rig in both("[S] Sounds=A B; Control=SEQUENTIAL RANDOM") {
        assert!((0..20).any(|_| rig.story_of("S") == rig.story_of("S")));
    }
}

#[test]
fn with_no_flag_the_body_is_the_first_sample() {
    assert_plays("Sounds=A B C", &["A"; 3]);
}

#[test]
fn all_thirty_two_samples_can_play() {
    let samples = ["A B C D E F G H"; 4].join(" ");
    assert_plays(&format!("Sounds={samples}; Control=ALL"), &[&samples]);
}

#[test]
fn a_random_body_holds_for_every_cycle() {
    assert_plays_any_of("Sounds=A B C D; Control=LOOP RANDOM ATTACK DECAY; Loop=4", &["A B B B B D", "A C C C C D"]);
    assert_plays_any_of("Sounds=A B; Control=LOOP RANDOM; Loop=2; Delay=20", &["A (20) A", "B (20) B"]);
}

#[test]
fn sequential_bodies_take_turns_and_wrap() {
    assert_plays("Sounds=A B C D; Control=SEQUENTIAL ATTACK", &["A B", "A C", "A D", "A B"]);
    assert_plays("Sounds=A B C; Control=SEQUENTIAL LOOP; Loop=2; Delay=20", &["A (20) A", "B (20) B"]);
}

#[test]
fn the_turn_is_kept_per_sound_and_across_a_reload() {
    for mut rig in both("[Defaults] Control=SEQUENTIAL [S] Sounds=A B C [T] Sounds=A B C") {
        assert_eq!(["S", "T", "S"].map(|sound| rig.story_of(sound)), ["A", "A", "B"]);
        rig.load("[Defaults] Control=SEQUENTIAL [T] Sounds=A B C [S] Sounds=A B C");
        assert_eq!(["S", "T"].map(|sound| rig.story_of(sound)), ["C", "B"]);
    }
}

#[test]
fn a_play_takes_its_turn_only_when_it_gets_a_voice() {
    for mut rig in both("[S] Sounds=A B C D; Control=SEQUENTIAL QUEUE; Limit=1") {
        let plays = rig.start_all("S", &[1.0; 3]);
        assert_eq!(rig.ask("S", volume(0.0)), Err(Reason::Inaudible));
        rig.stop(plays[1], 0);
        assert_eq!(rig.story_after(300), "A B");
    }
}

#[test]
fn a_missing_sample_is_left_out() {
    assert_plays("Sounds=A NO B; Control=ALL", &["A B"]);
    assert_plays("Sounds=NO A NO2; Control=ATTACK DECAY", &["A"]);
}

#[test]
fn a_sample_that_does_not_decode_is_left_out() {
    for mut rig in both("[S] Sounds=A JUNK B; Control=ALL") {
        rig.disk.put("JUNK", b"this is not audio at all".to_vec());
        assert_eq!(rig.story_of("S"), "A B");
    }
}

#[test]
fn the_next_body_sample_that_loads_stands_in_for_the_chosen_one() {
    assert_plays("Sounds=NO NO2 A B", &["A"]);
    assert_plays("Sounds=A B NO C NO2 D; Control=SEQUENTIAL ATTACK DECAY", &["A B D", "A C D", "A C D", "A B D"]);
}

#[test]
fn with_no_body_left_the_attack_and_the_decay_play_once() {
    assert_plays("Sounds=A NO B; Control=LOOP ATTACK DECAY", &["A B"]);
    assert_plays("Sounds=A NO B; Control=LOOP ATTACK DECAY; Delay=50", &["A B"]);
}

#[test]
fn a_play_with_no_sample_stops_nothing_and_is_not_queued() {
    let ini = "[General] Channels=4 [S] Limit=0 [NONE] Priority=255; Control=QUEUE [T] Sounds=A NO; Attack=1";
    for mut rig in both(ini) {
        let plays = rig.start_all("S", &[0.5; 4]);
        assert_eq!(rig.refusal("NONE"), Some(Reason::NoSample));
        assert_eq!(rig.ask("T", volume(1.0).skip_attack()), Err(Reason::NoSample));
        assert_eq!((rig.gone(&plays), rig.stats().live_plays), (vec![], 4));
    }
}

#[test]
fn pitch_changes_speed_too() {
    for (shift, frames) in [(100, 4000), (25, 6400), (-50, 16_000)] {
        for mut rig in both(&format!("[S] FShift={shift} {shift}")) {
            rig.start("S");
            rig.run(2100);
            assert_eq!(rig.sounded_frames(), frames);
        }
    }
}

#[test]
fn one_whole_percent_pitch_shift_is_kept_for_all_cycles() {
    for mut rig in both("[S] Sounds=A; Control=LOOP; Loop=2; Delay=20; FShift=-1 1") {
        let mut lengths = BTreeSet::new();
        for _ in 0..30 {
            rig.start("S");
            rig.run(300);
            let left = rig.left();
            lengths.insert(Vec::from_iter(left.split(|&value| value == 0).map(<[_]>::len).filter(|&len| len > 0)));
            rig.heard.clear();
        }
        // 800 frames at 101 %, 100 % and 99 %, rounded up.
        assert_eq!(Vec::from_iter(lengths), [[793; 2], [800; 2], [809; 2]]);
    }
}

#[test]
fn the_loudness_shift_is_a_factor_held_to_one() {
    for (shift, loudness) in [(-40, 0.3), (40, 0.5), (-100, 0.0)] {
        for mut rig in both(&format!("[S] Volume=50; VShift={shift} {shift}")) {
            rig.start("S");
            assert_near(rig.settled_gains(), [amplitude(loudness); 2]);
        }
    }
}

#[test]
fn one_loudness_shift_is_kept_for_all_cycles() {
    for mut rig in both("[S] Control=LOOP; Delay=20; VShift=-60 -10") {
        rig.start("S");
        rig.run(2500);
        assert_eq!([1500, 2400].map(|ms| rig.gains_at(ms)), [rig.gains_at(0); 2]);
    }
}

#[test]
fn a_loop_plays_its_count_of_cycles_between_one_attack_and_one_decay() {
    assert_plays("Sounds=A B C; Control=LOOP ATTACK DECAY; Loop=1", &["A B C"]);
    assert_plays("Sounds=A B C; Control=LOOP ATTACK DECAY; Loop=25", &[&format!("A {}C", "B ".repeat(25))]);
}

#[test]
fn a_loop_with_no_count_has_no_end() {
    for mut rig in both("[S] Sounds=A B C; Control=LOOP ATTACK DECAY") {
        rig.start("S");
        assert_eq!(rig.story_after(10_100), format!("A{}", " B".repeat(100)));
    }
}

#[test]
fn a_count_and_a_delay_mean_nothing_without_their_flags() {
    assert_plays("Sounds=A; Loop=3; Delay=50", &["A"]);
    assert_plays("Sounds=A; Control=PREDELAY LOOP; Loop=2", &["A A"]);
}

#[test]
fn samples_of_other_rates_and_channels_follow_with_no_gap_and_no_dip() {
    for mut rig in both("[S] Sounds=SLOW WIDE FAST; Control=ALL LOOP; Loop=7") {
        rig.disk.put("SLOW", wav(2000, 1, [FLAT; 200]));
        rig.disk.put("WIDE", wav(11_025, 2, [FLAT; 2 * 441]));
        rig.disk.put("FAST", wav(48_000, 1, [FLAT; 2880]));
        rig.start("S");
        rig.run(1500);
        let frames = rig.sounded_frames();
        assert!(frames.abs_diff(7 * (100 + 40 + 60) * FRAMES_PER_MS) <= 1, "{frames}");
        assert!(rig.heard[..frames].as_flattened().iter().all(|value| (value - 0.25).abs() < 1e-4));
    }
}

#[test]
fn a_resampled_seam_sounds_as_if_the_samples_were_one() {
    let wave = |frames: std::ops::Range<i32>| wav(5512, 1, frames.map(|at| ((at % 90) * 7919 % 9000) as i16));
    for mut rig in both("[PARTS] Sounds=P Q R; Control=ALL LOOP; Loop=3 [WHOLE]") {
        for (name, frames) in [("P", 0..50), ("Q", 50..51), ("R", 51..90), ("WHOLE", 0..270)] {
            rig.disk.put(name, wave(frames));
        }
        let [parts, whole] = ["PARTS", "WHOLE"].map(|sound| {
            rig.heard.clear();
            rig.start(sound);
            rig.run(100);
            rig.left()
        });
        assert!(parts.iter().zip(&whole).all(|(a, b)| a.abs_diff(*b) <= 1), "{parts:?}\n{whole:?}");
    }
}

#[test]
fn stereo_frames_come_out_exactly_and_at_once() {
    let pcm: Vec<i16> = (0..1600).map(|at| (at * 7919 % 58_000 - 29_000) as i16).collect();
    for mut rig in both("[S]") {
        rig.disk.put("S", wav(RATE, 2, pcm.clone()));
        rig.start("S");
        rig.run(100);
        assert!(rig.heard.as_flattened().iter().zip(&pcm).all(|(&heard, &value)| heard * 32768.0 == f32::from(value)));
    }
}

#[test]
fn a_loop_with_a_delay_rests_after_each_cycle_but_the_last() {
    assert_plays("Sounds=A B C; Control=LOOP ATTACK DECAY; Loop=3; Delay=50", &["A B (50) B (50) B C"]);
    assert_plays("Sounds=A B; Control=LOOP ALL; Loop=2; Delay=600", &["A B (600) A B"]);
}

#[test]
fn a_rest_gives_up_the_voice_and_counts_from_the_tick_that_saw_the_cycle_end() {
    for mut rig in both("[S] Sounds=A; Control=LOOP; Delay=50") {
        let play = rig.start("S");
        rig.step(130);
        rig.step(49);
        assert_eq!((rig.state(play), rig.stats().voices_in_use), (Resting, 0));
        rig.step(1);
        assert_eq!((rig.state(play), rig.stats().voices_in_use), (Playing, 1));
        assert_eq!(rig.story_after(100), "A (80) A");
    }
}

#[test]
fn a_rest_that_a_request_noticed_counts_from_the_next_tick() {
    for mut rig in both("[S] Sounds=A; Control=LOOP; Delay=50 [NONE]") {
        let play = rig.start("S");
        rig.hear(100);
        rig.refusal("NONE");
        assert_eq!(rig.state(play), Resting);
        rig.tick_after(100);
        assert_eq!(rig.story_after(150), "A (50) A");
    }
}

#[test]
fn each_rest_is_a_fresh_draw_that_includes_both_ends() {
    for mut rig in both("[S] Sounds=A; Control=LOOP; Delay=0 2") {
        rig.start("S");
        rig.run(4000);
        let rests = rig.events().into_iter().filter(|event| event.kind == EventKind::Resting);
        assert_eq!(rests.map(|event| event.wait_ms).collect::<BTreeSet<_>>(), [0, 1, 2].into());
    }
}

#[test]
fn a_play_that_loses_after_a_rest_or_a_predelay_ends_even_with_queue() {
    for control in ["LOOP", "PREDELAY"] {
        let ini = format!("[General] Channels=4 [S] Sounds=A; Control={control} QUEUE; Delay=150 [T] Limit=0");
        for mut rig in both(&ini) {
            let play = rig.start("S");
            rig.run(100);
            rig.start_all("T", &[1.0; 4]);
            assert_eq!(rig.state(play), Resting);
            rig.run(150);
            assert_eq!((rig.state(play), rig.outcome()), (Gone, (EventKind::Dropped, Some(Reason::Priority))));
        }
    }
}

#[test]
fn a_predelay_counts_from_the_last_tick_and_comes_before_admission() {
    for mut rig in both("[General] Channels=4 [S] Control=PREDELAY; Delay=70; Priority=50 [T] Limit=0") {
        let others = rig.start_all("T", &[1.0; 4]);
        rig.hear(30);
        let play = rig.start("S");
        rig.tick_after(69);
        assert_eq!((rig.state(play), rig.gone(&others)), (Resting, vec![]));
        rig.tick_after(1);
        assert_eq!((rig.state(play), rig.gone(&others)), (Playing, vec![0]));
    }
}

#[test]
fn a_loop_with_a_predelay_still_rests_between_cycles() {
    assert_plays("Sounds=A B; Control=PREDELAY LOOP ATTACK; Loop=2; Delay=30", &["(30) A B (30) B"]);
}

#[test]
fn draws_are_uniform_and_inclusive() {
    for mut rig in both("[S] Sounds=A; VShift=-4 0; Control=PREDELAY; Delay=10") {
        let mut counts = [0; 5];
        for _ in 0..5000 {
            let play = rig.start("S");
            rig.stop(play, 0);
            counts[(rig.events()[0].subject.loudness * 100.0).round() as usize - 96] += 1;
        }
        // Four standard deviations.
        assert!(counts.iter().all(|count| (887..=1113).contains(count)), "{counts:?}");
    }
}

/// O'Neill's PCG32, XSH RR.
struct Pcg {
    state: u64,
    increment: u64,
}

impl Pcg {
    fn new(seed: u64, increment: u64) -> Self {
        let mut pcg = Self { state: seed.wrapping_add(increment), increment };
        pcg.word();
        pcg
    }

    fn word(&mut self) -> u32 {
        let old = self.state;
        self.state = old.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(self.increment);
        (((old >> 18 ^ old) >> 27) as u32).rotate_right((old >> 59) as u32)
    }

    fn long(&mut self) -> u64 {
        u64::from(self.word()) | u64::from(self.word()) << 32
    }

    fn below(&mut self, count: u8) -> u8 {
        ((u128::from(self.long()) * u128::from(count)) >> 64) as u8
    }
}

#[test]
fn a_seed_gives_the_choices_of_a_reference_generator() {
    let mut published = Pcg::new(42, 54 << 1 | 1);
    assert_eq!([(); 3].map(|()| published.word()), [0xa15c_02b7, 0x7b47_f409, 0xba1d_3330]);

    let ini = "[S] Sounds=A B C D E F G H; Attack=2; Decay=3; Control=RANDOM PREDELAY; Delay=1 9; VShift=0 7";
    for seed in [1, 42, u32::MAX] {
        for mut rig in both_with(|config| config.seed(seed), ini) {
            // This is how rand_core spreads a seed.
            let mut spread = Pcg { state: seed.into(), increment: 11_634_580_027_462_260_723 };
            spread.word();
            let mut manager = Pcg::new(spread.long(), spread.long() | 1);
            for _ in 0..10 {
                let mut play = Pcg::new(manager.long(), 1);
                let [_shift, delay, attack, body, decay] = [8, 9, 2, 3, 3].map(|count| play.below(count));
                let [attack, body, decay] = [b'A' + attack, b'C' + body, b'F' + decay].map(char::from);
                assert_eq!(rig.story_of("S"), format!("(10) {attack} {body} {decay}"));
                assert_eq!(rig.events()[0].wait_ms, u32::from(delay) + 1);
            }
        }
    }
}
