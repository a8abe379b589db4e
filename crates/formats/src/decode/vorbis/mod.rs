//! Ogg Vorbis. Every packet is played; stated positions only trim the first and last packets.

mod codebooks;
mod pages;
mod spares;

use std::collections::VecDeque;
use std::ops::Range;

use super::input::Input;
use super::joined::Part;
use super::packets::{self, Damage};
use super::{Codec, Format, Progress, cut_short, malformed, u32_at};
use crate::error::Result;
use pages::{Page, Pages};
use spares::Lease;
pub(super) use spares::Spares;

const IDENTIFICATION: &[u8] = b"\x01vorbis";
const IDENTIFICATION_LEN: usize = 30;
const SETUP: &[u8] = b"\x05vorbis";
/// Only a comment packet with a picture is longer than this, and comments are never used.
const MAX_PACKET_LEN: usize = 1 << 20;
/// An encoder's padding spans at most this many packets, so a position that would trim more is wrong.
const PADDED_PACKETS: usize = 2;
/// Large enough to contain the last page.
const TAIL_LEN: u64 = 64 << 10;

pub(super) struct Vorbis {
    packets: Packets,
    lease: Lease,
    format: Format,
    frames_hint: Option<u64>,
    /// The frames that a short packet and a long one give.
    packet_frames: [u64; 2],
    has_started: bool,
}

impl Part for Vorbis {
    fn open(input: &Input, file: Range<u64>) -> Result<Self> {
        let mut packets = Packets::of_first_vorbis_stream(Pages::new(input, file))?;
        let mut header = |start| loop {
            match packets.next()? {
                Some(packet) if packet.starts_with(start) => return Ok(packet),
                Some(_) => {}
                None => return Err(malformed("the file is cut short or damaged within its Vorbis headers")),
            }
        };
        let mut headers = header(IDENTIFICATION)?;
        headers.resize(IDENTIFICATION_LEN, 0);
        headers.extend(header(SETUP)?);

        let format = Format::new(u32_at(&headers, 12), headers[11].into())?;
        let packet_frames = [headers[28] & 15, headers[28] >> 4].map(|block_bits| 1 << block_bits >> 1);
        let frames_hint = packets.stated_frames(packet_frames)?;
        let lease = input.pool.vorbis.lease(headers)?;
        // A missing or out-of-order header page does not affect the audio, so it does not count as damage.
        packets.damage = Damage::default();
        Ok(Self { packets, lease, format, frames_hint, packet_frames, has_started: false })
    }

    fn follower(&self) -> Option<u64> {
        self.packets.follower
    }
}

impl Codec for Vorbis {
    fn format(&self) -> Format {
        self.format
    }

    fn frames_hint(&self) -> Option<u64> {
        self.frames_hint
    }

    fn next(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        if !std::mem::replace(&mut self.has_started, true) {
            self.packets.fill()?;
            if let Some(end) = self.packets.page_end
                && !self.packets.is_last_page
                && end < self.packets.likely_frames(self.packet_frames)
            {
                return self.decode_trimmed_page(end, pcm);
            }
        }
        self.decode_packet(pcm)
    }
}

impl Vorbis {
    /// A first page that states fewer frames than it holds asks for its start to be cut, as lossless editors do.
    fn decode_trimmed_page(&mut self, stated_frames: u64, pcm: &mut Vec<i16>) -> Result<Progress> {
        while !self.packets.ready.is_empty() {
            let mut packet = Vec::new();
            self.decode_packet(&mut packet)?;
            pcm.append(&mut packet);
        }
        let excess = self.packets.position.saturating_sub(stated_frames);
        if excess <= PADDED_PACKETS as u64 * self.packet_frames[1] {
            pcm.drain(..excess as usize * self.format.channels.count());
        }
        Ok(Progress::More)
    }

    fn decode_packet(&mut self, pcm: &mut Vec<i16>) -> Result<Progress> {
        let Some(packet) = self.packets.next()? else { return self.packets.damage.end() };
        let is_audio = packet.first().is_some_and(|byte| byte & 1 == 0);
        if is_audio {
            self.packets.damage.note(packets::decode(self.lease.decoder(), packet, pcm));
        }
        let channels = self.format.channels.count();
        pcm.truncate(self.packets.advance(pcm.len() / channels) * channels);
        Ok(Progress::More)
    }
}

/// The packets of one stream, and their position in time.
struct Packets {
    pages: Pages,
    stream: u32,
    page_number: u32,
    ready: VecDeque<Vec<u8>>,
    /// The start of a packet that goes on in the next page.
    partial: Option<Vec<u8>>,
    /// The position in frames, as the file counts them. It need not start at 0.
    position: u64,
    /// The end position that the current page states.
    page_end: Option<u64>,
    is_last_page: bool,
    /// Where the next concatenated file starts.
    follower: Option<u64>,
    damage: Damage,
}

