//! The runs in the campaign mission: object sounds, saved games, and the comparison with the game's own driver.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::ops::Range;

use crate::recording::{FAINTEST, RATE, Run, WINDOW_SECONDS, levels, median, sounding};

/// The last 0.3 s of a step, which shows what lasts.
const END_WINDOWS: usize = 6;

/// Left out at the end of each step, since the recording and the director's clock agree only this well.
const MARGIN_WINDOWS: usize = 3;

struct Mission {
    recording: Vec<Vec<[f64; 2]>>,
    /// Each tone's level on both sides, in each window.
    tones: BTreeMap<&'static str, Vec<[f64; 2]>>,
    /// Each step's name, and its windows.
    steps: Vec<(String, Range<usize>)>,
}

fn table<const COLUMNS: usize>(text: &'static str) -> impl Iterator<Item = [&'static str; COLUMNS]> {
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split('\t').collect::<Vec<_>>().try_into().unwrap())
}

/// The name and the frequency of each tone.
fn tones() -> impl Iterator<Item = (&'static str, f64)> {
    let tone = |[file, hertz, _]: [&'static str; 3]| (file.split_once('.').unwrap().0, hertz.parse().unwrap());
    table(include_str!("mission/tones.tsv")).map(tone)
}

fn decibels(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

impl Mission {
    fn named(name: &str) -> Self {
        let run = Run::named(name);
        let recording = run.recording();
        let tones: BTreeMap<_, _> = tones().map(|(name, hertz)| (name, levels(&recording, hertz))).collect();
        let text = run.text("steps.txt");
        let times: Vec<(&str, f64)> = text
            .lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(name, ms)| (name, ms.parse().unwrap()))
            .collect();
        assert_eq!(times.last().unwrap().0, "end", "{name} did not take all its steps");
        let reference_ms = times.iter().find(|(name, _)| *name == "reference").unwrap().1;
        let reference_window = sounding(&tones["REF"])[0] as f64;
        let window = |ms: f64| (reference_window + (ms - reference_ms) / 1000.0 / WINDOW_SECONDS) as usize;
        let step = |[(name, start), (_, end)]: &[(&str, f64); 2]| {
            (name.to_string(), window(*start)..(window(*end) - MARGIN_WINDOWS).max(window(*start)))
        };
        let steps = times.array_windows().map(step).collect();
        Self { recording, tones, steps }
    }

    fn windows(&self, step: &str) -> Range<usize> {
        self.steps.iter().find(|(name, _)| name == step).expect(step).1.clone()
    }

    fn levels(&self, tone: &str, step: &str) -> &[[f64; 2]] {
        &self.tones[tone][self.windows(step)]
    }

    /// The level of the test shot on each side, while it sounds.
    fn shot(&self, step: &str) -> [f64; 2] {
        let levels = self.levels("GUN18", step);
        let loudest = levels.iter().map(|[left, right]| left + right).fold(0.0, f64::max);
        let steady = levels.iter().filter(|[left, right]| left + right > loudest / 2.0);
        [0, 1].map(|side| median(steady.clone().map(|level| level[side])))
    }

    /// When a tone reaches half its level, in milliseconds from a little before the step's `windows`.
    fn onset_ms(&self, tone: &str, windows: &Range<usize>) -> f64 {
        const SPAN: usize = RATE / 100;
        let hertz = tones().find(|&(name, _)| name == tone).unwrap().1;
        let frames = self.recording[windows.start - MARGIN_WINDOWS..windows.end].concat();
        let level = |span: &[[f64; 2]]| {
            let phase = |at: usize| TAU * hertz * at as f64 / RATE as f64;
            let sum = |wave: fn(f64) -> f64| {
                span.iter().enumerate().map(|(at, [left, _])| left * wave(phase(at))).sum::<f64>()
            };
            sum(f64::sin).hypot(sum(f64::cos))
        };
        let each_ms: Vec<_> = frames.windows(SPAN).step_by(RATE / 1000).map(level).collect();
        let full = each_ms.iter().copied().fold(0.0, f64::max);
        each_ms.iter().position(|&level| level > full / 2.0).unwrap() as f64
    }
}

#[test]
#[ignore = "run by make test-game"]
fn each_step_sounds_as_it_should() {
    let (mut missions, mut lasted_before, mut wrong) = (BTreeMap::new(), "", 0);
    println!();
    for [run, step, lasting, passing, meaning] in table(include_str!("mission/steps.tsv")) {
        let mission = missions.entry(run).or_insert_with(|| Mission::named(run));
        let mut faults = Vec::new();
        for (tone, _) in tones() {
            let is_in = |list: &str| list.split(' ').any(|name| name == tone);
            let levels = mission.levels(tone, step);
            let at_end = levels[levels.len() - END_WINDOWS..].iter().map(|[left, right]| left.max(*right));
            let (is_heard, lasts) = (!sounding(levels).is_empty(), median(at_end) > FAINTEST);
            let fault = match (is_in(lasting), is_in(passing)) {
                (true, _) if !lasts => "does not last",
                (false, _) if lasts => "lasts",
                (false, true) if !is_heard => "is not heard",
                (false, false) if is_heard && !is_in(lasted_before) => "is heard",
                _ => continue,
            };
            faults.push(format!("{tone} {fault}"));
        }
        let verdict = if faults.is_empty() { "ok" } else { "WRONG" };
        println!("{run:22}{step:17}{verdict:6}{meaning} {}", faults.join(", "));
        wrong += faults.len();
        lasted_before = lasting;
    }
    assert_eq!(wrong, 0);
}

#[test]
#[ignore = "run by make test-game"]
fn the_engine_follows_the_tank_from_left_to_right() {
    let mission = Mission::named("objects");
    let [left, right] = *mission.levels("ENGINE", "drive").last().unwrap();
    assert!(left > 1.3 * right, "it sets off at {left} and {right}");
    let levels = mission.levels("STOP", "arrive");
    let [left, right] = levels[sounding(levels)[1]];
    assert!(right > 1.3 * left, "it arrives at {left} and {right}");
}

#[test]
#[ignore = "run by make test-game"]
fn a_far_shot_is_as_loud_as_with_the_games_driver() {
    let missions = ["comparison", "comparison-own-driver"].map(Mission::named);
    println!();
    for step in ["400-below", "660-below", "900-below"] {
        let [ours, theirs] =
            missions.each_ref().map(|mission| decibels(mission.shot(step)[0] / mission.shot("centre")[0]));
        println!("{step}: {ours:.1} dB, and {theirs:.1} dB with the game's driver");
        assert!((ours - theirs).abs() < 1.0);
    }
}

#[test]
#[ignore = "run by make test-game"]
fn the_far_ear_is_12_db_down_at_most() {
    let mission = Mission::named("comparison");
    let ([left, right], [far_left, far_right]) = (mission.shot("left-edge"), mission.shot("beyond-right-edge"));
    let far_ear = [right / left, far_left / far_right].map(decibels);
    println!("\nthe far ear at the view's edge and beyond it: {far_ear:.1?} dB");
    assert!(far_ear.iter().all(|level| (-12.3..-6.0).contains(level)));
}

/// The director starts a shot and the driver's reference tone at the same moment. A busy machine makes the plug-in mix
/// further ahead, so the delay is only reported. The run without the plug-in shows that the method is sound.
#[test]
#[ignore = "run by make test-game"]
fn the_delay_of_an_effect_is_measured_against_the_games_driver() {
    let [ours, theirs] = ["comparison", "comparison-own-driver"].map(|run| {
        let mission = Mission::named(run);
        let races = mission.steps.iter().filter(|(name, _)| name == "race");
        let delay = |(_, windows): &(_, _)| mission.onset_ms("GUN18", windows) - mission.onset_ms("REF", windows);
        races.map(delay).collect::<Vec<_>>()
    });
    println!("\nan effect starts {} ms after the driver's, at the median of {ours:?}", median(ours.iter().copied()));
    assert!(median(theirs.iter().copied()).abs() <= 2.0, "{theirs:?}");
}

#[test]
#[ignore = "run by make test-game"]
fn the_game_alone_loads_a_save_that_has_the_plug_ins_stream() {
    let has_stream = |run, file| {
        let name: Vec<u8> = "ts-sound".encode_utf16().flat_map(u16::to_le_bytes).collect();
        Run::named(run).bytes(file).windows(name.len()).any(|bytes| bytes == name)
    };
    assert!(has_stream("objects", "WITH.SAV") && !has_stream("resave", "WITHOUT.SAV"));
    // The frame counter comes from the save, so it is past all that this run has played.
    let resave = Run::named("resave");
    assert!(resave.seen("last_frame") > resave.seen("frames") + 300);
}
