//! Parses the words of a line into a call. `trace/text` writes this format.

use std::collections::HashMap;
use std::sync::Arc;

use ts_sound_bank::sounds::{Bank, CHANNELS, SoundId};
use ts_sound_formats::ini::{Quoted, fold};

use super::speech_and_music;
use super::words::{Read, Words, fade, level, one_of, pan, pitch, place, time, unknown, whole};
use crate::engine::{EventKind, Fader, Group, PlayId, PlayParams, View};
use crate::manager::{Call, Change, Lookup};
use crate::samples::Repeat;
use crate::trace::action::{Action, Label, Request, Requested};
use crate::trace::decision::Decision;
use crate::trace::scene::{Kind, Line};
use crate::trace::text::{FALLOFFS, GROUPS, MAX_MS, REASONS};

const VERBS: &str = "play stream silence emitter stop fade-out finish loop leave-loop end-play \
    volume pan move pause resume stop-group pause-group resume-group level \
    duck master channels view pan-width falloff shroud reveal remove-emitter release-emitter move-emitter suspend-emitter resume-emitter \
    clear-emitters speak speech music player sides luck turn end";

/// Parses calls, and assigns an id to each play name that they use.
pub struct Calls<'a> {
    pub kind: Kind,
    bank: &'a Bank,
    names: HashMap<Box<str>, PlayId>,
    /// The sound that the last line named, if the table lacks it.
    pub unlisted: Option<Arc<str>>,
}

impl<'a> Calls<'a> {
    pub fn new(bank: &'a Bank) -> Self {
        Self { kind: Kind::Written, bank, names: HashMap::new(), unlisted: None }
    }

    pub fn name_of(&self, number: PlayId) -> &str {
        self.names.iter().find(|&(_, &known)| known == number).map_or("", |(name, _)| name)
    }

    pub fn read(&mut self, verb: &str, words: &mut Words) -> Read<Line> {
        Ok(match verb {
            "tick" | "look" | "load" | "saw" if self.kind == Kind::Written => {
                return Err(format!("`{verb}` belongs in a trace, whose first line is `trace 1`"));
            }
            "tick" => Line::Tick,
            "saw" => Line::Saw(Arc::new(self.decision(words)?)),
            "shroud" | "reveal" => Line::Reveal(words.next("the cell", whole)?, verb == "reveal"),
            _ => Line::Action(Arc::new(self.action(verb, words)?)),
        })
    }

    /// A line about a sound that the table lacks does nothing.
    fn action(&mut self, verb: &str, words: &mut Words) -> Read<Action> {
        let mut play = |words: &mut Words| words.next("the play's name", |word| self.label(word));
        Ok(match verb {
            "play" | "stream" | "silence" | "emitter" => {
                self.request(verb, words)?.map_or(Action::Reap, Action::Request)
            }
            "stop" => Action::Change(play(words)?, Change::Stop(fade(words)?)),
            "fade-out" => Action::Change(play(words)?, Change::FadeOut(fade(words)?)),
            "loop" => Action::Change(play(words)?, Change::Loop),
            "end-play" => Action::Change(play(words)?, Change::End),
            "finish" => Action::Change(play(words)?, Change::Finish),
            "leave-loop" => Action::Change(play(words)?, Change::LeaveLoop),
            "volume" => Action::Change(play(words)?, Change::Volume(words.next("the level", level)?, fade(words)?)),
            "pan" => Action::Change(play(words)?, Change::Pan(words.next("the pan", pan)?)),
            "move" => Action::Change(play(words)?, Change::Move(words.next("the place", place)?)),
            "pause" | "resume" => match words.next_if_any(|word| self.label(word))? {
                Some(label) => Action::Change(label, Change::Pause(verb == "pause", fade(words)?)),
                None => Action::Call(Call::Pause(verb == "pause")),
            },
            "release-emitter" => Action::ReleaseEmitter(key(words)?, words.option("as", |word| self.number(word))?),
            "spread-retries" => Action::SpreadRetries,
            "luck" => Action::RngPosition(words.next("the number of draws", whole)?),
            "turn" => {
                let (sound, index) = (words.next("the sound", name)?, words.next("the turn", whole)?);
                self.bank.find_stored(&sound).map_or(Action::Reap, |sound| Action::SequenceIndex(sound, index))
            }
            "file" if self.kind == Kind::Traced => {
                Action::File(words.next("the file", name)?, words.option("length", time)?.map(|ms| ms.min(MAX_MS)))
            }
            // A replay has one table from start to end, so a load only frees the voices that have ended.
            "look" | "load" => Action::Reap,
            _ => Action::Call(self.call(verb, words)?),
        })
    }

