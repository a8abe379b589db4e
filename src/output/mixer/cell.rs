//! The state shared by the game thread and the audio thread.
//!
//! A voice's cell holds the latest parameters rather than a queue of commands. So nothing can overflow and no stop is
//! lost, however long rendering stalls.

use super::latest::Latest;
use super::voice::Voice;
use crate::engine::{Ending, Gain};
use crate::sync::Ordering::{Acquire, Relaxed, Release};
use crate::sync::{AtomicBool, AtomicU8, AtomicU32, AtomicU64, AtomicUsize, TryLock};

pub(super) struct Cells {
    pub(super) all: Box<[Cell]>,
    /// Cells at or above this index have never been used.
    used: AtomicUsize,
    /// Counts the voices that have ended, so that the game thread does not have to poll each cell.
    endings: AtomicU32,
}

/// The parameters that the game thread sets on a voice.
#[derive(Clone, Copy)]
pub(super) struct VoiceParams {
    pub(super) gain: Gain,
    pub(super) held: bool,
    /// Whether the voice loops endlessly (`true`) or finishes its current cycle (`false`). With `None`, it follows its
    /// plan.
    pub(super) loops: Option<bool>,
    pub(super) fade_ms: Option<u32>,
    /// Whether the voice should ramp down and end.
    pub(super) cut: bool,
}

impl VoiceParams {
    pub(super) fn new(gain: Gain, held: bool) -> Self {
        Self { gain, held, loops: None, fade_ms: None, cut: false }
    }
}

pub(super) struct Cell {
    /// The audio thread locks this to render a block. The game thread locks it only while the cell is not live, and
    /// tries another cell if that fails. So the audio thread can always lock a live voice.
    voice: TryLock<Option<Voice>>,
    live: AtomicBool,
    /// Level and pan.
    gain: AtomicU64,
    held: AtomicBool,
    loops: AtomicU8,
    /// 0 means no fade.
    fade_ms: AtomicU32,
    cut: AtomicBool,
    pub(super) fades: Latest<16>,
    heard: AtomicU64,
    ending: AtomicU8,
}

const ENDINGS: [Option<Ending>; 3] = [None, Some(Ending::Complete), Some(Ending::BeforeRest)];

impl Cells {
    pub(super) fn new(count: usize) -> Self {
        Self { all: (0..count).map(|_| Cell::new()).collect(), used: AtomicUsize::new(0), endings: AtomicU32::new(0) }
    }

    /// Starts a new voice in a free cell. Returns `false` if the audio thread still holds the cell's lock.
    #[inline]
    pub(super) fn try_start(&self, index: usize, voice: impl FnOnce() -> Voice, params: VoiceParams) -> bool {
        let cell = &self.all[index];
        let Some(mut slot) = cell.voice.try_lock() else { return false };
        // Two steps, so that the voice is constructed in place.
        *slot = None;
        slot.get_or_insert_with(voice);
        cell.set_params(params);
        cell.fades.clear();
        cell.heard.store(0, Relaxed);
        cell.ending.store(0, Relaxed);
        drop(slot);
        cell.live.store(true, Release);
        if index >= self.used.load(Relaxed) {
            self.used.store(index + 1, Relaxed);
        }
        true
    }

    pub(super) fn endings(&self) -> u32 {
        self.endings.load(Acquire)
    }

    /// Calls `render` to advance each live voice. Runs on the audio thread.
    pub(super) fn for_each_voice(&self, mut render: impl FnMut(&mut Voice, VoiceParams)) {
        for cell in self.all[..self.used.load(Relaxed)].iter().filter(|cell| cell.live.load(Acquire)) {
            let Some(mut slot) = cell.voice.try_lock() else { continue };
            let Some(voice) = slot.as_mut().filter(|_| cell.ending().is_none()) else { continue };
            let params = cell.params();
            if let Some(words) = cell.fades.take() {
                voice.set_fades(words);
            }
            render(voice, params);
            cell.heard.store(voice.heard(), Release);
            if let ending @ Some(_) = voice.ending() {
                cell.ending.store(ENDINGS.iter().position(|&code| code == ending).unwrap_or_default() as u8, Release);
                self.endings.fetch_add(1, Release);
            }
        }
    }
}

impl Cell {
    fn new() -> Self {
        Self {
            voice: TryLock::new(None),
            live: AtomicBool::new(false),
            gain: AtomicU64::new(0),
            held: AtomicBool::new(false),
            loops: AtomicU8::new(0),
            fade_ms: AtomicU32::new(0),
            cut: AtomicBool::new(false),
            fades: Latest::new(),
            heard: AtomicU64::new(0),
            ending: AtomicU8::new(0),
        }
    }

    pub(super) fn set_params(&self, params: VoiceParams) {
        let [level, pan] = [params.gain.level, params.gain.pan].map(|value| u64::from(value.to_bits()));
        self.gain.store(level | pan << 32, Relaxed);
        self.held.store(params.held, Relaxed);
        self.loops.store(params.loops.map_or(0, |loops| 1 + u8::from(loops)), Relaxed);
        self.fade_ms.store(params.fade_ms.unwrap_or(0), Relaxed);
        self.cut.store(params.cut, Relaxed);
    }

    fn params(&self) -> VoiceParams {
        let gain = self.gain.load(Relaxed);
        VoiceParams {
            gain: Gain { level: f32::from_bits(gain as u32), pan: f32::from_bits((gain >> 32) as u32) },
            held: self.held.load(Relaxed),
            loops: self.loops.load(Relaxed).checked_sub(1).map(|loops| loops == 1),
            fade_ms: Some(self.fade_ms.load(Relaxed)).filter(|&ms| ms > 0),
            cut: self.cut.load(Relaxed),
        }
    }

    /// Frees the voice's samples on the game thread. If the audio thread holds the lock, the cell's next start frees
    /// them instead.
    pub(super) fn clear(&self) {
        self.live.store(false, Relaxed);
        if let Some(mut slot) = self.voice.try_lock() {
            *slot = None;
        }
    }

    pub(super) fn heard(&self) -> u64 {
        self.heard.load(Acquire)
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        ENDINGS[usize::from(self.ending.load(Acquire))]
    }
}
