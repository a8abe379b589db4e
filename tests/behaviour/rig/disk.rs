//! The files that tests play. All are at the rig's rate unless a test puts its own there.
//!
//! - `A` to `H` last 100 ms, and count up from 1000, 2000 and so on, so that each frame tells where it is from.
//! - Names that begin with `NO` are missing.
//! - Any other name is one second of [`FLAT`], whose level shows the gain.

use std::collections::HashMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::process::Command;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use ts_sound::{FileLayer, FileReader};

use super::RATE;

pub const FLAT: i16 = 8192;
pub const LETTER_FRAMES: i16 = 800;

pub fn wav(rate: u32, channels: u16, pcm: impl IntoIterator<Item = i16>) -> Vec<u8> {
    let data: Vec<u8> = pcm.into_iter().flat_map(i16::to_le_bytes).collect();
    let (size, channels) = (data.len() as u32, u32::from(channels));
    let format = [16, 1 | channels << 16, rate, rate * channels * 2, (channels * 2) | 16 << 16].map(u32::to_le_bytes);
    [b"RIFF", &(size + 36).to_le_bytes()[..], b"WAVEfmt ", format.as_flattened(), b"data", &size.to_le_bytes(), &data]
        .concat()
}

pub fn letter(letter: u8) -> Vec<u8> {
    wav(RATE, 1, (0..LETTER_FRAMES).map(|frame| i16::from(letter - b'A' + 1) * 1000 + frame))
}

/// Noise as ffmpeg encodes it with `options`. The same arguments give the same file, with the same serial number.
pub fn noise(rate: u32, seconds: u32, options: &str) -> Vec<u8> {
    let arguments = format!("-v error -f lavfi -i anoisesrc=d={seconds}:r={rate}:a=0.5:seed=1 -bitexact {options} -");
    let output = Command::new("ffmpeg").args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[derive(Clone, Default)]
pub struct Disk(Arc<Mutex<State>>);

#[derive(Default)]
pub struct State {
    files: HashMap<String, Arc<[u8]>>,
    /// The name of each file that was opened, in order.
    pub opened: Vec<String>,
    pub open_now: usize,
    bytes_read: usize,
    pub unplugged: bool,
}

impl Disk {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }

    /// The bytes read since the last call.
    pub fn take_bytes_read(&self) -> usize {
        std::mem::take(&mut self.state().bytes_read)
    }

    pub fn put(&self, name: &str, file: Vec<u8>) {
        self.state().files.insert(name.into(), file.into());
    }
}

impl FileLayer for Disk {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn FileReader>>> {
        let mut state = self.state();
        let Some(name) = name.strip_suffix(".WAV") else { return Ok(None) };
        let data = match (state.files.get(name), name.as_bytes()) {
            (Some(file), _) => Arc::clone(file),
            (_, [b'N', b'O', ..]) => return Ok(None),
            (_, &[name @ b'A'..=b'H']) => letter(name).into(),
            _ => wav(RATE, 1, [FLAT; RATE as usize]).into(),
        };
        state.opened.push(name.into());
        state.open_now += 1;
        Ok(Some(Box::new(File { disk: self.clone(), data: Cursor::new(data) })))
    }
}

struct File {
    disk: Disk,
    data: Cursor<Arc<[u8]>>,
}

impl Read for File {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let mut state = self.disk.state();
        if state.unplugged {
            return Err(io::Error::other("the disk is unplugged"));
        }
        self.data.read(into).inspect(|count| state.bytes_read += count)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.data.seek(to)
    }
}

impl Drop for File {
    fn drop(&mut self) {
        self.disk.state().open_now -= 1;
    }
}
