//! Decodes related files alike. A file with one or two names that are not ASCII is too short for reliable detection,
//! and equal bytes in two files must give equal names.

use encoding_rs::{Encoding, UTF_8};

use super::Text;

/// The encoding that a set of files is decoded with.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum SharedEncoding {
    /// No file so far has a name that is not ASCII.
    #[default]
    Undecided,
    /// The files of one list that are not Unicode are in the code page of the first.
    CodePage(&'static Encoding),
    /// Rules and maps are read as the game reads them: a name matches only the same bytes in the sound list.
    Exactly(&'static Encoding),
}

impl SharedEncoding {
    /// The encoding for files that refer to the names in `list`.
    pub fn for_users_of<'a>(mut list: impl Iterator<Item = &'a Text>) -> Self {
        let first = list.find(|text| text.has_non_ascii_content());
        first.map_or(Self::Undecided, |text| Self::Exactly(text.encoding.output_encoding()))
    }

    pub fn apply(&mut self, mut text: Text) -> Text {
        let is_unicode = text.encoding.output_encoding() == UTF_8;
        match *self {
            Self::Undecided if !is_unicode && text.has_non_ascii_content() => *self = Self::CodePage(text.encoding),
            Self::CodePage(encoding) if !is_unicode => text.encoding = encoding,
            Self::Exactly(encoding) => text.encoding = encoding,
            _ => {}
        }
        text
    }
}
