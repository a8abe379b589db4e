//! What a trace does for the game that writes it. `cli_traces.rs` replays traces.

use std::fs::read_to_string;
use std::sync::mpsc;

use ts_sound::{Config, ErrorKind, IniFile, Manager, Place, PlayParams};

fn manager(config: Config) -> Manager {
    let (mut manager, _) = Manager::with_mixer(config).unwrap();
    let ini = "[SoundList]\n0=GUN\n1=Big \"one\u{1b}\"\n[GUN]\nType=SHROUD";
    manager.load_ini(&[IniFile::new("SOUND.INI", ini.as_bytes())]).unwrap();
    manager
}

#[test]
fn each_tick_writes_the_frame_before_it_and_the_clock_may_wrap() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut manager = manager(Config::default().seed(7).log(|_, _| {}));
    manager.tick(u32::MAX - 5);
    manager.trace(Some(file.path())).unwrap();
    manager.tick(10);
    manager.play(manager.find("Big \"one\u{1b}\"").unwrap(), PlayParams::default().pan(-0.5)).unwrap_err();
    manager.tick(30);
    let expected = r#"trace 1
seed 7
0 spread-retries
0 tick
0 luck 0
16 tick
16 play "Big \"one\u001b\"" pan=-0.5 as=1 luck=0
16 saw refused 1 "Big \"one\u001b\"" reason=no-sample
"#;
    assert_eq!(read_to_string(file.path()).unwrap(), expected);
    drop(manager);
    assert_eq!(read_to_string(file.path()).unwrap(), format!("{expected}36 tick\n"));
}

#[test]
fn the_shroud_is_written_before_the_call_that_asked_and_the_host_is_still_asked_afterwards() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (asked, cells) = mpsc::channel();
    let mut manager = manager(Config::default().log(|_, _| {}).is_revealed(move |cell| asked.send(cell).is_err()));
    let gun = manager.find("GUN").unwrap();
    manager.trace(Some(file.path())).unwrap();
    manager.play(gun, PlayParams::default().place(Place::new(1, 2, 3))).unwrap_err();
    manager.trace(None).unwrap();
    manager.play(gun, PlayParams::default().place(Place::new(1, 2, 4))).unwrap_err();
    let end = "0 shroud 3\n0 play GUN place=1,2,3 as=1 luck=0\n0 saw refused 1 GUN reason=inaudible\n";
    assert!(read_to_string(file.path()).unwrap().ends_with(end));
    assert_eq!(cells.try_iter().collect::<Vec<_>>(), [3, 4]);
}

#[test]
fn a_file_that_cannot_be_made_is_an_error_and_the_trace_under_way_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut manager = manager(Config::default());
    manager.trace(Some(&folder.path().join("first"))).unwrap();
    let error = manager.trace(Some(&folder.path().join("absent/second"))).unwrap_err();
    assert!(error.kind() == ErrorKind::Io && error.to_string().contains("second"), "{error}");
    manager.set_paused(true);
    manager.trace(None).unwrap();
    assert!(read_to_string(folder.path().join("first")).unwrap().ends_with("0 pause\n"));
}

#[test]
fn a_trace_ends_with_one_warning_after_a_day_and_the_game_goes_on() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (log, warnings) = mpsc::channel();
    let mut manager = manager(Config::default().log(move |_, message| log.send(message.to_owned()).unwrap()));
    manager.trace(Some(file.path())).unwrap();
    (0..9000).for_each(|tick| manager.tick(tick * 10_000));
    let warnings: Vec<_> = warnings.try_iter().collect();
    assert!(matches!(&warnings[..], [only] if only.ends_with("the limit of 24 hours is reached")), "{warnings:?}");
    assert!(read_to_string(file.path()).unwrap().ends_with("\n86400000 tick\n"));
}
