//! The length of an index, the index, and then its bag.

#![no_main]

use std::sync::Arc;

use ts_sound::{ErrorKind, PlayParams};
use ts_sound_fuzz::{Files, listen, manager};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((index, bag)) = data.split_first().and_then(|(&len, rest)| rest.split_at_checked(len.into())) else {
        return;
    };
    let (mut manager, mut mixer) = manager();
    manager.add_file_layer("memory", Arc::new(Files(vec![("FUZZ.IDX", index.into()), ("FUZZ.BAG", bag.into())])));
    if let Err(error) = manager.add_archive("FUZZ.BAG") {
        return assert_eq!(error.kind(), ErrorKind::Format);
    }

    let sources = manager.sources();
    for name in sources.members(sources.find("FUZZ.BAG").unwrap(), [""]).unwrap().into_iter().filter_map(|at| at.name) {
        if let Err(error) = sources.read_sample(&name, &mut drop) {
            assert_ne!(error.kind(), ErrorKind::Io, "{error}");
        }
    }
    _ = manager.play(manager.find("HUM").unwrap(), PlayParams::default());
    listen(&mut manager, &mut mixer);
});
