//! A worker takes the decoding off the game thread, and changes no decision.

use std::time::{Duration, Instant};

use proptest::prelude::*;
use ts_sound::{Cue, IniFile, MusicOptions, Repeat, Worker};

use crate::long_samples::assert_heard_start_of;
use crate::rig::*;

/// Never silent, and each frame tells where it is from.
fn song(seconds: u32) -> Vec<i16> {
    (0..seconds * RATE + 3).map(|frame| (frame % 20_011 + 1) as i16).collect()
}

fn catch_up(worker: &Worker) {
    while worker.work(Duration::ZERO) {}
}

#[test]
fn a_worker_that_keeps_up_gives_every_frame_and_the_game_thread_opens_no_file() {
    for seconds in [1, 9] {
        for mut rig in both("[S]") {
            rig.disk.put("S", wav(RATE, 1, song(seconds)));
            let worker = rig.worker();
            catch_up(&worker);
            rig.disk.state().opened.clear();
            let play = rig.start("S");
            rig.run(50);
            assert_eq!(rig.disk.state().opened, [""; 0]);
            while rig.state(play) != Gone {
                worker.work(Duration::ZERO);
                rig.run(100);
            }
            assert!(rig.left()[..rig.sounded_frames()] == song(seconds));
            assert_eq!(rig.disk.state().open_now, 0);
        }
    }
}

#[test]
fn a_stream_plays_on_while_the_game_stalls() {
    for mut rig in both("") {
        rig.disk.put("SONG", wav(RATE, 1, song(8)));
        let worker = rig.worker();
        rig.stream("SONG", Repeat::Once, group(Group::Music)).unwrap();
        for _ in 0..170 {
            catch_up(&worker);
            rig.hear(50);
        }
        assert!(rig.left()[..rig.sounded_frames()] == song(8));
    }
}

#[test]
fn the_scan_tells_of_a_missing_sample_only_when_it_is_asked_for() {
    for mut rig in both("[NONE] [NOT]") {
        catch_up(&rig.worker());
        assert_eq!(rig.warnings(), [""; 0]);
        assert_eq!([(); 2].map(|()| rig.refusal("NONE")), [Some(Reason::NoSample); 2]);
        assert!(matches!(&rig.warnings()[..], [warning] if warning.contains("NONE")));
    }
}

#[test]
fn a_file_that_fails_under_the_worker_is_reported_and_tried_again() {
    for mut rig in both("[S]") {
        let worker = rig.worker();
        catch_up(&worker);
        let play = rig.start("S");
        rig.disk.state().unplugged = true;
        catch_up(&worker);
        rig.run(1100);
        assert!(matches!(&rig.warnings()[..], [warning] if warning.contains("unplugged")));
        assert_eq!((rig.state(play), rig.refusal("S")), (Gone, Some(Reason::NoSample)));
        rig.disk.state().unplugged = false;
        rig.heard.clear();
        rig.start("S");
        catch_up(&worker);
        rig.run(600);
        assert_near(rig.gains_at(500), [1.0; 2]);
    }
}

#[test]
fn a_file_that_the_host_gains_after_the_scan_is_played() {
    for mut rig in both("[NONE]") {
        catch_up(&rig.worker());
        rig.disk.put("NONE", letter(b'C'));
        assert_eq!(rig.story_of("NONE"), "C");
    }
}

#[test]
fn an_endless_loop_whose_file_fails_under_the_worker_gives_up_its_voice() {
    for mut rig in both("[S] Control=LOOP") {
        let worker = rig.worker();
        catch_up(&worker);
        rig.start("S");
        rig.disk.state().unplugged = true;
        catch_up(&worker);
        rig.run(10);
        assert_eq!(rig.outcome(), (EventKind::Ended, Some(Reason::ReadFailed)));
    }
}

