//! Parses the lines of a file into a scene.

mod calls;
mod speech_and_music;
mod words;

use std::collections::HashSet;
use std::sync::Arc;

use ts_sound_bank::sounds::Bank;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::ini::{self, Diagnostic, IniFile, Quoted, Severity, fold};
pub use words::time as parse_time;

use super::action::{Action, Label, Requested};
use super::scene::{Kind, Scene, Step};
use super::text::{MAX_BYTES, MAX_LINES, MAX_MS, VERSION};
use crate::manager::{Call, Change};
use calls::Calls;
use words::{Read, Words, time, whole};

const BAD_SCENE_LINE: ini::Kind = ini::Kind { name: "bad-scene-line", about: "A line of a scene cannot be used." };
/// With more diagnostics than this, the file is probably not a scene.
const MAX_DIAGNOSTICS: usize = 10;
const MAX_TIMES: u32 = 10_000;

impl Scene {
    /// Parses a scene or a trace, looking up its sounds in `bank`. The result is complete unless one of the diagnostics
    /// is an error.
    pub fn read(file: IniFile, bank: &Bank) -> Result<(Self, Vec<Diagnostic>)> {
        if file.data().len() > MAX_BYTES {
            let limit = format_args!("a scene may be at most {} MiB", MAX_BYTES >> 20);
            return Err(ErrorKind::TooLarge.because(limit).about(file.name()));
        }
        Ok(read(without_cut_character(file), bank))
    }
}

/// A crash can cut a trace inside a character. The rest of the file would then not be recognised as UTF-8.
fn without_cut_character(file: IniFile) -> IniFile {
    match str::from_utf8(file.data()) {
        Err(error) if error.error_len().is_none() && file.data().starts_with(b"trace ") => {
            IniFile::new(file.name(), &file.data()[..error.valid_up_to()])
        }
        _ => file,
    }
}

fn read(file: IniFile, bank: &Bank) -> (Scene, Vec<Diagnostic>) {
    let (scene, calls) = (Scene::new(file.name()), Calls::new(bank));
    let mut reader = Reader {
        scene,
        calls,
        bank,
        version: VERSION,
        unlisted: Vec::new(),
        repeats: Vec::new(),
        lines: 0,
        last_ms: 0,
        found: Vec::new(),
        is_new: true,
    };
    let mut last_line = 0;
    file.for_each_line(|number, _| last_line = number);
    let is_cut = !matches!(file.data(), [.., b'\n' | b'\r'] | [0xFF, 0xFE, .., b'\n' | b'\r', 0]);
    file.for_each_line(|number, line| {
        if is_cut && number == last_line && reader.calls.kind == Kind::Traced {
            reader.report(Severity::Note, number, "the trace breaks off in this line, and is read up to it".into());
        } else if !reader.has_given_up()
            && let Err(mistake) = reader.read_line(number, line)
        {
            reader.report(Severity::Error, number, mistake);
        }
    });
    reader.finish()
}

struct Reader<'a> {
    scene: Scene,
    calls: Calls<'a>,
    bank: &'a Bank,
    version: u32,
    /// The lines that name a sound which the table lacks.
    unlisted: Vec<(u32, Arc<str>)>,
    /// Repeats are expanded last, so that a rejected scene uses no more memory than its text.
    repeats: Vec<Repeat>,
    /// How many timed lines there are, with their repeats.
    lines: usize,
    /// The time of the latest line's last repeat.
    last_ms: u32,
    found: Vec<Diagnostic>,
    /// Whether only comments have been read so far.
    is_new: bool,
}

/// A line's `times=` and `every=`.
struct Repeat {
    first: Step,
    times: u32,
    every_ms: u32,
}

