//! The library as C and C++ programs meet it: the harnesses in `c_tests`, the examples, and the code in the docs.
#![cfg(target_os = "linux")]

mod c;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use c::{Program, files_in, output_of, project, shared_library};

fn support(names: &[&str]) -> Vec<PathBuf> {
    names.iter().map(|name| project(&format!("c_tests/{name}.c"))).collect()
}

fn harness() -> Program {
    let rig =
        support(&["main", "rig", "check", "fake_dsound", "fake_files", "platform", "samples", "recording", "wave"]);
    Program::new().compile(rig).compile(files_in("c_tests/topics", "c"))
}

#[test]
fn every_topic_passes_with_the_shared_library() {
    output_of(&mut harness().link_shared().command());
}

#[test]
fn the_conventions_hold_with_the_static_library() {
    output_of(harness().link_static().command().args(["abi/", "callbacks/", "manual/", "threads/"]));
}

#[test]
fn the_library_can_be_loaded_and_unloaded() {
    let sources = support(&["unload", "check", "fake_dsound", "platform", "samples", "recording", "wave"]);
    output_of(Program::new().compile(sources).link(&[]).command().arg(shared_library()).arg("20"));
}

/// The symbols that `nm` lists with these options.
fn symbols(options: &[&str], file: &Path) -> BTreeSet<String> {
    let listing = output_of(Command::new("nm").args(options).arg(file));
    listing.lines().filter_map(|line| line.rsplit(' ').next()).map(String::from).collect()
}

fn declared_functions() -> BTreeSet<String> {
    let header = fs::read_to_string(project("include/ts_sound.h")).unwrap();
    let marked = header.split("TS_CALL ").filter_map(|rest| rest.split('(').next());
    let functions: BTreeSet<_> = marked.filter(|name| name.starts_with("ts_")).map(String::from).collect();
    assert!(functions.contains("ts_sound_play"));
    functions
}

#[test]
fn the_library_exports_what_the_header_declares_and_nothing_else() {
    assert_eq!(symbols(&["-D", "--defined-only"], &shared_library()), declared_functions());
}

/// The program names no C function itself, so each one that it imports is reached through the wrapper.
#[test]
fn the_cpp_wrapper_works_and_leaves_no_function_unwrapped() {
    let source = project("c_tests/wrapper/wrapper.cpp");
    let text = fs::read_to_string(&source).unwrap();
    assert!(declared_functions().iter().all(|function| !text.contains(function)));

    let program = Program::new().compile([source]).link_shared();
    let imported = symbols(&["-D", "--undefined-only"], &program.folder().join("program"));
    assert_eq!(declared_functions().difference(&imported).collect::<Vec<_>>(), Vec::<&String>::new());
    output_of(&mut program.command());
}

#[test]
fn the_porting_example_behaves_as_the_game_expects() {
    let rig = support(&["rig", "check", "fake_dsound", "fake_files", "samples", "recording", "wave"]);
    output_of(&mut Program::new().compile(rig).compile([project("c_tests/porting_test.cpp")]).link_shared().command());
}

fn skirmish() -> Program {
    Program::new().compile(files_in("examples/skirmish", "c")).link_static()
}

/// The demo's recording, as 44,100 Hz stereo.
fn recording(demo: &Program) -> Vec<[f32; 2]> {
    let wav = fs::read(demo.folder().join("skirmish.wav")).unwrap();
    assert_eq!((&wav[8..12], &wav[22..28], &wav[36..40]), (&b"WAVE"[..], &[2, 0, 0x44, 0xAC, 0, 0][..], &b"data"[..]));
    let values: Vec<_> = wav[44..].as_chunks().0.iter().map(|&v| f32::from(i16::from_le_bytes(v)) / 32768.0).collect();
    values.as_chunks().0.to_vec()
}

fn rms(frames: &[[f32; 2]]) -> f32 {
    (frames.as_flattened().iter().map(|value| value * value).sum::<f32>() / (2 * frames.len()) as f32).sqrt()
}

fn skirmish_with_its_ini() -> Program {
    let demo = skirmish();
    fs::create_dir(demo.folder().join("skirmish")).unwrap();
    for ini in files_in("examples/skirmish", "INI") {
        fs::copy(&ini, demo.folder().join("skirmish").join(ini.file_name().unwrap())).unwrap();
    }
    demo
}