#[test]
fn removing_a_source_closes_the_files_that_the_worker_is_reading_and_their_plays_go_on() {
    for mut rig in both("[S]") {
        rig.disk.put("S", wav(RATE, 1, song(9)));
        let worker = rig.worker();
        rig.start("S");
        worker.work(Duration::ZERO);
        assert_eq!(rig.disk.state().open_now, 1);
        rig.remove_source("disk");
        assert_eq!(rig.disk.state().open_now, 0);
        rig.run(9100);
        assert!(rig.left()[..rig.sounded_frames()] == song(9));
    }
}

#[test]
fn removing_another_source_leaves_the_decoding_to_the_worker() {
    let folder = tempfile::tempdir().unwrap();
    for mut rig in both("[S]") {
        rig.disk.put("S", wav(RATE, 1, song(9)));
        rig.add_directory(folder.path()).unwrap();
        let worker = rig.worker();
        catch_up(&worker);
        rig.disk.state().opened.clear();
        rig.start("S");
        assert!(rig.remove_source(folder.path().to_str().unwrap()));
        assert_eq!(rig.disk.state().opened, [""; 0]);
        catch_up(&worker);
        rig.run(9100);
        assert!(rig.left()[..rig.sounded_frames()] == song(9));
    }
}

#[test]
fn the_librarys_own_thread_works_and_ends_with_the_manager() {
    for mut rig in both("[S] [T]") {
        rig.spawn_worker().unwrap();
        let (disk, worker, began) = (rig.disk.clone(), rig.worker(), Instant::now());
        while disk.state().opened.len() < 2 {
            assert!(began.elapsed() < Duration::from_secs(60), "the worker scans nothing");
            std::thread::yield_now();
        }
        rig.stream("SONG", Repeat::Forever, group(Group::Music)).unwrap();
        rig.start("S");
        drop(rig);
        assert_eq!((disk.state().open_now, worker.work(Duration::ZERO)), (0, false));
    }
}

#[test]
fn the_stats_count_all_the_audio_that_is_held_and_it_fits_the_budget() {
    const BUDGET: usize = 8 << 20;
    alone(64, 2, || {
        let sounds = String::from_iter((0..200).map(|number| format!("[S{number}] ")));
        let mut rig = Rig::new(Output::Mixer, |config| config.cache_bytes(BUDGET), &sounds).started();
        (0..200).for_each(|number| rig.disk.put(&format!("S{number}"), wav(RATE, 1, song(5))));
        let (before, worker) = (heap_bytes(), rig.worker());
        for number in 0..200 {
            catch_up(&worker);
            let play = rig.start(&format!("S{number}"));
            catch_up(&worker);
            rig.stop(play, 0);
            rig.step(1);
            let (held, counted) = (heap_bytes() - before, rig.stats().cache_bytes);
            assert!(counted <= BUDGET && held.abs_diff(counted) < BUDGET / 16, "{held} held, {counted} counted");
        }
        assert!(rig.stats().cache_bytes > BUDGET - BUDGET / 16);
    });
}

/// The disk reads six times as fast as the loop plays, as 1 MB/s does for CD audio.
#[test]
fn a_long_loop_on_a_slow_disk_has_no_gap_and_the_game_thread_never_reads_it() {
    const BYTES_PER_FRAME: isize = 6 * 2 * RATE as isize / 100;
    for mut rig in both("[S] Control=LOOP") {
        rig.disk.put("S", wav(RATE, 1, song(45)));
        let (worker, mut credit) = (rig.worker(), 0);
        catch_up(&worker);
        rig.disk.take_bytes_read();
        rig.start("S");
        for _ in 0..5000 {
            rig.step(10);
            assert_eq!(rig.disk.take_bytes_read(), 0);
            credit += BYTES_PER_FRAME;
            while credit > 0 && worker.work(Duration::ZERO) {
                credit -= rig.disk.take_bytes_read() as isize;
            }
        }
        assert_heard_start_of(&rig, &song(45).repeat(2));
    }
}

