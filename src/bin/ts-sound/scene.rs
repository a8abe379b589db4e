//! Opening a scene or a trace.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use parking_lot::Mutex;
use ts_sound::trace::{Replayer, Scene};
use ts_sound::{Bank, Falloff, IniFile, Severity, SoundId, Sources};
use ts_sound_formats::decode::{Decoder, EXTENSIONS};
use ts_sound_lint::{Options, Target};

use crate::inputs::Mod;
use crate::{Outcome, diagnostics, terminal};

/// Reads a file, and shows its mistakes on standard error.
pub fn open(path: &Path, opened: &Mod, bank: &Bank) -> Outcome<Scene> {
    let name = path.display().to_string();
    let mut data = Vec::new();
    let read = File::open(path).and_then(|file| file.take(Scene::MAX_BYTES as u64 + 1).read_to_end(&mut data));
    read.map_err(|error| format!("{name}: {error}"))?;
    let file = IniFile::new(&name, &data);
    let (mut scene, found) = Scene::read(file, bank)?;
    let is_whole = found.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
    if !is_whole && is_audio(&name, &data) {
        return Err(format!("{name} is an audio file, not a scene; {}", sound_to_name(path, bank)).into());
    }
    diagnostics::write_each(&mut terminal::stderr(), &found, &[file])?;
    if !is_whole {
        return Err(format!("{name} cannot be read as a scene").into());
    }
    if !scene.is_trace() && !scene.has_requests() {
        return Err(format!("{name} plays nothing; write lines such as `1.5s play GUN`").into());
    }
    if scene.has_speech_or_music() {
        let (themes, lines) = opened.themes_and_lines()?;
        scene.set_lists(themes, lines);
    }
    // A trace records the settings that its game had, and each call that ended a loop.
    if opened.target == Some(Target::Plugin) && !scene.is_trace() {
        scene.start_with(Falloff::Original, opened.plugin.pan_width, opened.plugin.channels);
        scene.finishes_unowned_loops = true;
    }
    Ok(scene)
}

/// One play of a sound. In the plug-in an endless loop goes on only if the mod gives it an owner.
pub fn of_sound(name: &str, sound: SoundId, opened: &Mod, bank: &Bank) -> Outcome<Scene> {
    let mut scene = Scene::of_sound(name, sound);
    if opened.target == Some(Target::Plugin) && bank.sound(sound)?.is_endless() {
        let checked = opened.checked(&Options { skip_samples: true, ..Options::default() })?;
        if !checked.uses(sound).iter().any(|found| found.owns_loop) {
            let note = "no object or trigger in these files owns this endless loop, so the plug-in plays one cycle";
            terminal::complain(Severity::Note, note);
            scene.finishes_unowned_loops = true;
        }
    }
    Ok(scene)
}

fn is_audio(name: &str, data: &[u8]) -> bool {
    let name = name.to_ascii_uppercase();
    EXTENSIONS.iter().any(|extension| name.ends_with(extension))
        || Decoder::open(Box::new(Cursor::new(data.to_vec()))).is_ok()
}

/// Returns a hint for a user who named a sample's file instead of a sound.
fn sound_to_name(sample: &Path, bank: &Bank) -> String {
    let stem = sample.file_stem().unwrap_or_default();
    match bank.sounds().iter().find(|sound| sound.samples.iter().any(|name| stem.eq_ignore_ascii_case(name))) {
        Some(sound) => format!("the sound that plays it is `{}`", sound.name),
        None => "no sound in [SoundList] plays it".into(),
    }
}

/// A replayer whose warnings go to standard error, each of them once.
pub fn replayer(sources: Sources, rate: u32) -> Outcome<Replayer> {
    static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    Ok(Replayer::new(sources, rate, |severity, message| {
        if TOLD.lock().insert(message.into()) {
            terminal::complain(severity, message);
        }
    })?)
}
