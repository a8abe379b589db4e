//! Tests on the game's own files show as ignored unless `TS_SOUND_TEST_DATA` names their folder.

fn main() {
    println!("cargo::rerun-if-env-changed=TS_SOUND_TEST_DATA");
    if std::env::var_os("TS_SOUND_TEST_DATA").is_some() {
        println!("cargo::rustc-cfg=game_data");
    }
}
