//! A long sample is decoded in steps, within the budget and with no gap. Work is counted in bytes read: the files are
//! plain PCM, so two bytes are one decoded frame.

use std::sync::Arc;

use ts_sound::Repeat;

use crate::rig::*;

const MIB: usize = 1 << 20;
const STEREO_OGG: &str = "-ac 2 -c:a libvorbis -f ogg";

/// Never silent, and each frame tells where it is from.
fn song(frames: usize) -> Vec<i16> {
    (0..frames).map(|frame| (frame % 20_011 + 1) as i16).collect()
}

/// The longest sample that the limit allows.
fn longest() -> Vec<i16> {
    song(4 * MIB)
}

#[track_caller]
pub fn assert_heard_start_of(rig: &Rig, song: &[i16]) {
    assert_eq!(rig.left().iter().zip(song).position(|(heard, song)| heard != song), None);
}

#[test]
fn no_call_decodes_more_than_a_part_of_a_long_sample_and_a_few_ticks_decode_it_all() {
    for mut rig in both("[S]") {
        rig.disk.put("S", wav(RATE, 1, longest()));
        rig.start("S");
        let mut reads = vec![rig.disk.take_bytes_read()];
        while rig.disk.state().open_now > 0 {
            rig.step(10);
            reads.push(rig.disk.take_bytes_read());
        }
        assert!(reads.iter().all(|&bytes| bytes < 3 * MIB) && reads.len() < 6, "{reads:?}");
        assert!(reads.iter().sum::<usize>() < 8 * MIB + MIB / 16, "{reads:?}");
        rig.be_busy(530_000);
        assert!(rig.left()[..rig.sounded_frames()] == longest());
    }
}

