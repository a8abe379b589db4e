//! Calls as the lines of a scene.

use std::fmt::{self, Display, Formatter, Write};

use super::{Call, Change, Decision, Label, Request, Source};
use crate::engine::{EventKind, Fader, Group, Place, PlayParams, Reason};

pub(crate) const GROUPS: [(&str, Group); 5] = [
    ("effects", Group::Effects),
    ("system", Group::System),
    ("speech", Group::Speech),
    ("music", Group::Music),
    ("movie", Group::Movie),
];

pub(crate) const KINDS: [(&str, EventKind); 8] = EventKind::NAMES;

pub(crate) const REASONS: [(&str, Reason); 13] = [
    ("limit", Reason::Limit),
    ("interrupt", Reason::Interrupt),
    ("priority", Reason::Priority),
    ("inaudible", Reason::Inaudible),
    ("no-sample", Reason::NoSample),
    ("full", Reason::Full),
    ("no-buffer", Reason::NoBuffer),
    ("channels", Reason::Channels),
    ("finished", Reason::Finished),
    ("stopped", Reason::Stopped),
    ("out-of-range", Reason::OutOfRange),
    ("stalled", Reason::Stalled),
    ("read-failed", Reason::ReadFailed),
];

pub(crate) fn word_for<T: PartialEq>(value: T, words: &[(&'static str, T)]) -> &'static str {
    words.iter().find(|(_, known)| *known == value).expect("every value has a word").0
}

/// A name as one word: as it is if it is plain, and else as a JSON string.
pub(crate) struct Word<'a>(pub(crate) &'a str);

impl Display for Word<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.0.is_empty() && self.0.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)) {
            return f.write_str(self.0);
        }
        f.write_char('"')?;
        self.0.chars().try_for_each(|c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            c if c.is_control() => write!(f, "\\u{:04x}", u32::from(c)),
            c => f.write_char(c),
        })?;
        f.write_char('"')
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Request(request) => request.fmt(f),
            Self::Change(label, change) => match *change {
                Change::Stop(ms) => write!(f, "stop {label}{}", fade(ms)),
                Change::Finish => write!(f, "finish {label}"),
                Change::LeaveLoop => write!(f, "leave-loop {label}"),
                Change::Volume(volume) => write!(f, "volume {label} {volume}"),
                Change::Pan(pan) => write!(f, "pan {label} {pan}"),
                Change::Move(to) => write!(f, "move {label} {}", place(to)),
                Change::Pause(true) => write!(f, "pause {label}"),
                Change::Pause(false) => write!(f, "resume {label}"),
            },
            Self::StopGroup(group, ms) => write!(f, "stop-group {}{}", word_for(*group, &GROUPS), fade(*ms)),
            Self::Pause(true) => f.write_str("pause"),
            Self::Pause(false) => f.write_str("resume"),
            Self::Level(fader, level, ms) => match *fader {
                Fader::Level(group) => write!(f, "level {} {level}", word_for(group, &GROUPS)),
                Fader::Duck(group) => write!(f, "duck {} {level}{}", word_for(group, &GROUPS), fade(*ms)),
                Fader::Master => write!(f, "master {level}{}", fade(*ms)),
            },
            Self::Channels(Some(channels)) => write!(f, "channels {channels}"),
            Self::Channels(None) => f.write_str("channels"),
            Self::View([left, top, width, height]) => write!(f, "view {left} {top} {width} {height}"),
            Self::Reveal(cell, true) => write!(f, "reveal {cell}"),
            Self::Reveal(cell, false) => write!(f, "shroud {cell}"),
            Self::RemoveEmitter(key) => write!(f, "remove-emitter {key}"),
            Self::MoveEmitter(key, to) => write!(f, "move-emitter {key} {}", place(*to)),
            Self::SuspendEmitter(key, true) => write!(f, "suspend-emitter {key}"),
            Self::SuspendEmitter(key, false) => write!(f, "resume-emitter {key}"),
            Self::ClearEmitters => f.write_str("clear-emitters"),
            Self::Luck(draws) => write!(f, "luck {draws}"),
            Self::Turn(sound, turn) => write!(f, "turn {} {turn}", Word(sound)),
            Self::Tick => f.write_str("tick"),
            Self::Look => f.write_str("look"),
            Self::Load => f.write_str("load"),
            Self::Saw(decision) => decision.fmt(f),
        }
    }
}

impl Display for Label {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Play(number) => write!(f, "{number}"),
            Self::Emitter(key) => write!(f, "@{key}"),
        }
    }
}

impl Display for Request {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = Word(&self.name);
        match self.source {
            Source::Sound => write!(f, "play {name}"),
            Source::Emitter { key, wait_ms } => write!(f, "emitter {key} {name}{}", option("wait", wait_ms)),
            Source::Stream { loops, length_ms } => write!(f, "stream {name} length={length_ms}{}", flag("loop", loops)),
            Source::Silence { loops, length_ms, priority } => {
                write!(f, "silence {name} length={length_ms} priority={priority}{}", flag("loop", loops))
            }
        }?;
        let PlayParams { volume, pan, group, place: at, skips_attack } = self.params;
        write!(
            f,
            "{}{}{}{}{}{}{}",
            option("volume", (volume != 1.0).then_some(volume)),
            option("pan", (pan != 0.0).then_some(pan)),
            option("place", at.map(place)),
            option("group", (group != Group::Effects).then(|| word_for(group, &GROUPS))),
            flag("skip-attack", skips_attack),
            option("as", self.label),
            option("luck", self.luck),
        )
    }
}

impl Display for Decision {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "saw {} {} {}{}{}{}",
            word_for(self.kind, &KINDS),
            self.label,
            Word(&self.sound),
            option("reason", self.reason.map(|reason| word_for(reason, &REASONS))),
            option("other", self.other.as_deref().map(Word)),
            option("plan", self.plan),
        )
    }
}

fn option(key: &str, value: Option<impl Display>) -> impl Display {
    fmt::from_fn(move |f| value.iter().try_for_each(|value| write!(f, " {key}={value}")))
}

fn flag(word: &str, is_set: bool) -> impl Display {
    fmt::from_fn(move |f| if is_set { write!(f, " {word}") } else { Ok(()) })
}

fn fade(ms: u32) -> impl Display {
    option("fade", (ms > 0).then_some(ms))
}

fn place(Place { x, y, cell }: Place) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{x},{y},{cell}"))
}
