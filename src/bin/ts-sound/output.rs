//! Writing what a command makes, so that a failure or Ctrl+C loses nothing that was there.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

use parking_lot::Mutex;
use same_file::Handle;
use tempfile::NamedTempFile;

/// The status by which a shell knows Ctrl+C.
const INTERRUPTED: i32 = 130;

/// The files that Ctrl+C must not leave behind.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Has `fill` write a file, which takes the place of the one at `path` only when it is whole. A pipe or a device is
/// written to as it is.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let written = if is_stdout(path) {
        write_through(IgnoreClosedPipe(io::stdout()), fill)
    } else if path.metadata().is_ok_and(|found| !found.is_file()) {
        File::create(path).and_then(|file| write_through(file, fill))
    } else {
        replace(&link_target(path), fill)
    };
    written.map_err(|error| about(path, error))
}

pub fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path).map_err(|error| about(path, error))
}

/// Whether `path` is `-`, or leads to where standard output goes as `/dev/stdout` does.
pub fn is_stdout(path: &Path) -> bool {
    if path == "-" {
        return true;
    }
    cfg_select! {
        // Without opening it, which for a named pipe waits for a writer.
        unix => {
            use std::os::unix::fs::MetadataExt;
            let pair = path.metadata().ok().zip(Handle::stdout().ok());
            pair.is_some_and(|(file, stdout)| (file.dev(), file.ino()) == (stdout.dev(), stdout.ino()))
        }
        _ => path.is_file() && Handle::from_path(path).is_ok_and(|file| Handle::stdout().is_ok_and(|out| out == file)),
    }
}

/// Whether both are one regular file, or would be.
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

/// Drops what a reader such as `head` has stopped waiting for, so that the command goes on to its own exit status.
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

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A rename alone would replace a read-only file too.
    let old = match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        old => Some(old?.metadata()?),
    };
    let draft = draft_in(folder_of(path))?;
    let draft_path = draft.path().to_owned();
    let replaced = write_through(draft.as_file(), fill).and_then(|()| {
        if let Some(old) = old {
            // Not every file system has permissions.
            _ = draft.as_file().set_permissions(old.permissions());
            draft.as_file().sync_all()?;
        }
        draft.persist(path)?;
        Ok(())
    });
    DRAFTS.lock().retain(|other| *other != draft_path);
    replaced
}

fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    static HANDLER: Once = Once::new();
    // Without the handler a draft may stay behind, which harms nothing.
    HANDLER.call_once(|| _ = ctrlc::set_handler(remove_drafts_and_exit));
    let mut drafts = DRAFTS.lock();
    // Made as any other file is: `tempfile`'s own are private to their owner.
    let draft = tempfile::Builder::new().prefix(".ts-sound-").make_in(folder, |path| File::create_new(path))?;
    drafts.push(draft.path().to_owned());
    Ok(draft)
}

fn remove_drafts_and_exit() {
    let drafts = DRAFTS.lock();
    drafts.iter().for_each(|draft| _ = fs::remove_file(draft));
    std::process::exit(INTERRUPTED);
}

/// Where symbolic links lead, even if nothing is there yet.
fn link_target(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let links = std::iter::successors(Some(path.to_owned()), |link| Some(folder_of(link).join(link.read_link().ok()?)));
    links.take(MAX_LINKS).last().unwrap_or_default()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn about(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
