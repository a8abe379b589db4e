//! What is wrong with a file, where, and how to fix it.

use std::fmt::{self, Display};
use std::sync::Arc;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The files cannot be used.
    Error,
    /// The line does not do what its author most likely meant.
    Warning,
    /// Worth knowing.
    Note,
}

/// A class of diagnostics. Declare kinds with [`kinds!`](macro@crate::kinds).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind {
    /// A kebab-case name that is the same in every release.
    pub name: &'static str,
    /// A description in one sentence.
    pub about: &'static str,
}

/// A position in a named file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The file's name or path.
    pub file: Arc<str>,
    /// Counted from 1.
    pub line: u32,
    /// Counted in characters from 1.
    pub column: u32,
}

/// A message for the author of a mod, usually about one line of an INI file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The class that it belongs to.
    pub kind: Kind,
    /// The file's name or path. Empty if the diagnostic is about no line.
    pub file: String,
    /// Counted from 1, or 0 if the diagnostic is about no line.
    pub line: u32,
    /// Counted in characters from 1, or 0 if the diagnostic is about no line.
    pub column: u32,
    /// The word at fault, such as an unknown key.
    pub subject: Option<String>,
    /// The cause.
    pub message: String,
    /// The likely fix, if there is one.
    pub fix: Option<String>,
}

impl Diagnostic {
    /// A diagnostic with no position, subject or fix.
    pub fn new(severity: Severity, kind: Kind, message: impl Display) -> Self {
        let message = message.to_string();
        Self { severity, kind, file: String::new(), line: 0, column: 0, subject: None, message, fix: None }
    }

    /// A warning with no position, subject or fix.
    pub fn warning(kind: Kind, message: impl Display) -> Self {
        Self::new(Severity::Warning, kind, message)
    }

    /// Sets the position.
    pub fn at(self, place: &Place) -> Self {
        Self { file: place.file.to_string(), line: place.line, column: place.column, ..self }
    }

    /// Sets the subject.
    pub fn about(self, word: impl Display) -> Self {
        Self { subject: Some(word.to_string()), ..self }
    }

    /// Sets the fix.
    pub fn with_fix(self, fix: impl Display) -> Self {
        Self { fix: Some(fix.to_string()), ..self }
    }

    /// The cause and the fix as one sentence.
    pub fn advice(&self) -> impl Display {
        fmt::from_fn(|f| match &self.fix {
            Some(fix) => write!(f, "{}; {fix}", self.message),
            None => f.write_str(&self.message),
        })
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.file.is_empty() {
            write!(f, "{}:{}: ", self.file, self.line)?;
        }
        self.advice().fmt(f)
    }
}
