//! The state of a manager in mid-game, as the lines that would bring a new manager to that state.

use super::action::{Action, Label, Request, Requested, repeat_of};
use crate::engine::{Engine, Fader, Group, Listener, LivePlay, PlayId, PlayState};
use crate::manager::{Call, Change, Manager};
use crate::sides::Sides;

/// Everything that comes before the plays.
pub(super) fn settings(manager: &Manager) -> Vec<Call> {
    let engine = &manager.engine;
    // This starts the replay's clock. The game's clock may be running already.
    let mut calls = vec![Call::Tick(0)];
    calls.extend(manager.channels.map(|channels| Call::Channels(Some(channels))));
    let faders = Group::ALL.into_iter().flat_map(|group| [Fader::Level(group), Fader::Duck(group)]);
    let levels = faders.chain([Fader::Master]).map(|fader| (fader, engine.target_level(fader)));
    calls.extend(levels.filter(|&(_, level)| level != 1.0).map(|(fader, level)| Call::Level(fader, level, 0)));
    calls.extend(
        Group::ALL
            .into_iter()
            .filter(|&group| engine.is_group_paused(group))
            .map(|group| Call::PauseGroup(group, true)),
    );
    let (listener, default) = (engine.listener(), Listener::default());
    calls.extend((listener.pan_width != default.pan_width).then_some(Call::PanWidth(listener.pan_width)));
    calls.extend((listener.falloff != default.falloff).then_some(Call::Falloff(listener.falloff)));
    calls.extend(listener.view.map(Call::View));
    calls
}

/// The request that starts a play again, and any line that follows it. Returns `None` if the sound is no longer listed.
pub(super) fn restart(play: &LivePlay, manager: &Manager) -> Option<(Request, Option<Action>)> {
    let LivePlay { info, params, rng_position, paused, .. } = play;
    let sound = &info.definition;
    let listed = || manager.bank.find(&sound.name);
    let (name, repeat) = (sound.name.as_str().into(), repeat_of(sound));
    let what = match (info.emitter, info.sound, manager.lookup_of(info.play)) {
        (Some(key), ..) => Requested::Emitter { key, sound: listed()?, wait_ms: None },
        (None, Some(_), _) => Requested::Sound(listed()?),
        (None, None, Some(lookup)) => Requested::Stream { name, lookup, repeat, length_ms: 0 },
        (None, None, None) => Requested::Silence { name, repeat, length_ms: 0, priority: sound.priority },
    };
    let request = Request { what, params: *params, label: None, rng_position: Some(*rng_position) };
    Some((request, paused.then(|| Action::Change(Label::of(info), Change::Pause(true, 0)))))
}

/// The speech queue and the playlist. Each line comes with any play that it starts again.
pub(super) fn speech_and_music(manager: &Manager) -> Vec<(Action, Option<PlayId>)> {
    let Manager { speech, playlist, engine, .. } = manager;
    let is_live = |play| engine.state(play) != PlayState::Gone;
    let speech = speech.snapshot(is_live).into_iter().map(|(call, started)| (Call::Speech(call), started));
    let music = playlist.snapshot(is_live).into_iter().map(|(call, started)| (Call::Music(call), started));
    let mut actions = Vec::new();
    if playlist.sides != Sides::default() {
        actions.push((Action::Call(Call::Sides(playlist.sides.clone())), None));
    }
    for (call, started) in speech.chain(music) {
        if let Some((_, file)) = started {
            actions.push((Action::File(file.into(), Some(manager.last_known_length_ms(file))), None));
        }
        actions.push((Action::Call(call), started.map(|(play, _)| play)));
    }
    actions
}

/// Everything that comes after the plays.
pub(super) fn the_rest(manager: &Manager) -> Vec<Action> {
    let engine = &manager.engine;
    let mut actions = silent_emitters(engine);
    let indices = manager.bank.ids().map(|sound| (sound, engine.sequence_index(sound)));
    actions.extend(indices.filter(|&(_, index)| index > 0).map(|(sound, index)| Action::SequenceIndex(sound, index)));
    actions.push(Action::RngPosition(engine.rng_position()));
    actions.extend(engine.is_paused().then_some(Action::Call(Call::Pause(true))));
    actions
}

fn silent_emitters(engine: &Engine) -> Vec<Action> {
    let mut actions = Vec::new();
    for (&key, emitter) in engine.emitters() {
        let info = emitter.info(key);
        if info.play.is_none_or(|play| engine.state(play) != PlayState::Playing) {
            let what = Requested::Emitter { key, sound: info.sound, wait_ms: engine.emitter_wait_ms(emitter) };
            let rng_position = Some(engine.rng_position());
            actions.push(Action::Request(Request { what, params: emitter.params(), label: None, rng_position }));
            actions.extend(info.suspended.then_some(Action::Call(Call::SuspendEmitter(key, true))));
        }
    }
    actions
}
