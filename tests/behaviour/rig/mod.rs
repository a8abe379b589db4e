//! A manager with a clock, files and an output, and a record of what was heard.

mod alone;
mod device;
mod disk;
mod told;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

pub use alone::{alone, heap_bytes};
pub use device::{Device, LEAD_MS};
pub use disk::{Disk, FLAT, letter, noise, wav};
use parking_lot::Mutex;
pub use told::{ini_text, refusal_of};
pub use ts_sound::PlayState::{Gone, Playing, Queued, Resting};
pub use ts_sound::{Config, ErrorKind, Event, EventKind, Group, Place, PlayError, PlayId, PlayParams, Reason, SoundId};
use ts_sound::{IniFile, Manager, Mixer, Refiller};

pub const RATE: u32 = 8000;
pub const FRAMES_PER_MS: usize = 8;

/// The clock wraps early in every test.
const START_MS: u32 = u32::MAX - 155;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Mixer,
    Buffers,
}

pub struct Rig {
    manager: Manager,
    pub mixer: Option<Mixer>,
    refiller: Option<Refiller>,
    pub device: Device,
    pub disk: Disk,
    log: Arc<Mutex<Vec<String>>>,
    pub now_ms: u32,
    pub heard: Vec<[f32; 2]>,
}

/// A rig for each output, with the sounds of `ini` as [`Rig::load`] takes them, after its first tick.
pub fn both(ini: &str) -> impl Iterator<Item = Rig> {
    both_with(|config| config, ini)
}

pub fn both_with(configure: impl Fn(Config) -> Config, ini: &str) -> impl Iterator<Item = Rig> {
    [Output::Mixer, Output::Buffers].into_iter().map(move |output| Rig::new(output, &configure, ini).started())
}

pub fn on(output: Output, ini: &str) -> Rig {
    Rig::new(output, |config| config, ini).started()
}

pub fn volume(volume: f32) -> PlayParams {
    PlayParams::default().volume(volume)
}

pub fn group(group: Group) -> PlayParams {
    PlayParams::default().group(group)
}

pub fn at(x: i32, y: i32) -> PlayParams {
    PlayParams::default().place(Place::new(x, y, 0))
}

/// The game's volume curve.
pub fn amplitude(level: f32) -> f32 {
    level.powf(5.0 / 3.0)
}

/// Allows for DirectSound's steps of a hundredth of a decibel, and for rounding to 16 bits.
#[track_caller]
pub fn assert_near(heard: [f32; 2], expected: [f32; 2]) {
    let is_near = |side: usize| (heard[side] - expected[side]).abs() <= expected[side].abs() * 0.0025 + 0.0001;
    assert!(is_near(0) && is_near(1), "heard {heard:?}, expected {expected:?}");
}

impl Rig {
    /// A rig that has had no tick.
    pub fn new(output: Output, configure: impl FnOnce(Config) -> Config, ini: &str) -> Self {
        let (device, disk, log) = (Device::default(), Disk::default(), Arc::new(Mutex::new(Vec::new())));
        let lines = Arc::clone(&log);
        let config =
            configure(Config::default().sample_rate(RATE).seed(1).log(move |_, line| lines.lock().push(line.into())));
        let (mut manager, mixer, refiller) = match output {
            Output::Mixer => Manager::with_mixer(config).map(|(manager, mixer)| (manager, Some(mixer), None)),
            Output::Buffers => Manager::with_buffers(config, Box::new(device.clone()))
                .map(|(manager, refiller)| (manager, None, Some(refiller))),
        }
        .unwrap();
        manager.add_file_layer("disk", Arc::new(disk.clone()));
        let mut rig = Self { manager, mixer, refiller, device, disk, log, now_ms: START_MS, heard: Vec::new() };
        rig.load(ini);
        rig
    }

    pub fn started(mut self) -> Self {
        self.tick_after(0);
        self
    }

