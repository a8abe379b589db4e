//! The playlist: a current theme, at most one that is fading, and one pending request. It is pure: calls and time come
//! in, and it acts through [`Streams`].

mod call;
mod choice;
mod snapshot;

pub use call::{Cue, MusicOptions};
pub(crate) use call::{Current, MusicCall, Position, StopFade, Waits};
pub use choice::Player;
use ts_sound_bank::themes::{Theme, ThemeId, Themes};
use ts_sound_formats::error::Result as Checked;

use crate::engine::{EventKind, Group, LONGEST_STEP_MS, PlayId, PlayParams, Reason};
use crate::samples::Repeat;
use crate::sides::Sides;
use crate::streams::{Streams, Subject};

/// How long the playlist waits after a theme failed to start, or no theme was allowed.
const RETRY_MS: u32 = 1000;
const PAUSE_FADE_MS: u32 = 250;
/// A fade that is in the way is shortened to this.
const HURRY_MS: u32 = 100;

/// What the playlist is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MusicStatus {
    /// Whether a theme is current, paused or fading. It is false while the music's level is 0.
    pub is_playing: bool,
    /// The theme that was started last. It is `None` after a stop, after a failure to start, and when the theme has
    /// ended with none to follow.
    pub theme: Option<ThemeId>,
    /// What follows it.
    pub pending: Cue,
    /// The player's switches.
    pub options: MusicOptions,
    /// Whether the music is paused for a movie.
    pub is_paused: bool,
}

#[derive(Clone, Copy)]
struct Playing {
    theme: ThemeId,
    play: PlayId,
}

#[derive(Clone, Copy)]
struct Fading {
    /// `None` in a replay that begins in mid-fade.
    play: Option<PlayId>,
    left_ms: u32,
}

#[derive(Clone, Copy)]
struct Interruption {
    held: Option<Playing>,
    position: Position,
}

#[derive(Default)]
pub(crate) struct Playlist {
    pub(crate) sides: Sides,
    themes: Themes,
    player: Player,
    options: MusicOptions,
    current: Option<Playing>,
    fading: Option<Fading>,
    position: Position,
    interruption: Option<Interruption>,
    is_paused: bool,
    is_loading: bool,
    is_storm: bool,
    /// The last search found no allowed theme.
    has_found_none: bool,
    retry_ms: u32,
    seed: u32,
    /// How many draws the shuffle has made.
    draws: u64,
}

impl Playlist {
    pub(crate) fn new(seed: u32) -> Self {
        Self { seed, ..Self::default() }
    }

    pub(crate) fn themes(&self) -> &Themes {
        &self.themes
    }

    /// Whether every theme that has a play is in `themes` too.
    pub(crate) fn can_go_on_with(&self, themes: &Themes) -> bool {
        self.plays().all(|playing| themes.named(&self.theme(playing.theme).name).is_some())
    }

    /// Takes a new table, and finds its themes there by name. The caller has checked
    /// [`can_go_on_with`](Self::can_go_on_with).
    pub(crate) fn set_themes(&mut self, themes: Themes) {
        let old = std::mem::replace(&mut self.themes, themes);
        let find = |id: &ThemeId| self.themes.named(&old.themes()[id.index()].name);
        let rebind = |playing: Playing| Some(Playing { theme: find(&playing.theme)?, ..playing });
        self.current = self.current.and_then(rebind);
        self.position = self.position.map(find);
        if let Some(Interruption { held, position }) = &mut self.interruption {
            *held = held.and_then(rebind);
            *position = position.map(find);
        }
    }

