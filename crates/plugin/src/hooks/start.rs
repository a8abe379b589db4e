//! Taking over, in two steps. The first call of `DirectSoundCreate` hooks the game's reading of its sound list, and
//! that hook installs the rest. So the game keeps its own sound until ts-sound is known to work.

use std::io::ErrorKind;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs, panic};

use ts_sound::IniFile;
use ts_sound_bank::plugin_settings::{FILE_NAME as SETTINGS_NAME, Settings};
use windows_sys::core::HRESULT;

use super::boundary::{guarded, install};
use super::calls::hook_for;
use crate::game::executable::{Patch, check, recognise};
use crate::game::sites::{self, Site};
use crate::game::state::{self, NONE, call};
use crate::session::Session;
use crate::{log, windows};

const LOG_NAME: &str = "ts-sound.log";

static STAGE: Mutex<Stage> = Mutex::new(Stage::Inactive);

enum Stage {
    /// The program is not known to be the game.
    Inactive,
    /// An ASI plug-in has to redirect the game's call of `DirectSoundCreate`. As `dsound.dll`, it needs no patch.
    WaitingForDevice {
        _patch: Option<Patch>,
    },
    WaitingForSoundList {
        _patch: Patch,
    },
    /// The plug-in has taken over, or has logged why not.
    Decided,
}

/// Who has called `DirectSoundCreate`.
#[derive(PartialEq)]
pub enum Caller {
    /// The game's sound driver, directly or through a wrapper.
    Driver,
    /// Other code in the executable.
    Program,
    /// Another DLL. It may be a wrapper that acts for the driver.
    Library,
}

pub fn loaded() {
    if recognise().is_ok() {
        advance(|| {
            open_log()?;
            log::once("Waiting for the game to open its sound device.");
            Ok(Stage::WaitingForDevice { _patch: None })
        });
    }
}

/// Logs why the plug-in never started, if nothing has said so yet.
pub fn unloaded() {
    let cause = match *stage() {
        Stage::Inactive | Stage::Decided => return,
        Stage::WaitingForDevice { .. } => {
            "it never called the plug-in's DirectSoundCreate: its sound is off, or another program has taken that call"
        }
        Stage::WaitingForSoundList { .. } => "it never read its sound list: it ended early, or a mod skips that step",
    };
    advance(|| recognise().and(Err(cause.into())));
}

pub fn loaded_as_asi() {
    advance(|| {
        open_log()?;
        Ok(Stage::WaitingForDevice { _patch: Some(wait_at(sites::CREATE_CALL, direct_sound_create as _)?) })
    });
}

/// Any caller will do, because a wrapper can hide the driver's call. The next step checks that the game has a device.
pub fn device_created(caller: Caller, result: HRESULT) {
    let is_awaited = match *stage() {
        // A launcher in the game's folder must leave the game's log alone.
        Stage::Inactive => caller != Caller::Library || recognise().is_ok(),
        Stage::WaitingForDevice { .. } => true,
        Stage::WaitingForSoundList { .. } | Stage::Decided => false,
    };
    if is_awaited {
        advance(|| {
            open_log()?;
            if caller == Caller::Driver && result < 0 {
                return Err(format!("there is no sound device: DirectSoundCreate failed with {result:#010X}"));
            }
            Ok(Stage::WaitingForSoundList { _patch: wait_at(sites::LIST_CALL, read_sound_list as _)? })
        });
    }
}

/// Runs one step of the start. After a failure, the log has the cause and no other step runs.
fn advance(step: impl FnOnce() -> Result<Stage, String>) {
    let next = guarded(step).unwrap_or(Stage::Decided);
    *stage() = next;
}

fn stage() -> MutexGuard<'static, Stage> {
    STAGE.lock().unwrap_or_else(PoisonError::into_inner)
}

extern "system" fn direct_sound_create(guid: usize, device: usize, outer: usize) -> HRESULT {
    type Function = extern "system" fn(usize, usize, usize) -> HRESULT;
    // SAFETY: it is the call that the game was making.
    let result = unsafe { call!(sites::DIRECT_SOUND_CREATE, Function, guid, device, outer) };
    device_created(Caller::Driver, result);
    result
}

extern "fastcall" fn read_sound_list(ini: usize) {
    // SAFETY: it is the call that the game was making.
    unsafe { call!(sites::READ_SOUND_LIST, extern "fastcall" fn(usize), ini) };
    *stage() = Stage::Decided;
    guarded(|| take_over(&read_settings()));
}

