//! EVA.INI as an immutable table of lines.
//!
//! ```
//! use ts_sound_bank::speech::{Control, Lines};
//! use ts_sound_formats::ini::IniFile;
//!
//! let ini = b"[DialogList]\n0=EVA_LowPower\n[EVA_LowPower]\nSound=00-I024\nNod=01-I024\nControl=QUEUE";
//! let (lines, _) = Lines::load(&[IniFile::new("EVA.INI", ini)])?;
//! let line = &lines.lines()[lines.find("eva_lowpower").unwrap()];
//! assert_eq!((line.control, line.file(&["GDI", "Nod"], 1)), (Control::Queue, "01-I024"));
//! # Ok::<(), ts_sound_formats::error::Error>(())
//! ```

mod announcements;
mod line;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

pub use announcements::announcements;
pub use line::{Category, Control, Line, Priority};
use ts_sound_formats::error::Result;
use ts_sound_formats::ini::{Diagnostic, Document, IniFile, Report, fold};

use crate::list::{self, Keys};
use crate::sounds::DEFAULTS;

/// The section that gives lines their ids.
pub const DIALOG_LIST: &str = "DialogList";

/// The lines of a game, by id and by name. A line's id is its position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lines {
    lines: Vec<Line>,
    ids: HashMap<Box<str>, usize>,
}

impl Lines {
    /// Reads `files`. Later files override earlier ones. Fails only if a size limit is exceeded.
    pub fn load(files: &[IniFile]) -> Result<(Self, Vec<Diagnostic>)> {
        let mut report = Report::default();
        let lines = Self::read(&Document::read(files, &mut report)?, &mut report)?;
        Ok((lines, report.finish(files)))
    }

    /// Like [`load`](Self::load), but reads a parsed document and adds any problems to `report`.
    pub fn read(document: &Document, report: &mut Report) -> Result<Self> {
        let defaults = Line::defaults(Keys { section: document.section(DEFAULTS), report });
        let lines: Vec<_> = list::listed(document.section(DIALOG_LIST), DIALOG_LIST, "line", report)?
            .into_iter()
            .map(|entry| defaults.derive(entry.value, Keys { section: document.section(entry.value), report }))
            .collect();
        let ids = lines.iter().zip(0..).filter(|(line, _)| !is_none(&line.name));
        Ok(Self { ids: ids.map(|(line, id)| (fold(&line.name), id)).collect(), lines })
    }

    /// All lines, in the order of their ids.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The id of the line listed as `name`, in any letter case.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.ids.get(&fold(name)).copied()
    }
}

/// Whether `name` is what rules and maps write for "no line".
pub fn is_none(name: &str) -> bool {
    ["none", "<none>"].iter().any(|none| name.eq_ignore_ascii_case(none))
}