    /// The outer error is for a theme that is not listed. The inner one is the reason why the rules refused the call.
    pub(crate) fn apply(&mut self, call: &MusicCall, streams: &mut impl Streams) -> Checked<Result<(), Reason>> {
        match *call {
            MusicCall::Play(ref cue) => return Ok(self.play(cue.try_map(|name| self.themes.lookup(name))?, streams)),
            MusicCall::Queue(ref cue) => return Ok(self.queue(cue.try_map(|name| self.themes.lookup(name))?, streams)),
            MusicCall::Interrupt(Some(ref name)) => return Ok(self.interrupt(self.themes.lookup(name)?, streams)),
            MusicCall::Interrupt(None) => self.end_interruption(streams),
            MusicCall::Stop(StopFade::Ms(ms)) => self.stop(ms, streams),
            MusicCall::Stop(StopFade::FromList) => self.stop(self.themes.fades().fade_out_ms, streams),
            MusicCall::Options(options) => self.set_options(options, streams),
            MusicCall::Pause(paused) => self.set_paused(paused, streams),
            MusicCall::Loading(is_loading) => self.is_loading = is_loading,
            MusicCall::Storm { is_on, glides } => self.set_storm(is_on, glides, streams),
            MusicCall::Player(player) => (self.player, self.has_found_none) = (player, false),
            MusicCall::Restore(ref position, ref current) => self.restore(position, current.as_ref(), streams),
            MusicCall::RestoreInterruption => self.restore_interruption(streams),
            MusicCall::RestoreWaits(waits) => self.restore_waits(waits),
            MusicCall::RanOut => self.fading = None,
        }
        Ok(Ok(()))
    }