#[cfg(feature = "cli")]
fn ts_sound(demo: &Program, line: &str) -> String {
    output_of(Command::new(env!("CARGO_BIN_EXE_ts-sound")).current_dir(demo.folder()).args(line.split(' ')))
}

#[test]
#[cfg(feature = "cli")]
fn the_demos_trace_replays_as_the_battle_went_on_both_outputs() {
    let demo = skirmish_with_its_ini();
    for output in [&[][..], &["--mixer"]] {
        let story = output_of(demo.command().args(["--out", "."]).args(output));
        let why = ts_sound(&demo, "why skirmish.trace skirmish");
        assert!(why.contains("The replay makes the same"), "{why}");
        let table = |text: &str| -> BTreeSet<Vec<String>> {
            let rows = text.lines().map(|line| line.split_whitespace().map(String::from).collect::<Vec<_>>());
            rows.filter(|row| row.len() == 6 && row[1..].iter().all(|count| count.parse::<u32>().is_ok())).collect()
        };
        assert_eq!((table(&why).len(), table(&why)), (11, table(&story)));

        let edited = ts_sound(&demo, "why skirmish.trace skirmish --set Rifle.Limit=0 --sound Rifle");
        assert!(edited.contains("first departs from the game") && !edited.contains("at its Limit"), "{edited}");

        let loudness = |demo: &Program| recording(demo).chunks(44_100).map(rms).collect::<Vec<_>>();
        let in_game = loudness(&demo);
        ts_sound(&demo, "render skirmish.trace skirmish --rate 44100 -o skirmish.wav");
        assert_eq!(loudness(&demo).len(), in_game.len());
        for (second, (at_desk, in_game)) in loudness(&demo).into_iter().zip(in_game).enumerate() {
            assert!((at_desk / in_game - 1.0).abs() < 0.1, "second {second}: {at_desk} against {in_game}");
        }
    }
}

/// If the picture is meant to change, copy the new one over docs/timeline.svg.
#[test]
#[cfg(feature = "cli")]
fn the_manuals_timeline_is_what_the_command_draws() {
    let demo = skirmish_with_its_ini();
    output_of(demo.command().args(["--out", "."]));
    fs::copy(project("examples/skirmish/ambush.scene"), demo.folder().join("ambush.scene")).unwrap();
    ts_sound(&demo, "render ambush.scene skirmish --timeline timeline.svg");
    let drawn = fs::read_to_string(demo.folder().join("timeline.svg")).unwrap();
    assert!(drawn == fs::read_to_string(project("docs/timeline.svg")).unwrap(), "it now draws:\n{drawn}");
}

#[test]
fn the_demo_fights_the_same_battle_on_both_outputs() {
    let demo = skirmish_with_its_ini();
    let [buffers, mixer] = [&[][..], &["--mixer"]].map(|output| {
        let story = output_of(demo.command().args(["--out", "."]).args(output));
        for told in [", 0 diagnostics", "was displaced", "was refused", "was queued", "3 emitters are back"] {
            assert!(story.contains(told), "no `{told}` in:\n{story}");
        }
        assert!(story.lines().count() < 60, "{story}");
        let heard = recording(&demo);
        let clipped = heard.as_flattened().iter().filter(|value| value.abs() > 0.999).count();
        assert!(clipped < heard.len() / 10_000, "{clipped} values are clipped");
        heard.chunks(44_100).map(rms).collect::<Vec<_>>()
    });
    assert_eq!((buffers.len(), mixer.len()), (20, 20));
    assert!(buffers[10] > 2.0 * buffers[0], "the battle is no louder than the meadow: {buffers:?}");
    for (second, (buffers, mixer)) in buffers.iter().zip(mixer).enumerate() {
        assert!(mixer > 0.005 && (buffers / mixer - 1.0).abs() < 0.1, "second {second}: {buffers} against {mixer}");
    }
}

#[test_support::needs(game_data)]
#[test]
fn the_demo_plays_the_stock_game() {
    let data = env::var_os("TS_SOUND_TEST_DATA").expect("TS_SOUND_TEST_DATA is not set");
    let demo = skirmish();
    let story = output_of(demo.command().args(["--out", "."]).arg(Path::new(&data).join("ts").canonicalize().unwrap()));
    assert!(story.contains("344 sounds, 0 diagnostics") && story.contains("0.00 s  22-N104\n"), "{story}");
    // The three lines that are there last 85,250 frames at 22,050 Hz, and each ends within a 20 ms frame of the game.
    let heard = recording(&demo);
    assert!((170_500..170_500 + 5 * 882).contains(&heard.len()), "{}", heard.len());
    assert!(rms(&heard[..2 * 22_946]) > 0.02);
}

