//! Every interleaving of the game thread and the audio thread, over the files that they share.
//!
//! The library's own sources are compiled here against loom's atomics, with the least that they need around them.

#![allow(dead_code, reason = "the included files have more than these tests use")]

#[path = "../src/output/mixer/cell.rs"]
mod cell;
#[path = "../src/output/mixer/latest.rs"]
mod latest;
#[path = "../src/samples/ring.rs"]
mod ring;

use loom::sync::Arc;
use loom::thread;
use ts_sound_formats::decode::Format;

use cell::{Cells, VoiceParams};
use engine::{Ending, Gain};
use ring::{Extent, PcmRing};
use voice::Voice;

mod sync {
    pub use loom::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64, AtomicUsize, Ordering};

    pub struct TryLock<T>(loom::sync::Mutex<T>);

    impl<T> TryLock<T> {
        pub fn new(value: T) -> Self {
            Self(loom::sync::Mutex::new(value))
        }

        pub fn try_lock(&self) -> Option<loom::sync::MutexGuard<'_, T>> {
            self.0.try_lock().ok()
        }
    }
}

mod engine {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Ending {
        Complete,
        BeforeRest,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Gain {
        pub level: f32,
        pub pan: f32,
    }
}

mod voice {
    /// Lasts `blocks` blocks, and must be given the params that name its `gain`.
    pub struct Voice {
        pub gain: f32,
        pub blocks: u64,
        pub heard: u64,
    }

    impl Voice {
        pub fn set_fades(&mut self, _: [u32; 16]) {}

        pub fn heard(&self) -> u64 {
            self.heard
        }

        pub fn ending(&self) -> Option<crate::Ending> {
            (self.heard == self.blocks).then_some(crate::Ending::Complete)
        }
    }
}

fn start(cells: &Cells, index: usize, gain: f32, blocks: u64) -> bool {
    cells.try_start(
        index,
        || Voice { gain, blocks, heard: 0 },
        VoiceParams::new(Gain { level: gain, pan: gain }, false),
    )
}

/// Gives the gains of the voices that it rendered.
fn render(cells: &Cells) -> Vec<f32> {
    let mut rendered = Vec::new();
    cells.for_each_voice(|voice, params| {
        assert_eq!(params.gain, Gain { level: voice.gain, pan: voice.gain }, "a voice got another's params");
        voice.heard += 1;
        rendered.push(voice.gain);
    });
    rendered
}

/// Runs `game` beside one block on the audio thread, with a voice of gain 1 and `blocks` blocks in cell 0.
fn beside_a_block<T: 'static>(blocks: u64, game: fn(&Cells) -> T, check: fn(&Cells, T, Vec<f32>)) {
    loom::model(move || {
        let cells = Arc::new(Cells::new(2));
        assert!(start(&cells, 0, 1.0, blocks));
        let audio = thread::spawn({
            let cells = Arc::clone(&cells);
            move || render(&cells)
        });
        let seen = game(&cells);
        let rendered = audio.join().unwrap();
        check(&cells, seen, rendered);
    });
}

#[test]
fn a_cut_is_never_lost_and_the_next_voice_inherits_nothing() {
    beside_a_block(
        1,
        |cells| {
            cells.all[0].clear();
            (0..2).find(|&index| start(cells, index, 2.0, 5)).expect("one of two cells is free")
        },
        |cells, index, _| {
            assert_eq!(cells.all[index].ending(), None);
            assert_eq!(render(cells), [2.0]);
        },
    );
}

#[test]
fn a_live_voice_is_rendered_whatever_the_game_does_to_other_cells() {
    beside_a_block(
        5,
        |cells| {
            start(cells, 1, 2.0, 5);
            cells.all[1].clear();
        },
        |_, (), rendered| assert_eq!(rendered.first(), Some(&1.0)),
    );
}

#[test]
fn an_ending_that_has_been_counted_can_be_seen() {
    beside_a_block(
        1,
        |cells| (cells.endings(), cells.all[0].ending(), cells.all[0].heard()),
        |_, seen, _| assert!(seen.0 == 0 || seen == (1, Some(Ending::Complete), 1), "{seen:?}"),
    );
}

#[test]
fn a_ring_gives_each_frame_as_written_while_it_wraps_and_closes() {
    let frame = |number: u64| [number as i16, -1];
    loom::model(move || {
        // Five slots.
        let ring = Arc::new(PcmRing::new(Format::new(1, 2).unwrap(), None));
        ring.write((0..4).map(frame));
        let audio = thread::spawn({
            let ring = Arc::clone(&ring);
            move || {
                assert_eq!(ring.frames(0).next(), Some(frame(0)));
                ring.release(1);
                let extent = ring.extent(None);
                let (Extent::Whole(end) | Extent::SoFar(end)) = extent;
                assert!(ring.frames(1).take(end as usize - 1).eq((1..end).map(frame)));
                extent
            }
        });
        let written = 4 + ring.write((4..9).map(frame)) as u64;
        ring.close();
        let extent = audio.join().unwrap();
        assert!(written <= 6 && (matches!(extent, Extent::SoFar(_)) || extent == Extent::Whole(written)));
    });
}

#[test]
fn the_latest_words_arrive_whole_and_the_last_are_never_lost() {
    loom::model(|| {
        let latest = Arc::new(latest::Latest::new());
        let audio = thread::spawn({
            let latest = Arc::clone(&latest);
            move || latest.take()
        });
        latest.put([1, 1]);
        latest.put([2, 2]);
        let first = audio.join().unwrap();
        assert!(matches!(first, None | Some([1, 1] | [2, 2])), "{first:?}");
        assert_eq!(latest.take().or(first), Some([2, 2]));
    });
}
