//! Writes a trace, a frame at a time.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use ts_sound_formats::error::{Error, ErrorKind, Result};

use super::{Call, Decision, Label, MAX_BYTES, MAX_LINES, MAX_MS, VERSION, checksum};
use crate::engine::{Engine, EventKind, Party};

/// A longer wait between two ticks decides nothing that the trace does not hold anyway.
const LONGEST_GAP_MS: u32 = 10_000;

/// What is held back for a host that never ticks.
const MAX_UNWRITTEN: usize = 64 << 10;

type Shroud = Box<dyn FnMut(u32) -> bool + Send>;

pub(crate) struct Recorder {
    path: PathBuf,
    file: File,
    unwritten: String,
    /// Where in `unwritten` the latest call starts. The shroud that it asks about is put before it.
    call_at: usize,
    bytes: usize,
    lines: usize,
    now_ms: u32,
    events_seen: u64,
    watch: Arc<Mutex<ShroudWatch>>,
}

/// Stands between the engine and the host's callback.
struct ShroudWatch {
    is_revealed: Shroud,
    hidden: HashSet<u32>,
    news: Vec<Call>,
}

impl Recorder {
    pub(crate) fn create(path: &Path, seed: u32) -> Result<Self> {
        let mut recorder = Self {
            path: path.into(),
            file: File::create(path).map_err(|error| ErrorKind::Io.because(error).about(path.display()))?,
            unwritten: format!("trace {VERSION}\nseed {seed}\n"),
            call_at: 0,
            bytes: 0,
            lines: 2,
            now_ms: 0,
            events_seen: 0,
            watch: Arc::new(Mutex::new(ShroudWatch {
                is_revealed: Box::new(|_| true),
                hidden: HashSet::new(),
                news: Vec::new(),
            })),
        };
        recorder.flush()?;
        Ok(recorder)
    }

    /// Follows `engine` from here on, and listens in on `is_revealed`.
    pub(crate) fn attach(&mut self, engine: &Engine, is_revealed: &mut Shroud) {
        self.events_seen = engine.events_logged();
        let watch = Arc::clone(&self.watch);
        self.watch.lock().is_revealed = std::mem::replace(is_revealed, Box::new(move |cell| watch.lock().ask(cell)));
    }

    /// Gives the host's own callback back.
    pub(crate) fn detach(&mut self, is_revealed: &mut Shroud) {
        std::mem::swap(is_revealed, &mut self.watch.lock().is_revealed);
        self.watch.lock().is_revealed = Box::new(|_| true);
    }

    pub(crate) fn pass_time(&mut self, elapsed_ms: u32) {
        self.note_shroud();
        self.now_ms += elapsed_ms.min(LONGEST_GAP_MS);
    }

    /// Each tick writes the frame before it, so a crash loses one frame at most.
    pub(crate) fn note_call(&mut self, call: Call) -> Result<()> {
        if matches!(call, Call::Tick) || self.unwritten.len() > MAX_UNWRITTEN {
            self.flush()?;
        }
        self.note_shroud();
        if self.now_ms > MAX_MS {
            return Err(self.past_limit(format_args!("{} hours", MAX_MS / 3_600_000)));
        }
        self.call_at = self.unwritten.len();
        self.write(&call);
        Ok(())
    }

    /// Notes that the play just requested has in truth had its voice for some time.
    pub(crate) fn note_under_way(&mut self, play: &Party) {
        let (kind, label, sound) = (EventKind::Started, Label::of(play), play.definition.name.as_str().into());
        self.write(&Call::Saw(Arc::new(Decision { kind, label, sound, reason: None, other: None, plan: None })));
    }

    pub(crate) fn is_behind(&self, engine: &Engine) -> bool {
        self.events_seen != engine.events_logged()
    }

    /// Notes the engine's latest events. Its commands must not have been taken yet.
    pub(crate) fn note_decisions(&mut self, engine: &Engine) {
        for event in engine.events_since(std::mem::replace(&mut self.events_seen, engine.events_logged())) {
            let plan = || engine.starting(event.subject.play).map_or(0, |(audio, plan)| checksum(audio, plan));
            let plan = event.kind.gives_voice().then(plan);
            self.write(&Call::Saw(Arc::new(Decision { plan, ..Decision::of(event, Label::of(&event.subject)) })));
        }
    }

    /// What fails to be written is not tried again, so that no line comes twice.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.note_shroud();
        self.bytes += self.unwritten.len();
        let written = if self.bytes > MAX_BYTES {
            Err(self.past_limit(format_args!("{} MiB", MAX_BYTES >> 20)))
        } else if self.lines > MAX_LINES {
            Err(self.past_limit(format_args!("{MAX_LINES} lines")))
        } else {
            let written = self.file.write_all(self.unwritten.as_bytes());
            written.map_err(|error| ErrorKind::Io.because(error).about(self.path.display()))
        };
        self.unwritten.clear();
        self.call_at = 0;
        written
    }

    fn note_shroud(&mut self) {
        let news = std::mem::take(&mut self.watch.lock().news);
        if !news.is_empty() {
            let latest_call = self.unwritten.split_off(self.call_at);
            news.iter().for_each(|call| self.write(call));
            self.unwritten += &latest_call;
        }
    }

    fn write(&mut self, call: &Call) {
        self.lines += 1;
        writeln!(self.unwritten, "{} {call}", self.now_ms).expect("a string takes whatever is written");
    }

    fn past_limit(&self, limit: std::fmt::Arguments) -> Error {
        ErrorKind::TooLarge.because(format_args!("the limit of {limit} is reached")).about(self.path.display())
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // The manager is going, and its log with it.
        let _ = self.flush();
    }
}

impl ShroudWatch {
    fn ask(&mut self, cell: u32) -> bool {
        let is_revealed = (self.is_revealed)(cell);
        if if is_revealed { self.hidden.remove(&cell) } else { self.hidden.insert(cell) } {
            self.news.push(Call::Reveal(cell, is_revealed));
        }
        is_revealed
    }
}
