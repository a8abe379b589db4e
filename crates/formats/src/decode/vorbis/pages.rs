//! The pages of an Ogg file, as RFC 3533 lays them out.
//!
//! Symphonia's own reader cuts each page to the position that it states, and hides which pages were lost.

use std::ops::Range;

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use crate::decode::input::Input;
use crate::decode::u32_at;
use crate::error::Result;

const SIGNATURE: &[u8] = b"OggS\0";
const HEADER_LEN: usize = 27;
const CHECKSUM: Range<usize> = 22..26;
const SEARCH_LEN: usize = 4096;
/// Limited because each bad page may cost a checksum over 64 kB.
const MAX_BAD_PAGES: usize = 256;

pub(super) struct Page {
    /// Where in the file it is.
    pub start: u64,
    pub is_continued: bool,
    pub is_first: bool,
    pub is_last: bool,
    /// The granule position, if stated: the frame count at the end of the page's last complete packet.
    pub position: Option<u64>,
    pub stream: u32,
    pub number: u32,
    bytes: Vec<u8>,
}

impl Page {
    /// Each packet or part of one, and whether the packet ends with it.
    pub fn parts(&self) -> impl Iterator<Item = (&[u8], bool)> {
        let (segments, mut body) = self.bytes[HEADER_LEN..].split_at(self.bytes[HEADER_LEN - 1].into());
        segments.split_inclusive(|&len| len < u8::MAX).map(move |lens| {
            let part = body.split_off(..lens.iter().copied().map(usize::from).sum()).unwrap_or_default();
            (part, lens.last() != Some(&u8::MAX))
        })
    }
}

#[derive(Clone)]
pub(super) struct Pages {
    input: Input,
    pub unread: Range<u64>,
    pub bad_pages: usize,
    /// Whether a page that is cut short or damaged follows the last good one.
    pub ends_badly: bool,
}

impl Pages {
    pub fn new(input: &Input, unread: Range<u64>) -> Self {
        Self { input: input.clone(), unread, bad_pages: 0, ends_badly: false }
    }

    /// Returns the next complete page, skipping any other bytes.
    pub fn next(&mut self) -> Result<Option<Page>> {
        while self.bad_pages < MAX_BAD_PAGES {
            let bytes = self.input.bytes_in(self.unread.clone(), SEARCH_LEN)?;
            match bytes.windows(SIGNATURE.len()).position(|bytes| bytes == SIGNATURE) {
                None if bytes.len() < SEARCH_LEN => break,
                None => self.unread.start += (SEARCH_LEN - SIGNATURE.len()) as u64,
                Some(stray @ 1..) => self.unread.start += stray as u64,
                Some(0) => {
                    let page = self.page(&bytes)?;
                    self.unread.start += page.as_ref().map_or(1, |page| page.bytes.len() as u64);
                    self.ends_badly = page.is_none();
                    if page.is_some() {
                        return Ok(page);
                    }
                    self.bad_pages += 1;
                }
            }
        }
        Ok(None)
    }

    /// The page that starts with `head`, if it is whole.
    fn page(&self, head: &[u8]) -> Result<Option<Page>> {
        let segments = head.get(HEADER_LEN - 1).and_then(|&count| head[HEADER_LEN..].get(..count.into()));
        let Some(segments) = segments else { return Ok(None) };
        let len = HEADER_LEN + segments.len() + segments.iter().copied().map(usize::from).sum::<usize>();
        let mut bytes = self.input.bytes_in(self.unread.clone(), len)?;
        if bytes.len() < len {
            return Ok(None);
        }
        bytes[CHECKSUM].fill(0);
        let mut checksum = Crc32::new(0);
        checksum.process_buf_bytes(&bytes);
        let position = i64::from(u32_at(head, 6)) | i64::from(u32_at(head, 10)) << 32;
        Ok((checksum.crc() == u32_at(head, CHECKSUM.start)).then(|| Page {
            start: self.unread.start,
            is_continued: head[5] & 1 != 0,
            is_first: head[5] & 2 != 0,
            is_last: head[5] & 4 != 0,
            position: (position > 0).then_some(position.cast_unsigned()),
            stream: u32_at(head, 14),
            number: u32_at(head, 18),
            bytes,
        }))
    }
}
