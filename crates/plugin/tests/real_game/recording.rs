//! What a run has left behind, and finding tones in its recording.

use std::f64::consts::TAU;
use std::path::PathBuf;
use std::{env, fs};

pub const RATE: usize = 48_000;

/// 50 ms, which tells tones 100 Hz apart.
pub const WINDOW: usize = RATE / 20;
pub const WINDOW_SECONDS: f64 = WINDOW as f64 / RATE as f64;

/// The amplitude of every test tone.
pub const FULL_LEVEL: f64 = 4096.0;

/// Below this a tone counts as absent.
pub const FAINTEST: f64 = 0.15;

pub struct Run(PathBuf);

impl Run {
    pub fn named(name: &str) -> Self {
        Self(PathBuf::from(env::var_os("TS_SOUND_GAME_RUNS").expect("TS_SOUND_GAME_RUNS")).join(name))
    }

    pub fn text(&self, file: &str) -> String {
        String::from_utf8(self.bytes(file)).unwrap()
    }

    pub fn bytes(&self, file: &str) -> Vec<u8> {
        fs::read(self.0.join(file)).unwrap_or_else(|error| panic!("{file} in {:?}: {error}", self.0))
    }

    /// One of the director's counts.
    pub fn seen(&self, key: &str) -> u64 {
        let counts = self.text("director.txt");
        counts.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' ')?.parse().ok()).expect(key)
    }

    /// The number that comes before `words` in the log.
    pub fn logged(&self, words: &str) -> f64 {
        let log = self.text("ts-sound.log");
        log.split_once(words).and_then(|(before, _)| before.split_whitespace().last()?.parse().ok()).expect(words)
    }

    /// The recording, in windows of left and right.
    pub fn recording(&self) -> Vec<Vec<[f64; 2]>> {
        let bytes = self.bytes("heard.raw");
        let frame = |&[a, b, c, d]: &[u8; 4]| [[a, b], [c, d]].map(|side| f64::from(i16::from_le_bytes(side)));
        bytes.chunks_exact(WINDOW * 4).map(|window| window.as_chunks().0.iter().map(frame).collect()).collect()
    }
}

/// The level of a tone on each side, in each window.
pub fn levels(recording: &[Vec<[f64; 2]>], hertz: f64) -> Vec<[f64; 2]> {
    let wave = (0..WINDOW).map(|at| {
        let hann = 1.0 - (TAU * at as f64 / WINDOW as f64).cos();
        let (sin, cos) = (TAU * hertz * at as f64 / RATE as f64).sin_cos();
        (hann * sin, hann * cos)
    });
    let wave: Vec<_> = wave.collect();
    let level = |window: &[[f64; 2]], side: usize| {
        let add =
            |(a, b), (frame, (sin, cos)): (&[f64; 2], &(f64, f64))| (a + frame[side] * sin, b + frame[side] * cos);
        let (a, b): (f64, f64) = window.iter().zip(&wave).fold((0.0, 0.0), add);
        a.hypot(b) * 2.0 / WINDOW as f64 / FULL_LEVEL
    };
    recording.iter().map(|window| [0, 1].map(|side| level(window, side))).collect()
}

/// The windows in which a tone sounds. A click, which has every frequency, fills only one or two.
pub fn sounding(levels: &[[f64; 2]]) -> Vec<usize> {
    let loud: Vec<_> = (0..levels.len()).filter(|&at| levels[at][0].max(levels[at][1]) > FAINTEST).collect();
    loud.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() > 2).flatten().copied().collect()
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
