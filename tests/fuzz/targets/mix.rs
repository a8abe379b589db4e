//! A MIX archive, and those inside it.

#![no_main]

use std::sync::Arc;

use ts_sound::{PlayParams, Repeat};
use ts_sound_fuzz::{Files, let_symphonia_panic, listen, manager};

libfuzzer_sys::fuzz_target!(init: let_symphonia_panic(), |data: &[u8]| {
    let (mut manager, mut mixer) = manager();
    let archive = Arc::from(data);
    manager.add_file_layer("memory", Arc::new(Files(vec![("FUZZ.MIX", Arc::clone(&archive))])));
    for name in ["FUZZ.MIX", "MID1.MIX", "MID2.MIX"] {
        _ = manager.add_archive(name);
    }
    for source in manager.sources().iter() {
        for member in manager.sources().members(source.id, ["TEST.INI"]).unwrap_or_default() {
            _ = manager.sources().open_member(source.id, &member);
        }
    }
    _ = manager.load_ini_by_name(&["TEST.INI"]);
    manager.preload_all();
    _ = manager.stream("SONG", Repeat::Once, PlayParams::default());
    listen(&mut manager, &mut mixer);

    assert!(manager.remove_source("memory"));
    assert_eq!(Arc::strong_count(&archive), 1, "a file is still open");
});
