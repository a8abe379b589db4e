//! What a Tiberian Sun mod's INI files define, as immutable tables.

pub mod kinds;
mod list;
#[cfg(feature = "mods")]
pub mod mods;
pub mod plugin_settings;
pub mod sounds;
pub mod speech;
pub mod teams;
pub mod themes;

/// The folder of real game files.
#[cfg(test)]
fn game_data() -> std::path::PathBuf {
    std::env::var_os("TS_SOUND_TEST_DATA").expect("TS_SOUND_TEST_DATA is not set").into()
}
