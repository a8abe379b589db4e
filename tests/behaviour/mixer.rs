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
        let gain = amplitude(1.0 - done / 2.0);
        assert_near(rig.gains_at(100 + ms), [gain * (1.0 - done), gain]);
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
fn the_sum_is_left_alone_up_to_nine_tenths_and_never_passes_full_scale() {
    for sign in [1, -1] {
        let mut rig = rig("[S] Limit=0");
        rig.disk.put("S", wav(RATE, 1, (0..32_000).map(|value| sign * value)));
        rig.start_all("S", &[1.0; 4]);
        rig.run(4000);
        let out: Vec<_> = rig.heard.iter().map(|frame| frame[0] * f32::from(sign)).collect();
        let (step, knee) = (4.0 / 32768.0, (0.9 * 32768.0 / 4.0) as usize);
        assert!((0..=knee).all(|at| out[at] == at as f32 * step));
        assert!(out[knee..].iter().all(|value| (0.899..=1.0).contains(value)));
    }
}

#[test]
fn a_peak_on_one_side_lowers_both_and_the_gain_returns_slowly_and_fully() {
    let mut rig = rig("[S] Control=LOOP [BANG] Limit=0");
    rig.disk.put("BANG", wav(RATE, 1, [32_767; 8]));
    rig.start("S");
    for _ in 0..2 {
        rig.start_with("BANG", volume(1.0).pan(-1.0));
    }
    rig.run(3000);
    let right: Vec<_> = rig.heard.iter().map(|frame| frame[1] * 32768.0 / f32::from(FLAT)).collect();
    // The left side adds up to 2.25.
    assert!((0.9 / 2.25..1.0 / 2.25).contains(&right[0]));
    assert!(
        right[100 * FRAMES_PER_MS] < 0.6 && right.windows(2).all(|pair| (0.0..0.001).contains(&(pair[1] - pair[0])))
    );
    assert_eq!(rig.gains_at(2999), [1.0; 2]);
}

/// A file of `frames` frames of a sine, where an `amplitude` of 1 is full scale.
fn tone_file(hz: f64, amplitude: f64, rate: u32, frames: u32) -> Vec<u8> {
    let phase = |frame| TAU * hz * f64::from(frame) / f64::from(rate);
    wav(rate, 1, (0..frames).map(|frame| (32767.0 * amplitude * phase(frame).sin()).round() as i16))
}

/// The power within eight frequency bins of `tones`, and the power of all else. A full-scale sine has a power of 1.
fn split_power(heard: &[[f32; 2]], rate: u32, tones: &[f64]) -> (f64, f64) {
    let len = heard.len() as f64;
    let window = |at: usize| (TAU / 2.0 * at as f64 / len).sin().powi(4);
    let wave: Vec<_> = heard.iter().enumerate().map(|(at, frame)| window(at) * f64::from(frame[0])).collect();
    let power_in_bin = |bin: f64| {
        let sum = |phase: f64| -> f64 {
            wave.iter().enumerate().map(|(at, value)| value * (TAU * bin * at as f64 / len + phase).sin()).sum()
        };
        2.0 * (sum(0.0).powi(2) + sum(TAU / 4.0).powi(2)) / len
    };
    let bins =
        tones.iter().flat_map(|hz| (-8..=8).map(move |bin| (hz * len / f64::from(rate)).round() + f64::from(bin)));
    let near: f64 = bins.map(power_in_bin).sum();
    let all: f64 = wave.iter().map(|value| value * value).sum();
    let full_scale = (0..heard.len()).map(|at| window(at).powi(2)).sum::<f64>() / 2.0;
    (near / full_scale, (all - near) / full_scale)
}

fn db(power: f64) -> f64 {
    10.0 * power.log10()
}

#[test]
fn eight_loud_tones_stand_24_db_above_their_distortion() {
    let tones = [211.0, 307.0, 443.0, 601.0, 787.0, 1009.0, 1277.0, 1543.0];
    let mut rig = rig("[T0] [T1] [T2] [T3] [T4] [T5] [T6] [T7]");
    for (number, hz) in tones.into_iter().enumerate() {
        rig.disk.put(&format!("T{number}"), tone_file(hz, 0.5, 22_050, 44_100));
        rig.start(&format!("T{number}"));
    }
    rig.run(1500);
    let (wanted, distortion) = split_power(&rig.heard[500 * FRAMES_PER_MS..], RATE, &tones);
    assert!(db(wanted / distortion) >= 24.0, "{} dB", db(wanted / distortion));
    assert!(rig.heard.as_flattened().iter().all(|value| value.abs() <= 1.0));
}

#[test]
fn speech_loses_at_most_6_db_to_a_battle_however_loud() {
    for (amplitude, guns) in [(1.0, 1), (1.0, 16), (0.1, 2), (0.1, 200)] {
        let mut rig = rig("[EVA] [GUN] Limit=0");
        rig.disk.put("EVA", tone_file(1000.0, amplitude, RATE, RATE));
        rig.disk.put("GUN", tone_file(310.0, 1.0, RATE, RATE));
        rig.start_with("EVA", group(Group::Speech));
        for _ in 0..guns {
            rig.start_with("GUN", group(Group::Music));
        }
        rig.run(300);
        let [speech, battle] = [1000.0, 310.0].map(|hz| split_power(&rig.heard, RATE, &[hz]).0);
        let loss = db(amplitude * amplitude / speech);
        assert!(loss <= 6.0 && db(battle) > -9.0, "{guns} guns at {} dB cost {loss} dB", db(battle));
        assert!(rig.heard.as_flattened().iter().all(|value| value.abs() <= 1.0));
    }
}

