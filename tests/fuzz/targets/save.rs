//! A save without its checksum, which is added here so that changes get past it.

#![no_main]

use ts_sound::{Place, PlayParams};
use ts_sound_fuzz::{add_samples, listen, manager};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (mut manager, mut mixer) = manager();
    add_samples(&mut manager);
    manager.add_emitter(7, manager.find("HUM").unwrap(), PlayParams::default().place(Place::new(1, 2, 3))).unwrap();
    let before = manager.save().unwrap();

    if manager.restore(&[data, &crc32fast::hash(data).to_le_bytes()].concat()).is_err() {
        assert_eq!(manager.save().unwrap(), before, "a refused save changed something");
        return;
    }
    listen(&mut manager, &mut mixer);
    let saved = manager.save().unwrap();
    manager.restore(&saved).unwrap();
    assert_eq!(manager.save().unwrap(), saved);
});