/// Writes a game whose sound `Ramp` plays one sample twice, and returns the stereo that should be heard.
fn write_ramp_game(folder: &Path) -> Vec<i16> {
    // An uncompressed AUD at the examples' rate, with no frame of silence. Played twice, it outlasts a host buffer.
    let pcm: Vec<i16> = (1..=28_000).collect();
    let size = (2 * pcm.len() as u32).to_le_bytes();
    let mut aud = [&48_000u16.to_le_bytes()[..], &size, &size, &[2, 0]].concat();
    aud.extend(pcm.iter().flat_map(|value| value.to_le_bytes()));
    fs::write(folder.join("ramp.aud"), aud).unwrap();
    fs::write(folder.join("sound.ini"), "[SoundList]\n0=Ramp\n[Ramp]\nControl=LOOP\nLoop=2").unwrap();
    pcm.iter().flat_map(|&value| [value; 2]).collect::<Vec<_>>().repeat(2)
}

fn without_silence(values: impl Iterator<Item = i16>) -> Vec<i16> {
    values.skip_while(|&value| value == 0).take_while(|&value| value != 0).collect()
}

#[test]
fn the_short_host_plays_a_sound_on_its_own_buffers() {
    let host = Program::new().compile([project("examples/host.c")]).link_shared();
    let expected = write_ramp_game(host.folder());
    let output = host.command().args([".", "Ramp"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let heard = without_silence(output.stdout.as_chunks().0.iter().map(|&value| i16::from_ne_bytes(value)));
    assert!(heard == expected, "{} values", heard.len());
}

#[test_support::needs(sdl2-config)]
#[test]
fn the_sdl2_example_plays_a_sound_to_its_end() {
    let flags = output_of(Command::new("sdl2-config").args(["--cflags", "--libs"]));
    let player = Program::with_flags(&flags).compile([project("examples/sdl2.c")]).link_shared();
    let expected = write_ramp_game(player.folder());
    output_of(player.command().args([".", "Ramp"]).env("SDL_AUDIODRIVER", "disk").env("SDL_DISKAUDIOFILE", "out.raw"));
    let written = fs::read(player.folder().join("out.raw")).unwrap();
    let values = written.as_chunks().0.iter().map(|&value| (f32::from_ne_bytes(value) * 32768.0).round() as i16);
    let heard = without_silence(values);
    assert!(heard == expected, "{} values", heard.len());
}

#[test]
fn the_code_in_the_docs_compiles() {
    let header = fs::read_to_string(project("include/ts_sound.h")).unwrap();
    let opening = header.lines().skip_while(|line| !line.contains("#include"));
    let example = opening.map_while(|line| line.strip_prefix("//     ").or((line == "//").then_some("")));
    let mut samples = vec![("ts_sound.h.c".to_owned(), example.collect::<Vec<_>>().join("\n") + "\n")];
    assert!(samples[0].1.contains("ts_sound_play"));

    let header = fs::read_to_string(project("include/ts_sound.hpp")).unwrap();
    let example: Vec<_> = header.lines().filter_map(|line| line.strip_prefix("//     ")).collect();
    let start = "#include <cstdio>\n#include \"ts_sound.hpp\"\nvoid game(const char *folder, uint32_t now_ms)";
    samples.push(("ts_sound.hpp.cpp".into(), format!("{start} {{\n{}\n}}\n", example.join("\n"))));

    // `tests/suites/windows` builds and plays the sample that needs DirectSound.
    let pages = [files_in("", "md"), files_in("docs", "md")].concat();
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        for (number, block) in text.split("```").skip(1).step_by(2).enumerate() {
            if let Some((language @ ("c" | "cpp"), code)) = block.split_once('\n')
                && !code.contains("ts_sound_dsound.h")
            {
                samples.push((format!("{}.{number}.{language}", page.file_name().unwrap().display()), code.to_owned()));
            }
        }
    }
    for (name, code) in samples {
        let program = Program::new();
        let source = program.folder().join(name);
        fs::write(&source, code).unwrap();
        program.compile([source]);
    }
}
