//! The call that a line's words make. `trace/text.rs` writes what this reads.

use std::collections::HashMap;
use std::sync::Arc;

use ts_sound_bank::sounds::CHANNELS;
use ts_sound_formats::ini::{Quoted, fold};

use super::Kind;
use super::words::{Read, Words, level, one_of, pan, place, time, unknown, whole};
use crate::engine::{Fader, View};
use crate::engine::{Group, PlayParams};
use crate::trace::{Call, Change, Decision, GROUPS, KINDS, Label, MAX_MS, REASONS, Request, Source};

const VERBS: &str = "play stream silence emitter stop finish leave-loop volume pan move pause resume stop-group level \
    duck master channels view shroud reveal remove-emitter move-emitter suspend-emitter resume-emitter \
    clear-emitters luck turn end";

/// Reads calls, and numbers the names that they give to plays.
pub struct Calls {
    pub kind: Kind,
    names: HashMap<Box<str>, u32>,
}

impl Calls {
    pub fn new() -> Self {
        Self { kind: Kind::Written, names: HashMap::new() }
    }

    pub fn name_of(&self, number: u32) -> &str {
        self.names.iter().find(|&(_, &known)| known == number).map_or("", |(name, _)| name)
    }

    pub fn read(&mut self, verb: &str, words: &mut Words) -> Read<Call> {
        let key = |words: &mut Words| words.next("the emitter's number", whole);
        let group = |words: &mut Words| words.next("the group", |word| one_of(word, &GROUPS));
        let a_level = |words: &mut Words| words.next("the level", level);
        let a_place = |words: &mut Words| words.next("the place", place);
        let fade = |words: &mut Words| words.option("fade", time).map(Option::unwrap_or_default);
        let mut play = |words: &mut Words| words.next("the play's name", |word| self.label(word));
        Ok(match verb {
            "play" | "stream" | "silence" | "emitter" => Call::Request(Arc::new(self.request(verb, words)?)),
            "stop" => Call::Change(play(words)?, Change::Stop(fade(words)?)),
            "finish" => Call::Change(play(words)?, Change::Finish),
            "leave-loop" => Call::Change(play(words)?, Change::LeaveLoop),
            "volume" => Call::Change(play(words)?, Change::Volume(a_level(words)?)),
            "pan" => Call::Change(play(words)?, Change::Pan(words.next("the pan", pan)?)),
            "move" => Call::Change(play(words)?, Change::Move(a_place(words)?)),
            "pause" | "resume" => match words.next_if_any(|word| self.label(word))? {
                Some(label) => Call::Change(label, Change::Pause(verb == "pause")),
                None => Call::Pause(verb == "pause"),
            },
            "stop-group" => Call::StopGroup(group(words)?, fade(words)?),
            "level" => Call::Level(Fader::Level(group(words)?), a_level(words)?, 0),
            "duck" => Call::Level(Fader::Duck(group(words)?), a_level(words)?, fade(words)?),
            "master" => Call::Level(Fader::Master, a_level(words)?, fade(words)?),
            "channels" => Call::Channels(words.next_if_any(channels)?),
            "view" => Call::View(view(words)?),
            "shroud" | "reveal" => Call::Reveal(words.next("the cell", whole)?, verb == "reveal"),
            "remove-emitter" => Call::RemoveEmitter(key(words)?),
            "move-emitter" => Call::MoveEmitter(key(words)?, a_place(words)?),
            "suspend-emitter" | "resume-emitter" => Call::SuspendEmitter(key(words)?, verb == "suspend-emitter"),
            "clear-emitters" => Call::ClearEmitters,
            "luck" => Call::Luck(words.next("the number of draws", whole)?),
            "turn" => Call::Turn(words.next("the sound", name)?, words.next("the turn", whole)?),
            "tick" | "look" | "load" | "saw" if self.kind == Kind::Written => {
                return Err(format!("`{verb}` belongs in a trace, whose first line is `trace 1`"));
            }
            "tick" => Call::Tick,
            "look" => Call::Look,
            "load" => Call::Load,
            "saw" => Call::Saw(Arc::new(self.decision(words)?)),
            _ => return Err(unknown("something that a scene can do", verb, VERBS.split(' '))),
        })
    }

    fn request(&mut self, verb: &str, words: &mut Words) -> Read<Request> {
        let key = (verb == "emitter").then(|| words.next("the emitter's number", whole)).transpose()?;
        let name = words.next("the sound", name)?;
        let length = |words: &mut Words| words.option("length", time).map(|ms| ms.unwrap_or(0).min(MAX_MS));
        let source = match (verb, key) {
            (_, Some(key)) => Source::Emitter { key, wait_ms: words.option("wait", time)? },
            ("stream", _) => Source::Stream { loops: words.flag("loop"), length_ms: length(words)? },
            ("silence", _) => Source::Silence {
                loops: words.flag("loop"),
                length_ms: length(words)?,
                priority: words.option("priority", whole)?.unwrap_or(u8::MAX),
            },
            _ => Source::Sound,
        };
        let mut usual = PlayParams::default();
        if verb == "stream" && self.kind == Kind::Written {
            usual.group = Group::Music;
        }
        let params = PlayParams {
            volume: words.option("volume", level)?.unwrap_or(usual.volume),
            pan: words.option("pan", pan)?.unwrap_or(usual.pan),
            group: words.option("group", |word| one_of(word, &GROUPS))?.unwrap_or(usual.group),
            place: words.option("place", place)?,
            skips_attack: words.flag("skip-attack"),
        };
        let label = match key {
            Some(_) if params.place.is_none() => return Err("an emitter needs a `place=X,Y`".into()),
            Some(_) => None,
            None => match words.option("as", |word| self.number(word))? {
                None if self.kind == Kind::Written => Some(self.number(&name)?),
                given => given,
            },
        };
        Ok(Request { name, source, params, label, luck: words.option("luck", whole)? })
    }

    fn decision(&mut self, words: &mut Words) -> Read<Decision> {
        Ok(Decision {
            kind: words.next("what happened", |word| one_of(word, &KINDS))?,
            label: words.next("the play's name", |word| self.label(word))?,
            sound: words.next("the sound", name)?,
            reason: words.option("reason", |word| one_of(word, &REASONS))?,
            other: words.option("other", name)?,
            plan: words.option("plan", whole)?,
        })
    }

    fn label(&mut self, word: &str) -> Read<Label> {
        match word.strip_prefix('@') {
            Some(key) => whole(key).map(Label::Emitter),
            None => self.number(word).map(Label::Play),
        }
    }

    fn number(&mut self, name: &str) -> Read<u32> {
        let next = self.names.len() as u32;
        match self.kind {
            Kind::Traced => whole(name),
            Kind::Written => Ok(*self.names.entry(fold(name)).or_insert(next)),
        }
    }
}

fn name(word: &str) -> Read<Arc<str>> {
    Ok(word.into())
}

fn channels(word: &str) -> Read<usize> {
    let (least, most) = (CHANNELS.start(), CHANNELS.end());
    let channels = whole(word).ok().filter(|channels| CHANNELS.contains(channels));
    channels.ok_or_else(|| format!("{} is not a number of voices from {least} to {most}", Quoted(word)))
}

fn view(words: &mut Words) -> Read<[i32; 4]> {
    let mut next = |what| words.next(what, whole);
    let [left, top] = [next("the view's left edge")?, next("the view's top edge")?];
    let [width, height] = [next("the view's width")?, next("the view's height")?];
    View::new(left, top, width, height).map_err(|error| error.to_string())?;
    Ok([left, top, width, height])
}
