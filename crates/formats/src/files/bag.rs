//! `audio.idx` and `audio.bag`, where Red Alert 2 and Yuri's Revenge keep their samples.
//!
//! A bag is bare sample data. Each sample is served as the WAV file that its entry in the index describes.

use encoding_rs::Encoding;

use crate::decode::WESTWOOD_ROUNDING;
use crate::error::{ErrorKind, Result};
use crate::ini::detect;
use crate::reader::{FileReader, Prefixed, Window, unreadable};

const HEADER_LEN: usize = 12;
const NAME_LEN: usize = 16;
const MAX_SAMPLES: usize = 1 << 20;
const EXTENSION: &str = ".WAV";

const STEREO: u32 = 0x01;
const SIXTEEN_BITS: u32 = 0x04;
const ADPCM: u32 = 0x08;

/// What a bag holds.
pub(super) struct Index {
    /// Ascending by name, in any letter case.
    entries: Box<[Entry]>,
    /// The encoding of the names.
    encoding: &'static Encoding,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Padded with zeros.
    name: [u8; NAME_LEN],
    offset: u32,
    len: u32,
    rate: u32,
    flags: u32,
    /// 0 for PCM, and in version 1 of the index.
    block_len: u32,
}

impl Index {
    pub fn read(index: Box<dyn FileReader>) -> Result<Self> {
        let mut file = Window::whole(index).map_err(unreadable)?;
        let header = file.bytes_at(0, HEADER_LEN).map_err(unreadable)?;
        let (entry_len, count) = match *header.as_chunks().0 {
            [[b'G', b'A', b'B', b'A'], [1, 0, 0, 0], count] => (32, u32::from_le_bytes(count) as usize),
            [[b'G', b'A', b'B', b'A'], [2, 0, 0, 0], count] => (36, u32::from_le_bytes(count) as usize),
            _ => return Err(ErrorKind::Format.because("not the index of a Red Alert 2 or Yuri's Revenge bag")),
        };
        if count as u64 * entry_len as u64 > file.len() - HEADER_LEN as u64 {
            return Err(ErrorKind::Format.because(format_args!("the index is too short for its {count} samples")));
        }
        if count > MAX_SAMPLES {
            return Err(ErrorKind::TooLarge.because(format_args!("a bag may have {MAX_SAMPLES} samples at most")));
        }
        let table = file.bytes_at(HEADER_LEN as u64, count * entry_len).map_err(unreadable)?;
        let mut entries: Vec<_> = table.chunks(entry_len).map(Entry::parse).collect();
        entries.sort_by_key(Entry::folded_name);
        entries.dedup_by_key(|entry| entry.folded_name());
        let names: Vec<_> = entries.iter().map(Entry::name).collect();
        let encoding = detect(&names.join(&b' '));
        Ok(Self { entries: entries.into(), encoding })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The name that a sample opens under.
    pub fn file_name(&self, entry: &Entry) -> String {
        format!("{}{}", self.encoding.decode(entry.name()).0, EXTENSION.to_ascii_lowercase())
    }

    /// The inverse of [`Self::file_name`].
    pub fn named(&self, file_name: &str) -> Option<Entry> {
        self.entry(&self.encoding.encode(file_name).0)
    }

    pub fn entry(&self, file_name: &[u8]) -> Option<Entry> {
        let file_name = file_name.to_ascii_uppercase();
        let name = file_name.strip_suffix(EXTENSION.as_bytes())?;
        let mut padded = [0; NAME_LEN];
        padded.get_mut(..name.len())?.copy_from_slice(name);
        self.entries.binary_search_by_key(&padded, Entry::folded_name).ok().map(|found| self.entries[found])
    }
}

impl Entry {
    fn parse(bytes: &[u8]) -> Self {
        let mut name = [0; NAME_LEN];
        // Real files have junk after the end of a name.
        name.iter_mut().zip(bytes.iter().take_while(|&&byte| byte != 0)).for_each(|(slot, &byte)| *slot = byte);
        let word =
            |index: usize| bytes[NAME_LEN..].as_chunks().0.get(index).map_or(0, |&word| u32::from_le_bytes(word));
        Self { name, offset: word(0), len: word(1), rate: word(2), flags: word(3), block_len: word(4) }
    }

