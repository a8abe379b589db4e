//! The settings that say where a game's files are.

#![no_main]

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use ts_sound_fuzz::manager;

/// The game lies so deep that the settings cannot lead out of the temporary folder.
const DEPTH: usize = 8;

static ROOT: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if data.iter().filter(|&&byte| byte == b'.').count() > 2 * DEPTH {
        return;
    }
    let game: PathBuf = ROOT.path().join("a/".repeat(DEPTH));
    for folder in ["INI", "MIX"] {
        fs::create_dir_all(game.join(folder)).unwrap();
    }
    let settings = game.join(if data.len().is_multiple_of(2) { "OPENTS.INI" } else { "VINIFERA.INI" });
    fs::write(&settings, data).unwrap();
    _ = manager().0.mount_game(&game);
    fs::remove_file(settings).unwrap();
});
