//! The built-in mixer. This file is the game thread's side of it.

mod cell;
mod latest;
mod limiter;
mod render;
mod voice;

use std::sync::Arc;

pub use render::Mixer;

use super::playhead::Playhead;
use super::{Output, frames_in};
use crate::engine::{Ending, Factor, Group, MAX_VOICES, VoiceCommand, VoiceId, VoiceProgress};
use cell::{Cells, VoiceParams};
use voice::{GLIDE_MS, Voice};

/// The audio thread locks one cell at a time, so one spare cell guarantees that a start finds a free one.
const CELLS: usize = MAX_VOICES + 1;

pub(crate) struct MixerOutput {
    cells: Arc<Cells>,
    rate: u32,
    /// Indexed by voice id.
    links: Vec<Option<Link>>,
    /// Free cells, with the lowest index last. Using low cells first keeps the audio thread's scan short.
    free: Vec<usize>,
    /// The cells of voices that were cut while audible. They stay here until they have ramped down.
    ramping: Vec<usize>,
    endings_seen: u32,
}

struct Link {
    cell: usize,
    params: VoiceParams,
    /// The game thread's copy of the playhead, used to compute what is left of the voice. It lags behind the audio
    /// thread's playhead, which the game thread must not access.
    playhead: Playhead,
    heard: u64,
}

impl MixerOutput {
    pub(crate) fn new(rate: u32) -> (Self, Mixer) {
        let cells = Arc::new(Cells::new(CELLS));
        let mixer = Mixer::new(Arc::clone(&cells), rate);
        let (links, free) = (Vec::with_capacity(MAX_VOICES), (0..CELLS).rev().collect());
        (Self { cells, rate, links, free, ramping: Vec::with_capacity(CELLS), endings_seen: 0 }, mixer)
    }

    fn start(&mut self, voice: VoiceId, playhead: impl FnOnce() -> Playhead, group: Group, params: VoiceParams) {
        while self.free.len() < 2
            && let Some(cell) = self.ramping.pop()
        {
            self.free_cell(cell);
        }
        if voice.index() >= self.links.len() {
            self.links.resize_with(voice.index() + 1, || None);
        }
        // The link is constructed in place. Its `cell` is set once a cell has accepted the voice.
        let link = || Link { cell: 0, params, playhead: playhead(), heard: 0 };
        let link = self.links[voice.index()].get_or_insert_with(link);
        let mut at = self.free.len() - 1;
        while !self.cells.try_start(self.free[at], || Voice::new(link.playhead.clone(), group), params) {
            at = at.checked_sub(1).unwrap_or(self.free.len() - 1);
        }
        link.cell = self.free.swap_remove(at);
    }

    fn cut(&mut self, voice: VoiceId) {
        let Some(Link { cell: index, params, playhead, .. }) = self.links[voice.index()].take() else { return };
        let cell = &self.cells.all[index];
        // Only a pausing or fading voice needs a ramp. Any other has ended, or was abandoned because the output
        // stalled.
        let is_stopping = params.held || playhead.is_fading();
        if is_stopping && cell.heard() > 0 && cell.ending().is_none() {
            cell.set_params(VoiceParams { cut: true, ..params });
            self.ramping.push(index);
        } else {
            self.free_cell(index);
        }
    }

    fn free_cell(&mut self, cell: usize) {
        self.cells.all[cell].clear();
        self.free.push(cell);
    }

    /// Returns a voice's link, after advancing its playhead to what has been heard.
    fn link(&mut self, voice: VoiceId) -> &mut Link {
        let link = self.links[voice.index()].as_mut().expect("commands are only for voices that have started");
        let heard = self.cells.all[link.cell].heard();
        link.playhead.skip(heard - std::mem::replace(&mut link.heard, heard));
        link
    }

    fn set_params(&mut self, voice: VoiceId, change: impl FnOnce(&mut VoiceParams, &mut Playhead)) {
        let link = self.link(voice);
        change(&mut link.params, &mut link.playhead);
        let (cell, params) = (link.cell, link.params);
        self.cells.all[cell].set_params(params);
    }

    /// Changes the fades of the game thread's copy of a voice, and passes the result to the audio thread.
    fn set_fades(&mut self, voice: VoiceId, change: impl FnOnce(&mut Playhead)) {
        let link = self.link(voice);
        change(&mut link.playhead);
        let (cell, words) = (link.cell, link.playhead.fades().to_words());
        self.cells.all[cell].fades.put(words);
    }
}

/// Cuts every voice, because the mixer may outlive its manager and must not loop forever.
impl Drop for MixerOutput {
    fn drop(&mut self) {
        for link in self.links.iter().flatten() {
            self.cells.all[link.cell].set_params(VoiceParams { cut: true, ..link.params });
        }
    }
}

impl Output for MixerOutput {
    fn apply(&mut self, voice: VoiceId, command: VoiceCommand) {
        let rate = self.rate;
        match command {
            VoiceCommand::Start { audio, plan, group, gain, ramps, held } => {
                self.start(voice, || Playhead::new(audio, plan, ramps, rate), group, VoiceParams::new(gain, held));
            }
            VoiceCommand::Gain(gain) => self.set_params(voice, |params, _| params.gain = gain),
            VoiceCommand::Volume(volume) => {
                // A voice that has not been heard needs no glide, and its attack stays sharp.
                let ms = if self.link(voice).heard == 0 { 0 } else { GLIDE_MS };
                self.set_fades(voice, |playhead| playhead.fades_mut().glide(Factor::Volume, volume, ms));
            }
            VoiceCommand::Glide(factor, level, ms) => {
                self.set_fades(voice, |playhead| playhead.fades_mut().glide(factor, level, ms));
            }
            VoiceCommand::SetRamp(factor, ramp) => {
                self.set_fades(voice, |playhead| playhead.fades_mut().set_ramp(factor, ramp));
            }
            VoiceCommand::FadeOut(ms, after) => self.set_fades(voice, |playhead| playhead.fade_out(ms, after)),
            VoiceCommand::Hold(held) => self.set_params(voice, |params, _| params.held = held),
            VoiceCommand::Finish => self.set_params(voice, |params, playhead| {
                params.loops = Some(false);
                playhead.finish();
            }),
            VoiceCommand::Loop => self.set_params(voice, |params, playhead| {
                params.loops = Some(true);
                playhead.loop_endlessly();
            }),
            VoiceCommand::Stop(ms) => self.set_params(voice, |params, playhead| {
                params.fade_ms = Some(ms);
                playhead.fade(frames_in(ms, rate));
            }),
            VoiceCommand::Cut => self.cut(voice),
        }
    }

    fn find_ended(&mut self, report: &mut dyn FnMut(VoiceId, Ending)) {
        let endings = self.cells.endings();
        if std::mem::replace(&mut self.endings_seen, endings) == endings {
            return;
        }
        for (voice, link) in VoiceId::all().zip(&self.links) {
            if let Some(ending) = link.as_ref().and_then(|link| self.cells.all[link.cell].ending()) {
                report(voice, ending);
            }
        }
        for cell in self.ramping.extract_if(.., |&mut cell| self.cells.all[cell].ending().is_some()) {
            self.cells.all[cell].clear();
            self.free.push(cell);
        }
    }

    fn progress(&mut self, voice: VoiceId) -> VoiceProgress {
        let link = self.link(voice);
        link.playhead.progress(link.heard, 0)
    }
}
