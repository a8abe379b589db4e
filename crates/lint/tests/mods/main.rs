//! Small mods, each with one kind of mistake, and real ones with known faults.

mod layouts;
mod real;
mod references;
mod samples;
mod streams;
mod targets;

use std::path::PathBuf;

use ts_sound_lint::{Checked, Mod, Options, Target};

/// Sounds 0, 1 and 2.
const LIST: &str = "[SoundList]\n1=Gun\n2=Bomb\n3=Siren\n";
/// One infantry type, whose keys start at line 5.
const RULES: &str = "[AudioVisual]\n[InfantryTypes]\n1=E1\n[E1]\n";

struct Folder {
    root: tempfile::TempDir,
    target: Option<Target>,
    options: Options,
}

impl Folder {
    /// Its samples are not looked for.
    fn new() -> Self {
        let options = Options { skip_samples: true, ..Options::default() };
        Self { root: tempfile::tempdir().unwrap(), target: None, options }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        // The original game drops a last line that has no line break.
        let is_text = str::from_utf8(contents.as_ref()).is_ok_and(|text| text.contains('[') && !text.ends_with('\n'));
        std::fs::write(self.path(name), [contents.as_ref(), if is_text { b"\n" } else { b"" }].concat()).unwrap();
        self
    }

    fn on(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    fn with_samples(mut self) -> Self {
        self.options.skip_samples = false;
        self
    }

    fn check(&self) -> Checked {
        let opened = Mod::open(&[self.root.path().into()], &[], self.target).unwrap();
        ts_sound_lint::check(&opened, &self.options, &mut |_| {}).unwrap()
    }

    /// Asserts one finding for each of `expected`: `Severity file:line`, and words that it has.
    #[track_caller]
    fn finds(&self, expected: &[(&str, &str)]) -> &Self {
        assert_findings(&self.check(), |_| true, expected);
        self
    }
}

#[track_caller]
fn assert_findings(checked: &Checked, counts: impl Fn(&str) -> bool, expected: &[(&str, &str)]) {
    let lines = checked
        .findings
        .iter()
        .map(|finding| &finding.diagnostic)
        .map(|found| format!("{:?} {}:{}: {}", found.severity, file_name(&found.file), found.line, found.advice()));
    let found: Vec<_> = lines.filter(|line| counts(line)).collect();
    let fits = |(found, (start, words)): (&String, &(&str, &str))| {
        found.starts_with(&format!("{start}:")) && found.contains(words)
    };
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(fits), "{found:#?}");
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap()
}

/// Who uses `sound`, as `file:line [section] key`.
fn uses(checked: &Checked, sound: &str) -> Vec<String> {
    let uses = checked.uses(checked.bank.find(sound).unwrap()).iter();
    uses.map(|found| format!("{}:{} [{}] {}", file_name(&found.file), found.line, found.section, found.key)).collect()
}

/// A mono 16-bit WAV file at 8,000 Hz.
fn wav(pcm: impl IntoIterator<Item = i16>) -> Vec<u8> {
    let data: Vec<_> = pcm.into_iter().flat_map(i16::to_le_bytes).collect();
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let (bytes, format) = (data.len() as u32, words(&[16, 0x1_0001, 8000, 16_000, 0x10_0002]));
    [&b"RIFF"[..], &words(&[36 + bytes]), b"WAVEfmt ", &format, b"data", &words(&[bytes]), &data].concat()
}

/// So many cycles of a sine, each of 80 frames. Whatever passes full scale is flattened.
fn tone(cycles: f64, level: f64) -> Vec<u8> {
    let value = |frame| (f64::from(frame) / 80.0 * std::f64::consts::TAU).sin() * level * 32767.0;
    wav((0..(80.0 * cycles) as u32).map(|frame| value(frame) as i16))
}

/// An archive with one member.
fn mix(name: &str, data: &[u8]) -> Vec<u8> {
    let mut padded = name.to_ascii_uppercase().into_bytes();
    if let rest @ 1.. = padded.len() % 4 {
        let first = padded[padded.len() - rest];
        padded.push(rest as u8);
        padded.resize(padded.len().next_multiple_of(4), first);
    }
    let size = data.len() as u32;
    [&[1, 0], [size, crc32fast::hash(&padded), 0, size].map(u32::to_le_bytes).as_flattened(), data].concat()
}
