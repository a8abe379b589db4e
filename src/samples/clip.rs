//! A decoded sample, which voices can play while the rest of it is still being decoded.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use ts_sound_formats::decode::{Format, MAX_SAMPLE_BYTES};

use super::usage::{Charge, Usage};

const CHUNK_FRAMES: usize = 4096;
const MAX_CHUNKS: usize = MAX_SAMPLE_BYTES / size_of::<i16>() / CHUNK_FRAMES;

type Chunks = Box<[OnceLock<Box<[i16]>>]>;

/// One thread at a time appends chunks, and any thread reads them without a lock.
pub(crate) struct Clip {
    pub(crate) format: Format,
    /// The length that the file states. It is wrong for a damaged file, or for two files that are joined.
    pub(crate) stated_frames: u64,
    /// The stated length, until decoding shows the real one. Never 0.
    frames: AtomicUsize,
    decoded: AtomicUsize,
    /// The furthest frame that a voice has reached. The loader stays ahead of it.
    played: AtomicUsize,
    is_complete: AtomicBool,
    has_failed: AtomicBool,
    chunks: Chunks,
    /// For a file that is longer than it states, such as two Oggs joined.
    extra_chunks: OnceLock<Chunks>,
    charge: Charge,
}

impl Clip {
    /// An empty clip. Its whole length counts in `usage` from the start, so the cache makes room before it fills.
    pub(super) fn new(format: Format, frames: usize, usage: &Usage) -> Self {
        let clip = Self {
            chunks: empty_chunks(frames.div_ceil(CHUNK_FRAMES)),
            is_complete: false.into(),
            charge: usage.charge(0),
            ..Self::silent(format, frames)
        };
        clip.set_frames(frames);
        clip
    }

    /// Silence, which takes no memory.
    pub(crate) fn silent(format: Format, frames: usize) -> Self {
        Self {
            format,
            stated_frames: frames as u64,
            frames: frames.into(),
            decoded: 0.into(),
            played: 0.into(),
            is_complete: true.into(),
            has_failed: false.into(),
            chunks: Chunks::default(),
            extra_chunks: OnceLock::new(),
            charge: Charge::default(),
        }
    }

    /// Silence with the lengths of this clip.
    pub(super) fn without_audio(&self) -> Self {
        Self { stated_frames: self.stated_frames, ..Self::silent(self.format, self.frames() as usize) }
    }

    /// A copy of an incomplete clip, for decoding to continue in.
    pub(super) fn resumed(&self, usage: &Usage) -> Self {
        let copy = Self { stated_frames: self.stated_frames, ..Self::new(self.format, self.frames() as usize, usage) };
        for frame in (0..self.decoded()).step_by(CHUNK_FRAMES) {
            copy.push(self.pcm_from(frame as u64));
        }
        copy
    }

    pub(crate) fn frames(&self) -> u64 {
        self.frames.load(Acquire) as u64
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.is_complete.load(Acquire)
    }

    /// The number of frames that can be read.
    pub(crate) fn decoded(&self) -> usize {
        self.decoded.load(Acquire)
    }

    /// Interleaved audio from `frame` to the end of its chunk. Empty if that frame is not decoded.
    #[inline]
    pub(crate) fn pcm_from(&self, frame: u64) -> &[i16] {
        let (index, offset) = (frame as usize / CHUNK_FRAMES, frame as usize % CHUNK_FRAMES);
        let slot = self.chunks.get(index).or_else(|| self.extra_chunks.get()?.get(index));
        slot.and_then(|slot| slot.get()?.get(offset * self.format.channels.count()..)).unwrap_or_default()
    }

    pub(crate) fn note_played(&self, frame: u64) {
        self.played.fetch_max(frame as usize, Relaxed);
    }

    /// The frames that are decoded beyond the furthest voice.
    pub(super) fn lead(&self) -> usize {
        self.decoded().saturating_sub(self.played.load(Relaxed))
    }

    /// Moves whole chunks out of `pcm`. At least one frame stays behind, so only a complete clip is decoded to its end.
    pub(super) fn append(&self, pcm: &mut Vec<i16>) {
        let frames = self.decoded() + pcm.len() / self.format.channels.count();
        if frames as u64 > self.frames() {
            self.set_frames(frames);
        }
        let chunk_len = CHUNK_FRAMES * self.format.channels.count();
        let len = pcm.len().saturating_sub(1) / chunk_len * chunk_len;
        pcm[..len].chunks(chunk_len).for_each(|chunk| self.push(chunk));
        pcm.drain(..len);
    }

    /// Appends what [`append`](Self::append) left behind, and settles the length.
    pub(super) fn complete(&self, rest: &[i16]) {
        if !rest.is_empty() {
            self.push(rest);
        }
        self.set_frames(self.decoded());
        self.is_complete.store(true, Release);
    }

    /// For a clip that will get no more audio: only what is decoded counts in `usage`.
    pub(super) fn into_prefetch(self, usage: &Usage) -> Self {
        Self { charge: usage.charge(self.bytes_of(self.decoded())), ..self }
    }

    pub(super) fn bytes(&self) -> usize {
        self.charge.bytes()
    }

    /// Marks that the rest will never be decoded. Voices play silence in its place.
    pub(super) fn fail(&self) {
        self.has_failed.store(true, Relaxed);
    }

    pub(super) fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    fn bytes_of(&self, frames: usize) -> usize {
        frames * self.format.channels.count() * size_of::<i16>()
    }

    fn push(&self, chunk: &[i16]) {
        let index = self.decoded() / CHUNK_FRAMES;
        let extra = || &self.extra_chunks.get_or_init(|| empty_chunks(MAX_CHUNKS))[index];
        self.chunks.get(index).unwrap_or_else(extra).get_or_init(|| chunk.into());
        self.decoded.fetch_add(chunk.len() / self.format.channels.count(), Release);
    }

    fn set_frames(&self, frames: usize) {
        self.frames.store(frames, Release);
        self.charge.set(self.bytes_of(frames));
    }
}

fn empty_chunks(count: usize) -> Chunks {
    (0..count).map(|_| OnceLock::new()).collect()
}
