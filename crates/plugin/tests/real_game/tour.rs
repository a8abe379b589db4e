//! The tour: each file is a tone of its own, and `tour/tones.tsv` says how it must be heard.

use std::ops::RangeInclusive;

use crate::recording::{FULL_LEVEL, Run, WINDOW, WINDOW_SECONDS, levels, median, sounding};

const WITH_PLUGIN: [&str; 3] = ["tour", "traced", "battle"];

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
    let lines = include_str!("tour/tones.tsv").lines().filter(|line| !line.starts_with('#'));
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
        assert_eq!(log.matches(": taken over.").count(), 4, "{log}");
        assert!(log.ends_with("Ended with the game.\r\n"), "{log}");
    }
    let trace = Run::named("traced").text("ts-sound.trace");
    assert!([" place=", " speak ", "group=music"].iter().all(|request| trace.contains(request)));
}
