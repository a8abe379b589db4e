//! Writing a command's output files, so that a failure or a signal leaves the old files as they were.

mod draft;
mod signals;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use draft::Draft;
use same_file::Handle;

/// Calls `fill` to write a file, which replaces `path` only when it is complete. A pipe or a device is written directly.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let about_path = |error| about(path, error);
    if is_stdout(path) {
        write_through(IgnoreClosedPipe(io::stdout()), fill).map_err(about_path)
    } else if path.metadata().is_ok_and(|found| !found.is_file()) {
        File::create(path).and_then(|file| write_through(file, fill)).map_err(about_path)
    } else {
        draft::commit(vec![Draft::write(path, fill).map_err(about_path)?])
    }
}

/// Writes files that belong together, each from its parts. None is replaced until all are complete.
pub fn write_together(files: &[(PathBuf, Vec<&[u8]>)]) -> io::Result<()> {
    let draft = |(path, parts): &(PathBuf, Vec<&[u8]>)| {
        Draft::write(path, |file| parts.iter().try_for_each(|part| file.write_all(part)))
            .map_err(|error| about(path, error))
    };
    draft::commit(files.iter().map(draft).collect::<io::Result<_>>()?)
}

/// The files that a command reads, and so must not write.
pub struct InputFiles(HashSet<PathBuf>);

impl InputFiles {
    pub fn new(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        // Both a link and its target count.
        Self(paths.into_iter().flat_map(|path| [Self::key(&link_target(&path)), Self::key(&path)]).flatten().collect())
    }

    /// Whether writing `path` would replace one of them. Letter case is ignored, as the game ignores it.
    pub fn contains(&self, path: &Path) -> bool {
        Self::key(&link_target(path)).is_some_and(|key| self.0.contains(&key))
    }

    fn key(path: &Path) -> Option<PathBuf> {
        Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?.to_ascii_uppercase()))
    }
}

pub fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path).map_err(|error| about(path, error))
}

/// Returns whether `path` is `-`, or refers to the same file as standard output, like `/dev/stdout`.
pub fn is_stdout(path: &Path) -> bool {
    if path == "-" {
        return true;
    }
    cfg_select! {
        // The path is not opened, because opening a named pipe would block.
        unix => {
            use std::os::unix::fs::MetadataExt;
            let pair = path.metadata().ok().zip(Handle::stdout().ok());
            pair.is_some_and(|(file, stdout)| (file.dev(), file.ino()) == (stdout.dev(), stdout.ino()))
        }
        _ => path.is_file() && Handle::from_path(path).is_ok_and(|file| Handle::stdout().is_ok_and(|out| out == file)),
    }
}

/// Whether both paths lead to one regular file, or would once it is created.
pub fn is_same(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let path = link_target(path);
        Some(folder_of(&path).canonicalize().ok()?.join(path.file_name()?))
    };
    match [a, b].map(Path::exists) {
        [false, false] => place(a).is_some_and(|a| Some(a) == place(b)),
        _ => a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false),
    }
}

/// Discards output once a reader such as `head` has closed the pipe, so that the command keeps its own exit status.
pub struct IgnoreClosedPipe<W>(pub W);

impl<W: Write> Write for IgnoreClosedPipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, if_closed: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(if_closed) } else { Err(error) })
}

fn write_through(file: impl Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, file);
    fill(&mut buffered)?;
    buffered.flush()
}

/// Follows symbolic links to their final target, even if that does not exist yet.
fn link_target(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let links = std::iter::successors(Some(path.to_owned()), |link| Some(folder_of(link).join(link.read_link().ok()?)));
    links.take(MAX_LINKS).last().unwrap_or_default()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `error`, with the path in its message.
pub fn about(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