impl Packets {
    fn of_first_vorbis_stream(mut pages: Pages) -> Result<Self> {
        let mut page = pages.next()?.ok_or_else(cut_short)?;
        while !page.parts().any(|(part, _)| part.starts_with(IDENTIFICATION)) {
            let other_codec = || malformed("the Ogg file holds another codec than Vorbis, such as Opus");
            page = pages.next()?.filter(|page| page.is_first).ok_or_else(other_codec)?;
        }
        let mut packets = Self {
            pages,
            stream: page.stream,
            page_number: page.number,
            ready: VecDeque::new(),
            partial: None,
            position: 0,
            page_end: None,
            is_last_page: false,
            follower: None,
            damage: Damage::default(),
        };
        packets.take_in(&page);
        Ok(packets)
    }

    fn next(&mut self) -> Result<Option<Vec<u8>>> {
        self.fill()?;
        Ok(self.ready.pop_front())
    }

    /// The frames in the packets that are ready, if their first byte shows their length as common encoders have it.
    /// This estimate spares most files the cost of decoding a whole page when they are opened.
    fn likely_frames(&self, packet_frames: [u64; 2]) -> u64 {
        let is_long = |packet: &Vec<u8>| packet.first().is_some_and(|byte| byte & 2 != 0);
        let frames = || self.ready.iter().map(|packet| packet_frames[usize::from(is_long(packet))]);
        frames().zip(frames().skip(1)).map(|(previous, next)| previous.midpoint(next)).sum()
    }

    /// Reads pages until a packet is ready, or the file ends.
    fn fill(&mut self) -> Result<()> {
        while self.ready.is_empty() && self.follower.is_none() {
            match self.pages.next()? {
                Some(page) if page.is_first && self.position > 0 => self.follower = Some(page.start),
                Some(page) if page.stream == self.stream => self.take_in(&page),
                Some(_) => {}
                None if self.pages.ends_badly && !self.is_last_page => return Err(cut_short()),
                None => break,
            }
        }
        Ok(())
    }

    fn take_in(&mut self, page: &Page) {
        if std::mem::replace(&mut self.page_number, page.number).saturating_add(1) < page.number {
            // A recording of a radio stream goes from the headers straight to some later page.
            if self.position > 0 || self.pages.bad_pages > 0 {
                self.damage.note_hole();
            }
            self.partial = None;
        }
        self.position = self.page_end.unwrap_or(self.position);
        self.page_end = page.position.filter(|&end| end >= self.position && page.parts().any(|(_, ends)| ends));
        self.is_last_page = page.is_last;

        let mut packet = if page.is_continued { self.partial.take() } else { Some(Vec::new()) };
        for (part, ends) in page.parts() {
            packet.iter_mut().filter(|packet| packet.len() < MAX_PACKET_LEN).for_each(|packet| packet.extend(part));
            if ends {
                self.ready.extend(packet.replace(Vec::new()));
            }
        }
        self.partial = packet;
    }

    /// Advances past the last packet's `frames`, and returns how many of them are not padding.
    fn advance(&mut self, frames: usize) -> usize {
        if self.is_last_page && self.ready.len() >= PADDED_PACKETS {
            self.page_end.take_if(|end| *end < self.position + frames as u64);
        }
        let left =
            self.page_end.filter(|_| self.is_last_page).map_or(u64::MAX, |end| end.saturating_sub(self.position));
        self.position += frames as u64;
        left.min(frames as u64) as usize
    }

    /// Returns the last page's position, if the positions of the first and last pages are plausible for their packets.
    fn stated_frames(&self, [least_per_packet, most_per_packet]: [u64; 2]) -> Result<Option<u64>> {
        /// An upper bound on frames per byte, for any file that is not silent.
        const FRAMES_PER_BYTE: u64 = 64;
        let (mut pages, mut position, mut is_last) = (self.pages.clone(), 0, false);
        let mut room = self.ready.len() as u64 * most_per_packet;
        let tail = pages.unread.end.saturating_sub(TAIL_LEN);
        while let Some(page) = pages.next()? {
            room += page.parts().count() as u64 * most_per_packet;
            is_last = page.is_last && page.position.is_some();
            if page.stream != self.stream || page.is_first {
                return Ok(None);
            }
            let Some(end) = page.position else { continue };
            // The first packet of a file gives no frames.
            let least =
                page.parts().filter(|(_, ends)| *ends).skip(1 + PADDED_PACKETS).count() as u64 * least_per_packet;
            if end.checked_sub(position).is_none_or(|frames| !(least..=room).contains(&frames)) {
                return Ok(None);
            }
            (position, room) = (end, 0);
            if pages.unread.start < tail {
                room = (pages.unread.end - pages.unread.start).saturating_mul(FRAMES_PER_BYTE);
                pages.unread.start = tail;
            }
        }
        Ok(is_last.then_some(position))
    }
}
