//! Formats calls as the lines of a scene.

mod speech_and_music;

#[cfg(feature = "scenes")]
pub(super) use speech_and_music::{CUES, SWITCH};
use std::fmt::{self, Display, Formatter, Write};

use ts_sound_bank::sounds::{Bank, SoundId};

use super::action::{Action, Label, Request, Requested};
use super::decision::Decision;
use crate::engine::{Fader, Falloff, Group, Place, PlayParams, Reason};
use crate::manager::{Call, Change, Lookup};
use crate::samples::Repeat;

/// The version of the scene format that is written, and the latest that is read.
pub(super) const VERSION: u32 = 1;

/// The limits of a scene. A trace stops short of them, so that every trace can be opened.
pub(super) const MAX_BYTES: usize = 256 << 20;
pub(super) const MAX_LINES: usize = 10_000_000;
pub(super) const MAX_MS: u32 = 24 * 60 * 60 * 1000;

pub(super) const GROUPS: [(&str, Group); 5] = [
    ("effects", Group::Effects),
    ("system", Group::System),
    ("speech", Group::Speech),
    ("music", Group::Music),
    ("movie", Group::Movie),
];

pub(super) const FALLOFFS: [(&str, Falloff); 2] = [("range", Falloff::Range), ("original", Falloff::Original)];

pub(super) const REASONS: [(&str, Reason); 25] = [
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
    ("level-zero", Reason::LevelZero),
    ("muted", Reason::Muted),
    ("duplicate", Reason::Duplicate),
    ("unlisted", Reason::Unlisted),
    ("queue-full", Reason::QueueFull),
    ("outranked", Reason::Outranked),
    ("interrupted", Reason::Interrupted),
    ("pending", Reason::Pending),
    ("not-normal", Reason::NotNormal),
    ("side", Reason::Side),
    ("addon", Reason::Addon),
    ("scenario", Reason::Scenario),
];

