//! Why a play or an emitter could not be heard at its place.

use std::collections::HashMap;

use ts_sound::trace::{Replayer, Scene};
use ts_sound::{Bank, EventKind, Falloff, Reason, Result, Sound, SoundId, SoundType};

use crate::terminal::counted;

/// Explains `reason`, if it means that `sound` was inaudible.
pub fn explain(reason: Reason, sound: &Sound, falloff: Falloff) -> Option<String> {
    Some(match reason {
        Reason::Inaudible if sound.volume == 0.0 => "it has Volume=0".into(),
        Reason::Inaudible => "it was asked for at volume 0".into(),
        Reason::OutOfRange if falloff == Falloff::Original && !sound.has_own_falloff() => {
            "it was too far from the view; with no Range= it fades as in the original game".into()
        }
        Reason::OutOfRange => {
            let from = if sound.sound_type.contains(SoundType::LOCAL) { "centre" } else { "edge" };
            let cells = counted(sound.range as usize, "cell");
            format!("it was beyond its Range of {cells} from the {from} of the view")
        }
        Reason::Shrouded if sound.sound_type.contains(SoundType::UNSHROUDED) => {
            "it was hidden by the shroud, and its Type is heard only in revealed cells".into()
        }
        Reason::Shrouded => "its cell was revealed, and Type=SHROUDED is heard only under the shroud".into(),
        _ => return None,
    })
}

/// Why the emitters of the `idle` sounds were inaudible when they were first due.
///
/// An endless emitter waits without a request while it is inaudible. One with a loop count is refused with the reason,
/// so this replays the scene with a count for each.
pub fn of_emitters(
    idle: &[SoundId],
    scene: &Scene,
    bank: &Bank,
    replayer: &mut Replayer,
) -> Result<HashMap<SoundId, Reason>> {
    let mut reasons = HashMap::new();
    if idle.is_empty() {
        return Ok(reasons);
    }
    let mut bank = bank.clone();
    for &sound in idle {
        bank.edit(sound).loop_count = 1;
    }
    replayer.replay(scene, bank, |event| {
        if let (EventKind::Refused, Some(sound), Some(reason)) = (event.kind, event.subject.sound, event.reason) {
            reasons.entry(sound).or_insert(reason);
        }
    })?;
    Ok(reasons)
}
