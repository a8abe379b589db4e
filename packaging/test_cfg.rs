//! What the tests need from the build script. Only a build script can set a `cfg`.

use std::env;

/// A test shows as ignored, and not as passed, when the game's files or a program that it needs are missing.
pub fn set() {
    println!("cargo::rerun-if-env-changed=TS_SOUND_TEST_DATA");
    let path = env::var_os("PATH").unwrap_or_default();
    let has = |program: &str| env::split_paths(&path).any(|folder| folder.join(program).is_file());
    for (name, is_present) in [
        ("game_data", env::var_os("TS_SOUND_TEST_DATA").is_some()),
        ("ffmpeg", has("ffmpeg")),
        ("pulseaudio", has("pulseaudio") && has("parec")),
        ("sdl2", has("sdl2-config")),
    ] {
        if is_present {
            println!("cargo::rustc-cfg={name}");
        }
    }
    // The tests pass it to `cc`, to build the C harnesses.
    println!("cargo::rustc-env=TS_SOUND_TARGET={}", env::var("TARGET").expect("cargo sets it"));
}
