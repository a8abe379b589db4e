//! Parses the lines about speech and music into calls.

use std::sync::Arc;

use super::words::{Read, Words, fade, level, one_of, time, unknown, whole};
use crate::manager::Call;
use crate::music::{Cue, Current, MusicCall, MusicOptions, Player, Position, StopFade, Waits};
use crate::sides::Sides;
use crate::speech::{SpeechCall, SpeechSide, Stage, Urgency};
use crate::trace::scene::Kind;
use crate::trace::text::{CUES, MAX_MS, SWITCH};

const SPEECH_VERBS: [&str; 5] = ["stop", "mute", "side", "duck", "list"];
const MUSIC_VERBS: [&str; 9] = ["play", "queue", "stop", "options", "pause", "resume", "loading", "interrupt", "storm"];

/// Returns `None` if `verb` is not about speech or music.
pub fn call(verb: &str, words: &mut Words, kind: Kind) -> Read<Option<Call>> {
    Ok(Some(match verb {
        "speak" => Call::Speech(SpeechCall::Speak(line(words)?, urgency(words))),
        "speech" => Call::Speech(speech(words, kind)?),
        "music" => Call::Music(music(words, kind)?),
        "player" => Call::Music(MusicCall::Player(Player {
            side: words.option("side", whole)?,
            mission: words.option("mission", whole)?,
            firestorm: words.flag("firestorm"),
        })),
        "sides" => {
            let names = std::iter::from_fn(|| words.next_if_any(name).transpose()).collect::<Read<Vec<_>>>()?;
            Call::Sides(Sides::new(&names))
        }
        _ => return Ok(None),
    }))
}

fn speech(words: &mut Words, kind: Kind) -> Read<SpeechCall> {
    let verb = words.next("what speech does", |word| Ok(word.to_ascii_lowercase()))?;
    Ok(match (verb.as_str(), kind) {
        ("stop", _) => SpeechCall::Stop { fade_ms: fade(words)? },
        ("mute", _) => SpeechCall::Mute(switch(words)?),
        ("side", _) => SpeechCall::Side(SpeechSide {
            index: words.next("the side's number", whole)?,
            firestorm: words.flag("firestorm"),
        }),
        ("duck", _) => SpeechCall::Duck(words.next("the level", level)?, wait(words, "fade")?),
        ("list", _) => SpeechCall::UseList(switch(words)?),
        ("waiting", Kind::Traced) => SpeechCall::RestoreLine(line(words)?, Stage::Waiting(urgency(words))),
        ("delayed", Kind::Traced) => {
            SpeechCall::RestoreLine(line(words)?, Stage::Delayed(words.next("the delay", time)?))
        }
        ("heard", Kind::Traced) => SpeechCall::RestoreLine(line(words)?, Stage::Heard),
        ("over", Kind::Traced) => SpeechCall::RestoreLine(line(words)?, Stage::Over),
        ("waits", Kind::Traced) => SpeechCall::RestoreWaits {
            settle_ms: wait(words, "settle")?,
            gap_ms: wait(words, "gap")?,
            is_ducking: words.flag("ducking"),
        },
        _ => return Err(unknown("something that speech can do", &verb, SPEECH_VERBS)),
    })
}

fn music(words: &mut Words, kind: Kind) -> Read<MusicCall> {
    let verb = words.next("what the music does", |word| Ok(word.to_ascii_lowercase()))?;
    Ok(match (verb.as_str(), kind) {
        ("play", _) => MusicCall::Play(cue(words)?),
        ("queue", _) => MusicCall::Queue(cue(words)?),
        ("stop", _) if words.flag("fade") => MusicCall::Stop(StopFade::FromList),
        ("stop", _) => MusicCall::Stop(StopFade::Ms(fade(words)?)),
        ("options", _) => {
            MusicCall::Options(MusicOptions { shuffle: words.flag("shuffle"), repeat: words.flag("repeat") })
        }
        ("pause" | "resume", _) => MusicCall::Pause(verb == "pause"),
        ("loading", _) => MusicCall::Loading(switch(words)?),
        ("interrupt", _) => MusicCall::Interrupt(match cue(words)? {
            Cue::Theme(theme) => Some(theme),
            Cue::None => None,
            Cue::Next | Cue::Quiet => return Err("an interruption takes a theme, or `none` to end it".into()),
        }),
        ("storm", _) => MusicCall::Storm { is_on: switch(words)?, glides: !words.flag("at-once") },
        ("position", Kind::Traced) => {
            let position = Position {
                pending: cue(words)?,
                last: words.option("last", name)?,
                crosses: words.flag("crosses"),
                has_failed: words.flag("failed"),
                is_named: words.flag("named"),
            };
            let current = words.option("current", name)?.map(|theme| Current { theme, is_over: words.flag("over") });
            MusicCall::Restore(Box::new(position), current)
        }
        ("interrupted", Kind::Traced) => MusicCall::RestoreInterruption,
        ("waits", Kind::Traced) => MusicCall::RestoreWaits(Waits {
            fade_ms: wait(words, "fade")?,
            retry_ms: wait(words, "retry")?,
            draws: words.option("draws", whole)?.unwrap_or(0),
            has_found_none: words.flag("found-none"),
        }),
        ("ran-out", Kind::Traced) => MusicCall::RanOut,
        _ => return Err(unknown("something that the music can do", &verb, MUSIC_VERBS)),
    })
}

fn cue(words: &mut Words) -> Read<Cue<Arc<str>>> {
    match words.option("theme", name)? {
        Some(theme) => Ok(Cue::Theme(theme)),
        None => words.next("the theme", |word| one_of(word, &CUES).unwrap_or(Cue::Theme(())).try_map(|()| name(word))),
    }
}

fn line(words: &mut Words) -> Read<Arc<str>> {
    words.next("the line", name)
}

fn urgency(words: &mut Words) -> Urgency {
    if words.flag("at-once") { Urgency::AtOnce } else { Urgency::InTurn }
}

fn switch(words: &mut Words) -> Read<bool> {
    words.next("`on` or `off`", |word| one_of(word, &SWITCH))
}

fn wait(words: &mut Words, key: &'static str) -> Read<u32> {
    Ok(words.option(key, time)?.unwrap_or(0).min(MAX_MS))
}

fn name(word: &str) -> Read<Arc<str>> {
    Ok(word.into())
}
