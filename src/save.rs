//! The part of a saved game that holds the emitters. `docs/integrating.md` gives the format.

use ts_sound_formats::error::{Error, ErrorKind, Result};

use crate::engine::{Group, MAX_EMITTERS, Place};

const MAGIC: &[u8; 4] = b"TSSV";
const VERSION: u32 = 1;
const MAX_MIB: usize = 16;
const SUSPENDED: u32 = 1;

pub(crate) struct SavedEmitter<'a> {
    pub(crate) key: u64,
    pub(crate) sound: &'a str,
    pub(crate) place: Place,
    pub(crate) volume: f32,
    pub(crate) group: Group,
    pub(crate) suspended: bool,
}

pub(crate) fn write(emitters: &[SavedEmitter]) -> Result<Vec<u8>> {
    let mut save = [*MAGIC, VERSION.to_le_bytes(), (emitters.len() as u32).to_le_bytes()].concat();
    for &SavedEmitter { key, sound, place, volume, group, suspended } in emitters {
        let flags = if suspended { SUSPENDED } else { 0 };
        let [x, y] = [place.x, place.y].map(i32::cast_unsigned);
        save.extend(key.to_le_bytes());
        save.extend(
            [x, y, place.cell, volume.to_bits(), group as u32, flags, sound.len() as u32]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        save.extend(sound.as_bytes());
        check_size(save.len() + size_of::<u32>())?;
    }
    save.extend(crc32fast::hash(&save).to_le_bytes());
    Ok(save)
}

pub(crate) fn read(save: &[u8]) -> Result<Vec<SavedEmitter<'_>>> {
    check_size(save.len())?;
    if !save.starts_with(MAGIC) {
        return Err(ErrorKind::Format.because("this is not a ts-sound save: it does not begin with TSSV"));
    }
    let checked = save.split_last_chunk().filter(|(body, sum)| crc32fast::hash(body).to_le_bytes() == **sum);
    let mut reader = Reader(checked.ok_or_else(|| damaged("its checksum is wrong, or it is cut short"))?.0);
    reader.bytes(MAGIC.len())?;
    let version = reader.word()?;
    if version != VERSION {
        let cause = format!("the save has version {version}, and this library reads up to version {VERSION}");
        return Err(ErrorKind::Format.because(cause));
    }
    let count = reader.word()?;
    if count as usize > MAX_EMITTERS {
        return Err(
            ErrorKind::TooLarge.because(format_args!("the save has {count} emitters; the limit is {MAX_EMITTERS}"))
        );
    }
    let emitters = (0..count).map(|_| reader.emitter()).collect::<Result<_>>()?;
    if reader.0.is_empty() { Ok(emitters) } else { Err(damaged("there are bytes after its last emitter")) }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| damaged("it is cut short"))
    }

    fn word(&mut self) -> Result<u32> {
        Ok(self.bytes(4)?.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)))
    }

    fn emitter(&mut self) -> Result<SavedEmitter<'a>> {
        let key = u64::from(self.word()?) | u64::from(self.word()?) << 32;
        let place = Place::new(self.word()?.cast_signed(), self.word()?.cast_signed(), self.word()?);
        let volume = f32::from_bits(self.word()?);
        let group = Group::from_number(self.word()?).ok_or_else(|| damaged("an emitter has an unknown group"))?;
        let (flags, name_len) = (self.word()?, self.word()?);
        let sound =
            str::from_utf8(self.bytes(name_len as usize)?).map_err(|_| damaged("a sound's name is not UTF-8"))?;
        if !(0.0..=1.0).contains(&volume) || flags & !SUSPENDED != 0 {
            return Err(damaged("an emitter has an impossible volume or flag"));
        }
        Ok(SavedEmitter { key, sound, place, volume, group, suspended: flags == SUSPENDED })
    }
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_MIB << 20 {
        return Err(ErrorKind::TooLarge.because(format_args!("the save is over the limit of {MAX_MIB} MiB")));
    }
    Ok(())
}

fn damaged(cause: &str) -> Error {
    ErrorKind::Format.because(format_args!("the save is damaged: {cause}"))
}
