//! An INI file's bytes and lines.

use std::borrow::Cow;

use encoding_rs::Encoding;

use super::encoding::detect;
use crate::error::{Error, ErrorKind, Result};

/// The size limit of one INI file, together with the files that it includes.
pub const MAX_INI_BYTES: usize = 16 << 20;

/// The bytes of an INI file, and the name that diagnostics give it.
#[derive(Clone, Copy, Debug)]
pub struct IniFile<'a> {
    name: &'a str,
    data: &'a [u8],
    /// Set if it has been detected already.
    encoding: Option<&'static Encoding>,
}

impl<'a> IniFile<'a> {
    /// `data` is UTF-8, UTF-16 with a byte order mark, or text in a Windows code page.
    pub fn new(name: &'a str, data: &'a [u8]) -> Self {
        Self { name, data, encoding: None }
    }

    pub(crate) fn in_encoding(self, encoding: &'static Encoding) -> Self {
        Self { encoding: Some(encoding), ..self }
    }

    /// The name that diagnostics give the file.
    pub fn name(self) -> &'a str {
        self.name
    }

    /// The file's bytes.
    pub fn data(self) -> &'a [u8] {
        self.data
    }

    /// Calls `visit` with each line and its number.
    pub fn for_each_line(self, mut visit: impl FnMut(u32, &str)) {
        numbered_lines(&self.text()).for_each(|(number, line)| visit(number, line));
    }

    /// The decoded text, without a byte order mark.
    pub fn text(self) -> Cow<'a, str> {
        self.encoding.unwrap_or_else(|| detect(self.data)).decode(self.data).0
    }

    /// Like [`Self::text`], but fails if the file or its decoded text is over the size limit.
    pub(crate) fn limited_text(self) -> Result<Cow<'a, str>> {
        let text = (self.data.len() <= MAX_INI_BYTES).then(|| self.text());
        text.filter(|text| text.len() <= MAX_INI_BYTES).ok_or_else(|| too_large(self.name))
    }
}

pub(crate) fn too_large(file: &str) -> Error {
    ErrorKind::TooLarge.because(format_args!("an INI file may be at most {} MiB", MAX_INI_BYTES >> 20)).about(file)
}

/// A line of one of the files that were read together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// The file's index among those files, from 0.
    pub file: u32,
    /// Counted from 1.
    pub line: u32,
    /// Where an entry's key starts, counted in characters from 1.
    pub column: u32,
}

/// A line ends at LF, at a lone CR, or at any number of CRs before an LF.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.split_inclusive('\n').flat_map(|line| line.trim_end_matches(['\r', '\n']).split('\r')))
}
