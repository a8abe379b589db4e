//! The committed header is the one that the source gives.

use std::{env, fs};

#[test]
fn the_committed_header_is_up_to_date() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/ts_sound.h"));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/include/ts_sound.h");
    if env::var_os("TS_SOUND_WRITE_HEADER").is_some() {
        fs::write(path, generated).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap();
    assert!(committed.lines().eq(generated.lines()), "include/ts_sound.h is stale; run `make header`");
}
