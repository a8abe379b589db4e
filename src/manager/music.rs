//! The playlist.

use std::sync::Arc;

use ts_sound_bank::themes::{Theme, ThemeId, Themes};
use ts_sound_formats::error::Result;

use super::Manager;
use super::call::Call;
use super::playing::PlayError;
use crate::engine::{Group, Reason};
use crate::music::{Cue, MusicCall, MusicOptions, MusicStatus, Player, StopFade};
use crate::sides::Sides;
use crate::streams::Streams;

/// Themes play in the music group. Nothing plays until it is asked for.
impl Manager {
    /// Cuts the current theme and starts this one, with nothing to follow it. [`Cue::Next`], and any theme at a music
    /// level of 0, is left pending as a queued one is.
    pub fn play_music(&mut self, cue: impl Into<Cue>) -> Result<(), PlayError> {
        self.mount_side_if_needed();
        self.ask_for(Call::Music(MusicCall::Play(cue.into().try_map(|&theme| self.theme_name(theme))?)))
    }

    /// Fades the current theme and then starts this one, or cross-fades to it. After that the list runs on by itself.
    /// While a theme or quiet is pending, only [`Cue::None`] and [`Cue::Quiet`] are taken.
    pub fn queue_music(&mut self, cue: impl Into<Cue>) -> Result<(), PlayError> {
        self.mount_side_if_needed();
        self.ask_for(Call::Music(MusicCall::Queue(cue.into().try_map(|&theme| self.theme_name(theme))?)))
    }

    /// Cuts the current theme, and forgets what was pending, any pause, and the place in the list.
    pub fn stop_music(&mut self) {
        self.tell(Call::Music(MusicCall::Stop(StopFade::Ms(0))));
    }

    /// Like [`stop_music`](Self::stop_music), over THEME.INI's `FadeOut`.
    pub fn fade_music(&mut self) {
        self.tell(Call::Music(MusicCall::Stop(StopFade::FromList)));
    }

    /// Sets shuffle and repeat. Repeat reaches the current theme at once.
    pub fn set_music_options(&mut self, options: MusicOptions) {
        self.tell(Call::Music(MusicCall::Options(options)));
    }

    /// Fades the music out over 250 ms and holds its position, as for a movie, or fades it in again.
    pub fn set_music_paused(&mut self, paused: bool) {
        self.tell(Call::Music(MusicCall::Pause(paused)));
    }

    /// While a scenario is loading, ticks start no theme.
    pub fn set_scenario_loading(&mut self, is_loading: bool) {
        self.tell(Call::Music(MusicCall::Loading(is_loading)));
    }

    /// Holds the current theme and loops this one, as an ion storm does. `None` fades that out and resumes the first.
    pub fn interrupt_music(&mut self, theme: Option<ThemeId>) -> Result<(), PlayError> {
        self.mount_side_if_needed();
        self.ask_for(Call::Music(MusicCall::Interrupt(theme.map(|theme| self.theme_name(theme)).transpose()?)))
    }

    /// Glides the music to `IonStormVolume` or back over `FadeOut`, for a storm that is a sound and not a theme.
    pub fn glide_storm(&mut self, is_on: bool) {
        self.tell(Call::Music(MusicCall::Storm { is_on, glides: true }));
    }

    /// Like [`glide_storm`](Self::glide_storm), at once, as when a saved game is loaded.
    pub fn set_storm(&mut self, is_on: bool) {
        self.tell(Call::Music(MusicCall::Storm { is_on, glides: false }));
    }

    /// Sets the player's side and mission, which decide the themes that are allowed.
    pub fn set_player(&mut self, player: Player) {
        self.tell(Call::Music(MusicCall::Player(player)));
    }

    /// Gives the names in the rules' `[Sides]`, in order. Until then they are the game's own. `Side=` is checked against
    /// them when themes are loaded.
    pub fn set_sides(&mut self, names: &[impl AsRef<str>]) {
        let sides = Sides::new(names);
        if sides != self.playlist.sides {
            self.tell(Call::Sides(sides));
        }
    }

    /// What the playlist was doing at the last tick or call.
    pub fn music(&self) -> MusicStatus {
        self.playlist.status(self.is_off(Group::Music))
    }

    /// The themes, with their titles and lengths.
    pub fn themes(&self) -> &Themes {
        self.playlist.themes()
    }

    /// Why the playlist would pass over a theme, or `None` if it is allowed. An options screen lists those that are.
    pub fn skip_reason(&mut self, theme: ThemeId) -> Result<Option<Reason>> {
        self.mount_side_if_needed();
        self.with_playlist(|playlist, manager| Ok(playlist.skip_reason(playlist.themes().theme(theme)?, manager)))
    }

    fn theme_name(&self, theme: ThemeId) -> Result<Arc<str>> {
        self.themes().theme(theme).map(|Theme { name, .. }| name.as_str().into())
    }
}
