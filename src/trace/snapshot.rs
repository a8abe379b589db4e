//! How things stand in mid-game, as the calls that would bring a new manager there.

use ts_sound_bank::sounds::{Control, SoundId};

use crate::driver::{Call, Change, Driver, Label, Request, Source};
use crate::engine::{Engine, Fader, Group, LivePlay, PlayId, PlayState};
use crate::samples::Repeat;
use crate::sides::Sides;

/// Everything that comes before the plays.
pub(super) fn settings(driver: &Driver) -> Vec<Call> {
    let engine = driver.engine();
    // Starts the replay's clock, which here may be running already.
    let mut calls = vec![Call::Tick(0)];
    calls.extend(driver.channels().map(|channels| Call::Channels(Some(channels))));
    let faders = Group::ALL.into_iter().flat_map(|group| [Fader::Level(group), Fader::Duck(group)]);
    let levels = faders.chain([Fader::Master]).map(|fader| (fader, engine.target_level(fader)));
    calls.extend(levels.filter(|&(_, level)| level != 1.0).map(|(fader, level)| Call::Level(fader, level, 0)));
    calls.extend(engine.view().map(Call::View));
    calls
}

/// The request that starts a play over, and what follows it. Nothing if its sound is no longer listed.
pub(super) fn restart(play: &LivePlay, driver: &Driver) -> Option<(Call, Option<Call>)> {
    let LivePlay { party, params, luck, paused, .. } = play;
    let (definition, listed) = (&party.definition, || driver.bank().find(&party.definition.name));
    let (name, priority) = (definition.name.as_str().into(), definition.priority);
    let repeat = if definition.control.contains(Control::LOOP) { Repeat::Forever } else { Repeat::Once };
    let source = match (party.emitter, party.sound) {
        (Some(key), _) => Source::Emitter { key, sound: listed()?, wait_ms: None },
        (None, Some(_)) => Source::Sound(listed()?),
        _ if let Some(lookup) = driver.lookup_of(party.play) => Source::Stream { name, lookup, repeat, length_ms: 0 },
        _ => Source::Silence { name, repeat, length_ms: 0, priority },
    };
    let request = Call::Request(Request { source, params: *params, label: None, luck: Some(*luck) });
    Some((request, paused.then(|| Call::Change(Label::of(party), Change::Pause(true, 0)))))
}

/// The speech queue and the playlist, each call with any play that it starts over.
pub(super) fn speech_and_music(driver: &Driver) -> Vec<(Call, Option<PlayId>)> {
    let (speech, playlist) = (driver.speech(), driver.playlist());
    let is_live = |play| driver.engine().state(play) != PlayState::Gone;
    let speech = speech.snapshot(is_live).into_iter().map(|(call, started)| (Call::Speech(call), started));
    let music = playlist.snapshot(is_live).into_iter().map(|(call, started)| (Call::Music(call), started));
    let mut calls = Vec::new();
    calls.extend((playlist.sides != Sides::default()).then(|| (Call::Sides(playlist.sides.clone()), None)));
    for (call, started) in speech.chain(music) {
        calls.extend(started.map(|(_, file)| (Call::File(file.into(), Some(driver.last_known_length_ms(file))), None)));
        calls.push((call, started.map(|(play, _)| play)));
    }
    calls
}

/// Everything that comes after the plays.
pub(super) fn the_rest(driver: &Driver) -> Vec<Call> {
    let engine = driver.engine();
    let mut calls = silent_emitters(engine);
    let sounds = (0..=u16::MAX).take(driver.bank().sounds().len()).map(SoundId::new);
    calls.extend(sounds.filter(|&sound| engine.turn(sound) > 0).map(|sound| Call::Turn(sound, engine.turn(sound))));
    calls.push(Call::Luck(engine.luck()));
    calls.extend(engine.is_paused().then_some(Call::Pause(true)));
    calls
}

fn silent_emitters(engine: &Engine) -> Vec<Call> {
    let mut calls = Vec::new();
    for (&key, emitter) in engine.emitters() {
        let info = emitter.info(key);
        if info.play.is_none_or(|play| engine.state(play) != PlayState::Playing) {
            let source = Source::Emitter { key, sound: info.sound, wait_ms: engine.emitter_wait_ms(emitter) };
            calls.push(Call::Request(Request {
                source,
                params: emitter.params(),
                label: None,
                luck: Some(engine.luck()),
            }));
            calls.extend(info.suspended.then_some(Call::SuspendEmitter(key, true)));
        }
    }
    calls
}