    fn call(&self, verb: &str, words: &mut Words) -> Read<Call> {
        let group = |words: &mut Words| words.next("the group", |word| one_of(word, &GROUPS));
        let a_level = |words: &mut Words| words.next("the level", level);
        Ok(match verb {
            "stop-group" => Call::StopGroup(group(words)?, fade(words)?),
            "pause-group" | "resume-group" => Call::PauseGroup(group(words)?, verb == "pause-group"),
            "level" => Call::Level(Fader::Level(group(words)?), a_level(words)?, 0),
            "duck" => Call::Level(Fader::Duck(group(words)?), a_level(words)?, fade(words)?),
            "master" => Call::Level(Fader::Master, a_level(words)?, fade(words)?),
            "channels" => Call::Channels(words.next_if_any(channels)?),
            "view" => Call::View(view(words)?),
            "pan-width" => Call::PanWidth(words.next("the width", level)?),
            "falloff" => Call::Falloff(words.next("the falloff", |word| one_of(word, &FALLOFFS))?),
            "remove-emitter" => Call::RemoveEmitter(key(words)?),
            "move-emitter" => Call::MoveEmitter(key(words)?, words.next("the place", place)?),
            "suspend-emitter" | "resume-emitter" => Call::SuspendEmitter(key(words)?, verb == "suspend-emitter"),
            "clear-emitters" => Call::ClearEmitters,
            _ => speech_and_music::call(verb, words, self.kind)?
                .ok_or_else(|| unknown("something that a scene can do", verb, VERBS.split(' ')))?,
        })
    }

    fn request(&mut self, verb: &str, words: &mut Words) -> Read<Option<Request>> {
        let key = (verb == "emitter").then(|| key(words)).transpose()?;
        let name = words.next("the sound", name)?;
        let length = |words: &mut Words| words.option("length", time).map(|ms| ms.unwrap_or(0).min(MAX_MS));
        let repeat = |words: &mut Words| if words.flag("loop") { Repeat::Forever } else { Repeat::Once };
        let what = match (verb, key) {
            (_, Some(key)) => {
                let wait_ms = words.option("wait", time)?;
                self.sound(&name).map(|sound| Requested::Emitter { key, sound, wait_ms })
            }
            ("stream", _) => Some(Requested::Stream {
                name: Arc::clone(&name),
                lookup: if words.flag("exact") { Lookup::Exact } else { Lookup::Sample },
                repeat: repeat(words),
                length_ms: length(words)?,
            }),
            ("silence", _) => Some(Requested::Silence {
                name: Arc::clone(&name),
                repeat: repeat(words),
                length_ms: length(words)?,
                priority: words.option("priority", whole)?.unwrap_or(u8::MAX),
            }),
            _ => self.sound(&name).map(Requested::Sound),
        };
        let mut usual = PlayParams::default().pitch(words.option("pitch", pitch)?.unwrap_or(1.0));
        if verb == "stream" && self.kind == Kind::Written {
            usual.group = Group::Music;
        }
        let params = PlayParams {
            volume: words.option("volume", level)?.unwrap_or(usual.volume),
            pan: words.option("pan", pan)?.unwrap_or(usual.pan),
            group: words.option("group", |word| one_of(word, &GROUPS))?.unwrap_or(usual.group),
            place: words.option("place", place)?,
            fade_in_ms: words.option("fade-in", time)?.unwrap_or(usual.fade_in_ms),
            pitch_percent: usual.pitch_percent,
            skips_attack: words.flag("skip-attack"),
            skips_predelay: self.kind == Kind::Traced && words.flag("skip-predelay"),
            plays_if_silent: words.flag("even-if-silent"),
        };
        let label = match key {
            Some(_) if params.place.is_none() => return Err("an emitter needs a `place=X,Y`".into()),
            Some(_) => None,
            None => match words.option("as", |word| self.number(word))? {
                None if self.kind == Kind::Written => Some(self.number(&name)?),
                given => given,
            },
        };
        let rng_position = words.option("luck", whole)?;
        Ok(what.map(|what| Request { what, params, label, rng_position }))
    }

    fn sound(&mut self, name: &Arc<str>) -> Option<SoundId> {
        let sound = self.bank.find_stored(name);
        self.unlisted = sound.is_none().then(|| Arc::clone(name));
        sound
    }

    fn decision(&mut self, words: &mut Words) -> Read<Decision> {
        Ok(Decision {
            kind: words.next("what happened", |word| one_of(word, &EventKind::NAMES))?,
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

    fn number(&mut self, name: &str) -> Read<PlayId> {
        let next = PlayId(self.names.len() as u32);
        match self.kind {
            Kind::Traced => whole(name).map(PlayId),
            Kind::Written => Ok(*self.names.entry(fold(name)).or_insert(next)),
        }
    }
}

fn key(words: &mut Words) -> Read<u64> {
    words.next("the emitter's number", whole)
}

fn name(word: &str) -> Read<Arc<str>> {
    Ok(word.into())
}

fn channels(word: &str) -> Read<usize> {
    let (least, most) = (CHANNELS.start(), CHANNELS.end());
    let channels = whole(word).ok().filter(|channels| CHANNELS.contains(channels));
    channels.ok_or_else(|| format!("{} is not a number of voices from {least} to {most}", Quoted(word)))
}

fn view(words: &mut Words) -> Read<View> {
    let mut next = |what| words.next(what, whole);
    let [left, top] = [next("the view's left edge")?, next("the view's top edge")?];
    let [width, height] = [next("the view's width")?, next("the view's height")?];
    View::new(left, top, width, height).map_err(|error| error.to_string())
}
