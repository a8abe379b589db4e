//! The lines of the user's files that diagnostics are about.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use ts_sound::{Diagnostic, IniFile};

use crate::terminal::printable;

/// A line is kept up to this many characters, since one can be megabytes long.
const MAX_KEPT: usize = 2000;
/// How many characters are shown from a diagnostic's column on.
const MAX_SHOWN: usize = 100;

pub struct SourceLine {
    /// Safe to print.
    text: String,
    /// The header that it stands under, or is itself, with its brackets.
    pub header: Rc<str>,
}

impl SourceLine {
    /// The line without its indentation and its comment.
    pub fn content(&self) -> &str {
        self.text.split(';').next().unwrap_or_default().trim()
    }

    /// The text to show for `found`, and the bytes of it to underline.
    pub fn excerpt(&self, found: &Diagnostic) -> Option<(String, Range<usize>)> {
        let offset = |text: &str, chars: usize| text.char_indices().nth(chars).map(|(offset, _)| offset);
        let start = offset(&self.text, (found.column as usize).saturating_sub(1))?;
        let text = match offset(&self.text[start..], MAX_SHOWN) {
            Some(end) => format!("{}...", &self.text[..start + end]),
            None => self.text.clone(),
        };
        let rest = text[start..].split(';').next().unwrap_or_default().trim_end();
        let subject = found.subject.as_deref().filter(|subject| rest.starts_with(subject));
        let span = start..start + subject.unwrap_or(rest).len();
        Some((text, span))
    }
}

/// By file name and line number.
pub struct SourceLines<'a>(HashMap<(&'a str, u32), Option<SourceLine>>);

impl<'a> SourceLines<'a> {
    pub fn of(diagnostics: &'a [Diagnostic], files: &[IniFile<'a>]) -> Self {
        let mut lines: HashMap<_, _> = diagnostics.iter().map(|found| ((&*found.file, found.line), None)).collect();
        let kept = |line: &str| printable(line.trim_end().chars().take(MAX_KEPT).collect::<String>());
        for file in files {
            let mut header = Rc::from("");
            file.for_each_line(|number, line| {
                if let Some(end) = line.find(']').filter(|_| line.trim_start().starts_with('[')) {
                    header = kept(line[..=end].trim_start()).into();
                }
                if let Some(wanted) = lines.get_mut(&(file.name(), number)) {
                    *wanted = Some(SourceLine { text: kept(line), header: Rc::clone(&header) });
                }
            });
        }
        Self(lines)
    }

    pub fn get(&self, diagnostic: &'a Diagnostic) -> Option<&SourceLine> {
        self.0.get(&(&*diagnostic.file, diagnostic.line))?.as_ref()
    }
}
