//! What a game can ask of the playlist. Calls use theme names, so that a trace still replays after the list is
//! reordered.

use std::sync::Arc;

use ts_sound_bank::themes::ThemeId;

use super::choice::Player;

#[derive(Clone)]
pub(crate) enum MusicCall {
    Play(Cue<Arc<str>>),
    Queue(Cue<Arc<str>>),
    Stop(StopFade),
    Options(MusicOptions),
    Pause(bool),
    Loading(bool),
    /// With no theme, ends the interruption.
    Interrupt(Option<Arc<str>>),
    Storm {
        is_on: bool,
        glides: bool,
    },
    Player(Player),
    /// This and the next two are only for a trace that begins in mid-game.
    Restore(Box<Position<Arc<str>>>, Option<Current>),
    /// Makes what has been restored so far the theme that an interruption holds.
    RestoreInterruption,
    RestoreWaits(Waits),
    /// The fading theme has ended. Only a trace has this.
    RanOut,
}

/// How long the current theme fades when the music is stopped.
#[derive(Clone, Copy)]
pub(crate) enum StopFade {
    Ms(u32),
    /// THEME.INI's `FadeOut=`.
    FromList,
}

/// The theme that was current when a trace began.
#[derive(Clone)]
pub(crate) struct Current {
    pub(crate) theme: Arc<str>,
    /// It had ended, and no tick had seen that yet.
    pub(crate) is_over: bool,
}

/// What the playlist was counting when a trace began.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Waits {
    pub(crate) fade_ms: u32,
    pub(crate) retry_ms: u32,
    pub(crate) draws: u64,
    pub(crate) has_found_none: bool,
}

/// What the playlist is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cue<T = ThemeId> {
    /// Nothing.
    #[default]
    None,
    /// Whichever theme comes next, and then the list runs on.
    Next,
    /// Nothing, and no theme is queued until a play, a stop or a queue of [`None`](Self::None).
    Quiet,
    /// This theme, whether or not it is allowed.
    Theme(T),
}

impl From<ThemeId> for Cue {
    fn from(theme: ThemeId) -> Self {
        Self::Theme(theme)
    }
}

impl<T> Cue<T> {
    pub(crate) fn try_map<U, E>(&self, convert: impl FnOnce(&T) -> Result<U, E>) -> Result<Cue<U>, E> {
        Ok(match self {
            Self::None => Cue::None,
            Self::Next => Cue::Next,
            Self::Quiet => Cue::Quiet,
            Self::Theme(theme) => Cue::Theme(convert(theme)?),
        })
    }

    pub(super) fn starts_a_theme(&self) -> bool {
        matches!(self, Self::Next | Self::Theme(_))
    }
}

/// The player's switches. Both are off at first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MusicOptions {
    /// The next theme is drawn at random.
    pub shuffle: bool,
    /// Every theme loops.
    pub repeat: bool,
}

/// The playlist's position. An interruption saves it, and restores it afterwards.
#[derive(Clone, Copy)]
pub(crate) struct Position<T = ThemeId> {
    pub(crate) pending: Cue<T>,
    /// The pending theme is to cross-fade with the current one.
    pub(crate) crosses: bool,
    /// The theme that the next one follows.
    pub(crate) last: Option<T>,
    /// `last` could not start.
    pub(crate) has_failed: bool,
    /// `last` is what the game is told is playing.
    pub(crate) is_named: bool,
}

impl<T> Default for Position<T> {
    fn default() -> Self {
        Self { pending: Cue::None, crosses: false, last: None, has_failed: false, is_named: false }
    }
}

impl<T> Position<T> {
    /// Converts the themes. If `convert` does not know the pending theme, the next theme is pending instead.
    pub(super) fn map<U>(&self, convert: impl Fn(&T) -> Option<U>) -> Position<U> {
        let Self { crosses, has_failed, is_named, .. } = *self;
        let pending = self.pending.try_map(|theme| convert(theme).ok_or(())).unwrap_or(Cue::Next);
        Position { pending, crosses, last: self.last.as_ref().and_then(convert), has_failed, is_named }
    }
}
