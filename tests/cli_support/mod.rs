//! Running the `ts-sound` binary in a folder of its own.

#![allow(dead_code, reason = "each test program uses a part")]

use std::path::PathBuf;
use std::process::Command;

pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ts-sound"));
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Runs the command with the words of `line`.
    pub fn run(&self, line: &str) -> Run {
        Run::of(self.command().args(line.split_whitespace()))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }

    /// Asserts that standard output has `text`, however wide its columns are.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        let squeezed = self.out.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        assert!(squeezed.replace('\\', "/").contains(text), "no {text:?} in\n{}{}", self.out, self.err);
        self
    }

    /// Asserts that the command gave up, for a `cause` that it names.
    #[track_caller]
    pub fn fails(&self, cause: &str) {
        assert!(self.status == 2 && self.err.contains(cause), "no {cause:?} in {self:#?}");
    }
}

/// A mono 16-bit WAV file at 8,000 Hz.
pub fn wav(pcm: &[i16]) -> Vec<u8> {
    let bytes = 2 * pcm.len() as u32;
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let format = words(&[16, 0x1_0001, 8000, 16_000, 0x10_0002]);
    let data: Vec<_> = pcm.iter().flat_map(|value| value.to_le_bytes()).collect();
    [&b"RIFF"[..], &words(&[36 + bytes]), b"WAVEfmt ", &format, b"data", &words(&[bytes]), &data].concat()
}

/// The folder of real game files.
pub fn game_data() -> PathBuf {
    std::path::absolute(std::env::var_os("TS_SOUND_TEST_DATA").expect("TS_SOUND_TEST_DATA is not set")).unwrap()
}
