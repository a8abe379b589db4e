//! Whatever a game asks of speech and music, a replay of its trace decides the same.

#![cfg(feature = "scenes")]

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use ts_sound::trace::{Replayer, Scene};
use ts_sound::{Bank, Cue, IniFile, Lines, MusicOptions, Player, Sources, ThemeId, Urgency};

use crate::rig::*;

const SIDES: [&str; 2] = ["Allies", "Red Army"];
const THEMES: &str = "[A] [SONG] Side=Allies [NEXT] Sound=B; Repeat=yes [NOFILE] [LATE] Scenario=2 [STORM] Normal=no";
const LINES: &str = "[A] [B] Control=QUEUE; Delay=0 [C] Control=INTERRUPT [D] Priority=CRITICAL [NOFILE] \
                     [00-I026] Priority=LOW; Red Army=NOTHERE [LINE] Control=QUEUED_INTERRUPT";

fn act(rig: &mut Rig, rng: &mut Pcg32) {
    let mut below = |count: u32| rng.next_u32() % count;
    let (is_on, theme) = (below(3) == 0, ThemeId::new(below(6) as u16));
    let cue = [Cue::None, Cue::Quiet, Cue::Next, Cue::Next].get(below(9) as usize).copied().unwrap_or(theme.into());
    let line = ["A", "B", "C", "D", "NOFILE", "00-I026", "LINE", "E", "F", "G"][below(10) as usize];
    match below(40) {
        0..8 => _ = rig.speak(line, if is_on { Urgency::AtOnce } else { Urgency::InTurn }),
        8..12 => _ = rig.queue_music(cue),
        12 => _ = rig.play_music(cue),
        13 if is_on => rig.stop_music(),
        13 => rig.fade_music(),
        14 => rig.set_music_options(MusicOptions { shuffle: below(3) > 0, repeat: is_on }),
        15 => rig.set_music_paused(is_on),
        16 => rig.set_scenario_loading(is_on),
        17 | 18 => _ = rig.interrupt_music(is_on.then_some(theme)),
        19 => rig.glide_storm(is_on),
        20 => rig.set_player(Player { side: Some(below(2) as usize), mission: Some(below(4)), firestorm: is_on }),
        21 => rig.set_speech_muted(is_on),
        22 if is_on => rig.set_speech_side(below(2) as usize, false),
        23 => rig.set_group_level([Group::Music, Group::Speech][below(2) as usize], if is_on { 0.0 } else { 1.0 }),
        24 => rig.set_paused(is_on),
        25 => rig.set_speech_ducking(0.5, 100),
        26 if is_on => rig.stop_speech(),
        27 if is_on => rig.stop_group(Group::Music, 0),
        _ => rig.run(below(400)),
    }
}

#[test]
fn a_replay_decides_as_the_game_did_from_any_moment_with_or_without_the_audio() {
    let (file, mut decisions) = (tempfile::NamedTempFile::new().unwrap(), 0);
    for seed in 0..60 {
        let output = [Output::Mixer, Output::Buffers][seed as usize % 2];
        let mut rig = Rig::new(output, |config| config.seed(seed), "").started();
        let themes = ini_text("Themes", &format!("[General] FadeOut=0.7; CrossFade={} {THEMES}", seed % 3));
        let lines = ini_text("DialogList", LINES);
        let lines = [IniFile::new("EVA.INI", lines.as_bytes())];
        rig.set_sides(&SIDES);
        rig.load_themes(&[IniFile::new("THEME.INI", themes.as_bytes())]).unwrap();
        rig.load_speech(if seed % 4 < 2 { &lines } else { &[] }).unwrap();

        let mut rng = Pcg32::seed_from_u64(seed.into());
        (0..seed * 3).for_each(|_| act(&mut rig, &mut rng));
        rig.trace(Some(file.path())).unwrap();
        (0..200).for_each(|_| act(&mut rig, &mut rng));
        rig.trace(None).unwrap();

        let text = std::fs::read_to_string(file.path()).unwrap();
        let (mut scene, diagnostics) = Scene::read(IniFile::new("trace", text.as_bytes()), &Bank::default()).unwrap();
        assert_eq!(diagnostics, []);
        scene.set_lists(rig.themes().clone(), Lines::load(&lines).unwrap().0);
        decisions += scene.decisions().count();
        for sources in [rig.sources().clone(), Sources::default()] {
            let mut replayer = Replayer::new(sources, RATE, |_, _| {}).unwrap();
            let dry = replayer.replay(&scene, Bank::default(), |_| {}).unwrap();
            let heard = replayer.record(&scene, Bank::default(), &mut |mixer, frames| {
                mixer.render(&mut vec![[0.0; 2]; frames as usize]);
                Ok(())
            });
            if let Some(divergence) = dry.divergence.or(heard.unwrap().divergence) {
                let lines = text.lines().take(divergence.line as usize + 3).filter(|line| !line.ends_with(" tick"));
                panic!("seed {seed}: {divergence:?} in\n{}", lines.collect::<Vec<_>>().join("\n"));
            }
        }
    }
    assert!(decisions > 2000, "{decisions}");
}
