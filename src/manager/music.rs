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

/// Themes play in the music group. No music plays until the game requests it.
impl Manager {
    /// Stops the current theme at once and starts `cue`, with nothing queued after it. [`Cue::Next`] is left pending
    /// instead, like a queued theme. So is any theme while the music level is 0.
    pub fn play_music(&mut self, cue: impl Into<Cue>) -> Result<(), PlayError> {
        self.mount_side_if_needed();
        self.ask_for(Call::Music(MusicCall::Play(cue.into().try_map(|&theme| self.theme_name(theme))?)))
    }

    /// Fades out the current theme and then starts `cue`, or cross-fades to it. After that, the playlist advances
    /// automatically. While a theme or [`Cue::Quiet`] is pending, only [`Cue::None`] and [`Cue::Quiet`] are accepted.
    pub fn queue_music(&mut self, cue: impl Into<Cue>) -> Result<(), PlayError> {
        self.mount_side_if_needed();
        self.ask_for(Call::Music(MusicCall::Queue(cue.into().try_map(|&theme| self.theme_name(theme))?)))
    }

    /// Stops the current theme at once. Also clears the pending cue, any pause, and the position in the playlist.
    pub fn stop_music(&mut self) {
        self.tell(Call::Music(MusicCall::Stop(StopFade::Ms(0))));
    }

    /// Like [`stop_music`](Self::stop_music), but fades out over THEME.INI's `FadeOut`.
    pub fn fade_music(&mut self) {
        self.tell(Call::Music(MusicCall::Stop(StopFade::FromList)));
    }

    /// Sets shuffle and repeat. Repeat applies to the current theme immediately.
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

    /// Pauses the current theme and loops `theme`, as during an ion storm. `None` fades out the interrupting theme and
    /// resumes the paused one.
    pub fn interrupt_music(&mut self, theme: Option<ThemeId>) -> Result<(), PlayError> {
        self.mount_side_if_needed();
        self.ask_for(Call::Music(MusicCall::Interrupt(theme.map(|theme| self.theme_name(theme)).transpose()?)))
    }

    /// Fades the music to `IonStormVolume`, or back, over `FadeOut`. Use it when the storm is a sound rather than a
    /// theme.
    pub fn glide_storm(&mut self, is_on: bool) {
        self.tell(Call::Music(MusicCall::Storm { is_on, glides: true }));
    }

    /// Like [`glide_storm`](Self::glide_storm), but without a fade. Use it when a saved game is loaded, for example.
    pub fn set_storm(&mut self, is_on: bool) {
        self.tell(Call::Music(MusicCall::Storm { is_on, glides: false }));
    }

    /// Sets the player's side and mission, which decide the themes that are allowed.
    pub fn set_player(&mut self, player: Player) {
        self.tell(Call::Music(MusicCall::Player(player)));
    }

    /// Sets the side names, in the order of the rules' `[Sides]`. The default is the stock game's sides. `Side=` is
    /// checked against these names when themes are loaded.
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

    /// Returns why the playlist would skip a theme, or `None` if the theme is allowed. An options screen should list
    /// the allowed themes.
    pub fn skip_reason(&mut self, theme: ThemeId) -> Result<Option<Reason>> {
        self.mount_side_if_needed();
        self.with_playlist(|playlist, manager| Ok(playlist.skip_reason(playlist.themes().theme(theme)?, manager)))
    }

    fn theme_name(&self, theme: ThemeId) -> Result<Arc<str>> {
        self.themes().theme(theme).map(|Theme { name, .. }| name.as_str().into())
    }
}
