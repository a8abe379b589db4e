//! What the speech queue and the playlist need of the manager. They have no file, clock or voice of their own.

use crate::engine::{EventKind, Group, PlayId, PlayParams, Reason};
use crate::samples::Repeat;

/// The name and group under which events report a line or a theme.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) name: &'a str,
    pub(crate) group: Group,
}

pub(crate) trait Streams {
    /// Whether a group's slider is at 0.
    fn is_off(&self, group: Group) -> bool;

    /// Whether `file` is there and decodes.
    fn has_file(&mut self, file: &str) -> bool;

    /// Streams `file` as a play called `name`. If that fails, an event gives the reason.
    fn start(&mut self, name: &str, file: &str, repeat: Repeat, params: PlayParams) -> Result<PlayId, Reason>;

    fn is_live(&self, play: PlayId) -> bool;

    /// Whether a play that was told to fade out has ended.
    fn has_run_out(&mut self, play: PlayId) -> bool;

    /// Fades a play out over `ms`, or shortens its fade. With 0, its file is closed on return.
    fn fade_out(&mut self, play: PlayId, ms: u32);

    /// Like [`fade_out`](Self::fade_out), with an event that names the line which interrupts.
    fn interrupt(&mut self, play: PlayId, ms: u32, by: &str);

    fn set_paused(&mut self, play: PlayId, paused: bool, fade_ms: u32);

    fn set_repeat(&mut self, play: PlayId, repeat: Repeat);

    fn glide_volume(&mut self, play: PlayId, volume: f32, ms: u32);

    fn duck(&mut self, group: Group, level: f32, fade_ms: u32);

    /// Logs an event for a line or a theme that will not be heard. `winner` is the line that took its place.
    fn report(&mut self, subject: Subject, kind: EventKind, reason: Reason, winner: Option<&str>);
}