#[test]
fn a_loud_mix_is_the_same_in_blocks_of_any_size() {
    let mix = |block: usize| {
        let ini = "[LOW] Control=LOOP; FShift=7 7 [HIGH] Control=LOOP [EVA]";
        let mut rig = Rig::new(Output::Mixer, |config| config.sample_rate(22_050), ini).started();
        for (name, hz, rate, frames) in
            [("LOW", 700.0, 11_025, 99), ("HIGH", 90.0, 48_000, 999), ("EVA", 9.0, 22_050, 999)]
        {
            rig.disk.put(name, tone_file(hz, 1.0, rate, frames));
            rig.start_with(name, group(if name == "EVA" { Group::Speech } else { Group::Effects }));
        }
        while rig.heard.len() < 2000 {
            rig.hear_frames(block);
        }
        rig.heard[..2000].to_vec()
    };
    let whole = mix(2000);
    assert!([1, 7, 441].into_iter().all(|block| mix(block) == whole));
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

/// Loops `file` with this pitch shift, on each output, and gives what was heard after the start.
fn looped(file: &[u8], shift: i32, rate: u32, is_stream: bool) -> Vec<Vec<[f32; 2]>> {
    let ini = format!("[S] Control=LOOP; FShift={shift} {shift}");
    let rigs = both_with(|config| config.sample_rate(rate), &ini).map(|mut rig| {
        rig.disk.put("S", file.to_vec());
        if is_stream {
            rig.stream("S", ts_sound::Repeat::Forever, volume(1.0)).unwrap();
        } else {
            rig.start("S");
        }
        rig.hear_frames(1600);
        rig.heard[100..].to_vec()
    });
    rigs.collect()
}

/// Checks that a tone of half scale has lost at most 0.5 dB, and that all else is 60 dB below it.
#[track_caller]
fn assert_clean(heard: &[[f32; 2]], rate: u32, hz: f64) {
    let (tone, rest) = split_power(heard, rate, &[hz]);
    let (level, purity) = (db(tone / 0.25), db(tone / rest.abs()));
    assert!((-0.5..0.05).contains(&level) && purity >= 60.0, "{hz} Hz at {rate} Hz: {level} dB, {purity} dB clean");
}

#[test]
fn the_images_of_tones_up_to_8_khz_are_60_db_down_at_any_pitch_and_across_a_loop() {
    for hz in [2000.0, 6000.0, 8000.0] {
        let file = tone_file(hz, 0.5, 22_050, 441);
        for (rate, shift) in
            [(44_100, 0), (44_100, 13), (48_000, -50), (48_000, 0), (48_000, 100), (22_050, -9), (22_050, 7)]
        {
            for heard in looped(&file, shift, rate, false) {
                assert_clean(&heard, rate, hz * f64::from(100 + shift) / 100.0);
            }
        }
        for heard in looped(&file, 0, 48_000, true) {
            assert_clean(&heard, 48_000, hz);
        }
    }
}

#[test]
fn a_loop_that_is_shorter_than_the_filter_has_no_seam() {
    for (hz, source_rate, frames) in [(4410.0, 22_050, 5), (4000.0, 96_000, 24)] {
        for heard in looped(&tone_file(hz, 0.5, source_rate, frames), 0, 44_100, false) {
            assert_clean(&heard, 44_100, hz);
        }
    }
}

#[test]
fn what_the_output_cannot_carry_is_60_db_down_and_what_it_can_is_clean() {
    for (source_rate, shift, rate, is_stream, too_high, carried) in [
        (96_000, 0, 48_000, false, [40_000.0, 24_500.0], 18_000.0),
        (48_000, 0, 44_100, true, [23_500.0, 22_500.0], 15_000.0),
        (48_000, 0, 22_050, false, [20_000.0, 11_100.0], 8000.0),
        (96_000, 0, 22_050, true, [45_000.0, 11_100.0], 8000.0),
        (22_050, 100, 22_050, false, [10_000.0, 5600.0], 4000.0),
    ] {
        let play = |hz| looped(&tone_file(hz, 0.5, source_rate, source_rate / 50), shift, rate, is_stream);
        for heard in too_high.into_iter().flat_map(play) {
            let aliases = db(split_power(&heard, rate, &[]).1 / 0.25);
            assert!(aliases <= -60.0, "{aliases} dB from {source_rate} Hz to {rate} Hz");
        }
        for heard in play(carried) {
            assert_clean(&heard, rate, carried * f64::from(100 + shift) / 100.0);
        }
    }
}

#[test]
fn the_highest_rate_at_the_highest_pitch_plays_on_the_lowest_output() {
    let mut rig = rig("[S] FShift=100 100");
    rig.disk.put("S", wav(384_000, 1, [FLAT; 96 * 40]));
    rig.start("S");
    rig.run(10);
    assert_eq!(rig.left(), [[FLAT; 40], [0; 40]].concat());
}

#[test]
#[cfg(feature = "cli")]
fn a_whole_sample_is_resampled_in_time_and_at_full_level() {
    let tone = |frame: usize, rate: u32| 32_000.0 * (TAU * 1000.0 * frame as f64 / f64::from(rate)).sin();
    for rate in [8000, 22_050, 48_000] {
        let source: Vec<_> = (0..rate as usize / 10).map(|frame| tone(frame, rate).round() as i16).collect();
        let out = ts_sound::resample(&source, rate, 22_050);
        assert_eq!(out.len(), 2205);
        assert!((30..2175).all(|frame| (f64::from(out[frame]) - tone(frame, 22_050)).abs() < 32.0), "{rate} Hz");
    }
    assert_eq!(ts_sound::resample(&[], 48_000, 22_050), [0; 0]);
}