    /// Whether a tick has nothing to do.
    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.plays().next().is_none() && self.fading.is_none() && self.retry_ms == 0 && !self.has_more()
    }

    /// Whether another theme is to start.
    pub(crate) fn has_more(&self) -> bool {
        self.position.pending.starts_a_theme()
    }

    /// Whether it would never fall silent by itself.
    #[cfg(feature = "scenes")]
    pub(crate) fn is_endless(&self) -> bool {
        self.has_more() || self.interruption.is_some() || self.current.is_some_and(|it| self.loops(it.theme))
    }

    pub(crate) fn tick(&mut self, elapsed_ms: u32, streams: &mut impl Streams) {
        self.retry_ms = self.retry_ms.saturating_sub(elapsed_ms);
        // The fade normally ends in the output. This countdown ends it in a replay, which has no real output.
        if let Some(it) = &mut self.fading {
            it.left_ms = it.left_ms.saturating_sub(elapsed_ms.min(LONGEST_STEP_MS));
        }
        self.fading.take_if(|it| it.left_ms == 0 || it.play.is_some_and(|play| streams.has_run_out(play)));
        let held = self.interruption.as_mut().map(|it| (&mut it.held, &mut it.position));
        for (playing, position) in held.into_iter().chain([(&mut self.current, &mut self.position)]) {
            if playing.take_if(|playing| !streams.is_live(playing.play)).is_some() {
                position.crosses = false;
                position.is_named &= position.pending != Cue::None;
            }
        }
        let is_its_turn = self.position.crosses || self.current.is_none() && self.fading.is_none();
        let is_held_up = self.is_paused || self.is_loading || self.retry_ms > 0 || streams.is_off(Group::Music);
        if self.has_more() && is_its_turn && !is_held_up {
            self.start_pending(streams);
        }
    }

    pub(crate) fn status(&self, is_off: bool) -> MusicStatus {
        MusicStatus {
            is_playing: !is_off && (self.plays().next().is_some() || self.fading.is_some()),
            theme: self.position.last.filter(|_| self.position.is_named),
            pending: self.position.pending,
            options: self.options,
            is_paused: self.is_paused,
        }
    }

    fn start_pending(&mut self, streams: &mut impl Streams) {
        // An interruption is still set here only if the host has stopped its theme's play directly.
        self.drop_interruption(streams);
        let fade_ms = if std::mem::take(&mut self.position.crosses) { self.themes.fades().cross_fade_ms } else { 0 };
        self.fade_current(fade_ms, streams);
        let theme = match std::mem::replace(&mut self.position.pending, Cue::Next) {
            Cue::Theme(theme) => Some(theme),
            _ => self.choose_next(streams),
        };
        match theme {
            // If the theme cannot start, an event reports it.
            Some(theme) => _ = self.start(theme, fade_ms, streams),
            None => self.retry_ms = RETRY_MS,
        }
    }

    fn play(&mut self, cue: Cue, streams: &mut impl Streams) -> Result<(), Reason> {
        self.stop(0, streams);
        match cue {
            Cue::Theme(theme) if !streams.is_off(Group::Music) => self.start(theme, 0, streams)?,
            Cue::Theme(_) | Cue::Next => self.position.pending = cue,
            Cue::None | Cue::Quiet => {}
        }
        Ok(())
    }

    fn queue(&mut self, cue: Cue, streams: &mut impl Streams) -> Result<(), Reason> {
        if streams.is_off(Group::Music) {
            return Err(self.refuse(cue, Reason::LevelZero, streams));
        }
        if cue.starts_a_theme() && matches!(self.position.pending, Cue::Theme(_) | Cue::Quiet) {
            return Err(self.refuse(cue, Reason::Pending, streams));
        }
        self.drop_pending(self.position.pending, streams);
        self.position.pending = cue;
        let loops = |current: Playing| self.interruption.is_some() || self.loops(current.theme);
        if cue == Cue::Next && self.current.is_some_and(loops) {
            return Ok(());
        }
        if cue != Cue::Next {
            self.drop_interruption(streams);
        }
        let fades = self.themes.fades();
        self.position.crosses =
            cue.starts_a_theme() && fades.cross_fade_ms > 0 && self.current.is_some() && !self.is_paused;
        if !self.position.crosses {
            self.fade_current(fades.fade_out_ms, streams);
        }
        Ok(())
    }

    fn stop(&mut self, fade_ms: u32, streams: &mut impl Streams) {
        self.drop_pending(self.position.pending, streams);
        self.drop_interruption(streams);
        self.fade_current(fade_ms, streams);
        self.position = Position::default();
        self.is_paused = false;
        self.has_found_none = false;
    }

    fn set_options(&mut self, options: MusicOptions, streams: &mut impl Streams) {
        let was_repeating = std::mem::replace(&mut self.options, options).repeat;
        // An interruption's own theme loops whatever the option says.
        let playing = self.interruption.map_or(self.current, |interruption| interruption.held);
        if let Some(Playing { theme, play }) = playing.filter(|_| options.repeat != was_repeating) {
            streams.set_repeat(play, repeat(self.loops(theme)));
        }
    }

    fn set_paused(&mut self, paused: bool, streams: &mut impl Streams) {
        if std::mem::replace(&mut self.is_paused, paused) == paused {
            return;
        }
        if let Some(current) = self.current {
            streams.set_paused(current.play, paused, PAUSE_FADE_MS);
        }
        if paused {
            self.hurry_fade(streams);
        }
    }

    fn set_storm(&mut self, is_on: bool, glides: bool, streams: &mut impl Streams) {
        if std::mem::replace(&mut self.is_storm, is_on) == is_on && glides {
            return;
        }
        let ms = if glides { self.themes.fades().fade_out_ms } else { 0 };
        self.plays().for_each(|Playing { theme, play }| streams.glide_volume(play, self.volume(theme), ms));
    }

    fn interrupt(&mut self, theme: ThemeId, streams: &mut impl Streams) -> Result<(), Reason> {
        if streams.is_off(Group::Music) {
            return Err(self.refuse(theme.into(), Reason::LevelZero, streams));
        }
        let playing = self.open(theme, true, self.themes.fades().cross_fade_ms, streams)?;
        if self.interruption.is_some() {
            self.fade_current(self.interruption_fade_ms(), streams);
        } else {
            if let Some(held) = self.current {
                streams.set_paused(held.play, true, self.interruption_fade_ms());
            }
            self.interruption = Some(Interruption { held: self.current, position: self.position });
        }
        self.current = Some(playing);
        self.position = Position { last: Some(theme), is_named: true, ..Position::default() };
        Ok(())
    }

    fn end_interruption(&mut self, streams: &mut impl Streams) {
        let Some(Interruption { held, position }) = self.interruption.take() else { return };
        self.fade_current(self.interruption_fade_ms(), streams);
        self.current = held;
        self.position = position;
        if let Some(held) = held.filter(|_| !self.is_paused) {
            streams.set_paused(held.play, false, self.interruption_fade_ms());
        }
    }

    fn drop_interruption(&mut self, streams: &mut impl Streams) {
        if let Some(Interruption { held, position }) = self.interruption.take() {
            if let Some(held) = held {
                streams.fade_out(held.play, 0);
            }
            self.drop_pending(position.pending, streams);
        }
    }

    fn interruption_fade_ms(&self) -> u32 {
        Some(self.themes.fades().cross_fade_ms).filter(|&ms| ms > 0).unwrap_or(PAUSE_FADE_MS)
    }

    fn start(&mut self, theme: ThemeId, fade_in_ms: u32, streams: &mut impl Streams) -> Result<(), Reason> {
        let started = self.open(theme, false, fade_in_ms, streams);
        let has_failed = started.is_err();
        self.position = Position { last: Some(theme), has_failed, is_named: !has_failed, ..self.position };
        self.current = Some(started.inspect_err(|_| self.retry_ms = RETRY_MS)?);
        Ok(())
    }

    fn open(
        &self,
        theme: ThemeId,
        loops: bool,
        fade_in_ms: u32,
        streams: &mut impl Streams,
    ) -> Result<Playing, Reason> {
        let Theme { name, file, .. } = self.theme(theme);
        let params = PlayParams::default().group(Group::Music).volume(self.volume(theme)).fade_in(fade_in_ms);
        let play = streams.start(name, file, repeat(loops || self.loops(theme)), params.even_if_silent())?;
        if self.is_paused {
            streams.set_paused(play, true, 0);
        }
        Ok(Playing { theme, play })
    }

    /// Fades the current theme. With 0, or while paused, the theme is cut, and an earlier theme's fade is left to
    /// finish.
    fn fade_current(&mut self, ms: u32, streams: &mut impl Streams) {
        let Some(Playing { play, .. }) = self.current.take() else { return };
        let ms = if self.is_paused { 0 } else { ms };
        streams.fade_out(play, ms);
        if ms > 0 {
            self.hurry_fade(streams);
            self.fading = Some(Fading { play: Some(play), left_ms: ms });
        }
    }

    fn hurry_fade(&mut self, streams: &mut impl Streams) {
        if let Some(Fading { play, left_ms }) = &mut self.fading {
            if let Some(play) = *play {
                streams.fade_out(play, HURRY_MS);
            }
            *left_ms = HURRY_MS.min(*left_ms);
        }
    }

    /// Games ask for the next theme in every silent frame, so only a request for a named theme logs an event.
    fn refuse(&self, cue: Cue, reason: Reason, streams: &mut impl Streams) -> Reason {
        if let Cue::Theme(theme) = cue {
            report(self.theme(theme), EventKind::Refused, reason, streams);
        }
        reason
    }

    fn drop_pending(&self, pending: Cue, streams: &mut impl Streams) {
        if let Cue::Theme(theme) = pending {
            report(self.theme(theme), EventKind::Dropped, Reason::Stopped, streams);
        }
    }

    fn plays(&self) -> impl Iterator<Item = Playing> + use<> {
        self.interruption.and_then(|interruption| interruption.held).into_iter().chain(self.current)
    }

    fn loops(&self, theme: ThemeId) -> bool {
        self.options.repeat || self.theme(theme).repeats
    }

    fn volume(&self, theme: ThemeId) -> f32 {
        (self.theme(theme).volume * if self.is_storm { self.themes.fades().ion_storm_volume } else { 1.0 }) as f32
    }

    fn theme(&self, id: ThemeId) -> &Theme {
        &self.themes.themes()[id.index()]
    }
}

fn repeat(loops: bool) -> Repeat {
    if loops { Repeat::Forever } else { Repeat::Once }
}

fn report(theme: &Theme, kind: EventKind, reason: Reason, streams: &mut impl Streams) {
    streams.report(Subject { name: &theme.name, group: Group::Music }, kind, reason, None);
}