pub(super) fn word_for<T: PartialEq>(value: T, words: &[(&'static str, T)]) -> &'static str {
    words.iter().find(|(_, known)| *known == value).expect("every value has a word").0
}

/// Formats a name as one word: unchanged if it is plain, and otherwise as a JSON string.
struct Word<'a>(&'a str);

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

pub(super) fn action(action: &Action, bank: &Bank) -> impl Display {
    fmt::from_fn(move |f| match *action {
        Action::Call(ref it) => call(f, it),
        Action::Request(ref it) => request(f, it, bank),
        Action::Change(label, change) => match change {
            Change::Stop(ms) => write!(f, "stop {label}{}", fade(ms)),
            Change::FadeOut(ms) => write!(f, "fade-out {label}{}", fade(ms)),
            Change::Finish => write!(f, "finish {label}"),
            Change::Loop => write!(f, "loop {label}"),
            Change::LeaveLoop => write!(f, "leave-loop {label}"),
            Change::End => write!(f, "end-play {label}"),
            Change::Volume(volume, ms) => write!(f, "volume {label} {volume}{}", fade(ms)),
            Change::Pan(pan) => write!(f, "pan {label} {pan}"),
            Change::Move(to) => write!(f, "move {label} {}", place(to)),
            Change::Pause(true, ms) => write!(f, "pause {label}{}", fade(ms)),
            Change::Pause(false, ms) => write!(f, "resume {label}{}", fade(ms)),
        },
        Action::ReleaseEmitter(key, label) => {
            write!(f, "release-emitter {key}{}", option("as", label.map(Label::Play)))
        }
        Action::SpreadRetries => f.write_str("spread-retries"),
        Action::Reap => f.write_str("look"),
        Action::File(ref name, length_ms) => write!(f, "file {}{}", Word(name), option("length", length_ms)),
        Action::RngPosition(draws) => write!(f, "luck {draws}"),
        Action::SequenceIndex(sound, index) => write!(f, "turn {} {index}", name(sound, bank)),
    })
}

fn call(f: &mut Formatter<'_>, call: &Call) -> fmt::Result {
    match *call {
        Call::Request(..) | Call::Change(..) | Call::ReleaseEmitter(_) => {
            unreachable!("these calls have their own actions")
        }
        Call::PauseGroup(group, true) => write!(f, "pause-group {}", word_for(group, &GROUPS)),
        Call::PauseGroup(group, false) => write!(f, "resume-group {}", word_for(group, &GROUPS)),
        Call::PanWidth(width) => write!(f, "pan-width {width}"),
        Call::Falloff(falloff) => write!(f, "falloff {}", word_for(falloff, &FALLOFFS)),
        Call::StopGroup(group, ms) => write!(f, "stop-group {}{}", word_for(group, &GROUPS), fade(ms)),
        Call::Pause(true) => f.write_str("pause"),
        Call::Pause(false) => f.write_str("resume"),
        Call::Level(Fader::Level(group), level, _) => write!(f, "level {} {level}", word_for(group, &GROUPS)),
        Call::Level(Fader::Duck(group), level, ms) => {
            write!(f, "duck {} {level}{}", word_for(group, &GROUPS), fade(ms))
        }
        Call::Level(Fader::Master, level, ms) => write!(f, "master {level}{}", fade(ms)),
        Call::Channels(Some(channels)) => write!(f, "channels {channels}"),
        Call::Channels(None) => f.write_str("channels"),
        Call::View(view) => {
            let [left, top, width, height] = view.rectangle();
            write!(f, "view {left} {top} {width} {height}")
        }
        Call::RemoveEmitter(key) => write!(f, "remove-emitter {key}"),
        Call::MoveEmitter(key, to) => write!(f, "move-emitter {key} {}", place(to)),
        Call::SuspendEmitter(key, true) => write!(f, "suspend-emitter {key}"),
        Call::SuspendEmitter(key, false) => write!(f, "resume-emitter {key}"),
        Call::ClearEmitters => f.write_str("clear-emitters"),
        Call::Speech(ref call) => speech_and_music::speech(f, call),
        Call::Music(ref call) => speech_and_music::music(f, call),
        Call::Sides(ref sides) => {
            f.write_str("sides")?;
            sides.names().iter().try_for_each(|side| write!(f, " {}", Word(side)))
        }
        Call::Tick(_) => f.write_str("tick"),
    }
}

pub(super) fn shroud(cell: u32, is_revealed: bool) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{} {cell}", if is_revealed { "reveal" } else { "shroud" }))
}

fn request(f: &mut Formatter<'_>, request: &Request, bank: &Bank) -> fmt::Result {
    let loops = |repeat| flag("loop", repeat == Repeat::Forever);
    match request.what {
        Requested::Sound(sound) => write!(f, "play {}", name(sound, bank)),
        Requested::Emitter { key, sound, wait_ms } => {
            write!(f, "emitter {key} {}{}", name(sound, bank), option("wait", wait_ms))
        }
        Requested::Stream { ref name, lookup, repeat, length_ms } => {
            write!(
                f,
                "stream {} length={length_ms}{}{}",
                Word(name),
                loops(repeat),
                flag("exact", lookup == Lookup::Exact)
            )
        }
        Requested::Silence { ref name, repeat, length_ms, priority } => {
            write!(f, "silence {} length={length_ms} priority={priority}{}", Word(name), loops(repeat))
        }
    }?;
    let PlayParams {
        volume,
        pan,
        group,
        place: at,
        fade_in_ms,
        pitch_percent,
        skips_attack,
        skips_predelay,
        plays_if_silent,
    } = request.params;
    let options: [&dyn Display; _] = [
        &option("volume", (volume != 1.0).then_some(volume)),
        &option("pan", (pan != 0.0).then_some(pan)),
        &option("place", at.map(place)),
        &option("group", (group != Group::Effects).then(|| word_for(group, &GROUPS))),
        &option("fade-in", (fade_in_ms > 0).then_some(fade_in_ms)),
        &option("pitch", (pitch_percent != 100).then(|| f32::from(pitch_percent) / 100.0)),
        &flag("skip-attack", skips_attack),
        &flag("skip-predelay", skips_predelay),
        &flag("even-if-silent", plays_if_silent),
        &option("as", request.label.map(Label::Play)),
        &option("luck", request.rng_position),
    ];
    options.iter().try_for_each(|option| option.fmt(f))
}

fn name(sound: SoundId, bank: &Bank) -> Word<'_> {
    Word(&bank.sounds()[sound.index()].name)
}

impl Display for Label {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Play(play) => write!(f, "{}", play.number()),
            Self::Emitter(key) => write!(f, "@{key}"),
        }
    }
}

impl Display for Decision {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "saw {} {} {}{}{}{}",
            self.kind.name(),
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
