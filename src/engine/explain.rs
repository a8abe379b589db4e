//! Events in words.

use std::fmt::{self, Display, Formatter};

use super::events::{Event, EventKind, PlayInfo, Reason};
use super::plays::MAX_PLAYS;

impl Display for PlayInfo {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.definition.name, self.play)
    }
}

impl Display for Reason {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Limit => "the sound is at its Limit",
            Self::Interrupt => "the sound is at its Limit and has INTERRUPT",
            Self::Priority => "every voice is in use",
            Self::Inaudible => "its volume is 0",
            Self::NoSample => "none of its samples loads",
            Self::Full => return write!(f, "the limit of {MAX_PLAYS} live plays is reached"),
            Self::NoBuffer => "the host could not make a buffer",
            Self::Channels => "Channels was lowered",
            Self::Finished => "it played to its end",
            Self::Stopped => "the game stopped it",
            Self::OutOfRange => "it is out of range of the view",
            Self::Shrouded => "its Type= hides it at this cell, because of the shroud",
            Self::Stalled => "the output has stalled",
            Self::ReadFailed => "its file could not be read",
            Self::LevelZero => "its slider is at 0",
            Self::Muted => "EVA is muted",
            Self::Duplicate => "the same line is already speaking or queued",
            Self::Unlisted => "it is not in [DialogList]",
            Self::QueueFull => "8 lines were waiting",
            Self::Outranked => "only one STANDARD line can be queued, and another line has that slot",
            Self::Interrupted => "another line interrupted",
            Self::Pending => "another theme, or silence, is already queued",
            Self::NotNormal => "it has Normal=no",
            Self::Side => "its Side= leaves the player out",
            Self::Addon => "its RequiredAddon= is not running",
            Self::Scenario => "the campaign has not reached its Scenario=",
        })
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let verb = match self.kind {
            EventKind::Resting => return write!(f, "{} rests for {} ms", self.subject, self.wait_ms),
            EventKind::Started => "started",
            EventKind::Queued => "was queued",
            EventKind::Resumed => "resumed",
            EventKind::Refused => "was refused",
            EventKind::Displaced => "was displaced",
            EventKind::Dropped => "was dropped",
            EventKind::Ended => "ended",
        };
        write!(f, "{} {verb}", self.subject)?;
        if self.wait_ms > 0 {
            write!(f, " after {} ms in the queue", self.wait_ms)?;
        }
        match (self.reason, &self.other) {
            (Some(reason @ Reason::QueueFull), Some(other)) => {
                write!(f, ": {reason}, and {} came", other.definition.name)
            }
            (Some(reason @ (Reason::Outranked | Reason::Interrupted)), Some(other)) => {
                write!(f, ": {reason} ({})", other.definition.name)
            }
            (Some(Reason::NoSample), _) if self.subject.sound.is_none() && !self.subject.group.shares_channels() => {
                f.write_str(": its file is missing or does not decode")
            }
            (Some(reason), Some(other)) => self.explain_contest(f, reason, other),
            (Some(Reason::Inaudible), _) if self.subject.definition.volume == 0.0 => f.write_str(": it has Volume=0"),
            (Some(reason), None) => write!(f, ": {reason}"),
            (None, _) => Ok(()),
        }
    }
}

impl Event {
    fn explain_contest(&self, f: &mut Formatter<'_>, reason: Reason, other: &PlayInfo) -> fmt::Result {
        let (newcomer, holder) = match self.kind {
            EventKind::Displaced => (other, &self.subject),
            _ => (&self.subject, other),
        };
        let newcomer_won = matches!(self.kind, EventKind::Started | EventKind::Resumed | EventKind::Displaced);
        let (new, held) = (&newcomer.definition, &holder.definition);
        let loudness = format_args!("({:.2} against {:.2})", newcomer.loudness, holder.loudness);
        if reason == Reason::Priority {
            write!(f, ": all {} voices are in use, and ", self.channels)?;
        } else {
            write!(f, ": Limit={} is reached, and ", new.limit)?;
        }
        match reason {
            Reason::Interrupt => write!(f, "INTERRUPT lets {newcomer} replace {holder}"),
            Reason::Limit if newcomer_won => write!(f, "{newcomer} is louder than {holder} {loudness}"),
            Reason::Limit => write!(f, "it is no louder than {holder} {loudness}"),
            _ if new.priority != held.priority => {
                write!(f, "{newcomer} has Priority={} against {} of {holder}", new.priority, held.priority)
            }
            _ if newcomer_won => {
                write!(f, "at equal Priority={} {newcomer} is clearly louder than {holder} {loudness}", new.priority)
            }
            _ => write!(f, "at equal Priority={} it is not clearly louder than {holder} {loudness}", new.priority),
        }
    }
}
