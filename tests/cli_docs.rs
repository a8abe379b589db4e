//! The manual's examples do what it shows.

#![cfg(feature = "cli")]

mod cli_support;

use cli_support::{Desk, wav};

/// The code blocks of `page` in `language`.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = page.replace("\r\n", "\n");
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(String::from)
        .collect()
}

/// Runs the page's examples of `command`, and compares their output with the page's.
fn assert_shown(page: &str, desk: &Desk, command: &str) {
    let transcripts = blocks(page, "console");
    let examples: Vec<_> = transcripts
        .iter()
        .filter_map(|transcript| transcript.strip_prefix("$ ts-sound ")?.split_once('\n'))
        .filter(|(line, _)| line.starts_with(command))
        .collect();
    assert!(!examples.is_empty(), "the page has no example of {command}");
    for (line, shown) in examples {
        assert_eq!(desk.run(line).out.replace('\\', "/"), shown);
    }
}

#[test]
fn the_modding_guide_shows_real_output() {
    let page = include_str!("../docs/modding.md");
    let siren = [0, 11_585, 16_384, 11_585, 0, -11_585, -16_384, -11_585].repeat(1500);
    let desk = Desk::new().with("SOUND.INI", &blocks(page, "ini")[0]).with("SIREN.WAV", wav(&siren));
    assert_shown(page, &desk, "check");
    assert_shown(page, &desk, "render");
    let desk = desk.with("SOUND.INI", &blocks(page, "ini")[1]).with("CANNON.WAV", wav(&[1; 8000]));
    assert_shown(page, &desk.with("battle.scene", &blocks(page, "scene")[0]), "why");
}

#[test]
fn the_scenes_page_shows_scenes_that_run() {
    let page = include_str!("../docs/scenes.md");
    let desk = Desk::new().with("SOUND.INI", include_str!("../examples/skirmish/SOUND.INI"));
    for scene in blocks(page, "scene") {
        std::fs::write(desk.path("a.scene"), scene).unwrap();
        desk.run("why a.scene SOUND.INI").says("Requested");
    }
}

#[test]
fn the_readmes_alarm_takes_the_voice_of_an_engine() {
    let ini = blocks(include_str!("../README.md"), "ini")[0].clone() + "[Engine]\nLimit=0\n";
    let samples = ["REVUP.WAV", "HUM.WAV", "REVDOWN.WAV", "ALARM.WAV"];
    let desk = samples.iter().fold(Desk::new().with("SOUND.INI", ini), |desk, name| desk.with(name, wav(&[1; 800])));
    let desk = desk.with("a.scene", "0 play Engine times=16\n1s play Alarm\n2s end\n");
    desk.run("why a.scene .").says("1 to Alarm");
}

#[test]
fn the_reference_shows_real_teams() {
    let page = include_str!("../docs/sound-ini.md");
    assert_shown(page, &Desk::new().with("my.map", &blocks(page, "ini")[1]), "teams");
}

#[test]
fn the_references_example_has_no_mistake() {
    let desk = Desk::new().with("SOUND.INI", &blocks(include_str!("../docs/sound-ini.md"), "ini")[0]);
    desk.run("check SOUND.INI --no-samples").says("2 sounds checked: 0 warnings, 0 notes");
}