    fn folded_name(&self) -> [u8; NAME_LEN] {
        self.name.map(|byte| byte.to_ascii_uppercase())
    }

    fn name(&self) -> &[u8] {
        self.name.split(|&byte| byte == 0).next().unwrap_or_default()
    }

    /// The length of the WAV file.
    pub fn file_len(&self) -> u64 {
        self.wav_header().len() as u64 + u64::from(self.data_len())
    }

    /// Opens the sample as a WAV file. If the bag is truncated within the sample, the WAV file is truncated too.
    pub fn open(&self, bag: Box<dyn FileReader>) -> Result<Box<dyn FileReader>> {
        let bag = Window::whole(bag).map_err(unreadable)?;
        let (start, len) = (u64::from(self.offset), bag.len());
        if start > len {
            let cause = format!("the bag is cut short, or is not this index's: it has {len} bytes, not over {start}");
            return Err(ErrorKind::Format.because(cause));
        }
        if self.flags & ADPCM != 0 && !(1..=u16::MAX.into()).contains(&self.block_len) {
            let cause = format!("the index gives this ADPCM sample the impossible block size {}", self.block_len);
            return Err(ErrorKind::Format.because(cause));
        }
        let data = Window::new(bag, start..len.min(start + u64::from(self.data_len()))).map_err(unreadable)?;
        Ok(Box::new(Prefixed::new(self.wav_header(), data)))
    }

    fn channels(&self) -> u32 {
        if self.flags & STEREO == 0 { 1 } else { 2 }
    }

    /// ADPCM comes in groups of four bytes per channel. A partial last group, which occurs in real data, is dropped.
    fn data_len(&self) -> u32 {
        if self.flags & ADPCM == 0 { self.len } else { self.len - self.len % (4 * self.channels()) }
    }

    fn wav_header(&self) -> Vec<u8> {
        let channels = self.channels();
        let (tag, bits, block_len, block_frames) = match (self.flags & ADPCM, self.flags & SIXTEEN_BITS) {
            (0, 0) => (0x01, 8, channels, 1),
            (0, _) => (0x01, 16, 2 * channels, 1),
            _ => (0x11, 4, self.block_len, (self.block_len & 0xFFFF).saturating_sub(4 * channels) * 2 / channels + 1),
        };
        let byte_rate = (u64::from(self.rate) * u64::from(block_len) / u64::from(block_frames)) as u32;
        let halves = |low: u32, high: u32| low & 0xFFFF | high << 16;
        let mut format = vec![halves(tag, channels), self.rate, byte_rate, halves(block_len, bits)];
        let mut mark = Vec::new();
        if self.flags & ADPCM != 0 {
            format.push(halves(2, block_frames));
            mark = vec![u32::from_le_bytes(WESTWOOD_ROUNDING), 0];
        }

        let id = |id: &[u8; 4]| u32::from_le_bytes(*id);
        let start = [id(b"WAVE"), id(b"fmt "), 4 * format.len() as u32];
        let words = [&start[..], &format, &mark, &[id(b"data"), self.data_len()]].concat();
        let riff = [id(b"RIFF"), self.data_len().saturating_add(4 * words.len() as u32)];
        riff.into_iter().chain(words).flat_map(u32::to_le_bytes).collect()
    }
}

/// Returns the names of the index and the bag, if `name` is one of them.
pub(super) fn pair(name: &str) -> Option<[String; 2]> {
    let (stem, extension) = name.rsplit_once('.')?;
    let is_one = |wanted: &str| extension.eq_ignore_ascii_case(wanted);
    let extensions = if extension.starts_with(char::is_lowercase) { ["idx", "bag"] } else { ["IDX", "BAG"] };
    (is_one("idx") || is_one("bag")).then(|| extensions.map(|extension| format!("{stem}.{extension}")))
}
