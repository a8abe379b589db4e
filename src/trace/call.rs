//! What one line of a scene can say.

use std::sync::Arc;

use crate::engine::{Cycles, Event, EventKind, Fader, Group, Party, Place, Plan, PlayParams, Reason};
use crate::samples::Audio;

#[derive(Clone)]
pub(crate) enum Call {
    Request(Arc<Request>),
    Change(Label, Change),
    StopGroup(Group, u32),
    Pause(bool),
    Level(Fader, f32, u32),
    Channels(Option<usize>),
    /// Left, top, width and height.
    View([i32; 4]),
    Reveal(u32, bool),
    RemoveEmitter(u64),
    MoveEmitter(u64, Place),
    SuspendEmitter(u64, bool),
    ClearEmitters,
    /// How many draws the manager's rng have made.
    Luck(u64),
    /// A sound's place in its `SEQUENTIAL` body.
    Turn(Arc<str>, u32),
    Tick,
    /// The manager looked for voices that had ended, outside a tick.
    Look,
    /// The game loaded its definitions.
    Load,
    /// What the game's manager made of the call before.
    Saw(Arc<Decision>),
}

/// What names a play.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    Play(u32),
    /// Whichever play the emitter has at the time, since a replay may restart it more or less often.
    Emitter(u64),
}

impl Label {
    pub(crate) fn of(play: &Party) -> Self {
        play.emitter.map_or(Self::Play(play.play.0), Self::Emitter)
    }
}

#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) name: Arc<str>,
    pub(crate) source: Source,
    pub(crate) params: PlayParams,
    pub(crate) label: Option<u32>,
    /// The draw that it takes, so that more or fewer emitter restarts before it do not change its luck.
    pub(crate) luck: Option<u64>,
}

#[derive(Clone, Copy)]
pub(crate) enum Source {
    Sound,
    /// One with a wait is not new: it starts at the first view after that, without its attack.
    Emitter {
        key: u64,
        wait_ms: Option<u32>,
    },
    Stream {
        loops: bool,
        length_ms: u32,
    },
    /// Audio that only the game has: a sink or a file image.
    Silence {
        loops: bool,
        length_ms: u32,
        priority: u8,
    },
}

/// What can be done to a play.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Stop(u32),
    Finish,
    LeaveLoop,
    Volume(f32),
    Pan(f32),
    Move(Place),
    Pause(bool),
}

/// An event, less what a replay works out for itself.
#[derive(PartialEq)]
pub(crate) struct Decision {
    pub(crate) kind: EventKind,
    pub(crate) label: Label,
    pub(crate) sound: Arc<str>,
    pub(crate) reason: Option<Reason>,
    pub(crate) other: Option<Arc<str>>,
    /// The [`checksum`] of the voice that it got. A play that was under way when the trace began has none.
    pub(crate) plan: Option<u32>,
}

impl Decision {
    pub(crate) fn of(event: &Event, label: Label) -> Self {
        let name = |party: &Party| party.definition.name.as_str().into();
        let (sound, other) = (name(&event.subject), event.other.as_ref().map(name));
        Self { kind: event.kind, label, sound, reason: event.reason, other, plan: None }
    }
}

/// Sums up all that decides how long a voice lasts. Traces store it, so it must never change.
pub(crate) fn checksum(audio: &Audio, plan: &Plan) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    let mut add = |number: u32| sum.update(&number.to_le_bytes());
    add(plan.pitch_shift.cast_unsigned());
    add(match plan.cycles {
        Cycles::Times(count) => count,
        Cycles::Endless => 0,
        Cycles::OneThenRest => u32::MAX,
    });
    if let Audio::Samples(kit) = audio {
        let mut add_part = |part: &mut dyn Iterator<Item = u8>| {
            for sample in part.map(|index| kit.sample(index)) {
                add(sample.frames as u32);
                add(sample.format.rate);
            }
            add(0);
        };
        add_part(&mut plan.attack.into_iter());
        add_part(&mut plan.body.iter());
        add_part(&mut plan.decay.into_iter());
    }
    sum.finalize()
}
