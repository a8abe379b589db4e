//! Scenes and traces, through the command that replays and draws them.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use ts_sound_fuzz::{SOUND_INI, aud};

static DESK: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let desk = tempfile::tempdir().unwrap();
    env::set_current_dir(&desk).unwrap();
    fs::write("SOUND.INI", SOUND_INI).unwrap();
    for name in ["A", "B", "C", "GUN"] {
        fs::write(format!("{name}.AUD"), aud(0, 0, 0, &[0x40; 2000])).unwrap();
    }
    desk
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    fs::write(DESK.path().join("a.scene"), data).unwrap();
    let line = "ts-sound render a.scene SOUND.INI --to 10s --rate 8000 -o out.wav --timeline out.svg";
    ts_sound::cli::main(line.split(' ').map(Into::into));
});