    /// Loads sections written as `[GUN] Limit=2; Priority=50 [BOOM] Volume=80`, and lists each as a sound.
    pub fn load(&mut self, ini: &str) {
        let text = ini_text("SoundList", ini);
        self.manager.load_ini(&[IniFile::new("SOUND.INI", text.as_bytes())]).unwrap();
        self.warnings();
    }

    pub fn id(&self, sound: &str) -> SoundId {
        self.find(sound).unwrap()
    }

    #[track_caller]
    pub fn ask(&mut self, sound: &str, params: PlayParams) -> Result<PlayId, Reason> {
        let sound = self.id(sound);
        match self.manager.play(sound, params) {
            Ok(play) => Ok(play),
            Err(PlayError::Refused(reason)) => Err(reason),
            Err(error) => panic!("{error}"),
        }
    }

    #[track_caller]
    pub fn start(&mut self, sound: &str) -> PlayId {
        self.start_with(sound, PlayParams::default())
    }

    #[track_caller]
    pub fn start_with(&mut self, sound: &str, params: PlayParams) -> PlayId {
        self.ask(sound, params).unwrap()
    }

    /// Starts a copy at each of `volumes`.
    pub fn start_all(&mut self, sound: &str, volumes: &[f32]) -> Vec<PlayId> {
        volumes.iter().map(|&level| self.start_with(sound, volume(level))).collect()
    }

    pub fn refusal(&mut self, sound: &str) -> Option<Reason> {
        self.ask(sound, PlayParams::default()).err()
    }

    #[track_caller]
    pub fn emit(&mut self, key: u64, sound: &str, params: PlayParams) {
        let sound = self.id(sound);
        self.add_emitter(key, sound, params).unwrap();
    }

    /// Sets a view of 640 by 480 pixels.
    pub fn look_at(&mut self, left: i32, top: i32) {
        self.set_view(left, top, 640, 480).unwrap();
    }

    /// The positions of those of `plays` that are gone.
    pub fn gone(&self, plays: &[PlayId]) -> Vec<usize> {
        (0..plays.len()).filter(|&index| self.state(plays[index]) == Gone).collect()
    }

    /// The output goes on, and the game does nothing.
    pub fn hear(&mut self, ms: u32) {
        self.hear_frames(ms as usize * FRAMES_PER_MS);
    }

    pub fn hear_frames(&mut self, frames: usize) {
        let from = self.heard.len();
        self.heard.resize(from + frames, [0.0; 2]);
        match &mut self.mixer {
            Some(mixer) => mixer.render(&mut self.heard[from..]),
            None => self.device.play_into(&mut self.heard[from..]),
        }
    }

    /// The clock goes on, and the output stands still.
    pub fn tick_after(&mut self, ms: u32) {
        self.now_ms = self.now_ms.wrapping_add(ms);
        self.manager.tick(self.now_ms);
    }

    /// One frame of the game.
    pub fn step(&mut self, ms: u32) {
        self.hear(ms);
        self.tick_after(ms);
    }

    /// Frames of 10 ms, and a shorter one for what is left.
    pub fn run(&mut self, ms: u32) {
        (0..ms).step_by(10).for_each(|done| self.step((ms - done).min(10)));
    }

    /// The game is busy, and only its timer thread runs, every 100 ms.
    pub fn be_busy(&mut self, ms: u32) {
        for _ in 0..ms / 100 {
            self.hear(100);
            self.refill();
        }
        self.now_ms = self.now_ms.wrapping_add(ms);
    }

    pub fn refill(&self) {
        self.refiller.iter().for_each(Refiller::refill);
    }

    /// How long it takes for a change in the audio to be heard.
    pub fn lead_ms(&self) -> u32 {
        if self.mixer.is_some() { 0 } else { LEAD_MS }
    }

    pub fn events(&mut self) -> Vec<Event> {
        std::iter::from_fn(|| self.poll_event()).collect()
    }

    /// The kind and reason of the latest event.
    pub fn outcome(&mut self) -> (EventKind, Option<Reason>) {
        self.events().pop().map(|event| (event.kind, event.reason)).unwrap()
    }