/// Fails in any program but the game.
fn open_log() -> Result<(), String> {
    log::open([windows::beside_plugin(LOG_NAME), env::temp_dir().join(LOG_NAME)]);
    panic::set_hook(Box::new(|panic| log::once(format_args!("error: {panic}"))));
    log::once(concat!("ts-sound ", env!("CARGO_PKG_VERSION")));
    log::once(format_args!("Recognised {}.", recognise()?));
    Ok(())
}

fn wait_at(call: Site, hook: *const ()) -> Result<Patch, String> {
    check(&[call])?;
    // SAFETY: the site is checked, the game reaches it only later in its start, and the hook has the call's arguments.
    unsafe { Patch::new(call, hook) }
}

fn read_settings() -> Settings {
    let path = windows::beside_plugin(SETTINGS_NAME);
    match fs::read(&path) {
        Ok(data) => {
            log::once(format_args!("Read {SETTINGS_NAME}."));
            let (settings, warnings) = Settings::read(IniFile::new(SETTINGS_NAME, &data));
            warnings.iter().for_each(|warning| log::once(format_args!("warning: {warning}")));
            return settings;
        }
        // Notepad adds the extension, and Explorer hides it.
        Err(_) if path.with_extension("ini.txt").exists() => {
            log::once(format_args!("warning: {SETTINGS_NAME}.txt is not read; rename it to {SETTINGS_NAME}"));
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => log::once(format_args!("warning: {SETTINGS_NAME} cannot be read: {error}")),
    }
    Settings::default()
}

fn take_over(settings: &Settings) -> Result<(), String> {
    check(sites::CORE)?;
    let mut session = Session::start(settings)?;
    let mut patches = Patches(patch(sites::CORE)?);
    let has_effects = patches.take("Effects", sites::EFFECTS, settings.effects, || session.load_sound_list(settings));
    if has_effects && patches.take("Object sounds", sites::OBJECT_SOUNDS, true, || Ok(())) {
        session.follow_objects();
        patches.add(sites::SAVED_GAMES, "saved games do not keep a map's own object sounds");
    }
    let has_speech = patches.take("Speech", sites::SPEECH, settings.speech, || Ok(()));
    if has_speech && session.load_speech_list() {
        patches.add(sites::MAP_SPEECH, "triggers speak the game's own lines, and not those of EVA.INI");
    }
    let has_music = patches.take("Music", sites::MUSIC, settings.music, stop_drivers_music);
    if has_music {
        patches.add(sites::TRACK_SEARCH, "each track needs an AUD of its name");
    }
    patches.add(sites::MOVIES, "a movie does not stop other sounds");
    if !(has_effects || has_speech || has_music) {
        return Err("no part is taken over".into());
    }
    if settings.trace {
        session.start_trace();
    }
    install(session, patches.0);
    Ok(())
}

struct Patches(Vec<Patch>);

impl Patches {
    /// Takes over one part of the game's sound, and logs and returns whether that worked.
    fn take(
        &mut self,
        part: &str,
        sites: &[Site],
        is_wanted: bool,
        prepare: impl FnOnce() -> Result<(), String>,
    ) -> bool {
        let wanted = if is_wanted { Ok(()) } else { Err(format!("{SETTINGS_NAME} says so")) };
        let taken = wanted.and_then(|()| check(sites)).and_then(|()| prepare()).and_then(|()| patch(sites));
        match &taken {
            Ok(_) => log::once(format_args!("{part}: taken over.")),
            Err(cause) => log::once(format_args!("{part}: left to the game, because {cause}.")),
        }
        taken.map(|taken| self.0.extend(taken)).is_ok()
    }

    /// Patches sites that the plug-in can work without. If that fails, it logs the `consequence`.
    fn add(&mut self, sites: &[Site], consequence: &str) {
        match patch(sites) {
            Ok(patches) => self.0.extend(patches),
            Err(cause) => log::once(format_args!("note: {consequence}, because {cause}")),
        }
    }
}

/// All of the sites, or none.
fn patch(sites: &[Site]) -> Result<Vec<Patch>, String> {
    check(sites)?;
    // SAFETY: they are checked, only the game's thread runs them, and each hook is its site's.
    sites.iter().filter_map(|&site| Some(unsafe { Patch::new(site, hook_for(site)?) })).collect()
}

/// A track that a mod has started this early could not be stopped later.
fn stop_drivers_music() -> Result<(), String> {
    let handle = state::music_handle();
    if handle != NONE {
        // SAFETY: the music's checked calls lead to this function.
        unsafe { call!(sites::STOP_SAMPLE, extern "thiscall" fn(usize, i32), sites::DRIVER, handle) };
        state::forget_music(handle);
    }
    Ok(())
}
