//! No INI file within the limit may take 150 MB, which a 32-bit game may not have.

use std::alloc::System;

use cap::Cap;
use ts_sound_bank::sounds::Bank;
use ts_sound_bank::teams::Teams;
use ts_sound_formats::ini::{IniFile, MAX_INI_BYTES};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// `start`, and then as many lines as fit.
fn filled(start: &[u8], line: impl Fn(usize) -> Vec<u8>) -> Vec<u8> {
    let mut file = Vec::with_capacity(MAX_INI_BYTES);
    file.extend(start);
    file.extend((0..).flat_map(line).take(MAX_INI_BYTES - start.len()));
    file
}

/// Four characters that no other number gets, in any letter case.
fn name(number: usize) -> String {
    let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+*!?";
    (0..4).map(|place| char::from(alphabet[number / alphabet.len().pow(place) % alphabet.len()])).collect()
}

/// The heap counts the file too.
#[test]
fn the_worst_files_load_within_150_mb() {
    let fullest_sounds = |number| format!("[SoundList]\n{0}={0}\n[{0}]\nSounds={1}\n", name(number), "a ".repeat(32));
    let fullest_sounds = String::from_iter((0..65_535).map(fullest_sounds));
    let long_name = |number, len| {
        [format!("{number}={number}").into_bytes(), vec![0xFF; 15], vec![b'a'; len], vec![b'\n']].concat()
    };
    let worst: [(_, &dyn Fn() -> _, _); _] = [
        ("one key", &|| filled(b"[SoundList]\n", |_| b"a=b\n".into()), true),
        ("many keys", &|| filled(b"[SoundList]\n", |n| format!("{0}={0}\n", name(n)).into()), false),
        ("many sections", &|| filled(b"", |n| format!("[{}]\n", name(n)).into()), true),
        ("full sounds, then headers", &|| filled(fullest_sounds.as_bytes(), |_| b"[]\n".into()), true),
        // It leaves room for its bytes to become longer in UTF-8.
        (
            "long names in a code page",
            &|| {
                filled(b"[SoundList]\n", |n| if n < 65_535 { long_name(n, 190) } else { b"[]\n".into() })[..14 << 20]
                    .to_vec()
            },
            true,
        ),
        ("many teams", &|| filled(b"[TeamTypes]\n", |n| format!("{0}={0}\n", name(n)).into()), false),
    ];
    let before = HEAP.allocated();
    for (what, file, loads) in worst {
        let file = file();
        let files = [IniFile::new("worst.ini", &file)];
        let loaded = if what == "many teams" { Teams::load(&files).is_ok() } else { Bank::load(&files).is_ok() };
        let peak = HEAP.max_allocated() - before;
        println!("{what}: at most {} MB so far", peak / 1_000_000);
        assert!(loaded == loads && peak < 150_000_000, "{what}: {loaded}, {peak} bytes");
    }
}
