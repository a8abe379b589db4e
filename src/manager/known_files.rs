//! Which files of speech and music decode. Each is tried when it is first needed, and again after the sources change.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ts_sound_formats::decode::Decoder;
use ts_sound_formats::error::{Error, ErrorKind, Result};
use ts_sound_formats::files::Opened;

use super::Manager;
use super::call::Lookup;
use crate::trace::Finding;

/// By name: its length, which is 0 if it states none, or nothing if it does not decode.
type Lengths = HashMap<Arc<str>, Option<u32>>;

#[derive(Default)]
pub(super) struct KnownFiles {
    found: Lengths,
    /// The disk or the host has failed on these, and may not the next time.
    unreadable: HashSet<Arc<str>>,
}

impl KnownFiles {
    pub(super) fn forget(&mut self) {
        self.found.clear();
        self.unreadable.clear();
    }
}

impl Manager {
    /// The length of a file, if it decodes.
    pub(super) fn known_length_ms(&mut self, file: &str) -> Option<u32> {
        let known = self.tracing.recorded_length_ms(file).or_else(|| self.files.found.get(file).copied());
        let length_ms = known.unwrap_or_else(|| match self.try_file(file) {
            Ok(length_ms) => *self.files.found.entry(file.into()).or_insert(Some(length_ms)),
            Err(error) => {
                self.note_bad_file(file, &error);
                None
            }
        });
        self.tracing.note(|| Finding::File(file.into(), length_ms));
        length_ms
    }

    /// For a file that is playing. It is 0 if the sources have changed since.
    pub(crate) fn last_known_length_ms(&self, file: &str) -> u32 {
        self.files.found.get(file).copied().flatten().unwrap_or(0)
    }

    /// Many lists name files that few players have, so for a missing one the event is enough.
    pub(super) fn note_bad_file(&mut self, file: &str, error: &Error) {
        let is_news = if error.kind() == ErrorKind::Io {
            self.files.unreadable.insert(file.into())
        } else {
            self.files.found.insert(file.into(), None);
            error.kind() != ErrorKind::NotFound
        };
        if is_news {
            self.warn(&error.to_string());
        }
        self.tracing.note(|| Finding::File(file.into(), None));
    }

    fn try_file(&mut self, file: &str) -> Result<u32> {
        if self.backend.cache.added(file).is_some() {
            return self.stream_length_ms(file, Lookup::Sample).map(Option::unwrap_or_default);
        }
        self.open_file(file, Lookup::Sample, length_if_it_decodes)
    }
}

fn length_if_it_decodes(file: Opened) -> Result<u32> {
    let mut decoder = Decoder::open(file.reader)?;
    if decoder.read()?.is_empty() {
        return Err(ErrorKind::Format.because("it holds no audio"));
    }
    let ms = decoder.frames_hint().unwrap_or(0).saturating_mul(1000) / u64::from(decoder.format().rate);
    Ok(ms.try_into().unwrap_or(0))
}
