//! Westwood's MIX archives.

use blowfish::Blowfish;
use blowfish::cipher::{BlockCipherDecrypt, KeyInit};
use num_bigint::BigUint;

use crate::error::{ErrorKind, Result};
use crate::reader::{FileReader, Window, unreadable};

const ENCRYPTED: u8 = 0x02;
const FLAGS_LEN: usize = 4;
const SEALED_KEY_LEN: usize = 80;
/// The member count and the size of the body.
const HEADER_LEN: usize = 6;
const ENTRY_LEN: usize = 12;
const CIPHER_BLOCK_LEN: usize = 8;

/// Westwood's public RSA key, most significant byte first.
const MODULUS: &[u8; 40] = b"\x51\xBC\xDA\x08\x6D\x39\xFC\xE4\x56\x51\x60\xD6\x51\x71\x3F\xA2\xE8\xAA\x54\xFA\
                             \x66\x82\xB0\x4A\xAB\xDD\x0E\x6A\xF8\xB0\xC1\xE6\xD1\xFB\x4F\x3D\xAA\x43\x7F\x15";
const EXPONENT: u32 = 65537;

/// Where an archive's members lie.
pub(super) struct Directory {
    /// Ascending by id.
    entries: Box<[Entry]>,
    body: u64,
    file_len: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub id: u32,
    offset: u32,
    pub size: u32,
}

impl Directory {
    pub fn read(archive: Box<dyn FileReader>) -> Result<Self> {
        let mut file = Window::whole(archive).map_err(unreadable)?;
        let file_len = file.len();
        let mut bytes_at = |offset: usize, len: usize| {
            let bytes = file.bytes_at(offset as u64, len).map_err(unreadable)?;
            if bytes.len() < len {
                return Err(ErrorKind::Format.because("not a MIX archive, or one that is cut short in its directory"));
            }
            Ok(bytes)
        };

        let (start, cipher) = match bytes_at(0, FLAGS_LEN)?[..] {
            [0, 0, flags, _] if flags & ENCRYPTED != 0 => {
                let key = unseal(&bytes_at(FLAGS_LEN, SEALED_KEY_LEN)?);
                (FLAGS_LEN + SEALED_KEY_LEN, Some(<Blowfish>::new(&key.into())))
            }
            [0, 0, ..] => (FLAGS_LEN, None),
            _ => (0, None),
        };
        let mut plain_text = |len: usize| -> Result<Vec<u8>> {
            let Some(cipher) = &cipher else { return bytes_at(start, len) };
            let mut bytes = bytes_at(start, len.next_multiple_of(CIPHER_BLOCK_LEN))?;
            for block in bytes.as_chunks_mut::<CIPHER_BLOCK_LEN>().0 {
                cipher.decrypt_block(block.into());
            }
            Ok(bytes)
        };

        let header = plain_text(HEADER_LEN)?;
        let count = usize::from(u16::from_le_bytes([header[0], header[1]]));
        let table = plain_text(HEADER_LEN + count * ENTRY_LEN)?;
        let mut entries: Box<[_]> = table[HEADER_LEN..].as_chunks().0.iter().map(Entry::parse).collect();
        entries.sort_by_key(|entry| entry.id);
        // Mods damage entries on purpose, so each is checked only when it is opened.
        Ok(Self { entries, body: (start + table.len()) as u64, file_len })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entry(&self, name: &[u8]) -> Option<Entry> {
        self.entry_by_id(id(name))
    }

    /// Whether the archive has `name` under the hash of Tiberian Dawn and Red Alert, which later games do not look for.
    pub fn has_old_hash_of(&self, name: &str) -> bool {
        let name = name.to_ascii_uppercase();
        let words = name.as_bytes().chunks(4).map(|word| word.iter().rfold(0, |sum, &byte| sum << 8 | u32::from(byte)));
        self.entry_by_id(words.fold(0u32, |hash, word| hash.rotate_left(1).wrapping_add(word))).is_some()
    }

    pub fn entry_by_id(&self, id: u32) -> Option<Entry> {
        self.entries.get(self.entries.partition_point(|entry| entry.id < id)).copied().filter(|entry| entry.id == id)
    }

    /// Narrows `archive`, the file that this directory was read from, to one member.
    pub fn open(&self, entry: Entry, archive: Box<dyn FileReader>) -> Result<Box<dyn FileReader>> {
        let archive = Window::whole(archive).map_err(unreadable)?;
        let start = self.body + u64::from(entry.offset);
        let (range, len) = (start..start + u64::from(entry.size), archive.len());
        if len != self.file_len {
            return Err(ErrorKind::Io.because("the archive has changed since it was added"));
        }
        if range.end > len {
            return Err(ErrorKind::Format.because(format_args!(
                "the archive is cut short or damaged: it has {len} bytes, and this file would end at {}",
                range.end
            )));
        }
        Ok(Box::new(Window::new(archive, range).map_err(unreadable)?))
    }
}

impl Entry {
    fn parse(bytes: &[u8; ENTRY_LEN]) -> Self {
        let word = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        Self { id: word(0), offset: word(1), size: word(2) }
    }
}

/// The hash that a MIX archive stores in place of a member's name.
pub fn id(name: impl AsRef<[u8]>) -> u32 {
    let mut bytes = name.as_ref().to_ascii_uppercase();
    let odd = bytes.len() % 4;
    if odd > 0 {
        let filler = bytes[bytes.len() - odd];
        bytes.push(odd as u8);
        bytes.resize(bytes.len().next_multiple_of(4), filler);
    }
    crc32fast::hash(&bytes)
}

/// The Blowfish key inside two RSA blocks, each of which holds 39 bytes.
fn unseal(sealed: &[u8]) -> [u8; 56] {
    let (modulus, exponent) = (BigUint::from_bytes_be(MODULUS), BigUint::from(EXPONENT));
    let mut key = [0; 56];
    for (part, block) in key.chunks_mut(MODULUS.len() - 1).zip(sealed.chunks(MODULUS.len())) {
        let mut plain = BigUint::from_bytes_le(block).modpow(&exponent, &modulus).to_bytes_le();
        plain.resize(part.len(), 0);
        part.copy_from_slice(&plain);
    }
    key
}
