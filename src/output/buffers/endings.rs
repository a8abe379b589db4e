//! Finds the voices that have ended, with few calls to the host.
//!
//! A voice whose end is not written yet cannot have ended. Any other voice is polled only once the device has played as
//! many frames as that voice had left. All buffers advance together, so one buffer is enough to measure this. Its
//! position is marked each time all the cursors have been read.

use super::ring::Motion;
use super::voice::BufferVoice;
use crate::output::frames_in;

/// A margin, because cursors move in steps and not all at the same moment.
const SLACK_MS: u32 = 30;

/// Reads the cursors of every voice that can have ended.
pub(super) fn observe(voices: &mut [Option<BufferVoice>], rate: u32) {
    if voices.iter().flatten().all(|voice| voice.frames_to_end().is_none()) {
        return;
    }
    let movement = read_mark(voices);
    for voice in voices.iter_mut().flatten() {
        let (Some(left), Some(ring)) = (voice.frames_to_end(), voice.playing_ring()) else { continue };
        // A looping cursor cannot reveal that a whole lap has passed. A non-looping buffer would have ended in that
        // time.
        let moved = movement.filter(|&(_, motion)| motion == Motion::Once || ring.motion == Motion::Looping);
        if moved.is_none_or(|(frames, _)| ring.mark.is_none() && frames + frames_in(SLACK_MS, rate) >= left) {
            voice.observe();
        }
    }
    if movement.is_none() {
        mark(voices);
    }
}

/// Marks the buffer whose cursor is the best measure of the device's progress. The caller has just observed every voice
/// whose end is written.
pub(super) fn mark(voices: &mut [Option<BufferVoice>]) {
    voices.iter_mut().flatten().for_each(|voice| voice.mark(false));
    // Prefer a buffer that has already moved, since the others may be slow to start.
    let merit = |voice: &BufferVoice| {
        let (left, ring) = (voice.frames_to_end()?, voice.playing_ring()?);
        Some((ring.motion == Motion::Once, ring.played > 0, left))
    };
    let candidates = voices.iter_mut().flatten().filter_map(|voice| Some((merit(voice)?, voice)));
    if let Some((_, voice)) = candidates.max_by_key(|&(merit, _)| merit) {
        voice.mark(true);
    }
}

/// Returns how far the marked buffer has played since the mark, and its `Motion`. Returns `None` if it is not playing.
fn read_mark(voices: &mut [Option<BufferVoice>]) -> Option<(u64, Motion)> {
    let is_marked = |voice: &&mut BufferVoice| voice.playing_ring().is_some_and(|ring| ring.mark.is_some());
    let voice = voices.iter_mut().flatten().find(is_marked)?;
    voice.observe();
    let ring = voice.playing_ring()?;
    Some((ring.played - ring.mark?, ring.motion))
}
