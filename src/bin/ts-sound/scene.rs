//! Opening a scene or a trace.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use ts_sound::trace::{Replayer, Scene};
use ts_sound::{Bank, IniFile, Severity, Sources};

use crate::{Outcome, diagnostics, terminal};

/// Reads a file, and shows its mistakes on standard error.
pub fn open(path: &Path, bank: &Bank) -> Outcome<Scene> {
    let name = path.display().to_string();
    let mut data = Vec::new();
    let read = File::open(path).and_then(|file| file.take(Scene::MAX_BYTES as u64 + 1).read_to_end(&mut data));
    read.map_err(|error| format!("{name}: {error}"))?;
    let file = IniFile::new(&name, &data);
    let (scene, found) = Scene::read(file, bank)?;
    diagnostics::write_each(&mut anstream::stderr(), &found, &[file])?;
    if found.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        return Err(format!("{name} cannot be read as a scene").into());
    }
    if !scene.is_trace() && !scene.has_requests() {
        return Err(format!("{name} plays nothing; write lines such as `1.5s play GUN`").into());
    }
    Ok(scene)
}

/// A replayer whose warnings go to standard error.
pub fn replayer(sources: Sources, rate: u32) -> Outcome<Replayer> {
    Ok(Replayer::new(sources, rate, |severity, message| terminal::complain(severity, message))?)
}
