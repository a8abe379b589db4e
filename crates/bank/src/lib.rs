//! What a Tiberian Sun mod's INI files define, as immutable tables.

pub mod sounds;
pub mod teams;

/// The folder of real game files.
#[cfg(test)]
fn game_data() -> std::path::PathBuf {
    std::env::var_os("TS_SOUND_TEST_DATA").expect("TS_SOUND_TEST_DATA is not set").into()
}
