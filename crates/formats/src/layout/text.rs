//! An INI file that has been read into memory.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::find::is_client_base;
use crate::error::{ErrorKind, Result};
use crate::files::{SourceKind, Sources};
use crate::ini::{self, Diagnostic, IniFile, MAX_INI_BYTES, Place, Quoted};
use crate::kinds;
use crate::reader::unreadable;

/// Git leaves a file that starts with this in place of a large file that it has not fetched.
const LFS_POINTER: &[u8] = b"version https://git-lfs";
/// What to tell a user whose file [`is_lfs_pointer`].
pub const LFS_FIX: &str = "it is only a Git LFS pointer: fetch the real file with `git lfs pull`";

/// An INI file's bytes and its name. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Text {
    /// The name that diagnostics give it. For a file on disk, this is its path.
    pub name: Arc<str>,
    /// The bytes as they were saved.
    pub data: Arc<[u8]>,
    file_name: Arc<str>,
    pub(super) encoding: &'static Encoding,
    /// `None` for a file in an archive, from a file layer or from memory.
    pub(super) path: Option<Arc<Path>>,
}

impl Text {
    /// A file from memory. Fails if it is over the size limit.
    pub fn new(name: &str, data: &[u8]) -> Result<Self> {
        if data.len() > MAX_INI_BYTES {
            return Err(ini::too_large(name));
        }
        let file_name = name.rsplit(std::path::is_separator).next().unwrap_or_default().into();
        let encoding = Encoding::for_bom(data).map_or_else(|| ini::detect(data), |(encoding, _)| encoding);
        Ok(Self { name: name.into(), data: data.into(), file_name, encoding, path: None })
    }

    /// Reads a file from disk.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| unreadable(error).about(&name))?;
        Ok(Self { path: Some(path.into()), ..Self::read(&name, file)? })
    }

    /// Reads the first copy of `file_name` in `sources`.
    pub(super) fn find(sources: &Sources, file_name: &str) -> Result<Option<Self>> {
        let Some(copy) = sources.copies(file_name).next().transpose()? else { return Ok(None) };
        let kind = sources.iter().find(|source| source.id == copy.source).map(|source| source.kind);
        Ok(Some(match kind {
            Some(SourceKind::Folder) => {
                Self { path: Some(Path::new(&copy.label).into()), ..Self::read(&copy.label, copy.reader)? }
            }
            Some(SourceKind::Layer) => Self::read(file_name, copy.reader)?,
            _ => Self { file_name: file_name.into(), ..Self::read(&copy.label, copy.reader)? },
        }))
    }

    fn read(name: &str, reader: impl Read) -> Result<Self> {
        let mut data = Vec::new();
        reader.take(MAX_INI_BYTES as u64 + 1).read_to_end(&mut data).map_err(|error| unreadable(error).about(name))?;
        if data.starts_with(LFS_POINTER) {
            return Err(ErrorKind::Format.because(LFS_FIX).about(name));
        }
        Self::new(name, &data)
    }

    /// The same file with other content.
    pub(super) fn with_content(&self, content: &str) -> Self {
        Self { data: content.as_bytes().into(), encoding: encoding_rs::UTF_8, ..self.clone() }
    }

    /// Whether the encoding matters outside comments.
    pub(super) fn has_non_ascii_content(&self) -> bool {
        !self.data.is_ascii()
            && ini::numbered_lines(&self.as_ini().text()).any(|(_, line)| !ini::content(line).is_ascii())
    }

    /// The file as a reader takes it.
    pub fn as_ini(&self) -> IniFile<'_> {
        IniFile::new(&self.name, &self.data).in_encoding(self.encoding)
    }

    /// The start of a line of this file.
    pub fn place(&self, line: u32) -> Place {
        Place { file: self.name.clone(), line, column: 1 }
    }

    /// The name without the folder or archive that the file is in.
    pub fn file_name(&self) -> &str {
        &self.file_name
    }

    /// Whether the file is in `INI/Base`, from where the CnCNet client builds the file that the game reads.
    pub fn is_for_client(&self) -> bool {
        self.path.as_deref().and_then(Path::parent).is_some_and(is_client_base)
    }

    /// A warning if the last line is an entry with no line break. ts-sound reads it, but Tiberian Sun 2.03 does not.
    pub fn unterminated_line(&self) -> Option<Diagnostic> {
        let text = self.as_ini().text();
        let (number, line) = ini::numbered_lines(&text).last().filter(|_| !text.ends_with('\n'))?;
        let line = ini::content(line);
        let (key, _) = line.split_once('=').filter(|(_, value)| !value.is_empty())?;
        let message = format_args!("the original game drops {}, since the last line has no line break", Quoted(line));
        let warning = Diagnostic::warning(kinds::UNTERMINATED_LINE, message).at(&self.place(number));
        Some(warning.about(key.trim_end()).with_fix("add a line break at the end of the file"))
    }
}

/// Whether `file` is the small text file that Git LFS leaves in place of a file that it has not fetched.
pub fn is_lfs_pointer(mut file: impl Read) -> bool {
    let mut head = [0; LFS_POINTER.len()];
    file.read_exact(&mut head).is_ok() && head == LFS_POINTER
}
