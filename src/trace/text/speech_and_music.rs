//! Formats speech and music calls as the lines of a scene.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use super::{Word, fade, flag, option};
use crate::music::{Cue, MusicCall, MusicOptions, Player, Position, StopFade, Waits};
use crate::speech::{SpeechCall, Stage, Urgency};

pub(in crate::trace) const SWITCH: [(&str, bool); 2] = [("on", true), ("off", false)];
pub(in crate::trace) const CUES: [(&str, Cue<()>); 3] =
    [("none", Cue::None), ("next", Cue::Next), ("quiet", Cue::Quiet)];

pub(super) fn speech(f: &mut Formatter<'_>, call: &SpeechCall) -> fmt::Result {
    let at_once = |urgency| flag("at-once", urgency == Urgency::AtOnce);
    match *call {
        SpeechCall::Speak(ref line, urgency) => write!(f, "speak {}{}", Word(line), at_once(urgency)),
        SpeechCall::Stop { fade_ms } => write!(f, "speech stop{}", fade(fade_ms)),
        SpeechCall::Mute(muted) => write!(f, "speech mute {}", switch(muted)),
        SpeechCall::Side(side) => write!(f, "speech side {}{}", side.index, flag("firestorm", side.firestorm)),
        SpeechCall::Duck(level, ms) => write!(f, "speech duck {level}{}", fade(ms)),
        SpeechCall::UseList(uses_list) => write!(f, "speech list {}", switch(uses_list)),
        SpeechCall::RestoreLine(ref line, stage) => match stage {
            Stage::Waiting(urgency) => write!(f, "speech waiting {}{}", Word(line), at_once(urgency)),
            Stage::Delayed(ms) => write!(f, "speech delayed {} {ms}", Word(line)),
            Stage::Over => write!(f, "speech over {}", Word(line)),
            Stage::Heard => write!(f, "speech heard {}", Word(line)),
        },
        SpeechCall::RestoreWaits { settle_ms, gap_ms, is_ducking } => {
            write!(f, "speech waits settle={settle_ms} gap={gap_ms}{}", flag("ducking", is_ducking))
        }
    }
}

pub(super) fn music(f: &mut Formatter<'_>, call: &MusicCall) -> fmt::Result {
    match *call {
        MusicCall::Play(ref asked) => write!(f, "music play {}", cue(asked)),
        MusicCall::Queue(ref asked) => write!(f, "music queue {}", cue(asked)),
        MusicCall::Stop(StopFade::FromList) => f.write_str("music stop fade"),
        MusicCall::Stop(StopFade::Ms(ms)) => write!(f, "music stop{}", fade(ms)),
        MusicCall::Options(MusicOptions { shuffle, repeat }) => {
            write!(f, "music options{}{}", flag("shuffle", shuffle), flag("repeat", repeat))
        }
        MusicCall::Pause(true) => f.write_str("music pause"),
        MusicCall::Pause(false) => f.write_str("music resume"),
        MusicCall::Loading(is_loading) => write!(f, "music loading {}", switch(is_loading)),
        MusicCall::Interrupt(ref theme) => {
            write!(f, "music interrupt {}", cue(&theme.clone().map_or(Cue::None, Cue::Theme)))
        }
        MusicCall::Storm { is_on, glides } => write!(f, "music storm {}{}", switch(is_on), flag("at-once", !glides)),
        MusicCall::Player(Player { side, mission, firestorm }) => {
            write!(f, "player{}{}{}", option("side", side), option("mission", mission), flag("firestorm", firestorm))
        }
        MusicCall::Restore(ref position, ref current) => {
            let Position { ref pending, crosses, ref last, has_failed, is_named } = **position;
            let is_over = current.as_ref().is_some_and(|current| current.is_over);
            let (current, last) = (current.as_ref().map(|current| Word(&current.theme)), last.as_deref().map(Word));
            write!(f, "music position {}{}{}", cue(pending), option("current", current), option("last", last))?;
            let flags = [("over", is_over), ("crosses", crosses), ("failed", has_failed), ("named", is_named)];
            flags.into_iter().try_for_each(|(word, is_set)| flag(word, is_set).fmt(f))
        }
        MusicCall::RestoreInterruption => f.write_str("music interrupted"),
        MusicCall::RestoreWaits(Waits { fade_ms, retry_ms, draws, has_found_none }) => {
            write!(f, "music waits fade={fade_ms} retry={retry_ms} draws={draws}{}", flag("found-none", has_found_none))
        }
        MusicCall::RanOut => f.write_str("music ran-out"),
    }
}

/// A theme whose name is also a cue word, such as `NEXT`, is written as `theme=NEXT`.
fn cue(cue: &Cue<Arc<str>>) -> impl Display {
    fmt::from_fn(move |f| match cue {
        Cue::None => f.write_str("none"),
        Cue::Next => f.write_str("next"),
        Cue::Quiet => f.write_str("quiet"),
        Cue::Theme(name) if CUES.iter().any(|(word, _)| name.eq_ignore_ascii_case(word)) => write!(f, "theme={name}"),
        Cue::Theme(name) => Word(name).fmt(f),
    })
}

fn switch(is_on: bool) -> &'static str {
    super::word_for(is_on, &SWITCH)
}