#[test]
fn no_play_loses_its_start_even_if_its_sample_has_no_prefetch() {
    let sounds = String::from_iter((0..1000).map(|number| format!("[S{number}] ")));
    // A quarter of this budget holds the starts of 32 samples.
    for mut rig in both_with(|config| config.cache_bytes(1 << 20), &sounds) {
        catch_up(&rig.worker());
        for number in (0..1000).step_by(10) {
            let play = rig.start(&format!("S{number}"));
            rig.hear(100);
            assert!(rig.left().iter().all(|&value| value == FLAT), "S{number}");
            rig.stop(play, 0);
            rig.story_after(50);
        }
    }
}

#[test]
fn a_worker_that_never_runs_costs_no_frame() {
    for mut rig in both("[S]") {
        rig.disk.put("S", wav(RATE, 1, song(9)));
        rig.worker();
        rig.start("S");
        rig.run(9100);
        assert!(rig.left()[..rig.sounded_frames()] == song(9));
    }
}

#[test]
fn the_first_shuffle_opens_only_the_theme_that_it_plays() {
    let themes = ini_text("Themes", &String::from_iter((0..40).map(|number| format!("[T{number}] "))));
    for mut rig in both("") {
        let worker = rig.worker();
        rig.load_themes(&[IniFile::new("THEME.INI", themes.as_bytes())]).unwrap();
        rig.set_music_options(MusicOptions { shuffle: true, repeat: false });
        catch_up(&worker);
        rig.set_speech_side(1, false);
        rig.disk.state().opened.clear();
        rig.play_music(Cue::Next).unwrap();
        rig.run(50);
        assert_eq!((rig.disk.state().opened.len(), rig.music().is_playing), (1, true));
    }
}

#[test]
fn a_play_that_is_paused_while_it_waits_for_audio_ends_when_it_would_without_a_worker() {
    let ends_after = |mut rig: Rig, has_worker: bool| {
        rig.disk.put("S", wav(RATE, 1, song(2)));
        let _idle_worker = has_worker.then(|| rig.worker());
        let play = rig.start("S");
        rig.be_busy(700);
        rig.set_paused(true);
        rig.run(100);
        rig.set_paused(false);
        (0..2000).position(|_| {
            rig.step(1);
            rig.state(play) == Gone
        })
    };
    for (alone, helped) in both("[S]").zip(both("[S]")) {
        assert_eq!(ends_after(alone, false).unwrap(), ends_after(helped, true).unwrap());
    }
}

const BATTLE: &str = "[General] Channels=4 [S0] [S1] Sounds=A NONE L1; Control=RANDOM QUEUE; FShift=10 \
    [S2] Sounds=L2 B L3; Control=LOOP ATTACK DECAY; Loop=2; Priority=30 [S3] Sounds=NONE; Priority=99 \
    [S4] Sounds=L4 C; Control=SEQUENTIAL PREDELAY; Delay=10 90; Limit=1";

/// Each step is a request, how long the game then runs, and how much the worker gets done first.
fn fight(mut rig: Rig, steps: &[(u16, u32, u8)], worker: Option<Worker>) -> Vec<Event> {
    for &(sound, ms, slices) in steps {
        _ = match sound {
            5 => rig.stream("SPEECH", Repeat::Once, group(Group::Speech)),
            _ => rig.play(SoundId::new(sound), volume(1.0)),
        };
        worker.iter().for_each(|worker| (0..slices).for_each(|_| _ = worker.work(Duration::ZERO)));
        rig.run(ms);
    }
    rig.events()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn the_decisions_are_those_without_a_worker_however_late_it_is(
        steps in prop::collection::vec((0..6u16, 0..400u32, prop_oneof![Just(0u8), 0..4u8]), 1..30),
    ) {
        let rigs = || both_with(|config| config.cache_bytes(40_000), BATTLE);
        for (alone, mut helped) in rigs().zip(rigs()) {
            let worker = helped.worker();
            prop_assert_eq!(fight(alone, &steps, None), fight(helped, &steps, Some(worker)));
        }
    }
}
