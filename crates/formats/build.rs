//! Tests show as ignored where what they need is absent: the game's own files, or ffmpeg.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=TS_SOUND_TEST_DATA");
    if env::var_os("TS_SOUND_TEST_DATA").is_some() {
        println!("cargo::rustc-cfg=game_data");
    }
    let program = format!("ffmpeg{}", env::consts::EXE_SUFFIX);
    if env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(&program).is_file()) {
        println!("cargo::rustc-cfg=ffmpeg");
    }
}
