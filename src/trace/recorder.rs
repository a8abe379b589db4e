//! Writes a trace, a frame at a time.

use std::collections::{HashMap, HashSet};
use std::fmt::{Display, Write as _};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ts_sound_bank::sounds::Control;
use ts_sound_formats::error::{Error, ErrorKind, Result};

use super::decision::Decision;
use super::snapshot;
use super::text::{self, MAX_BYTES, MAX_LINES, MAX_MS, VERSION};
use crate::driver::{Call, Driver, Journal, Label, Reply, Source};
use crate::engine::{Party, Traced};
use crate::samples::{Audio, Repeat};

/// A longer wait between two ticks decides nothing that the trace does not hold anyway.
const LONGEST_GAP_MS: u32 = 10_000;

/// What is held back for a host that never ticks.
const MAX_UNWRITTEN: usize = 64 << 10;

pub(crate) struct Recorder {
    path: PathBuf,
    file: File,
    unwritten: String,
    bytes: usize,
    lines: usize,
    now_ms: u32,
    /// The cells that the trace has called shrouded.
    hidden: HashSet<u32>,
    /// What the trace has said of the files of speech and music.
    files: HashMap<Arc<str>, Option<u32>>,
}

impl Recorder {
    /// Makes the file, and tells it how things stand.
    pub(crate) fn start(path: &Path, driver: &mut Driver) -> Result<Self> {
        let mut recorder = Self {
            path: path.into(),
            file: File::create(path).map_err(|error| ErrorKind::Io.because(error).about(path.display()))?,
            unwritten: format!("trace {VERSION}\nseed {}\n", driver.engine().seed()),
            bytes: 0,
            lines: 2,
            now_ms: 0,
            hidden: HashSet::new(),
            files: HashMap::new(),
        };
        recorder.flush()?;
        driver.keep_journal(true);
        recorder.write_snapshot(driver);
        Ok(recorder)
    }

    /// Has `driver` carry out a call, and writes it down with what came of it. Gives the reply, and whether the trace
    /// can go on. Each tick writes the frame before it, so a crash loses one frame at most.
    pub(crate) fn apply(&mut self, mut call: Call, driver: &mut Driver) -> (Result<Reply>, Result<()>) {
        let is_due = matches!(call, Call::Tick(_)) || self.unwritten.len() > MAX_UNWRITTEN;
        let flushed = if is_due { self.flush() } else { Ok(()) };
        match &mut call {
            Call::Request(request) => request.luck = Some(driver.engine().luck()),
            Call::Change(label @ Label::Play(_), _) => {
                let party = driver.play_of(*label).and_then(|play| driver.engine().party(play));
                *label = party.as_ref().map_or(*label, Label::of);
            }
            _ => {}
        }
        let reply = driver.apply(&call);
        let written = flushed.and_then(|()| self.write_outcome(call, &reply, driver));
        (reply, written)
    }

    /// What fails to be written is not tried again, so that no line comes twice.
    pub(crate) fn flush(&mut self) -> Result<()> {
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
        written
    }

    fn write_outcome(&mut self, mut call: Call, reply: &Result<Reply>, driver: &mut Driver) -> Result<()> {
        if let Call::Tick(_) = call {
            self.now_ms += driver.engine().elapsed_ms().min(LONGEST_GAP_MS);
            if self.now_ms > MAX_MS {
                return Err(self.past_limit(format_args!("{} hours", MAX_MS / 3_600_000)));
            }
        }
        let mut journal = Journal::default();
        driver.take_journal(&mut journal);
        let (looked, decided) = journal.events.split_at(if let Call::Tick(_) = call { 0 } else { journal.looked });
        if !looked.is_empty() {
            self.write(text::call(&Call::Look, driver.bank()));
            self.write_decisions(looked);
        }
        match (&mut call, reply, decided.last()) {
            (Call::Look, ..) | (_, Err(_) | Ok(Reply::Became(None)), _) => return Ok(()),
            (Call::Change(_, change), Ok(Reply::Became(Some(instead))), _) => *change = *instead,
            (_, _, Some(Traced { event, audio, .. })) => describe(&mut call, &event.subject, audio.as_ref()),
            _ => {}
        }
        self.write_findings(&journal, driver);
        self.write_shroud(&journal);
        self.write(text::call(&call, driver.bank()));
        self.write_decisions(decided);
        Ok(())
    }

