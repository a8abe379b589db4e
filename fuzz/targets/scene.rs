//! Scenes and traces, through the command that replays and draws them.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use ts_sound_fuzz::{SOUND_INI, aud};

static DESK: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let desk = tempfile::tempdir().unwrap();
    fs::write(desk.path().join("SOUND.INI"), SOUND_INI).unwrap();
    for name in ["A", "B", "C", "GUN"] {
        fs::write(desk.path().join(format!("{name}.AUD")), aud(0, 0, 0, &[0x40; 2000])).unwrap();
    }
    desk
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    fs::write(DESK.path().join("a.scene"), data).unwrap();
    let line = "ts-sound render a.scene SOUND.INI --to 10s --rate 8000 -o out.wav --timeline out.svg";
    let on_desk = |word: &str| if word.contains('.') { DESK.path().join(word).into() } else { word.into() };
    ts_sound::cli::main(line.split(' ').map(on_desk));
});
