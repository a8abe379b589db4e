//! Speech, through ts-sound's queue.

use ts_sound::{ErrorKind, Urgency};

use super::{Session, report};
use crate::game::{sites, state};
use crate::log;
use crate::speech::{LIST_NAME, Speaker, line_name};

impl Session {
    /// Reads EVA.INI, which most games do not have. Returns whether it has any lines.
    pub fn load_speech_list(&mut self) -> bool {
        match self.manager.load_speech_by_name(&[LIST_NAME]) {
            Ok(_) => log::once(format_args!("Read {LIST_NAME}: {} lines.", self.manager.lines().len())),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => log::once(format_args!("warning: the game's own lines are used: {error}")),
        }
        crate::game::names::use_code_pages_of(&self.manager);
        !self.manager.lines().is_empty()
    }

    /// The game passes -1 for no line.
    pub fn speak(&mut self, number: i32, urgency: Urgency, speaker: Speaker) {
        let Ok(number) = usize::try_from(number) else { return };
        if state::is_quiet() {
            return;
        }
        match line_name(&self.manager, number, state::speech_file(number).as_deref(), speaker) {
            Ok(name) => {
                if number >= sites::SPEECH_LINES {
                    log::once(format_args!("warning: line {number} can crash a game that does not have the plug-in"));
                }
                self.follow_speech_settings();
                report(self.manager.speak(&name, urgency));
            }
            Err(cause) => log::once(format_args!("warning: a line is not spoken, because {cause}")),
        }
    }

    /// The game waits in a loop for this to turn false, and no line ends while it lacks the focus.
    pub fn is_speaking(&self) -> bool {
        !self.is_paused && self.manager.is_speaking()
    }

    pub fn stop_speech(&mut self) {
        self.manager.stop_speech();
    }

    fn follow_speech_settings(&mut self) {
        // The voice slider speaks its test line before any tick has seen it move.
        self.follow_levels();
        if self.manager.is_speech_muted() != state::is_eva_muted() {
            self.manager.set_speech_muted(state::is_eva_muted());
        }
        // Only EVA.INI has a file for each side. Otherwise the game's choice of archives decides.
        if let Some(side) = state::speech_side().filter(|_| !self.manager.lines().is_empty())
            && self.speech_side.replace(side) != Some(side)
        {
            self.manager.set_sides(&state::side_names());
            self.manager.set_speech_side(side, false);
        }
    }
}