    fn write_snapshot(&mut self, driver: &mut Driver) {
        snapshot::settings(driver).iter().for_each(|call| self.write(text::call(call, driver.bank())));
        let mut journal = Journal::default();
        let speech_and_music = snapshot::speech_and_music(driver);
        let is_theirs = |play| speech_and_music.iter().any(|(_, started)| *started == Some(play));
        for play in driver.engine().live().into_iter().filter(|play| !is_theirs(play.party.play)) {
            let has_voice = driver.engine().voice_of(play.party.play).is_some();
            let Some((mut request, then)) = snapshot::restart(&play, driver).filter(|_| has_voice) else { continue };
            // A replay asks about its cell, and must find it as it is.
            driver.ask_about_shroud(play.party.play);
            driver.take_journal(&mut journal);
            self.write_shroud(&journal);
            describe(&mut request, &play.party, play.audio.as_ref());
            self.write(text::call(&request, driver.bank()));
            self.write(Decision::under_way(&play.party));
            then.iter().for_each(|call| self.write(text::call(call, driver.bank())));
        }
        for (call, started) in &speech_and_music {
            match call {
                Call::File(..) => self.write_finding(call, driver),
                _ => self.write(text::call(call, driver.bank())),
            }
            let started = started.and_then(|play| driver.engine().party(play));
            started.iter().for_each(|play| self.write(Decision::under_way(play)));
        }
        snapshot::the_rest(driver).iter().for_each(|call| self.write(text::call(call, driver.bank())));
    }

    fn write_findings(&mut self, journal: &Journal, driver: &Driver) {
        journal.findings.iter().for_each(|finding| self.write_finding(finding, driver));
    }

    /// What is known of a file is written once.
    fn write_finding(&mut self, finding: &Call, driver: &Driver) {
        if !matches!(finding, Call::File(name, length) if self.files.insert(Arc::clone(name), *length) == Some(*length))
        {
            self.write(text::call(finding, driver.bank()));
        }
    }

    fn write_shroud(&mut self, journal: &Journal) {
        for &(cell, is_revealed) in &journal.shroud {
            if if is_revealed { self.hidden.remove(&cell) } else { self.hidden.insert(cell) } {
                self.write(text::shroud(cell, is_revealed));
            }
        }
    }

    fn write_decisions(&mut self, events: &[Traced]) {
        events.iter().for_each(|traced| self.write(Decision::of(traced, Label::of(&traced.event.subject))));
    }

    fn write(&mut self, line: impl Display) {
        self.lines += 1;
        writeln!(self.unwritten, "{} {line}", self.now_ms).expect("a string takes whatever is written");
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

/// Adds to a request what is known once its play is made. Silence stands in for audio that only the game has.
fn describe(call: &mut Call, play: &Party, audio: Option<&Audio>) {
    let Call::Request(request) = call else { return };
    let (frames, rate) = match audio.filter(|_| play.sound.is_none()) {
        Some(Audio::Samples(samples)) => (samples.sample(0).frames, samples.sample(0).format.rate),
        Some(Audio::Ring(ring)) => (ring.likely_end(0), ring.format().rate),
        None => (0, 1),
    };
    let length = (frames.saturating_mul(1000) / u64::from(rate)).min(MAX_MS.into()) as u32;
    match &mut request.source {
        Source::Emitter { .. } => return,
        Source::Sound(_) => {}
        Source::Stream { length_ms, .. } | Source::Silence { length_ms, .. } => *length_ms = length,
        source @ (Source::Image { .. } | Source::Sink(_)) => {
            let (name, priority) = (play.definition.name.as_str().into(), play.definition.priority);
            let repeat = if play.definition.control.contains(Control::LOOP) { Repeat::Forever } else { Repeat::Once };
            *source = Source::Silence { name, repeat, length_ms: length, priority };
        }
    }
    request.label = Some(play.play);
}
