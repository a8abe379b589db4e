//! Judges what `tests/suites/game` has left of its runs of the real game.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::{env, fs};

const RATE: usize = 48_000;

/// 50 ms, which tells tones 100 Hz apart.
const WINDOW: usize = RATE / 20;
const WINDOW_SECONDS: f64 = WINDOW as f64 / RATE as f64;

/// The amplitude of the tour's files.
const FULL_LEVEL: f64 = 4096.0;

/// Below this a tone counts as absent.
const FAINTEST: f64 = 0.15;

const WITH_PLUGIN: [&str; 3] = ["tour", "traced", "battle"];

struct Run(PathBuf);

impl Run {
    fn named(name: &str) -> Self {
        Self(PathBuf::from(env::var_os("TS_SOUND_GAME_RUNS").expect("TS_SOUND_GAME_RUNS")).join(name))
    }

    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.0.join(file)).unwrap_or_else(|error| panic!("{file} in {:?}: {error}", self.0))
    }

    /// One of the director's counts.
    fn seen(&self, key: &str) -> u64 {
        let counts = self.text("director.txt");
        counts.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' ')?.parse().ok()).expect(key)
    }

    /// The number that comes before `words` in the log.
    fn logged(&self, words: &str) -> f64 {
        let log = self.text("ts-sound.log");
        log.split_once(words).and_then(|(before, _)| before.split_whitespace().last()?.parse().ok()).expect(words)
    }

    /// The recording, in windows of left and right.
    fn recording(&self) -> Vec<Vec<[f64; 2]>> {
        let bytes = fs::read(self.0.join("heard.raw")).unwrap();
        let frame = |&[a, b, c, d]: &[u8; 4]| [[a, b], [c, d]].map(|side| f64::from(i16::from_le_bytes(side)));
        bytes.chunks_exact(WINDOW * 4).map(|window| window.as_chunks().0.iter().map(frame).collect()).collect()
    }
}

/// The level of a tone on each side, in each window.
fn levels(recording: &[Vec<[f64; 2]>], hertz: f64) -> Vec<[f64; 2]> {
    let wave = (0..WINDOW).map(|at| {
        let hann = 1.0 - (TAU * at as f64 / WINDOW as f64).cos();
        let (sin, cos) = (TAU * hertz * at as f64 / RATE as f64).sin_cos();
        (hann * sin, hann * cos)
    });
    let wave: Vec<_> = wave.collect();
    let level = |window: &[[f64; 2]], side: usize| {
        let add =
            |(a, b), (frame, (sin, cos)): (&[f64; 2], &(f64, f64))| (a + frame[side] * sin, b + frame[side] * cos);
        let (a, b): (f64, f64) = window.iter().zip(&wave).fold((0.0, 0.0), add);
        a.hypot(b) * 2.0 / WINDOW as f64 / FULL_LEVEL
    };
    recording.iter().map(|window| [0, 1].map(|side| level(window, side))).collect()
}

/// The windows in which a tone sounds. A click, which has every frequency, fills only one or two.
fn sounding(levels: &[[f64; 2]]) -> Vec<usize> {
    let loud: Vec<_> = (0..levels.len()).filter(|&at| levels[at][0].max(levels[at][1]) > FAINTEST).collect();
    loud.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() > 2).flatten().copied().collect()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// Reads `any`, `LEAST..MOST`, or a number that may be off by `margin`.
fn allowed(text: &str, margin: f64) -> RangeInclusive<f64> {
    match (text.split_once(".."), text.parse::<f64>()) {
        (Some((least, most)), _) => least.parse().unwrap()..=most.parse().unwrap(),
        (_, Ok(number)) => number - margin..=number + margin,
        _ => {
            assert_eq!(text, "any");
            0.0..=f64::INFINITY
        }
    }
}

fn tones() -> impl Iterator<Item = [&'static str; 7]> {
    let lines = include_str!("real_game/tones.tsv").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split('\t').collect::<Vec<_>>().try_into().unwrap())
}

fn hertz_of(file: &str) -> f64 {
    tones().find(|tone| tone[0] == file).unwrap()[1].parse().unwrap()
}

