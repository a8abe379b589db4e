//! How the built-in mixer sounds, and what resampling does on both outputs.

use std::f64::consts::TAU;

use crate::rig::*;

fn rig(ini: &str) -> Rig {
    on(Output::Mixer, ini)
}

#[test]
fn volume_and_pan_glide_evenly_over_fifty_ms() {
    let mut rig = rig("[S]");
    let play = rig.start("S");
    rig.run(100);
    rig.set_volume(play, 0.5);
    rig.set_pan(play, 1.0);
    rig.run(100);
    for ms in 0..100 {
        let done = (ms as f32 / 50.0).min(1.0);
        assert_near(rig.gains_at(100 + ms), [1.0 - done, 1.0 - done * (1.0 - amplitude(0.5))]);
    }
}

#[test]
fn no_change_clicks_even_in_the_middle_of_another() {
    let mut rig = rig("[S] Control=LOOP; Limit=1");
    let play = rig.start("S");
    for level in [0.0, 1.0, 0.2, 0.9] {
        rig.run(20);
        rig.set_volume(play, level);
        rig.set_master_level(1.0 - level / 4.0, 30);
    }
    rig.run(20);
    let thief = rig.start("S");
    rig.stop(thief, 0);
    rig.run(2);
    rig.stop_group(Group::Effects, 0);
    rig.run(100);
    // No step is steeper than that of a 5 ms fade.
    assert!(rig.left().windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= FLAT as u16 / 40 + 1));
    assert_eq!((rig.state(play), rig.heard.last()), (Gone, Some(&[0.0; 2])));
}

#[test]
fn an_attack_is_sharp_even_if_the_level_changed_before_it_was_heard() {
    for mut rig in both("[S]") {
        let play = rig.start_with("S", volume(0.1));
        rig.set_volume(play, 0.9);
        rig.run(10);
        assert_near(rig.gains_at(0), [amplitude(0.9); 2]);
    }
}

#[test]
fn the_sum_is_left_alone_up_to_nine_tenths_and_then_bends_smoothly_towards_one() {
    for sign in [1, -1] {
        let mut rig = rig("[S] Limit=0");
        rig.disk.put("S", wav(RATE, 1, (0..32_000).map(|value| sign * value)));
        rig.start_all("S", &[1.0; 4]);
        rig.run(4000);
        let out: Vec<_> = rig.heard.iter().map(|frame| frame[0] * f32::from(sign)).collect();
        let (step, knee) = (4.0 / 32768.0, (0.9 * 32768.0 / 4.0) as usize);
        assert!((0..=knee).all(|at| out[at] == at as f32 * step));
        assert!(out.windows(2).all(|pair| (0.0..=step * 1.001).contains(&(pair[1] - pair[0]))));
        assert!(out[knee + 2] - out[knee + 1] > 0.99 * step && (0.99..=1.0).contains(&out[31_999]));
    }
}

#[test]
fn sixteen_bit_output_is_exact_and_does_not_wrap_when_it_is_too_loud() {
    let mut rig = rig("[A] [S] Limit=0");
    let mut frames = [[0; 2]; 800];
    rig.start("A");
    rig.mixer.as_mut().unwrap().render_i16(&mut frames);
    assert!(frames.into_iter().eq((1000..1800).map(|value| [value; 2])));
    (0..1000).for_each(|_| _ = rig.start_with("S", group(Group::Speech)));
    rig.mixer.as_mut().unwrap().render_i16(&mut frames[..8]);
    assert!(frames[..8].as_flattened().iter().all(|&value| value > 32_700));
}

#[test]
fn no_stop_is_lost_however_much_happens_while_rendering_stalls() {
    let mut rig = rig("[S] Control=LOOP [T] Control=LOOP INTERRUPT [A]");
    let play = rig.start("S");
    rig.run(10);
    for round in 0..5000 {
        rig.set_volume(play, (round % 100) as f32 / 100.0);
        rig.start("T");
    }
    rig.stop_group(Group::Effects, 0);
    rig.start("A");
    rig.heard.clear();
    assert_eq!(rig.story_after(500), "? A[5..100]");
}

#[test]
fn rates_outside_eight_to_192_khz_are_refused() {
    for rate in [0, 7999, 192_001] {
        let refusal = ts_sound::Manager::with_mixer(Config::default().sample_rate(rate)).err();
        assert_eq!(refusal.map(|error| error.kind()), Some(ErrorKind::Argument));
    }
}

#[test]
fn a_tone_keeps_its_pitch_and_length_and_stands_65_db_above_the_noise_at_every_rate() {
    let tone = |frame: usize, rate: u32| 0.8 * (TAU * 1000.0 * frame as f64 / f64::from(rate)).sin();
    for rate in [8000, 11_025, 22_050, 44_100, 48_000, 96_000, 192_000] {
        for mut rig in both_with(|config| config.sample_rate(rate), "[S] Control=LOOP; Loop=10") {
            rig.disk.put("S", wav(22_050, 1, (0..441).map(|frame| (tone(frame, 22_050) * 32768.0).round() as i16)));
            rig.start("S");
            rig.hear_frames(rate as usize / 4);
            let frames = rate as usize / 5;
            assert!(rig.sounded_frames().abs_diff(frames) <= 1, "{} frames at {rate} Hz", rig.sounded_frames());
            let (signal, noise) = (20..frames - 20).fold((0.0, 0.0), |(signal, noise), at| {
                (signal + tone(at, rate).powi(2), noise + (f64::from(rig.heard[at][0]) - tone(at, rate)).powi(2))
            });
            let db = 10.0 * f64::log10(signal / noise);
            assert!(db >= 65.0, "{db} dB at {rate} Hz");
        }
    }
}

/// In decibels, the level of a tone of `hz` in a file of `source_rate`, however it comes out.
fn level_of(hz: f64, source_rate: u32, mut rig: Rig, is_stream: bool) -> f64 {
    let tone = |frame| (16384.0 * (TAU * hz * f64::from(frame) / f64::from(source_rate)).sin()).round() as i16;
    rig.disk.put("S", wav(source_rate, 2, (0..source_rate / 10).flat_map(|frame| [tone(frame); 2])));
    if is_stream {
        rig.stream("S", ts_sound::Repeat::Forever, volume(1.0)).unwrap();
    } else {
        rig.start("S");
    }
    rig.hear_frames(6100);
    let power: f64 = rig.heard[100..].as_flattened().iter().map(|&value| f64::from(value).powi(2)).sum();
    10.0 * f64::log10(power / 12_000.0 / 0.125)
}

#[test]
fn what_the_output_cannot_carry_is_20_db_down_and_what_it_can_is_whole() {
    for (source_rate, rate, too_high, carried) in [
        (96_000, 48_000, [40_000.0, 24_500.0], 8000.0),
        (48_000, 44_100, [23_500.0, 22_500.0], 5000.0),
        (44_100, 22_050, [20_000.0, 11_300.0], 3000.0),
        (384_000, 8000, [100_500.0, 6000.0], 500.0),
    ] {
        for is_stream in [false, true] {
            let levels = |hz| {
                let rigs = both_with(|config| config.sample_rate(rate), "[S] Control=LOOP");
                rigs.map(|rig| level_of(hz, source_rate, rig, is_stream)).collect::<Vec<_>>()
            };
            assert!(too_high.into_iter().flat_map(levels).all(|db| db <= -20.0), "{:?}", too_high.map(levels));
            assert!(levels(carried).iter().all(|db| db.abs() < 0.1), "{:?} at {source_rate} Hz", levels(carried));
        }
    }
}
