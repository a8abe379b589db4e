//! What the cache can tell about a sample or a stream without decoding it.

use std::time::Duration;

use ts_sound_bank::sounds::{Sound, SoundId};
use ts_sound_formats::error::{Error, ErrorKind, Result};

use super::Cache;
use crate::samples::Warn;
use crate::samples::catalog::State;
use crate::samples::file::Kind;

impl Cache {
    /// Whether the sample at `position` in a sound's list can be played.
    #[inline]
    pub(crate) fn loads(&mut self, id: SoundId, sound: &Sound, position: u8, warn: Warn) -> bool {
        let index = self.index_of(id, sound, position);
        match self.catalog.entries[index].loads() {
            Some(loads) => loads,
            None => self.probe(index, warn).unwrap_or_else(|error| self.fail(index, sound, &error, warn)),
        }
    }

    /// The length of the sample at `position` in a sound's list, if it can be played.
    pub(crate) fn sample_length(&mut self, id: SoundId, sound: &Sound, position: u8, warn: Warn) -> Option<Duration> {
        let index = self.index_of(id, sound, position);
        self.loads(id, sound, position, warn);
        self.end_call();
        self.catalog.entries[index].state.length()
    }

    /// The length of a stream, if it can be played. It is 0 if the file does not state it.
    pub(crate) fn stream_length_ms(&mut self, name: &str, warn: Warn) -> Option<u32> {
        let index = self.catalog.index(name, Kind::Stream);
        if self.added(name).is_none()
            && let Err(error) = self.probe(index, warn)
        {
            self.note_bad_stream(name, &error, warn);
        }
        self.known_stream_length_ms(name)
    }

    /// Like [`stream_length_ms`](Self::stream_length_ms), but it opens no file.
    pub(crate) fn known_stream_length_ms(&self, name: &str) -> Option<u32> {
        let length = match self.catalog.state(name, Kind::Sample) {
            added @ State::Added(_) => added.length(),
            _ => self.catalog.state(name, Kind::Stream).length(),
        };
        Some(length?.as_millis().try_into().unwrap_or(0))
    }

    /// A missing file is not logged, because many lists name speech and music that few players have.
    pub(crate) fn note_bad_stream(&mut self, name: &str, error: &Error, warn: Warn) {
        let index = self.catalog.index(name, Kind::Stream);
        if self.catalog.entries[index].fail(error) && error.kind() != ErrorKind::NotFound {
            warn(error.to_string());
        }
    }

    #[inline]
    pub(super) fn index_of(&mut self, id: SoundId, sound: &Sound, position: u8) -> usize {
        match self.sounds.get(id.index()) {
            Some((listed, indices)) if std::ptr::eq(&**listed, sound) => indices[usize::from(position)],
            // The play was requested before the table was replaced.
            _ => self.catalog.index(&sound.samples[usize::from(position)], Kind::Sample),
        }
    }

    #[cold]
    fn probe(&mut self, index: usize, warn: Warn) -> Result<bool> {
        self.catalog.accept(self.loader.take_scanned());
        let entry = &mut self.catalog.entries[index];
        if let Some(loads) = entry.loads() {
            return Ok(loads);
        }
        let (_, decoder) = entry.open(&self.files, warn)?;
        if entry.kind == Kind::Sample {
            self.open_files.push((index, decoder));
        }
        Ok(true)
    }

    pub(super) fn fail(&mut self, index: usize, sound: &Sound, error: &Error, warn: Warn) -> bool {
        let entry = &mut self.catalog.entries[index];
        if entry.fail(error) {
            warn(format!("sample {} of {} does not load: {error}", entry.name, sound.name));
        }
        false
    }
}
