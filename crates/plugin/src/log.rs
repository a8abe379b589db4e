//! `ts-sound.log`, in which most lines appear only once.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

static LOG: Mutex<Option<Log<File>>> = Mutex::new(None);

/// Starts a new log at the first path that can be written. If there is none, the game runs without a log.
pub fn open(paths: impl IntoIterator<Item = PathBuf>) {
    let mut log = LOG.lock().unwrap_or_else(PoisonError::into_inner);
    if log.is_none() {
        *log = paths.into_iter().find_map(|path| File::create(path).ok()).map(Log::new);
    }
}

/// Writes a line, unless it has been written before.
pub fn once(message: impl Display) {
    with_log(message.to_string(), Log::once);
}

/// Writes a line about something that can happen again.
pub fn always(message: impl Display) {
    with_log(message.to_string(), |log, line| log.write(&line));
}

fn with_log(line: String, write: impl FnOnce(&mut Log<File>, String)) {
    if let Some(log) = &mut *LOG.lock().unwrap_or_else(PoisonError::into_inner) {
        write(log, line);
    }
}

struct Log<W> {
    file: W,
    written: BTreeSet<String>,
}

impl<W: Write> Log<W> {
    fn new(file: W) -> Self {
        Self { file, written: BTreeSet::new() }
    }

    fn once(&mut self, line: String) {
        if !self.written.contains(&line) {
            self.write(&line);
            self.written.insert(line);
        }
    }

    /// Writes are unbuffered, so a crash loses nothing. Windows 7's Notepad needs the CR.
    fn write(&mut self, line: &str) {
        let _ = self.file.write_all(format!("{line}\r\n").as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_line_is_written_once() {
        let mut log = Log::new(Vec::new());
        ["a", "b", "a"].into_iter().for_each(|line| log.once(line.into()));
        assert_eq!(log.file, b"a\r\nb\r\n");
    }
}
