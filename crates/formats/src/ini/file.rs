//! From a file's bytes to its lines.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::{Encoding, UTF_8};

/// The most that one INI file may hold.
pub const MAX_INI_BYTES: usize = 16 << 20;

/// The bytes of an INI file, and the name that diagnostics give it.
#[derive(Clone, Copy, Debug)]
pub struct IniFile<'a> {
    name: &'a str,
    data: &'a [u8],
}

impl<'a> IniFile<'a> {
    /// `data` is UTF-8, or UTF-16 with a byte order mark. Any other byte is kept, spelt as `\xDC`.
    pub fn new(name: &'a str, data: &'a [u8]) -> Self {
        Self { name, data }
    }

    /// What diagnostics call it.
    pub fn name(self) -> &'a str {
        self.name
    }

    /// Its bytes.
    pub fn data(self) -> &'a [u8] {
        self.data
    }

    /// Calls `visit` with each line and its number.
    pub fn for_each_line(self, mut visit: impl FnMut(u32, &str)) {
        numbered_lines(&self.content()).for_each(|(number, line)| visit(number, &text(line)));
    }

    /// What follows any byte order mark, with UTF-16 turned into UTF-8.
    pub(super) fn content(self) -> Cow<'a, [u8]> {
        match Encoding::for_bom(self.data).unwrap_or((UTF_8, 0)) {
            (encoding, mark_len) if encoding == UTF_8 => Cow::Borrowed(&self.data[mark_len..]),
            (encoding, _) => Cow::Owned(encoding.decode(self.data).0.into_owned().into_bytes()),
        }
    }
}

/// A line of one of the files that were read together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// The file's position among them, from 0.
    pub file: u32,
    /// Counted from 1.
    pub line: u32,
    /// Where the line's text starts, counted in characters from 1.
    pub column: u32,
}

/// A line or a name as text. Each byte that is not UTF-8 is spelt out, so names that differ in such a byte stay
/// different, and a name that a game passes on from its own reading of a file matches the one read here.
///
/// ```
/// use ts_sound_formats::ini::text;
///
/// assert_eq!([text("TÜR".as_bytes()), text(b"T\xDCR")], ["TÜR", r"T\xDCR"]);
/// ```
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    let spelt_out = |_| {
        Cow::Owned(bytes.utf8_chunks().fold(String::new(), |mut text, chunk| {
            text.push_str(chunk.valid());
            chunk.invalid().iter().for_each(|byte| _ = write!(text, r"\x{byte:02X}"));
            text
        }))
    };
    str::from_utf8(bytes).map_or_else(spelt_out, Cow::Borrowed)
}

/// A line ends at LF, at a lone CR, or at any number of CRs before an LF.
pub(super) fn numbered_lines(content: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    let lines = content.split_inclusive(|&byte| byte == b'\n').flat_map(|line| {
        let end = line.iter().rposition(|byte| !matches!(byte, b'\r' | b'\n')).map_or(0, |last| last + 1);
        line[..end].split(|&byte| byte == b'\r')
    });
    (1..).zip(lines)
}
