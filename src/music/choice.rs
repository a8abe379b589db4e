//! Which themes are allowed, and which comes next.

use ts_sound_bank::themes::{Addon, Theme, ThemeId};

use super::{Playlist, report};
use crate::engine::{EventKind, Reason, Rng};
use crate::streams::Streams;

/// Mixed into the seed, so that the shuffle's draws differ from those of the effects.
const SHUFFLE_SEED: u32 = 0x5EED;

/// Who is playing what, which decides the themes that are allowed. By default there is no player and no campaign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Player {
    /// A position in the rules' `[Sides]`, from 0.
    pub side: Option<usize>,
    /// The mission's number, in a campaign.
    pub mission: Option<u32>,
    /// Whether Firestorm is being played.
    pub firestorm: bool,
}

impl Playlist {
    /// Why the playlist would skip a theme. The file is checked last, because that may be slow.
    pub(crate) fn skip_reason(&self, theme: &Theme, streams: &mut impl Streams) -> Option<Reason> {
        let Player { side, mission, firestorm } = self.player;
        if !theme.is_normal {
            Some(Reason::NotNormal)
        } else if side.is_some_and(|side| !theme.is_for(self.sides.names(), side)) {
            Some(Reason::Side)
        } else if theme.addon == Addon::Unknown || theme.addon == Addon::Firestorm && !firestorm {
            Some(Reason::Addon)
        } else if mission.is_some_and(|mission| i64::from(mission) < theme.scenario.into()) {
            Some(Reason::Scenario)
        } else {
            (!streams.has_file(&theme.file)).then_some(Reason::NoSample)
        }
    }

    pub(super) fn choose_next(&mut self, streams: &mut impl Streams) -> Option<ThemeId> {
        let next = match self.position.last {
            Some(last) if self.loops(last) && !self.position.has_failed => Some(last),
            last if self.options.shuffle => self.draw(last, streams),
            last => self.following(last, streams),
        };
        self.has_found_none = next.is_none();
        next
    }

    fn following(&self, last: Option<ThemeId>, streams: &mut impl Streams) -> Option<ThemeId> {
        let (all, first) = (self.themes.iter(), last.map_or(0, |last| last.index() + 1));
        let mut in_turn = all.clone().skip(first).chain(all.take(first));
        in_turn.find(|(_, theme)| self.admits(theme, streams)).map(|(id, _)| id)
    }

    fn draw(&mut self, last: Option<ThemeId>, streams: &mut impl Streams) -> Option<ThemeId> {
        let mut allowed: Vec<_> =
            self.themes.iter().filter(|(_, theme)| self.admits(theme, streams)).map(|(id, _)| id).collect();
        if allowed.len() > 1 {
            allowed.retain(|&id| Some(id) != last);
            let drawn = Rng::after(self.seed ^ SHUFFLE_SEED, self.draws).below(allowed.len() as u32);
            allowed.swap(0, drawn as usize);
            self.draws = self.draws.wrapping_add(1);
        }
        allowed.first().copied()
    }

    /// Whether a theme is allowed. A skipped theme logs an event, except on retries while no theme is allowed.
    fn admits(&self, theme: &Theme, streams: &mut impl Streams) -> bool {
        let Some(reason) = self.skip_reason(theme, streams) else { return true };
        if !self.has_found_none {
            report(theme, EventKind::Refused, reason, streams);
        }
        false
    }
}
