//! From the lines of a file to a scene.

use std::collections::HashSet;
use std::sync::Arc;

use ts_sound_bank::sounds::Bank;
use ts_sound_formats::ini::{Diagnostic, IniFile, Severity};
use ts_sound_formats::ini::{Quoted, fold};

use super::calls::Calls;
use super::words::{Read, Words, time, whole};
use super::{Kind, Scene, Step};
use crate::trace::{Call, Change, Label, MAX_LINES, MAX_MS, Request, Source, VERSION};

/// Past this many, the file is most likely no scene at all.
const MAX_DIAGNOSTICS: usize = 10;
const MAX_TIMES: u32 = 10_000;

/// The scene is whole unless one of the diagnostics is an error.
pub fn read(file: IniFile, bank: &Bank) -> (Scene, Vec<Diagnostic>) {
    let mut reader =
        Reader { scene: Scene::new(file.name()), calls: Calls::new(), bank, found: Vec::new(), is_new: true };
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
    calls: Calls,
    bank: &'a Bank,
    found: Vec<Diagnostic>,
    /// Nothing but comments has been read.
    is_new: bool,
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
        self.scene.version = version;
        Err(format!("this is version {version} of the format; this ts-sound reads up to {VERSION}"))
    }

    fn read_timed(&mut self, line: u32, ms: u32, words: &mut Words) -> Read<()> {
        let verb = words.next("what happens at this time", |word| Ok(word.to_ascii_lowercase()))?;
        if verb == "end" {
            let earlier = self.scene.end_ms.replace(within_a_day(ms.into())?);
            return earlier.map_or(Ok(()), |_| Err("the scene has an `end` already".into()));
        }
        if self.calls.kind == Kind::Traced && self.scene.steps.last().is_some_and(|last| last.ms > ms) {
            return Err("time goes backwards here".into());
        }
        let call = self.calls.read(&verb, words)?;
        let (times, every_ms) = match (words.option("times", whole)?, words.option("every", time)?) {
            (None, None) => (1, 0),
            (Some(times @ 1..=MAX_TIMES), every_ms) => (times, every_ms.unwrap_or(0)),
            (Some(_), _) => return Err(format!("`times=` goes from 1 to {MAX_TIMES}")),
            (None, Some(_)) => return Err("`every=` needs a `times=`".into()),
        };
        within_a_day(u64::from(ms) + u64::from(times - 1) * u64::from(every_ms))?;
        if self.scene.steps.len() + times as usize > MAX_LINES {
            return Err(format!("the limit of {MAX_LINES} lines, with their repeats, is reached"));
        }
        self.scene.steps.extend((0..times).map(|time| Step { ms: ms + time * every_ms, line, call: call.clone() }));
        Ok(())
    }

    fn finish(mut self) -> (Scene, Vec<Diagnostic>) {
        let mut steps = std::mem::take(&mut self.scene.steps);
        self.scene.kind = self.calls.kind;
        match self.scene.kind {
            Kind::Traced => {
                self.scene.end_ms = self.scene.end_ms.or(Some(steps.last().map_or(0, |last| last.ms)));
                self.check_sounds(&steps, Severity::Warning);
            }
            Kind::Written => {
                steps.sort_by_key(|step| step.ms);
                // A line that was not understood may be the one that a later line needs.
                if self.found.is_empty() {
                    self.check_order(&steps);
                }
                self.check_sounds(&steps, Severity::Error);
                self.check_end(&steps);
                give_each_request_its_luck(&mut steps);
            }
        }
        self.found.sort_by_key(|diagnostic| diagnostic.line);
        (Scene { steps, ..self.scene }, self.found)
    }

    fn check_sounds(&mut self, steps: &[Step], severity: Severity) {
        let mut seen = HashSet::new();
        for step in steps {
            if let Call::Request(request) = &step.call
                && matches!(request.source, Source::Sound | Source::Emitter { .. })
                && !self.has_given_up()
                && seen.insert(fold(&request.name))
                && let Err(mistake) = self.bank.lookup(&request.name)
            {
                self.report(severity, step.line, mistake.to_string());
            }
        }
    }

    /// Finds the lines that would do nothing.
    fn check_order(&mut self, steps: &[Step]) {
        let first_view = steps.iter().position(|step| matches!(step.call, Call::View(_)));
        let mut known = HashSet::new();
        for (at, step) in steps.iter().enumerate() {
            let lacks_view = match &step.call {
                // An emitter waits for it.
                Call::Request(request) if matches!(request.source, Source::Emitter { .. }) => first_view.is_none(),
                Call::Request(request) if request.params.place.is_none() => false,
                Call::Request(_) | Call::Change(_, Change::Move(_)) => first_view.is_none_or(|view| view > at),
                _ => false,
            };
            if lacks_view {
                let mistake = "a place is heard from a view; put a line such as `0 view 0 0 640 400` before this one";
                return self.report(Severity::Error, step.line, mistake.into());
            }
            let needed = match step.call {
                Call::Request(ref request) => {
                    known.extend(request.label.map(Label::Play));
                    if let Source::Emitter { key, .. } = request.source {
                        known.insert(Label::Emitter(key));
                    }
                    continue;
                }
                Call::Change(label, _) => label,
                Call::RemoveEmitter(key) | Call::MoveEmitter(key, _) | Call::SuspendEmitter(key, _) => {
                    Label::Emitter(key)
                }
                _ => continue,
            };
            if known.insert(needed) && !self.has_given_up() {
                let what = match needed {
                    Label::Play(number) => format!("play called {}", Quoted(self.calls.name_of(number))),
                    Label::Emitter(key) => format!("emitter {key}"),
                };
                self.report(Severity::Error, step.line, format!("there is no {what} by this time"));
            }
        }
    }

    fn check_end(&mut self, steps: &[Step]) {
        let (before, after) =
            steps.split_at(steps.partition_point(|step| self.scene.end_ms.is_none_or(|end| step.ms <= end)));
        let reached: HashSet<_> = before.iter().map(|step| step.line).collect();
        if let Some(step) = after.iter().find(|step| !reached.contains(&step.line)) {
            self.report(Severity::Warning, step.line, "the scene has come to its `end` before this line".into());
        }
    }

    fn has_given_up(&self) -> bool {
        self.found.len() >= MAX_DIAGNOSTICS || self.scene.version != VERSION
    }

    fn report(&mut self, severity: Severity, line: u32, message: String) {
        self.found.push(Diagnostic::new(severity, &self.scene.name, line, message));
    }
}

fn within_a_day(ms: u64) -> Read<u32> {
    let ms = u32::try_from(ms).ok().filter(|&ms| ms <= MAX_MS);
    ms.ok_or_else(|| format!("a scene may last {} hours at most", MAX_MS / 3_600_000))
}

/// An edit may restart emitters more or less often. That must not change what the other requests draw.
fn give_each_request_its_luck(steps: &mut [Step]) {
    if steps.iter().any(|step| matches!(step.call, Call::Luck(_))) {
        return;
    }
    let requests = steps.iter_mut().filter_map(|step| match &mut step.call {
        Call::Request(request) => Some(request),
        _ => None,
    });
    for (number, request) in (0..).zip(requests) {
        let Request { luck, .. } = Arc::make_mut(request);
        luck.get_or_insert(number << 32);
    }
}
