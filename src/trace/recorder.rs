//! Writes a trace, a frame at a time.

use std::collections::{HashMap, HashSet};
use std::fmt::{Display, Write as _};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ts_sound_formats::error::{Error, ErrorKind, Result};

use super::action::{Action, Label, Request, Requested, repeat_of};
use super::decision::Decision;
use super::journal::{Finding, Journal};
use super::snapshot;
use super::text::{self, MAX_BYTES, MAX_LINES, MAX_MS, VERSION};
use crate::engine::{PlayId, PlayInfo, Traced};
use crate::manager::{Call, Manager, Playable, Reply};
use crate::music::MusicCall;
use crate::samples::{Audio, Repeat};

/// A longer time between two ticks is recorded as this. No decision depends on the difference.
const LONGEST_GAP_MS: u32 = 10_000;

/// For a host that never ticks, the buffered text is written out at this size.
const MAX_UNWRITTEN: usize = 64 << 10;

pub(super) struct Recorder {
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

impl Manager {
    pub(crate) fn set_trace(&mut self, path: Option<&Path>) -> Result<()> {
        // The new trace may have the same path, so the old one is written out first.
        self.with_recorder(|recorder, _| recorder.flush());
        self.tracing.recorder = path.map(|path| Recorder::start(path, self).map(Box::new)).transpose()?;
        Journal::keep(self, path.is_some());
        Ok(())
    }

    /// Applies a call, and writes it to the trace with its decisions.
    pub(crate) fn apply_and_record(&mut self, call: Call) -> Result<Reply> {
        // Each tick writes out the frame before it, so a crash loses one frame at most.
        let is_tick = matches!(call, Call::Tick(_));
        self.with_recorder(
            |recorder, _| if is_tick || recorder.unwritten.len() > MAX_UNWRITTEN { recorder.flush() } else { Ok(()) },
        );
        let action = action_for(call.clone(), self);
        let reply = self.apply(&call);
        self.with_recorder(|recorder, manager| recorder.write_outcome(action, &reply, manager));
        reply
    }

    /// Frees the voices that have ended, outside any call.
    pub(crate) fn reap_and_record(&mut self) {
        self.reap_finished_voices();
        self.with_recorder(|recorder, manager| recorder.write_outcome(Action::Reap, &Ok(Reply::Done), manager));
    }

    /// Runs `write` if a trace is being recorded. An error ends the trace.
    fn with_recorder(&mut self, write: impl FnOnce(&mut Recorder, &mut Self) -> Result<()>) {
        let Some(mut recorder) = self.tracing.recorder.take() else { return };
        match write(&mut recorder, self) {
            Ok(()) => self.tracing.recorder = Some(recorder),
            Err(error) => {
                Journal::keep(self, false);
                self.warn(&format!("the trace ends here: {error}"));
            }
        }
    }
}

impl Recorder {
    /// Creates the file, and writes the manager's current state to it.
    fn start(path: &Path, manager: &mut Manager) -> Result<Self> {
        let mut recorder = Self {
            path: path.into(),
            file: File::create(path).map_err(|error| ErrorKind::Io.because(error).about(path.display()))?,
            unwritten: format!("trace {VERSION}\nseed {}\n", manager.engine.seed()),
            bytes: 0,
            lines: 2,
            now_ms: 0,
            hidden: HashSet::new(),
            files: HashMap::new(),
        };
        recorder.flush()?;
        Journal::keep(manager, true);
        recorder.write_snapshot(manager);
        Ok(recorder)
    }

