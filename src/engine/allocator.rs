//! The rules for who gets a voice. `Limit=` is applied first, and then `Priority=` decides among the `Channels=`
//! voices.

use std::cmp::Ordering;

use super::events::Reason;
use super::levels::Group;
use super::loudness::Loudness;
use super::plays::Serial;

/// The facts about a play that decide a contest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub(super) serial: Serial,
    pub(super) group: Group,
    pub(super) priority: u8,
    pub(super) loudness: Loudness,
}

/// The result of one contest, from the side of the new play.
#[derive(Clone, Copy, Debug)]
pub(super) enum Contest {
    Unopposed,
    Beats(Serial, Reason),
    LosesTo(Serial, Reason),
}

impl Contest {
    pub(super) fn loser(self) -> Option<Serial> {
        match self {
            Self::Beats(loser, _) => Some(loser),
            _ => None,
        }
    }
}

/// Whether a new play stops an equally loud copy of its sound. `Control=INTERRUPT` makes it do so.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TiePolicy {
    Interrupts,
    Defers,
}

pub(super) trait Claims: Iterator<Item = Claim> + Clone {}
impl<T: Iterator<Item = Claim> + Clone> Claims for T {}

/// The rule for `Limit=`: the new play competes with the quietest copy of its sound that has begun.
pub(super) fn contest_limit(newcomer: Claim, tie_policy: TiePolicy, copies: impl Claims, limit: usize) -> Contest {
    if copies.clone().count() < limit {
        return Contest::Unopposed;
    }
    let Some(copy) = oldest_of_quietest(copies, |quietest, copy| !copy.is_above(quietest)) else {
        return Contest::Unopposed;
    };
    if copy.loudness.is_within_a_percent_of(newcomer.loudness) {
        match tie_policy {
            TiePolicy::Interrupts => Contest::Beats(copy.serial, Reason::Interrupt),
            TiePolicy::Defers => Contest::LosesTo(copy.serial, Reason::Limit),
        }
    } else if newcomer.loudness.is_above(copy.loudness) {
        Contest::Beats(copy.serial, Reason::Limit)
    } else {
        Contest::LosesTo(copy.serial, Reason::Limit)
    }
}

/// The rule for `Priority=`: when no voice is free, the new play competes with the weakest play that holds one.
/// `stopped` is the copy that `Limit=` has just stopped, if any.
pub(super) fn contest_voice(newcomer: Claim, holders: &[Claim], stopped: Option<Serial>, channels: usize) -> Contest {
    if holders.len() < channels || stopped.is_some_and(|copy| holders.iter().any(|holder| holder.serial == copy)) {
        return Contest::Unopposed;
    }
    match first_to_give_way(holders) {
        None => Contest::Unopposed,
        Some(holder) if outranks(newcomer, holder) => Contest::Beats(holder.serial, Reason::Priority),
        Some(holder) => Contest::LosesTo(holder.serial, Reason::Priority),
    }
}

/// The weakest holder. It has the lowest priority, and is the oldest of those that are about as quiet as the quietest.
pub(super) fn first_to_give_way(holders: &[Claim]) -> Option<Claim> {
    let lowest = holders.iter().map(|holder| holder.priority).min()?;
    let weakest = holders.iter().copied().filter(move |holder| holder.priority == lowest);
    oldest_of_quietest(weakest, |quietest, holder| !quietest.is_over_a_tenth_below(holder))
}

fn oldest_of_quietest(claims: impl Claims, ties: impl Fn(Loudness, Loudness) -> bool) -> Option<Claim> {
    let quietest = claims.clone().map(|claim| claim.loudness).reduce(Loudness::min)?;
    claims.filter(|claim| ties(quietest, claim.loudness)).min_by_key(|claim| claim.serial)
}

/// A higher `Priority=` wins. At equal priority, the holder loses only if it is more than a tenth quieter.
fn outranks(newcomer: Claim, holder: Claim) -> bool {
    match newcomer.priority.cmp(&holder.priority) {
        Ordering::Greater => true,
        Ordering::Equal => holder.loudness.is_over_a_tenth_below(newcomer.loudness),
        Ordering::Less => false,
    }
}
