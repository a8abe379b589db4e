//! Diagnostics about one audio file that a list names.

use std::fmt::Display;

use ts_sound_formats::error::Error;
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{Entry, Fixable, Kind, Quoted, Report, Severity};
use ts_sound_formats::layout::LFS_FIX;

use super::hints::is_lfs_pointer;
use super::{engines, loose};
use crate::kinds;

/// A sample or a stream, with the line that names it.
pub struct Named<'a> {
    pub noun: &'static str,
    pub name: &'a str,
    pub entry: Entry<'a>,
    pub report: &'a mut Report,
}

impl Named<'_> {
    /// Reports "the sample `NAME` `problem`".
    pub fn report(&mut self, severity: Severity, kind: Kind, problem: impl Display) -> Fixable<'_> {
        let add = if severity == Severity::Note { Report::note } else { Report::warn };
        let message = format!("the {} {} {problem}", self.noun, Quoted(self.name));
        add(self.report, kind, self.entry.origin, message).in_value_of(self.entry).about(self.name)
    }

    pub fn warn(&mut self, kind: Kind, problem: impl Display) -> Fixable<'_> {
        self.report(Severity::Warning, kind, problem)
    }

    pub fn undecodable(&mut self, error: &Error, sources: &Sources) {
        let is_pointer = is_lfs_pointer(self.name, sources);
        let warning = self.warn(kinds::DAMAGED_AUDIO, format_args!("does not decode: {error}"));
        if is_pointer {
            warning.fix(LFS_FIX);
        }
    }

    /// Notes a loose file that loses to the one labelled `played`. Hiding a file in an archive is how mods work.
    pub fn hides_others(&mut self, played: &str, sources: &Sources) {
        if let Some(hidden) = loose::other_copies(self.name, played, sources).first() {
            self.report(Severity::Note, kinds::HIDDEN_FILE, format_args!("is {played}, which hides {hidden}"))
                .fix("remove the one that you do not want");
        }
    }

    /// Reports a loose file beside an archived effect, which is the only kind that the original game plays.
    pub fn ignored_by_original(&mut self, sources: &Sources) {
        let Some(hidden) = loose::other_copies(self.name, "", sources).into_iter().next() else { return };
        let Some((archive, _)) = engines::archived_aud(self.name, sources) else { return };
        // Beside the mod's own archive, the loose file is most likely what that was packed from.
        let is_own = archive.to_ascii_uppercase().contains("ECACHE");
        let severity = if is_own { Severity::Note } else { Severity::Warning };
        let problem = format_args!("is the AUD in {archive}: the original game ignores {hidden}");
        self.report(severity, kinds::HIDDEN_FILE, problem).fix(engines::PACK_IT);
    }
}
