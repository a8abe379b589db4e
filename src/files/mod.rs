//! Where bytes come from: folders, the host's own files, and MIX archives.

mod folder;
mod game;
mod mix;
mod name;
mod search;
mod sources;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod window;

use std::io::{self, Read, Seek};

pub(crate) use sources::{SourceId, Sources};
pub(crate) use window::Window;

use crate::{Error, ErrorKind};

/// An open file. A read may return fewer bytes than were asked for.
pub trait FileReader: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> FileReader for T {}

/// The host's own files, searched like a folder.
pub trait FileLayer: Send + Sync {
    /// Opens the file called `name`, or returns `None` if this layer does not have it.
    ///
    /// `name` is a plain file name, never a path, in any letter case. A file may be open several times at once, each
    /// reader with a position of its own.
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn FileReader>>>;
}

/// One source's copy of a file.
pub(crate) struct Opened {
    pub source: SourceId,
    /// What messages call the file: its path, or "X.AUD in SOUNDS.MIX".
    pub label: String,
    pub reader: Box<dyn FileReader>,
}

pub(crate) fn unreadable(error: io::Error) -> Error {
    ErrorKind::Io.because(error)
}
