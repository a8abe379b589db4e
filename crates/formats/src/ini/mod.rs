//! Westwood INI text. Later files override earlier ones, and every entry records its file and line.
//!
//! ```
//! use ts_sound_formats::ini::{Document, IniFile, Report};
//!
//! let files = [IniFile::new("RULES.INI", b"[E1]\nCost=120 ; credits"), IniFile::new("a.map", b"[E1]\nCost=1\nOops")];
//! let mut report = Report::default();
//! let document = Document::read(&files, &mut report)?;
//!
//! let cost = document.section("e1").and_then(|section| section.get("cost")).unwrap();
//! assert_eq!((cost.key, cost.value, cost.origin.file, cost.origin.line), ("Cost", "1", 1, 2));
//! assert_eq!(report.finish(&files)[0].message, "`Oops` has no `=` and is skipped");
//! # Ok::<(), ts_sound_formats::error::Error>(())
//! ```

mod diagnostic;
mod document;
mod encoding;
mod file;
mod lines;
mod names;
mod number;
mod report;
#[cfg(test)]
mod tests;
mod value;

pub use diagnostic::{Diagnostic, Kind, Place, Severity};
pub use document::{Block, Document, Entry, Section};
pub(crate) use encoding::detect;
pub use encoding::{CodePages, text};
pub use file::{IniFile, MAX_INI_BYTES, Origin};
pub(crate) use file::{numbered_lines, too_large};
pub(crate) use lines::content;
pub use lines::{Line, Reader};
pub use names::fold;
pub use number::Number;
pub use report::{Fixable, Quoted, Report, characters_before, closest};
pub use value::{Value, words};
