//! A MIX archive, and those inside it.

#![no_main]

use std::io::{self, Cursor};
use std::sync::Arc;

use ts_sound::{FileLayer, FileReader, PlayParams, Repeat};
use ts_sound_fuzz::{let_symphonia_panic, listen, manager};

struct OneArchive(Arc<[u8]>);

impl FileLayer for OneArchive {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn FileReader>>> {
        Ok((name == "FUZZ.MIX").then(|| Box::new(Cursor::new(Arc::clone(&self.0))) as _))
    }
}

libfuzzer_sys::fuzz_target!(init: let_symphonia_panic(), |data: &[u8]| {
    let (mut manager, mut mixer) = manager();
    let archive = Arc::from(data);
    manager.add_file_layer("memory", Arc::new(OneArchive(Arc::clone(&archive))));
    for name in ["FUZZ.MIX", "MID1.MIX", "MID2.MIX"] {
        _ = manager.add_archive(name);
    }
    _ = manager.load_ini_by_name(&["TEST.INI"]);
    manager.preload_all();
    _ = manager.stream("SONG", Repeat::Once, PlayParams::default());
    listen(&mut manager, &mut mixer);

    assert!(manager.remove_source("memory"));
    assert_eq!(Arc::strong_count(&archive), 1, "a file is still open");
});