    /// Text that fails to be written is dropped, so that no line appears twice.
    fn flush(&mut self) -> Result<()> {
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

    fn write_outcome(&mut self, mut action: Action, reply: &Result<Reply>, manager: &mut Manager) -> Result<()> {
        let is_tick = matches!(action, Action::Call(Call::Tick(_)));
        if is_tick {
            self.now_ms += manager.engine.elapsed_ms().min(LONGEST_GAP_MS);
            if self.now_ms > MAX_MS {
                return Err(self.past_limit(format_args!("{} hours", MAX_MS / 3_600_000)));
            }
        }
        let mut journal = Journal::default();
        journal.take_from(manager);
        let (reaped, decided) = journal.events.split_at(if is_tick { 0 } else { journal.reaped });
        if !reaped.is_empty() {
            self.write_action(&Action::Reap, manager);
            self.write_decisions(reaped);
        }
        match (&mut action, reply, decided.last()) {
            (Action::Reap, ..) | (_, Err(_) | Ok(Reply::Became(None)), _) => return Ok(()),
            (Action::Change(_, change), Ok(Reply::Became(Some(instead))), _) => *change = *instead,
            (Action::Request(request), _, Some(Traced { event, audio, .. })) => {
                describe(request, &event.subject, audio.as_ref());
            }
            _ => {}
        }
        for finding in &journal.findings {
            let action = match finding {
                Finding::File(name, length_ms) => Action::File(Arc::clone(name), *length_ms),
                Finding::ThemeRanOut => Action::Call(Call::Music(MusicCall::RanOut)),
            };
            self.write_action(&action, manager);
        }
        self.write_shroud(&journal);
        self.write_action(&action, manager);
        self.write_decisions(decided);
        Ok(())
    }

    fn write_snapshot(&mut self, manager: &mut Manager) {
        self.write_action(&Action::SpreadRetries, manager);
        for call in snapshot::settings(manager) {
            self.write_action(&Action::Call(call), manager);
        }
        let mut journal = Journal::default();
        let speech_and_music = snapshot::speech_and_music(manager);
        let is_theirs = |play| speech_and_music.iter().any(|(_, started)| *started == Some(play));
        for play in manager.engine.live().into_iter().filter(|play| !is_theirs(play.info.play)) {
            let has_voice = manager.engine.voice_of(play.info.play).is_some();
            let Some((mut request, then)) = snapshot::restart(&play, manager).filter(|_| has_voice) else { continue };
            // A replay asks about the play's cell, and must get the answer that the game would.
            manager.engine.ask_about_shroud(play.info.play, &mut |cell| manager.shroud.is_revealed(cell));
            journal.take_from(manager);
            self.write_shroud(&journal);
            describe(&mut request, &play.info, play.audio.as_ref());
            self.write_action(&Action::Request(request), manager);
            self.write(Decision::under_way(&play.info));
            if let Some(action) = then {
                self.write_action(&action, manager);
            }
        }
        for (action, started) in &speech_and_music {
            self.write_action(action, manager);
            if let Some(play) = started.and_then(|play| manager.engine.info(play)) {
                self.write(Decision::under_way(&play));
            }
        }
        for action in snapshot::the_rest(manager) {
            self.write_action(&action, manager);
        }
    }

    /// A file's length is written only when it is new or has changed.
    fn write_action(&mut self, action: &Action, manager: &Manager) {
        if let Action::File(name, length_ms) = action
            && self.files.insert(Arc::clone(name), *length_ms) == Some(*length_ms)
        {
            return;
        }
        self.write(text::action(action, &manager.bank));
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
        // The manager is being dropped, so there is no log to report an error to.
        let _ = self.flush();
    }
}

/// The line for a call that is about to be applied.
fn action_for(call: Call, manager: &Manager) -> Action {
    let engine = &manager.engine;
    match call {
        Call::Request(playable, params) => {
            let what = match playable {
                Playable::Sound(sound) => Requested::Sound(sound),
                Playable::Emitter { key, sound, wait_ms } => Requested::Emitter { key, sound, wait_ms },
                Playable::Stream { name, lookup, repeat } => Requested::Stream { name, lookup, repeat, length_ms: 0 },
                // `describe` fills this in once the play exists.
                Playable::Decoded { .. } | Playable::Sink(_) => {
                    Requested::Silence { name: Arc::default(), repeat: Repeat::Once, length_ms: 0, priority: 0 }
                }
            };
            Action::Request(Request { what, params, label: None, rng_position: Some(engine.rng_position()) })
        }
        // A small number is no handle, but in a trace it would name a play.
        Call::Change(play, change) if !play.is_well_formed() => Action::Change(Label::Play(PlayId::NONE), change),
        Call::Change(play, change) => {
            Action::Change(engine.info(play).as_ref().map_or(Label::Play(play), Label::of), change)
        }
        Call::ReleaseEmitter(key) => Action::ReleaseEmitter(key, engine.play_of_emitter(key)),
        call => Action::Call(call),
    }
}

/// Adds to a request what is known only once its play exists.
fn describe(request: &mut Request, play: &PlayInfo, audio: Option<&Audio>) {
    let (frames, rate) = match audio.filter(|_| play.sound.is_none()) {
        Some(Audio::Samples(samples)) => (samples.sample(0).frames(), samples.sample(0).format.rate),
        Some(Audio::Ring(ring)) => (ring.likely_end(0), ring.format().rate),
        None => (0, 1),
    };
    let length = (frames.saturating_mul(1000) / u64::from(rate)).min(MAX_MS.into()) as u32;
    let sound = &play.definition;
    match &mut request.what {
        Requested::Emitter { .. } => return,
        Requested::Sound(_) => {}
        Requested::Stream { length_ms, .. } => *length_ms = length,
        silence @ Requested::Silence { .. } => {
            let name = sound.name.as_str().into();
            *silence =
                Requested::Silence { name, repeat: repeat_of(sound), length_ms: length, priority: sound.priority };
        }
    }
    request.label = Some(play.play);
}