#[test]
fn long_samples_that_start_in_one_call_share_its_work_and_none_has_a_gap() {
    let sounds: String = (0..4).map(|number| format!("[S{number}] ")).collect();
    for mut rig in both(&format!("[Defaults] Control=LOOP {sounds}")) {
        for key in 0..4 {
            rig.disk.put(&format!("S{key}"), wav(RATE, 1, std::iter::repeat_n(FLAT / 4, 4 * MIB)));
            rig.emit(key, &format!("S{key}"), at(320, 240).volume(1.0));
        }
        rig.look_at(0, 0);
        for _ in 0..20 {
            assert!(rig.disk.take_bytes_read() < 3 * MIB);
            rig.step(100);
        }
        assert!(rig.left()[100..].iter().all(|&value| value == FLAT));
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn no_call_reads_more_than_a_tenth_of_a_long_ogg() {
    let (file, mut rig) = (noise(44_100, 45, STEREO_OGG), on(Output::Mixer, "[S]"));
    rig.disk.put("S", file.clone());
    for is_stream in [false, true] {
        _ = if is_stream { rig.stream("S", Repeat::Once, volume(1.0)).unwrap() } else { rig.start("S") };
        // Opening also reads the last 64 KiB, for the length.
        assert!(rig.disk.take_bytes_read() < file.len() / 10 + (128 << 10));
        for _ in 0..40 {
            rig.step(10);
            assert!(rig.disk.take_bytes_read() < file.len() / 10);
        }
        assert_eq!(rig.disk.state().open_now, usize::from(is_stream));
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn refills_alone_play_all_of_a_cold_ogg_and_read_no_file() {
    let file = noise(RATE, 45, STEREO_OGG);
    let heard = [true, false].map(|is_preloaded| {
        let mut rig = on(Output::Buffers, "[S]");
        rig.disk.put("S", file.clone());
        if is_preloaded {
            rig.preload(SoundId::new(0)).unwrap();
        }
        rig.start("S");
        rig.disk.state().unplugged = true;
        for _ in 0..92 {
            rig.hear(500);
            rig.refill();
        }
        std::mem::take(&mut rig.heard)
    });
    assert!(heard[0][44 * RATE as usize] != [0.0; 2] && heard[0] == heard[1]);
}

#[test_support::needs(ffmpeg)]
#[test]
fn two_oggs_joined_with_one_serial_number_play_whole_the_first_time() {
    let joined = noise(RATE, 30, "-c:a libvorbis -f ogg").repeat(2);
    for has_worker in [false, true] {
        for mut rig in both("[S]") {
            rig.disk.put("S", joined.clone());
            let _idle_worker = has_worker.then(|| rig.worker());
            let play = rig.start("S");
            rig.run(59_990);
            assert_eq!(rig.state(play), Playing);
            rig.run(20);
            assert_eq!((rig.state(play), rig.stats().cache_bytes), (Gone, 2 * 60 * RATE as usize));
            assert!(rig.heard[..60 * RATE as usize].chunks(8).all(|ms| ms != [[0.0; 2]; 8]));
        }
    }
}

#[cfg(feature = "scenes")]
#[test_support::needs(ffmpeg)]
#[test]
fn a_trace_of_a_sample_that_is_longer_than_it_states_replays_with_no_difference() {
    use ts_sound::trace::{Replayer, Scene};
    use ts_sound::{Bank, IniFile};

    let (mut rig, trace) = (on(Output::Mixer, "[S]"), tempfile::NamedTempFile::new().unwrap());
    rig.disk.put("S", noise(RATE, 30, "-c:a libvorbis -f ogg").repeat(2));
    rig.trace(Some(trace.path())).unwrap();
    let play = rig.start("S");
    // The device runs ahead of the game's clock, so only a replay that follows the trace ends the play on time.
    rig.hear(300);
    rig.run(60_000);
    assert_eq!(rig.state(play), Gone);
    rig.trace(None).unwrap();

    let (list, text) = (ini_text("SoundList", "[S]"), std::fs::read(trace.path()).unwrap());
    let (bank, _) = Bank::load(&[IniFile::new("SOUND.INI", list.as_bytes())]).unwrap();
    let (scene, _) = Scene::read(IniFile::new("trace", &text), &bank).unwrap();
    let mut replayer = Replayer::new(rig.sources().clone(), RATE, |_, _| {}).unwrap();
    let divergence = replayer.replay(&scene, bank, |_| {}).unwrap().divergence;
    assert!(divergence.is_none(), "{divergence:?}");
}

#[test_support::needs(ffmpeg)]
#[test]
fn an_mp3_that_states_no_length_is_measured_and_then_decoded_in_steps() {
    let (file, mut rig) =
        (noise(RATE, 45, "-ac 2 -b:a 16k -write_xing 0 -id3v2_version 0 -f mp3"), on(Output::Mixer, "[S]"));
    // At 16 kbit/s and 8,000 Hz, each MP3 frame has 144 bytes and lasts 72 ms.
    let ms = (file.len() / 144 * 72) as u32;
    rig.disk.put("S", file);
    assert_eq!(rig.length_ms(SoundId::new(0)), Ok(Some(ms)));
    let play = rig.start("S");
    assert_eq!(rig.disk.state().open_now, 1);
    rig.run(ms - 1);
    assert_eq!(rig.state(play), Playing);
    rig.run(2);
    assert_eq!(rig.state(play), Gone);
}

#[test]
fn only_the_samples_that_plays_have_chosen_are_pinned() {
    let variants = |sound| String::from_iter((0..8).map(|variant| format!("V{sound}_{variant} ")));
    let sounds = String::from_iter((0..16).map(|sound| format!("[S{sound}] Sounds={} ", variants(sound))));
    // The budget holds 32 of the 128 samples.
    let (budget, ini) = (32 * 2 * RATE as usize, format!("[Defaults] Control=RANDOM INTERRUPT; Limit=1 {sounds}"));
    for mut rig in both_with(|config| config.cache_bytes(budget), &ini) {
        for turn in 0..640 {
            rig.start(&format!("S{}", turn % 16));
            rig.run(20);
            assert!(rig.stats().cache_bytes <= budget);
        }
        assert_eq!(rig.stats().voices_in_use, 16);
    }
}

#[test]
fn samples_from_memory_and_file_images_count_in_the_budget_and_the_stats() {
    const SECOND: usize = 2 * RATE as usize;
    for mut rig in both_with(|config| config.cache_bytes(4 * SECOND), "") {
        rig.add_sample("ADDED", &wav(RATE, 1, song(RATE as usize))).unwrap();
        assert_eq!(rig.stats().cache_bytes, SECOND);
        for level in 1..5 {
            let image = wav(RATE, 1, [level; RATE as usize]);
            rig.play_image(&image, 0, volume(1.0)).unwrap();
            rig.run(1100);
            assert_eq!(rig.stats().cache_bytes, 2 * SECOND + image.len());
        }
    }
}

#[test]
fn a_sample_over_the_limit_is_refused_from_its_header() {
    for mut rig in both("[S]") {
        rig.disk.put("S", wav(RATE, 1, song(4 * MIB + 1)));
        assert_eq!(rig.refusal("S"), Some(Reason::NoSample));
        assert!(rig.disk.take_bytes_read() < 64 << 10);
        rig.set_speech_side(1, false);
        assert_eq!((rig.refusal("S"), rig.disk.take_bytes_read()), (Some(Reason::NoSample), 0));
    }
}

#[test]
fn an_unrelated_file_layer_decodes_nothing_and_leaves_the_cache_as_it_is() {
    struct Empty;
    impl ts_sound::FileLayer for Empty {
        fn open(&self, _: &str) -> std::io::Result<Option<Box<dyn ts_sound::FileReader>>> {
            Ok(None)
        }
    }
    for mut rig in both("[S]") {
        rig.disk.put("S", wav(RATE, 1, longest()));
        let play = rig.start("S");
        rig.disk.take_bytes_read();
        rig.add_file_layer("more", Arc::new(Empty));
        assert_eq!((rig.disk.take_bytes_read(), rig.stats().cache_bytes), (0, 8 * MIB));
        rig.run(100);
        rig.stop(play, 0);
        rig.disk.take_bytes_read();
        rig.start("S");
        assert!(rig.disk.take_bytes_read() < 64 << 10);
    }
}

#[test]
fn a_reload_reads_a_sample_afresh_while_a_live_play_keeps_the_old_one() {
    for mut rig in both("[S]") {
        rig.disk.put("S", wav(RATE, 1, longest()));
        let play = rig.start("S");
        rig.disk.put("S", letter(b'C'));
        rig.load("[S]");
        rig.run(100);
        rig.be_busy(300_000);
        assert_heard_start_of(&rig, &longest());
        rig.stop(play, 0);
        rig.story_after(100);
        assert_eq!((rig.story_of("S").as_str(), rig.stats().cache_bytes), ("C", 1600));
    }
}