#[test]
#[ignore = "run by make test-game"]
fn every_tone_of_the_tour_is_heard_as_it_should_be() {
    let (recording, mut wrong) = (Run::named("tour").recording(), Vec::new());
    println!("\nfile          left  right  seconds");
    for [file, hertz, _, left, right, seconds, meaning] in tones() {
        let levels = levels(&recording, hertz.parse().unwrap());
        let windows = sounding(&levels);
        let [at_left, at_right] = [0, 1].map(|side| median(windows.iter().map(|&at| levels[at][side])));
        let heard = windows.len() as f64 * WINDOW_SECONDS;
        let is_right = allowed(left, 0.06).contains(&at_left)
            && allowed(right, 0.06).contains(&at_right)
            && allowed(seconds, 0.16).contains(&heard);
        let verdict = if is_right { "ok" } else { "WRONG" };
        println!("{file:13} {at_left:.2}  {at_right:.2}   {heard:5.2}    {verdict:5} {meaning}");
        wrong.extend((!is_right).then_some(file));
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
#[ignore = "run by make test-game"]
fn nothing_sounds_while_the_game_lacks_the_focus() {
    let windows = sounding(&levels(&Run::named("tour").recording(), hertz_of("PAUSED.WAV")));
    let gap = windows.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap() as f64 * WINDOW_SECONDS;
    assert!(gap > 1.5, "the longest gap is {gap} s");
}

#[test]
#[ignore = "run by make test-game"]
fn nothing_is_played_twice() {
    assert_eq!(WITH_PLUGIN.map(|run| Run::named(run).seen("driver_requests")), [0; 3]);
    // The game's archives have other audio under these names, which its own driver would add.
    let recording = Run::named("tour").recording();
    for file in ["GUN18.OGG", "00-I020.FLAC"] {
        let levels = levels(&recording, hertz_of(file));
        let share = |at: usize| {
            let power = recording[at].iter().map(|[left, _]| left * left).sum::<f64>() / WINDOW as f64;
            (levels[at][0] * FULL_LEVEL).powi(2) / 2.0 / power
        };
        let share = median(sounding(&levels).into_iter().map(share));
        assert!(share > 0.98, "{file} is {share} of what is heard");
    }
}

#[test]
#[ignore = "run by make test-game"]
fn the_trace_holds_the_decisions_that_were_heard() {
    let trace = Run::named("tour").text("ts-sound.trace");
    let count = |words: &[&str]| trace.lines().filter(|line| words.iter().all(|word| line.contains(word))).count();
    assert_eq!(count(&["saw started", "GUN18"]), 1);
    assert_eq!(count(&["saw started", "00-I020"]), 1);
    assert_eq!(count(&["saw started", "SOFTSONG"]), 1);
    assert_eq!(count(&["saw refused", "LIMITED", "reason=limit"]), 1);
    assert_eq!(count(&["saw displaced", "LOW", "reason=priority"]), 1);
    assert_eq!(count(&["saw refused", "LOW", "reason=priority"]), 1);
    assert_eq!(count(&["saw refused", "HIDDEN", "reason=inaudible"]), 1);
}

#[test]
#[ignore = "run by make test-game"]
fn the_plug_in_has_every_part_until_a_normal_exit() {
    for run in WITH_PLUGIN {
        let log = Run::named(run).text("ts-sound.log");
        assert_eq!(log.matches(": taken over.").count(), 3, "{log}");
        assert!(log.ends_with("Ended with the game.\r\n"), "{log}");
    }
    let trace = Run::named("traced").text("ts-sound.trace");
    assert!([" place=", "group=speech", "group=music"].iter().all(|request| trace.contains(request)));
}

#[test]
#[ignore = "run by make test-game"]
fn the_battle_is_heard_in_stereo() {
    let recording = Run::named("battle").recording();
    let has_sides = |window: &&Vec<[f64; 2]>| window.iter().any(|[left, right]| (left - right).abs() > 200.0);
    assert!(recording.iter().filter(has_sides).count() > recording.len() / 4);
}

#[test]
#[ignore = "run by make test-game"]
fn the_battle_goes_the_same_way_with_and_without_the_plug_in() {
    let (ours, theirs) = (Run::named("battle"), Run::named("own-driver"));
    println!("\n{} frames in {} s     requested  heard  cut off", ours.seen("frames"), ours.seen("seconds"));
    let [requests, heard, cut_off] = ["requests", "driver_heard", "driver_cut_off"].map(|key| theirs.seen(key));
    println!("the game's driver     {requests:11} {heard:6} {cut_off:8}");
    let [requests, heard, cut_off] = [" requested", " heard", " cut off"].map(|words| ours.logged(words));
    println!("ts-sound              {requests:11} {heard:6} {cut_off:8}");
    let [median, high] = [" ms at the median", " ms at the 99th"].map(|words| ours.logged(words));
    println!("a frame spends {median} ms in the plug-in at the median, and {high} ms at the 99th percentile");

    assert_eq!(requests, ours.seen("requests") as f64);
    assert!(ours.seen("requests") > 10 * ours.seen("seconds"), "the armies have not fought");
    for key in ["frames", "simulation"] {
        assert_eq!(ours.seen(key), theirs.seen(key), "{key}");
    }
}
