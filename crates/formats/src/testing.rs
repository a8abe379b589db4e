//! Files for tests: archives made here, readers that misbehave, and the game's own.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result};
use crate::files::mix;
use crate::reader::FileReader;

/// The folder of real game files.
pub fn game_data() -> PathBuf {
    std::env::var_os("TS_SOUND_TEST_DATA").expect("TS_SOUND_TEST_DATA is not set").into()
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T>, kind: ErrorKind, words: &str) -> Error {
    let Err(error) = result else { panic!("no error about {words:?}") };
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?} is not {kind:?} about {words:?}");
    error
}

pub fn reader(bytes: &[u8]) -> Box<dyn FileReader> {
    Box::new(Cursor::new(bytes.to_vec()))
}

/// The directory and the body of an archive, which together are its old layout.
pub fn mix_parts(members: &[(&str, &[u8])]) -> (Vec<u8>, Vec<u8>) {
    let (mut entries, mut body) = (Vec::new(), Vec::new());
    for (name, bytes) in members {
        entries.push([mix::id(name), body.len() as u32, bytes.len() as u32]);
        body.extend_from_slice(bytes);
    }
    entries.sort_by_key(|[id, ..]| id.cast_signed());
    let words = [body.len() as u32].into_iter().chain(entries.into_iter().flatten());
    ((members.len() as u16).to_le_bytes().into_iter().chain(words.flat_map(u32::to_le_bytes)).collect(), body)
}

/// An archive in the new layout.
pub fn mix(members: &[(&str, &[u8])]) -> Vec<u8> {
    let (directory, body) = mix_parts(members);
    [vec![0; 4], directory, body].concat()
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// Each read gives three bytes at most.
    Trickles,
    /// The read or seek of this number fails, once.
    FailsAt(usize),
    /// From the call of this number on, reads find the end of the file.
    ShrinksAt(usize),
    PanicsAt(usize),
}

pub struct Faulty {
    file: Cursor<Vec<u8>>,
    fault: Fault,
    calls: Arc<AtomicUsize>,
}

impl Faulty {
    /// The reader, and the count of its reads and seeks.
    pub fn reader(bytes: &[u8], fault: Fault) -> (Box<dyn FileReader>, Arc<AtomicUsize>) {
        let calls = Arc::default();
        (Box::new(Self { file: Cursor::new(bytes.to_vec()), fault, calls: Arc::clone(&calls) }), calls)
    }

    fn call(&self) -> io::Result<usize> {
        match (self.fault, self.calls.fetch_add(1, Relaxed)) {
            (Fault::FailsAt(number), call) if call == number => Err(io::Error::other("the disk failed")),
            (Fault::PanicsAt(number), call) if call == number => std::panic::resume_unwind(Box::new(())),
            (_, call) => Ok(call),
        }
    }
}

impl Read for Faulty {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let most = match (self.fault, self.call()?) {
            (Fault::Trickles, _) => bytes.len().min(3),
            (Fault::ShrinksAt(number), call) if call >= number => 0,
            _ => bytes.len(),
        };
        self.file.read(&mut bytes[..most])
    }
}

impl Seek for Faulty {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.call()?;
        self.file.seek(to)
    }
}
