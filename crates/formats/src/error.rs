//! Why a call failed.

use std::fmt;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed: a kind for code to match on, and a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The caller passed something that makes no sense, such as NaN or an unknown id.
    Argument,
    /// A file is not what it should be.
    Format,
    /// A size limit was exceeded. The message names the limit.
    TooLarge,
    /// No source has the file.
    NotFound,
    /// A file or folder cannot be read or written.
    Io,
    /// The host's sound buffers or device failed.
    Host,
}

impl ErrorKind {
    /// An error of this kind with `message`.
    pub fn because(self, message: impl fmt::Display) -> Error {
        Error { kind: self, message: message.to_string() }
    }
}

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Names the file that the error is about.
    pub fn about(self, file: impl fmt::Display) -> Self {
        self.kind.because(format_args!("{file}: {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