    pub fn warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log.lock())
    }

    /// The gains of a flat sample, `ms` into what was heard.
    pub fn gains_at(&self, ms: u32) -> [f32; 2] {
        self.heard[ms as usize * FRAMES_PER_MS].map(|value| value * 32768.0 / f32::from(FLAT))
    }

    /// The gains of a flat sample once any glide is over.
    pub fn settled_gains(&mut self) -> [f32; 2] {
        self.run(60);
        self.gains_at((self.heard.len() / FRAMES_PER_MS - 1) as u32)
    }

    /// The left side, in 16 bits.
    pub fn left(&self) -> Vec<i16> {
        self.heard.iter().map(|frame| (frame[0] * 32768.0).round() as i16).collect()
    }

    /// The frames up to the last that was not silent.
    pub fn sounded_frames(&self) -> usize {
        self.heard.iter().rposition(|&frame| frame != [0.0; 2]).map_or(0, |last| last + 1)
    }

    /// What was heard since the last story, to the frame. `A` is all of that sample, `A[0..40]` its first 40 ms, `(30)`
    /// is 30 ms of silence, `<A` is A with a ramp of 5 ms at its start, and `?` anything else. Silence at the end is left out.
    pub fn story(&mut self) -> String {
        let ms = |frames: usize| frames as f32 / FRAMES_PER_MS as f32;
        let left = &mut self.left()[..self.sounded_frames()];
        let ramped = undo_ramps(left);
        let mut position = 0;
        let mut words: Vec<String> = Vec::new();
        for run in left.chunk_by(|&a, &b| (a, b) == (0, 0) || a >= 1000 && a.checked_add(1) == Some(b)) {
            let (name, from) = (char::from(b'@'.wrapping_add((run[0] / 1000) as u8)), (run[0] % 1000) as usize);
            words.push(match run.len() {
                len if run[0] == 0 => format!("({})", ms(len)),
                len if len == disk::LETTER_FRAMES as usize && from == 0 => name.into(),
                len if len >= FRAMES_PER_MS => format!("{name}[{}..{}]", ms(from), ms(from + len)),
                _ => "?".into(),
            });
            if let Some(word) = words.last_mut().filter(|_| ramped.contains(&position)) {
                word.insert(0, '<');
            }
            position += run.len();
        }
        words.dedup_by(|word, before| word == "?" && before == "?");
        self.heard.clear();
        words.join(" ")
    }

    pub fn story_after(&mut self, ms: u32) -> String {
        self.run(ms);
        self.story()
    }

    /// Plays a sound to its end, and tells what was heard.
    pub fn story_of(&mut self, sound: &str) -> String {
        let play = self.start(sound);
        while self.state(play) != Gone {
            assert!(self.heard.len() < 60 * RATE as usize, "{sound} does not end");
            self.run(10);
        }
        self.story()
    }
}

/// Finds the letters that begin with a linear ramp of 5 ms, and restores their frames. Returns where they begin.
fn undo_ramps(left: &mut [i16]) -> Vec<usize> {
    const RAMP: usize = 5 * FRAMES_PER_MS;
    let mut starts = Vec::new();
    for start in 0..left.len().saturating_sub(RAMP) {
        let first = i32::from(left[start + RAMP]) - RAMP as i32;
        let is_on_ramp =
            |(frame, &value): (i32, &i16)| ((first + frame) * frame / RAMP as i32).abs_diff(value.into()) <= 1;
        if first >= 1000 && first % 1000 == 0 && (0..).zip(&left[start..start + RAMP]).all(is_on_ramp) {
            (first as i16..).zip(&mut left[start..start + RAMP]).for_each(|(whole, value)| *value = whole);
            starts.push(start);
        }
    }
    starts
}

impl Deref for Rig {
    type Target = Manager;

    fn deref(&self) -> &Manager {
        &self.manager
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Manager {
        &mut self.manager
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("This was on {}.", if self.mixer.is_some() { "the mixer" } else { "host buffers" });
        }
    }
}
