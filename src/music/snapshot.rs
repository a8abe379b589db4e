//! Saves the playlist's state as calls, for a trace that begins in mid-game, and restores it.

use std::sync::Arc;

use ts_sound_bank::themes::ThemeId;

use super::{Current, Fading, Interruption, MusicCall, Playing, Playlist, Position, Waits};
use crate::engine::PlayId;
use crate::streams::Streams;

impl Playlist {
    /// The calls that would bring a new playlist to this state. Each comes with any play that it starts, and that
    /// play's file.
    pub(crate) fn snapshot(&self, is_live: impl Fn(PlayId) -> bool) -> Vec<(MusicCall, Option<(PlayId, &str)>)> {
        let name = |&id: &ThemeId| Some(Arc::from(self.theme(id).name.as_str()));
        let restore = |position: Position, playing: Option<Playing>| {
            let current = playing.and_then(|it| Some(Current { theme: name(&it.theme)?, is_over: !is_live(it.play) }));
            let started = playing.filter(|it| is_live(it.play)).map(|it| (it.play, self.theme(it.theme).file.as_str()));
            (MusicCall::Restore(Box::new(position.map(name)), current), started)
        };
        let Self { player, options, retry_ms, draws, has_found_none, .. } = *self;
        let waits = Waits { fade_ms: self.fading.map_or(0, |fading| fading.left_ms), retry_ms, draws, has_found_none };
        let settings = [
            (player != Default::default()).then_some(MusicCall::Player(player)),
            (options != Default::default()).then_some(MusicCall::Options(options)),
            self.is_loading.then_some(MusicCall::Loading(true)),
            self.is_storm.then_some(MusicCall::Storm { is_on: true, glides: false }),
            self.is_paused.then_some(MusicCall::Pause(true)),
            (waits != Waits::default()).then_some(MusicCall::RestoreWaits(waits)),
        ];
        let mut calls: Vec<_> = settings.into_iter().flatten().map(|call| (call, None)).collect();
        if let Some(Interruption { held, position }) = self.interruption {
            calls.extend([restore(position, held), (MusicCall::RestoreInterruption, None)]);
        }
        if self.position.last.is_some() || self.position.pending != Default::default() {
            calls.push(restore(self.position, self.current));
        }
        calls
    }

    pub(super) fn restore(
        &mut self,
        position: &Position<Arc<str>>,
        current: Option<&Current>,
        streams: &mut impl Streams,
    ) {
        self.position = position.map(|name| self.themes.named(name));
        self.current = current.and_then(|current| match self.themes.named(&current.theme)? {
            theme if current.is_over => Some(Playing { theme, play: PlayId::NONE }),
            theme => self.open(theme, self.interruption.is_some(), 0, streams).ok(),
        });
    }

    pub(super) fn restore_interruption(&mut self, streams: &mut impl Streams) {
        if let Some(held) = self.current {
            streams.set_paused(held.play, true, 0);
        }
        self.interruption = Some(Interruption { held: self.current.take(), position: self.position });
        self.position = Position::default();
    }

    pub(super) fn restore_waits(&mut self, Waits { fade_ms, retry_ms, draws, has_found_none }: Waits) {
        self.fading = (fade_ms > 0).then_some(Fading { play: None, left_ms: fade_ms });
        self.retry_ms = retry_ms;
        self.draws = draws;
        self.has_found_none = has_found_none;
    }
}
