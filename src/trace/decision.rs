//! What the game's manager made of a call.

use std::sync::Arc;

use super::action::Label;
use crate::engine::{Cycles, Event, EventKind, PlayInfo, Reason, Traced};
use crate::samples::{Audio, Clip};

/// The part of an event that a trace stores. A replay works out the rest.
#[derive(PartialEq)]
pub(super) struct Decision {
    pub(super) kind: EventKind,
    pub(super) label: Label,
    pub(super) sound: Arc<str>,
    pub(super) reason: Option<Reason>,
    pub(super) other: Option<Arc<str>>,
    /// The [`checksum`] of the voice that it got. A play that was under way when the trace began has none.
    pub(super) plan: Option<u32>,
}

impl Decision {
    pub(super) fn of(traced @ Traced { event, .. }: &Traced, label: Label) -> Self {
        let (sound, other) = (name(&event.subject), event.other.as_ref().map(name));
        // The game may start a sample before decoding has shown its real length.
        let plan = checksum(traced, |clip| clip.stated_frames);
        Self { kind: event.kind, label, sound, reason: recorded_reason(event), other, plan }
    }

    /// Whether `start` gave its voice the same samples as the game did. Traces from version 0.1 have the real lengths.
    #[cfg(feature = "scenes")]
    pub(super) fn has_plan_of(&self, start: &Traced) -> bool {
        self.plan.is_none()
            || self.plan == checksum(start, |clip| clip.stated_frames)
            || self.plan == checksum(start, Clip::frames)
    }

    /// Records that the play just requested already had its voice when the trace began.
    pub(super) fn under_way(play: &PlayInfo) -> Self {
        Self {
            kind: EventKind::Started,
            label: Label::of(play),
            sound: name(play),
            reason: None,
            other: None,
            plan: None,
        }
    }
}

/// The trace format has one reason for a play that could not be heard, and one for a play that no longer can.
fn recorded_reason(event: &Event) -> Option<Reason> {
    match event.reason? {
        Reason::OutOfRange | Reason::Shrouded if event.kind == EventKind::Ended => Some(Reason::OutOfRange),
        Reason::OutOfRange | Reason::Shrouded => Some(Reason::Inaudible),
        reason => Some(reason),
    }
}

fn name(info: &PlayInfo) -> Arc<str> {
    info.definition.name.as_str().into()
}

/// A checksum of everything that decides how long the event's voice lasts. Traces store it, so the calculation must
/// never change. `frames` gives the length of a sample.
fn checksum(traced: &Traced, frames: fn(&Clip) -> u64) -> Option<u32> {
    let (audio, plan) = traced.audio.as_ref().zip(traced.plan)?;
    let mut sum = crc32fast::Hasher::new();
    let mut add = |number: u32| sum.update(&number.to_le_bytes());
    add(plan.pitch_shift.cast_unsigned());
    add(match plan.cycles {
        Cycles::Times(count) => count,
        Cycles::Endless => 0,
        Cycles::OneThenRest => u32::MAX,
    });
    if let Audio::Samples(samples) = audio {
        let mut add_part = |part: &mut dyn Iterator<Item = u8>| {
            for sample in part.map(|index| samples.sample(index)) {
                add(frames(sample) as u32);
                add(sample.format.rate);
            }
            add(0);
        };
        add_part(&mut plan.attack.into_iter());
        add_part(&mut plan.body.iter());
        add_part(&mut plan.decay.into_iter());
    }
    Some(sum.finalize())
}
