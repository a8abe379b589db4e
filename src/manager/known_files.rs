//! Which files of speech and music can be played. A trace records each answer, so that a replay needs no files.

use ts_sound_formats::error::Error;

use super::Manager;
use super::backend::warner;
use crate::trace::Finding;

impl Manager {
    /// The length of a file, if it can be played. It is 0 if the file does not state it.
    pub(super) fn known_length_ms(&mut self, file: &str) -> Option<u32> {
        let length_ms = match self.tracing.recorded_length_ms(file) {
            Some(recorded) => recorded,
            None => self.backend.cache.stream_length_ms(file, &mut warner(&mut self.backend.log)),
        };
        self.tracing.note(|| Finding::File(file.into(), length_ms));
        length_ms
    }

    /// The length of a file that is playing. It is 0 if the file has been forgotten since it started.
    pub(crate) fn last_known_length_ms(&self, file: &str) -> u32 {
        self.backend.cache.known_stream_length_ms(file).unwrap_or(0)
    }

    pub(super) fn note_bad_file(&mut self, file: &str, error: &Error) {
        self.backend.cache.note_bad_stream(file, error, &mut warner(&mut self.backend.log));
        self.tracing.note(|| Finding::File(file.into(), None));
    }
}
