//! Turns bytes into text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The encoding that `bytes` are most likely in.
pub(crate) fn detect(bytes: &[u8]) -> &'static Encoding {
    // The detector would give the same answer for UTF-8, but is far slower.
    str::from_utf8(bytes).map(|_| UTF_8).unwrap_or_else(|_| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    })
}

/// Decodes UTF-8, UTF-16 with a byte order mark, or a Windows code page.
///
/// ```
/// assert_eq!(ts_sound_formats::ini::text(b"D\xE4mmerung"), "Dämmerung");
/// ```
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    detect(bytes).decode(bytes).0
}

/// The code pages that a mod's INI files are saved in.
///
/// The games never decode names. They pass on the bytes of an INI file, and archives store or hash the same bytes. One
/// name is too short to detect its encoding, so names are converted with the encoding of the files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CodePages(Vec<&'static Encoding>);

impl CodePages {
    /// The code pages of files that are all in UTF-8.
    pub const NONE: Self = Self(Vec::new());

    /// The code pages that Windows saves text in.
    pub fn of_windows() -> Self {
        let labels = (1250..=1258).chain([874]).map(|number| format!("windows-{number}"));
        let labels = labels.chain(["gbk", "shift_jis", "big5", "euc-kr"].map(String::from));
        Self(labels.filter_map(|label| Encoding::for_label(label.as_bytes())).collect())
    }

    pub(crate) fn add(&mut self, encoding: &'static Encoding) {
        if encoding.output_encoding() != UTF_8 && !self.0.contains(&encoding) {
            self.0.push(encoding);
        }
    }

    /// Each text that `name` may stand for, starting with UTF-8.
    pub fn decode<'a>(&self, name: &'a [u8]) -> impl Iterator<Item = Cow<'a, str>> {
        self.for_name(name).filter_map(|encoding| encoding.decode_without_bom_handling_and_without_replacement(name))
    }

    /// Each byte string that may stand for `name`, starting with UTF-8.
    pub fn encode<'a>(&self, name: &'a str) -> impl Iterator<Item = Cow<'a, [u8]>> {
        let encoded = self.for_name(name.as_bytes()).map(|encoding| encoding.encode(name));
        encoded.filter(|(_, _, is_lossy)| !is_lossy).map(|(bytes, ..)| bytes)
    }

    fn for_name(&self, name: &[u8]) -> impl Iterator<Item = &'static Encoding> {
        let code_pages = if name.is_ascii() { &[] } else { &self.0[..] };
        std::iter::once(UTF_8).chain(code_pages.iter().copied())
    }
}
