//! The built-in mixer. This file is the game thread's side of it.

mod cell;
mod render;
mod voice;

use std::sync::Arc;

pub use render::Mixer;

use super::playhead::Playhead;
use super::{Output, frames_in};
use crate::engine::{Ending, MAX_VOICES, Progress, VoiceCommand, VoiceId};
use cell::{Cells, VoiceParams};
use voice::Voice;

/// The audio thread is in one cell at a time, so one spare means that a start always finds a cell.
const CELLS: usize = MAX_VOICES + 1;

pub(crate) struct MixerOutput {
    cells: Arc<Cells>,
    rate: u32,
    /// By voice.
    links: Vec<Option<Link>>,
    /// The lowest cell is last, which keeps the audio thread's pass over them short.
    free: Vec<usize>,
    endings_seen: u32,
}

struct Link {
    cell: usize,
    /// Trails the audio thread's playhead, which the game may not touch, to tell what is left of the voice.
    shadow: Playhead,
    shadow_at: u64,
}

impl MixerOutput {
    pub(crate) fn new(rate: u32) -> (Self, Mixer) {
        let cells = Arc::new(Cells::new(CELLS));
        let mixer = Mixer::new(Arc::clone(&cells), rate);
        let (links, free) = (Vec::with_capacity(MAX_VOICES), (0..CELLS).rev().collect());
        (Self { cells, rate, links, free, endings_seen: 0 }, mixer)
    }

    fn start(&mut self, voice: VoiceId, playhead: Playhead, params: VoiceParams) {
        let mut started = Some(Voice::new(playhead.clone()));
        let mut candidates = (0..self.free.len()).rev().cycle();
        let found = candidates.find(|&at| self.cells.try_start(self.free[at], &mut started, params));
        let cell = self.free.swap_remove(found.expect("there are more cells than voices"));
        self.links.resize_with(self.links.len().max(voice.index() + 1), || None);
        self.links[voice.index()] = Some(Link { cell, shadow: playhead, shadow_at: 0 });
    }

    /// A voice's link, with its shadow brought up to what has been heard.
    fn link(&mut self, voice: VoiceId) -> &mut Link {
        let link = self.links[voice.index()].as_mut().expect("commands are only for voices that have started");
        let heard = self.cells.all[link.cell].heard();
        link.shadow.skip(heard - std::mem::replace(&mut link.shadow_at, heard));
        link
    }

    fn set_params(&mut self, voice: VoiceId, change: impl FnOnce(&mut VoiceParams, &mut Playhead)) {
        let cell = self.link(voice).cell;
        let mut params = self.cells.all[cell].params();
        change(&mut params, &mut self.link(voice).shadow);
        self.cells.all[cell].set_params(params);
    }
}

impl Output for MixerOutput {
    fn apply(&mut self, voice: VoiceId, command: VoiceCommand) {
        let rate = self.rate;
        match command {
            VoiceCommand::Start { audio, plan, gain, held } => {
                let params = VoiceParams { gains: gain.gains(), held, finishing: false, fade_ms: None };
                self.start(voice, Playhead::new(audio, plan, rate), params);
            }
            VoiceCommand::Gain(gain) => self.set_params(voice, |params, _| params.gains = gain.gains()),
            VoiceCommand::Hold(held) => self.set_params(voice, |params, _| params.held = held),
            VoiceCommand::Finish => self.set_params(voice, |params, shadow| {
                params.finishing = true;
                shadow.finish();
            }),
            VoiceCommand::Fade(ms) => self.set_params(voice, |params, shadow| {
                params.fade_ms = Some(ms);
                shadow.fade(frames_in(ms, rate));
            }),
            VoiceCommand::Cut => {
                if let Some(Link { cell, .. }) = self.links[voice.index()].take() {
                    self.cells.all[cell].cut();
                    self.free.push(cell);
                }
            }
        }
    }

    fn find_ended(&mut self, report: &mut dyn FnMut(VoiceId, Ending)) {
        let endings = self.cells.endings();
        if std::mem::replace(&mut self.endings_seen, endings) != endings {
            for (voice, link) in VoiceId::all().zip(&self.links) {
                if let Some(ending) = link.as_ref().and_then(|link| self.cells.all[link.cell].ending()) {
                    report(voice, ending);
                }
            }
        }
    }

    fn progress(&mut self, voice: VoiceId) -> Progress {
        let link = self.link(voice);
        link.shadow.progress(link.shadow_at, 0)
    }
}
