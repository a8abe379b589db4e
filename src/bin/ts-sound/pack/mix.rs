//! Writing a MIX archive of AUD files.

use std::path::Path;

use ts_sound_formats::files::mix_id;

use crate::{Outcome, output};

/// The game cuts a longer name in its sound list.
pub const MAX_NAME_CHARS: usize = 31;
/// The member in which XCC Mixer and other tools look for the names.
pub const NAME_TABLE: &str = "local mix database.dat";

/// The hash under which the sample `name` is stored.
pub fn id(name: &str) -> u32 {
    mix_id(file_name(name))
}

fn file_name(name: &str) -> String {
    format!("{}.aud", name.to_ascii_lowercase())
}

pub fn write(path: &Path, names: &[&str], auds: &[Vec<u8>]) -> Outcome<()> {
    let table = name_table(names);
    let mut members: Vec<_> = names.iter().map(|name| id(name)).zip(auds.iter().map(Vec::as_slice)).collect();
    members.push((mix_id(NAME_TABLE), &table));
    // The game does a binary search, and compares the hashes as signed numbers.
    members.sort_by_key(|(id, _)| id.cast_signed());

    let too_large = |limit| format!("{}: a MIX archive holds at most {limit}; split it in two", path.display());
    let count = i16::try_from(members.len()).map_err(|_| too_large("32,766 samples"))?;
    let body_len = members.iter().map(|(_, data)| data.len()).sum::<usize>();
    let body_len = i32::try_from(body_len).map_err(|_| too_large("2 GiB"))?;

    // The four zero bytes are the flags: no digest and no encryption.
    let mut directory = [&[0; 4][..], &count.to_le_bytes(), &body_len.to_le_bytes()].concat();
    let mut offset = 0;
    for (id, data) in &members {
        directory.extend([*id, offset, data.len() as u32].map(u32::to_le_bytes).as_flattened());
        offset += data.len() as u32;
    }
    let parts = [&*directory].into_iter().chain(members.iter().map(|(_, data)| *data)).collect();
    Ok(output::write_together(&[(path.into(), parts)])?)
}

fn name_table(names: &[&str]) -> Vec<u8> {
    const SIGNATURE: &[u8; 32] = b"XCC by Olaf van der Spek\x1A\x04\x17\x27\x10\x19\x80\0";
    const HEADER_LEN: usize = 52;
    const TIBERIAN_SUN: u32 = 2;
    let list: String = names.iter().map(|name| file_name(name) + "\0").collect();
    // The table's size, its type and its version, the game, and the number of names.
    let fields = [(HEADER_LEN + list.len()) as u32, 0, 0, TIBERIAN_SUN, names.len() as u32];
    [SIGNATURE, fields.map(u32::to_le_bytes).as_flattened(), list.as_bytes()].concat()
}
