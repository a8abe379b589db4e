//! The `ts-sound.ini` that players get with the plug-in.

use ts_sound_bank::plugin_settings::{FILE_NAME, Settings};
use ts_sound_formats::ini::IniFile;

#[test]
fn the_shipped_file_holds_the_defaults_and_the_manual_shows_it() {
    let shipped = include_str!("../ts-sound.ini");
    assert_eq!(Settings::read(IniFile::new(FILE_NAME, shipped.as_bytes())), (Settings::default(), vec![]));
    let manual = include_str!("../../../docs/plugin.md");
    for (key, _) in shipped.lines().filter(|line| !line.starts_with(';')).filter_map(|line| line.split_once('=')) {
        assert!(manual.contains(&format!("`{key}`")), "{key}");
    }
}