impl Reader<'_> {
    fn read_line(&mut self, number: u32, line: &str) -> Read<()> {
        let mut words = Words::of(line)?;
        if words.is_empty() {
            return Ok(());
        }
        let is_first = std::mem::take(&mut self.is_new);
        let first = words.next("the time", |word| Ok(word.to_ascii_lowercase()))?;
        match first.as_str() {
            "scene" | "trace" if !is_first => return Err(format!("`{first}` must be the first line")),
            "scene" | "trace" => {
                self.calls.kind = if first == "trace" { Kind::Traced } else { Kind::Written };
                self.check_version(words.next("the version", whole)?)?;
            }
            "seed" => self.scene.seed = words.next("the seed", whole)?,
            _ if first.starts_with(char::is_alphabetic) => {
                return Err("a line starts with its time, as in `1.5s play GUN`, or with `;` if it is a comment".into());
            }
            _ => self.read_timed(number, time(&first)?, &mut words)?,
        }
        words.finish()
    }

    fn check_version(&mut self, version: u32) -> Read<()> {
        if (1..=VERSION).contains(&version) {
            return Ok(());
        }
        // The lines that follow would only give false errors.
        self.version = version;
        Err(format!("this is version {version} of the format; this ts-sound reads up to {VERSION}"))
    }

    fn read_timed(&mut self, number: u32, ms: u32, words: &mut Words) -> Read<()> {
        let verb = words.next("what happens at this time", |word| Ok(word.to_ascii_lowercase()))?;
        if verb == "end" {
            let earlier = self.scene.end_ms.replace(within_a_day(ms.into())?);
            return earlier.map_or(Ok(()), |_| Err("the scene has an `end` already".into()));
        }
        if self.calls.kind == Kind::Traced && self.last_ms > ms {
            return Err("time goes backwards here".into());
        }
        let line = self.calls.read(&verb, words)?;
        let (times, every_ms) = match (words.option("times", whole)?, words.option("every", time)?) {
            (None, None) => (1, 0),
            (Some(times @ 1..=MAX_TIMES), every_ms) => (times, every_ms.unwrap_or(0)),
            (Some(_), _) => return Err(format!("`times=` goes from 1 to {MAX_TIMES}")),
            (None, Some(_)) => return Err("`every=` needs a `times=`".into()),
        };
        self.last_ms = within_a_day(u64::from(ms) + u64::from(times - 1) * u64::from(every_ms))?;
        self.lines += times as usize;
        if self.lines > MAX_LINES {
            return Err(format!("the limit of {MAX_LINES} lines, with their repeats, is reached"));
        }
        self.unlisted.extend(self.calls.unlisted.take().map(|name| (number, name)));
        let first = Step { ms, number, line };
        self.repeats.extend((times > 1).then(|| Repeat { first: first.clone(), times, every_ms }));
        self.scene.steps.push(first);
        Ok(())
    }

    fn finish(mut self) -> (Scene, Vec<Diagnostic>) {
        let mut steps = std::mem::take(&mut self.scene.steps);
        self.scene.kind = self.calls.kind;
        match self.scene.kind {
            Kind::Traced => {
                self.scene.end_ms = self.scene.end_ms.or(Some(self.last_ms));
                self.report_unlisted(Severity::Warning);
            }
            Kind::Written => {
                steps.sort_by_key(|step| step.ms);
                // Skip the order check after an error, because a later line may depend on the line that failed.
                if self.found.is_empty() && self.unlisted.is_empty() {
                    self.check_order(&steps);
                }
                self.report_unlisted(Severity::Error);
                self.check_end(&steps);
            }
        }
        if !self.repeats.is_empty() && self.found.iter().all(|found| found.severity != Severity::Error) {
            steps.reserve_exact(self.lines - steps.len());
            for Repeat { first, times, every_ms } in &self.repeats {
                steps.extend((1..*times).map(|time| Step { ms: first.ms + time * every_ms, ..first.clone() }));
            }
            steps.sort_unstable_by_key(|step| (step.ms, step.number));
        }
        self.found.sort_by_key(|diagnostic| diagnostic.line);
        (Scene { steps, ..self.scene }, self.found)
    }

    fn report_unlisted(&mut self, severity: Severity) {
        let mut seen = HashSet::new();
        for (line, name) in std::mem::take(&mut self.unlisted) {
            if !self.has_given_up()
                && seen.insert(fold(&name))
                && let Err(mistake) = self.bank.lookup(&name)
            {
                self.report(severity, line, mistake.to_string());
            }
        }
    }

    /// Finds the lines that would do nothing.
    fn check_order(&mut self, steps: &[Step]) {
        let first_view = steps.iter().position(|step| matches!(step.action(), Some(Action::Call(Call::View(_)))));
        let mut known = HashSet::new();
        for (at, step) in steps.iter().enumerate() {
            let Some(action) = step.action() else { continue };
            let lacks_view = match action {
                // An emitter waits for the first view.
                Action::Request(request) if matches!(request.what, Requested::Emitter { .. }) => first_view.is_none(),
                Action::Request(request) if request.params.place.is_none() => false,
                Action::Request(_) | Action::Change(_, Change::Move(_)) => first_view.is_none_or(|view| view > at),
                _ => false,
            };
            if lacks_view {
                let mistake = "a place is heard from a view; put a line such as `0 view 0 0 640 400` before this one";
                return self.report(Severity::Error, step.number, mistake.into());
            }
            let needed = match *action {
                Action::Request(ref request) => {
                    known.extend(request.label.map(Label::Play));
                    if let Requested::Emitter { key, .. } = request.what {
                        known.insert(Label::Emitter(key));
                    }
                    continue;
                }
                Action::Change(label, _) => label,
                Action::ReleaseEmitter(key, label) => {
                    known.extend(label.map(Label::Play));
                    Label::Emitter(key)
                }
                Action::Call(Call::RemoveEmitter(key) | Call::MoveEmitter(key, _) | Call::SuspendEmitter(key, _)) => {
                    Label::Emitter(key)
                }
                _ => continue,
            };
            if known.insert(needed) && !self.has_given_up() {
                let what = match needed {
                    Label::Play(number) => format!("play called {}", Quoted(self.calls.name_of(number))),
                    Label::Emitter(key) => format!("emitter {key}"),
                };
                self.report(Severity::Error, step.number, format!("there is no {what} by this time"));
            }
        }
    }

    fn check_end(&mut self, steps: &[Step]) {
        let (before, after) =
            steps.split_at(steps.partition_point(|step| self.scene.end_ms.is_none_or(|end| step.ms <= end)));
        let reached: HashSet<_> = before.iter().map(|step| step.number).collect();
        if let Some(step) = after.iter().find(|step| !reached.contains(&step.number)) {
            self.report(Severity::Warning, step.number, "the scene has come to its `end` before this line".into());
        }
    }

    fn has_given_up(&self) -> bool {
        self.found.len() >= MAX_DIAGNOSTICS || self.version != VERSION || self.lines > MAX_LINES
    }

    fn report(&mut self, severity: Severity, line: u32, message: String) {
        let place = ini::Place { file: self.scene.name.as_str().into(), line, column: 1 };
        self.found.push(Diagnostic::new(severity, BAD_SCENE_LINE, message).at(&place));
    }
}

fn within_a_day(ms: u64) -> Read<u32> {
    let ms = u32::try_from(ms).ok().filter(|&ms| ms <= MAX_MS);
    ms.ok_or_else(|| format!("a scene may last {} hours at most", MAX_MS / 3_600_000))
}
